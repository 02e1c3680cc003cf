#include "core/nav/navigator.h"

#include "core/nav/block_search.h"
#include "core/nav/components.h"
#include "core/nav/jump_search.h"
#include "core/nav/known_walks.h"
#include "core/nav/tile_search.h"

#include <cstdlib>

namespace reeve {
namespace {

using nav::sign;
using nav::spanOf;
using Tiles = SmallVector<Pos, 16>;

/// A search by blocks takes at least as long as one that looks at this many tiles.
constexpr std::size_t smallSearch = 250;
/// Further off than this, a search tile by tile is seldom that small.
constexpr Cost shortWalk = 40 * straightCost;

/// Memory that is made on first use. A copy of a navigator makes its own.
template <class T>
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch& /*other*/) {}
    Scratch& operator=(const Scratch&) = delete;

    T* operator->() {
        if (!made_)
            made_ = std::make_unique<T>();
        return made_.get();
    }

private:
    std::unique_ptr<T> made_;
};

/// The tiles of one passage, what is connected through them, and the walks that were found over them.
struct Layer {
    Layer(int width, int height) : open(width, height), blocks(open.bounds()) {}

    /// `eased` is positive if the tile has stopped being rough, and negative if it has begun.
    void set(Pos at, bool isOpen, int eased) {
        if (open.rows.test(at.x, at.y) != isOpen) {
            open.flip(at);
            components.tileChanged(at);
            eased = isOpen ? 1 : -1;
        }
        if (eased != 0)
            blocks.tileChanged(at);
        if (eased > 0)
            known->tileImproved(at);
        else if (eased < 0)
            known->tileWorsened();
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
    nav::BlockTables blocks;
    Scratch<nav::KnownWalks> known;
};

/// The shortest walk on an empty map, from a tile outside the goal's area.
nav::Walk straightWalk(Pos from, Place to) {
    int dx = std::clamp(from.x, to.area.min.x, to.area.max.x) - from.x;
    int dy = std::clamp(from.y, to.area.min.y, to.area.max.y) - from.y;
    if (to.reach != Place::Reach::On) {
        int& longer = std::abs(dx) >= std::abs(dy) ? dx : dy;
        longer -= sign(longer);
    }
    const int diagonal = std::min(std::abs(dx), std::abs(dy));
    nav::Walk walk{openCost(std::abs(dx), std::abs(dy)), from};
    if (diagonal > 0 && std::abs(dx) != std::abs(dy))
        walk.turns.push_back(from + Pos(sign(dx) * diagonal, sign(dy) * diagonal));
    walk.turns.push_back(from + Pos(dx, dy));
    return walk;
}

} // namespace

struct Navigator::Parts {
    Parts(int width, int height) : any(width, height) {}

    Layer& layer(Passage passage) {
        return passage == Passage::Safe && safe && safe->open.count != any.open.count ? *safe : any;
    }

    bool isRough(Pos at) const { return roughCount > 0 && rough.test(at.x, at.y); }

    /// Whether the walk can be taken, at the cost that it claims.
    bool holds(const Layer& through, const nav::Walk& walk) const {
        Cost cost = 0;
        const auto take = [&](Pos at, Pos by) {
            cost += (by.x != 0 && by.y != 0 ? diagonalCost : straightCost) << (isRough(at + by) ? 1 : 0);
            return through.open.canStep(at.x, at.y, by.x, by.y);
        };
        return through.open.contains(walk.start) && nav::everyStep(walk.start, spanOf(walk.turns), take) &&
               cost == walk.cost;
    }

    const nav::Walk* recall(Layer& through, Place from, Place to) const {
        nav::KnownWalks::Known* known = through.known->find(from, to);
        if (!known || (through.known->mayBeObstructed(*known) && !holds(through, known->walk)))
            return nullptr;
        const nav::Estimate toFrom(from);
        const nav::Estimate toGoal(to);
        const auto mayHelp = [&](Pos at) {
            // A walk that only needs the tile as a corner is up to two steps shorter than one that goes over it.
            return toFrom(at.x, at.y) + toGoal(at.x, at.y) <= known->walk.cost + 2 * straightCost &&
                   through.open.contains(at);
        };
        if (through.known->mayBeBettered(*known, mayHelp))
            return nullptr;
        through.known->confirm(*known);
        return &known->walk;
    }

