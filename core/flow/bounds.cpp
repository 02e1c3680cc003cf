#include "core/flow/bounds.h"

#include "core/flow/agent_day.h"

#include <cmath>

namespace reeve::flow {
namespace {

template <class Key>
void keepLarger(std::map<Key, double>& table, const std::type_identity_t<Key>& key, double value) {
    table[key] = std::max(table[key], value);
}

} // namespace

bool turnsInARing(const Rules& rules, TypeId first) {
    TypeId type = first;
    for (std::size_t step = 0; step < rules.types.size() && type; ++step)
        if (type = rules.types[type].firstRecipe() ? rules.types[type].firstRecipe()->becomes : TypeId(); type == first)
            return true;
    return false;
}

Bounds::Bounds(const Census& of, Tick ticks) : census(of), span(ticks) {
    const Rules& rules = census.rules;
    for (const auto& [crew, count] : census.crews) {
        addCrew(crew, count);
        addRounds(crew, count);
    }
    for (const auto& [id, objects] : census.objects) {
        for (const Recipe& recipe : rules.types[id].recipes) {
            double& inTime = roundsInTime[{id, &recipe}];
            if (!recipe.worked) {
                inTime = objects.count * std::floor(1.0 * span / recipe.ticks.least);
                ticksAvailable[id] = 1.0 * objects.count * span;
            }
            if (recipe.isFinal() && !turnsInARing(rules, id))
                inTime = std::min<double>(inTime, objects.count);
            rounds[{id, &recipe}] = inTime;
            ticksAvailable.try_emplace(id);
        }
    }
    dropRecipesThatNeverStart();
    // Each pass carries a shortage one recipe further down its chain.
    for (std::size_t pass = 0; pass < 2 * rounds.size() + 2; ++pass)
        lower();
}

double Bounds::carried(const Crew& crew, const Task& task, const StateSteps::Take& take) const {
    const double load = census.rules.types[crew.type].load;
    const double perTick = (take.isOneByOne ? census.mostOf(task.target, &WorkDef::speed) : load) / take.ticks;
    double units = 0;
    // After its hours a worker finishes one load, and may have begun another before it can pause.
    forEachShift(census, crew, task, span, [&](Tick length) { units += length * perTick + 2 * load; });
    return std::floor(std::min(units, span * perTick));
}

void Bounds::addRounds(const Crew& crew, int count) {
    const Rules& rules = census.rules;
    // An agent does one thing at a time, so of several tasks for the same thing the best one counts.
    std::map<RecipeAt, double> worked;
    std::map<TypeId, double> workTicks;
    std::set<TypeId> withoutLimit;
    for (const Task& task : crew.tasks) {
        for (const TypeId type : census.stepsOf(task).works) {
            for (const Recipe& recipe : rules.types[type].recipes) {
                if (!recipe.worked || !census.objects.contains(type))
                    continue;
                const double round = std::max(1.0, recipe.ticks.least / census.mostOf(task.target, &WorkDef::speed));
                double times = 0;
                double ticks = 0;
                forEachShift(census, crew, task, span, [&](Tick length) {
                    times += std::ceil(length / round);
                    ticks += length;
                });
                keepLarger(worked, {type, &recipe}, std::min(times, std::floor(span / round)));
                keepLarger(workTicks, type, std::min<double>(ticks, span));
                keepLarger(yields_, type, census.mostOf(task.target, &WorkDef::yield));
                if (!task.isShared || type != task.target || !census.stepsOf(task).keepsHours)
                    withoutLimit.insert(type);
            }
        }
    }
    std::map<TypeId, int> hands;
    for (const auto& [type, ticks] : workTicks) {
        hands[type] = count;
        if (!withoutLimit.contains(type)) {
            int& filled = inCrews_[{type, crew.schedules}];
            const auto places =
                std::int64_t{census.objects.at(type).count} * std::max(1, rules.works[rules.types[type].work].crew);
            filled += hands[type] = static_cast<int>(std::min<std::int64_t>(count, places - filled));
        }
        ticksAvailable[type] += hands[type] * ticks;
    }
    for (const auto& [at, times] : worked)
        roundsInTime[at] += hands[at.type] * times;
}

void Bounds::addCrew(const Crew& crew, int count) {
    const Rules& rules = census.rules;
    std::map<std::pair<TypeId, GoodId>, double> taken;
    std::set<NeedId> consumed;
    for (const Task& task : crew.tasks) {
        const StateSteps& steps = census.stepsOf(task);
        supplied.insert(steps.putsInto.begin(), steps.putsInto.end());
        refilled.insert(steps.returnsTo.begin(), steps.returnsTo.end());
        for (const StateSteps::Take& take : steps.takes)
            if (census.mostOf(task.target, &WorkDef::yield) > 1)
                stretched.insert(take.from.type);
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
    for (const auto& [key, units] : taken)
        gathered[key] += count * units;
}

double Bounds::output(RecipeAt at, GoodId good) const {
    return std::ceil(at.recipe->outputs.count(good) * (yields_.contains(at.type) ? yields_.at(at.type) : 1) - 1e-9);
}

double Bounds::leftBySpoiling(GoodId good) const {
    const Rules& rules = census.rules;
    GoodId next = rules.goods[good].spoilsInto;
    for (std::size_t step = 0; step < rules.goods.size() && next && next != good; ++step)
        next = rules.goods[next].spoilsInto;
    if (next == good)
        return INFINITY;
    GoodSet fresh;
    for (const GoodId other : rules.goods.ids())
        fresh[other.index] = rules.goods[other].spoilsInto == good && rules.goods[other].spoilsAfter <= span;
    return fresh.any() ? available(fresh) : 0;
}

double Bounds::made(GoodId good) const {
    double units = leftBySpoiling(good);
    for (const auto& [at, times] : rounds)
        if (!census.rules.types[at.type].isResource())
            units += times * output(at, good);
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
            const bool isTheColonys =
                !definition.isResource() || (definition.firstRecipe() && definition.firstRecipe()->isFinal());
            own += isTheColonys && objects.stock.contains(good) ? objects.stock.at(good) : 0;
            if (const RecipeAt at{type, definition.firstRecipe()};
                isTheColonys && definition.isResource() && rounds.contains(at))
                own += rounds.at(at) * output(at, good);
        }
        // Nothing can be given back of a good that there never is.
        units += own > 0 ? own + returned(good) : 0;
    }
    return units;
}

