#pragma once

#include "core/world/world.h"

namespace reeve {

/// Says which room a tile is in. A cache, which floods each room when it is first asked about.
class Rooms {
public:
    /// Call this when a wall or a door comes or goes.
    void clear() { labels_.clear(); }

    /// A number that the tiles of one room share. 0 for a wall or a door.
    std::uint32_t of(Pos at, const World& world) {
        labels_.resize(world.tiles.size());
        if (labels_[world.indexOf(at)] == 0 && !boundsRoom(world[at].terrain))
            for (const Pos tile : world.roomAround(at))
                labels_[world.indexOf(tile)] = static_cast<std::uint32_t>(world.indexOf(at)) + 1;
        return labels_[world.indexOf(at)];
    }

private:
    std::vector<std::uint32_t> labels_;
};

} // namespace reeve
