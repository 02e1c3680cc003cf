#include "core/behavior/edits.h"

#include "core/behavior/danger.h"
#include "core/behavior/recipes.h"
#include "core/behavior/stores.h"
#include "core/world/news.h"

#include <fmt/format.h>

namespace reeve {
namespace {

bool blocksNow(const Object& object, const TypeDef& type) {
    return type.blocks && !(type.whenEmpty == TypeDef::WhenEmpty::Stump && object.stock.empty());
}

void refreshTile(SimEditor& sim, Pos at) {
    World& world = sim.editWorld();
    Tile& tile = world.tiles.edit(world.indexOf(at));
    const bool wasBlocked = tile.blocked;
    tile.blocked =
        blocksWalking(tile.terrain) || (tile.object && blocksNow(world[tile.object], sim.typeOf(tile.object)));
    if (tile.blocked && !wasBlocked) {
        ++world.closings;
        // Nobody stands anywhere yet while the map is set up.
        if (sim.agentCount() > 0)
            sim.deferred.closed.push_back(Rect::at(at));
    } else if (wasBlocked && !tile.blocked) {
        world.noteOpening(at);
    }
    sim.mapTile(at);
}

void setOccupant(SimEditor& sim, Rect area, ObjectId occupant) {
    World& world = sim.editWorld();
    area.forEach([&](Pos at) {
        if (occupant && world[at].object)
            removeObject(sim, world[at].object);
        world.tiles.edit(world.indexOf(at)).object = occupant;
        refreshTile(sim, at);
    });
}

void setListed(std::vector<ObjectId>& sorted, ObjectId id, bool isListed) {
    std::erase(sorted, id);
    if (isListed)
        sorted.insert(std::ranges::lower_bound(sorted, id), id);
}

/// Has all who walk plan again, as the object's tiles are now shut to other agents than before.
void refreshLock(SimEditor& sim, ObjectId id, bool shuts) {
    World& world = sim.editWorld();
    setListed(world.locks, id, shuts);
    sim.locksChanged();
    ++world.closings;
    world.news |= news::rearranged;
    sim.deferred.closed.push_back(world.bounds());
}

/// Enters an object in the map, the index and the danger at its present place.
void enterInMap(SimEditor& sim, ObjectId id) {
    if (sim.typeOf(id).blocks)
        setOccupant(sim, sim.object(id).area, id);
    sim.editIndex().add(id, sim.editObject(id));
    markDanger(sim, id);
    if (sim.object(id).locked)
        refreshLock(sim, id, true);
    sim.editWorld().news |= news::gained(sim.object(id).type);
}

void lift(SimEditor& sim, ObjectId id) {
    if (sim.object(id).locked)
        refreshLock(sim, id, false);
    if (sim.typeOf(id).blocks)
        setOccupant(sim, sim.object(id).area, {});
    sim.editIndex().remove(id, sim.editObject(id));
    markDanger(sim, id);
}

/// For an object that has just appeared, or become of another type.
void noteNewType(SimEditor& sim, ObjectId id) {
    if (sim.rules.works.size() > 0 && sim.agentCount() > 0 && sim.typeOf(id).job)
        sim.deferred.newTasks.push_back(id);
    for (const GoodCount& each : Goods(sim.object(id).stock))
        noteAge(sim, id, each.good);
    sim.deferred.ordersStale = sim.countedByOrders.any();
}

void giveName(SimEditor& sim, ObjectId id, const std::string& name) {
    World& world = sim.editWorld();
    sim.editObject(id).name = static_cast<std::uint32_t>(world.names.size());
    world.names.push(name);
    sim.editIndex().name(id, world);
}

/// Stores a name like `tree@3,4` before the type or tile that it is made from changes.
void fixName(SimEditor& sim, ObjectId id) {
    if (sim.object(id).name == noIndex)
        giveName(sim, id, sim.nameOf(id));
}

std::optional<Pos> nearestWalkable(const World& world, const Navigator& navigator, Pos from) {
    std::optional<Pos> best;
    const auto distance = [&](Pos at) { return distanceSquared(Rect::at(from), Rect::at(at)); };
    const auto consider = [&](Pos at) {
        if (navigator.isOpen(at) && (!best || std::pair(distance(at), at) < std::pair(distance(*best), *best)))
            best = at;
    };
    for (int ring = 1; ring < std::max(world.width, world.height) && (!best || ring * ring <= distance(*best));
         ++ring) {
        const auto [low, high] = Rect::at(from).grown(ring);
        for (const Rect side : {Rect{low, {high.x, low.y}}, Rect{{low.x, high.y}, high}, Rect{low, {low.x, high.y}},
                                Rect{{high.x, low.y}, high}})
            side.clipped(world.bounds()).forEach(consider);
    }
    return best;
}

ObjectId addCrate(SimEditor& sim, Pos at) {
    const TypeId type = sim.rules.settings.dropped;
    return addObject(sim, {unusedId(sim, sim.rules.types[type].name), type, at});
}

} // namespace

void record(SimEditor& sim, Change change) {
    // The starting state is not journalled.
    if (sim.actor.by == Stamp::By::Setup)
        return;
    change.stamp = sim.actor;
    sim.editWorld().journal.push(change);
    sim.announce({.kind = EventKind::Journal, .subject = change.subject});
    if (!change.subject.isTile())
        sim.announce({.kind = EventKind::Change, .agent = change.subject.agent(), .subject = change.subject.object()});
}

void touch(SimEditor& sim, AgentId agent) {
    sim.deferred.touched.push_back(agent);
}

void wake(SimEditor& sim, AgentId agent) {
    sim.coasting.stop(agent);
    Mind& mind = sim.editMind(agent);
    if (mind.isRunning())
        mind.actionAt = std::min(mind.actionAt, sim.now() + 1);
    touch(sim, agent);
}

void wakeUsersOf(SimEditor& sim, Ref thing) {
    for (std::size_t i = 0; i < sim.agentCount(); ++i) {
        const Mind& mind = sim.mind(AgentId(i));
        const Entry* running = mind.runningEntry();
        if (running && (running->target == thing || std::ranges::count(mind.variables, thing, &Slot::ref) > 0))
            wake(sim, AgentId(i));
    }
}

void addStock(SimEditor& sim, ObjectId id, GoodId good, int amount, StockCause cause, Tick age) {
    if (amount == 0)
        return;
    Object& object = sim.editStock(id);
    const TypeDef& type = sim.rules.types[object.type];
    const bool blocked = blocksNow(object, type);
    const bool wasEmpty = object.stock.empty();
    sim.editIndex().stockChanged(object.type, good, object.stock.count(good), amount);
    object.stock.add(good, amount);
    if (wasEmpty != object.stock.empty())
        sim.editIndex().update(id, object);
    sim.coasting.stockChanged(id, object, good, amount);
    object.stocked = sim.actor;
    if (sim.rules.goods[good].spoilsAfter > 0)
        noteAge(sim, id, good, std::max(amount, 0), age);
    if (sim.countedByOrders[good.index])
        sim.deferred.ordersStale = true;
    if (amount < 0 &&
        (object.stock.count(good) == 0 || (!type.recipes.empty() && missingInputs(sim, id)[good.index]))) {
        eraseIf(object.emptied, [&](const Object::Emptying& each) { return each.good == good; });
        object.emptied.push_back({good, sim.actor});
    }
    sim.editWorld().news |= amount > 0 ? news::gained(object.type) : news::drained(object.type);
    if (blocksNow(object, type) != blocked) {
        object.area.forEach([&](Pos at) { refreshTile(sim, at); });
        record(sim, {.what = Change::What::Blocks, .subject = id, .before = blocked ? 1 : 0, .after = blocked ? 0 : 1});
    }
    sim.announceGoods(EventKind::Stock, id, good, amount, cause);
    if (amount < 0 && sim.actingAgent() && type.isResource() && cause != StockCause::Recipe)
        sim.announceGoods(EventKind::Output, id, good, -amount);
    if (!type.recipes.empty())
        updateRecipe(sim, id);
}

void addLoad(SimEditor& sim, AgentId agent, GoodId good, int amount, Tick age) {
    sim.coasting.stop(agent);
    Body& body = sim.editBody(agent);
    GoodCount& load = body.load;
    if (amount > 0 && sim.rules.goods[good].spoilsAfter > 0)
        body.loadMadeAt =
            static_cast<Tick>((std::int64_t{body.loadMadeAt} * load.count + std::int64_t{sim.now() - age} * amount) /
                              (load.count + amount));
    load.count += amount;
    load.good = load.count > 0 ? good : GoodId();
    if (sim.wants(EventKind::Load))
        sim.announce({.kind = EventKind::Load, .agent = agent});
}

void setTool(SimEditor& sim, AgentId agent, GoodId good, Tick age) {
    Body& body = sim.editBody(agent);
    body.tool = good;
    body.toolMadeAt = good ? sim.now() - age : 0;
    sim.announce({.kind = EventKind::Load, .agent = agent});
}

void book(SimEditor& sim, GoodId good, int amount, Ref where) {
    if (amount == 0)
        return;
    Account& account = sim.editWorld().ledger[good.index];
    (amount > 0 ? account.made : account.used) += std::abs(amount);
    if (sim.actor.by != Stamp::By::Setup)
        sim.announceGoods(EventKind::Ledger, where, good, amount);
}

void dropLoad(SimEditor& sim, AgentId agent) {
    const GoodCount load = sim.body(agent).load;
    if (load.count == 0)
        return;
    const ObjectId crate = addCrate(sim, sim.body(agent).at);
    addLoad(sim, agent, load.good, -load.count);
    addStock(sim, crate, load.good, load.count, StockCause::Carried, sim.now() - sim.body(agent).loadMadeAt);
}

void dropTool(SimEditor& sim, AgentId agent) {
    const GoodId tool = sim.body(agent).tool;
    if (!tool)
        return;
    const Tick age = sim.now() - sim.body(agent).toolMadeAt;
    const ObjectId crate = addCrate(sim, sim.body(agent).at);
    setTool(sim, agent, {});
    addStock(sim, crate, tool, 1, StockCause::Carried, age);
}

void vanishIfEmpty(SimEditor& sim, ObjectId id) {
    const Object& object = sim.object(id);
    if (object.stock.empty() && !object.removed && sim.typeOf(id).whenEmpty == TypeDef::WhenEmpty::Vanish)
        removeObject(sim, id);
}

std::string placingObstacle(const SimView& sim, TypeId type, Pos at, ObjectId itself) {
    const World& world = sim.world();
    const TypeDef& definition = sim.rules.types[type];
    const Rect area = Rect::sized(at, definition.size.x, definition.size.y);
    if (area.clipped(world.bounds()) != area)
        return fmt::format("({}, {}) is off the map", area.max.x, area.max.y);
    const bool reshapesGround = definition.firstRecipe() && definition.firstRecipe()->becomesTile;
    std::string obstacle;
    area.forEach([&](Pos tile) {
        const ObjectId there = world[tile].object;
        if (obstacle.empty() && world[tile].blocked && (there ? there != itself : !reshapesGround))
            obstacle = fmt::format("{} is blocked", sim.nameOf(Ref(tile))) + (there ? " by " + sim.nameOf(there) : "");
    });
    return obstacle;
}

ObjectId addObject(SimEditor& sim, const ObjectSpec& spec) {
    World& world = sim.editWorld();
    const Pos size = sim.rules.types[spec.type].size;
    const ObjectId id(world.objects.size());
    world.objects.push({.type = spec.type,
                        .fromGlyph = spec.id.empty(),
                        .area = Rect::sized(spec.at, size.x, size.y),
                        .capacity = spec.capacity,
                        .stock = spec.stock,
                        .stocked = sim.actor,
                        .radius = spec.radius,
                        .locked = spec.locked.value_or(sim.rules.types[spec.type].locked)});
    if (!spec.id.empty())
        giveName(sim, id, spec.id);
    if (!spec.route.empty()) {
        sim.editObject(id).route = static_cast<std::uint32_t>(world.routes.size());
        world.routes.push(spec.route);
    }
    if (!spec.store.empty())
        setStoreRules(sim, id, spec.store);
    enterInMap(sim, id);
    noteNewType(sim, id);
    record(sim, {.what = Change::What::Placed, .subject = id, .after = spec.type.index});
    for (const GoodCount& each : spec.stock)
        book(sim, each.good, each.count, id);
    updateRecipe(sim, id);
    return id;
}

ObjectId addGlyphObject(SimEditor& sim, TypeId type, Pos at) {
    const TypeDef& definition = sim.rules.types[type];
    ObjectSpec spec{{}, type, at, definition.stock, definition.radius, definition.capacity};
    // An object that was moved away may still have this tile's name.
    if (sim.actor.by != Stamp::By::Setup && sim.find(glyphObjectName(definition, at)))
        spec.id = unusedId(sim, glyphObjectName(definition, at));
    const ObjectId id = addObject(sim, spec);
    sim.editObject(id).fromGlyph = true;
    return id;
}

void removeObject(SimEditor& sim, ObjectId id) {
    lift(sim, id);
    Object& object = sim.editObject(id);
    object.removed = true;
    object.ages.clear();
    sim.deferred.ordersStale = sim.countedByOrders.any();
    const GoodCount held = object.stock.empty() ? GoodCount{GoodId(0)} : *object.stock.begin();
    for (const GoodCount& each : std::exchange(object.stock, {}))
        book(sim, each.good, -each.count, id);
    record(sim, {.what = Change::What::Removed,
                 .detail = held.good.index,
                 .subject = id,
                 .before = object.type.index,
                 .after = held.count});
    updateRecipe(sim, id);
    sim.deferred.transformed.push_back(id);
}

void moveObject(SimEditor& sim, ObjectId id, Pos to) {
    fixName(sim, id);
    lift(sim, id);
    const Rect from = sim.object(id).area;
    sim.editObject(id).area = Rect::sized(to, from.width(), from.height());
    enterInMap(sim, id);
    record(sim, {.what = Change::What::Moved,
                 .subject = id,
                 .before = static_cast<std::int32_t>(Ref(from.min).bits()),
                 .after = static_cast<std::int32_t>(Ref(to).bits())});
    wakeUsersOf(sim, id);
}

void transformObject(SimEditor& sim, ObjectId id, TypeId into) {
    const TypeDef& type = sim.rules.types[into];
    // What its workers want may change with its type.
    sim.coasting.stopAll();
    fixName(sim, id);
    lift(sim, id);
    Object& object = sim.editObject(id);
    const TypeId from = std::exchange(object.type, into);
    object.capacity = type.capacity;
    // A radius given to a building site is meant for the building.
    if (object.radius == sim.rules.types[from].radius || type.danger)
        object.radius = type.radius;
    object.locked = type.locked;
    enterInMap(sim, id);
    noteNewType(sim, id);
    record(sim, {.what = Change::What::Transformed, .subject = id, .before = from.index, .after = into.index});
    for (const GoodCount& each : type.stock) {
        const auto amount = static_cast<int>(std::min<std::int64_t>(each.count, sim.object(id).room()));
        addStock(sim, id, each.good, amount, StockCause::Given);
        book(sim, each.good, amount, id);
    }
    sim.editWorld().news |= news::rearranged;
    sim.deferred.transformed.push_back(id);
}

void turnIntoTile(SimEditor& sim, ObjectId id, Terrain terrain) {
    const Rect area = sim.object(id).area;
    std::vector<std::pair<GoodCount, Tick>> left;
    for (const GoodCount& each : Goods(sim.object(id).stock)) {
        left.emplace_back(each, ageOf(sim, id, each.good));
        addStock(sim, id, each.good, -each.count, StockCause::Given);
    }
    fixName(sim, id);
    sim.editObject(id).finished = true;
    removeObject(sim, id);
    area.forEach([&](Pos at) { setTerrain(sim, at, terrain); });
    sim.editWorld().news |= news::rearranged;

    // Where the worker stands, they are sure to be within reach.
    const Pos from = sim.actingAgent() ? sim.body(sim.actingAgent()).at : area.min;
    const Pos spot =
        sim.world()[from].blocked ? nearestWalkable(sim.world(), sim.navigator(), from).value_or(from) : from;
    std::vector<ObjectId> buried;
    sim.index().forEachNear(sim.rules.settings.dropped, area, [&](ObjectId crate) {
        if (blocksWalking(terrain) && area.contains(sim.object(crate).area.min))
            buried.push_back(crate);
    });
    std::ranges::sort(buried);
    for (const ObjectId crate : buried)
        moveObject(sim, crate, spot);
    for (const auto& [goods, age] : left)
        addStock(sim, addCrate(sim, spot), goods.good, goods.count, StockCause::Given, age);
}

void setOwner(SimEditor& sim, ObjectId id, AgentId owner) {
    const auto number = [](AgentId agent) { return agent ? static_cast<int>(agent.index) : -1; };
    const AgentId before = std::exchange(sim.editObject(id).owner, owner);
    if (before == owner)
        return;
    auto& belongings = sim.editWorld().belongings;
    std::erase(belongings, std::pair(before, id));
    if (owner)
        belongings.emplace(std::ranges::lower_bound(belongings, std::pair(owner, id)), owner, id);
    if (sim.object(id).locked)
        refreshLock(sim, id, true);
    record(sim, {.what = Change::What::Owner, .subject = id, .before = number(before), .after = number(owner)});
}

void setLocked(SimEditor& sim, ObjectId id, bool locked) {
    if (std::exchange(sim.editObject(id).locked, locked) == locked)
        return;
    refreshLock(sim, id, locked);
    record(sim, {.what = Change::What::Lock, .subject = id, .before = locked ? 0 : 1, .after = locked ? 1 : 0});
}

std::string unusedId(const SimView& sim, const std::string& stem) {
    for (std::size_t number = sim.world().names.size();; ++number)
        if (std::string id = fmt::format("{}#{}", stem, number); !sim.find(id))
            return id;
}

void setTerrain(SimEditor& sim, Pos at, Terrain terrain) {
    World& world = sim.editWorld();
    const Terrain before = world[at].terrain;
    if (before == terrain)
        return;
    if (boundsRoom(terrain) && world[at].airless)
        setAir(sim, {at}, true);
    world.tiles.edit(world.indexOf(at)).terrain = terrain;
    refreshTile(sim, at);
    if (boundsRoom(before) || boundsRoom(terrain)) {
        markDangerAround(sim, at);
        sim.roomsChanged();
    }
    record(sim, {.what = Change::What::Terrain,
                 .subject = Ref(at),
                 .before = static_cast<int>(before),
                 .after = static_cast<int>(terrain)});
}

void putAgent(SimEditor& sim, AgentId agent, Pos at) {
    sim.coasting.stop(agent);
    markDanger(sim, agent);
    Body& body = sim.editBody(agent);
    const Pos from = body.at;
    body.at = body.next = at;
    sim.editIndex().agentGrid.list(agent, body.type, at);
    markDanger(sim, agent);
    sim.editMind(agent).walk.planned = false;
    sim.editMind(agent).walk.wait.reset();
    if (!sim.navigator(agent).isOpen(at))
        sim.deferred.closed.push_back(Rect::at(at));
    sim.editWorld().news |= news::rearranged;
    record(sim, {.what = Change::What::Moved,
                 .subject = agent,
                 .before = static_cast<std::int32_t>(Ref(from).bits()),
                 .after = static_cast<std::int32_t>(Ref(at).bits())});
    sim.announce({.kind = EventKind::Arrive, .agent = agent, .subject = Ref(at)});
    wake(sim, agent);
}

void displaceAgents(SimEditor& sim) {
    if (sim.deferred.closed.empty())
        return;
    const World& world = sim.world();
    std::vector<Rect> areas = std::exchange(sim.deferred.closed, {});
    if (std::ranges::count(areas, world.bounds()) > 0)
        areas = {world.bounds()};
    std::vector<AgentId> agents;
    for (const Rect area : areas)
        std::ranges::copy(sim.index().agentsIn(area, world), std::back_inserter(agents));
    std::ranges::sort(agents);
    for (const AgentId agent : agents)
        if (const Body& body = sim.body(agent); body.alive() && !sim.navigator(agent).isOpen(body.at))
            if (const std::optional<Pos> free = nearestWalkable(world, sim.navigator(agent), body.at))
                putAgent(sim, agent, *free);
}

} // namespace reeve
