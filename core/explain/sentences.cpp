#include "core/explain/sentences.h"

#include "core/behavior/viewpoint.h"
#include "core/explain/answer.h"
#include "core/explain/search_clause.h"
#include "core/explain/words.h"
#include "core/scenario/guard.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

std::string failureClause(const Stage& stage, const Obstacle& obstacle) {
    const Failure& failure = *obstacle.failure;
    const ReasonId why = failure.reason;
    if (failure.search && why.index < reason::filterCount)
        return searchClause(stage, obstacle.agent, failure);
    const Ref about = failure.subject ? failure.subject : obstacle.target;
    const std::string subject = about ? called(stage, about) : "its target";
    const std::string step = failure.node ? "the step " + nodeText(stage.rules, failure.node) : "a step";
    const GoodCount load = stage.body(obstacle.agent).load;
    if (why == reason::targetLost && !failure.subject)
        return step + " has no target";
    if (why == reason::targetLost)
        return subject + (stage.world().exists(about) ? " has moved" : " is gone");
    if (why == reason::outOfRange)
        return fmt::format("{} began too far from {}", step, subject);
    if (why == reason::handsFull && load.count > 0)
        return fmt::format("{} can carry no more than the {} {} in hand", called(stage, obstacle.agent), load.count,
                           spoken(stage.rules.goods[load.good].name));
    if (why == reason::nothingNeeded)
        return (obstacle.target ? called(stage, obstacle.target) : subject) + " has all that it needs";
    if (why == reason::noRoute)
        return subject + " has no route to walk";
    if (why == reason::noRecipe)
        return subject + " has no recipe to work on";
    if (why == reason::gaveUp)
        return fmt::format("the walk to {} took too long", subject);
    const ReasonDef& def = stage.rules.reasons[why];
    return def.phrase.empty() ? fmt::format("{} failed ({})", step, spoken(def.name)) : def.phrase;
}

std::string scheduleClause(const Stage& stage, const Obstacle& obstacle) {
    const ScheduleId schedule = stage.mind(obstacle.agent).schedule;
    const std::string what = spoken(stage.rules.categories[obstacle.category].name);
    if (obstacle.category == category::scared || !schedule)
        return fmt::format("its category, {}, is only allowed after a fright", what);
    const std::string name = inQuotes(stage.rules.schedules[schedule].name);
    if (!obstacle.until)
        return fmt::format("the schedule {} has no hour for {}", name, what);
    return fmt::format("the schedule {} allows no {} until {}", name, what, timeText(stage, *obstacle.until));
}

std::string runningText(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    const Entry* entry = mind.isRunning() ? mind.runningEntry() : nextEntry(stage, agent);
    return entry ? taskText(stage, entry->state, entry->target) : "its last task";
}

std::string busySentence(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    if (!mind.isRunning())
        return fmt::format("{} is {} {}.", called(stage, agent),
                           nextEntry(stage, agent) ? "about to start" : "finishing", runningText(stage, agent));
    const Node& node = stage.rules[mind.stack[0].node];
    const std::size_t slot = mind.stack[0].firstSlot + std::size_t{node.argument.index};
    const Ref target =
        node.argument.index < slot::job.index && slot < mind.variables.size() ? mind.variables[slot].ref : Ref();
    return fmt::format("{} is busy with {}, at the step {}{}.", called(stage, agent), runningText(stage, agent),
                       nodeText(stage.rules, mind.stack[0].node),
                       target ? (target.isTile() ? " towards " : " with ") + called(stage, target) : "");
}

/// Failures are recorded when they happen, and the world may have moved on.
std::string staleNote(const Stage& stage, const Obstacle& obstacle) {
    if (!obstacle.search() || reeve::obstacleOf(stage, obstacle.agent, *obstacle.search()) == obstacle.reason)
        return {};
    return fmt::format(" That was so at the last try, at {}, and has changed since.",
                       timeText(stage, obstacle.failure->tick));
}

} // namespace

