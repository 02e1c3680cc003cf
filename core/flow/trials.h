#pragma once

#include "core/base/progress.h"
#include "core/flow/flow.h"
#include "core/repair/design.h"

#include <cmath>

// Questions that are answered by changing a scenario and running it again.

namespace reeve {

struct TrialRequest {
    Value root;
    repair::Surroundings surroundings;
    /// How long each run is.
    Tick ticks = ticksPerDay;
};

/// One nudge, and what it did to the output of a good.
struct Limit {
    /// "The oven's recipe takes 5 min, not 15 min".
    std::string change;
    std::string where;
    /// Units more than without it, in the whole run.
    double more = 0;
    /// The same as a share of the output without it, or of one unit if there was none.
    double gain = 0;
    /// A JSON Patch for the scenario as it is written.
    Value patch;

    /// Any change shifts who meets whom, and with that a few units.
    bool isNothing() const { return std::abs(gain) < 0.025 || std::abs(more) < 1.5; }
};

struct Limits {
    std::string good;
    /// The run with no nudge.
    Flow flow;
    double made = 0;
    /// Whether its makers waited for room more than for anything else, so that demand is what holds it back.
    bool makersWaitForRoom = false;
    /// The largest gain first.
    std::vector<Limit> limits;
};

/// Nudges each number, worker and building of the good's chain, one at a time.
[[nodiscard]] Result<Limits> findLimits(const TrialRequest& request, const std::string& good, Progress& progress);

/// A run with so many objects of a type.
struct CountTrial {
    int count = 0;
    /// Why it could not be tried, if so.
    std::string error;
    /// The names of the expectations that failed.
    std::vector<std::string> failed;
    /// Of all of them together.
    ObjectUse use;
    double made = 0;
    /// Agent-ticks idle, stuck or dead in the whole colony, without time off and accepted waits.
    double lost = 0;
    Value patch;

    bool holds() const { return error.empty() && failed.empty(); }
};

struct HowMany {
    std::string type;
    Clock clock;
    Tick ticks = 0;
    int now = 0;
    bool hasExpectations = false;
    /// By rising count.
    std::vector<CountTrial> trials;
    /// The least count tried for which all the expectations hold.
    std::optional<int> least;
};

[[nodiscard]] Result<HowMany> findHowMany(const TrialRequest& request, const std::string& type, Progress& progress);

} // namespace reeve
