#include "core/planning/plan.h"

#include "core/behavior/recipes.h"
#include "core/planning/building_agent.h"

#include <fmt/format.h>

#include <numeric>

namespace reeve {
namespace {

using Step = std::int32_t;
using Amounts = std::vector<std::int64_t>;

/// Rules whose recipes share inputs could otherwise make a tree of any size.
constexpr std::size_t mostStepsAGoal = 300;
/// The next camp is begun while the last has about this many loads left for each worker.
constexpr int loadsOfWarning = 4;
constexpr int workersABuildingSite = 3;
/// A site is first looked for this near to a worker.
constexpr int nearbyTiles = 64;

constexpr std::int64_t ceilingOf(std::int64_t amount, std::int64_t unit) {
    return (amount + unit - 1) / unit;
}

constexpr int bounded(std::int64_t amount) {
    return static_cast<int>(std::clamp<std::int64_t>(amount, 0, limits::stock));
}

std::int64_t sumOf(const Amounts& amounts, const GoodSet& goods) {
    std::int64_t sum = 0;
    for (std::size_t good = 0; good < amounts.size(); ++good)
        sum += goods[good] ? amounts[good] : 0;
    return sum;
}

/// Takes up to `amount`, and returns what it could not.
std::int64_t draw(Amounts& amounts, const GoodSet& goods, std::int64_t amount) {
    for (std::size_t good = 0; good < amounts.size(); ++good) {
        const std::int64_t taken = goods[good] ? std::min(amount, amounts[good]) : 0;
        amounts[good] -= taken;
        amount -= taken;
    }
    return amount;
}

/// Goods that a step lacks.
struct Demand {
    GoodSet goods;
    std::string name;
    std::int64_t missing = 0;
    /// They are used as they come, so a full building need only wait.
    bool flows = false;
};

/// Each function that takes a step adds that step's subgoals, and returns false if the step is impossible.
class Planner {
public:
    Planner(const Colony& colony, const Crew& crew, BrainState& brain)
        : colony_(colony), stage_(colony.stage()), rules_(stage_.rules), plans_(colony.plans()), crew_(crew),
          brain_(brain), troubles_(std::exchange(brain.troubles, {})), stocked_(rules_.goods.size()),
          offered_(rules_.goods.size()), load_(colony.workerType() ? colony.workerType()->load : 1) {
        countStores();
        taken_.unspoken = taken_.unpledged = offered_;
    }

    Plan plan() && {
        const std::vector<Goal>& goals = *stage_.scenario.goals;
        std::vector<std::int32_t> order(goals.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::int32_t at) { return std::tuple(-goals[at].priority, goals[at].by, at); });
        brain_.goals.resize(goals.size());
        for (const std::int32_t index : order) {
            goalIndex_ = index;
            goal_ = &goals[index];
            firstStep_ = steps_.size();
            pursue(brain_.goals[index]);
        }
        return {std::move(steps_), std::move(taken_.wants), taken_.placement};
    }

private:
    /// All that a branch of the plan lays claim to, and gives back if it turns out impossible.
    struct Taken {
        std::vector<Want> wants;
        std::optional<Placement> placement;
        /// What is on offer, less all that earlier steps will use, and less only what earlier buildings will.
        Amounts unspoken;
        Amounts unpledged;
    };

    /// How far the inputs of some buildings go.
    struct Inputs {
        bool possible = true;
        bool moreToCome = true;
    };

    void countStores() {
        for (const TypeDef& type : rules_.types) {
            const TypeId id = rules_.types.idOf(type);
            if (type.isAgent || plans_[id].isSource)
                continue;
            GoodSet inputs;
            for (std::size_t at = 0; type.recipe && at < type.recipe->inputs.size(); ++at)
                inputs |= type.recipe->inputs[at].goods;
            for (const ObjectId store : colony_.objectsOf({id})) {
                for (const GoodCount& each : stage_.object(store).stock) {
                    if (!inputs[each.good.index] || type.offers[each.good.index])
                        stocked_[each.good.index] += each.count;
                    if (type.offers[each.good.index] && hindrance(store, true).empty())
                        offered_[each.good.index] += each.count;
                }
            }
        }
    }

