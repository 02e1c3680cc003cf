#include "core/explain/sentences.h"

#include "core/behavior/viewpoint.h"
#include "core/explain/answer.h"
#include "core/explain/search_clause.h"
#include "core/explain/words.h"
#include "core/scenario/guard.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

std::string failureClause(const SimView& sim, const Obstacle& obstacle) {
    const Failure& failure = *obstacle.failure;
    const ReasonId why = failure.reason;
    if (failure.search && why.index < reason::filterCount)
        return searchClause(sim, obstacle.agent, failure);
    const Ref about = failure.subject ? failure.subject : obstacle.target;
    const std::string subject = about ? called(sim, about) : "its target";
    const std::string step = failure.node ? "the step " + nodeText(sim.rules, failure.node) : "a step";
    const GoodCount load = sim.body(obstacle.agent).load;
    if (why == reason::targetLost && !failure.subject)
        return step + " has no target";
    if (why == reason::targetLost)
        return subject + (sim.world().exists(about) ? " has moved" : " is gone");
    if (why == reason::outOfRange)
        return fmt::format("{} began too far from {}", step, subject);
    if (why == reason::handsFull && load.count > 0)
        return fmt::format("{} can carry no more than the {} {} in hand", called(sim, obstacle.agent), load.count,
                           spoken(sim.rules.goods[load.good].name));
    if (why == reason::nothingNeeded)
        return (obstacle.target ? called(sim, obstacle.target) : subject) + " has all that it needs";
    if (why == reason::noRoute)
        return subject + " has no route to walk";
    if (why == reason::noRecipe)
        return subject + " has no recipe to work on";
    if (why == reason::gaveUp)
        return fmt::format("the walk to {} took too long", subject);
    const ReasonDef& def = sim.rules.reasons[why];
    return def.phrase.empty() ? fmt::format("{} failed ({})", step, spoken(def.name)) : def.phrase;
}

std::string scheduleClause(const SimView& sim, const Obstacle& obstacle) {
    const ScheduleId schedule = sim.mind(obstacle.agent).schedule;
    const std::string what = spoken(sim.rules.categories[obstacle.category].name);
    if (obstacle.category == category::scared || !schedule)
        return fmt::format("its category, {}, is only allowed after a fright", what);
    const std::string name = inQuotes(sim.rules.schedules[schedule].name);
    if (!obstacle.until)
        return fmt::format("the schedule {} has no hour for {}", name, what);
    return fmt::format("the schedule {} allows no {} until {}", name, what, timeText(sim, *obstacle.until));
}

std::string runningText(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Entry* entry = mind.isRunning() ? mind.runningEntry() : nextEntry(sim, agent);
    return entry ? taskText(sim, entry->state, entry->target) : "its last task";
}

std::string busySentence(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    if (!mind.isRunning())
        return fmt::format("{} is {} {}.", called(sim, agent), nextEntry(sim, agent) ? "about to start" : "finishing",
                           runningText(sim, agent));
    const Node& node = sim.rules[mind.stack[0].node];
    const std::size_t slot = mind.stack[0].firstSlot + std::size_t{node.argument.index};
    const Ref target =
        node.argument.index < slot::job.index && slot < mind.variables.size() ? mind.variables[slot].ref : Ref();
    return fmt::format("{} is busy with {}, at the step {}{}.", called(sim, agent), runningText(sim, agent),
                       nodeText(sim.rules, mind.stack[0].node),
                       target ? (target.isTile() ? " towards " : " with ") + called(sim, target) : "");
}

/// Failures are recorded when they happen, and the world may have moved on.
std::string staleNote(const SimView& sim, const Obstacle& obstacle) {
    if (!obstacle.search() || reeve::obstacleOf(sim, obstacle.agent, *obstacle.search()) == obstacle.reason)
        return {};
    return fmt::format(" That was so at the last try, at {}, and has changed since.",
                       timeText(sim, obstacle.failure->tick));
}

} // namespace

