#pragma once

#include "core/scenario/scenario.h"

namespace reeve {

struct SuggestedAxis {
    std::string path;
    /// Around the present value, as they would be typed.
    std::string values;
};

/// Things worth varying in a scenario, the likeliest first. A sweep can vary many more.
std::vector<SuggestedAxis> suggestAxes(const Scenario& scenario);

} // namespace reeve
