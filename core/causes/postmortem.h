#pragma once

#include "core/answers/answer.h"
#include "core/answers/evidence.h"
#include "core/base/progress.h"
#include "core/behavior/sim_view.h"

namespace reeve {
class Simulation;
}

namespace reeve::explain {

/// What killed the agent, from what its body still shows: "of thirst", "for lack of air".
Death deathOf(const SimView& sim, AgentId agent);

/// Adds why it could not help itself to the headline, and the causes. Death clears the queue, so this runs the scenario
/// again to the tick before.
void addPostMortem(const Simulation& run, AgentId agent, Answer& answer, Progress* progress);

} // namespace reeve::explain
