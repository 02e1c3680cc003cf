#include "core/flow/agent_day.h"

#include <cmath>

namespace reeve::flow {
namespace {

double rateDuring(const NeedDef& need, ActivitySet activities) {
    const auto found = std::ranges::find_if(
        need.during, [&](const NeedDef::During& each) { return (each.activity & activities) != 0; });
    return found == need.during.end() ? need.rate : found->rate;
}

/// A need that falls evenly, and the hours in which each of its thresholds lets the agent go.
struct FallingNeed {
    double level = 0;
    double fall = 0;
    Tick now = 0;
    std::vector<std::pair<Level, Hours>> thresholds;

    /// Moves on to when the agent can next go, if that is before `end`.
    bool waitForVisit(Tick end) {
        Tick soonest = never;
        for (const auto& [line, hours] : thresholds) {
            const double crossed = now + (level <= line ? 0 : fall > 0 ? std::ceil((level - line) / fall) : INFINITY);
            soonest = crossed < end ? std::min(soonest, hours.next(static_cast<Tick>(crossed))) : soonest;
        }
        if (soonest < end)
            pass(soonest - now);
        return soonest < end;
    }
    void pass(Tick ticks) {
        level = std::max(0.0, level - fall * ticks);
        now += ticks;
    }
    void apply(const StateSteps::NeedChange& step) {
        level = std::clamp<double>(step.level + (step.adds ? level : 0), 0, fullNeed);
    }
    /// When no threshold that is crossed allows the visit any more.
    Tick allowedUntil() const {
        Tick until = now;
        for (const auto& [line, hours] : thresholds)
            until = level <= line ? std::max(until, hours.next(now, false)) : until;
        return until;
    }
};

/// Whether some other step of the crew's can bring the need down.
bool isLoweredOtherwise(const Census& census, const Crew& crew, const StateSteps::NeedChange& step) {
    for (const Task& task : crew.tasks)
        for (const StateSteps::NeedChange& other : census.stepsOf(task).changes)
            if (&other != &step && other.need == step.need &&
                (other.adds ? other.level < 0 : other.level < (step.adds ? fullNeed : step.level)))
                return true;
    return false;
}

} // namespace

Hours::Hours(const Scenario& scenario, const Crew& crew, CategoryId category, bool orWhenLow) : clock_(scenario.clock) {
    CategorySet wanted = setOf(category);
    for (const auto& [need, level] : crew.needs)
        if (const auto& low = scenario.rules.needs[need].low; orWhenLow && low && low->with == category)
            wanted |= setOf(low->replaces);
    for (const ScheduleId id : crew.schedules)
        for (std::size_t minute = 0; minute < minutes_.size(); ++minute)
            if (!id || category == category::any || (category == category::scared && orWhenLow) ||
                (scenario.rules.schedules[id].allowedAt(static_cast<Tick>(minute) * ticksPerMinute) & wanted) != 0)
                minutes_.set(minute);
}

Tick Hours::next(Tick tick, bool wanted) const {
    if (wanted ? minutes_.none() : minutes_.all())
        return never;
    while (at(tick) != wanted)
        tick += clock_.perMinute - tick % clock_.perMinute;
    return tick;
}

void Hours::forEachStretch(Tick from, Tick to, FunctionRef<void(Tick)> visit) const {
    for (Tick begin = next(from); begin < to;) {
        const Tick end = std::min(to, next(begin, false));
        visit(end - begin);
        begin = next(end);
        if (end == to)
            break;
    }
}

double Hours::ticksWithin(Tick from, Tick to) const {
    double ticks = 0;
    forEachStretch(from, to, [&](Tick length) { ticks += length; });
    return ticks;
}

// Going at the first moment that it may gives the most visits, as the need is then never higher than on any other plan.
double mostTimes(const Census& census, const Crew& crew, const Task& task, const StateSteps::NeedChange& step,
                 Tick span) {
    if (task.reason == Task::Reason::Order && step.isLast && !step.repeats)
        return 1;
    const auto queuesIt = [&](const auto& each) { return census.rules.needs[each.first].queues == task.state; };
    if (task.reason != Task::Reason::Need || step.repeats || std::ranges::count_if(crew.needs, queuesIt) != 1 ||
        std::ranges::find_if(crew.needs, queuesIt)->first != step.need || isLoweredOtherwise(census, crew, step) ||
        (step.adds && step.level <= 0))
        return INFINITY;
    const NeedDef& definition = census.rules.needs[step.need];
    FallingNeed need{1.0 * crew.needs.at(step.need), std::max(0.0, -1.0 * definition.rate)};
    for (const Task& any : crew.tasks)
        for (const NeedDef::During& during : definition.during)
            if ((census.stepsOf(any).activities & during.activity) != 0)
                need.fall = std::max(need.fall, -1.0 * during.rate);
    for (const NeedDef::Threshold& threshold : definition.thresholds)
        need.thresholds.emplace_back(threshold.level, Hours(census.scenario, crew, threshold.rank.category, true));
    // An order may empty the need, and it then takes this many visits to fill it.
    const bool fillsAtOnce = !step.adds && step.level > definition.thresholds.front().level;
    double times = crew.needOrders == 0 ? 0 : fillsAtOnce ? crew.needOrders : INFINITY;
    for (; need.waitForVisit(span - step.ticks + 1); ++times) {
        need.pass(step.ticks);
        need.apply(step);
    }
    return times;
}

void forEachVisit(const Census& census, const Crew& crew, NeedId id, Tick span, FunctionRef<void(Tick, Tick)> visit) {
    const NeedDef& definition = census.rules.needs[id];
    if (!definition.queues)
        return;
    const StateSteps& steps = census.stepsOf({definition.queues});
    const auto change = std::ranges::find(steps.changes, id, &StateSteps::NeedChange::need);
    const auto rest = std::ranges::find(steps.rests, id, &StateSteps::Rest::need);
    const double rise = rest == steps.rests.end() ? 0 : rateDuring(definition, rest->activities);
    if (change == steps.changes.end() && rise <= 0)
        return;

    const Tick day = census.scenario.clock.dayLength();
    const Hours work(census.scenario, crew, category::work);
    const auto job = std::ranges::find(crew.tasks, Task::Reason::Job, &Task::reason);
    const double workShare = job == crew.tasks.end() ? 0 : work.ticksWithin(0, day) / day;
    const double atWork = job == crew.tasks.end() ? 0 : rateDuring(definition, census.stepsOf(*job).activities);
    FallingNeed need{1.0 * crew.needs.at(id), std::max(0.0, -std::lerp(1.0 * definition.rate, atWork, workShare))};
    for (const NeedDef::Threshold& threshold : definition.thresholds) {
        Hours hours(census.scenario, crew, threshold.rank.category);
        if (job != crew.tasks.end() && threshold.rank.priority <= Priority::JobNormal)
            hours.remove(work);
        need.thresholds.emplace_back(threshold.level, hours);
    }
    while (need.waitForVisit(span)) {
        const Tick began = need.now;
        const Tick allowed = need.allowedUntil();
        need.pass(std::clamp(steps.usualTicks, 1, span - began));
        if (rise > 0) {
            const double wanted = std::ceil(std::max(0.0, rest->until - need.level) / rise);
            const Tick latest = std::max(need.now, rest->yields ? std::min(allowed, span) : span);
            const auto ticks = static_cast<Tick>(std::min<double>(wanted, latest - need.now));
            need.level += rise * ticks;
            need.now += ticks;
        }
        if (change != steps.changes.end())
            need.apply(*change);
        visit(began, need.now);
    }
}

void forEachShift(const Census& census, const Crew& crew, const Task& task, Tick span, FunctionRef<void(Tick)> visit) {
    if (task.reason != Task::Reason::Job || !census.stepsOf(task).keepsHours)
        return visit(span);
    // Between two schedules, a shift of one may overrun into the next of the other.
    for (const ScheduleId schedule : crew.schedules)
        Hours(census.scenario, {crew.type, {schedule}, crew.needs}, category::work, true)
            .forEachStretch(0, span, visit);
}

} // namespace reeve::flow
