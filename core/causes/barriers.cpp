#include "core/causes/barriers.h"

#include <queue>
#include <unordered_map>

namespace reeve::explain {
namespace {

using What = Change::What;

/// How far from the straight line a way through is looked for.
constexpr int detour = 48;

bool blocksTerrain(std::int32_t terrain) {
    return blocksWalking(static_cast<Terrain>(terrain));
}

/// For each tile that the run has blocked or emptied of air, the journal's last entry that did so.
struct LastClosers {
    std::map<Pos, std::size_t> blocked;
    std::map<Pos, std::size_t> airless;
    /// The same for each thing that was put somewhere, or whose radius grew.
    std::map<Ref, std::size_t> arrived;
    /// For each tile, what last took a wall or a standing tree off it.
    std::map<Pos, Stamp> cleared;
};

LastClosers lastClosers(const SimView& sim, const std::vector<Ref>& goals) {
    const World& world = sim.world();
    LastClosers last;
    // A wall that replaces a standing tree, or the reverse, does not close the tile, which was blocked already.
    std::map<Pos, Stamp>& cleared = last.cleared;
    for (std::size_t index = 0; index < world.journal.size(); ++index) {
        const Change& change = world.journal[index];
        const auto block = [&](Pos at) {
            if (const auto found = cleared.find(at); found == cleared.end() || found->second != change.stamp)
                last.blocked[at] = index;
        };
        const ObjectId object = change.subject.object();
        const bool arrives = change.what == What::Placed || change.what == What::Moved ||
                             (change.what == What::Transformed && !sim.rules.types[TypeId(change.before)].blocks);
        if (change.what == What::Terrain && !blocksTerrain(change.before) && blocksTerrain(change.after))
            block(change.subject.tile());
        else if (change.what == What::Terrain && blocksTerrain(change.before))
            cleared[change.subject.tile()] = change.stamp;
        else if (change.what == What::Air && change.after == 1)
            last.airless[change.subject.tile()] = index;
        else if (change.what == What::Removed && object && change.after > 0 && sim.typeOf(object).blocks)
            cleared[world[object].area.min] = change.stamp;
        else if (object && (arrives || (change.what == What::Blocks && change.after == 1)) &&
                 world[world[object].area.min].object == object && std::ranges::count(goals, change.subject) == 0)
            world[object].area.forEach(block);
        if (arrives || change.what == What::Transformed ||
            (change.what == What::Radius && change.after > change.before))
            last.arrived[change.subject] = index;
    }
    return last;
}

std::vector<Ref> threats(const SimView& sim) {
    std::vector<Ref> all;
    for (const TypeDef& type : sim.rules.types) {
        if (!type.danger)
            continue;
        const TypeId id = sim.rules.types.idOf(type);
        sim.index().forEachNear(id, sim.world().bounds(), [&](ObjectId object) { all.emplace_back(object); });
        for (const AgentId agent : sim.index().agents(id))
            if (sim.body(agent).alive())
                all.emplace_back(agent);
    }
    std::ranges::sort(all);
    return all;
}

std::vector<Closing> allClosings(const SimView& sim, const std::vector<Ref>& goals, Passage passage) {
    const World& world = sim.world();
    const LastClosers last = lastClosers(sim, goals);
    // Keyed by the event's first entry in the journal. Threats with no entry sort first.
    std::map<std::int64_t, Closing> events;
    std::map<std::tuple<Tick, Stamp::By, std::uint32_t>, std::int64_t> firstOfStamp;
    const auto eventAt = [&](std::size_t index) -> Closing& {
        const Stamp stamp = world.journal[index].stamp;
        const auto [first, isNew] = firstOfStamp.try_emplace({stamp.tick, stamp.by, stamp.index}, index);
        if (isNew)
            events[first->second].change = world.journal[index];
        return events[first->second];
    };
    for (const auto& [at, index] : last.blocked)
        if (world[at].blocked)
            eventAt(index).blocked.push_back(at);
    for (const auto& [at, stamp] : last.cleared)
        if (const auto event = firstOfStamp.find({stamp.tick, stamp.by, stamp.index});
            event != firstOfStamp.end() && !world[at].blocked)
            events[event->second].opened.push_back(at);
    if (passage == Passage::Safe) {
        for (const auto& [at, index] : last.airless)
            if (world[at].airless)
                eventAt(index).endangered.push_back(at);
        std::int64_t fromTheStart = std::numeric_limits<std::int32_t>::min();
        for (const Ref source : threats(sim)) {
            const auto arrived = last.arrived.find(source);
            Closing& event = arrived == last.arrived.end() ? events[fromTheStart++] : eventAt(arrived->second);
            if (arrived == last.arrived.end())
                event.change = {.what = What::Placed, .subject = source, .after = world.typeOf(source).index};
            sim.threatenedArea(source).forEach([&](Pos at) {
                if (world[at].threat > 0 && std::ranges::count(sim.threatsAt(at), source) > 0)
                    event.endangered.push_back(at);
            });
        }
    }
    std::vector<Closing> closings;
    closings.reserve(events.size());
    for (auto& [index, event] : events)
        closings.push_back(std::move(event));
    return closings;
}

/// The map with some of the closings undone. The simulation's own navigator says what is then connected.
class WhatIf {
public:
    WhatIf(const SimView& sim, const std::vector<Closing>& closings)
        : world_(sim.world()), navigator_(sim.navigator()) {
        for (const Closing& closing : closings)
            count(closing, 1);
    }

