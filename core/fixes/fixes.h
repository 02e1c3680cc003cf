#pragma once

#include "core/answers/answer.h"
#include "core/causes/postmortem.h"

namespace reeve::explain {

/// Tries remedies on copies of the run, adding steps where one is not enough, and gives the answer those that helped
/// the agent and hurt nobody else, the best for the colony first; or else the reason that there are none. The answer's
/// causes say which orders to undo.
void addFixes(const Simulation& run, const Obstacle& obstacle, Answer& answer, Progress* progress);
/// The same for a death. These fixes are given at a tick before it, and the agent lives.
void addRescues(const Replays& replays, AgentId agent, const PostMortem& death, Answer& answer, Progress* progress);

} // namespace reeve::explain
