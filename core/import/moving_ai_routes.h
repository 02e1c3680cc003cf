#pragma once

#include "core/import/moving_ai.h"
#include "core/nav/navigator.h"

namespace reeve {

Navigator navigatorFor(const MovingAiMap& map);

/// In tiles, measured along the route as the benchmarks do: a diagonal is √2, whatever the ground.
double lengthOf(Pos start, const Route& route);

} // namespace reeve
