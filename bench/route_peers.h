#pragma once

#include "core/nav/navigator.h"

#include <vector>

struct TCOD_Path;

namespace reeve::bench {

struct GroundMap {
    int width = 0;
    int height = 0;
    std::vector<Ground> tiles;

    Rect bounds() const { return Rect::sized({0, 0}, width, height); }
    std::size_t index(Pos tile) const { return static_cast<std::size_t>(tile.y) * width + tile.x; }
    Ground at(Pos tile) const { return bounds().contains(tile) ? tiles[index(tile)] : Ground::Blocked; }
    bool canStep(Pos from, Pos to) const {
        return at(to) != Ground::Blocked && at({from.x, to.y}) != Ground::Blocked &&
               at({to.x, from.y}) != Ground::Blocked;
    }
};

/// Boost.Graph at its best: `astar_search_no_init` on a compressed graph of the open tiles, with the octile heuristic,
/// resetting only the nodes that a search touched.
class BoostRoutes {
public:
    explicit BoostRoutes(const GroundMap& map);
    ~BoostRoutes();

    /// Builds the route and returns its cost.
    std::optional<Cost> route(Pos from, Pos to);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// libtcod's A*, with a callback that forbids cutting corners.
class TcodRoutes {
public:
    explicit TcodRoutes(const GroundMap& map);

    bool route(Pos from, Pos to);

private:
    GroundMap map_;
    std::shared_ptr<TCOD_Path> path_;
};

} // namespace reeve::bench
