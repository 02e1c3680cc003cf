#pragma once

#include "core/base/progress.h"
#include "core/explain/findings.h"
#include "core/scenario/scenario.h"

namespace reeve {

/// What can never work, found without running: the orders are applied in turn to a world in which nobody moves, and a
/// job or need is a problem if nothing serves it at any point.
std::vector<Problem> check(const Scenario& scenario, Progress* progress = nullptr);

} // namespace reeve
