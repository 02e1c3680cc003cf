// Why an entry waits its turn, and why a need is not met.

#include "core/behavior/viewpoint.h"
#include "core/causes/tracer.h"
#include "core/wording/colony.h"

namespace reeve::explain {
namespace {

/// The lowest threshold that gives this rank.
const NeedDef::Threshold* thresholdFor(const NeedDef& need, Rank rank) {
    const auto found =
        std::ranges::find(need.thresholds.rbegin(), need.thresholds.rend(), rank, &NeedDef::Threshold::rank);
    return found == need.thresholds.rend() ? nullptr : &*found;
}

double pointsAnHour(Level rate, const Clock& clock) {
    return static_cast<double>(rate) * clock.hour() / levelsPerPoint;
}

} // namespace

Cause Tracer::queuedCause(AgentId agent, const Entry& entry, const Fact& effect) const {
    const Thing who = thing(sim_, agent);
    const Fact work = task(sim_, entry.state, entry.target);
    const auto ofItsKind = [&](const Change& change) { return change.detail == entry.work.index; };
    if (const Change* set =
            entry.work ? replays_.journal().last(world_, Change::What::Work, agent, ofItsKind) : nullptr)
        return causeOf(sim_, *set, effect);
    if (entry.work)
        return ruleCause(sim_, agent, say::doesWork(who, rules_.works[entry.work].name, entry.level, effect),
                         where::priorities(sim_.scenario, who.id, sim_.body(agent).type));
    if (entry.isJob)
        return causeAt(sim_, entry.queued, Cause::Kind::Order, agent, say::assigned(who, thing(sim_, entry.target)),
                       effect);
    if (entry.trigger >= 0)
        return triggerCause(agent, sim_.typeOf(agent).triggers[entry.trigger]);
    Cause cause = causeAt(sim_, entry.queued, Cause::Kind::Threshold, agent,
                          entry.need && !entry.asked ? say::needCalled(who, rules_.needs[entry.need].name, work)
                                                     : say::givenTask(who, work),
                          effect);
    cause.need = rules_.needs.nameOf(entry.need);
    return cause;
}

Cause Tracer::triggerCause(AgentId agent, const Trigger& trigger) const {
    const Viewpoint eyes(sim_, agent);
    const bool holds = trigger.when->holds(eyes);
    return ruleCause(sim_, agent,
                     (holds ? say::triggerHolds : say::triggerCalls)(
                         trigger.name, rules_.states[trigger.state].name, nameOf(trigger.rank.priority),
                         holds ? trigger.when->explain(eyes) : trigger.when->text),
                     where::trigger(rules_, sim_.body(agent).type, trigger));
}

void Tracer::waits(const Obstacle& obstacle, int depth) {
    const AgentId agent = obstacle.agent;
    const Mind& mind = sim_.mind(agent);
    const Entry* entry = entryOf(mind, obstacle.state, obstacle.target);
    const Entry* running = mind.runningEntry();
    const Entry* ahead = running ? running : nextEntry(sim_, agent);
    if (!entry && mind.lastJob && sim_.typeOf(mind.lastJob).job &&
        sim_.typeOf(mind.lastJob).job->state == obstacle.state)
        add(jobEndCause(agent), depth);
    if (!entry || !ahead || ahead == entry)
        return;
    trail_.through.push_back({agent, ahead->state});
    if (!running || !givesWay(sim_, mind, *running, *entry))
        return outranked(agent, entry->state, entry->target, entry->rank, *ahead, depth);
    // Any state takes a moment to get to a pause point, which needs no looking back.
    if (sim_.now() - entry->waitingSince() < rules_.settings.problemAfter / 2)
        return staysAtNode(agent, running->state, Goal::PausePoint, depth);
    Tick waited = 0;
    for (const TimeSpent& spent : past().timeSpent(agent, entry->state, entry->target, entry->waitingSince(), end_))
        waited += spent.status.kind == EntryStatus::Kind::AwaitsPause && spent.status.behind == running->state
                      ? spent.ticks
                      : 0;
    keptIn(agent, running->state, running->target, end_ - waited, Goal::PausePoint, depth);
}

void Tracer::outranked(AgentId agent, StateId state, Ref target, Rank rank, const Entry& ahead, int depth) {
    const std::string& name = rules_.states[state].name;
    const bool isUsualJob = ahead.isJob && ahead.rank.priority <= Priority::JobNormal;
    for (const NeedId id : sim_.typeOf(agent).needs) {
        const NeedDef& need = rules_.needs[id];
        const NeedDef::Threshold* threshold = need.queues == state ? thresholdFor(need, rank) : nullptr;
        if (!threshold || (!isUsualJob && (!ahead.need || ahead.asked || ahead.rank.priority == Priority::Highest)))
            continue;
        Cause cause =
            ruleCause(sim_, agent,
                      say::priorityTooLow(roundedPoints(threshold->level), need.name, name, nameOf(rank.priority),
                                          rules_.states[ahead.state].name, nameOf(ahead.rank.priority)),
                      where::threshold(rules_, id, *threshold, "priority"));
        cause.need = need.name;
        if (!ahead.need || !cannotRaise(agent, ahead.need, depth))
            add(cause, depth);
        // No priority would get it past a state that cannot pause.
        if (!canPause(rules_, ahead.state) && sim_.now() - ahead.waitingSince() >= rules_.settings.problemAfter)
            add(ruleCause(sim_, agent, say::noPauseAtAll(rules_.states[ahead.state].name),
                          where::state(rules_, ahead.state)),
                depth);
        return;
    }
    for (const Trigger& trigger : sim_.typeOf(agent).triggers)
        if (isUsualJob && trigger.state == state && trigger.rank == rank)
            return add(triggerCause(agent, trigger), depth);
    if (ahead.need && cannotRaise(agent, ahead.need, depth))
        return;
    const Fact later = task(sim_, state, ahead.isJob ? target : Ref());
    if (ahead.need && !ahead.asked) {
        // It may have been queued long before, with a lower rank.
        const auto& thresholds = rules_.needs[ahead.need].thresholds;
        const auto reached = std::ranges::find(thresholds, ahead.rank, &NeedDef::Threshold::rank);
        if (reached != thresholds.begin() && reached != thresholds.end()) {
            Cause cause = queuedCause(agent, ahead);
            cause.note = say::risesToPriority(roundedPoints(reached->level), nameOf(ahead.rank.priority), later);
            return add(cause, depth);
        }
    }
    const Entry* waiting = entryOf(sim_.mind(agent), state, target);
    if (waiting && waiting->work && waiting->work == ahead.work)
        add(ruleCause(sim_, agent, say::staysAtTask(rules_.works[ahead.work].name), where::work(rules_, ahead.work)),
            depth);
    else
        add(queuedCause(agent, ahead,
                        ahead.rank.priority == rank.priority ? say::ranksFirst(later)
                                                             : say::withPriority(nameOf(ahead.rank.priority), later)),
            depth);
    if (waiting && waiting->work && ahead.work && rules_.works[waiting->work].risesAfter == 0)
        add(ruleCause(sim_, {}, say::neverRises(rules_.works[waiting->work].name), where::work(rules_, waiting->work)),
            depth);
}

bool Tracer::cannotRaise(AgentId agent, NeedId id, int depth) {
    const NeedDef& need = rules_.needs[id];
    const StateId state = stateFor(rules_, sim_.typeOf(agent), id);
    if (state && canRaise(rules_, state, id))
        return false;
    Cause cause = state ? ruleCause(sim_, agent, say::nothingRaises(rules_.states[state].name, need.name),
                                    whereRaised(rules_, state))
                        : ruleCause(sim_, agent, say::nothingQueued(need.name), where::need(rules_, id));
    cause.need = need.name;
    add(cause, depth);
    return true;
}

void Tracer::low(AgentId agent, NeedId id, int depth) {
    const NeedDef& need = rules_.needs[id];
    const StateId state = stateFor(rules_, sim_.typeOf(agent), id);
    const auto ofNeed = [&](const Change& change) { return change.detail == id.index; };
    const Change* fell = replays_.journal().last(world_, Change::What::Low, agent, ofNeed);
    const Change* set = replays_.journal().last(world_, Change::What::Need, agent, ofNeed);
    Cause cause = fell ? causeAt(sim_, {fell->stamp.tick, agent.index, Stamp::By::Agent}, Cause::Kind::Threshold, agent,
                                 changeFact(sim_, *fell))
                       : setupCause(sim_, agent, say::alwaysLow(thing(sim_, agent), need.name));
    cause.need = need.name;
    add(cause, depth);
    // An order that lowered the need is to blame only if the need would not be low yet without it.
    if (set && fell && set->before + std::int64_t{need.rate} * (sim_.now() - set->stamp.tick) >= need.low->begins &&
        set->after + levelsPerPoint <= set->before)
        add(causeOf(sim_, *set), depth + 1);
    if (cannotRaise(agent, id, depth + 1))
        return;
    drainsFast(agent, id, depth + 1);
    const Entry* entry = entryOf(sim_.mind(agent), state);
    Obstacle obstacle = entry ? obstacleOf(sim_, agent, *entry) : Obstacle();
    if (!obstacle)
        return;
    if (lowNeedOf(rules_, obstacle.reason) == id) {
        const Trigger* trigger = triggerFor(rules_, sim_.typeOf(agent), id);
        return add(ruleCause(sim_, agent,
                             say::barsItsOwnCure(rules_.states[state].name,
                                                 rules_.categories[entry->rank.category].name, need.name),
                             trigger ? where::trigger(rules_, sim_.body(agent).type, *trigger)
                                     : where::need(rules_, id, "thresholds")),
                   depth + 1);
    }
    if (const Obstacle anyway = failureAtAnyHour(sim_, obstacle); anyway && obstacle.reason == reason::offSchedule)
        obstacle = anyway;
    through(say::cannotDo(thing(sim_, agent), rules_.states[state].name, clauseOf(sim_, obstacle)), agent, state,
            depth + 1, [&] {
                if (obstacle.reason == reason::offSchedule)
                    outsideItsHours({{EntryStatus::Kind::NotAllowed, entry->rank, obstacle.reason}, 0, obstacle}, id,
                                    depth + 1);
                else
                    follow(obstacle, depth + 1);
            });
}

void Tracer::unmet(AgentId agent, NeedId id, int depth) {
    const NeedDef& need = rules_.needs[id];
    const StateId state = stateFor(rules_, sim_.typeOf(agent), id);
    const Gauge& gauge = *world_.gaugeOf(agent, id, rules_);
    if (const Change* set = replays_.journal().last(world_, Change::What::Need, agent,
                                                    [&](const Change& change) { return change.detail == id.index; });
        set && set->stamp.tick == gauge.since && set->after + levelsPerPoint <= set->before)
        add(causeOf(sim_, *set), depth);
    if (state)
        trail_.through.push_back({agent, state});
    if (cannotRaise(agent, id, depth))
        return;

    // What counts is the time since it became as urgent as it gets.
    const Entry* entry = entryOf(sim_.mind(agent), state);
    std::vector<TimeSpent> spent;
    if (entry)
        spent = past().timeSpent(agent, state, entry->target, entry->queued.tick, end_);
    std::erase_if(spent, [&](const TimeSpent& each) { return each.status.rank != entry->rank; });
    const auto isAllowed = [](const TimeSpent& each) { return each.status.reason != reason::offSchedule; };
    const auto allowed = std::ranges::find_if(spent, isAllowed);
    const Tick from = entry ? std::max(start_, entry->queued.tick) : start_;
    if (allowed != spent.end() && allowed->status.kind != EntryStatus::Kind::Running &&
        (allowed == spent.begin() || allowed->obstacle.failure || allowed->ticks >= rules_.settings.problemAfter / 2))
        return hindered(agent, *allowed, from, depth);
    if (!spent.empty() && !isAllowed(spent.front()))
        return outsideItsHours(spent.front(), id, depth);
    if (allowed != spent.end() && allowed->ticks >= rules_.settings.problemAfter)
        return keptIn(agent, state, entry->target, from, Goal::WayOut, depth);
    if (const Trigger* trigger = triggerFor(rules_, sim_.typeOf(agent), id))
        return add(triggerCause(agent, *trigger), depth);
    const NeedDef::Threshold& last = need.thresholds.back();
    if (const Level rate = std::min(need.rate, gauge.rate); rate < 0 && trail_.causes.empty())
        add(ruleCause(sim_, agent,
                      say::fallsTooFast(need.name, pointsAnHour(-rate, sim_.clock), roundedPoints(last.level),
                                        last.level / -rate, rules_.states[state].name),
                      where::need(rules_, id, "rate")),
            depth);
}

/// For a need whose state has taken hours from a job.
void Tracer::needTakesLong(AgentId agent, const TimeSpent& spent, Tick from, int depth) {
    const NeedId id = spent.ahead.need;
    if (cannotRaise(agent, id, depth))
        return;
    const NeedDef& need = rules_.needs[id];
    const auto rises = std::ranges::max_element(need.during, {}, &NeedDef::During::rate);
    if (need.rate >= 0 || rises == need.during.end() || rises->rate <= 0) {
        if (!longStep({agent, spent.ahead.state}, from, depth) && !drainsFast(agent, id, depth))
            add(queuedCause(agent, spent.ahead), depth);
        return;
    }
    const Level steepest = std::min(need.rate, std::ranges::min(need.during, {}, &NeedDef::During::rate).rate);
    // Rates at which it is met in a third of the day are not why it took the job's hours.
    if (rises->rate >= -2 * steepest)
        return outranked(agent, spent.obstacle.state, spent.obstacle.target, spent.status.rank, spent.ahead, depth);
    add(ruleCause(sim_, agent,
                  say::needRates(need.name, pointsAnHour(-need.rate, sim_.clock), pointsAnHour(rises->rate, sim_.clock),
                                 steepest < need.rate ? say::atTimesBy(pointsAnHour(-steepest, sim_.clock)) : Fact()),
                  where::need(rules_, id, rises->rate <= -steepest ? "during" : "rate")),
        depth);
}

/// Blames the rate of a need that could not last through a shift even if it were full.
bool Tracer::drainsFast(AgentId agent, NeedId id, int depth) {
    const Tick shift = 6 * sim_.clock.hour();
    const NeedDef& need = rules_.needs[id];
    if (need.rate >= 0 || fullNeed / -need.rate >= shift)
        return false;
    add(ruleCause(sim_, agent, say::needDrains(need.name, pointsAnHour(-need.rate, sim_.clock), fullNeed / -need.rate),
                  where::need(rules_, id, "rate")),
        depth);
    return true;
}

void Tracer::outsideItsHours(const TimeSpent& spent, NeedId id, int depth) {
    const NeedDef& need = rules_.needs[id];
    const AgentId agent = spent.obstacle.agent;
    // If it could not have been done in any case, the hours are not to blame.
    if (const Obstacle anyway = failureAtAnyHour(sim_, spent.obstacle))
        return follow(anyway, depth);
    drainsFast(agent, id, depth);
    if (const Trigger* trigger = triggerFor(rules_, sim_.typeOf(agent), id))
        add(ruleCause(sim_, agent,
                      say::categoryOfTrigger(trigger->name, rules_.states[trigger->state].name,
                                             rules_.categories[trigger->rank.category].name),
                      where::trigger(rules_, sim_.body(agent).type, *trigger)),
            depth);
    else if (const NeedDef::Threshold* threshold = thresholdFor(need, spent.status.rank))
        add(ruleCause(sim_, agent,
                      say::categoryOfThreshold(roundedPoints(threshold->level), need.name,
                                               rules_.states[need.queues].name,
                                               rules_.categories[threshold->rank.category].name),
                      where::threshold(rules_, id, *threshold, "category")),
            depth);
    hindered(agent, spent, start_, depth);
}

Fact Tracer::hindrance(const TimeSpent& spent) const {
    const EntryStatus& status = spent.status;
    if (status.kind == EntryStatus::Kind::Failed)
        return say::heldUpAs(failureClause(sim_, spent.obstacle, true));
    if (status.kind == EntryStatus::Kind::NotAllowed)
        return say::notAllowedTo(rules_.categories[status.rank.category].name);
    return status.behind ? say::onOtherTask(rules_.states[status.behind].name,
                                            spent.ahead.isJob && status.behind == spent.obstacle.state
                                                ? thing(sim_, spent.ahead.target)
                                                : Thing())
                         : say::beingStuck();
}

void Tracer::hindered(AgentId agent, const TimeSpent& spent, Tick from, int depth) {
    using enum EntryStatus::Kind;
    const Obstacle& then = spent.obstacle;
    const EntryStatus& status = spent.status;
    if (status.behind)
        trail_.through.push_back({agent, status.behind});
    const Entry* entry = entryOf(sim_.mind(agent), then.state, then.target);
    const Obstacle now = entry ? obstacleOf(sim_, agent, *entry) : Obstacle();
    if (status.kind == Stuck)
        keptIn(agent, then.state, then.target, std::max(from, spent.until - spent.ticks), Goal::WayOut, depth);
    else if (status.kind == AwaitsPause)
        keptIn(agent, status.behind, spent.ahead.target, std::max(from, end_ - spent.ticks), Goal::PausePoint, depth);
    else if (status.kind == Outranked && spent.ahead.need && spent.ticks >= 2 * rules_.settings.problemAfter &&
             then.target)
        needTakesLong(agent, spent, from, depth);
    else if (status.kind == Outranked)
        outranked(agent, then.state, then.target, status.rank, spent.ahead, depth);
    else if (now.reason == status.reason && (!now.failure || now.failure->lacking == status.lacking))
        follow(now, depth);
    else if (status.kind == Failed || lowNeedOf(rules_, status.reason))
        follow(then, depth);
}

} // namespace reeve::explain
