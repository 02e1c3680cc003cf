#include "core/behavior/tasks.h"

#include "core/behavior/edits.h"
#include "core/behavior/queue.h"
#include "core/behavior/runner.h"
#include "core/behavior/viewpoint.h"
#include "core/scenario/guard.h"
#include "core/world/news.h"

#include <algorithm>

namespace reeve {
namespace {

/// A try that has only searched for this long counts as work.
constexpr Tick longestTry = 10;

void offer(SimEditor& sim, AgentId agent, ObjectId building) {
    const TypeDef& type = sim.typeOf(building);
    const Mind& mind = sim.mind(agent);
    const auto isIt = [&](const Entry& entry) {
        return entry.state == type.job->state && entry.target == Ref(building);
    };
    const auto old = std::ranges::find_if(mind.queue, isIt);
    const int level = mind.priorities[type.work.index];
    // What an order gave it stays as the order has it.
    if (level == 0 || (old != mind.queue.end() && (!old->work || (old->work == type.work && old->level == level))))
        return;
    enqueueTask(sim, agent, type.job->state, building, type.work, level);
    touch(sim, agent);
}

/// Drops the tasks that the agent no longer does, or that have become another kind of work.
void withdrawTasks(SimEditor& sim, AgentId agent) {
    const Mind& mind = sim.mind(agent);
    const auto isOver = [&](const Entry& entry) {
        return entry.work &&
               (sim.typeOf(entry.target.object()).work != entry.work || mind.priorities[entry.work.index] == 0);
    };
    for (auto task = std::ranges::find_if(mind.queue, isOver); task != mind.queue.end();
         task = std::ranges::find_if(mind.queue, isOver)) {
        const std::int32_t serial = task->serial;
        if (serial == mind.running)
            endState(sim, agent, Ending::Interrupt);
        dequeue(sim, agent, serial);
        touch(sim, agent);
    }
}

TermValue rankOf(const SimView& sim, AgentId agent, const Entry& task) {
    const Guard* rank = sim.rules.works[task.work].rank.get();
    return rank ? rank->value(Viewpoint(sim, agent, {.job = task.target.object()}, task.target)) : 0;
}

} // namespace

void updateTasks(SimEditor& sim, AgentId agent) {
    withdrawTasks(sim, agent);
    std::vector<ObjectId> buildings;
    for (const WorkDef& kind : sim.rules.works)
        for (const TypeId type :
             sim.mind(agent).priorities[sim.rules.works.idOf(kind).index] > 0 ? kind.at : std::vector<TypeId>())
            sim.index().forEachNear(type, sim.world().bounds(), [&](ObjectId id) { buildings.push_back(id); });
    std::ranges::sort(buildings);
    for (const ObjectId building : buildings)
        offer(sim, agent, building);
}

void offerTask(SimEditor& sim, ObjectId building) {
    for (AgentId agent(0); agent.index < sim.agentCount(); ++agent.index) {
        if (!sim.body(agent).alive())
            continue;
        withdrawTasks(sim, agent);
        if (!sim.object(building).removed && sim.typeOf(building).work)
            offer(sim, agent, building);
    }
}

Tick waitingSince(const SimView& sim, const Entry& task) {
    const Object& building = sim.object(task.target.object());
    return building.crew.empty() ? std::min(sim.now(), std::max({task.waitingSince(), task.retryAt, building.workedAt}))
                                 : sim.now();
}

int priorityOf(const SimView& sim, const Mind& mind, const Entry& task) {
    if (task.serial == mind.running)
        return sim.now() < mind.risenUntil ? mind.risenTo : task.level;
    const Tick step = sim.rules.works[task.work].risesAfter;
    return step == 0 ? task.level : std::max(0, task.level - (sim.now() - waitingSince(sim, task)) / step);
}

Tick nextRise(const SimView& sim, const Mind& mind) {
    // Others come and go at the buildings without a word, so an agent that could yield at any time keeps looking.
    const auto rises = [&](const Entry& entry) { return entry.work && sim.rules.works[entry.work].risesAfter > 0; };
    const WorkId kind = mind.runningEntry()->work;
    const bool mayBeWithdrawn = kind && (sim.rules.works[kind].condition || !sim.world().belongings.empty());
    return mayBeWithdrawn || (kind && std::ranges::any_of(mind.queue, rises)) ? sim.now() + 1 : never;
}

Lead leadOf(const SimView& sim, AgentId agent, const Entry& one, const Entry& other) {
    const Mind& mind = sim.mind(agent);
    Lead lead = Lead::None;
    const auto decides = [&](Lead by, auto first, auto second) {
        lead = first < second ? by : Lead::None;
        return first != second;
    };
    const auto distance = [&](const Entry& task) {
        return distanceSquared(Rect::at(sim.body(agent).at), sim.world().areaOf(task.target));
    };
    const int priority = priorityOf(sim, mind, one);
    const bool isDecided = decides(Lead::Priority, priority, priorityOf(sim, mind, other)) ||
                           (priority == 0 && decides(Lead::Waited, waitingSince(sim, one), waitingSince(sim, other))) ||
                           decides(Lead::Kind, one.work, other.work) ||
                           decides(Lead::Rank, rankOf(sim, agent, other), rankOf(sim, agent, one)) ||
                           decides(Lead::Nearer, distance(one), distance(other)) ||
                           decides(Lead::Older, one.serial, other.serial);
    return isDecided ? lead : Lead::None;
}

bool displaces(const SimView& sim, const Mind& mind, const Entry& task, const Entry& running) {
    const int own = priorityOf(sim, mind, task);
    const int its = priorityOf(sim, mind, running);
    // One that has risen to a priority is not put out again by the others of that priority.
    return own != its ? own < its : its == running.level && task.work < running.work;
}

int crewSizeOf(const SimView& sim, ObjectId building) {
    const TypeDef& type = sim.typeOf(building);
    const int crew = type.work ? sim.rules.works[type.work].crew : 0;
    return crew == 0 && !type.recipes.empty() ? 1 : crew;
}

bool hasFullCrew(const SimView& sim, ObjectId building, AgentId agent) {
    const CompactVector<AgentId>& crew = sim.object(building).crew;
    const int most = crewSizeOf(sim, building);
    return most > 0 && std::ssize(crew) - std::ranges::count(crew, agent) >= most;
}

Search taskSearch(const SimView& sim, const Entry& task) {
    return {.only = task.target,
            .walks = false,
            .job = task.target.object(),
            .mindsOwner = true,
            .joinsCrew = true,
            .condition = sim.rules.works[task.work].condition.get()};
}

bool isWithdrawn(const SimView& sim, AgentId agent, const Entry& task) {
    const ReasonId refusal = obstacleOf(sim, agent, taskSearch(sim, task));
    return refusal == reason::ruledOut || refusal == reason::owned;
}

bool isBeingTried(const SimView& sim, ObjectId building) {
    return std::ranges::any_of(sim.object(building).crew, [&](AgentId worker) {
        const Mind& mind = sim.mind(worker);
        // One that ends and begins again at once would keep the others waiting for ever.
        const Tick lastRan = mind.runningEntry()->lastRan;
        return !mind.acted && sim.now() - mind.progressAt < longestTry &&
               (lastRan == 0 || mind.progressAt - lastRan >= longestTry);
    });
}

void joinCrew(SimEditor& sim, AgentId agent, const Entry& job) {
    if (job.isJob && sim.typeOf(job.target.object()).work)
        sim.editObject(job.target.object()).crew.push_back(agent);
}

void leaveCrew(SimEditor& sim, AgentId agent, const Entry& job) {
    const ObjectId id = job.target.object();
    if (!id || std::ranges::count(sim.object(id).crew, agent) == 0)
        return;
    Object& building = sim.editObject(id);
    eraseIf(building.crew, [&](AgentId worker) { return worker == agent; });
    building.workedAt = sim.mind(agent).acted ? sim.now() : building.workedAt;
    sim.editWorld().news |= news::gained(building.type);
}

} // namespace reeve
