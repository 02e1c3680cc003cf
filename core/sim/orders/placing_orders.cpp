#include "core/behavior/edits.h"
#include "core/behavior/life.h"
#include "core/scenario/format.h"
#include "core/scenario/reader.h"
#include "core/sim/orders/orders.h"
#include "core/world/news.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using K = ParamKind;

Applied requireRoom(const SimView& sim, TypeId type, Pos at, ObjectId itself = {}) {
    if (const std::string obstacle = placingObstacle(sim, type, at, itself); !obstacle.empty())
        return tl::unexpected(obstacle);
    return {};
}

Applied place(SimEditor& sim, const Fields& order) {
    const bool isAgent = order.has("agent");
    const Fields fields = order.nested(isAgent ? "agent" : "object");
    if (sim.find(fields["id"].text()))
        return tl::unexpected(fmt::format("there is already a {}", fields["id"].text()));
    if (isAgent && sim.agentCount() >= limits::agents)
        return tl::unexpected(fmt::format("there have been {} agents, which is the limit", limits::agents));
    for (const Value& waypoint : itemsOf(fields["route"], K::Position))
        if (!sim.world().bounds().contains(*waypoint.pos()))
            return tl::unexpected<std::string>("a waypoint is off the map");
    const Found<AgentId> owner = fields.has("owner") ? livingAgentOf(sim, fields, "owner") : AgentId();
    if (!owner)
        return tl::unexpected(owner.error());
    return requireRoom(sim, fields.type("type"), *fields["at"].pos()).map([&] {
        if (isAgent)
            addAgent(sim, readAgent(fields));
        else
            setOwner(sim, addObject(sim, readObject(fields)), *owner);
        sim.editWorld().news |= news::rearranged;
    });
}

Applied checkPlace(const Fields& order) {
    if (order.has("agent") == order.has("object"))
        return tl::unexpected<std::string>(R"("place" takes either "object" or "agent")");
    const auto mistakes =
        order.has("agent") ? agentMistakes(order.nested("agent")) : objectMistakes(order.nested("object"));
    return mistakes.empty() ? Applied() : tl::unexpected(mistakes.front().second);
}

Applied remove(SimEditor& sim, const Fields& order) {
    return thingOf(sim, order, "id").map([&](Ref thing) {
        if (thing.agent())
            removeAgent(sim, thing.agent());
        else
            removeObject(sim, thing.object());
        sim.editWorld().news |= news::rearranged;
    });
}

Applied move(SimEditor& sim, const Fields& order) {
    const Found<Ref> thing = thingOf(sim, order, "id");
    if (!thing)
        return tl::unexpected(thing.error());
    if (!sim.world().exists(*thing))
        return tl::unexpected(sim.nameOf(*thing) + " is dead");
    const Pos to = *order["to"].pos();
    return requireRoom(sim, sim.world().typeOf(*thing), to, thing->object()).map([&] {
        if (thing->agent())
            putAgent(sim, thing->agent(), to);
        else
            moveObject(sim, thing->object(), to);
        sim.editWorld().news |= news::rearranged;
    });
}

} // namespace

OrderKind placeOrder() {
    return {"place",
            "Adds an object or an agent. An object replaces any stump under it.",
            {Param("object", K::Record, "As in the scenario's list.").with(format::object()),
             Param("agent", K::Record, "As in the scenario's list.").with(format::agent())},
            place,
            checkPlace};
}

OrderKind removeOrder() {
    return {"remove",
            "Takes an object or an agent away, with its goods.",
            {Param("id", K::Entity, "What.").required()},
            remove};
}

OrderKind moveOrder() {
    return {"move",
            "Puts an object or an agent somewhere else.",
            {Param("id", K::Entity, "What.").required(), Param("to", K::Position, "Where.").required()},
            move};
}

} // namespace reeve
