#include "core/behavior/danger.h"

#include "core/behavior/edits.h"

namespace reeve {
namespace {

void forEachSourceNear(const Stage& stage, Rect area, FunctionRef<void(Ref)> visit) {
    const Rect around = area.grown(limits::sight).clipped(stage.world().bounds());
    const auto consider = [&](Ref source) {
        if (stage.world().exists(source) && overlap(stage.threatenedArea(source), area))
            visit(source);
    };
    for (const TypeDef& type : stage.rules.types) {
        if (!type.danger)
            continue;
        stage.index().forEachNear(stage.rules.types.idOf(type), around, consider);
        std::ranges::for_each(stage.index().agents(stage.rules.types.idOf(type)), consider);
    }
}

bool threatens(const Stage& stage, Ref source, Pos tile) {
    const World& world = stage.world();
    const Rect from = world.areaOf(source);
    const int radius = source.object() ? stage.object(source.object()).radius : stage.typeOf(source.agent()).radius;
    const Pos eye(std::clamp(tile.x, from.min.x, from.max.x), std::clamp(tile.y, from.min.y, from.max.y));
    return withinRadius(from, Rect::at(tile), radius) && world[tile].terrain != Terrain::Wall &&
           world.inSight(eye, tile);
}

void dangerChanged(Stage& stage, Pos at, bool wasDangerous) {
    World& world = stage.editWorld();
    if (world[at].dangerous() == wasDangerous)
        return;
    stage.mapTile(at);
    if (wasDangerous)
        world.noteOpening(at);
    else
        ++world.closings;
    stage.announce({.kind = EventKind::Danger, .subject = Ref(at)});
}

void touchAgentsOn(Stage& stage, std::vector<Pos> tiles) {
    if (tiles.empty())
        return;
    std::sort(tiles.begin(), tiles.end());
    for (std::size_t i = 0; i < stage.agentCount(); ++i)
        if (const Body& body = stage.body(AgentId(i));
            body.alive() && std::binary_search(tiles.begin(), tiles.end(), body.at))
            touch(stage, AgentId(i));
}

} // namespace

std::vector<Ref> Stage::threatsAt(Pos at) const {
    std::vector<Ref> sources;
    forEachSourceNear(*this, Rect::at(at), [&](Ref source) {
        if (threatens(*this, source, at))
            sources.push_back(source);
    });
    std::ranges::sort(sources);
    return sources;
}

void markDanger(Stage& stage, Ref source) {
    if (stage.rules.types[stage.world().typeOf(source)].danger)
        stage.staleDanger.push_back(stage.threatenedArea(source));
}

void markDangerAround(Stage& stage, Pos tile) {
    forEachSourceNear(stage, Rect::at(tile), [&](Ref source) {
        if (std::ranges::count(stage.staleDanger, stage.threatenedArea(source)) == 0)
            markDanger(stage, source);
    });
}

void refreshDanger(Stage& stage) {
    World& world = stage.editWorld();
    std::vector<Pos> changed;
    for (const Rect area : std::exchange(stage.staleDanger, {})) {
        std::vector<Ref> sources;
        forEachSourceNear(stage, area, [&](Ref source) { sources.push_back(source); });
        area.forEach([&](Pos at) {
            int threat = 0;
            for (const Ref source : sources)
                if (const int own = stage.rules.types[world.typeOf(source)].danger->harm + 1;
                    own > threat && threatens(stage, source, at))
                    threat = own;
            if (threat == world[at].threat)
                return;
            const bool wasDangerous = world[at].dangerous();
            world.tiles.edit(world.indexOf(at)).threat = static_cast<std::uint16_t>(threat);
            dangerChanged(stage, at, wasDangerous);
            changed.push_back(at);
        });
    }
    touchAgentsOn(stage, std::move(changed));
}

void setAir(Stage& stage, const std::vector<Pos>& tiles, bool on) {
    World& world = stage.editWorld();
    std::vector<Pos> changed;
    for (const Pos at : tiles) {
        if (world[at].airless != on)
            continue;
        const bool wasDangerous = world[at].dangerous();
        world.tiles.edit(world.indexOf(at)).airless = !on;
        record(stage, {.what = Change::What::Air, .subject = Ref(at), .before = on ? 1 : 0, .after = on ? 0 : 1});
        dangerChanged(stage, at, wasDangerous);
        changed.push_back(at);
    }
    touchAgentsOn(stage, std::move(changed));
}

} // namespace reeve
