#include "core/nav/known_walks.h"

#include <algorithm>
#include <bitset>
#include <utility>

namespace reeve::nav {
namespace {

constexpr std::size_t fewestPlaces = 64;
constexpr std::size_t mostPlaces = std::size_t{1} << 16;

} // namespace

void KnownWalks::tileImproved(Pos at) {
    if (table_.empty())
        return;
    const int cell = (at.y >> cellBits) * cells_.x + (at.x >> cellBits);
    std::vector<Improvement>& all = improved_[cell];
    // Only the last time that a tile improved matters.
    if (all.size() == 2 * cellTiles) {
        std::bitset<cellTiles> seen;
        const auto isSeen = [&](const Improvement& each) {
            const auto tile =
                static_cast<std::size_t>(((each.at.y << cellBits) + each.at.x % (1 << cellBits)) % cellTiles);
            const bool was = seen[tile];
            seen.set(tile);
            return was;
        };
        all.erase(all.begin(), std::remove_if(all.rbegin(), all.rend(), isSeen).base());
    }
    all.push_back({latest_[cell] = improvedAt_ = ++version_, at});
}

std::uint64_t KnownWalks::hashOf(Place from, Place to) {
    const std::uint64_t key =
        std::uint64_t{std::bit_cast<std::uint32_t>(from.area.min)} << 32 | std::bit_cast<std::uint32_t>(to.area.min);
    return (key ^ key >> 29) * 0x9e37'79b9'7f4a'7c15;
}

KnownWalks::Known* KnownWalks::find(Place from, Place to) {
    const std::uint64_t hash = hashOf(from, to);
    Known* known = table_.empty() || tags_[placeOf(hash)] != tagOf(hash) ? nullptr : &table_[placeOf(hash)];
    return known && known->from == from && known->to == to ? known : nullptr;
}

bool KnownWalks::mayBeBettered(const Known& known, FunctionRef<bool(Pos)> mayHelp) const {
    if (known.version >= improvedAt_)
        return false;
    // A walk that strays from between its ends along one axis must come back, and has only so many steps to spare.
    const Rect from = known.from.area.grown(1);
    const Rect to = known.to.area.grown(1);
    const auto steps = static_cast<int>(std::min<Cost>(known.walk.cost / straightCost, Cost{4} << 12));
    const Pos spare((steps - gap(from, to).x) / 2 + 1, (steps - gap(from, to).y) / 2 + 1);
    const Rect nearby{{(std::min(from.min.x, to.min.x) - spare.x) >> cellBits,
                       (std::min(from.min.y, to.min.y) - spare.y) >> cellBits},
                      {(std::max(from.max.x, to.max.x) + spare.x) >> cellBits,
                       (std::max(from.max.y, to.max.y) + spare.y) >> cellBits}};
    const Rect cells = nearby.clipped(Rect::sized({0, 0}, cells_.x, cells_.y));
    for (int y = cells.min.y; y <= cells.max.y; ++y) {
        for (int cell = y * cells_.x + cells.min.x; cell <= y * cells_.x + cells.max.x; ++cell) {
            if (latest_[cell] <= known.version)
                continue;
            for (auto each = improved_[cell].rbegin(); each != improved_[cell].rend() && each->version > known.version;
                 ++each)
                if (mayHelp(each->at))
                    return true;
        }
    }
    return false;
}

KnownWalks::Known& KnownWalks::put(Known known) {
    const std::uint64_t hash = hashOf(known.from, known.to);
    kept_ += std::exchange(tags_[placeOf(hash)], tagOf(hash)) == 0 ? 1 : 0;
    return table_[placeOf(hash)] = std::move(known);
}

void KnownWalks::grow() {
    kept_ = 0;
    const std::size_t places = std::max(fewestPlaces, 2 * table_.size());
    const std::vector<std::uint8_t> tags = std::exchange(tags_, std::vector<std::uint8_t>(places));
    std::vector<Known> old = std::exchange(table_, std::vector<Known>(places));
    for (std::size_t place = 0; place < old.size(); ++place)
        if (tags[place] != 0)
            put(std::move(old[place]));
}

const Walk& KnownWalks::keep(Place from, Place to, Walk walk, Rect map) {
    if (table_.empty()) {
        cells_ = {(map.max.x >> cellBits) + 1, (map.max.y >> cellBits) + 1};
        improved_.resize(static_cast<std::size_t>(cells_.x) * cells_.y);
        latest_.resize(improved_.size());
    }
    if (2 * kept_ >= table_.size() && table_.size() < mostPlaces)
        grow();
    return put({from, to, version_, std::move(walk)}).walk;
}

} // namespace reeve::nav