    Step add(Step parent, std::string title) {
        steps_.push_back({.parent = parent, .goal = goalIndex_, .title = std::move(title)});
        return static_cast<Step>(steps_.size() - 1);
    }

    bool impossible(Step step, std::string why) {
        steps_[step].status = GoalStatus::Impossible;
        steps_[step].detail = std::move(why);
        return false;
    }

    void met(Step step, std::string detail) {
        steps_[step].status = GoalStatus::Met;
        steps_[step].detail = std::move(detail);
    }

    /// Why a building cannot be used, or nothing. Danger counts only once it has lasted.
    std::string hindrance(ObjectId building, bool sourcesSafe) {
        if (!colony_.reaches(building, Passage::Any))
            return stage_.nameOf(building) + " cannot be reached";
        const TypeDef* worker = colony_.workerType();
        if ((sourcesSafe && colony_.reaches(building, Passage::Safe)) || (worker && worker->fearless))
            return {};
        const auto old = std::ranges::find(troubles_, building, &BrainState::Trouble::building);
        const Tick since = old == troubles_.end() ? stage_.now() : old->since;
        if (std::ranges::count(brain_.troubles, building, &BrainState::Trouble::building) == 0)
            brain_.troubles.push_back({building, since});
        return stage_.now() - since < plans_.patience ? "" : stage_.nameOf(building) + " cannot be worked in safety";
    }

    void pursue(BrainState::GoalMemory& memory) {
        const Goal& goal = *goal_;
        const Clock& clock = stage_.scenario.clock;
        const Step step = add(-1, describe(goal, clock));
        const bool ofGoods = goal.types.empty();
        const std::int64_t have = ofGoods ? sumOf(stocked_, goal.goods) : std::ssize(colony_.objectsOf(goal.types));
        if (have >= goal.amount && memory.metAt == never)
            memory.metAt = stage_.now();
        if (!goal.keeps && memory.metAt != never) {
            met(step, fmt::format("reached on day {} at {}", clock.day(memory.metAt), formatTimeOfDay(clock.timeOfDay(memory.metAt))) +
                          (memory.metAt > goal.by ? ", " + formatDuration(memory.metAt - goal.by) + " late" : ""));
            return;
        }
        // A stock that is kept is topped up before it runs short, and by enough to be worth a worker's walk.
        const bool topsUp = goal.keeps && ofGoods;
        const std::int64_t low = goal.amount + (topsUp ? goal.amount / 4 : 0);
        const std::int64_t high = topsUp ? std::max(2 * std::int64_t{goal.amount}, low + load_) : low;
        memory.refilling = have < (memory.refilling ? high : low);
        late_ = memory.metAt == never ? goal.by : never;
        bool possible = true;
        if (memory.refilling)
            possible = ofGoods ? produce(step, {goal.goods, goal.name, high - have, have >= goal.amount})
                               : buildAny(step, goal.types, bounded(goal.amount - have));
        std::string detail = fmt::format("{} of {}", have, goal.amount);
        if (have >= goal.amount)
            return met(step, fmt::format("there are {}{}", have, memory.refilling && possible ? "; adding a reserve" : ""));
        if (stage_.now() > late_)
            detail += ", overdue";
        steps_[step].detail = possible ? detail : detail + ": " + steps_[step].detail;
    }

