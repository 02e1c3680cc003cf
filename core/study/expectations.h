#pragma once

#include "core/base/progress.h"
#include "core/load/load.h"

namespace reeve {

/// How one expectation came out.
struct ExpectationResult {
    std::string name;
    bool held = false;
    /// When that was settled.
    Tick tick = 0;
    /// What was seen then: "stock(camp, wood) >= 200 is false (stock(camp, wood) is 100)".
    std::string text;
    /// Those that broke it or, for a guard about the colony, that work at what it names or else are not busy.
    std::vector<std::string> agents;
};

/// One for each of the scenario's expectations, with `given` after its own orders. It runs only as far as it must.
/// Empty if cancelled.
std::vector<ExpectationResult> checkExpectations(const ScenarioPtr& scenario, const std::vector<Order>& given,
                                                 Progress& progress);

} // namespace reeve
