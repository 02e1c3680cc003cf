#pragma once

#include "core/planning/colony_view.h"

namespace reeve {

/// The map for scoring sites: a few flags a tile, inside a blocked border. Unlike the navigator it measures walks from
/// many tiles at once, and through resources that will have been gathered.
class SiteGrid {
public:
    using Flags = std::uint8_t;
    static constexpr Flags open = 1;
    static constexpr Flags safe = 2;
    static constexpr Flags rough = 4;
    static constexpr Flags buildable = 8;
    /// Open, or a source that will be gathered and leave a stump. The caller sets it on those sources.
    static constexpr Flags clearable = 16;
    /// Set by `spreadFrom`.
    static constexpr Flags reached = 32;

    /// Walks are measured in fifths of a tile, and a diagonal is seven.
    static constexpr int perTile = 5;
    static constexpr std::int32_t unreached = std::numeric_limits<std::int32_t>::max();

    static constexpr int tilesOf(std::int32_t walk) { return (walk + perTile / 2) / perTile; }

    /// `absent` is an object to leave out.
    SiteGrid(const ColonyView& colony, ObjectId absent);

    bool hasDanger() const { return hasDanger_; }
    // These two also accept the border's tiles.
    bool is(Pos at, Flags flags) const { return (flags_[indexOf(at)] & flags) == flags; }
    void set(Pos at, Flags flags) { flags_[indexOf(at)] |= flags; }

    /// Blocks the tiles, as a building would.
    void close(Rect area) {
        area.forEach([&](Pos at) { flags_[indexOf(at)] &= safe | rough; });
    }

    /// Marks as `reached` the tiles with these flags that are joined to a start, and no others.
    void spreadFrom(const std::vector<Pos>& starts, Flags over);
    bool anyBeside(Rect area, Flags flags) const {
        for (int x = area.min.x; x <= area.max.x; ++x)
            if (is(Pos(x, area.min.y - 1), flags) || is(Pos(x, area.max.y + 1), flags))
                return true;
        for (int y = area.min.y; y <= area.max.y; ++y)
            if (is(Pos(area.min.x - 1, y), flags) || is(Pos(area.max.x + 1, y), flags))
                return true;
        return false;
    }

    /// Measures walks over tiles with these flags, up to a length. It replaces the last such walk.
    void walkFrom(const std::vector<Pos>& starts, Flags over, std::int32_t limit = unreached - 1);
    std::int32_t walkTo(Pos at) const { return walks_[indexOf(at)]; }
    /// The walk to the nearest open tile that shares an edge with the area.
    std::int32_t walkBeside(Rect area) const;

    /// Whether the tiles with these flags beside the area are still joined, within `detour` of it, once it is blocked.
    bool staysJoined(Rect area, Flags over, int detour);

    template <class Visit>
    static void forEachBeside(Rect area, const Visit& visit) {
        for (int x = area.min.x; x <= area.max.x; ++x) {
            visit(Pos(x, area.min.y - 1));
            visit(Pos(x, area.max.y + 1));
        }
        for (int y = area.min.y; y <= area.max.y; ++y) {
            visit(Pos(area.min.x - 1, y));
            visit(Pos(area.max.x + 1, y));
        }
    }

private:
    std::uint32_t indexOf(Pos at) const { return static_cast<std::uint32_t>((at.y + 1) * stride_ + at.x + 1); }

    int stride_ = 0;
    bool hasDanger_ = false;
    std::vector<Flags> flags_;
    std::vector<std::int32_t> walks_;
    std::vector<std::uint32_t> walked_;
    std::array<std::vector<std::uint32_t>, 16> buckets_;
    std::vector<Pos> pending_;
    std::vector<std::uint8_t> seen_;
};

} // namespace reeve