std::string clauseOf(const Stage& stage, const Obstacle& obstacle) {
    if (obstacle.failure)
        return failureClause(stage, obstacle);
    const Mind& mind = stage.mind(obstacle.agent);
    const std::string name = called(stage, obstacle.agent);
    const ReasonId why = obstacle.reason;
    if (why == reason::scared)
        return obstacle.until ? fmt::format("{} is too scared until {}", name, timeText(stage, *obstacle.until))
                              : name + " is in danger, and too scared for anything else";
    if (why == reason::offSchedule)
        return scheduleClause(stage, obstacle);
    if (const NeedId id = lowNeedOf(stage.rules, why)) {
        const NeedDef& need = stage.rules.needs[id];
        return fmt::format("{} is low, at {}, and there is no {} until it is back at {}", spoken(need.name),
                           pointsText(stage.world().levelOf(obstacle.agent, id, stage.rules).value_or(0)),
                           spoken(stage.rules.categories[need.low->replaces].name), pointsText(need.low->ends));
    }
    if (why == reason::stopped)
        return fmt::format("the job{} was stopped", mind.lastJob ? " at " + called(stage, mind.lastJob) : "");
    if (why == reason::buildingRemoved)
        return fmt::format("{}, where {} worked, is gone", mind.lastJob ? called(stage, mind.lastJob) : "the building",
                           name);
    if (why == reason::noOrders && nextEntry(stage, obstacle.agent))
        return runningText(stage, obstacle.agent) + " has only just been queued";
    if (why == reason::noOrders)
        return "nobody has given " + name + " a job";
    if (why == reason::looping)
        return "the state goes round without any walking, moving of goods or meeting of a need";
    if (why == reason::dead)
        return name + " is dead";
    const ReasonDef& def = stage.rules.reasons[why];
    return def.phrase.empty() ? spoken(def.name) : def.phrase;
}

std::string verdictText(const Stage& stage, AgentId agent, const Entry& entry) {
    const Mind& mind = stage.mind(agent);
    const Verdict::Kind kind = verdictOf(stage, agent, entry).kind;
    if (kind == Verdict::Kind::Running)
        return "it runs now";
    if (const Obstacle obstacle = obstacleOf(stage, agent, entry))
        return clauseOf(stage, obstacle);
    const Entry* running = mind.isRunning() ? mind.runningEntry() : nullptr;
    if (kind == Verdict::Kind::WaitingForCurrent) {
        if (!running)
            return "it starts at the next tick";
        const std::string current = taskText(stage, running->state, running->target);
        if (!canPause(stage.rules, running->state))
            return fmt::format("it goes next, but {} has no pause point and must end first", current);
        return entry.rank.priority > running->rank.priority || !mind.allows(running->rank.category)
                   ? fmt::format("it goes next, at the next pause point of {}", current)
                   : fmt::format("it goes next, when {} ends", current);
    }
    for (const Entry& other : mind.queue) {
        if (&other == &entry)
            break;
        if (!obstacleOf(stage, agent, other))
            return fmt::format("{} goes first, as {}", taskText(stage, other.state, other.target),
                               other.rank.priority > entry.rank.priority ? "its priority is higher" : "it is older");
    }
    return runningText(stage, agent) + " goes first";
}

std::string notQueuedText(const Stage& stage, AgentId agent, StateId state) {
    const Rules& rules = stage.rules;
    for (const NeedId id : stage.typeOf(agent).needs) {
        const NeedDef& need = rules.needs[id];
        if (need.queues != state || need.thresholds.empty())
            continue;
        const Gauge& gauge = *stage.world().gaugeOf(agent, id, rules);
        const Tick due = gauge.rate < 0 ? gauge.reaches(need.thresholds[0].level) : never;
        return fmt::format("{} is at {}, and calls for it only at {}{}", spoken(need.name),
                           pointsText(gauge.at(stage.now())), pointsText(need.thresholds[0].level),
                           due == never || due < stage.now() ? "" : ", which it will reach at " + timeText(stage, due));
    }
    for (const Trigger& trigger : stage.typeOf(agent).triggers)
        if (trigger.state == state)
            return fmt::format("the trigger {} has not fired, as {}", inQuotes(trigger.name),
                               trigger.when->explain(Viewpoint(stage, agent)));
    std::vector<std::string> buildings;
    for (const TypeDef& type : rules.types)
        if (type.job && type.job->state == state)
            buildings.push_back(spoken(type.name));
    if (!buildings.empty())
        return fmt::format("it is the job of {}, and {} is assigned to none", withArticle(listed(buildings, "or")),
                           called(stage, agent));
    return fmt::format("no need or trigger of {} asks for it, and no order has it queued",
                       withArticle(spoken(stage.typeOf(agent).name)));
}

