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

Applied requireRoom(const Stage& stage, TypeId type, Pos at, ObjectId itself = {}) {
    if (const std::string obstacle = placingObstacle(stage, type, at, itself); !obstacle.empty())
        return tl::unexpected(obstacle);
    return {};
}

Applied place(Stage& stage, const Fields& order) {
    const bool isAgent = order.has("agent");
    const Fields fields = order.nested(isAgent ? "agent" : "object");
    if (stage.find(fields["id"].text()))
        return tl::unexpected(fmt::format("there is already a {}", fields["id"].text()));
    if (isAgent && stage.agentCount() >= limits::agents)
        return tl::unexpected(fmt::format("there have been {} agents, which is the limit", limits::agents));
    for (const Value& waypoint : itemsOf(fields["route"], K::Position))
        if (!stage.world().bounds().contains(*waypoint.pos()))
            return tl::unexpected<std::string>("a waypoint is off the map");
    return requireRoom(stage, fields.type("type"), *fields["at"].pos()).map([&] {
        if (isAgent)
            addAgent(stage, readAgent(fields));
        else
            addObject(stage, readObject(fields));
        stage.editWorld().news |= news::rearranged;
    });
}

Applied checkPlace(const Fields& order) {
    if (order.has("agent") == order.has("object"))
        return tl::unexpected<std::string>(R"("place" takes either "object" or "agent")");
    const auto mistakes =
        order.has("agent") ? agentMistakes(order.nested("agent")) : objectMistakes(order.nested("object"));
    return mistakes.empty() ? Applied() : tl::unexpected(mistakes.front().second);
}

Applied remove(Stage& stage, const Fields& order) {
    return thingOf(stage, order, "id").map([&](Ref thing) {
        if (thing.agent())
            removeAgent(stage, thing.agent());
        else
            removeObject(stage, thing.object());
        stage.editWorld().news |= news::rearranged;
    });
}

Applied move(Stage& stage, const Fields& order) {
    const Found<Ref> thing = thingOf(stage, order, "id");
    if (!thing)
        return tl::unexpected(thing.error());
    if (!stage.world().exists(*thing))
        return tl::unexpected(stage.nameOf(*thing) + " is dead");
    const Pos to = *order["to"].pos();
    return requireRoom(stage, stage.world().typeOf(*thing), to, thing->object()).map([&] {
        if (thing->agent())
            putAgent(stage, thing->agent(), to);
        else
            moveObject(stage, thing->object(), to);
        stage.editWorld().news |= news::rearranged;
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
