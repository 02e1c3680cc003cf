#pragma once

#include "core/import/moving_ai.h"
#include "core/nav/navigator.h"

namespace reeve {

/// Water can be crossed, but only from water, so a route is all on land or all `onWater`.
Navigator navigatorFor(const MovingAiMap& map, bool onWater = false);

/// In tiles, measured along the route as the benchmarks do: a diagonal is √2, whatever the ground.
double lengthOf(Pos start, const Route& route);

} // namespace reeve
