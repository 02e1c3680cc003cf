#include "core/behavior/danger.h"

#include "core/behavior/edits.h"

namespace reeve {
namespace {

void forEachSourceNear(const SimView& sim, Rect area, FunctionRef<void(Ref)> visit) {
    const Rect around = area.grown(limits::sight).clipped(sim.world().bounds());
    const auto consider = [&](Ref source) {
        if (sim.world().exists(source) && overlap(sim.threatenedArea(source), area))
            visit(source);
    };
    for (const TypeDef& type : sim.rules.types) {
        if (!type.danger)
            continue;
        sim.index().forEachNear(sim.rules.types.idOf(type), around, consider);
        sim.index().forEachAgentIn(sim.rules.types.idOf(type), area.grown(std::clamp(type.radius, 0, limits::sight)),
                                   sim.world(), [&](AgentId agent, const Body&) { consider(agent); });
    }
}

/// What is needed of a source of danger to test many tiles against it.
struct Threat {
    Threat(const SimView& sim, Ref source)
        : from(sim.world().areaOf(source)),
          radius(source.object() ? sim.object(source.object()).radius : sim.typeOf(source.agent()).radius),
          level(sim.rules.types[sim.world().typeOf(source)].danger->harm + 1) {}

    bool covers(Pos tile, const World& world) const {
        const Pos eye(std::clamp(tile.x, from.min.x, from.max.x), std::clamp(tile.y, from.min.y, from.max.y));
        return withinRadius(from, Rect::at(tile), radius) && world[tile].terrain != Terrain::Wall &&
               world.inSight(eye, tile);
    }

    Rect from;
    int radius;
    /// As `Tile::threat`.
    int level;
};

void dangerChanged(SimEditor& sim, Pos at, bool wasDangerous) {
    World& world = sim.editWorld();
    if (world[at].dangerous() == wasDangerous)
        return;
    sim.mapTile(at);
    if (wasDangerous)
        world.noteOpening(at);
    else
        ++world.closings;
    sim.announce({.kind = EventKind::Tile, .subject = Ref(at)});
}

/// For tiles whose danger has just changed.
void alertAgentsOn(SimEditor& sim, std::vector<Pos> tiles) {
    if (tiles.empty())
        return;
    std::sort(tiles.begin(), tiles.end());
    Rect area = Rect::at(tiles.front());
    for (const Pos at : tiles)
        area = area.joined(Rect::at(at));
    sim.coasting.stopWalksThrough(area);
    for (const AgentId agent : sim.index().agentsIn(area, sim.world()))
        if (const Body& body = sim.body(agent); body.alive() && std::binary_search(tiles.begin(), tiles.end(), body.at))
            touch(sim, agent);
}

} // namespace

std::vector<Ref> SimView::threatsAt(Pos at) const {
    std::vector<Ref> sources;
    forEachSourceNear(*this, Rect::at(at), [&](Ref source) {
        if (Threat(*this, source).covers(at, world()))
            sources.push_back(source);
    });
    std::ranges::sort(sources);
    return sources;
}

void markDanger(SimEditor& sim, Ref source) {
    if (sim.rules.types[sim.world().typeOf(source)].danger)
        sim.deferred.staleDanger.push_back(sim.threatenedArea(source));
}

void markDangerAround(SimEditor& sim, Pos tile) {
    forEachSourceNear(sim, Rect::at(tile), [&](Ref source) {
        if (std::ranges::count(sim.deferred.staleDanger, sim.threatenedArea(source)) == 0)
            markDanger(sim, source);
    });
}

void refreshDanger(SimEditor& sim) {
    World& world = sim.editWorld();
    // A step marks two areas that are nearly the same.
    std::optional<Rect> done;
    for (const Rect area : std::exchange(sim.deferred.staleDanger, {})) {
        std::vector<Pos> changed;
        SmallVector<Threat, 16> sources;
        forEachSourceNear(sim, area, [&](Ref source) { sources.emplace_back(sim, source); });
        area.forEach([&](Pos at) {
            if (done && done->contains(at))
                return;
            int threat = 0;
            for (const Threat& source : sources)
                if (source.level > threat && source.covers(at, world))
                    threat = source.level;
            if (threat == world[at].threat)
                return;
            const bool wasDangerous = world[at].dangerous();
            world.tiles.edit(world.indexOf(at)).threat = static_cast<std::uint16_t>(threat);
            dangerChanged(sim, at, wasDangerous);
            changed.push_back(at);
        });
        alertAgentsOn(sim, std::move(changed));
        done = area;
    }
}

void setAir(SimEditor& sim, const std::vector<Pos>& tiles, bool on) {
    World& world = sim.editWorld();
    std::vector<Pos> changed;
    for (const Pos at : tiles) {
        if (world[at].airless != on)
            continue;
        const bool wasDangerous = world[at].dangerous();
        world.tiles.edit(world.indexOf(at)).airless = !on;
        record(sim, {.what = Change::What::Air, .subject = Ref(at), .before = on ? 1 : 0, .after = on ? 0 : 1});
        dangerChanged(sim, at, wasDangerous);
        changed.push_back(at);
    }
    alertAgentsOn(sim, std::move(changed));
}

} // namespace reeve
