#pragma once

#include "core/nav/navigator.h"

#include <limits>

namespace reeve::nav {

inline constexpr Cost infiniteCost = std::numeric_limits<Cost>::max();

constexpr int sign(int value) {
    return static_cast<int>(value > 0) - static_cast<int>(value < 0);
}

/// The searches' heuristic: never too high, and it falls by no more than a step costs.
class Estimate {
public:
    explicit constexpr Estimate(Place goal)
        : left_(goal.area.min.x), right_(goal.area.max.x), top_(goal.area.min.y), bottom_(goal.area.max.y),
          spared_(goal.reach == Place::Reach::On ? 0 : 1) {}

    constexpr Cost operator()(int x, int y) const {
        return openCost(std::max(std::max(left_ - x, x - right_), 0), std::max(std::max(top_ - y, y - bottom_), 0),
                        spared_);
    }

private:
    int left_;
    int right_;
    int top_;
    int bottom_;
    int spared_;
};

/// Whether `test` holds for a tile of the place. It may be asked about tiles that are off the map.
template <class Test>
bool anyTile(Place place, const Test& test) {
    const Rect area = place.area;
    if (place.reach != Place::Reach::On) {
        for (int x = area.min.x; x <= area.max.x; ++x)
            if (test(Pos(x, area.min.y - 1)) || test(Pos(x, area.max.y + 1)))
                return true;
        for (int y = area.min.y; y <= area.max.y; ++y)
            if (test(Pos(area.min.x - 1, y)) || test(Pos(area.max.x + 1, y)))
                return true;
    }
    if (place.reach != Place::Reach::Beside)
        for (int y = area.min.y; y <= area.max.y; ++y)
            for (int x = area.min.x; x <= area.max.x; ++x)
                if (test(Pos(x, y)))
                    return true;
    return false;
}

/// A shortest walk as a search finds it.
struct Walk {
    Cost cost = 0;
    /// From the end back to the start, both included. Each lies in one of the eight directions from the one before.
    SmallVector<Pos, 16> trail;
};

} // namespace reeve::nav
