#include "core/flow/use_meter.h"

#include "core/behavior/sim_view.h"
#include "core/obstacles/state_graph.h"

namespace reeve::flow {
namespace {

/// Where a wait for this reason is counted. Null if it is no wait for an object.
double ObjectUse::*columnOf(ReasonId why) {
    return why == reason::occupied || why == reason::reserved        ? &ObjectUse::waited
           : why == reason::depleted || why == reason::missingInputs ? &ObjectUse::waitedEmpty
           : why == reason::destinationFull                          ? &ObjectUse::waitedFull
                                                                     : nullptr;
}

/// The object that a step uses, as opposed to looks for or walks to.
ObjectId usedBy(const Event& entered, const RunView& view) {
    const ObjectId object = entered.subject.object();
    if (!object || !view.sim())
        return object;
    const Node& node = view.rules[entered.node];
    if (const Recipe* recipe = view.sim()->typeOf(object).firstRecipe(); recipe && recipe->worked)
        return explain::isAction(node, "work") ? object : ObjectId();
    return node.action && !node.isFind() && !explain::isAction(node, "plan_route") ? object : ObjectId();
}

} // namespace

EventKinds UseMeter::wanted() const {
    return queueEvents | eventKinds(EventKind::Enter, EventKind::Failed, EventKind::Claim, EventKind::Stock);
}

void UseMeter::on(const Event& event, const RunView& view) {
    const ObjectId object = event.subject.object();
    switch (event.kind) {
    case EventKind::Enter:
        return actOn(event.agent, usedBy(event, view));
    case EventKind::Claim:
        // In a simulation a claim may be on goods only, and its seats are read from the object.
        if (!view.sim())
            return setUser(object, event.agent, event.amount == 1);
        [[fallthrough]];
    case EventKind::Stock:
        changed_.insert(object);
        return;
    case EventKind::Change:
        if (object)
            changed_.insert(object);
        else if (!view.agentState(event.agent).alive())
            actOn(event.agent, {});
        break;
    case EventKind::End:
    case EventKind::Idle:
    case EventKind::Death:
        actOn(event.agent, {});
        break;
    case EventKind::Failed:
        noteFailure(event, view);
        break;
    default:
        break;
    }
    AgentListener::on(event, view);
}

void UseMeter::setUser(ObjectId object, AgentId agent, bool isUser) {
    if (!object)
        return;
    std::multiset<AgentId>& users = objects_[object].users;
    isUser ? void(users.insert(agent)) : void(users.extract(agent));
    changed_.insert(object);
}

void UseMeter::actOn(AgentId id, ObjectId object) {
    if (const ObjectId before = std::exchange(itemFor(agents_, id).actsOn, object); before != object) {
        setUser(before, id, false);
        setUser(object, id, true);
    }
}

void UseMeter::noteFailure(const Event& event, const RunView& view) {
    Agent& agent = itemFor(agents_, event.agent);
    settle(agent, view.now());
    const Entry* running = view.sim() ? view.sim()->mind(event.agent).runningEntry() : nullptr;
    Wait wait{running       ? running->state
              : event.state ? event.state
                            : view.agentState(event.agent).state,
              running ? running->target : Ref(), event.reason};
    std::erase_if(agent.waits, [&](const Wait& old) { return old.state == wait.state && old.target == wait.target; });
    if (!columnOf(event.reason))
        return;
    if (const std::optional<SearchRecord> search = view.lastSearch(event.agent); search && search->tick == view.now())
        for (const auto& [candidate, refusal] : search->candidates)
            if (refusal == event.reason && candidate.object())
                wait.objects.push_back(candidate.object());
    if (wait.objects.empty() && event.subject.object())
        wait.objects.push_back(event.subject.object());
    agent.waits.push_back(std::move(wait));
}

void UseMeter::settle(Agent& agent, Tick now) {
    const double ticks = ticksSince(std::exchange(agent.since, now), now);
    if (ticks == 0)
        return;
    for (const Wait& wait : agent.waits)
        if (wait.isOn)
            for (const ObjectId object : wait.objects)
                objects_[object].use.*columnOf(wait.reason) += ticks / static_cast<double>(wait.objects.size());
    if (agent.offWork)
        needsInWorkHours_[*agent.offWork] += ticks;
}

Tick UseMeter::look(AgentId id, const RunView& view) {
    Agent& agent = itemFor(agents_, id);
    settle(agent, view.now());
    const AgentState state = view.agentState(id);
    const std::vector<QueueEntry> queue = agent.waits.empty() ? std::vector<QueueEntry>() : view.queue(id);
    Tick next = never;
    bool waitsForJob = false;
    for (Wait& wait : agent.waits) {
        const auto entry = std::ranges::find_if(queue, [&](const QueueEntry& each) {
            return each.state == wait.state && (!view.sim() || each.target == wait.target);
        });
        const bool isIdleForIt = state.isIdleOrStuck() && state.state == wait.state && state.reason == wait.reason;
        // A need waits while the agent does something else, but a second job does not.
        wait.isOn = state.alive() && (entry == queue.end() ? isIdleForIt
                                                           : entry->verdict.kind == Verdict::Kind::Failed &&
                                                                 (!entry->isJob || isIdleForIt));
        // Several tasks may fail alike, but the time is lost once.
        if (wait.isOn && entry != queue.end() && entry->isJob)
            wait.isOn = !std::exchange(waitsForJob, true);
        next = wait.isOn && entry != queue.end() ? std::min(next, entry->staleAt) : next;
    }
    agent.offWork.reset();
    const Mind* mind = view.sim() && state.alive() && state.status != Status::Idle ? &view.sim()->mind(id) : nullptr;
    if (mind && mind->runningEntry() && mind->runningEntry()->need) {
        const Schedule* schedule = mind->schedule ? &view.rules.schedules[mind->schedule] : nullptr;
        if (!schedule || (schedule->allowedAt(view.clock.timeOfDay(view.now())) & setOf(category::work)) != 0)
            agent.offWork = {view.rules.types[state.type].name, view.rules.schedules.nameOf(mind->schedule)};
        next = schedule ? std::min(next, view.now() + schedule->untilChange(view.clock, view.now())) : next;
    }
    return next;
}

void UseMeter::settle(ObjectId id, const RunView& view) {
    Object& object = objects_[id];
    const double ticks = ticksSince(std::exchange(object.since, view.now()), view.now());
    object.presentFor += object.isPresent ? ticks : 0;
    object.use.busy += object.share * ticks;
    object.use.used += object.heads * ticks;

    const ObjectState state = view.objectState(id);
    // The work on a site is not use of what it became.
    if (state.type && object.type && state.type != object.type) {
        former_[{id, object.type}] = object;
        const Object before = std::exchange(former_[{id, state.type}], {});
        object.use = before.use;
        object.presentFor = before.presentFor;
    }
    object.type = state.type;
    object.isPresent = state.present;
    object.heads = static_cast<double>(std::set(object.users.begin(), object.users.end()).size());
    double seats = 1;
    if (const SimView* sim = view.sim()) {
        const TypeDef& type = sim->typeOf(id);
        if (type.firstRecipe() && !type.firstRecipe()->worked) {
            object.heads = sim->object(id).readyAt != never ? 1 : 0;
        } else if (type.users > 0 && !type.firstRecipe()) {
            const auto claimed = std::ranges::count(sim->object(id).claims, true, &Claim::seat);
            object.heads = std::max(object.heads, static_cast<double>(claimed));
            seats = type.users;
        }
    }
    object.heads = object.isPresent ? object.heads : 0;
    object.share = std::min(1.0, object.heads / seats);
}

ObjectUse UseMeter::rowOf(ObjectId id, const Object& object, const RunView& view) {
    ObjectUse use = object.use;
    use.id = view.nameOf(id);
    use.type = view.rules.types[object.type].name;
    use.busy /= std::max(1.0, object.presentFor);
    return use;
}

Tick UseMeter::endTick(const RunView& view) {
    for (const ObjectId id : std::exchange(changed_, {}))
        settle(id, view);
    return AgentListener::endTick(view);
}

void UseMeter::finish(const RunView& view, Flow& flow) {
    for (Agent& agent : agents_)
        settle(agent, view.now());
    flow.needsInWorkHours = needsInWorkHours_;
    for (const auto& [key, object] : former_)
        if (object.isUsed())
            flow.objects.push_back(rowOf(key.first, object, view));
    for (auto& [id, object] : objects_) {
        settle(id, view);
        const ObjectState state = view.objectState(id);
        const bool isScenery = view.sim() ? view.sim()->object(id).fromGlyph : state.present && !view.isStore(state);
        if (state.type && (object.isUsed() || (state.present && !isScenery)))
            flow.objects.emplace_back(rowOf(id, object, view)).area = state.present ? state.area : std::nullopt;
    }
}

} // namespace reeve::flow
