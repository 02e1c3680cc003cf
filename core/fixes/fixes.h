#pragma once

#include "core/answers/answer.h"
#include "core/base/progress.h"
#include "core/obstacles/obstacle.h"

namespace reeve {
class Simulation;
}

namespace reeve::explain {

/// Tries remedies on copies of the run, adding steps where one is not enough, and gives the answer those that worked
/// or the reason that there are none.
void addFixes(const Simulation& run, const Obstacle& obstacle, Answer& answer, Progress* progress);

} // namespace reeve::explain
