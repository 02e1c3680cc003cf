#pragma once

#include "core/behavior/sim_view.h"

#include <set>

namespace reeve::explain {

/// One event, with the tiles that it has left blocked or dangerous.
struct Closing {
    /// Its first entry in the journal. For a threat that was there from the start, a `Placed` with a `Setup` stamp.
    Change change;
    std::vector<Pos> blocked;
    std::vector<Pos> endangered;
    /// Those that the same event opened, and that would be blocked without it.
    std::vector<Pos> opened;
};

/// The earliest minimal set of events that cuts `from` off from all of the goals, in order of time. Empty if they were
/// never connected.
std::vector<Closing> closingsBetween(const SimView& sim, Pos from, const std::vector<Ref>& goals, Passage passage);

/// The tiles and dangers that must be removed for a walk to get through.
struct Opening {
    Ref goal;
    /// In the order of the walk.
    std::vector<Pos> blocked;
    /// The first tile of each stretch of danger.
    std::vector<Pos> dangers;
};

/// What a way through may cross. Ground that is neither blocked nor dangerous always can be.
struct Crossing {
    bool walls = true;
    bool danger = true;
    /// Danger is no obstacle at all.
    bool fearless = false;
    /// Tiles that were open before, and so are the first choice among equals.
    std::set<Pos> closedLately;
};

/// The fewest changes that open a way to one of the goals, or with no goals to any safe tile. Among equals, the
/// shortest walk.
std::optional<Opening> cheapestOpening(const SimView& sim, Pos from, const std::vector<Ref>& goals,
                                       const Crossing& crossing);

} // namespace reeve::explain
