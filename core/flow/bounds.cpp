#include "core/flow/bounds.h"

#include "core/flow/agent_day.h"

#include <cmath>

namespace reeve::flow {
namespace {

template <class Key>
void keepLarger(std::map<Key, double>& table, const Key& key, double value) {
    table[key] = std::max(table[key], value);
}

} // namespace

bool turnsInARing(const Rules& rules, TypeId first) {
    TypeId type = first;
    for (std::size_t step = 0; step < rules.types.size() && type; ++step)
        if (type = rules.types[type].recipe ? rules.types[type].recipe->becomes : TypeId(); type == first)
            return true;
    return false;
}

Bounds::Bounds(const Census& of, Tick ticks) : census(of), span(ticks) {
    const Rules& rules = census.rules;
    for (const auto& [crew, count] : census.crews)
        addCrew(crew, count);
    for (const auto& [id, objects] : census.objects) {
        const std::optional<Recipe>& recipe = rules.types[id].recipe;
        if (!recipe)
            continue;
        if (!recipe->worked) {
            roundsInTime[id] = objects.count * std::floor(1.0 * span / recipe->ticks.least);
            ticksAvailable[id] = 1.0 * objects.count * span;
        }
        if (recipe->becomes && !turnsInARing(rules, id))
            roundsInTime[id] = std::min<double>(roundsInTime[id], objects.count);
        rounds[id] = roundsInTime[id];
        ticksAvailable.try_emplace(id);
    }
    dropRecipesThatNeverStart();
    // Each pass carries a shortage one recipe further down its chain.
    for (std::size_t pass = 0; pass < 2 * rounds.size() + 2; ++pass)
        lower();
}

double Bounds::carried(const Crew& crew, const Task& task, const StateSteps::Take& take) const {
    const double load = census.rules.types[crew.type].load;
    const double perTick = (take.isOneByOne ? 1 : load) / take.ticks;
    double units = 0;
    // After its hours a worker finishes one load, and may have begun another before it can pause.
    forEachShift(census, crew, task, span, [&](Tick length) { units += length * perTick + 2 * load; });
    return std::floor(std::min(units, span * perTick));
}

void Bounds::addCrew(const Crew& crew, int count) {
    const Rules& rules = census.rules;
    // An agent does one thing at a time, so of several tasks for the same thing the best one counts.
    std::map<TypeId, double> worked;
    std::map<TypeId, double> workTicks;
    std::map<std::pair<TypeId, GoodId>, double> taken;
    std::set<NeedId> consumed;
    for (const Task& task : crew.tasks) {
        const StateSteps& steps = census.stepsOf(task);
        supplied.insert(steps.putsInto.begin(), steps.putsInto.end());
        refilled.insert(steps.returnsTo.begin(), steps.returnsTo.end());
        for (const TypeId type : steps.works) {
            const std::optional<Recipe>& recipe = rules.types[type].recipe;
            if (!recipe || !recipe->worked || !census.objects.contains(type))
                continue;
            double times = 0;
            double ticks = 0;
            forEachShift(census, crew, task, span, [&](Tick length) {
                times += std::ceil(1.0 * length / recipe->ticks.least);
                ticks += length;
            });
            keepLarger(worked, type, std::min(times, std::floor(1.0 * span / recipe->ticks.least)));
            keepLarger(workTicks, type, std::min<double>(ticks, span));
        }
        for (const StateSteps::Take& take : steps.takes)
            if (rules.types[take.from.type].isResource() && census.objects.contains(take.from.type))
                for (const double units = carried(crew, task, take); const GoodId good : rules.goods.ids())
                    if (take.from.goods[good.index])
                        taken[{take.from.type, good}] += units;
        for (const StateSteps::NeedChange& step : steps.changes) {
            if (step.goods.none())
                continue;
            const double times = count * mostTimes(census, crew, task, step, span);
            std::vector<Demand>& all = demands[step.need];
            const auto same = std::ranges::find(all, &step, &Demand::step);
            (same == all.end() ? all.emplace_back(Demand{&step}) : *same).most += times;
            if (consumed.insert(step.need).second)
                consumers[step.need][crew.type] += count;
            for (const Source& from : step.from)
                for (const GoodId good : rules.goods.ids())
                    if (from.goods[good.index] && rules.types[from.type].isResource() &&
                        census.objects.contains(from.type))
                        gathered[{from.type, good}] += std::min(times, count * std::floor(1.0 * span / step.ticks));
        }
    }
    for (const auto& [type, times] : worked) {
        roundsInTime[type] += count * times;
        ticksAvailable[type] += count * workTicks[type];
    }
    for (const auto& [key, units] : taken)
        gathered[key] += count * units;
}

double Bounds::made(GoodId good) const {
    double units = 0;
    for (const auto& [type, times] : rounds)
        if (!census.rules.types[type].isResource())
            units += times * census.rules.types[type].recipe->outputs.count(good);
    for (const auto& [key, most] : gathered)
        units += key.second == good ? most : 0;
    return units;
}

double Bounds::returned(GoodId good) const {
    const auto exists = [&](TypeId type) { return census.objects.contains(type); };
    double units = 0;
    for (const auto& [need, all] : demands)
        for (const Demand& demand : all)
            units += demand.step->retains && demand.step->goods[good.index] ? demand.most : 0;
    return std::ranges::any_of(refilled, exists) ? units : 0;
}

double Bounds::available(const GoodSet& goods) const {
    double units = 0;
    for (const GoodId good : census.rules.goods.ids()) {
        if (!goods[good.index])
            continue;
        double own = made(good) + (census.carried.contains(good) ? census.carried.at(good) : 0);
        for (const auto& [type, objects] : census.objects) {
            const TypeDef& definition = census.rules.types[type];
            // What a resource holds when it turns into a store becomes the colony's without being taken.
            const bool isTheColonys = !definition.isResource() || (definition.recipe && definition.recipe->becomes);
            own += isTheColonys && objects.stock.contains(good) ? objects.stock.at(good) : 0;
            if (isTheColonys && definition.isResource() && rounds.contains(type))
                own += rounds.at(type) * definition.recipe->outputs.count(good);
        }
        // Nothing can be given back of a good that there never is.
        units += own > 0 ? own + returned(good) : 0;
    }
    return units;
}

double Bounds::used(GoodId good) const {
    double units = 0;
    for (const auto& [type, times] : rounds)
        for (const Recipe::Input& input : census.rules.types[type].recipe->inputs)
            units += input.goods[good.index] ? times * input.count : 0;
    for (const auto& [need, all] : demands)
        for (const Demand& demand : all)
            units += demand.step->goods[good.index] ? demand.most : 0;
    // What is put into a resource leaves the colony, whether or not its recipe gets to it.
    const bool feedsResource = std::ranges::any_of(
        supplied, [&](TypeId type) { return census.rules.types[type].isResource() && census.objects.contains(type); });
    const double all = available(GoodSet().set(good.index));
    return feedsResource ? all : std::min(units, all);
}

/// Recipes that feed each other in a ring would otherwise count on each other's outputs.
void Bounds::dropRecipesThatNeverStart() {
    const Rules& rules = census.rules;
    for (auto& [type, times] : rounds)
        times = rules.types[type].isResource() ? times : 0;
    const auto isThere = [&](const Recipe::Input& input) { return available(input.goods) > 0; };
    for (bool changed = true; std::exchange(changed, false);) {
        for (auto& [type, times] : rounds) {
            if (times < roundsInTime[type] && std::ranges::all_of(rules.types[type].recipe->inputs, isThere)) {
                times = roundsInTime[type];
                changed = true;
            }
        }
    }
}

void Bounds::lower() {
    const Rules& rules = census.rules;
    // What a resource holds: its own, and what the objects that turn into it may have held.
    const auto heldBy = [&](TypeId type, GoodId good) -> double {
        const auto becomesIt = [&](const auto& each) { return rules.types[each.first].recipe->becomes == type; };
        const auto& stock = census.objects.at(type).stock;
        const double own = (stock.contains(good) ? stock.at(good) : 0) +
                           (rounds.contains(type) ? rounds[type] * rules.types[type].recipe->outputs.count(good) : 0);
        double leftOver = 0;
        for (const auto& each : rounds) {
            const TypeDef& before = rules.types[each.first];
            if (becomesIt(each) && (before.inputs()[good.index] || before.recipe->outputs.count(good) > 0 ||
                                    census.objects.at(each.first).stock.contains(good)))
                leftOver = INFINITY;
        }
        const bool isPutBack =
            (supplied.contains(type) && (!rules.types[type].job || rules[rules.types[type].job->goods][good.index])) ||
            (refilled.contains(type) && returned(good) > 0);
        return isPutBack ? INFINITY : own + leftOver;
    };
    for (auto& [key, most] : gathered)
        most = std::min(most, heldBy(key.first, key.second));
    for (auto& [type, times] : rounds) {
        for (const Recipe::Input& input : rules.types[type].recipe->inputs) {
            double units = available(input.goods);
            for (const GoodId good : rules.goods.ids())
                if (const auto& stock = census.objects.at(type).stock;
                    input.goods[good.index] && rules.types[type].isResource())
                    units += (stock.contains(good) ? stock.at(good) : 0) +
                             times * rules.types[type].recipe->outputs.count(good);
            times = std::min(times, std::floor(units / input.count));
        }
    }
}

} // namespace reeve::flow
