#pragma once

#include "core/causes/causes.h"

namespace reeve::explain {

/// The causes of a need's being at 0, or of the accident that has just put it back to 100.
Trail traceEmptyNeed(const TracePoint& point, AgentId agent, NeedId need);

/// Adds the causes of the worst thing that the agent's status does not show: a need that has run out, or an entry
/// that is blocked or has long waited while it does something else. `shown` is what the status does show.
void addTrouble(const TracePoint& point, const Obstacle& shown, Answer& answer);

} // namespace reeve::explain