std::string clauseOf(const SimView& sim, const Obstacle& obstacle) {
    if (obstacle.failure)
        return failureClause(sim, obstacle);
    const Mind& mind = sim.mind(obstacle.agent);
    const std::string name = called(sim, obstacle.agent);
    const ReasonId why = obstacle.reason;
    if (why == reason::scared)
        return obstacle.until ? fmt::format("{} is too scared until {}", name, timeText(sim, *obstacle.until))
                              : name + " is in danger, and too scared for anything else";
    if (why == reason::offSchedule)
        return scheduleClause(sim, obstacle);
    if (const NeedId id = lowNeedOf(sim.rules, why)) {
        const NeedDef& need = sim.rules.needs[id];
        return fmt::format("{} is low, at {}, and there is no {} until it is back at {}", spoken(need.name),
                           pointsText(sim.world().levelOf(obstacle.agent, id, sim.rules).value_or(0)),
                           spoken(sim.rules.categories[need.low->replaces].name), pointsText(need.low->ends));
    }
    if (why == reason::stopped)
        return fmt::format("the job{} was stopped", mind.lastJob ? " at " + called(sim, mind.lastJob) : "");
    if (why == reason::buildingRemoved)
        return fmt::format("{}, where {} worked, is gone", mind.lastJob ? called(sim, mind.lastJob) : "the building",
                           name);
    if (why == reason::noOrders && nextEntry(sim, obstacle.agent))
        return runningText(sim, obstacle.agent) + " has only just been queued";
    if (why == reason::noOrders)
        return "nobody has given " + name + " a job";
    if (why == reason::looping)
        return "the state goes round without any walking, moving of goods or meeting of a need";
    if (why == reason::dead)
        return name + " is dead";
    const ReasonDef& def = sim.rules.reasons[why];
    return def.phrase.empty() ? spoken(def.name) : def.phrase;
}

std::string verdictText(const SimView& sim, AgentId agent, const Entry& entry) {
    const Mind& mind = sim.mind(agent);
    const Verdict::Kind kind = verdictOf(sim, agent, entry).kind;
    if (kind == Verdict::Kind::Running)
        return "it runs now";
    if (const Obstacle obstacle = obstacleOf(sim, agent, entry))
        return clauseOf(sim, obstacle);
    const Entry* running = mind.isRunning() ? mind.runningEntry() : nullptr;
    if (kind == Verdict::Kind::WaitingForCurrent) {
        if (!running)
            return "it starts at the next tick";
        const std::string current = taskText(sim, running->state, running->target);
        if (!canPause(sim.rules, running->state))
            return fmt::format("it goes next, but {} has no pause point and must end first", current);
        return entry.rank.priority > running->rank.priority || !mind.allows(running->rank.category)
                   ? fmt::format("it goes next, at the next pause point of {}", current)
                   : fmt::format("it goes next, when {} ends", current);
    }
    for (const Entry& other : mind.queue) {
        if (&other == &entry)
            break;
        if (!obstacleOf(sim, agent, other))
            return fmt::format("{} goes first, as {}", taskText(sim, other.state, other.target),
                               other.rank.priority > entry.rank.priority ? "its priority is higher" : "it is older");
    }
    return runningText(sim, agent) + " goes first";
}