    /// Takes the first way that is possible. If none is, they all stay in the plan, to say why.
    template <class Try>
    bool firstOf(Step step, std::vector<TypeId> ways, const Try& attempt) {
        if (steps_.size() - firstStep_ > mostStepsAGoal)
            return impossible(step, fmt::format("the goal has more than {} subgoals", mostStepsAGoal));
        std::ranges::sort(ways, {}, [&](TypeId type) {
            return std::tuple(stage_.index().objectCount(type) == 0, !plans_[type].builtFrom, type);
        });
        const auto first = static_cast<Step>(steps_.size());
        const Taken before = taken_;
        for (const TypeId way : ways) {
            const auto begin = static_cast<Step>(steps_.size());
            if (attempt(way)) {
                dropSteps(first, begin);
                return true;
            }
            taken_ = before;
        }
        return impossible(step, steps_[first].detail);
    }

    void dropSteps(Step from, Step to) {
        const auto shift = [&](Step& step) { step -= step >= to ? to - from : 0; };
        steps_.erase(steps_.begin() + from, steps_.begin() + to);
        for (PlanStep& step : steps_)
            shift(step.parent);
        for (Want& want : taken_.wants)
            std::ranges::for_each(want.steps, shift);
        if (taken_.placement)
            shift(taken_.placement->step);
    }

    bool produce(Step step, const Demand& demand) {
        std::vector<TypeId> ways;
        for (const TypeDef& type : rules_.types) {
            const TypeId id = rules_.types.idOf(type);
            const bool makes = type.recipe && !plans_[id].isSource && type.recipe->outputs.count(demand.goods) > 0;
            if (makes || (plans_[id].gathers & demand.goods).any())
                ways.push_back(id);
        }
        if (ways.empty())
            return impossible(step, fmt::format("nothing in the rules gathers or makes {}", spoken(demand.name)));
        return firstOf(step, ways, [&](TypeId type) {
            return rules_.types[type].recipe ? make(step, type, demand) : gather(step, type, demand);
        });
    }

    Want& wantFor(TypeId type, Step step) {
        auto want = std::ranges::find(taken_.wants, type, &Want::type);
        if (want == taken_.wants.end())
            want = taken_.wants.insert(want, {.type = type, .priority = goal_->priority});
        want->steps.push_back(step);
        return *want;
    }

    static void offer(Want& want, ObjectId building, int most) {
        const auto known = std::ranges::find(want.openings, building, &Want::Opening::building);
        if (known == want.openings.end())
            want.openings.push_back({building, most});
        else
            known->most = std::max(known->most, most);
    }

    static std::string explained(const std::string& hindered, const std::string& why) {
        return hindered.empty() ? why : hindered + ", and " + why;
    }

    bool gather(Step parent, TypeId type, const Demand& demand) {
        const Step step = add(parent, fmt::format("Gather {} at {}", spoken(demand.name), oneOf(rules_.types[type].name)));
        std::vector<std::pair<ObjectId, Colony::Supply>> camps;
        std::string hindered;
        std::int64_t left = 0;
        std::int64_t workers = 0;
        for (const ObjectId camp : colony_.objectsOf({type})) {
            const Colony::Supply supply = colony_.supplyOf(camp, demand.goods);
            const std::string name = stage_.nameOf(camp);
            std::string why = supply.all == 0 ? name + " has run dry" : hindrance(camp, supply.safe > 0 || supply.reachable == 0);
            if (why.empty() && supply.reachable == 0)
                why = fmt::format("the {} near {} cannot be reached", spoken(demand.name), name);
            if (why.empty() && stage_.object(camp).room() == 0 && !demand.flows)
                why = name + " is full";
            if (!why.empty()) {
                hindered = why;
                continue;
            }
            camps.emplace_back(camp, supply);
            left += supply.reachable;
            workers += std::ssize(crew_.at(camp));
        }
        const std::int64_t warning = std::max<std::int64_t>(workers, 1) * load_ * loadsOfWarning;
        const TypeId site = plans_[type].builtFrom;
        if (left == 0) {
            steps_[step].detail = hindered;
            const auto child = static_cast<Step>(steps_.size());
            if (!hasSources(type, demand.goods))
 return impossible(step, fmt::format("the map has no {} left to gather", spoken(demand.name)));
            return build(step, type, 1) || impossible(step, explained(hindered, steps_[child].detail));
        }

        std::ranges::sort(camps, {}, [](const auto& camp) { return std::pair(camp.second.tripTicks, camp.first); });
        steps_[step].subject = camps[0].first;
        steps_[step].detail = fmt::format("{} within reach of {}", left,
                                          camps.size() == 1 ? stage_.nameOf(camps[0].first) : counted(std::ssize(camps), "building"));
        Want& want = wantFor(type, step);
        const std::int64_t work = ceilingOf(demand.missing, load_) * camps[0].second.tripTicks;
        want.work += work;
        for (const auto& [camp, supply] : camps)
            if (stage_.object(camp).room() > 0 || !crew_.at(camp).empty())
                offer(want, camp, bounded(ceilingOf(std::min(supply.reachable, demand.missing), load_)));
        want.least = 1;
        if (late_ != never)
            want.toBeInTime = std::max(want.toBeInTime, bounded(ceilingOf(work + work / 4, std::max(late_ - stage_.now(), ticksPerHour))));
        const bool begun = site && stage_.index().objectCount(site) > 0;
        if (site && left < demand.missing && (left < warning || begun) && std::ranges::count(building_, type) == 0) {
            const Taken before = taken_;
            if (!build(step, type, 1))
                taken_ = before;
        }
        return true;
    }

