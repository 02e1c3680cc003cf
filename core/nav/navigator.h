#pragma once

#include "core/base/function_ref.h"
#include "core/base/geometry.h"
#include "core/base/small_vector.h"

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

namespace reeve {

/// A route's length in fixed point. Entering rough ground costs double.
using Cost = std::int64_t;
inline constexpr Cost straightCost = 470'832;
/// 665857 / 470832 is √2 to twelve digits.
inline constexpr Cost diagonalCost = 665'857;

enum class Ground : std::uint8_t { Blocked, Floor, Rough };

/// Whether a walk may use dangerous tiles. For `Safe` they are as good as blocked, also as a start or a corner.
enum class Passage : std::uint8_t { Safe, Any };

/// The tiles at which a walk may start or end.
struct Place {
    /// As wide as the rest is aligned, so that a place is passed in two registers.
    enum class Reach : std::uint32_t {
        On,
        /// The tiles that share an edge with the area.
        Beside,
        OnOrBeside
    };

    Rect area;
    Reach reach = Reach::On;

    static constexpr Place tile(Pos at) { return {Rect::at(at), Reach::On}; }
    constexpr bool operator==(const Place&) const = default;
    constexpr bool contains(Pos at) const {
        const Pos apart = gap(area, Rect::at(at));
        const int steps = apart.x + apart.y;
        return steps == 0 ? reach != Reach::Beside : steps == 1 && reach != Reach::On;
    }
};

/// The tiles at which a walk turns, without its start and with its end. Each lies in one of the eight directions from
/// the one before.
using Route = SmallVector<Pos, 6>;

/// The cost of crossing a gap on open floor, less `spared` (0 or 1) steps along whichever axis saves more.
constexpr Cost openCost(int dx, int dy, int spared = 0) {
    const int longer = std::max(std::max(dx, dy) - spared, 0);
    const int shorter = std::min(dx, dy);
    return std::max(longer, shorter) * straightCost + std::min(longer, shorter) * (diagonalCost - straightCost);
}

/// No walk between the two places is shorter than this.
constexpr Cost leastCost(Place from, Place to) {
    int across = std::max(std::max(from.area.min.x - to.area.max.x, to.area.min.x - from.area.max.x), 0);
    int down = std::max(std::max(from.area.min.y - to.area.max.y, to.area.min.y - from.area.max.y), 0);
    if (across < down)
        std::swap(across, down);
    return openCost(from.reach == Place::Reach::On ? across : std::max(across - 1, 0), down,
                    to.reach == Place::Reach::On ? 0 : 1);
}

/// Answers questions about walking: eight directions, never diagonally past a blocked tile.
///
/// Every answer depends only on the tiles as they are now, never on earlier questions or on the order of changes.
/// Questions use scratch space, so one navigator serves one thread.
class Navigator {
public:
    /// Every tile starts as safe floor.
    Navigator(int width, int height);
    Navigator(const Navigator& other);
    Navigator(Navigator&& other) noexcept;
    Navigator& operator=(const Navigator& other);
    Navigator& operator=(Navigator&& other) noexcept;
    ~Navigator();

    void setTile(Pos at, Ground ground, bool dangerous);
    bool isOpen(Pos at) const;
    // These two are for an open tile. They read one bit, which is faster than a cache miss on a large world's tiles.
    bool isRough(Pos at) const;
    bool isDangerous(Pos at) const;

    /// Whether the two passages differ anywhere.
    bool hasDanger() const;
    /// What a straight line of steps costs, as a number of steps on floor.
    int weightOfLeg(Pos from, Pos to) const;

    /// Whether a route exists. It takes near constant time, also just after a change.
    bool connected(Pos from, Place to, Passage passage);

    /// A label that connected tiles share, and 0 for a closed one. It holds until the next `setTile`.
    std::uint32_t region(Pos at, Passage passage);

    /// A shortest route, empty if `from` is already there.
    std::optional<Route> route(Pos from, Place to, Passage passage);

    /// The cost of a shortest route from any tile of `from`.
    std::optional<Cost> distance(Place from, Place to, Passage passage);

    struct Nearest {
        std::size_t index = 0;
        Cost cost = 0;
    };
    /// The goal with the shortest route, or of several the first. Nothing if there is none within the limit.
    std::optional<Nearest> nearest(Place from, std::span<const Place> goals, Passage passage,
                                   Cost limit = std::numeric_limits<Cost>::max());

    /// Whether a route can still be walked from a tile on it.
    bool canFollow(Pos from, std::span<const Pos> turns, Passage passage);

    /// Does all the set-up for long routes now. Otherwise it is done bit by bit, as searches show that it will pay.
    void prepareLongRoutes();
    /// Routes are remembered until the tiles that they rest on change. This is for timing the searches alone.
    void forgetRoutes();

    /// Visits the tiles that can be walked to, the nearest first and ties in reading order, until `visit` returns
    /// false. `visit` may ask `connected`, but nothing else.
    void flood(Place from, Passage passage, FunctionRef<bool(Pos, Cost)> visit);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace reeve
