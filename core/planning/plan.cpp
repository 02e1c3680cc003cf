#include "core/planning/planner.h"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace reeve::planning {
namespace {

/// Rules whose recipes share inputs could otherwise make a tree of any size.
constexpr std::size_t mostStepsAGoal = 300;

} // namespace

std::int64_t sumOf(const Amounts& amounts, const GoodSet& goods) {
    std::int64_t sum = 0;
    for (std::size_t good = 0; good < amounts.size(); ++good)
        sum += goods[good] ? amounts[good] : 0;
    return sum;
}

std::int64_t draw(Amounts& amounts, const GoodSet& goods, std::int64_t amount) {
    for (std::size_t good = 0; good < amounts.size(); ++good) {
        const std::int64_t taken = goods[good] ? std::min(amount, amounts[good]) : 0;
        amounts[good] -= taken;
        amount -= taken;
    }
    return amount;
}

Planner::Planner(const ColonyView& colony, const Crew& crew, BrainState& brain)
    : colony_(colony), sim_(colony.sim()), rules_(sim_.rules), plans_(colony.plans()), crew_(crew), brain_(brain),
      unsafeBefore_(std::exchange(brain.unsafeBuildings, {})), stocked_(rules_.goods.size()),
      offered_(rules_.goods.size()), load_(colony.workerType() ? colony.workerType()->load : 1) {
    countStores();
    reserved_.freeForSteps = reserved_.freeForBuildings = offered_;
}

Plan Planner::plan() && {
    const std::vector<Goal>& goals = *sim_.scenario.goals;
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
    return {std::move(steps_), std::move(reserved_.vacancies), reserved_.placement};
}

void Planner::countStores() {
    for (const TypeDef& type : rules_.types) {
        const TypeId id = rules_.types.idOf(type);
        if (type.isAgent || plans_[id].isSource)
            continue;
        const GoodSet inputs = type.inputs();
        std::vector<ObjectId> stores;
        sim_.index().forEachListingNear(id, sim_.world().bounds(), [&](const Index::Listing& each) {
            if (!each.empty)
                stores.push_back(each.id);
        });
        std::ranges::sort(stores);
        for (const ObjectId store : stores) {
            for (const GoodCount& each : sim_.object(store).stock) {
                if (!inputs[each.good.index] || type.offers[each.good.index])
                    stocked_[each.good.index] += each.count;
                if (type.offers[each.good.index] && whyUnusable(store, true).empty())
                    offered_[each.good.index] += each.count;
            }
        }
    }
}

Planner::Step Planner::add(Step parent, std::string title) {
    steps_.push_back({.parent = parent, .goal = goalIndex_, .title = std::move(title)});
    return static_cast<Step>(steps_.size() - 1);
}

bool Planner::impossible(Step step, std::string why) {
    steps_[step].status = GoalStatus::Impossible;
    steps_[step].detail = std::move(why);
    return false;
}

void Planner::met(Step step, std::string detail) {
    steps_[step].status = GoalStatus::Met;
    steps_[step].detail = std::move(detail);
}

std::string Planner::whyUnusable(ObjectId building, bool sourcesSafe) {
    const bool safe = colony_.reaches(building, Passage::Safe);
    if (!safe && !colony_.reaches(building, Passage::Any))
        return sim_.nameOf(building) + " cannot be reached";
    const TypeDef* worker = colony_.workerType();
    if ((sourcesSafe && safe) || (worker && worker->fearless))
        return {};
    const auto old = std::ranges::find(unsafeBefore_, building, &BrainState::UnsafeBuilding::building);
    const Tick since = old == unsafeBefore_.end() ? sim_.now() : old->since;
    if (std::ranges::count(brain_.unsafeBuildings, building, &BrainState::UnsafeBuilding::building) == 0)
        brain_.unsafeBuildings.push_back({building, since});
    return sim_.now() - since < plans_.patience ? "" : sim_.nameOf(building) + " cannot be worked in safety";
}

