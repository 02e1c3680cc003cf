#pragma once

#include "core/answers/report.h"
#include "core/base/progress.h"
#include "core/scenario/scenario.h"

namespace reeve {

/// Why each of some orders cannot apply, by its index.
using RefusedOrders = std::map<std::size_t, std::string>;

/// `suspects` were refused in a world in which nobody moves. A run may clear the way first, by felling a tree or
/// building a house, so the scenario is run up to them if that is quick, and those that do apply are dropped.
std::vector<Problem> skippedOrders(const Scenario& scenario, const RefusedOrders& suspects, const Progress* progress);

} // namespace reeve
