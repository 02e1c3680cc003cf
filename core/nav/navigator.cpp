#include "core/nav/navigator.h"

#include "core/nav/components.h"
#include "core/nav/jump_search.h"
#include "core/nav/tile_search.h"

#include <cstdlib>

namespace reeve {
namespace {

using nav::sign;
using nav::Walk;
using Tiles = SmallVector<Pos, 16>;

/// The tiles of one passage, and what is connected through them.
struct Layer {
    void set(Pos at, bool isOpen) {
        if (open.rows.test(at.x, at.y) == isOpen)
            return;
        open.flip(at);
        components.tileChanged(at);
    }

    bool connected(Pos from, Place to) {
        if (!open.contains(from))
            return false;
        components.update(open);
        const nav::Components::Label label = components.label(from);
        return nav::anyTile(to, [&](Pos at) { return open.bounds().contains(at) && components.label(at) == label; });
    }

    Tiles openTiles(Place place) const {
        Tiles tiles;
        nav::anyTile(place, [&](Pos at) {
            if (open.contains(at))
                tiles.push_back(at);
            return false;
        });
        return tiles;
    }

    nav::OpenTiles open;
    nav::Components components;
};

/// Search memory, made on first use. A copy of a navigator makes its own.
template <class Search>
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch& /*other*/) {}
    Scratch& operator=(const Scratch&) = delete;

    Search* operator->() {
        if (!search_)
            search_ = std::make_unique<Search>();
        return search_.get();
    }

private:
    std::unique_ptr<Search> search_;
};

/// Whether `test` holds for each step, given the tile that it leaves and its direction.
template <class Test>
bool everyStep(const Walk& walk, const Test& test) {
    for (std::size_t leg = walk.trail.size() - 1; leg > 0; --leg) {
        const Pos step = directionTo(walk.trail[leg], walk.trail[leg - 1]);
        for (Pos at = walk.trail[leg]; at != walk.trail[leg - 1]; at = at + step)
            if (!test(at, step))
                return false;
    }
    return true;
}

/// A shortest walk on an empty map, from a tile outside the goal's area.
Walk straightWalk(Pos from, Place to, bool diagonalFirst) {
    int dx = std::clamp(from.x, to.area.min.x, to.area.max.x) - from.x;
    int dy = std::clamp(from.y, to.area.min.y, to.area.max.y) - from.y;
    if (to.reach != Place::Reach::On) {
        int& longer = std::abs(dx) >= std::abs(dy) ? dx : dy;
        longer -= sign(longer);
    }
    const int diagonal = std::min(std::abs(dx), std::abs(dy));
    const Pos slant(sign(dx) * diagonal, sign(dy) * diagonal);
    Walk walk{openCost(std::abs(dx), std::abs(dy)), {from + Pos(dx, dy)}};
    if (diagonal > 0 && std::abs(dx) != std::abs(dy))
        walk.trail.push_back(from + (diagonalFirst ? slant : Pos(dx - slant.x, dy - slant.y)));
    walk.trail.push_back(from);
    return walk;
}

} // namespace

struct Navigator::Parts {
    Parts(int width, int height) : any{{width, height}, {}} {}

    Layer& layer(Passage passage) {
        return passage == Passage::Safe && safe && safe->open.count != any.open.count ? *safe : any;
    }

    bool avoidsRough(const Walk& walk) const {
        return roughCount == 0 ||
               everyStep(walk, [&](Pos at, Pos step) { return !rough.test(at.x + step.x, at.y + step.y); });
    }

    /// Tries the cheapest means first. Which one answers depends on the tiles alone, and so does the choice among ties.
    std::optional<Walk> shortest(Layer& through, std::span<const Pos> starts, Place to) {
        const nav::Estimate estimate(to);
        Pos nearest;
        Cost least = nav::infiniteCost;
        for (const Pos start : starts) {
            const Cost cost = estimate(start.x, start.y);
            if (cost == 0 && to.contains(start))
                return Walk{0, {start}};
            if (cost < least) {
                least = cost;
                nearest = start;
            }
        }
        if (starts.empty())
            return std::nullopt;
        bool roughAhead = false;
        if (least > 0) {
            for (const bool diagonalFirst : {true, false}) {
                Walk walk = straightWalk(nearest, to, diagonalFirst);
                if (!through.open.bounds().contains(walk.trail.front()))
                    break;
                if (!avoidsRough(walk))
                    roughAhead = true;
                else if (everyStep(walk, [&](Pos at, Pos by) { return through.open.canStep(at.x, at.y, by.x, by.y); }))
                    return walk;
            }
        }
        if (std::none_of(starts.begin(), starts.end(), [&](Pos start) { return through.connected(start, to); }))
            return std::nullopt;
        // Rough ground only adds to a cost, so a shortest walk that ignores it and happens to miss it is the answer.
        if (!roughAhead)
            if (Walk walk = jumps->find(through.open, starts, to); avoidsRough(walk))
                return walk;
        return steps->find(through.open, rough, starts, to);
    }