void Planner::pursue(BrainState::GoalMemory& memory) {
    const Goal& goal = *goal_;
    const Clock& clock = sim_.scenario.clock;
    const Step step = add(-1, describe(goal, clock));
    const bool ofGoods = goal.types.empty();
    std::int64_t have = ofGoods ? sumOf(stocked_, goal.goods) : 0;
    for (const TypeId type : goal.types)
        have += sim_.index().objectCount(type);
    if (have >= goal.amount && memory.metAt == never)
        memory.metAt = sim_.now();
    if (!goal.keeps && memory.metAt != never) {
        met(step, fmt::format("reached on day {} at {}", clock.day(memory.metAt),
                              formatTimeOfDay(clock.timeOfDay(memory.metAt))) +
                      (memory.metAt > goal.by ? ", " + clock.duration(memory.metAt - goal.by) + " late" : ""));
        return;
    }
    // A stock that is kept is topped up before it runs short, and by enough to be worth a worker's walk.
    const bool topsUp = goal.keeps && ofGoods;
    const std::int64_t low = goal.amount + (topsUp ? goal.amount / 4 : 0);
    const std::int64_t high = topsUp ? std::max(2 * std::int64_t{goal.amount}, low + load_) : low;
    memory.refilling = have < (memory.refilling ? high : low);
    deadline_ = memory.metAt == never ? goal.by : never;
    bool possible = true;
    if (memory.refilling)
        possible = ofGoods ? produce(step, {goal.goods, goal.name, high - have, have >= goal.amount})
                           : buildAny(step, goal.types, bounded(goal.amount - have));
    std::string detail = fmt::format("{} of {}", have, goal.amount);
    if (have >= goal.amount)
        return met(step, fmt::format("there are {}{}", have, memory.refilling && possible ? "; adding a reserve" : ""));
    // The designer hears of it at once, while the workers still bring in what there is.
    if (const std::int64_t missing = goal.amount - have; possible && ofGoods)
        if (const std::int64_t left = obtainable(goal.goods, missing); left < missing)
            possible = impossible(step, fmt::format("the map has only {} more {}", left, spoken(goal.name)));
    if (sim_.now() > deadline_)
        detail += ", overdue";
    steps_[step].detail = possible ? detail : detail + ": " + steps_[step].detail;
}

bool Planner::firstOf(Step step, std::vector<TypeId> ways, FunctionRef<bool(TypeId)> attempt) {
    if (steps_.size() - firstStep_ > mostStepsAGoal)
        return impossible(step, fmt::format("the goal has more than {} subgoals", mostStepsAGoal));
    std::ranges::sort(ways, {}, [&](TypeId type) {
        return std::tuple(sim_.index().objectCount(type) == 0, !plans_[type].builtFrom, type);
    });
    const auto first = static_cast<Step>(steps_.size());
    const Reservations before = reserved_;
    for (const TypeId way : ways) {
        const auto begin = static_cast<Step>(steps_.size());
        if (attempt(way)) {
            dropSteps(first, begin);
            return true;
        }
        reserved_ = before;
    }
    return impossible(step, steps_[first].detail);
}

void Planner::dropSteps(Step from, Step to) {
    const auto shift = [&](Step& step) { step -= step >= to ? to - from : 0; };
    steps_.erase(steps_.begin() + from, steps_.begin() + to);
    for (PlanStep& step : steps_)
        shift(step.parent);
    for (Vacancy& vacancy : reserved_.vacancies)
        std::ranges::for_each(vacancy.steps, shift);
    if (reserved_.placement)
        shift(reserved_.placement->step);
}

Vacancy& Planner::vacancyFor(TypeId type, Step step) {
    auto vacancy = std::ranges::find(reserved_.vacancies, type, &Vacancy::type);
    if (vacancy == reserved_.vacancies.end())
        vacancy = reserved_.vacancies.insert(vacancy, {.type = type, .priority = goal_->priority});
    vacancy->steps.push_back(step);
    return *vacancy;
}

int Planner::workersToBeInTime(std::int64_t work) const {
    return deadline_ == never ? 0 : bounded(ceilingOf(work + work / 4, std::max(deadline_ - sim_.now(), ticksPerHour)));
}

void Planner::offer(Vacancy& vacancy, const std::vector<Vacancy::Opening>& openings) {
    std::map<ObjectId, std::size_t> known;
    for (const Vacancy::Opening& opening : vacancy.openings)
        known.emplace(opening.building, known.size());
    for (const Vacancy::Opening& opening : openings) {
        if (const auto found = known.find(opening.building); found != known.end())
            vacancy.openings[found->second].most = std::max(vacancy.openings[found->second].most, opening.most);
        else
            vacancy.openings.push_back(opening);
    }
}

std::string Planner::explained(const std::string& unusable, const std::string& why) {
    return unusable.empty() ? why : unusable + ", and " + why;
}

} // namespace reeve::planning
