#pragma once

#include "core/base/ids.h"
#include "core/explain/answer.h"

namespace reeve {
class Simulation;
}

namespace reeve::explain {

/// Follows an agent's job, or its having none, back to the brain's goal.
void addBrainAccount(const Simulation& run, AgentId agent, Answer& answer);

} // namespace reeve::explain
