#include "core/behavior/danger.h"
#include "core/behavior/edits.h"
#include "core/sim/orders/orders.h"
#include "core/world/news.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using K = ParamKind;

/// The first object in the area that no glyph made, crates too.
ObjectId listedObjectIn(const SimView& sim, Rect area) {
    ObjectId first;
    for (const TypeDef& type : sim.rules.types)
        sim.index().forEachNear(sim.rules.types.idOf(type), area, [&](ObjectId id) {
            if (!sim.object(id).fromGlyph && gap(sim.object(id).area, area) == Pos())
                first = std::min(first, id);
        });
    return first;
}

Applied paint(SimEditor& sim, const Fields& order) {
    const Found<Pos> from = tileOf(sim, order, "at");
    const Found<Pos> to = tileOf(sim, order, order.has("to") ? "to" : "at");
    if (!from || !to)
        return tl::unexpected(from ? to.error() : from.error());
    const Rect area = Rect::spanning(*from, *to);
    const char glyph = order["tile"].text()[0];
    const TypeId resource = sim.rules.typeOfGlyph(glyph);
    const Terrain terrain = terrainOfGlyph(glyph).value_or(Terrain::Floor);
    if (resource || blocksWalking(terrain))
        if (const ObjectId inTheWay = listedObjectIn(sim, area))
            return tl::unexpected(fmt::format("{} is in the way", sim.nameOf(inTheWay)));

    area.forEach([&](Pos at) {
        if (const ObjectId there = sim.world()[at].object; there && sim.object(there).fromGlyph)
            removeObject(sim, there);
        setTerrain(sim, at, terrain);
        if (resource)
            addGlyphObject(sim, resource, at);
    });
    // A new wall unblocks nobody, so it need not wake anybody.
    if (!blocksWalking(terrain))
        sim.editWorld().news |= news::rearranged;
    return {};
}

Applied air(SimEditor& sim, const Fields& order) {
    return tileOf(sim, order, "at").and_then([&](Pos at) -> Applied {
        const std::vector<Pos> room = sim.world().roomAround(at);
        if (room.empty())
            return tl::unexpected(fmt::format("{} is a wall or a door, and in no room", sim.nameOf(Ref(at))));
        setAir(sim, room, order["on"].flag());
        sim.editWorld().news |= news::rearranged;
        return {};
    });
}

} // namespace

OrderKind paintOrder() {
    return {"paint",
            "Changes a tile or a rectangle. It replaces what glyphs made, but cannot block any other object.",
            {Param("at", K::Position, "A tile.").required(), Param("to", K::Position, "The far corner of a rectangle."),
             Param("tile", K::Glyph, "The glyph to paint.").required()},
            paint};
}

OrderKind airOrder() {
    return {"air",
            "Takes the air from a room, or gives it back.",
            {Param("at", K::Position, "A tile of the room.").required(),
             Param("on", K::Flag, "Whether it has air.").required()},
            air};
}

} // namespace reeve
