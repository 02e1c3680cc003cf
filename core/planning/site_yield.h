#pragma once

#include "core/planning/building_agent.h"
#include "core/planning/site_grid.h"

namespace reeve {

/// How far a building with this radius is taken to draw on sources. What lies further off adds little to a yield, and
/// looking at it would cost the square of the radius.
constexpr int lookOf(int radius) {
    constexpr int furthest = 32;
    return radius < 0 ? furthest : std::min(radius, furthest);
}

struct Yield {
    std::int32_t units = 0;
    /// How far they are carried on average, in tiles.
    std::int32_t haul = 0;
};

/// For each tile of `map` that has met every requirement so far: how many units the type's workers would bring in
/// during the hours that its rules name, taking the nearest first by walking, from sources that no other building
/// serves.
std::vector<Yield> yieldsOf(const ColonyView& colony, SiteGrid& grid, const SiteQuery& query, const SiteMap& map,
                            Progress& progress);

} // namespace reeve
