#include "core/behavior/edits.h"

#include "core/behavior/danger.h"
#include "core/behavior/recipes.h"
#include "core/world/news.h"

#include <fmt/format.h>

namespace reeve {
namespace {

bool blocksNow(const Object& object, const TypeDef& type) {
    return type.blocks && !(type.whenEmpty == TypeDef::WhenEmpty::Stump && object.stock.empty());
}

void refreshTile(Stage& stage, Pos at) {
    World& world = stage.editWorld();
    Tile& tile = world.tiles.edit(world.indexOf(at));
    const bool wasBlocked = tile.blocked;
    tile.blocked =
        blocksWalking(tile.terrain) || (tile.object && blocksNow(world[tile.object], stage.typeOf(tile.object)));
    if (tile.blocked && !wasBlocked) {
        ++world.closings;
        stage.tilesClosed = true;
    } else if (wasBlocked && !tile.blocked) {
        world.noteOpening(at);
    }
    stage.mapTile(at);
}

void setOccupant(Stage& stage, Rect area, ObjectId occupant) {
    World& world = stage.editWorld();
    area.forEach([&](Pos at) {
        if (occupant && world[at].object)
            removeObject(stage, world[at].object);
        world.tiles.edit(world.indexOf(at)).object = occupant;
        refreshTile(stage, at);
    });
}

/// Makes the map, the index and the danger show an object where it is.
void setDown(Stage& stage, ObjectId id) {
    if (stage.typeOf(id).blocks)
        setOccupant(stage, stage.object(id).area, id);
    stage.editIndex().add(id, stage.editObject(id));
    markDanger(stage, id);
    stage.editWorld().news |= news::gained(stage.object(id).type);
}

void lift(Stage& stage, ObjectId id) {
    if (stage.typeOf(id).blocks)
        setOccupant(stage, stage.object(id).area, {});
    stage.editIndex().remove(id, stage.editObject(id));
    markDanger(stage, id);
}

void giveName(Stage& stage, ObjectId id, const std::string& name) {
    World& world = stage.editWorld();
    stage.editObject(id).name = static_cast<std::uint32_t>(world.names.size());
    world.names.push(name);
    stage.editIndex().name(id, world);
}

/// A name that comes from a type and a tile has to be kept before either changes.
void fixName(Stage& stage, ObjectId id) {
    if (stage.object(id).name == noIndex)
        giveName(stage, id, stage.nameOf(id));
}

std::optional<Pos> nearestWalkable(const World& world, Pos from) {
    std::optional<Pos> best;
    const auto distance = [&](Pos at) { return distanceSquared(Rect::at(from), Rect::at(at)); };
    const auto consider = [&](Pos at) {
        if (!world[at].blocked && (!best || std::pair(distance(at), at) < std::pair(distance(*best), *best)))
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

} // namespace

void record(Stage& stage, Change change) {
    // What is so from the start needs no entry.
    if (stage.actor.by == Stamp::By::Setup)
        return;
    change.stamp = stage.actor;
    stage.editWorld().journal.push(change);
    stage.announce({.kind = EventKind::Change, .subject = change.subject});
}

void touch(Stage& stage, AgentId agent) {
    stage.touched.push_back(agent);
}

void nudge(Stage& stage, AgentId agent) {
    Mind& mind = stage.editMind(agent);
    if (mind.isRunning())
        mind.actionAt = std::min(mind.actionAt, stage.now() + 1);
    touch(stage, agent);
}

void nudgeUsersOf(Stage& stage, Ref thing) {
    for (std::size_t i = 0; i < stage.agentCount(); ++i) {
        const Mind& mind = stage.mind(AgentId(i));
        const Entry* running = mind.runningEntry();
        if (running && (running->target == thing || std::ranges::count(mind.variables, thing, &Slot::ref) > 0))
            nudge(stage, AgentId(i));
    }
}

void addStock(Stage& stage, ObjectId id, GoodId good, int amount) {
    if (amount == 0)
        return;
    Object& object = stage.editObject(id);
    const TypeDef& type = stage.rules.types[object.type];
    const bool blocked = blocksNow(object, type);
    const bool wasEmpty = object.stock.empty();
    object.stock.add(good, amount);
    if (wasEmpty != object.stock.empty())
        stage.editIndex().stockEmptiedOrBegun(id, object);
    object.stocked = stage.actor;
    if (amount < 0 && (object.stock.count(good) == 0 || (type.recipe && missingInputs(stage, id)[good.index]))) {
        eraseIf(object.emptied, [&](const Object::Emptying& each) { return each.good == good; });
        object.emptied.push_back({good, stage.actor});
    }
    stage.editWorld().news |= amount > 0 ? news::gained(object.type) : news::drained(object.type);
    if (blocksNow(object, type) != blocked) {
        object.area.forEach([&](Pos at) { refreshTile(stage, at); });
        record(stage,
               {.what = Change::What::Blocks, .subject = id, .before = blocked ? 1 : 0, .after = blocked ? 0 : 1});
    }
    if (stage.wants(EventKind::Stock))
        stage.announce(
            {.kind = EventKind::Stock, .agent = stage.actingAgent(), .subject = id, .good = good, .amount = amount});
    if (type.recipe)
        tendRecipe(stage, id);
}

void addLoad(Stage& stage, AgentId agent, GoodId good, int amount) {
    GoodCount& load = stage.editBody(agent).load;
    load.count += amount;
    load.good = load.count > 0 ? good : GoodId();
    if (stage.wants(EventKind::Load))
        stage.announce({.kind = EventKind::Load, .agent = agent, .good = good, .amount = amount});
}

void book(Stage& stage, GoodId good, int amount, Ref where) {
    if (amount == 0)
        return;
    Account& account = stage.editWorld().ledger[good.index];
    (amount > 0 ? account.made : account.used) += std::abs(amount);
    if (stage.actor.by != Stamp::By::Setup)
        stage.announce({.kind = EventKind::Ledger,
                        .agent = stage.actingAgent(),
                        .subject = where,
                        .good = good,
                        .amount = amount});
}

void dropLoad(Stage& stage, AgentId agent) {
    const GoodCount load = stage.body(agent).load;
    if (load.count == 0)
        return;
    const TypeId type = stage.rules.settings.dropped;
    const ObjectId crate =
        addObject(stage, {unusedId(stage, stage.rules.types[type].name), type, stage.body(agent).at});
    addLoad(stage, agent, load.good, -load.count);
    addStock(stage, crate, load.good, load.count);
}

void vanishIfEmpty(Stage& stage, ObjectId id) {
    const Object& object = stage.object(id);
    if (object.stock.empty() && !object.removed && stage.typeOf(id).whenEmpty == TypeDef::WhenEmpty::Vanish)
        removeObject(stage, id);
}

std::string placingObstacle(const Stage& stage, TypeId type, Pos at, ObjectId itself) {
    const World& world = stage.world();
    const TypeDef& definition = stage.rules.types[type];
    const Rect area = Rect::sized(at, definition.size.x, definition.size.y);
    if (area.clipped(world.bounds()) != area)
        return fmt::format("({}, {}) is off the map", area.max.x, area.max.y);
    std::string obstacle;
    area.forEach([&](Pos tile) {
        const ObjectId there = world[tile].object;
        if (obstacle.empty() && world[tile].blocked && (!there || there != itself))
            obstacle =
                fmt::format("{} is blocked", stage.nameOf(Ref(tile))) + (there ? " by " + stage.nameOf(there) : "");
    });
    return obstacle;
}

ObjectId addObject(Stage& stage, const ObjectSpec& spec) {
    World& world = stage.editWorld();
    const Pos size = stage.rules.types[spec.type].size;
    const ObjectId id(world.objects.size());
    world.objects.push({.type = spec.type,
                        .fromGlyph = spec.id.empty(),
                        .area = Rect::sized(spec.at, size.x, size.y),
                        .capacity = spec.capacity,
                        .stock = spec.stock,
                        .stocked = stage.actor,
                        .radius = spec.radius});
    if (!spec.id.empty())
        giveName(stage, id, spec.id);
    if (!spec.route.empty()) {
        stage.editObject(id).route = static_cast<std::uint32_t>(world.routes.size());
        world.routes.push(spec.route);
    }
    setDown(stage, id);
    record(stage, {.what = Change::What::Placed, .subject = id, .after = spec.type.index});
    for (const GoodCount& each : spec.stock)
        book(stage, each.good, each.count, id);
    tendRecipe(stage, id);
    return id;
}

ObjectId addGlyphObject(Stage& stage, TypeId type, Pos at) {
    const TypeDef& definition = stage.rules.types[type];
    ObjectSpec spec{{}, type, at, definition.stock, definition.radius, definition.capacity};
    // One that was moved away from here has kept the name.
    if (stage.actor.by != Stamp::By::Setup && stage.find(glyphObjectName(definition, at)))
        spec.id = unusedId(stage, glyphObjectName(definition, at));
    const ObjectId id = addObject(stage, spec);
    stage.editObject(id).fromGlyph = true;
    return id;
}

void removeObject(Stage& stage, ObjectId id) {
    lift(stage, id);
    Object& object = stage.editObject(id);
    object.removed = true;
    const GoodCount held = object.stock.empty() ? GoodCount{GoodId(0)} : *object.stock.begin();
    for (const GoodCount& each : std::exchange(object.stock, {}))
        book(stage, each.good, -each.count, id);
    record(stage, {.what = Change::What::Removed,
                   .detail = held.good.index,
                   .subject = id,
                   .before = object.type.index,
                   .after = held.count});
    tendRecipe(stage, id);
    stage.transformed.push_back(id);
}

void moveObject(Stage& stage, ObjectId id, Pos to) {
    fixName(stage, id);
    lift(stage, id);
    const Rect from = stage.object(id).area;
    stage.editObject(id).area = Rect::sized(to, from.width(), from.height());
    setDown(stage, id);
    record(stage, {.what = Change::What::Moved,
                   .subject = id,
                   .before = static_cast<std::int32_t>(Ref(from.min).bits()),
                   .after = static_cast<std::int32_t>(Ref(to).bits())});
    nudgeUsersOf(stage, id);
}

void transformObject(Stage& stage, ObjectId id, TypeId into) {
    const TypeDef& type = stage.rules.types[into];
    fixName(stage, id);
    lift(stage, id);
    Object& object = stage.editObject(id);
    const TypeId from = std::exchange(object.type, into);
    object.capacity = type.capacity;
    // A radius given to a building site is meant for the building.
    if (object.radius == stage.rules.types[from].radius || type.danger)
        object.radius = type.radius;
    setDown(stage, id);
    record(stage, {.what = Change::What::Transformed, .subject = id, .before = from.index, .after = into.index});
    for (const GoodCount& each : type.stock) {
        const auto amount = static_cast<int>(std::min<std::int64_t>(each.count, stage.object(id).room()));
        addStock(stage, id, each.good, amount);
        book(stage, each.good, amount, id);
    }
    stage.editWorld().news |= news::rearranged;
    stage.transformed.push_back(id);
}

std::string unusedId(const Stage& stage, const std::string& stem) {
    for (std::size_t number = stage.world().names.size();; ++number)
        if (std::string id = fmt::format("{}#{}", stem, number); !stage.find(id))
            return id;
}

void setTerrain(Stage& stage, Pos at, Terrain terrain) {
    World& world = stage.editWorld();
    const Terrain before = world[at].terrain;
    if (before == terrain)
        return;
    if (boundsRoom(terrain) && world[at].airless)
        setAir(stage, {at}, true);
    world.tiles.edit(world.indexOf(at)).terrain = terrain;
    refreshTile(stage, at);
    if (boundsRoom(before) || boundsRoom(terrain))
        markDangerAround(stage, at);
    record(stage, {.what = Change::What::Terrain,
                   .subject = Ref(at),
                   .before = static_cast<int>(before),
                   .after = static_cast<int>(terrain)});
}

void putAgent(Stage& stage, AgentId agent, Pos at) {
    markDanger(stage, agent);
    Body& body = stage.editBody(agent);
    const Pos from = body.at;
    body.at = body.next = at;
    markDanger(stage, agent);
    stage.editMind(agent).walk.planned = false;
    stage.editWorld().news |= news::rearranged;
    record(stage, {.what = Change::What::Moved,
                   .subject = agent,
                   .before = static_cast<std::int32_t>(Ref(from).bits()),
                   .after = static_cast<std::int32_t>(Ref(at).bits())});
    stage.announce({.kind = EventKind::Arrive, .agent = agent, .subject = Ref(at)});
    nudge(stage, agent);
}

void displaceAgents(Stage& stage) {
    const World& world = stage.world();
    for (std::size_t i = 0; i < stage.agentCount(); ++i)
        if (const Body& body = world.bodies[i]; world[body.at].blocked && body.alive())
            if (const std::optional<Pos> free = nearestWalkable(world, body.at))
                putAgent(stage, AgentId(i), *free);
}

} // namespace reeve