    bool hasSources(TypeId type, const GoodSet& goods) const {
        bool found = false;
        for (const TypeId source : plans_[type].sources)
            stage_.index().forEachNear(source, stage_.world().bounds(),
                                       [&](ObjectId id) { found = found || colony_.unitsIn(id, goods) > 0; });
        return found;
    }

    bool hasRoom(ObjectId building) const {
        return hasInputs(stage_, building) ? !lacksRoomToWork(stage_, building) : stage_.object(building).room() > 0;
    }

    /// Those that are manned or supplied come first, and only `most` are kept.
    std::vector<ObjectId> usable(TypeId type, std::int64_t most, bool mayBeFull, std::string& hindered) {
        std::vector<ObjectId> buildings = colony_.objectsOf({type});
        std::erase_if(buildings, [&](ObjectId id) {
            std::string why = hindrance(id, true);
            if (why.empty() && !mayBeFull && !hasRoom(id))
                why = stage_.nameOf(id) + " is full";
            if (!why.empty())
                hindered = why;
            return !why.empty();
        });
        std::ranges::sort(buildings, {}, [&](ObjectId id) { return std::tuple(crew_.at(id).empty(), !hasInputs(stage_, id), id); });
        buildings.resize(static_cast<std::size_t>(std::min<std::int64_t>(std::ssize(buildings), most)));
        return buildings;
    }

    /// What the building has of an input, with what its workers are bringing.
    std::int64_t heldBy(ObjectId building, const Recipe::Input& input) const {
        std::int64_t held = stage_.object(building).stock.count(input.goods);
        for (const AgentId agent : crew_.at(building))
            if (const GoodCount load = stage_.body(agent).load; load.count > 0 && input.goods[load.good.index])
                held += load.count;
        return held;
    }

    /// Whether the building, or with none a new one, could do so many rounds with what there is.
    bool covered(const Recipe& recipe, ObjectId building, std::int64_t rounds, const Amounts& stock) const {
        return std::ranges::all_of(recipe.inputs, [&](const Recipe::Input& input) {
            return (building ? heldBy(building, input) : 0) + sumOf(stock, input.goods) >= rounds * input.count;
        });
    }