std::string notQueuedText(const SimView& sim, AgentId agent, StateId state) {
    const Rules& rules = sim.rules;
    for (const NeedId id : sim.typeOf(agent).needs) {
        const NeedDef& need = rules.needs[id];
        if (need.queues != state || need.thresholds.empty())
            continue;
        const Gauge& gauge = *sim.world().gaugeOf(agent, id, rules);
        const Tick due = gauge.rate < 0 ? gauge.reaches(need.thresholds[0].level) : never;
        return fmt::format("{} is at {}, and calls for it only at {}{}", spoken(need.name),
                           pointsText(gauge.at(sim.now())), pointsText(need.thresholds[0].level),
                           due == never || due < sim.now() ? "" : ", which it will reach at " + timeText(sim, due));
    }
    for (const Trigger& trigger : sim.typeOf(agent).triggers)
        if (trigger.state == state)
            return fmt::format("the trigger {} has not fired, as {}", inQuotes(trigger.name),
                               trigger.when->explain(Viewpoint(sim, agent)));
    std::vector<std::string> buildings;
    for (const TypeDef& type : rules.types)
        if (type.job && type.job->state == state)
            buildings.push_back(spoken(type.name));
    if (!buildings.empty())
        return fmt::format("it is the job of {}, and {} is assigned to none", withArticle(listed(buildings, "or")),
                           called(sim, agent));
    return fmt::format("no need or trigger of {} asks for it, and no order has it queued",
                       withArticle(spoken(sim.typeOf(agent).name)));
}

std::string statusSentence(const SimView& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const Obstacle obstacle = obstacleOf(sim, agent);
    if (!obstacle)
        return busySentence(sim, agent);
    const std::string name = called(sim, agent);
    const std::string since = timeText(sim, mind.since);
    const std::string clause = clauseOf(sim, obstacle) + '.' + staleNote(sim, obstacle);
    if (mind.status == Status::Stuck)
        return fmt::format("{} has been stuck in {} since {}: {}", name, runningText(sim, agent), since, clause);
    if (obstacle.reason == reason::scared && obstacle.until)
        return fmt::format("{} has been idle since {} after a fright, and is too scared to go on until {}.", name,
                           since, timeText(sim, *obstacle.until));
    if (obstacle.reason == reason::offSchedule)
        return fmt::format("{} is off shift, and has been idle since {}: {}", name, since, clause);
    const Entry* entry = obstacle.state ? entryOf(mind, obstacle.state, obstacle.target) : nullptr;
    if (obstacle.failure && entry && !entry->isJob)
        return fmt::format("{} has been idle since {} and cannot {}: {}", name, since,
                           spoken(sim.rules.states[entry->state].name), clause);
    return fmt::format("{} has been idle since {}: {}", name, since, clause);
}

std::string alsoSentence(const SimView& sim, const Obstacle& first, const Obstacle& next, bool isNearest) {
    const std::string clause = clauseOf(sim, next);
    if (next.state && (next.state != first.state || next.target != first.target))
        return fmt::format("{} is held up too: {}.", taskText(sim, next.state, next.target), clause);
    return fmt::format("{}, {}.", !isNearest ? "Beyond that" : first.failure ? "Apart from that" : "Even then", clause);
}

std::vector<std::string> nearMisses(const SimView& sim, const Obstacle& obstacle) {
    const Search* search = obstacle.search();
    std::vector<std::string> found;
    if (!search || !search->holding || (obstacle.reason != reason::depleted && obstacle.reason != reason::noneExist))
        return found;
    const Rules& rules = sim.rules;
    const GoodSet sought = soughtGoods(sim, obstacle.agent, *search);
    const std::string goods = goodsText(rules, sought);
    const Rect here = Rect::at(sim.body(obstacle.agent).at);
    // The nearest candidate with the wrong goods, and the nearest object with the right goods that is not asked.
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
        found.push_back(fmt::format("{} holds {}, {} {}.", calledFirst(sim, id), stockText(rules, sim.object(id).stock),
                                    search->holding.source == GoodsChoice::Source::Listed ? "which is not tagged as"
                                                                                          : "but the job takes only",
                                    goods));
    if (const ObjectId id = best[1].second) {
        const std::string type = withArticle(spoken(sim.typeOf(id).name));
        found.push_back(fmt::format("{} holds {} {}, but {}.", calledFirst(sim, id), sim.object(id).stock.count(sought),
                                    goods,
                                    search->types == offeringTypes || considers(sim, *search, id)
                                        ? type + " does not offer it"
                                        : fmt::format("{} is not {}", type, withArticle(candidateNoun(sim, *search)))));
    }
    return found;
}

} // namespace reeve::explain
