#include "core/planning/planner.h"

#include <fmt/format.h>

namespace reeve::planning {
namespace {

/// The next camp is begun while the last has about this many loads left for each worker.
constexpr int loadsOfWarning = 4;
/// A crowd builds camps for this much work in hand, and workshops enough to be done in this time.
constexpr Tick shift = 4 * ticksPerHour;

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
    std::int64_t assigned = 0;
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
        assigned += crew_.assignedAt(camp);
    }
    std::ranges::sort(camps, {}, [](const auto& camp) { return std::pair(camp.second.tripTicks, camp.first); });
    const std::int64_t loadsAShift = std::max(loadsOfWarning, camps.empty() ? 0 : shift / camps[0].second.tripTicks);
    const std::int64_t warning =
        load_ * std::max(std::max<std::int64_t>(workers, 1) * loadsOfWarning, crew_.crowd() * loadsAShift);
    const auto campsToAdd = [&] { return campsFor(type, demand.goods, std::min(demand.missing, warning) - left); };
    const TypeId site = plans_[type].builtFrom;
    if (left == 0) {
        steps_[step].detail = unusable;
        const auto child = static_cast<Step>(steps_.size());
        if (colony_.unitsLeft(plans_[type].sources, demand.goods, 1) == 0)
            return impossible(step, fmt::format("the map has no {} left to gather", spoken(demand.name)));
        return build(step, type, campsToAdd()) || impossible(step, explained(unusable, steps_[child].detail));
    }

    steps_[step].subject = camps[0].first;
    steps_[step].detail =
        fmt::format("{} within reach of {}", left,
                    camps.size() == 1 ? sim_.nameOf(camps[0].first) : counted(std::ssize(camps), "building"));
    Vacancy& vacancy = vacancyFor(type, step);
    const std::int64_t work = ceilingOf(demand.missing, load_) * camps[0].second.tripTicks;
    vacancy.work += work;
    std::vector<Vacancy::Opening> openings;
    for (const auto& [camp, supply] : camps) {
        std::int64_t most = ceilingOf(std::min(supply.reachable, demand.missing), load_);
        // A crowd that went to one camp would soon empty it, and spend its day in walking to the next.
        if (crew_.crowd() > 0)
            most = std::min(most, ceilingOf((crew_.crowd() + assigned) * supply.reachable, left));
        if (sim_.object(camp).room() > 0 || !crew_.at(camp).empty())
            openings.push_back({camp, bounded(most)});
    }
    offer(vacancy, openings);
    vacancy.least = 1;
    vacancy.pieces += ceilingOf(demand.missing, load_);
    vacancy.toBeInTime = std::max(vacancy.toBeInTime, workersToBeInTime(work));
    const bool begun = site && sim_.index().objectCount(site) > 0;
    // A crowd looks far ahead, and would keep searching for sites when its camps reach all that is left.
    const auto moreOnMap = [&] {
        return crew_.crowd() == 0 || colony_.unitsLeft(plans_[type].sources, demand.goods, left + 1) > left;
    };
    if (site && left < demand.missing && (begun || (left < warning && moreOnMap())))
        buildMore(step, type, campsToAdd());
    return true;
}

int Planner::campsFor(TypeId type, const GoodSet& goods, std::int64_t units) const {
    if (crew_.crowd() == 0)
        return 1;
    // The newest camp shows what a new one will find, since the best sites go first.
    const std::vector<ObjectId> camps = colony_.objectsOf({type});
    std::int64_t each = 0;
    if (!camps.empty()) {
        const Object& newest = sim_.object(camps.back());
        for (const ObjectId source : colony_.sourcesAround(type, newest.area, newest.radius))
            each += std::max<std::int64_t>(sim_.typeOf(source).stock.count(goods), colony_.unitsIn(source, goods));
    }
    const TypeId site = plans_[type].builtFrom;
    const std::int64_t wanted = each == 0 ? 1 : std::min<std::int64_t>(ceilingOf(units, each), crew_.crowd());
    return std::max({1, bounded(wanted), site ? sim_.index().objectCount(site) : 0});
}

std::int64_t Planner::obtainable(const GoodSet& goods, std::int64_t enough) const {
    std::vector<TypeId> sources;
    for (const TypeDef& type : rules_.types) {
        if ((type.outputs() & goods).any())
            return enough;
        if (const TypePlan& plan = plans_[rules_.types.idOf(type)]; (plan.gathers & goods).any())
            for (const TypeId source : plan.sources)
                if (std::ranges::count(sources, source) == 0)
                    sources.push_back(source);
    }
    std::int64_t units = colony_.unitsLeft(sources, goods, enough);
    for (std::size_t agent = 0; agent < sim_.agentCount() && units < enough; ++agent)
        if (const GoodCount load = sim_.body(AgentId(agent)).load; load.count > 0 && goods[load.good.index])
            units += load.count;
    return units;
}

std::int64_t Planner::workshopsToAdd(TypeId type, const Recipe& recipe, const std::vector<ObjectId>& buildings,
                                     std::int64_t rounds) const {
    const TypeId site = plans_[type].builtFrom;
    if (!site || !recipe.worked || crew_.crowd() == 0)
        return 0;
    const auto standing = std::ssize(buildings);
    const std::int64_t work = rounds * recipe.ticks.most;
    const auto useful =
        std::min<std::int64_t>({std::max<std::int64_t>(work / shift, workersToBeInTime(work)), rounds, crew_.crowd()});
    // More are of use only while neither hands nor inputs are what is short.
    const std::int64_t jobless = std::ssize(crew_.own) - std::ssize(brain_.givenJobs);
    std::int64_t count = std::min(std::max(standing, jobless), useful - standing);
    for (const Recipe::Input& input : recipe.inputs)
        count = std::min(count, sumOf(reserved_.freeForSteps, input.goods) / input.count - standing);
    const int begun = sim_.index().objectCount(site);
    if (begun > 0 || count <= 0 || std::ranges::any_of(buildings, [&](ObjectId id) { return crew_.at(id).empty(); }))
        return begun;
    // Their cost must leave enough for the work itself.
    for (const Recipe::Input& cost : rules_.types[site].firstRecipe()->inputs) {
        std::int64_t spare = sumOf(reserved_.freeForSteps, cost.goods);
        for (const Recipe::Input& input : recipe.inputs)
            spare -= (input.goods & cost.goods).any() ? rounds * input.count : 0;
        if (spare < count * cost.count)
            spare += obtainable(cost.goods, count * cost.count - spare);
        count = std::min(count, spare / cost.count);
    }
    return count;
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
    if (!buildings.empty())
        buildMore(step, type, workshopsToAdd(type, recipe, buildings, rounds));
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
    Amounts stock = offered_;
    for (const ObjectId building : buildings) {
        const bool manned = !crew_.at(building).empty();
        const bool ready = hasRoom(building) && covered(recipe, building, manned ? 1 : worthwhile, stock);
        // One load of inputs must not call a whole crowd away from fetching more.
        if (ready && crew_.crowd() > 0)
            for (const Recipe::Input& input : recipe.inputs)
                draw(stock, input.goods,
                     std::max<std::int64_t>(0, (manned ? 1 : worthwhile) * input.count - heldBy(building, input)));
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
    vacancy.pieces += rounds;
    vacancy.toBeInTime =
        std::max(vacancy.toBeInTime, std::min(crew_.crowd(), workersToBeInTime(rounds * recipe.ticks.most)));
    return true;
}

} // namespace reeve::planning
