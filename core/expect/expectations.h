#pragma once

#include "core/run/run.h"
#include "core/scenario/expectation.h"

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

/// Plays a run that has not started, only as far as it must. One result for each expectation, or none if cancelled.
std::vector<ExpectationResult> checkExpectations(Run& run, const std::vector<Expectation>& expectations,
                                                 Progress& progress);

} // namespace reeve
