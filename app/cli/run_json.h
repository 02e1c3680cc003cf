#pragma once

#include "core/behavior/sim_view.h"

namespace reeve {

// As `reeve run --json` prints them.
Value agentJson(const SimView& sim, AgentId agent);
Value objectJson(const SimView& sim, ObjectId id);

} // namespace reeve
