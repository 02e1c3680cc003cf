#include "core/behavior/recipes.h"
#include "core/planning/building_agent.h"
#include "core/planning/planner.h"

#include <fmt/format.h>

namespace reeve::planning {
namespace {

constexpr int workersABuildingSite = 3;
/// A search is slow, so it waits until it can add one site to every so many that are under way.
constexpr int begunForEachNew = 4;
/// A site is first looked for this near to a worker.
constexpr int nearbyTiles = 64;

} // namespace

bool Planner::hasRoom(ObjectId building) const {
    const Recipe* ready = readyRecipe(sim_, building);
    return ready ? !lacksRoomToWork(sim_, building, *ready) : sim_.object(building).room() > 0;
}

std::vector<ObjectId> Planner::usable(TypeId type, std::int64_t most, bool mayBeFull, std::string& unusable) {
    std::vector<std::tuple<bool, bool, ObjectId>> ranked;
    for (const ObjectId id : colony_.objectsOf({type})) {
        std::string why = whyUnusable(id, true);
        if (why.empty() && !mayBeFull && !hasRoom(id))
            why = sim_.nameOf(id) + " is full";
        if (why.empty())
            ranked.emplace_back(crew_.at(id).empty(), !hasInputs(sim_, id), id);
        else
            unusable = std::move(why);
    }
    std::ranges::sort(ranked);
    std::vector<ObjectId> buildings;
    for (std::int64_t at = 0; at < std::min<std::int64_t>(std::ssize(ranked), most); ++at)
        buildings.push_back(std::get<ObjectId>(ranked[at]));
    return buildings;
}

std::int64_t Planner::heldBy(ObjectId building, const Recipe::Input& input) const {
    std::int64_t held = sim_.object(building).stock.count(input.goods);
    for (const AgentId agent : crew_.at(building))
        if (const GoodCount load = sim_.body(agent).load; load.count > 0 && input.goods[load.good.index])
            held += load.count;
    return held;
}

bool Planner::covered(const Recipe& recipe, ObjectId building, std::int64_t rounds, const Amounts& stock) const {
    return std::ranges::all_of(recipe.inputs, [&](const Recipe::Input& input) {
        return (building ? heldBy(building, input) : 0) + sumOf(stock, input.goods) >= rounds * input.count;
    });
}

Planner::Inputs Planner::supply(Step step, const Recipe& recipe, const std::vector<ObjectId>& buildings,
                                std::int64_t rounds, std::int64_t later) {
    Inputs inputs;
    const auto count = std::ssize(buildings);
    for (const Recipe::Input& input : recipe.inputs) {
        std::int64_t needed = later * input.count;
        std::int64_t mostHeld = 0;
        for (std::ptrdiff_t at = 0; at < count; ++at) {
            const std::int64_t held = heldBy(buildings[at], input);
            needed += std::max<std::int64_t>(0, (rounds + count - 1 - at) / count * input.count - held);
            mostHeld = std::max(mostHeld, held);
        }
        if (needed == 0)
            continue;
        needed = bounded(needed);
        const Step child = add(step, fmt::format("Get {} {}", needed, spoken(input.name)));
        const std::int64_t missing = draw(reserved_.freeForSteps, input.goods, needed);
        steps_[child].detail = fmt::format("{} of {} in store", needed - missing, needed);
        if (missing == 0) {
            met(child, "in store");
        } else if (!produce(child, {input.goods, input.name, missing, !recipe.becomes})) {
            inputs.moreToCome = false;
            if (inputs.possible && mostHeld + sumOf(offered_, input.goods) < input.count)
                inputs.possible = impossible(step, steps_[child].detail);
        }
    }
    return inputs;
}

bool Planner::buildAny(Step step, const std::vector<TypeId>& types, int count) {
    return firstOf(step, types, [&](TypeId type) { return build(step, type, count); });
}

bool Planner::build(Step parent, TypeId type, int count) {
    const std::string& name = rules_.types[type].name;
    const Step step = add(parent, "Build " + (count == 1 ? oneOf(name) : counted(count, spoken(name))));
    const TypeId site = plans_[type].builtFrom;
    if (!site)
        return impossible(step, fmt::format("{} cannot be built: its type has no \"build\" in the rules", oneOf(name)));
    if (std::ranges::count(building_, type) > 0)
        return impossible(step, fmt::format("building {} takes what only one could give", oneOf(name)));
    const Recipe& recipe = *rules_.types[site].firstRecipe();
    std::string unusable;
    const std::vector<ObjectId> sites = usable(site, count, true, unusable);
    std::vector<Vacancy::Opening> paid;
    for (const ObjectId each : sites) {
        if (covered(recipe, each, 1, crew_.at(each).empty() ? reserved_.freeForBuildings : offered_))
            paid.push_back({each, 1});
        for (const Recipe::Input& input : recipe.inputs)
            draw(reserved_.freeForBuildings, input.goods, std::max<std::int64_t>(0, input.count - heldBy(each, input)));
    }
    const std::int64_t unplaced = count - std::ssize(sites);
    const auto atOnce = std::max<std::int64_t>({1, std::ssize(crew_.own) / workersABuildingSite, crew_.crowd()});
    if (unplaced > 0 && !findSites(step, type, std::min(unplaced, atOnce - std::ssize(sites)), std::ssize(sites)) &&
        sites.empty())
        return impossible(step, explained(unusable, steps_.back().detail));
    building_.push_back(type);
    const Inputs inputs = supply(step, recipe, sites, std::ssize(sites), unplaced);
    building_.pop_back();
    if (!inputs.possible || paid.empty())
        return inputs.possible;
    const Step raise = add(step, paid.size() == 1 ? "Finish " + sim_.nameOf(paid[0].building)
                                                  : "Finish " + counted(std::ssize(paid), "building site"));
    steps_[raise].subject = paid[0].building;
    Vacancy& vacancy = vacancyFor(site, raise);
    offer(vacancy, paid);
    vacancy.least = 1;
    vacancy.work += std::ssize(paid) * recipe.ticks.most;
    vacancy.pieces += std::ssize(paid);
    vacancy.toBeInTime = std::max(vacancy.toBeInTime,
                                  std::min(crew_.crowd(), workersToBeInTime(std::int64_t{count} * recipe.ticks.most)));
    return true;
}

void Planner::buildMore(Step parent, TypeId type, std::int64_t count) {
    if (count <= 0 || std::ranges::count(building_, type) > 0)
        return;
    const Reservations before = reserved_;
    if (!build(parent, type, bounded(count)))
        reserved_ = before;
}

bool Planner::findSites(Step parent, TypeId type, std::int64_t wanted, std::int64_t begun) {
    const Step step = add(parent, "Find a site");
    const TypeId site = plans_[type].builtFrom;
    const Recipe& recipe = *rules_.types[site].firstRecipe();
    if (const auto known = std::ranges::find(brain_.noSites, type, &BrainState::NoSite::type);
        known != brain_.noSites.end())
        return impossible(step, known->why);
    if (crew_.own.empty())
        return impossible(step,
                          colony_.workers().empty() ? "there is no worker" : "every worker has a job that you gave it");
    const bool affordable = covered(recipe, {}, 1, reserved_.freeForBuildings);
    steps_[step].detail = !affordable ? "once it can be paid for" : "after the others";
    std::int64_t count = crew_.crowd() > 0 ? wanted : std::min<std::int64_t>(wanted, 1);
    for (const Recipe::Input& input : recipe.inputs)
        count = std::min(count, sumOf(reserved_.freeForBuildings, input.goods) / input.count);
    if (count <= 0)
        return true;
    for (const Recipe::Input& input : recipe.inputs)
        draw(reserved_.freeForBuildings, input.goods, count * input.count);
    if (reserved_.placement || count * begunForEachNew < begun)
        return true;

    const Rect bounds = sim_.world().bounds();
    const Rect nearby = Rect::at(sim_.body(crew_.own[0]).at).grown(nearbyTiles);
    SiteMap map;
    std::vector<Site> sites = chooseSites(sim_, {type, nearby}, bounded(count), map);
    if (sites.empty() && map.area != bounds)
        sites = chooseSites(sim_, {type}, bounded(count), map);
    if (sites.empty()) {
        const Tick rest = std::max(ticksPerHour, bounds.width() * bounds.height() / 100);
        brain_.noSites.push_back(
            {type, sim_.now() + rest,
             fmt::format("there is no site for {}: {}", oneOf(rules_.types[type].name), map.whyNone())});
        return impossible(step, brain_.noSites.back().why);
    }
    const Site& best = sites[0];
    reserved_.placement = {site, type, {}, step};
    std::ranges::transform(sites, std::back_inserter(reserved_.placement->spots), &Site::at);
    met(step, fmt::format("({}, {}){}", best.at.x, best.at.y,
                          best.terms.empty() || best.terms[0].value == 0 ? "" : ", " + best.terms[0].text));
    return true;
}

} // namespace reeve::planning