    Layer any;
    /// The open tiles without the dangerous ones. It is made when the first tile becomes dangerous.
    std::optional<Layer> safe;
    /// The rough tiles. It is allocated when the first one is set.
    nav::BitGrid rough;
    int roughCount = 0;
    Scratch<nav::JumpSearch> jumps;
    Scratch<nav::TileSearch> steps;
};

Navigator::Navigator(int width, int height) : parts_(std::make_unique<Parts>(width, height)) {}
Navigator::Navigator(const Navigator& other) : parts_(std::make_unique<Parts>(*other.parts_)) {}
Navigator::Navigator(Navigator&& other) noexcept = default;
Navigator& Navigator::operator=(Navigator&& other) noexcept = default;
Navigator::~Navigator() = default;

Navigator& Navigator::operator=(const Navigator& other) {
    if (this != &other)
        parts_ = std::make_unique<Parts>(*other.parts_);
    return *this;
}

void Navigator::setTile(Pos at, Ground ground, bool dangerous) {
    Parts& parts = *parts_;
    const bool open = ground != Ground::Blocked;
    parts.any.set(at, open);
    if (open && dangerous && !parts.safe)
        parts.safe = parts.any;
    if (parts.safe)
        parts.safe->set(at, open && !dangerous);

    const bool rough = ground == Ground::Rough;
    if (rough && !parts.rough.allocated())
        parts.rough = nav::BitGrid(parts.any.open.width, parts.any.open.height, false);
    if (parts.rough.allocated() && parts.rough.test(at.x, at.y) != rough) {
        parts.rough.flip(at.x, at.y);
        parts.roughCount += rough ? 1 : -1;
    }
}

bool Navigator::isOpen(Pos at) const {
    return parts_->any.open.contains(at);
}

bool Navigator::isRough(Pos at) const {
    return parts_->roughCount > 0 && parts_->rough.test(at.x, at.y);
}

bool Navigator::isDangerous(Pos at) const {
    return parts_->safe && !parts_->safe->open.rows.test(at.x, at.y);
}

bool Navigator::connected(Pos from, Place to, Passage passage) {
    return parts_->layer(passage).connected(from, to);
}

std::uint32_t Navigator::region(Pos at, Passage passage) {
    Layer& layer = parts_->layer(passage);
    layer.components.update(layer.open);
    return layer.components.label(at);
}

std::optional<Route> Navigator::route(Pos from, Place to, Passage passage) {
    Layer& layer = parts_->layer(passage);
    if (!layer.open.contains(from))
        return std::nullopt;
    const std::optional<Walk> walk = parts_->shortest(layer, {&from, 1}, to);
    if (!walk)
        return std::nullopt;
    Route turns;
    const auto& trail = walk->trail;
    for (std::size_t i = trail.size() - 1; i-- > 0;)
        if (i == 0 || directionTo(trail[i + 1], trail[i]) != directionTo(trail[i], trail[i - 1]))
            turns.push_back(trail[i]);
    return turns;
}

std::optional<Cost> Navigator::distance(Place from, Place to, Passage passage) {
    Layer& layer = parts_->layer(passage);
    const Tiles starts = layer.openTiles(from);
    const std::optional<Walk> walk = parts_->shortest(layer, {starts.data(), starts.size()}, to);
    return walk ? std::optional(walk->cost) : std::nullopt;
}

void Navigator::flood(Place from, Passage passage, FunctionRef<bool(Pos, Cost)> visit) {
    const Layer& layer = parts_->layer(passage);
    const Tiles starts = layer.openTiles(from);
    parts_->steps->flood(layer.open, parts_->rough, {starts.data(), starts.size()}, visit);
}

} // namespace reeve
