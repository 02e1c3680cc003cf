// Who works where, and which buildings make or take the goods of another.

#include "core/causes/causes.h"
#include "core/obstacles/state_graph.h"
#include "core/obstacles/subjects.h"

#include <algorithm>

namespace reeve::explain {
namespace {

/// A job's searches are made for some agent, even if nobody has the job.
AgentId workerOrAnyone(const SimView& sim, ObjectId building) {
    const std::vector<AgentId> workers = workersOf(sim, building);
    return workers.empty() ? AgentId(0) : workers.front();
}

GoodSet everHeldBy(const Object& object) {
    GoodSet goods = object.stock.kinds();
    for (const Object::Emptying& each : object.emptied)
        goods.set(each.good.index);
    return goods;
}

/// Whether a store has given all that it may of the goods, and so has run out as far as jobs go.
bool isDownToReserve(const SimView& sim, ObjectId store, const GoodSet& goods) {
    const Goods& stock = sim.object(store).stock;
    return stock.count(goods) > 0 && std::ranges::all_of(stock, [&](GoodCount each) {
               return !goods[each.good.index] || each.count == sim.storeRule(store, each.good).keep;
           });
}

} // namespace

GoodSet madeAt(const SimView& sim, ObjectId building, const GoodSet& goods) {
    const TypeDef& type = sim.typeOf(building);
    if (!type.recipes.empty())
        return type.outputs() & goods;
    if (sim.rules[type.job->goods].count() < sim.rules.goods.size())
        return sim.rules[type.job->goods] & goods;
    // A job that takes anything brings only what it has held, and one of its sources has too.
    const GoodSet held = everHeldBy(sim.object(building)) & goods;
    if (held.none() || sim.agentCount() == 0)
        return {};
    GoodSet made;
    for (const Search& search : searchesOf(sim, workerOrAnyone(sim, building), type.job->state, building))
        for (ObjectId id(0); id.index < sim.objectCount() && (made & held) != held; ++id.index)
            if (id != building && considers(sim, search, id))
                made |= everHeldBy(sim.object(id));
    return made & held;
}

std::vector<AgentId> workersOf(const SimView& sim, ObjectId building) {
    std::vector<AgentId> workers;
    for (std::size_t index = 0; index < sim.agentCount(); ++index)
        if (std::ranges::any_of(sim.mind(AgentId(index)).queue,
                                [&](const Entry& entry) { return entry.isJob && entry.target == Ref(building); }))
            workers.emplace_back(index);
    return workers;
}

std::vector<ObjectId> producersFor(const SimView& sim, AgentId agent, const Search& search) {
    const GoodSet sought = soughtGoods(sim, agent, search);
    std::vector<ObjectId> producers;
    for (const Refused& each : candidatesOf(sim, agent, search)) {
        // One that has been refilled since the search failed passes by now.
        if (!each.ref.object() ||
            (each.reason && each.reason != reason::depleted && !isDownToReserve(sim, each.ref.object(), sought)))
            continue;
        const TypeDef& type = sim.typeOf(each.ref.object());
        if (!type.job && !type.firstRecipe())
            continue;
        if (madeAt(sim, each.ref.object(), sought).any())
            producers.push_back(each.ref.object());
    }
    return producers;
}

ObjectId takerFrom(const SimView& sim, ObjectId store) {
    const Object& held = sim.object(store);
    ObjectId best;
    const auto merit = [&](ObjectId id) {
        return std::tuple(workersOf(sim, id).empty(), distanceSquared(held.area, sim.object(id).area), id);
    };
    // The job's keys are not enough: a guard post has the default `goods`, and fetches nothing.
    const auto fetchesFromIt = [&](ObjectId building) {
        const TypeDef& type = sim.typeOf(building);
        const AgentId agent = workerOrAnyone(sim, building);
        return std::ranges::any_of(searchesOf(sim, agent, type.job->state, building), [&](Search search) {
            search.toCarry = false;
            const GoodSet wanted = type.firstRecipe()
                                       ? type.inputs() & (search.offered ? sim.typeOf(store).offers : type.inputs())
                                       : wantedGoods(sim, agent, search, held.type);
            return search.holding && considers(sim, search, store) && held.stock.count(wanted) > 0;
        });
    };
    for (const TypeDef& type : sim.rules.types)
        if (type.job && sim.agentCount() > 0 && hasAction(sim.rules, type.job->state, "take"))
            sim.index().forEachNear(sim.rules.types.idOf(type), sim.world().bounds(), [&](ObjectId id) {
                if (id != store && fetchesFromIt(id) && (!best || merit(id) < merit(best)))
                    best = id;
            });
    return best;
}

} // namespace reeve::explain
