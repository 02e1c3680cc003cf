#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

namespace reeve {

/// A tile, from the top left.
struct Pos {
    std::int16_t x = 0;
    std::int16_t y = 0;

    constexpr Pos() = default;
    constexpr Pos(int column, int row) : x(static_cast<std::int16_t>(column)), y(static_cast<std::int16_t>(row)) {}
    constexpr bool operator==(const Pos&) const = default;
    /// Reading order, which breaks every tie: the lower y, then the lower x.
    constexpr bool operator<(const Pos& other) const { return std::tie(y, x) < std::tie(other.y, other.x); }
    constexpr Pos operator+(Pos other) const { return {x + other.x, y + other.y}; }
};

/// One step from a tile towards another that lies in one of the eight directions from it.
constexpr Pos directionTo(Pos from, Pos to) {
    return {std::clamp(to.x - from.x, -1, 1), std::clamp(to.y - from.y, -1, 1)};
}

/// The tiles from `min` to `max`, both included.
struct Rect {
    Pos min;
    Pos max;

    static constexpr Rect at(Pos tile) { return {tile, tile}; }
    static constexpr Rect sized(Pos corner, int width, int height) {
        return {corner, {corner.x + width - 1, corner.y + height - 1}};
    }
    static constexpr Rect spanning(Pos a, Pos b) {
        return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
    }

    constexpr bool operator==(const Rect&) const = default;
    constexpr int width() const { return max.x - min.x + 1; }
    constexpr int height() const { return max.y - min.y + 1; }
    constexpr bool contains(Pos tile) const {
        return tile.x >= min.x && tile.x <= max.x && tile.y >= min.y && tile.y <= max.y;
    }
    constexpr Rect grown(int by) const { return {{min.x - by, min.y - by}, {max.x + by, max.y + by}}; }
    /// The smallest rectangle that holds both.
    constexpr Rect joined(Rect other) const {
        return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
                {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
    }
    /// Holds no tile, with `min` past `max`, when the two do not overlap.
    constexpr Rect clipped(Rect to) const {
        return {{std::max(min.x, to.min.x), std::max(min.y, to.min.y)},
                {std::min(max.x, to.max.x), std::min(max.y, to.max.y)}};
    }

    template <class Visit>
    constexpr void forEach(const Visit& visit) const {
        for (int y = min.y; y <= max.y; ++y)
            for (int x = min.x; x <= max.x; ++x)
                visit(Pos(x, y));
    }
};

/// How far apart the nearest tiles of two rectangles are, along each axis.
constexpr Pos gap(Rect a, Rect b) {
    return {std::max({0, a.min.x - b.max.x, b.min.x - a.max.x}), std::max({0, a.min.y - b.max.y, b.min.y - a.max.y})};
}

constexpr bool overlap(Rect a, Rect b) {
    return gap(a, b) == Pos();
}

constexpr int distanceSquared(Rect a, Rect b) {
    const Pos apart = gap(a, b);
    return apart.x * apart.x + apart.y * apart.y;
}

/// A radius is a straight line between tile centres, its end included.
constexpr bool withinRadius(Rect a, Rect b, int radius) {
    return distanceSquared(a, b) <= radius * radius;
}

} // namespace reeve
