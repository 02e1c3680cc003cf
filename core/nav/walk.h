#pragma once

#include "core/nav/navigator.h"

#include <array>
#include <limits>
#include <span>

namespace reeve::nav {

inline constexpr Cost infiniteCost = std::numeric_limits<Cost>::max();

constexpr int sign(int value) {
    return static_cast<int>(value > 0) - static_cast<int>(value < 0);
}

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

template <class List>
std::span<const typename List::value_type> spanOf(const List& list) {
    return {list.data(), list.size()};
}

// Unlike `std::min` and `std::max` these two take values, without which g++ does not make vector code of a loop.
template <class T>
constexpr T lesser(T a, T b) {
    return a < b ? a : b;
}
template <class T>
constexpr T greater(T a, T b) {
    return a > b ? a : b;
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

// Of equally short walks every search gives the same one, so that none of the ways of finding it faster can change a
// run. It is the one with the first end, and from there backwards the first step at each tile, in these two orders.
// Closing a tile that the walk does not need leaves it the chosen one.

/// A goal's left and right go before its top and bottom, and then comes reading order.
constexpr bool endsBefore(Pos a, Pos b, Place goal) {
    const auto isLevel = [&](Pos at) { return at.y >= goal.area.min.y && at.y <= goal.area.max.y; };
    return isLevel(a) != isLevel(b) ? isLevel(a) : a < b;
}

/// Straight steps go before diagonal ones, so a walk over open floor has its diagonal first.
inline constexpr std::array<Pos, 9> stepOfRank = {
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, 0}}};
inline constexpr unsigned noStep = 8;

constexpr unsigned rankOfStep(int dx, int dy) {
    return static_cast<unsigned>(std::ranges::find(stepOfRank, Pos(dx, dy)) - stepOfRank.begin());
}

/// A shortest walk.
struct Walk {
    Cost cost = 0;
    Pos start;
    Route turns;

    /// For a search, which finds the tiles from the end back to the start. Those at which it does not turn are left
    /// out.
    static Walk backAlong(Cost cost, std::span<const Pos> trail) {
        Walk walk{cost, trail.back()};
        for (std::size_t i = trail.size() - 1; i-- > 0;)
            if (i == 0 || directionTo(trail[i + 1], trail[i]) != directionTo(trail[i], trail[i - 1]))
                walk.turns.push_back(trail[i]);
        return walk;
    }
};

/// Asks for the shortest walk to any of some goals. A start must be connected to each end, and none may be one.
struct Query {
    std::span<const Pos> starts;
    std::span<const Place> goals;
    /// The tiles of the goals. Of those that are equally near, the first is wanted.
    std::span<const Pos> ends;
    /// A walk that costs more is not wanted.
    Cost limit = infiniteCost;
};

struct Found {
    std::optional<Walk> walk;
    bool gaveUp = false;
};

/// Whether `test` holds for each step, given the tile that it leaves and its direction.
template <class Test>
bool everyStep(Pos at, std::span<const Pos> turns, const Test& test) {
    for (const Pos turn : turns)
        for (const Pos step = directionTo(at, turn); at != turn; at = at + step)
            if (!test(at, step))
                return false;
    return true;
}

} // namespace reeve::nav