    /// Adds a subgoal for each input: for `rounds` shared among the buildings, and `later` in buildings yet to stand.
    Inputs supply(Step step, const Recipe& recipe, const std::vector<ObjectId>& buildings, std::int64_t rounds, std::int64_t later) {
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
            const std::int64_t missing = draw(taken_.unspoken, input.goods, needed);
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

    bool make(Step parent, TypeId type, const Demand& demand) {
        const TypeDef& maker = rules_.types[type];
        const Recipe& recipe = *maker.recipe;
        const Step step = add(parent, fmt::format("Make {} at {}", spoken(demand.name), oneOf(maker.name)));
        if (std::ranges::count(making_, type) > 0)
            return impossible(step, fmt::format("making {0} takes {0}, and there is too little", spoken(demand.name)));
        if (!maker.job && (recipe.worked || !recipe.inputs.empty()))
            return impossible(step, fmt::format("nobody can work at {}, which has no job", oneOf(maker.name)));
        const std::int64_t rounds = ceilingOf(demand.missing, recipe.outputs.count(demand.goods));
        std::string hindered;
        const std::vector<ObjectId> buildings = usable(type, rounds, demand.flows, hindered);
        const auto child = static_cast<Step>(steps_.size());
        if (buildings.empty() && !build(step, type, 1))
            return impossible(step, explained(hindered, steps_[child].detail));
        making_.push_back(type);
        const Inputs inputs = supply(step, recipe, buildings, rounds, buildings.empty() ? rounds : 0);
        making_.pop_back();
        if (!inputs.possible || buildings.empty())
            return inputs.possible;

        steps_[step].subject = buildings[0];
        steps_[step].detail = counted(rounds, "round") + " to go";
        if (std::ranges::any_of(buildings, [&](ObjectId id) { return stage_.object(id).readyAt != never; }))
            steps_[step].status = GoalStatus::Working;
        if (!hasRoom(buildings[0]))
            steps_[step].detail = stage_.nameOf(buildings[0]) + " is full";
        if (!recipe.worked && recipe.inputs.empty())
            return true;
        // Nobody is called away for less than a load's worth, but whoever is there stays for the last round.
        const std::int64_t worthwhile = recipe.inputs.empty() || !inputs.moreToCome ? 1 : std::min(rounds, ceilingOf(load_, recipe.inputs[0].count));
        for (const ObjectId building : buildings) {
            const bool manned = !crew_.at(building).empty();
            const bool ready = hasRoom(building) && covered(recipe, building, manned ? 1 : worthwhile, offered_);
            if (!ready && hasRoom(building) && building == buildings[0])
                steps_[step].detail += ", once there are inputs";
            if (!ready && !(manned && inputs.moreToCome))
                continue;
            Want& want = wantFor(type, step);
            offer(want, building, ready ? 1 : 0);
            want.least = std::max(want.least, ready ? 1 : 0);
            want.work += rounds * recipe.ticks.most;
        }
        return true;
    }

    bool buildAny(Step step, const std::vector<TypeId>& types, int count) {
        return firstOf(step, types, [&](TypeId type) { return build(step, type, count); });
    }

    bool build(Step parent, TypeId type, int count) {
        const std::string& name = rules_.types[type].name;
        const Step step = add(parent, "Build " + (count == 1 ? oneOf(name) : counted(count, spoken(name))));
        const TypeId site = plans_[type].builtFrom;
        if (!site)
            return impossible(step, fmt::format("{} cannot be built: its type has no \"build\" in the rules", oneOf(name)));
        if (std::ranges::count(building_, type) > 0)
            return impossible(step, fmt::format("building {} takes what only one could give", oneOf(name)));
        const Recipe& recipe = *rules_.types[site].recipe;
        std::string hindered;
        const std::vector<ObjectId> sites = usable(site, count, true, hindered);
        std::vector<ObjectId> paid;
        for (const ObjectId each : sites) {
            if (covered(recipe, each, 1, crew_.at(each).empty() ? taken_.unpledged : offered_))
                paid.push_back(each);
            for (const Recipe::Input& input : recipe.inputs)
                draw(taken_.unpledged, input.goods, std::max<std::int64_t>(0, input.count - heldBy(each, input)));
        }
        const std::int64_t unplaced = count - std::ssize(sites);
        const std::int64_t atOnce = std::max<std::int64_t>(1, std::ssize(crew_.own) / workersABuildingSite);
        if (unplaced > 0 && !findSite(step, type, std::ssize(sites) < atOnce) && sites.empty())
            return impossible(step, explained(hindered, steps_.back().detail));
        building_.push_back(type);
        const Inputs inputs = supply(step, recipe, sites, std::ssize(sites), unplaced);
        building_.pop_back();
        if (!inputs.possible || paid.empty())
            return inputs.possible;
        const Step raise = add(step, paid.size() == 1 ? "Finish " + stage_.nameOf(paid[0]) : "Finish " + counted(std::ssize(paid), "building site"));
        steps_[raise].subject = paid[0];
        Want& want = wantFor(site, raise);
        for (const ObjectId each : paid)
            offer(want, each, 1);
        want.least = 1;
        want.work += std::ssize(paid) * recipe.ticks.most;
        return true;
    }

    /// Asks the Building Agent, once the building can be paid for.
    bool findSite(Step parent, TypeId type, bool wantedNow) {
        const Step step = add(parent, "Find a site");
        const TypeId site = plans_[type].builtFrom;
        const Recipe& recipe = *rules_.types[site].recipe;
        if (const auto known = std::ranges::find(brain_.noSites, type, &BrainState::NoSite::type); known != brain_.noSites.end())
            return impossible(step, known->why);
        if (crew_.own.empty())
            return impossible(step, colony_.workers().empty() ? "there is no worker" : "every worker has a job that you gave it");
        const bool affordable = covered(recipe, {}, 1, taken_.unpledged);
        steps_[step].detail = !affordable ? "once it can be paid for" : "after the others";
        if (!affordable || !wantedNow)
            return true;
        for (const Recipe::Input& input : recipe.inputs)
            draw(taken_.unpledged, input.goods, input.count);
        if (taken_.placement)
            return true;

        const Rect bounds = stage_.world().bounds();
        SiteMap map = scoreSites(stage_, {type, Rect::at(stage_.body(crew_.own[0]).at).grown(nearbyTiles)});
        if (map.unmet() != Requirement::AllMet && map.area != bounds)
            map = scoreSites(stage_, {type});
        if (map.unmet() != Requirement::AllMet) {
            const Tick rest = std::max(ticksPerHour, bounds.width() * bounds.height() / 100);
            brain_.noSites.push_back({type, stage_.now() + rest, fmt::format("there is no site for {}: {}", oneOf(rules_.types[type].name), map.whyNone())});
            return impossible(step, brain_.noSites.back().why);
        }
        const Site best = map.best(1)[0];
        taken_.placement = {site, type, best.at, step};
        met(step, fmt::format("({}, {}){}", best.at.x, best.at.y, best.terms.empty() || best.terms[0].value == 0 ? "" : ", " + best.terms[0].text));
        return true;
    }

    const Colony& colony_;
    const Stage& stage_;
    const Rules& rules_;
    const PlanRules& plans_;
    const Crew& crew_;
    BrainState& brain_;
    /// Those of the last round.
    std::vector<BrainState::Trouble> troubles_;
    /// By good: in all the stores, and in those that a worker can fetch from.
    Amounts stocked_;
    Amounts offered_;
    int load_;

    std::vector<PlanStep> steps_;
    Taken taken_;
    const Goal* goal_ = nullptr;
    std::int32_t goalIndex_ = 0;
    std::size_t firstStep_ = 0;
    /// The goal's deadline, while that matters.
    Tick late_ = never;
    /// The types being built, or worked at, further up the tree.
    std::vector<TypeId> building_;
    std::vector<TypeId> making_;
};

} // namespace

Plan makePlan(const Colony& colony, const Crew& crew, BrainState& brain) {
    return Planner(colony, crew, brain).plan();
}

} // namespace reeve