    void set(const Closing& closing, bool happened) {
        count(closing, happened ? 1 : -1);
        for (const Pos at : closing.opened)
            navigator_.setTile(at, happened ? Ground::Floor : Ground::Blocked, world_[at].dangerous());
        for (const std::vector<Pos>* tiles : {&closing.blocked, &closing.endangered}) {
            for (const Pos at : *tiles) {
                const Counts& counts = counts_[world_.indexOf(at)];
                const bool blocked = counts.blocks ? *counts.blocks > 0 : world_[at].blocked;
                navigator_.setTile(at, blocked ? Ground::Blocked : Ground::Floor, counts.dangers > 0);
            }
        }
    }

    Navigator& navigator() { return navigator_; }

private:
    struct Counts {
        std::optional<int> blocks;
        int dangers = 0;
    };

    void count(const Closing& closing, int by) {
        for (const Pos at : closing.blocked)
            counts_[world_.indexOf(at)].blocks = counts_[world_.indexOf(at)].blocks.value_or(0) + by;
        for (const Pos at : closing.endangered)
            counts_[world_.indexOf(at)].dangers += by;
    }

    const World& world_;
    Navigator navigator_;
    std::unordered_map<std::size_t, Counts> counts_;
};

/// What it costs to step from one tile to the next, in changes to the world. Nothing if it cannot be done.
std::optional<int> toll(const SimView& sim, const Tile& from, Pos at, const Crossing& crossing) {
    const Tile& to = sim.world()[at];
    int changes = 0;
    if (to.blocked) {
        // A way may go through a tree or a wall, but never through a building.
        if (!crossing.walls)
            return std::nullopt;
        changes += crossing.closedLately.contains(at) ? 3 : !to.object ? 4 : sim.object(to.object).fromGlyph ? 6 : 10;
    }
    if (to.dangerous() && !crossing.fearless) {
        if (!crossing.danger)
            return std::nullopt;
        changes += from.dangerous() ? 0 : 4;
    }
    return changes;
}

} // namespace

std::vector<Closing> closingsBetween(const SimView& sim, Pos from, const std::vector<Ref>& goals, Passage passage) {
    std::vector<Closing> closings = allClosings(sim, goals, passage);
    if (closings.empty())
        return {};
    WhatIf map(sim, closings);
    const auto connected = [&] {
        return std::ranges::any_of(
            goals, [&](Ref goal) { return map.navigator().connected(from, sim.placeOf(goal), passage); });
    };
    for (const Closing& closing : closings)
        map.set(closing, false);
    std::size_t happened = 0;
    while (happened < closings.size() && connected())
        map.set(closings[happened++], true);
    if (connected())
        return {};

    std::vector<Closing> needed;
    while (happened-- > 0) {
        map.set(closings[happened], false);
        if (connected()) {
            map.set(closings[happened], true);
            needed.insert(needed.begin(), std::move(closings[happened]));
        }
    }
    return needed;
}

std::optional<Opening> cheapestOpening(const SimView& sim, Pos from, const std::vector<Ref>& goals,
                                       const Crossing& crossing) {
    const World& world = sim.world();
    const Rect nearest = goals.empty() ? Rect::at(from) : world.areaOf(goals.front());
    const Rect window = Rect::spanning(from, nearest.min).grown(detour).clipped(world.bounds());
    std::map<Pos, Ref> ends;
    for (const Ref goal : goals) {
        const Place place = sim.placeOf(goal);
        place.area.grown(1).clipped(window).forEach([&](Pos at) {
            if (place.contains(at))
                ends.emplace(at, goal);
        });
    }

    // Changes first, then steps. Four directions are enough, as no diagonal passes a corner.
    using Price = std::pair<int, int>;
    struct Reached {
        Price price;
        Pos before;
    };
    std::unordered_map<std::size_t, Reached> reached{{world.indexOf(from), {{}, from}}};
    std::priority_queue<std::pair<Price, Pos>, std::vector<std::pair<Price, Pos>>, std::greater<>> open;
    open.emplace(Price(), from);
    while (!open.empty()) {
        const auto [price, at] = open.top();
        open.pop();
        if (price > reached[world.indexOf(at)].price)
            continue;
        if (goals.empty() ? !world[at].dangerous() && !world[at].blocked && world[at].terrain != Terrain::Wall
                          : ends.contains(at)) {
            Opening opening{goals.empty() ? Ref(at) : ends[at]};
            for (Pos tile = at, before = at; before != from || tile != from; tile = before) {
                before = reached[world.indexOf(tile)].before;
                if (world[tile].blocked)
                    opening.blocked.insert(opening.blocked.begin(), tile);
                if (!crossing.fearless && world[tile].dangerous() && !world[before].dangerous())
                    opening.dangers.insert(opening.dangers.begin(), tile);
            }
            if (!crossing.fearless && world[from].dangerous())
                opening.dangers.insert(opening.dangers.begin(), from);
            return opening;
        }
        for (const Pos side : {Pos(0, -1), Pos(-1, 0), Pos(1, 0), Pos(0, 1)}) {
            const Pos next = at + side;
            const std::optional<int> changes =
                window.contains(next) ? toll(sim, world[at], next, crossing) : std::nullopt;
            if (!changes)
                continue;
            const Price total(price.first + *changes, price.second + 1);
            const auto [known, isNew] = reached.try_emplace(world.indexOf(next), Reached{total, at});
            if (isNew || total < known->second.price) {
                known->second = {total, at};
                open.emplace(total, next);
            }
        }
    }
    return std::nullopt;
}

} // namespace reeve::explain