std::string statusSentence(const Stage& stage, AgentId agent) {
    const Mind& mind = stage.mind(agent);
    const Obstacle obstacle = obstacleOf(stage, agent);
    if (!obstacle)
        return busySentence(stage, agent);
    const std::string name = called(stage, agent);
    const std::string since = timeText(stage, mind.since);
    const std::string clause = clauseOf(stage, obstacle) + '.' + staleNote(stage, obstacle);
    if (mind.status == Status::Stuck)
        return fmt::format("{} has been stuck in {} since {}: {}", name, runningText(stage, agent), since, clause);
    if (obstacle.reason == reason::scared && obstacle.until)
        return fmt::format("{} has been idle since {} after a fright, and is too scared to go on until {}.", name,
                           since, timeText(stage, *obstacle.until));
    if (obstacle.reason == reason::offSchedule)
        return fmt::format("{} is off shift, and has been idle since {}: {}", name, since, clause);
    const Entry* entry = obstacle.state ? entryOf(mind, obstacle.state, obstacle.target) : nullptr;
    if (obstacle.failure && entry && !entry->isJob)
        return fmt::format("{} has been idle since {} and cannot {}: {}", name, since,
                           spoken(stage.rules.states[entry->state].name), clause);
    return fmt::format("{} has been idle since {}: {}", name, since, clause);
}

std::string alsoSentence(const Stage& stage, const Obstacle& first, const Obstacle& next, bool isNearest) {
    const std::string clause = clauseOf(stage, next);
    if (next.state && (next.state != first.state || next.target != first.target))
        return fmt::format("{} is held up too: {}.", taskText(stage, next.state, next.target), clause);
    return fmt::format("{}, {}.", !isNearest ? "Beyond that" : first.failure ? "Apart from that" : "Even then", clause);
}

std::vector<std::string> nearMisses(const Stage& stage, const Obstacle& obstacle) {
    const Search* search = obstacle.search();
    std::vector<std::string> found;
    if (!search || !search->holding || (obstacle.reason != reason::depleted && obstacle.reason != reason::noneExist))
        return found;
    const Rules& rules = stage.rules;
    const GoodSet sought = soughtGoods(stage, obstacle.agent, *search);
    const std::string goods = goodsText(rules, sought);
    const Rect here = Rect::at(stage.body(obstacle.agent).at);
    // The nearest candidate with the wrong goods, and the nearest object with the right goods that is not asked.
    std::array<std::pair<int, ObjectId>, 2> best;
    best.fill({std::numeric_limits<int>::max(), {}});
    for (std::size_t index = 0; index < stage.world().objects.size(); ++index) {
        const ObjectId id(index);
        const Object& object = stage.object(id);
        if (object.removed || object.stock.empty() || id == search->job)
            continue;
        const bool holds = object.stock.count(sought) > 0;
        const bool considered = considers(stage, *search, id);
        const bool asked =
            considered && object.stock.count(wantedGoods(stage, obstacle.agent, *search, object.type)) > 0;
        if (holds ? !asked && !search->only && !search->centre : considered && search->types != offeringTypes)
            best[holds] = std::min(best[holds], std::pair(distanceSquared(here, object.area), id));
    }
    if (const ObjectId id = best[0].second)
        found.push_back(fmt::format(
            "{} holds {}, {} {}.", calledFirst(stage, id), stockText(rules, stage.object(id).stock),
            search->holding.source == GoodsChoice::Source::Listed ? "which is not tagged as" : "but the job takes only",
            goods));
    if (const ObjectId id = best[1].second) {
        const std::string type = withArticle(spoken(stage.typeOf(id).name));
        found.push_back(
            fmt::format("{} holds {} {}, but {}.", calledFirst(stage, id), stage.object(id).stock.count(sought), goods,
                        search->types == offeringTypes || considers(stage, *search, id)
                            ? type + " does not offer it"
                            : fmt::format("{} is not {}", type, withArticle(candidateNoun(stage, *search)))));
    }
    return found;
}

} // namespace reeve::explain
