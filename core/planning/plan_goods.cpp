#include "core/planning/planner.h"

#include <fmt/format.h>

namespace reeve::planning {
namespace {

/// The next camp is begun while the last has about this many loads left for each worker.
constexpr int loadsOfWarning = 4;

} // namespace

bool Planner::produce(Step step, const Demand& demand) {
    std::vector<TypeId> ways;
    for (const TypeDef& type : rules_.types) {
        const TypeId id = rules_.types.idOf(type);
        const bool makes = !plans_[id].isSource && (type.outputs() & demand.goods).any();
        if (makes || (plans_[id].gathers & demand.goods).any())
            ways.push_back(id);
    }
    if (ways.empty())
        return impossible(step, fmt::format("nothing in the rules gathers or makes {}", spoken(demand.name)));
    return firstOf(step, ways, [&](TypeId type) {
        return rules_.types[type].firstRecipe() ? make(step, type, demand) : gather(step, type, demand);
    });
}

bool Planner::gather(Step parent, TypeId type, const Demand& demand) {
    const Step step = add(parent, fmt::format("Gather {} at {}", spoken(demand.name), oneOf(rules_.types[type].name)));
    std::vector<std::pair<ObjectId, ColonyView::Supply>> camps;
    std::string unusable;
    std::int64_t left = 0;
    std::int64_t workers = 0;
    for (const ObjectId camp : colony_.objectsOf({type})) {
        const ColonyView::Supply supply = colony_.supplyOf(camp, demand.goods);
        const auto name = [&] { return sim_.nameOf(camp); };
        std::string why =
            supply.all == 0 ? name() + " has run dry" : whyUnusable(camp, supply.safe > 0 || supply.reachable == 0);
        if (why.empty() && supply.reachable == 0)
            why = fmt::format("the {} near {} cannot be reached", spoken(demand.name), name());
        if (why.empty() && sim_.object(camp).room() == 0 && !demand.flows)
            why = name() + " is full";
        if (!why.empty()) {
            unusable = std::move(why);
            continue;
        }
        camps.emplace_back(camp, supply);
        left += supply.reachable;
        workers += std::ssize(crew_.at(camp));
    }
    const std::int64_t warning = std::max<std::int64_t>(workers, 1) * load_ * loadsOfWarning;
    const TypeId site = plans_[type].builtFrom;
    if (left == 0) {
        steps_[step].detail = unusable;
        const auto child = static_cast<Step>(steps_.size());
        if (colony_.unitsLeft(plans_[type].sources, demand.goods, 1) == 0)
            return impossible(step, fmt::format("the map has no {} left to gather", spoken(demand.name)));
        return build(step, type, 1) || impossible(step, explained(unusable, steps_[child].detail));
    }

    std::ranges::sort(camps, {}, [](const auto& camp) { return std::pair(camp.second.tripTicks, camp.first); });
    steps_[step].subject = camps[0].first;
    steps_[step].detail =
        fmt::format("{} within reach of {}", left,
                    camps.size() == 1 ? sim_.nameOf(camps[0].first) : counted(std::ssize(camps), "building"));
    Vacancy& vacancy = vacancyFor(type, step);
    const std::int64_t work = ceilingOf(demand.missing, load_) * camps[0].second.tripTicks;
    vacancy.work += work;
    std::vector<Vacancy::Opening> openings;
    for (const auto& [camp, supply] : camps)
        if (sim_.object(camp).room() > 0 || !crew_.at(camp).empty())
            openings.push_back({camp, bounded(ceilingOf(std::min(supply.reachable, demand.missing), load_))});
    offer(vacancy, openings);
    vacancy.least = 1;
    if (deadline_ != never)
        vacancy.toBeInTime = std::max(
            vacancy.toBeInTime, bounded(ceilingOf(work + work / 4, std::max(deadline_ - sim_.now(), ticksPerHour))));
    const bool begun = site && sim_.index().objectCount(site) > 0;
    if (site && left < demand.missing && (left < warning || begun) && std::ranges::count(building_, type) == 0) {
        const Reservations before = reserved_;
        if (!build(step, type, 1))
            reserved_ = before;
    }
    return true;
}

std::int64_t Planner::obtainable(const GoodSet& goods, std::int64_t enough) const {
    std::vector<TypeId> sources;
    for (const TypeDef& type : rules_.types) {
        if ((type.outputs() & goods).any())
            return enough;
        if (const TypeId id = rules_.types.idOf(type); plans_[id].isSource)
            sources.push_back(id);
    }
    std::int64_t units = colony_.unitsLeft(sources, goods, enough);
    for (std::size_t agent = 0; agent < sim_.agentCount() && units < enough; ++agent)
        if (const GoodCount load = sim_.body(AgentId(agent)).load; load.count > 0 && goods[load.good.index])
            units += load.count;
    return units;
}

bool Planner::make(Step parent, TypeId type, const Demand& demand) {
    const TypeDef& maker = rules_.types[type];
    const Recipe& recipe = *maker.recipeFor(demand.goods);
    const Step step = add(parent, fmt::format("Make {} at {}", spoken(demand.name), oneOf(maker.name)));
    if (std::ranges::count(making_, type) > 0)
        return impossible(step, fmt::format("making {0} takes {0}, and there is too little", spoken(demand.name)));
    if (!maker.job && (recipe.worked || !recipe.inputs.empty()))
        return impossible(step, fmt::format("nobody can work at {}, which has no job", oneOf(maker.name)));
    const std::int64_t rounds = ceilingOf(demand.missing, recipe.outputs.count(demand.goods));
    std::string unusable;
    const std::vector<ObjectId> buildings = usable(type, rounds, demand.flows, unusable);
    const auto child = static_cast<Step>(steps_.size());
    if (buildings.empty() && !build(step, type, 1))
        return impossible(step, explained(unusable, steps_[child].detail));
    making_.push_back(type);
    const Inputs inputs = supply(step, recipe, buildings, rounds, buildings.empty() ? rounds : 0);
    making_.pop_back();
    if (!inputs.possible || buildings.empty())
        return inputs.possible;

    steps_[step].subject = buildings[0];
    steps_[step].detail = counted(rounds, "round") + " to go";
    if (std::ranges::any_of(buildings, [&](ObjectId id) { return sim_.object(id).readyAt != never; }))
        steps_[step].status = GoalStatus::Working;
    if (!hasRoom(buildings[0]))
        steps_[step].detail = sim_.nameOf(buildings[0]) + " is full";
    if (!recipe.worked && recipe.inputs.empty())
        return true;
    // A worker is only sent for a full load of inputs, but one that is there already stays for a single round.
    const std::int64_t worthwhile =
        recipe.inputs.empty() || !inputs.moreToCome ? 1 : std::min(rounds, ceilingOf(load_, recipe.inputs[0].count));
    std::vector<Vacancy::Opening> openings;
    for (const ObjectId building : buildings) {
        const bool manned = !crew_.at(building).empty();
        const bool ready = hasRoom(building) && covered(recipe, building, manned ? 1 : worthwhile, offered_);
        if (!ready && hasRoom(building) && building == buildings[0])
            steps_[step].detail += ", once there are inputs";
        if (ready || (manned && inputs.moreToCome))
            openings.push_back({building, ready ? 1 : 0});
    }
    if (openings.empty())
        return true;
    Vacancy& vacancy = vacancyFor(type, step);
    offer(vacancy, openings);
    vacancy.least = std::max(vacancy.least, std::ranges::max(openings, {}, &Vacancy::Opening::most).most);
    vacancy.work += std::ssize(openings) * rounds * recipe.ticks.most;
    return true;
}

} // namespace reeve::planning
