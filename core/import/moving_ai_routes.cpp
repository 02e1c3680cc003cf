#include "core/import/moving_ai_routes.h"

#include <cmath>

namespace reeve {

Navigator navigatorFor(const MovingAiMap& map, bool onWater) {
    Navigator navigator(map.width, map.height);
    Rect::sized({0, 0}, map.width, map.height).forEach([&](Pos at) {
        if (onWater ? !map.isWater(at) : !map.passable(at))
            navigator.setTile(at, Ground::Blocked, false);
    });
    return navigator;
}

double lengthOf(Pos start, const Route& route) {
    double length = 0;
    for (const Pos turn : route) {
        length += std::hypot(turn.x - start.x, turn.y - start.y);
        start = turn;
    }
    return length;
}

} // namespace reeve
