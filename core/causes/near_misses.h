#pragma once

#include "core/answers/answer.h"
#include "core/obstacles/obstacle.h"

namespace reeve::explain {

/// An object that almost matches a failed search, such as a pantry whose bread is not tagged as food.
struct NearMiss {
    /// With the rule that keeps it out.
    Cause cause;
    /// Whether it holds the very goods, for others to use, and only that rule keeps them from the agent.
    bool wouldDo = false;
};

std::vector<NearMiss> nearMisses(const SimView& sim, const Obstacle& obstacle);

} // namespace reeve::explain
