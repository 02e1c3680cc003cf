#include "core/obstacles/clauses.h"

#include "core/answers/answer.h"
#include "core/behavior/viewpoint.h"
#include "core/obstacles/search_clause.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/guard.h"

namespace reeve::explain {
namespace {

/// By reason, for an action that fails with a filter's reason and has made no search.
constexpr std::array<FactKind<>, reason::filterCount> filterClauses{{{"there <is> none"},
                                                                     {"none <is> within the radius"},
                                                                     {"none <is> in sight"},
                                                                     {"the goods <are> used up"},
                                                                     {"the destination <is> full"},
                                                                     {"the recipe lacks inputs"},
                                                                     {"there <is> no way there"},
                                                                     {"the only way there <is> dangerous"},
                                                                     {"others <are> using it"},
                                                                     {"others <'ve> reserved the goods"}}};

Fact failureClause(const SimView& sim, const Obstacle& obstacle) {
    const Failure& failure = *obstacle.failure;
    const ReasonId why = failure.reason;
    if (why.index < reason::filterCount)
        return failure.search ? searchClause(sim, obstacle.agent, failure) : filterClauses[why.index]();
    const Ref about = failure.subject ? failure.subject : obstacle.target;
    const Fact subject = about ? say::thing(thing(sim, about)) : say::itsTarget();
    const Fact step = failure.node ? say::step(sim.rules[failure.node].name) : say::aStep();
    const GoodCount load = sim.body(obstacle.agent).load;
    if (why == reason::targetLost && !failure.subject)
        return say::noTarget(step);
    if (why == reason::targetLost)
        return sim.world().exists(about) ? say::hasMoved(subject) : say::gone(subject);
    if (why == reason::outOfRange)
        return say::beganTooFar(step, subject);
    if (why == reason::handsFull && load.count > 0)
        return say::handsFull(thing(sim, obstacle.agent), amountFact(sim.rules, load));
    if (why == reason::nothingNeeded)
        return say::needsNothing(obstacle.target ? say::thing(thing(sim, obstacle.target)) : subject);
    if (why == reason::noRoute)
        return say::noRoute(subject);
    if (why == reason::noRecipe)
        return say::noRecipe(subject);
    if (why == reason::gaveUp)
        return say::walkTooLong(subject);
    const ReasonDef& def = sim.rules.reasons[why];
    return def.phrase.empty() ? say::stepFailed(step, def.name) : say::words(def.phrase);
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

/// A note for a recorded failure whose search would no longer fail in that way.
Fact staleNote(const SimView& sim, const Obstacle& obstacle) {
    if (!obstacle.search() || reeve::obstacleOf(sim, obstacle.agent, *obstacle.search()) == obstacle.reason)
        return {};
    return say::changedSince(obstacle.failure->tick);
}

} // namespace

Fact clauseOf(const SimView& sim, const Obstacle& obstacle) {
    if (obstacle.failure)
        return failureClause(sim, obstacle);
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
    if (why == reason::noOrders)
        return nextEntry(sim, obstacle.agent) ? say::justQueued(runningTask(sim, obstacle.agent))
                                              : say::noJobGiven(agent);
    if (why == reason::looping)
        return say::looping();
    if (why == reason::dead)
        return say::isDead(agent);
    const ReasonDef& def = sim.rules.reasons[why];
    return def.phrase.empty() ? say::name(def.name) : say::words(def.phrase);
}

Fact verdictClause(const SimView& sim, AgentId agent, const Entry& entry) {
    const Mind& mind = sim.mind(agent);
    const Verdict::Kind kind = verdictOf(sim, agent, entry).kind;
    if (kind == Verdict::Kind::Running)
        return say::runsNow();
    if (const Obstacle obstacle = obstacleOf(sim, agent, entry))
        return clauseOf(sim, obstacle);
    const Entry* running = mind.isRunning() ? mind.runningEntry() : nullptr;
    if (kind == Verdict::Kind::WaitingForCurrent) {
        if (!running)
            return say::startsNextTick();
        const bool yields = entry.rank.priority > running->rank.priority || !mind.allows(running->rank.category);
        return (!canPause(sim.rules, running->state) ? say::nextButNoPause
                : yields                             ? say::nextAtPause
                                                     : say::nextWhenEnds)(runningTask(sim, agent));
    }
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
        const Tick due = gauge.rate < 0 ? gauge.reaches(need.thresholds[0].level) : never;
        return say::needNotLowYet(need.name, roundedPoints(gauge.at(sim.now())),
                                  roundedPoints(need.thresholds[0].level),
                                  due == never || due < sim.now() ? When() : due);
    }
    for (const Trigger& trigger : sim.typeOf(agent).triggers)
        if (trigger.state == state)
            return say::triggerNotFired(trigger.name, trigger.when->explain(Viewpoint(sim, agent)));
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
    if (!obstacle)
        return busySentence(sim, id);
    const Thing agent = thing(sim, id);
    const Fact why = clauseOf(sim, obstacle);
    if (mind.status == Status::Stuck)
        return say::stuckIn(agent, runningTask(sim, id), mind.since, why, staleNote(sim, obstacle));
    if (obstacle.reason == reason::scared && obstacle.until)
        return say::idleAfterFright(agent, mind.since, obstacle.until);
    if (obstacle.reason == reason::offSchedule)
        return say::offShift(agent, mind.since, why);
    const Entry* entry = obstacle.failure && obstacle.state ? entryOf(mind, obstacle.state, obstacle.target) : nullptr;
    return say::idleSince(agent, mind.since, sim.rules.states.nameOf(entry && !entry->isJob ? entry->state : StateId()),
                          why, staleNote(sim, obstacle));
}

Fact alsoSentence(const SimView& sim, const Obstacle& first, const Obstacle& next, bool isNearest) {
    if (next.state && (next.state != first.state || next.target != first.target))
        return say::heldUpToo(task(sim, next.state, next.target), clauseOf(sim, next));
    return (!isNearest ? say::beyondThat : first.failure ? say::apartFromThat : say::evenThen)(clauseOf(sim, next));
}

Facts nearMisses(const SimView& sim, const Obstacle& obstacle) {
    const Search* search = obstacle.search();
    Facts found;
    if (!search || !search->holding || (obstacle.reason != reason::depleted && obstacle.reason != reason::noneExist))
        return found;
    const Rules& rules = sim.rules;
    const GoodSet sought = soughtGoods(sim, obstacle.agent, *search);
    const Fact goods = goodsFact(rules, sought);
    const Rect here = Rect::at(sim.body(obstacle.agent).at);
    // Two near misses: the nearest candidate with the wrong goods, and the nearest non-candidate with the right ones.
    std::array<std::pair<int, ObjectId>, 2> best;
    best.fill({std::numeric_limits<int>::max(), {}});
    for (std::size_t index = 0; index < sim.world().objects.size(); ++index) {
        const ObjectId id(index);
        const Object& object = sim.object(id);
        if (object.removed || object.stock.empty() || id == search->job)
            continue;
        const bool holds = object.stock.count(sought) > 0;
        const bool considered = considers(sim, *search, id);
        const bool asked = considered && object.stock.count(wantedGoods(sim, obstacle.agent, *search, object.type)) > 0;
        if (holds ? !asked && !search->only && !search->centre : considered && search->types != offeringTypes)
            best[holds] = std::min(best[holds], std::pair(distanceSquared(here, object.area), id));
    }
    if (const ObjectId id = best[0].second)
        found.push_back((search->holding.source == GoodsChoice::Source::Listed ? say::holdsUntagged : say::holdsOther)(
            thing(sim, id), stockFact(rules, sim.object(id).stock), goods));
    if (const ObjectId id = best[1].second) {
        const auto count = static_cast<double>(sim.object(id).stock.count(sought));
        const std::string& type = sim.typeOf(id).name;
        found.push_back(search->types == offeringTypes || considers(sim, *search, id)
                            ? say::holdsUnoffered(thing(sim, id), count, goods, type)
                            : say::holdsButOtherType(thing(sim, id), count, goods, type, candidateNoun(sim, *search)));
    }
    return found;
}

} // namespace reeve::explain
