#include "core/explain/words.h"

#include "core/explain/answer.h"

#include <fmt/format.h>

#include <cmath>

namespace reeve::explain {
namespace {

bool isNamedByPlace(const SimView& sim, Ref ref) {
    return ref.object() && sim.object(ref.object()).name == noIndex;
}

/// Replaces whole words, but none inside quotes.
std::string reworded(const std::string& clause,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> words) {
    std::string result;
    bool quoted = false;
    for (std::size_t begin = 0; begin < clause.size();) {
        const std::size_t end = std::min(clause.find(' ', begin), clause.size());
        const std::string_view word(&clause[begin], end - begin);
        const auto known = std::ranges::find(words, word, &std::pair<std::string_view, std::string_view>::first);
        result += quoted || known == words.end() ? word : known->second;
        result += end < clause.size() ? " " : "";
        quoted = quoted != (std::ranges::count(word, '"') % 2 == 1);
        begin = end + 1;
    }
    return result;
}

} // namespace

std::string placeText(Pos at) {
    return fmt::format("({}, {})", at.x, at.y);
}

std::string called(const SimView& sim, Ref ref) {
    if (!isNamedByPlace(sim, ref))
        return sim.nameOf(ref);
    return fmt::format("the {} at {}", spoken(sim.typeOf(ref.object()).name),
                       placeText(sim.object(ref.object()).area.min));
}

std::string calledFirst(const SimView& sim, Ref ref) {
    return isNamedByPlace(sim, ref) ? capitalised(called(sim, ref)) : called(sim, ref);
}

std::string withArticle(const std::string& noun) {
    return (noun.find_first_of("aeiou") == 0 ? "an " : "a ") + noun;
}

std::string inThePast(const std::string& clause) {
    return reworded(clause, {{"is", "was"},
                             {"are", "were"},
                             {"has", "had"},
                             {"have", "had"},
                             {"leads", "led"},
                             {"allows", "allowed"},
                             {"offers", "offered"},
                             {"goes", "went"},
                             {"can", "could"},
                             {"cannot", "could not"},
                             {"needs", "needed"}});
}

std::string allAlong(const std::string& clause) {
    return reworded(clause, {{"has", "has had"}, {"is", "has been"}, {"are", "have been"}, {"offers", "has offered"}});
}

std::string timeText(const SimView& sim, Tick tick) {
    return sim.scenario.clock.phrase(tick, sim.now());
}

std::string goodsText(const Rules& rules, const GoodSet& goods) {
    std::vector<std::string> names;
    for (const GoodDef& good : rules.goods) {
        if (!goods[rules.goods.idOf(good).index])
            continue;
        if (rules.goodsNamed(good.name) == goods)
            return spoken(good.name);
        names.push_back(spoken(good.name));
    }
    if (names.size() > 1)
        for (const GoodDef& good : rules.goods)
            for (const std::string& tag : good.tags)
                if (rules.goodsNamed(tag) == goods)
                    return spoken(tag);
    return names.empty() || names.size() > 3 ? "goods" : listed(names, "or");
}

std::string stockText(const Rules& rules, const Goods& stock) {
    std::vector<std::string> parts;
    for (const GoodCount& each : stock)
        parts.push_back(fmt::format("{} {}", each.count, spoken(rules.goods[each.good].name)));
    return parts.empty() ? "nothing" : listedBriefly(parts);
}

std::string taskText(const SimView& sim, StateId state, Ref target) {
    return fmt::format("\"{}\"{}", spoken(sim.rules.states[state].name), target ? " at " + called(sim, target) : "");
}

std::string nodeText(const Rules& rules, NodeId node) {
    return fmt::format("\"{}\"", spoken(rules[node].name));
}

std::string pointsText(Level level) {
    return fmt::format("{}", std::round(pointsOf(level) * 10) / 10);
}

std::string candidateNoun(const SimView& sim, const Search& search) {
    if (search.safeTile)
        return "safe tile";
    if (search.only || !search.types)
        return !search.only || search.only.isTile() ? "place"
                                                    : spoken(sim.rules.types[sim.world().typeOf(search.only)].name);
    const TypeSet& set = sim.rules[search.types];
    return set.names.size() == 1 ? spoken(set.names[0]) : search.holding ? "source" : "target";
}

GoodSet soughtGoods(const SimView& sim, AgentId agent, const Search& search) {
    if (!search.holding)
        return {};
    GoodSet goods;
    if (search.only.object())
        goods = wantedGoods(sim, agent, search, sim.world().typeOf(search.only));
    else if (search.types)
        for (const TypeId type : sim.rules[search.types].types)
            goods |= wantedGoods(sim, agent, search, type);
    return goods.any() ? goods : sim.goodsOf(search.holding, search.job);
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
