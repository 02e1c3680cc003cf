#include "core/behavior/life.h"

#include "core/base/hash.h"
#include "core/behavior/danger.h"
#include "core/behavior/edits.h"
#include "core/behavior/jobs.h"
#include "core/behavior/queue.h"
#include "core/behavior/recipes.h"
#include "core/behavior/runner.h"
#include "core/behavior/tasks.h"
#include "core/behavior/viewpoint.h"
#include "core/behavior/vitals.h"
#include "core/scenario/guard.h"
#include "core/world/news.h"

namespace reeve {
namespace {

constexpr std::uint32_t firstJitterThrow = 100;

void setStatus(SimEditor& sim, AgentId agent, Status status, ReasonId reason) {
    Mind& mind = sim.editMind(agent);
    if (mind.status == status && mind.reason == reason)
        return;
    if (mind.status != status)
        mind.since = sim.now();
    mind.status = status;
    mind.reason = reason;
    constexpr std::array kinds{EventKind::Busy, EventKind::Idle, EventKind::Stuck, EventKind::Death};
    sim.announce({.kind = kinds[static_cast<std::size_t>(status)], .agent = agent, .reason = reason});
}

ReasonId idleReason(const SimView& sim, AgentId agent) {
    if (const Failure* failure = failureOf(sim, agent))
        return failure->reason;
    const ReasonId forbidden = permissionOf(sim, agent, category::work).reason;
    return forbidden ? forbidden : sim.mind(agent).jobEnding;
}

void updateStatus(SimEditor& sim, AgentId agent) {
    Mind& mind = sim.editMind(agent);
    if (const std::optional<WaitForTurn>& wait = mind.walk.wait)
        return sim.now() - wait->since < sim.rules.settings.jamAfter
                   ? setStatus(sim, agent, Status::Busy, {})
                   : setStatus(sim, agent, Status::Stuck, wait->inRing ? reason::gridlock : reason::jammed);
    if (mind.isRunning() && sim.now() - mind.progressAt >= sim.rules.settings.stuckAfter)
        return setStatus(sim, agent, Status::Stuck,
                         failureSinceProgress(mind) ? mind.failures.back().reason : reason::looping);
    if (mind.isRunning() && (mind.acted || mind.status != Status::Idle))
        return setStatus(sim, agent, Status::Busy, {});
    const bool tries = mind.isRunning() || nextEntry(sim, agent);
    if (tries && mind.status != Status::Idle)
        return setStatus(sim, agent, Status::Busy, {});
    if (mind.status != Status::Idle) {
        mind.status = Status::Idle;
        mind.since = sim.now();
        mind.reason = {};
    }
    // A retry keeps the old reason until it fails too.
    if (!tries || !mind.reason || failureOf(sim, agent))
        setStatus(sim, agent, Status::Idle, idleReason(sim, agent));
}

void leaveTheColony(SimEditor& sim, AgentId agent) {
    Mind& mind = sim.editMind(agent);
    if (sim.body(agent).alive())
        sim.editIndex().agentDeparted(sim.body(agent).type);
    endState(sim, agent, Ending::Interrupt);
    if (const auto owned = std::ranges::find(sim.world().belongings, agent, &std::pair<AgentId, ObjectId>::first);
        owned != sim.world().belongings.end())
        sim.editWorld().news |= news::rearranged;
    if (const auto job =
            std::ranges::find_if(mind.queue, [](const Entry& entry) { return entry.isJob && !entry.work; });
        job != mind.queue.end()) {
        mind.lastJob = job->target.object();
        mind.jobEnded = sim.actor;
    }
    while (!mind.queue.empty())
        dequeue(sim, agent, mind.queue.back().serial);
    freezeGauges(sim, agent);
    loseRetained(sim, agent);
    markDanger(sim, agent);
    sim.deferred.departed.push_back(agent);
}

/// Returns whether the agent still lives.
bool reviewOrDie(SimEditor& sim, AgentId agent) {
    if (review(sim, agent))
        return true;
    leaveTheColony(sim, agent);
    dropLoad(sim, agent);
    dropTool(sim, agent);
    sim.editBody(agent).dead = true;
    record(sim, {.what = Change::What::Death, .subject = agent});
    setStatus(sim, agent, Status::Dead, reason::dead);
    return false;
}

bool mayInterrupt(const Entry& entry, const Entry* running) {
    if (!running || entry.rank.priority != running->rank.priority)
        return !running || entry.rank.priority > running->rank.priority;
    return running->trigger < 0 || entry.trigger < running->trigger;
}

void fire(SimEditor& sim, AgentId agent, const Trigger& trigger, int index) {
    Mind& mind = sim.editMind(agent);
    const auto queued = std::ranges::find_if(
        mind.queue, [&](const Entry& each) { return each.state == trigger.state && !each.target; });
    Entry* entry = queued == mind.queue.end() ? nullptr : &*queued;
    if (!entry || trigger.rank.priority > entry->rank.priority) {
        entry = &enqueue(sim, agent, trigger.state, {}, trigger.rank);
        entry->trigger = static_cast<std::int16_t>(index);
    }
    if (!trigger.interrupts || entry->serial == mind.running || entry->retryAt > sim.now() ||
        !mind.allows(entry->rank.category) || !mayInterrupt(*entry, mind.runningEntry()))
        return;
    const Entry* first = nextEntry(sim, agent);
    if (first != entry && !mayInterrupt(*entry, first))
        return;
    const std::int32_t serial = entry->serial;
    endState(sim, agent, Ending::Interrupt);
    promote(sim, agent, serial);
}

/// Returns when the triggers must next be tested.
Tick testTriggers(SimEditor& sim, AgentId agent) {
    const std::vector<Trigger>& triggers = sim.typeOf(agent).triggers;
    const Mind& mind = sim.mind(agent);
    const Tick now = sim.now();
    Tick next = never;
    for (int index = 0; index < std::ssize(triggers); ++index) {
        const Trigger& trigger = triggers[index];
        const bool isDue = trigger.isDue(now);
        if (isDue && trigger.when->holds(Viewpoint(sim, agent))) {
            fire(sim, agent, trigger, index);
            next = trigger.every == 0 ? now + 1 : next;
        } else if (isDue && trigger.interrupts) {
            // An entry that a trigger queued is dropped once the trigger no longer holds.
            const auto entry = std::ranges::find(mind.queue, index, &Entry::trigger);
            if (entry != mind.queue.end() && entry->serial != mind.running)
                dequeue(sim, agent, entry->serial);
        }
        // `SharedTriggers` wakes the agent when one of those may hold, but not to drop its entry.
        if (!trigger.isShared || (trigger.interrupts && std::ranges::count(mind.queue, index, &Entry::trigger) > 0))
            next = std::min(next, trigger.nextAfter(now));
    }
    return next;
}

bool mayPauseNow(const Mind& mind) {
    return mind.isRunning() && mind.stack.back().pausesAlways &&
           std::ranges::none_of(mind.stack, &StackFrame::yielding);
}

/// Starts what comes next, passing over the tasks that the agent may not take. Returns false if it must wait a tick.
bool startNext(SimEditor& sim, AgentId agent) {
    for (const Entry* next = nextEntry(sim, agent); next; next = nextEntry(sim, agent)) {
        const ReasonId refusal = next->work ? obstacleOf(sim, agent, taskSearch(sim, *next)) : ReasonId();
        if (!refusal) {
            startEntry(sim, agent, *next);
            break;
        }
        // If the other finds that the task cannot be done, that is this agent's reason too.
        if (refusal == reason::taskTaken && isBeingTried(sim, next->target.object()))
            return false;
        Entry& task = *std::ranges::find(sim.editMind(agent).queue, next->serial, &Entry::serial);
        task.failures = {
            {.reason = refusal, .tick = sim.now(), .subject = task.target, .search = taskSearch(sim, task)}};
        task.failures.back().refused[refusal.index] = 1;
        task.onlySearched = true;
        block(sim, agent, task);
    }
    return true;
}

Tick nextAlarm(const SimEditor& sim, AgentId agent) {
    const Tick now = sim.now();
    const Mind& mind = sim.mind(agent);
    Tick next = std::min(mind.reviewAt, sim.coasting.isOn(agent) ? sim.coasting.endOf(agent) : mind.actionAt);
    if (const std::int64_t stuckAt = std::int64_t{mind.progressAt} + sim.rules.settings.stuckAfter;
        mind.isRunning() && mind.status != Status::Stuck && stuckAt < mind.actionAt)
        next = static_cast<Tick>(std::min<std::int64_t>(next, stuckAt));
    if (mind.isRunning() && !mayPauseNow(mind))
        return next;
    if (mind.isRunning() && mind.enteredAt == now)
        return now + 1;
    if (mind.isRunning())
        next = std::min(next, nextRise(sim, mind));
    for (const Entry& entry : mind.queue)
        if (entry.retryAt > now)
            next = std::min(next, entry.retryAt);
    return next;
}

} // namespace

AgentId addAgent(SimEditor& sim, const AgentSpec& spec) {
    World& world = sim.editWorld();
    const TypeDef& type = sim.rules.types[spec.type];
    const AgentId agent(world.bodies.size());
    Body body{.type = spec.type,
              .at = spec.at,
              .next = spec.at,
              .load = spec.carrying,
              .name = static_cast<std::uint32_t>(world.names.size()),
              .health = {spec.health, 0, world.now},
              .hurt = sim.actor,
              .tool = spec.tool,
              .toolMadeAt = spec.tool ? world.now : 0,
              .skills = {spec.skills.begin(), spec.skills.end()}};
    body.loadMadeAt = spec.carrying.count > 0 && sim.rules.goods[spec.carrying.good].spoilsAfter > 0 ? world.now : 0;
    body.needs.reserve(type.needs.size());
    for (const NeedId need : type.needs) {
        const auto jitter =
            chance(sim.scenario.seed, agent.index, 0, firstJitterThrow + need.index) % (type.jitter + 1);
        const auto given = std::ranges::find(spec.needs, need, &std::pair<NeedId, Level>::first);
        body.needs.push_back(
            {given == spec.needs.end() ? fullNeed - static_cast<Level>(jitter) : given->second, 0, world.now});
    }
    world.bodies.push_back(std::move(body));
    world.names.push(spec.id);
    sim.editMinds().push_back({.since = world.now,
                               .schedule = spec.schedule,
                               .priorities = {spec.priorities.begin(), spec.priorities.end()}});
    sim.awaited.push_back(0);
    sim.editIndex().add(agent, world[agent]);
    sim.editIndex().name(agent, world);
    record(sim, {.what = Change::What::Placed, .subject = agent, .after = spec.type.index});
    book(sim, spec.carrying.good, spec.carrying.count, agent);
    book(sim, spec.tool, spec.tool ? 1 : 0, agent);
    markDanger(sim, agent);
    updateTasks(sim, agent);
    if (!world.locks.empty() || world[spec.at].blocked)
        sim.deferred.closed.push_back(Rect::at(spec.at));
    touch(sim, agent);
    return agent;
}

void removeAgent(SimEditor& sim, AgentId agent) {
    leaveTheColony(sim, agent);
    Body& body = sim.editBody(agent);
    if (const GoodCount load = body.load; load.count > 0) {
        addLoad(sim, agent, load.good, -load.count);
        book(sim, load.good, -load.count, agent);
    }
    if (const GoodId tool = body.tool) {
        setTool(sim, agent, {});
        book(sim, tool, -1, agent);
    }
    body.removed = true;
    record(sim, {.what = Change::What::Removed, .subject = agent, .before = body.type.index});
}

Tick visit(SimEditor& sim, AgentId agent, bool thorough) {
    if (!sim.body(agent).alive())
        return never;
    const Tick now = sim.now();
    Mind& mind = sim.editMind(agent);
    const auto survives = [&] { return mind.reviewAt > now || reviewOrDie(sim, agent); };
    sim.actor = {now, agent.index, Stamp::By::Agent};
    if (thorough)
        mind.reviewAt = now;
    if (!survives())
        return never;

    const Tick nextTest = testTriggers(sim, agent);
    const bool wasEndangered = mind.endangered;
    const std::int32_t wasRunning = mind.running;
    if (mayPauseNow(mind) && shouldYield(sim, agent))
        yield(sim, agent);
    else if (mind.actionAt <= now && !sim.coasting.playsOn(agent))
        advance(sim, agent);
    if (!survives())
        return never;
    const bool mustWait = !mind.isRunning() && !startNext(sim, agent);
    if (!survives())
        return never;

    updateStatus(sim, agent);
    // The next step or unit would end its being stuck.
    if (mind.status != Status::Busy)
        sim.coasting.stop(agent);
    // A trigger's entry is withdrawn, or fires again, in the tick after it stops running.
    const bool triggersStale = mind.endangered != wasEndangered || mind.running != wasRunning;
    return triggersStale || mustWait ? now + 1 : std::max(now + 1, std::min(nextTest, nextAlarm(sim, agent)));
}

void settle(SimEditor& sim) {
    while (!sim.deferred.closed.empty() || !sim.deferred.staleDanger.empty() || !sim.deferred.transformed.empty() ||
           !sim.deferred.departed.empty() || !sim.deferred.touched.empty() || !sim.deferred.newTasks.empty() ||
           sim.deferred.ordersStale) {
        displaceAgents(sim);
        refreshDanger(sim);
        std::vector<Ref> gone(sim.deferred.transformed.begin(), sim.deferred.transformed.end());
        gone.insert(gone.end(), sim.deferred.departed.begin(), sim.deferred.departed.end());
        sim.deferred.transformed.clear();
        sim.deferred.departed.clear();
        if (!gone.empty())
            forgetTargets(sim, std::move(gone));
        for (const ObjectId building : std::exchange(sim.deferred.newTasks, {}))
            offerTask(sim, building);
        if (std::exchange(sim.deferred.ordersStale, false))
            updateStandingOrders(sim);

        std::vector<AgentId> touched = std::exchange(sim.deferred.touched, {});
        std::ranges::sort(touched);
        touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
        for (const AgentId agent : touched) {
            if (sim.body(agent).alive() && reviewOrDie(sim, agent)) {
                updateStatus(sim, agent);
                sim.alarms.set(agent, sim.now() + 1);
            }
        }
    }
}

} // namespace reeve
