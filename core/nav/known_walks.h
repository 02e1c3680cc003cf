#pragma once

#include "core/nav/walk.h"

#include <algorithm>
#include <vector>

namespace reeve::nav {

/// Remembers the walks that searches found, as workers make the same trips again and again. A walk is kept until it is
/// obstructed, or a tile improves by way of which another might be as short.
class KnownWalks {
public:
    struct Known {
        Place from;
        Place to;
        /// The count of changes to the map when it was last known to be right.
        std::uint64_t version = 0;
        Walk walk;
    };

    void tileWorsened() { worsenedAt_ = ++version_; }
    void tileImproved(Pos at);
    void forget() {
        std::ranges::fill(tags_, 0);
        kept_ = 0;
    }

    /// The walk as it was last found, to be checked with the next two.
    Known* find(Place from, Place to);
    bool mayBeObstructed(const Known& known) const { return known.version < worsenedAt_; }
    /// Asks `mayHelp` about the tiles that have improved since, and that are not too far off the walk.
    bool mayBeBettered(const Known& known, FunctionRef<bool(Pos)> mayHelp) const;
    void confirm(Known& known) const { known.version = version_; }

    const Walk& keep(Place from, Place to, Walk walk, Rect map);

private:
    struct Improvement {
        std::uint64_t version = 0;
        Pos at;
    };

    static constexpr int cellBits = 4;
    static constexpr std::size_t cellTiles = std::size_t{1} << 2 * cellBits;

    static std::uint64_t hashOf(Place from, Place to);
    std::size_t placeOf(std::uint64_t hash) const { return hash >> std::countl_zero(std::uint64_t{table_.size() - 1}); }
    static std::uint8_t tagOf(std::uint64_t hash) { return static_cast<std::uint8_t>(hash >> 32 | 1); }
    Known& put(Known known);
    void grow();

    /// A hash table in which a new walk takes the place of an old one.
    std::vector<Known> table_;
    /// Some more bits of each one's hash, or 0, so that most misses are told without reading the table.
    std::vector<std::uint8_t> tags_;
    std::size_t kept_ = 0;
    std::uint64_t version_ = 1;
    std::uint64_t worsenedAt_ = 0;
    std::uint64_t improvedAt_ = 0;
    /// For each square of the map its tiles that have improved, the latest last, and the version of that one.
    std::vector<std::vector<Improvement>> improved_;
    std::vector<std::uint64_t> latest_;
    Pos cells_;
};

} // namespace reeve::nav
