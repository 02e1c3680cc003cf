#pragma once

#include "core/behavior/sim_editor.h"

namespace reeve {

/// Brings all that follows from needs, health, danger and the schedule up to now, and sets `Mind::reviewAt`. Calling
/// it more often changes nothing. Returns false if the agent has no health left.
[[nodiscard]] bool review(SimEditor& sim, AgentId agent);

/// Sets a need or health, within its bounds. Does nothing if the agent has no such need.
void setLevel(SimEditor& sim, AgentId agent, NeedId need, std::int64_t level);

/// Stops every gauge where it is.
void freezeGauges(SimEditor& sim, AgentId agent);

/// Books the goods that the agent has drunk and not returned as used.
void loseRetained(SimEditor& sim, AgentId agent);

} // namespace reeve