    /// The shortest walk if it takes no search: a straight line, or one that is known. It lasts until the next
    /// question.
    const nav::Walk* atOnce(Layer& through, Place from, std::span<const Pos> starts, Place to) {
        Pos nearest;
        Cost least = nav::infiniteCost;
        for (const Pos start : starts) {
            const Cost cost = leastCost(Place::tile(start), to);
            if (cost == 0 && to.contains(start))
                return &(plain = {0, start});
            if (cost < least) {
                least = cost;
                nearest = start;
            }
        }
        if (least > 0) {
            plain = straightWalk(nearest, to);
            if (through.open.bounds().contains(plain.turns.back()) && holds(through, plain))
                return &plain;
        }
        return recall(through, from, to);
    }

    /// All the searches find the same walk, so the choice among them is only one of speed.
    std::optional<nav::Walk> search(Layer& through, const nav::Query& query) {
        if (roughCount == 0 && query.goals.size() == 1)
            return jumps->find(through.open, query);
        const auto isNear = [&](Place goal) { return leastCost(Place::tile(query.starts.front()), goal) < shortWalk; };
        nav::Found found{.gaveUp = true};
        const bool isShort = std::ranges::any_of(query.goals, isNear);
        if (isShort)
            found = steps->find(through.open, rough, query, smallSearch);
        if (found.gaveUp) {
            const nav::BlockTables* others = safe ? &(&through == &any ? *safe : any).blocks : nullptr;
            found = blocks->find({through.open, rough, through.blocks, others, !isShort}, query);
        }
        if (found.gaveUp)
            found = steps->find(through.open, rough, query, std::numeric_limits<std::size_t>::max());
        return std::move(found.walk);
    }

    /// The shortest walk to any of the goals, and the index of the first that it leads to.
    std::pair<const nav::Walk*, std::size_t> searchAny(Layer& through, Place from, std::span<const Pos> starts,
                                                       std::span<const Place> goals, Cost limit) {
        through.components.update(through.open);
        SmallVector<nav::Components::Label, 16> regions;
        for (const Pos start : starts)
            regions.push_back(through.components.label(start));
        SmallVector<Pos, 64> ends;
        for (const Place goal : goals) {
            const auto first = std::ssize(ends);
            for (const Pos end : through.openTiles(goal))
                if (std::ranges::count(regions, through.components.label(end)) > 0)
                    ends.push_back(end);
            std::sort(ends.begin() + first, ends.end(), [&](Pos a, Pos b) { return nav::endsBefore(a, b, goal); });
        }
        std::optional<nav::Walk> walk =
            ends.empty() ? std::nullopt : search(through, {starts, goals, spanOf(ends), limit});
        if (!walk || walk->cost > limit)
            return {};
        const auto goal = std::ranges::find_if(goals, [&](Place each) { return each.contains(walk->turns.back()); });
        return {&through.known->keep(from, *goal, std::move(*walk), through.open.bounds()), goal - goals.begin()};
    }

    const nav::Walk* shortest(Place from, Place to, Passage passage) {
        Layer& through = layer(passage);
        const Tiles starts = through.openTiles(from);
        if (starts.empty())
            return nullptr;
        const nav::Walk* walk = atOnce(through, from, spanOf(starts), to);
        return walk ? walk : searchAny(through, from, spanOf(starts), {&to, 1}, nav::infiniteCost).first;
    }

    Layer any;
    /// The open tiles without the dangerous ones. It is made when the first tile becomes dangerous.
    std::optional<Layer> safe;
    /// The rough tiles. It is allocated when the first one is set.
    nav::BitGrid rough;
    int roughCount = 0;
    Scratch<nav::JumpSearch> jumps;
    Scratch<nav::TileSearch> steps;
    Scratch<nav::BlockSearch> blocks;
    nav::Walk plain;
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
    const bool rough = ground == Ground::Rough;
    const int eased = static_cast<int>(parts.isRough(at)) - static_cast<int>(rough);
    if (eased != 0) {
        if (!parts.rough.allocated())
            parts.rough = nav::BitGrid(parts.any.open.width, parts.any.open.height, false);
        parts.rough.flip(at.x, at.y);
        parts.roughCount -= eased;
    }
    parts.any.set(at, open, eased);
    if (open && dangerous && !parts.safe)
        parts.safe.emplace(parts.any);
    if (parts.safe)
        parts.safe->set(at, open && !dangerous, eased);
}

