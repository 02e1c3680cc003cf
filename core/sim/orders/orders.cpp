#include "core/sim/orders/orders.h"

#include <fmt/format.h>

namespace reeve {

std::vector<OrderKind> builtinOrders() {
    std::vector<OrderKind> all;
#define REEVE_ORDER(name)                                                                                              \
    extern OrderKind name();                                                                                           \
    all.push_back(name())
    REEVE_ORDER(assignOrder);
    REEVE_ORDER(stopOrder);
    REEVE_ORDER(queueOrder);
    REEVE_ORDER(startOrder);
    REEVE_ORDER(setOrder);
    REEVE_ORDER(placeOrder);
    REEVE_ORDER(removeOrder);
    REEVE_ORDER(moveOrder);
    REEVE_ORDER(paintOrder);
    REEVE_ORDER(airOrder);
#undef REEVE_ORDER
    return all;
}

Found<Ref> thingOf(const SimView& sim, const Fields& order, std::string_view key) {
    const std::string& id = order[key].text();
    if (const Ref ref = sim.find(id))
        return ref;
    return tl::unexpected(fmt::format("there is no {} now", id));
}

Found<AgentId> livingAgentOf(const SimView& sim, const Fields& order, std::string_view key) {
    return thingOf(sim, order, key).and_then([&](Ref ref) -> Found<AgentId> {
        if (ref.agent() && sim.body(ref.agent()).alive())
            return ref.agent();
        return tl::unexpected(sim.nameOf(ref) + (ref.agent() ? " is dead" : " is not an agent"));
    });
}

Found<ObjectId> objectOf(const SimView& sim, const Fields& order, std::string_view key) {
    return thingOf(sim, order, key).and_then([&](Ref ref) -> Found<ObjectId> {
        if (ref.object())
            return ref.object();
        return tl::unexpected(sim.nameOf(ref) + " is not an object");
    });
}

Found<Pos> tileOf(const SimView& sim, const Fields& order, std::string_view key) {
    const Pos at = *order[key].pos();
    if (sim.world().bounds().contains(at))
        return at;
    return tl::unexpected(fmt::format("({}, {}) is off the map", at.x, at.y));
}

} // namespace reeve
