#include "core/obstacles/subjects.h"

#include "core/answers/answer.h"

#include <cmath>

namespace reeve::explain {

Fact goodsFact(const Rules& rules, const GoodSet& goods) {
    RuleNames names;
    for (const GoodDef& good : rules.goods) {
        if (!goods[rules.goods.idOf(good).index])
            continue;
        if (rules.goodsNamed(good.name) == goods)
            return say::name(good.name);
        names.emplace_back(good.name);
    }
    if (names.size() > 1)
        for (const GoodDef& good : rules.goods)
            for (const std::string& tag : good.tags)
                if (rules.goodsNamed(tag) == goods)
                    return say::name(tag);
    return names.empty() || names.size() > 3 ? say::someGoods() : say::anyOf(names);
}

Fact amountFact(const Rules& rules, GoodCount some) {
    return say::amount(some.count, rules.goods[some.good].name);
}

Fact stockFact(const Rules& rules, const Goods& stock) {
    Facts parts;
    for (const GoodCount& each : stock)
        parts.push_back(amountFact(rules, each));
    return parts.empty() ? say::nothing() : say::fewOf(parts);
}

Fact task(const SimView& sim, StateId state, Ref target) {
    return say::task(sim.rules.states[state].name, thing(sim, target));
}

double roundedPoints(Level level) {
    return std::round(pointsOf(level) * 10) / 10;
}

std::string candidateNoun(const SimView& sim, const Search& search) {
    if (search.safeTile)
        return "safe tile";
    if (search.only || !search.types)
        return !search.only || search.only.isTile() ? "place" : sim.rules.types[sim.world().typeOf(search.only)].name;
    const TypeSet& set = sim.rules[search.types];
    return set.names.size() == 1 ? set.names[0] : search.holding ? "source" : "target";
}

GoodSet soughtGoods(const SimView& sim, AgentId agent, const Search& search) {
    if (!search.holding)
        return {};
    GoodSet goods;
    if (search.lacking)
        return goods.set(search.lacking.index);
    if (search.only.object())
        goods = wantedGoods(sim, agent, search, sim.world().typeOf(search.only));
    else if (search.types)
        for (const TypeId type : sim.rules[search.types].types)
            goods |= wantedGoods(sim, agent, search, type);
    if (goods.none())
        goods = sim.goodsOf(search.holding, search.job);
    // What a recipe lacked may have been brought since.
    return goods.none() && search.holding.source == GoodsChoice::Source::Missing && search.job
               ? sim.typeOf(search.job).inputs()
               : goods;
}

std::string failureKey(const SimView& sim, AgentId agent, const Failure& failure) {
    const Search search = failure.search.value_or(Search{.only = failure.subject});
    std::string key = search.only ? sim.nameOf(search.only) : candidateNoun(sim, search);
    // All the tasks of a kind lack the same goods for the same reason, unless each has a radius of its own.
    if (search.centre.object() && (!sim.typeOf(search.centre.object()).work || radiusOf(sim, search) >= 0))
        key += " near " + sim.nameOf(search.centre);
    const GoodSet sought = soughtGoods(sim, agent, search);
    for (const GoodDef& good : sim.rules.goods)
        key += sought[sim.rules.goods.idOf(good).index] ? ", " + good.name : "";
    return key;
}

int radiusOf(const SimView& sim, const Search& search) {
    if (!search.centre)
        return -1;
    if (search.radius >= 0)
        return search.radius;
    return search.centre.object() ? sim.object(search.centre.object()).radius : -1;
}

int tilesBetween(Rect a, Rect b) {
    int radius = static_cast<int>(std::sqrt(distanceSquared(a, b)));
    while (!withinRadius(a, b, radius))
        ++radius;
    return radius;
}

} // namespace reeve::explain
