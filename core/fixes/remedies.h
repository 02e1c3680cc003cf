#pragma once

#include "core/obstacles/obstacle.h"
#include "core/wording/fixes.h"

namespace reeve::explain {

/// A change that may remove an obstacle. It is only a guess until it has been tried.
struct Remedy {
    std::string kind;
    /// "widen camp's radius to 13".
    Fact change;
    /// Without a time.
    std::vector<Value> orders;
    /// The job that the agent should then be at, if that is not the state that was blocked.
    StateId job;
    /// Whether it is worth further steps if it is not enough alone.
    bool extends = true;
    /// It works through another agent or a need, so the agent may fail a few more times first.
    bool indirect = false;
    /// As in `Fix`.
    bool isGift = false;
    std::optional<int> undoes;
};

/// The smallest change of each sensible kind, the most natural first.
std::vector<Remedy> remediesFor(const SimView& sim, const Obstacle& obstacle);

} // namespace reeve::explain
