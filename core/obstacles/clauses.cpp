#include "core/obstacles/clauses.h"

#include "core/answers/answer.h"
#include "core/behavior/recipes.h"
#include "core/behavior/tasks.h"
#include "core/behavior/traffic.h"
#include "core/behavior/viewpoint.h"
#include "core/obstacles/search_clause.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/fields.h"
#include "core/scenario/guard.h"
#include "core/wording/colony.h"

#include <functional>
#include <span>

namespace reeve::explain {
namespace {

/// For an action that fails with a filter's reason and has made no search. Other reasons are told by their phrase.
constexpr std::array<std::pair<ReasonId, FactKind<>>, 10> filterClauses{
    {{reason::noneExist, {"there <is> none"}},
     {reason::outOfRadius, {"none <is> within the radius"}},
     {reason::outOfSight, {"none <is> in sight"}},
     {reason::depleted, {"the goods <are> used up"}},
     {reason::destinationFull, {"the destination <is> full"}},
     {reason::missingInputs, {"the recipe lacks inputs"}},
     {reason::unreachable, {"there <is> no way there"}},
     {reason::unsafe, {"the only way there <is> dangerous"}},
     {reason::occupied, {"others <are> using it"}},
     {reason::reserved, {"others <'ve> reserved the goods"}}}};

Fact trafficClause(const SimView& sim, AgentId agent) {
    const std::optional<WaitForTurn>& wait = sim.mind(agent).walk.wait;
    if (!wait)
        return say::words(sim.rules.reasons[reason::jammed].phrase);
    const std::vector<AgentId> line = lineOf(sim, agent);
    if (line.size() == 1 || line.back() != agent)
        return say::waitsItsTurn(wait->at, thing(sim, agent), line.size() > 1 ? thing(sim, line[1]) : Thing());
    Things ring;
    for (const AgentId each : std::span(line).first(line.size() - 1))
        ring.push_back(thing(sim, each));
    return say::waitInRing(ring, wait->at);
}

/// Why another task goes before this one, which could run. Nothing if it is no task that does.
Fact taskOrderClause(const SimView& sim, AgentId agent, const Entry& entry) {
    constexpr std::array leads{&say::hasHigherPriority, &say::hasWaitedLonger, &say::isOfEarlierKind,
                               &say::ranksHigher,       &say::isNearer,        &say::isOlder};
    const Entry* running = sim.mind(agent).runningEntry();
    const Entry* ahead = running && !givesWay(sim, sim.mind(agent), *running, entry) ? running : nextEntry(sim, agent);
    if (!ahead || !ahead->work)
        return ahead ? say::goesFirst(task(sim, ahead->state, ahead->target)) : Fact();
    const Lead lead = leadOf(sim, agent, *ahead, entry);
    // The one that runs stays first among its equals, whichever is nearer by now.
    if (lead == Lead::None || (ahead == running && lead != Lead::Priority && lead != Lead::Kind))
        return say::goesFirst(task(sim, ahead->state, ahead->target));
    return say::taskGoesFirst(task(sim, ahead->state, ahead->target),
                              (*leads.at(static_cast<std::size_t>(lead) - 1))());
}

Fact lossClause(const SimView& sim, const Failure& failure, const Fact& subject) {
    const Change* loss = lossBehind(sim, failure);
    if (!loss && failure.node && isAction(sim.rules[failure.node], "attack") && !failure.subject.agent())
        return say::noAgent(subject);
    if (!loss)
        return say::notBeside(subject);
    if (loss->what == Change::What::Transformed)
        return say::hasBecome(subject, sim.rules.types[TypeId(loss->after)].name);
    return loss->what == Change::What::Moved ? say::hasMoved(subject) : say::gone(subject);
}

Fact scheduleClause(const SimView& sim, const Obstacle& obstacle) {
    const ScheduleId schedule = sim.mind(obstacle.agent).schedule;
    const std::string& category = sim.rules.categories[obstacle.category].name;
    if (obstacle.category == category::scared || !schedule)
        return say::onlyAfterFright(category);
    const std::string& name = sim.rules.schedules[schedule].name;
    return obstacle.until ? say::notUntil(name, category, obstacle.until) : say::noHourFor(name, category);
}

Fact runningTask(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Entry* entry = mind.isRunning() ? mind.runningEntry() : nextEntry(sim, agent);
    return entry ? task(sim, entry->state, entry->target) : say::lastTask();
}

Fact busySentence(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    if (!mind.isRunning())
        return (nextEntry(sim, agent) ? say::aboutToStart : say::finishing)(thing(sim, agent), runningTask(sim, agent));
    const Node& node = sim.rules[mind.stack[0].node];
    const std::size_t slot = mind.stack[0].firstSlot + std::size_t{node.argument.index};
    const Ref target =
        node.argument.index < slot::job.index && slot < mind.variables.size() ? mind.variables[slot].ref : Ref();
    return say::busyWith(thing(sim, agent), runningTask(sim, agent), node.name,
                         thing(sim, target.isTile() ? Ref() : target), thing(sim, target.isTile() ? target : Ref()));
}

} // namespace

Fact failureClause(const SimView& sim, const Obstacle& obstacle, bool asRecorded) {
    const Failure& failure = *obstacle.failure;
    const ReasonId why = failure.reason;
    if (why.index < reason::filterCount && failure.search)
        return searchClause(sim, obstacle.agent, *recalled(sim, obstacle).failure, asRecorded);
    if (why == reason::depleted && failure.subject == Ref(obstacle.agent) && failure.node &&
        isAction(sim.rules[failure.node], "change_need")) {
        const Node& node = sim.rules[failure.node];
        return say::hadNoneInHand(
            thing(sim, obstacle.agent),
            goodsFact(sim.rules, Fields(node.written, node.kind->params, sim.rules).goodSet("uses")));
    }
    for (const auto& [filter, clause] : filterClauses)
        if (filter == why)
            return clause();
    const Ref about = failure.subject ? failure.subject : obstacle.target;
    const Fact subject = about ? say::thing(thing(sim, about)) : say::itsTarget();
    const Fact step = failure.node ? say::step(sim.rules[failure.node].name) : say::aStep();
    const GoodCount load = sim.body(obstacle.agent).load;
    if (why == reason::targetLost && !failure.subject)
        return say::noTarget(step);
    if (why == reason::targetLost)
        return lossClause(sim, failure, subject);
    if (why == reason::outOfRange)
        return failure.node && isAction(sim.rules[failure.node], "follow_route") ? say::walkTooLong(subject)
                                                                                 : say::beganTooFar(step, subject);
    if (why == reason::handsFull && load.count > 0 && (!asRecorded || failure.tick + 1 >= sim.now()))
        return say::handsFull(thing(sim, obstacle.agent), amountFact(sim.rules, load));
    if (why == reason::nothingNeeded)
        return say::needsNothing(obstacle.target ? say::thing(thing(sim, obstacle.target)) : subject);
    if (why == reason::noRoute)
        return say::noRoute(subject);
    if (why == reason::noRecipe)
        return say::noRecipe(subject);
    if (why == reason::gaveUp)
        return say::edgeGaveUp(step);
    const ReasonDef& def = sim.rules.reasons[why];
    return def.phrase.empty() ? say::stepFailed(step, def.name) : say::words(def.phrase);
}

Fact clauseOf(const SimView& sim, const Obstacle& obstacle) {
    if (isStale(sim, obstacle))
        return say::atLastTry(failureClause(sim, obstacle, true), obstacle.failure->tick);
    if (obstacle.failure)
        return failureClause(sim, obstacle, false);
    const Mind& mind = sim.mind(obstacle.agent);
    const Thing agent = thing(sim, obstacle.agent);
    const ReasonId why = obstacle.reason;
    if (why == reason::scared)
        return obstacle.until ? say::scaredUntil(agent, obstacle.until) : say::inDanger(agent);
    if (why == reason::offSchedule)
        return scheduleClause(sim, obstacle);
    if (const NeedId id = lowNeedOf(sim.rules, why)) {
        const NeedDef& need = sim.rules.needs[id];
        return say::needLow(need.name, roundedPoints(sim.world().levelOf(obstacle.agent, id, sim.rules).value_or(0)),
                            sim.rules.categories[need.low->replaces].name, roundedPoints(need.low->ends));
    }
    if (why == reason::stopped)
        return say::jobStopped(thing(sim, mind.lastJob));
    if (why == reason::buildingRemoved)
        return say::workplaceGone(mind.lastJob ? say::thing(thing(sim, mind.lastJob)) : say::theBuilding(), agent);
    if (reason::isTraffic(why))
        return trafficClause(sim, obstacle.agent);
    if (why == reason::noOrders && !mind.lastJob && !firstJob(mind) &&
        std::ranges::any_of(mind.priorities, std::identity()))
        return say::noTaskAtAll(agent);
    if (why == reason::noOrders && !mind.lastJob && std::ranges::none_of(mind.priorities, std::identity()) &&
        lastChange(sim.world(), Change::What::Work, obstacle.agent))
        return say::noWorkLeft(agent);
    if (why == reason::noOrders)
        return mind.lastJob ? say::noJobLeft(agent) : say::noJobGiven(agent);
    if (why == reason::looping)
        return say::looping();
    if (why == reason::dead)
        return say::isDead(agent);
    const ReasonDef& def = sim.rules.reasons[why];
    return def.phrase.empty() ? say::name(def.name) : say::words(def.phrase);
}

Fact titleOf(const SimView& sim, const Obstacle& obstacle) {
    const Search* search = obstacle.search();
    if (!search || search->safeTile)
        return {};
    const ReasonId why = obstacle.reason;
    const Fact noun = say::name(candidateNoun(sim, *search));
    const Fact goods = search->holding ? goodsFact(sim.rules, soughtGoods(sim, obstacle.agent, *search)) : noun;
    const Fact candidate = search->only ? say::thing(thing(sim, search->only)) : search->offered ? goods : noun;
    const Entry* entry = entryOf(sim.mind(obstacle.agent), obstacle.state, obstacle.target);
    const Fact purpose = obstacle.target && (!entry || entry->isJob)
                             ? say::forThing(thing(sim, obstacle.target))
                             : say::forState(sim.rules.states.nameOf(obstacle.state));
    if (why == reason::unreachable || why == reason::unsafe)
        return (why == reason::unsafe ? say::titleNoSafeWay : say::titleNoWay)(candidate);
    if (why == reason::locked)
        return say::titleLocked(candidate);
    if (why == reason::orderMet || why == reason::taskTaken)
        return {};
    if (why == reason::destinationFull || why == reason::nothingNeeded || why == reason::notAccepted)
        return why == reason::nothingNeeded ? say::titleNothingNeeded(purpose) : say::titleNoRoom(candidate);
    if (why == reason::missingInputs)
        return say::titleNone(
            goodsFact(sim.rules, search->only.object() ? missingInputs(sim, search->only.object()) : GoodSet()),
            search->only ? say::forThing(thing(sim, search->only)) : purpose);
    if (why == reason::occupied || why == reason::reserved || why == reason::owned || why == reason::keptBack)
        return say::titleNoneFree(why == reason::occupied || why == reason::owned ? noun : goods, purpose);
    if (why == reason::outOfRadius || why == reason::outOfSight)
        return say::titleNoneNear(noun, thing(sim, search->centre ? search->centre : Ref(obstacle.agent)));
    return say::titleNone(why == reason::depleted ? goods : candidate, purpose);
}

Fact verdictClause(const SimView& sim, AgentId agent, const Entry& entry) {
    const Mind& mind = sim.mind(agent);
    const Verdict::Kind kind = verdictOf(sim, agent, entry).kind;
    if (kind == Verdict::Kind::Running)
        return mind.status == Status::Idle    ? say::isBeingTried()
               : mind.status == Status::Stuck ? say::runsStuck(clauseOf(sim, obstacleOf(sim, agent)))
                                              : say::runsNow();
    if (const Obstacle obstacle = obstacleOf(sim, agent, entry))
        return clauseOf(sim, obstacle);
    const Entry* running = mind.isRunning() ? mind.runningEntry() : nullptr;
    if (kind == Verdict::Kind::WaitingForCurrent) {
        // A task is found to be closed only once its turn has come.
        if (const std::optional<Failure> closed = entry.work ? ask(sim, agent, taskSearch(sim, entry)) : std::nullopt)
            return searchClause(sim, agent, *closed, false);
        if (!running)
            return say::startsNextTick();
        const bool yields = givesWay(sim, mind, *running, entry);
        return (!canPause(sim.rules, running->state) ? say::nextButNoPause
                : yields                             ? say::nextAtPause
                                                     : say::nextWhenEnds)(runningTask(sim, agent));
    }
    if (const Fact order = entry.work ? taskOrderClause(sim, agent, entry) : Fact())
        return order;
    for (const Entry& other : mind.queue) {
        if (&other == &entry)
            break;
        if (!obstacleOf(sim, agent, other))
            return (other.rank.priority > entry.rank.priority ? say::higherGoesFirst : say::olderGoesFirst)(
                task(sim, other.state, other.target));
    }
    return say::goesFirst(runningTask(sim, agent));
}

Fact notQueuedClause(const SimView& sim, AgentId agent, StateId state) {
    const Rules& rules = sim.rules;
    for (const NeedId id : sim.typeOf(agent).needs) {
        const NeedDef& need = rules.needs[id];
        if (need.queues != state || need.thresholds.empty())
            continue;
        const Gauge& gauge = *sim.world().gaugeOf(agent, id, rules);
        if (gauge.at(sim.now()) <= need.thresholds[0].level)
            return say::needNotQueuedAgain(need.name, roundedPoints(gauge.at(sim.now())));
        const Tick due = gauge.rate < 0 ? gauge.reaches(need.thresholds[0].level) : never;
        return say::needNotLowYet(need.name, roundedPoints(gauge.at(sim.now())),
                                  roundedPoints(need.thresholds[0].level),
                                  due == never || due < sim.now() ? When() : due);
    }
    for (const Trigger& trigger : sim.typeOf(agent).triggers)
        if (trigger.state == state)
            return (trigger.when->holds(Viewpoint(sim, agent)) ? say::triggerNotTested : say::triggerNotFired)(
                trigger.name, trigger.when->explain(Viewpoint(sim, agent)));
    for (const TypeDef& type : rules.types)
        if (type.work && type.job->state == state && sim.mind(agent).priorities[type.work.index] == 0 &&
            sim.index().objectCount(rules.types.idOf(type)) > 0)
            return say::notItsWork(rules.works[type.work].name, thing(sim, agent));
    RuleNames buildings;
    for (const TypeDef& type : rules.types)
        if (type.job && type.job->state == state)
            buildings.emplace_back(type.name);
    return buildings.empty() ? say::nothingAsks(sim.typeOf(agent).name)
                             : say::notAssignedTo(buildings, thing(sim, agent));
}

Fact statusSentence(const SimView& sim, AgentId id) {
    const Mind& mind = sim.mind(id);
    const Obstacle obstacle = obstacleOf(sim, id);
    const Thing agent = thing(sim, id);
    if (!obstacle)
        return mind.status == Status::Idle ? say::idleButStarting(agent, mind.since, runningTask(sim, id))
                                           : busySentence(sim, id);
    const Fact why = clauseOf(sim, obstacle);
    if (mind.status == Status::Stuck)
        return say::stuckIn(agent, runningTask(sim, id), mind.since, why);
    if (obstacle.reason == reason::scared && obstacle.until)
        return say::idleAfterFright(agent, mind.since, obstacle.until);
    if (obstacle.reason == reason::offSchedule)
        return say::offShift(agent, mind.since, why);
    const Entry* entry = obstacle.failure && obstacle.state ? entryOf(mind, obstacle.state, obstacle.target) : nullptr;
    const auto isOpen = [&](const Entry& each) { return each.work && !isClosedTask(sim, mind, each); };
    if (entry && entry->work && std::ranges::none_of(mind.queue, isOpen))
        return say::noOpenTask(agent, mind.since, task(sim, entry->state, entry->target), why);
    return say::idleSince(agent, mind.since, sim.rules.states.nameOf(entry && !entry->isJob ? entry->state : StateId()),
                          why);
}

Fact alsoSentence(const SimView& sim, const Obstacle& first, const Obstacle& next, bool isNearest) {
    if (next.state && (next.state != first.state || next.target != first.target))
        return say::heldUpToo(task(sim, next.state, next.target), clauseOf(sim, next));
    return (!isNearest ? say::beyondThat : first.failure ? say::apartFromThat : say::evenThen)(clauseOf(sim, next));
}

} // namespace reeve::explain
