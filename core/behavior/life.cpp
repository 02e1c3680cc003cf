#include "core/behavior/life.h"

#include "core/base/hash.h"
#include "core/behavior/danger.h"
#include "core/behavior/edits.h"
#include "core/behavior/jobs.h"
#include "core/behavior/queue.h"
#include "core/behavior/runner.h"
#include "core/behavior/viewpoint.h"
#include "core/behavior/vitals.h"
#include "core/scenario/guard.h"

namespace reeve {
namespace {

constexpr std::uint32_t firstJitterThrow = 100;

void setStatus(Stage& stage, AgentId agent, Status status, ReasonId reason) {
    Mind& mind = stage.editMind(agent);
    if (mind.status == status && mind.reason == reason)
        return;
    if (mind.status != status)
        mind.since = stage.now();
    mind.status = status;
    mind.reason = reason;
    constexpr std::array kinds{EventKind::Busy, EventKind::Idle, EventKind::Stuck, EventKind::Death};
    stage.announce({.kind = kinds[static_cast<std::size_t>(status)], .agent = agent, .reason = reason});
}

ReasonId idleReason(const Stage& stage, AgentId agent) {
    if (const Failure* failure = failureOf(stage, agent))
        return failure->reason;
    const ReasonId forbidden = permissionOf(stage, agent, category::work).reason;
    return forbidden ? forbidden : stage.mind(agent).jobEnding;
}

void updateStatus(Stage& stage, AgentId agent) {
    Mind& mind = stage.editMind(agent);
    if (mind.isRunning() && stage.now() - mind.progressAt >= stage.rules.settings.stuckAfter)
        return setStatus(stage, agent, Status::Stuck,
                         mind.failures.empty() ? reason::looping : mind.failures.back().reason);
    if (mind.isRunning() && (mind.acted || mind.status != Status::Idle))
        return setStatus(stage, agent, Status::Busy, {});
    const bool tries = mind.isRunning() || nextEntry(stage, agent);
    if (tries && mind.status != Status::Idle)
        return setStatus(stage, agent, Status::Busy, {});
    if (mind.status != Status::Idle) {
        mind.status = Status::Idle;
        mind.since = stage.now();
        mind.reason = {};
    }
    // While a try is under way that has not failed yet, the old reason stands.
    if (!tries || !mind.reason || failureOf(stage, agent))
        setStatus(stage, agent, Status::Idle, idleReason(stage, agent));
}

void leaveTheColony(Stage& stage, AgentId agent) {
    Mind& mind = stage.editMind(agent);
    endState(stage, agent, Ending::Interrupt);
    if (const auto job = std::ranges::find_if(mind.queue, &Entry::isJob); job != mind.queue.end()) {
        mind.lastJob = job->target.object();
        mind.jobEnded = stage.actor;
    }
    while (!mind.queue.empty())
        dequeue(stage, agent, mind.queue.back().serial);
    freezeGauges(stage, agent);
    loseRetained(stage, agent);
    markDanger(stage, agent);
    stage.departed.push_back(agent);
}

/// Returns whether the agent still lives.
bool reviewOrDie(Stage& stage, AgentId agent) {
    if (review(stage, agent))
        return true;
    leaveTheColony(stage, agent);
    dropLoad(stage, agent);
    stage.editBody(agent).dead = true;
    record(stage, {.what = Change::What::Death, .subject = agent});
    setStatus(stage, agent, Status::Dead, reason::dead);
    return false;
}

bool mayInterrupt(const Entry& entry, const Entry* running) {
    if (!running || entry.rank.priority != running->rank.priority)
        return !running || entry.rank.priority > running->rank.priority;
    return running->trigger < 0 || entry.trigger < running->trigger;
}

void fire(Stage& stage, AgentId agent, const Trigger& trigger, int index) {
    Mind& mind = stage.editMind(agent);
    const auto queued = std::ranges::find_if(
        mind.queue, [&](const Entry& each) { return each.state == trigger.state && !each.target; });
    Entry* entry = queued == mind.queue.end() ? nullptr : &*queued;
    if (!entry || trigger.rank.priority > entry->rank.priority) {
        entry = &enqueue(stage, agent, trigger.state, {}, trigger.rank);
        entry->trigger = static_cast<std::int16_t>(index);
    }
    if (!trigger.interrupts || entry->serial == mind.running || entry->retryAt > stage.now() ||
        !mind.allows(entry->rank.category) || !mayInterrupt(*entry, mind.runningEntry()))
        return;
    const Entry* first = nextEntry(stage, agent);
    if (first != entry && !mayInterrupt(*entry, first))
        return;
    const std::int32_t serial = entry->serial;
    endState(stage, agent, Ending::Interrupt);
    promote(stage, agent, serial);
}

/// Returns when the triggers must next be tested.
Tick testTriggers(Stage& stage, AgentId agent) {
    const std::vector<Trigger>& triggers = stage.typeOf(agent).triggers;
    const Mind& mind = stage.mind(agent);
    const Tick now = stage.now();
    Tick next = never;
    for (int index = 0; index < std::ssize(triggers); ++index) {
        const Trigger& trigger = triggers[index];
        if (trigger.every > 0)
            next = std::min(next, now + trigger.every - (now - 1) % trigger.every);
        if (trigger.every > 0 && (now - 1) % trigger.every != 0)
            continue;
        if (trigger.when->holds(Viewpoint(stage, agent))) {
            fire(stage, agent, trigger, index);
            next = trigger.every == 0 ? now + 1 : next;
        } else if (trigger.interrupts) {
            // A reflex whose cause has passed is not kept for later.
            const auto entry = std::ranges::find(mind.queue, index, &Entry::trigger);
            if (entry != mind.queue.end() && entry->serial != mind.running)
                dequeue(stage, agent, entry->serial);
        }
    }
    return next;
}

bool mayPauseNow(const Mind& mind) {
    return mind.isRunning() && mind.stack.back().pausesAlways &&
           std::ranges::none_of(mind.stack, &StackFrame::yielding);
}

Tick nextAlarm(const Stage& stage, const Mind& mind) {
    const Tick now = stage.now();
    Tick next = std::min(mind.reviewAt, mind.actionAt);
    if (mind.isRunning() && mind.status != Status::Stuck)
        next = static_cast<Tick>(
            std::min<std::int64_t>(next, std::int64_t{mind.progressAt} + stage.rules.settings.stuckAfter));
    if (mind.isRunning() && !mayPauseNow(mind))
        return next;
    if (mind.isRunning() && mind.enteredAt == now)
        return now + 1;
    for (const Entry& entry : mind.queue)
        if (entry.retryAt > now)
            next = std::min(next, entry.retryAt);
    return next;
}

} // namespace

AgentId addAgent(Stage& stage, const AgentSpec& spec) {
    World& world = stage.editWorld();
    const TypeDef& type = stage.rules.types[spec.type];
    const AgentId agent(world.bodies.size());
    Body body{.type = spec.type,
              .at = spec.at,
              .next = spec.at,
              .load = spec.carrying,
              .name = static_cast<std::uint32_t>(world.names.size()),
              .health = {spec.health, 0, world.now},
              .hurt = stage.actor};
    body.needs.reserve(type.needs.size());
    for (const NeedId need : type.needs) {
        const auto jitter =
            chance(stage.scenario.seed, agent.index, 0, firstJitterThrow + need.index) % (type.jitter + 1);
        const auto given = std::ranges::find(spec.needs, need, &std::pair<NeedId, Level>::first);
        body.needs.push_back(
            {given == spec.needs.end() ? fullNeed - static_cast<Level>(jitter) : given->second, 0, world.now});
    }
    world.bodies.push_back(std::move(body));
    world.names.push(spec.id);
    stage.editMinds().push_back({.since = world.now, .schedule = spec.schedule});
    stage.awaited.push_back(0);
    stage.editIndex().add(agent, spec.type);
    stage.editIndex().name(agent, world);
    record(stage, {.what = Change::What::Placed, .subject = agent, .after = spec.type.index});
    book(stage, spec.carrying.good, spec.carrying.count, agent);
    markDanger(stage, agent);
    touch(stage, agent);
    return agent;
}

void removeAgent(Stage& stage, AgentId agent) {
    leaveTheColony(stage, agent);
    Body& body = stage.editBody(agent);
    if (const GoodCount load = body.load; load.count > 0) {
        addLoad(stage, agent, load.good, -load.count);
        book(stage, load.good, -load.count, agent);
    }
    body.removed = true;
    record(stage, {.what = Change::What::Removed, .subject = agent, .before = body.type.index});
}

Tick visit(Stage& stage, AgentId agent, bool thorough) {
    if (!stage.body(agent).alive())
        return never;
    const Tick now = stage.now();
    Mind& mind = stage.editMind(agent);
    const auto survives = [&] { return mind.reviewAt > now || reviewOrDie(stage, agent); };
    stage.actor = {now, agent.index, Stamp::By::Agent};
    if (thorough)
        mind.reviewAt = now;
    if (!survives())
        return never;

    const Tick nextTest = testTriggers(stage, agent);
    const bool wasEndangered = mind.endangered;
    const std::int32_t wasRunning = mind.running;
    if (mayPauseNow(mind) && shouldYield(stage, agent))
        yield(stage, agent);
    else if (mind.actionAt <= now)
        advance(stage, agent);
    if (!survives())
        return never;
    if (const Entry* entry = mind.isRunning() ? nullptr : nextEntry(stage, agent))
        startEntry(stage, agent, *entry);
    if (!survives())
        return never;

    updateStatus(stage, agent);
    // A trigger's entry is withdrawn, or fires again, in the tick after it stops running.
    const bool triggersStale = mind.endangered != wasEndangered || mind.running != wasRunning;
    return triggersStale ? now + 1 : std::max(now + 1, std::min(nextTest, nextAlarm(stage, mind)));
}

void settle(Stage& stage) {
    while (stage.tilesClosed || !stage.staleDanger.empty() || !stage.transformed.empty() || !stage.departed.empty() ||
           !stage.touched.empty()) {
        if (std::exchange(stage.tilesClosed, false))
            displaceAgents(stage);
        refreshDanger(stage);
        std::vector<Ref> gone(stage.transformed.begin(), stage.transformed.end());
        gone.insert(gone.end(), stage.departed.begin(), stage.departed.end());
        stage.transformed.clear();
        stage.departed.clear();
        if (!gone.empty())
            forgetTargets(stage, std::move(gone));

        std::vector<AgentId> touched = std::exchange(stage.touched, {});
        std::ranges::sort(touched);
        touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
        for (const AgentId agent : touched) {
            if (stage.body(agent).alive() && reviewOrDie(stage, agent)) {
                updateStatus(stage, agent);
                stage.alarms.set(agent, stage.now() + 1);
            }
        }
    }
}

} // namespace reeve
