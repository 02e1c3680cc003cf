#include "core/fixes/placing.h"

#include "core/obstacles/subjects.h"
#include "core/planning/building_agent.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

/// For a store whose type says nothing of how much it should hold.
constexpr int usualStock = 50;

/// How much it would be in the way to block the area. Nothing if it could part its neighbours.
std::optional<int> nuisance(const World& world, Rect area) {
    const Rect ring = area.grown(1);
    std::vector<Pos> round;
    Pos at = ring.min;
    for (const Pos step : {Pos(1, 0), Pos(0, 1), Pos(-1, 0), Pos(0, -1)})
        for (; ring.contains(at + step); at = at + step)
            round.push_back(at);
    const auto open = [&](Pos tile) { return world.bounds().contains(tile) && !world[tile].blocked; };
    int stretches = 0;
    int crowding = 0;
    for (std::size_t i = 0; i < round.size(); ++i) {
        stretches += open(round[i]) && !open(round[(i + 1) % round.size()]) ? 1 : 0;
        if (world.bounds().contains(round[i]) && Place{area, Place::Reach::Beside}.contains(round[i]))
            crowding += world[round[i]].object || world[round[i]].terrain == Terrain::Door ? 1 : 0;
    }
    return stretches > 1 ? std::nullopt : std::optional(crowding);
}

/// An id that nothing has had, and that no later order places.
std::string freshId(const SimView& sim, const std::string& type) {
    const std::string stem = "new_" + type;
    std::set<std::string> taken;
    const auto note = [&](const std::string& id) {
        if (id.starts_with(stem))
            taken.insert(id);
    };
    for (std::size_t index = 0; index < sim.world().names.size(); ++index)
        note(sim.world().names[index]);
    for (const Order& order : sim.scenario.orders)
        note(order.written[order.written.has("object") ? "object" : "agent"]["id"].text());
    std::string id = stem;
    for (int number = 2; taken.contains(id); ++number)
        id = fmt::format("{}_{}", stem, number);
    return id;
}

} // namespace

std::optional<Pos> spotFor(const SimView& sim, AgentId agent, TypeId type, Rect anchor, int within) {
    const World& world = sim.world();
    const TypeDef& definition = sim.rules.types[type];
    const Pos here = sim.body(agent).at;
    const Passage passage = sim.typeOf(agent).fearless ? Passage::Any : Passage::Safe;
    std::optional<std::tuple<bool, int, int, Pos>> best;
    anchor.grown(std::min(within, siteReach)).clipped(world.bounds()).forEach([&](Pos at) {
        const Rect area = Rect::sized(at, definition.size.x, definition.size.y);
        if (area.clipped(world.bounds()) != area || area.contains(here) || !withinRadius(anchor, area, within))
            return;
        bool free = true;
        area.forEach([&](Pos tile) {
            free = free && !world[tile].blocked && !world[tile].dangerous() && world[tile].terrain != Terrain::Door;
        });
        const std::optional<int> crowding = !free ? std::nullopt : definition.blocks ? nuisance(world, area) : 0;
        if (const std::tuple score(!world.inSight(anchor.min, at), crowding.value_or(0), distanceSquared(anchor, area),
                                   at);
            crowding && (!best || score < *best) &&
            sim.navigator().connected(here, {area, Place::Reach::Beside}, passage))
            best = score;
    });
    return best ? std::optional(std::get<Pos>(*best)) : std::nullopt;
}

std::optional<Pos> siteFor(const SimView& sim, AgentId agent, TypeId type, Ref source, ObjectId building) {
    const int radius = building ? sim.object(building).radius : sim.rules.types[type].radius;
    const Rect wanted = sim.world().areaOf(source);
    const Rect around = wanted.grown(std::min(radius, 2 * siteReach)).clipped(sim.world().bounds());
    const std::vector<Site> best =
        scoreSites(sim, {.type = type, .area = around, .moving = building, .worker = agent}).best(1);
    // It finds none where other buildings serve the source already, but sharing beats standing idle.
    return best.empty() ? spotFor(sim, agent, type, wanted, radius) : best.front().at;
}

GoodCount portionFor(const Rules& rules, TypeId type, const GoodSet& goods, const Object* like) {
    for (const GoodCount& each : rules.types[type].stock)
        if (goods[each.good.index])
            return each;
    if (like)
        for (const Object::Emptying& each : like->emptied)
            if (goods[each.good.index])
                return {each.good, usualStock};
    for (std::size_t good = 0; good < rules.goods.size(); ++good)
        if (goods[good])
            return {GoodId(good), usualStock};
    return {};
}

std::pair<Value, Fact> placing(const SimView& sim, TypeId type, Pos at, const GoodSet& goods, int radius) {
    const Rules& rules = sim.rules;
    const TypeDef& definition = rules.types[type];
    Value object = Value::object({{"id", freshId(sim, definition.name)}, {"type", definition.name}, {"at", at}});
    if (radius >= 0 && radius != definition.radius)
        object.set("radius", radius);
    Fact stock;
    if (const GoodCount portion = portionFor(rules, type, goods);
        portion.count > 0 && definition.stock.count(goods) == 0) {
        const int count = definition.capacity < 0 ? portion.count : std::min(portion.count, definition.capacity);
        object.set("stock", Value::object({{rules.goods[portion.good].name, count}}));
        stock = amountFact(rules, {portion.good, count});
    }
    return {Value::object({{"do", "place"}, {"object", object}}), stock};
}

Remedy moving(const SimView& sim, Ref moved, Pos to, const FactKind<Thing, Pos>& how) {
    return {
        "move", how(thing(sim, moved), to), {Value::object({{"do", "move"}, {"id", sim.nameOf(moved)}, {"to", to}})}};
}

} // namespace reeve::explain