bool Navigator::isOpen(Pos at) const {
    return parts_->any.open.contains(at);
}

bool Navigator::isRough(Pos at) const {
    return parts_->isRough(at);
}

bool Navigator::hasDanger() const {
    return &parts_->layer(Passage::Safe) != &parts_->any;
}

int Navigator::weightOfLeg(Pos from, Pos to) const {
    const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    int weight = steps;
    if (parts_->roughCount > 0) {
        const nav::BitGrid::View rough = parts_->rough.view();
        const int dx = sign(to.x - from.x);
        const int dy = sign(to.y - from.y);
        for (int step = 1; step <= steps; ++step)
            weight += static_cast<int>(rough.test(from.x + step * dx, from.y + step * dy));
    }
    return weight;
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
    const nav::Walk* walk = parts_->shortest(Place::tile(from), to, passage);
    return walk ? std::optional(walk->turns) : std::nullopt;
}

std::optional<Cost> Navigator::distance(Place from, Place to, Passage passage) {
    const nav::Walk* walk = parts_->shortest(from, to, passage);
    return walk ? std::optional(walk->cost) : std::nullopt;
}

std::optional<Navigator::Nearest> Navigator::nearest(Place from, std::span<const Place> goals, Passage passage,
                                                     Cost limit) {
    Layer& layer = parts_->layer(passage);
    const Tiles starts = layer.openTiles(from);
    std::optional<Nearest> best;
    const auto offer = [&](const nav::Walk* walk, std::size_t index) {
        if (walk && (walk->cost < limit || (walk->cost == limit && (!best || index < best->index)))) {
            best = {index, walk->cost};
            limit = walk->cost;
        }
    };
    SmallVector<std::size_t, 16> unknown;
    for (std::size_t index = 0; index < goals.size() && !starts.empty(); ++index) {
        if (leastCost(from, goals[index]) > limit)
            continue;
        const nav::Walk* walk = parts_->atOnce(layer, from, spanOf(starts), goals[index]);
        offer(walk, index);
        if (!walk)
            unknown.push_back(index);
    }
    const auto cannotWin = [&](std::size_t index) {
        return leastCost(from, goals[index]) > limit - (best && index > best->index ? 1 : 0);
    };
    unknown.erase(std::remove_if(unknown.begin(), unknown.end(), cannotWin), unknown.end());
    SmallVector<Place, 16> sought;
    for (const std::size_t index : unknown)
        sought.push_back(goals[index]);
    if (!sought.empty())
        if (const auto [walk, index] = parts_->searchAny(layer, from, spanOf(starts), spanOf(sought), limit); walk)
            offer(walk, unknown[index]);
    return best;
}

bool Navigator::canFollow(Pos from, std::span<const Pos> turns, Passage passage) {
    const nav::OpenTiles& open = parts_->layer(passage).open;
    return nav::everyStep(from, turns, [&](Pos at, Pos by) {
        return by.x != 0 && by.y != 0 ? open.canStep(at.x, at.y, by.x, by.y) : open.rows.test(at.x + by.x, at.y + by.y);
    });
}

void Navigator::prepareLongRoutes() {
    Layer& any = parts_->any;
    for (int block = 0; block < any.blocks.count(); ++block)
        any.blocks.make(block, {any.open, parts_->rough, any.blocks.cornerOf(block)});
}

void Navigator::forgetRoutes() {
    parts_->any.known->forget();
    if (parts_->safe)
        parts_->safe->known->forget();
}

void Navigator::flood(Place from, Passage passage, FunctionRef<bool(Pos, Cost)> visit) {
    const Layer& layer = parts_->layer(passage);
    const Tiles starts = layer.openTiles(from);
    parts_->steps->flood(layer.open, parts_->rough, spanOf(starts), visit);
}

} // namespace reeve
