#include "core/planning/site_grid.h"

namespace reeve {

SiteGrid::SiteGrid(const ColonyView& colony, ObjectId absent) : stride_(colony.sim().world().width + 2) {
    const World& world = colony.sim().world();
    flags_.resize(static_cast<std::size_t>(stride_) * (world.height + 2));
    walks_.resize(flags_.size(), unreached);
    world.bounds().forEach([&](Pos at) {
        const Tile& tile = world[at];
        const bool vacated = absent && tile.object == absent;
        const bool isOpen = !tile.blocked || (vacated && !blocksWalking(tile.terrain));
        hasDanger_ = hasDanger_ || tile.dangerous();
        if (!tile.dangerous())
            set(at, safe);
        if (tile.terrain == Terrain::Rough)
            set(at, rough);
        if (isOpen)
            set(at, open | clearable);
        if (isOpen && tile.terrain != Terrain::Door)
            set(at, buildable);
    });
    const auto reserve = [&](Pos at) {
        if (world.bounds().contains(at))
            flags_[indexOf(at)] &= ~buildable;
    };
    for (std::size_t index = 0; index < world.objects.size(); ++index) {
        const Object& object = world.objects[index];
        const TypeDef& type = colony.sim().rules.types[object.type];
        // A stump may be built over, unless it will grow back.
        const bool spent = type.whenEmpty == TypeDef::WhenEmpty::Stump && object.stock.empty() && !type.firstRecipe();
        if (object.removed || spent || ObjectId(index) == absent)
            continue;
        object.area.forEach(reserve);
        if (object.route != noIndex)
            std::ranges::for_each(world.routes[object.route], reserve);
    }
}

void SiteGrid::spreadFrom(const std::vector<Pos>& starts, Flags over) {
    for (Flags& flags : flags_)
        flags &= ~reached;
    Flags* const flags = flags_.data();
    const auto isNew = [=](std::uint32_t tile) { return (flags[tile] & (over | reached)) == over; };
    std::vector<std::uint32_t> seeds;
    seeds.reserve(starts.size());
    for (const Pos start : starts)
        seeds.push_back(indexOf(start));
    // A stretch of a row at a time, with one seed for each stretch that it touches.
    while (!seeds.empty()) {
        std::uint32_t first = seeds.back();
        seeds.pop_back();
        if (!isNew(first))
            continue;
        while (isNew(first - 1))
            --first;
        std::uint32_t end = first;
        for (; isNew(end); ++end)
            flags[end] |= reached;
        for (const int row : {-stride_, stride_})
            for (std::uint32_t tile = first + row; tile < end + row; ++tile)
                if (isNew(tile) && (tile == first + row || !isNew(tile - 1)))
                    seeds.push_back(tile);
    }
}

void SiteGrid::walkFrom(const std::vector<Pos>& starts, Flags over, std::int32_t limit) {
    const Flags* const flags = flags_.data();
    std::int32_t* const walks = walks_.data();
    for (const std::uint32_t tile : walked_)
        walks[tile] = unreached;
    walked_.clear();
    const auto passable = [=](std::uint32_t tile) { return (flags[tile] & over) == over; };
    std::int32_t longest = 0;
    const auto reach = [&](std::uint32_t tile, std::int32_t length) {
        if (walks[tile] == unreached)
            walked_.push_back(tile);
        walks[tile] = length;
        buckets_[static_cast<std::size_t>(length) % buckets_.size()].push_back(tile);
        longest = std::max(longest, length);
    };
    for (const Pos start : starts)
        if (passable(indexOf(start)) && walkTo(start) != 0)
            reach(indexOf(start), 0);
    const auto row = static_cast<std::uint32_t>(stride_);
    for (std::int32_t length = 0; length <= longest; ++length) {
        std::vector<std::uint32_t>& bucket = buckets_[static_cast<std::size_t>(length) % buckets_.size()];
        for (const std::uint32_t from : bucket) {
            if (walks[from] != length)
                continue;
            const auto step = [&](std::uint32_t to, int cost) {
                if (!passable(to))
                    return false;
                const std::int32_t further = length + ((flags[to] & rough) != 0 ? 2 * cost : cost);
                if (further < walks[to] && further <= limit)
                    reach(to, further);
                return true;
            };
            const bool left = step(from - 1, perTile);
            const bool right = step(from + 1, perTile);
            for (const std::uint32_t ahead : {from - row, from + row}) {
                if (!step(ahead, perTile))
                    continue;
                if (left)
                    step(ahead - 1, 7);
                if (right)
                    step(ahead + 1, 7);
            }
        }
        bucket.clear();
    }
}

std::int32_t SiteGrid::walkBeside(Rect area) const {
    std::int32_t least = unreached;
    forEachBeside(area, [&](Pos at) { least = std::min(least, is(at, open) ? walkTo(at) : unreached); });
    return least;
}

bool SiteGrid::staysJoined(Rect area, Flags over, int detour) {
    // Going once round it settles most cases: one unbroken run of tiles is joined.
    const Rect ring = area.grown(1);
    int runs = 0;
    Pos at = ring.min;
    for (const Pos way : {Pos(1, 0), Pos(0, 1), Pos(-1, 0), Pos(0, -1)})
        for (; ring.contains(at + way); at = at + way)
            runs += static_cast<int>(!is(at, over) && is(at + way, over));
    if (runs <= 1)
        return true;

    const Rect window = area.grown(detour);
    seen_.assign(static_cast<std::size_t>(window.width()) * window.height(), 0);
    const auto seen = [&](Pos tile) -> std::uint8_t& {
        return seen_[static_cast<std::size_t>(tile.y - window.min.y) * window.width() + (tile.x - window.min.x)];
    };
    int sidesLeft = 0;
    pending_.clear();
    const auto visit = [&](Pos tile) {
        if (!window.contains(tile) || seen(tile) != 0 || !is(tile, over) || area.contains(tile))
            return;
        seen(tile) = 1;
        pending_.push_back(tile);
        sidesLeft -= static_cast<int>(Place{area, Place::Reach::Beside}.contains(tile));
    };
    forEachBeside(area, [&](Pos side) {
        sidesLeft += static_cast<int>(is(side, over));
        if (pending_.empty())
            visit(side);
    });
    for (std::size_t next = 0; next < pending_.size() && sidesLeft > 0; ++next)
        forEachBeside(Rect::at(pending_[next]), visit);
    return sidesLeft == 0;
}

} // namespace reeve
