#pragma once

#include "core/answers/report.h"
#include "core/base/progress.h"
#include "core/scenario/scenario.h"

namespace reeve {

/// What can never work, found without running: the orders are applied in turn to a world in which nobody moves, and a
/// job or need is a problem if nothing serves it at any point. Only an order that seems unable to apply is tried in a
/// run.
std::vector<Problem> check(const Scenario& scenario, Progress* progress = nullptr);

/// The kinds that only `check` finds.
inline constexpr std::array checkedKinds{"never_allowed", "never_raised", "fixed_guard",  "recipe_ring",
                                         "dead_node",     "no_pause",     "skipped_order"};

} // namespace reeve
