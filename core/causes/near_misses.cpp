#include "core/causes/near_misses.h"

#include "core/causes/journal.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/where.h"

namespace reeve::explain {
namespace {

bool isSpare(const SimView& sim, ObjectId id, const GoodSet& goods) {
    const TypeDef& type = sim.typeOf(id);
    return !type.isResource() && (type.inputs() & goods).none();
}

} // namespace

std::vector<NearMiss> nearMisses(const SimView& sim, const Obstacle& obstacle) {
    const Search* search = obstacle.search();
    std::vector<NearMiss> found;
    if (!search || !search->holding || (obstacle.reason != reason::depleted && obstacle.reason != reason::noneExist) ||
        isStale(sim, obstacle))
        return found;
    const Rules& rules = sim.rules;
    const AgentId agent = obstacle.agent;
    const GoodSet sought = soughtGoods(sim, agent, *search);
    const Fact goods = goodsFact(rules, sought);
    const Rect here = Rect::at(sim.body(agent).at);
    const auto wouldDo = [&](ObjectId id) {
        Search open = *search;
        open.only = id;
        open.types = {};
        open.offered = false;
        return isSpare(sim, id, sought) && !refusalOf(sim, agent, open, id);
    };
    // Two near misses: the nearest candidate with the wrong goods, and the best non-candidate with the right ones.
    std::array<std::optional<std::tuple<bool, int, ObjectId>>, 2> best;
    for (ObjectId id(0); id.index < sim.objectCount(); ++id.index) {
        const Object& object = sim.object(id);
        if (object.removed || object.stock.empty() || id == search->job)
            continue;
        const bool holds = object.stock.count(sought) > 0;
        const bool considered = considers(sim, *search, id);
        const bool asked = considered && object.stock.count(wantedGoods(sim, agent, *search, object.type)) > 0;
        if (holds ? asked || search->only
                  : !considered || search->types == offeringTypes || object.stock.count(sim.typeOf(id).inputs()) > 0)
            continue;
        const std::tuple merit(!holds || !wouldDo(id), distanceSquared(here, object.area), id);
        if (!holds || radiusOf(sim, *search) < 0 || !std::get<bool>(merit))
            best[holds] = std::min(best[holds].value_or(merit), merit);
    }
    const std::string asking = obstacle.failure->node ? where::node(rules, obstacle.failure->node) : "";
    const bool isListed = search->holding.source == GoodsChoice::Source::Listed;
    if (best[0]) {
        const auto id = std::get<ObjectId>(*best[0]);
        const Goods& stock = sim.object(id).stock;
        found.push_back({ruleCause(
            sim, id, (isListed ? say::holdsUntagged : say::holdsOther)(thing(sim, id), stockFact(rules, stock), goods),
            isListed ? where::good(rules, stock.begin()->good, "tags") : asking)});
    }
    if (best[1]) {
        const auto id = std::get<ObjectId>(*best[1]);
        const auto count = static_cast<double>(sim.object(id).stock.count(sought));
        const Fact held = goodsFact(rules, sim.object(id).stock.kinds() & sought);
        const TypeId type = sim.object(id).type;
        const std::string& name = rules.types[type].name;
        const bool isJobs =
            search->job && sim.typeOf(search->job).job && sim.typeOf(search->job).job->from == search->types;
        const std::vector<std::string>& names = rules[search->types].names;
        found.push_back(
            {search->offered
                 ? ruleCause(sim, id, say::holdsUnoffered(thing(sim, id), count, held, name),
                             where::type(rules, type, "offers"))
                 : ruleCause(sim, id,
                             say::holdsButOtherType(thing(sim, id), count, held, name, {names.begin(), names.end()}),
                             isJobs ? where::type(rules, sim.object(search->job).type, "job") + "/from" : asking),
             !std::get<bool>(*best[1])});
    }
    return found;
}

} // namespace reeve::explain