double Bounds::used(GoodId good) const {
    double units = 0;
    for (const auto& [at, times] : rounds)
        for (const Recipe::Input& input : at.recipe->inputs)
            units += input.goods[good.index] ? times * input.count : 0;
    for (const auto& [need, all] : demands)
        for (const Demand& demand : all)
            units += demand.step->goods[good.index] ? demand.most : 0;
    // What is put into a resource leaves the colony, whether or not its recipe gets to it.
    const bool feedsResource = std::ranges::any_of(
        supplied, [&](TypeId type) { return census.rules.types[type].isResource() && census.objects.contains(type); });
    const double all = available(GoodSet().set(good.index));
    const Tick keeps = census.rules.goods[good].spoilsAfter;
    return feedsResource || (keeps > 0 && keeps <= span) ? all : std::min(units, all);
}

/// Recipes that feed each other in a ring would otherwise count on each other's outputs.
void Bounds::dropRecipesThatNeverStart() {
    const Rules& rules = census.rules;
    for (auto& [at, times] : rounds)
        times = rules.types[at.type].isResource() ? times : 0;
    const auto isThere = [&](const Recipe::Input& input) { return available(input.goods) > 0; };
    for (bool changed = true; std::exchange(changed, false);) {
        for (auto& [at, times] : rounds) {
            if (times < roundsInTime[at] && std::ranges::all_of(at.recipe->inputs, isThere)) {
                times = roundsInTime[at];
                changed = true;
            }
        }
    }
}

void Bounds::lower() {
    const Rules& rules = census.rules;
    // What a resource holds: its own, and what the objects that turn into it may have held.
    const auto heldBy = [&](TypeId type, GoodId good) -> double {
        const auto& stock = census.objects.at(type).stock;
        double own = stock.contains(good) ? stock.at(good) : 0;
        for (const auto& [at, times] : rounds) {
            own += at.type == type ? times * output(at, good) : 0;
            if (at.recipe->becomes == type &&
                (rules.types[at.type].inputs()[good.index] || at.recipe->outputs.count(good) > 0 ||
                 census.objects.at(at.type).stock.contains(good)))
                own = INFINITY;
        }
        const bool isPutBack =
            (supplied.contains(type) && (!rules.types[type].job || rules[rules.types[type].job->goods][good.index])) ||
            (refilled.contains(type) && returned(good) > 0);
        return isPutBack || (own > 0 && stretched.contains(type)) ? INFINITY : own;
    };
    for (auto& [key, most] : gathered)
        most = std::min(most, heldBy(key.first, key.second));
    for (auto& [at, times] : rounds) {
        const TypeId type = at.type;
        for (const Recipe::Input& input : at.recipe->inputs) {
            double units = available(input.goods);
            for (const GoodId good : rules.goods.ids())
                if (const auto& stock = census.objects.at(type).stock;
                    input.goods[good.index] && rules.types[type].isResource())
                    units += (stock.contains(good) ? stock.at(good) : 0) +
                             (rules.types[type].recipes.size() > 1 && rules.types[type].outputs()[good.index]
                                  ? INFINITY
                                  : times * output(at, good));
            times = std::min(times, std::floor(units / input.count));
        }
    }
}

} // namespace reeve::flow
