// A simulation as a `RunView`.

#include "core/behavior/action.h"
#include "core/behavior/queue.h"

#include <fmt/format.h>

namespace reeve {
namespace {

std::string whoQueued(const SimView& sim, AgentId agent, const Entry& entry) {
    const std::vector<Trigger>& triggers = sim.typeOf(agent).triggers;
    if (entry.trigger >= 0 && entry.trigger < std::ssize(triggers))
        return "the trigger " + spoken(triggers[static_cast<std::size_t>(entry.trigger)].name);
    if (entry.work)
        return fmt::format("priority {} for {}", entry.level, spoken(sim.rules.works[entry.work].name));
    if (entry.queued.by == Stamp::By::Planner)
        return "the brain";
    return entry.queued.by == Stamp::By::Agent ? "one of its states" : "an order";
}

/// What the innermost node acts on.
Ref nodeTarget(const SimView& sim, AgentId agent) {
    const SlotId argument = sim.rules[sim.mind(agent).stack.back().node].argument;
    const Viewpoint view(sim, agent);
    const Ref ref = argument ? view.slot(argument).ref : Ref();
    return ref ? ref : view.slot(slot::target).ref;
}

std::optional<double> progressOf(const Mind& mind, Tick now) {
    const Tick began = mind.record[0];
    const Tick ends = mind.record[1];
    if (ends <= began || now < began || now > ends)
        return std::nullopt;
    return static_cast<double>(now - began) / (ends - began);
}

StateId neglectedState(const Mind& mind) {
    if (const Entry* running = mind.runningEntry(); running && running->rank.priority >= Priority::NeedUrgent)
        return {};
    const auto urgent = std::ranges::find_if(
        mind.queue, [](const Entry& entry) { return entry.need && entry.rank.priority >= Priority::NeedUrgent; });
    return urgent == mind.queue.end() ? StateId() : urgent->state;
}

} // namespace

void SimView::forEachOfType(TypeId type, FunctionRef<void(Ref)> visit) const {
    for (const AgentId agent : index_.agents(type))
        if (body(agent).alive())
            visit(agent);
    index_.forEachNear(type, world_.bounds(), visit);
}

AgentState SimView::agentState(AgentId agent) const {
    const Body& it = body(agent);
    const Mind& own = mind(agent);
    return {.present = !it.removed,
            .status = own.status,
            .reason = own.status == Status::Busy ? ReasonId() : own.reason,
            .state = currentState(*this, agent),
            .since = own.since,
            .type = it.type,
            .at = it.at,
            .next = it.next == it.at ? std::nullopt : std::optional(it.next),
            .stepBegan = it.stepBegan,
            .stepEnds = it.stepEnds};
}

AgentPlan SimView::plan(AgentId agent) const {
    const Mind& own = mind(agent);
    const Entry* blocked = blockedEntryOf(*this, agent);
    const Entry* running = own.runningEntry();
    const Entry* job = blocked && blocked->isJob ? blocked : running && running->work ? running : firstJob(own);
    AgentPlan plan{.workplace = job                              ? job->target.object()
                                : own.reason == reason::noOrders ? ObjectId()
                                                                 : own.lastJob,
                   .neglected = neglectedState(own)};
    if (own.schedule)
        plan.schedule = rules.schedules[own.schedule].name;
    if (!own.isRunning())
        return plan;
    if (const Ref target = nodeTarget(*this, agent); target != Ref(agent) && world_.exists(target))
        plan.target = target;
    if (own.walk.next < own.walk.route.size())
        plan.route = own.walk.rest();
    plan.progress = progressOf(own, now());
    return plan;
}

SmallVector<NodeId, 4> SimView::stack(AgentId agent) const {
    SmallVector<NodeId, 4> nodes;
    for (const StackFrame& frame : mind(agent).stack)
        nodes.push_back(frame.node);
    return nodes;
}

std::vector<QueueEntry> SimView::queue(AgentId agent) const {
    const Mind& own = mind(agent);
    std::vector<QueueEntry> entries;
    entries.reserve(own.queue.size());
    const Entry* next = nextEntry(*this, agent);
    // The verdicts of tasks can change with any step of anybody. To judge all at every tick would cost a hundred runs.
    constexpr Tick tasksEvery = 50;
    for (const Entry& entry : own.queue) {
        QueueEntry& row = entries.emplace_back(
            QueueEntry{entry.state, entry.target, verdictOf(*this, agent, entry, next),
                       reeve::nameOf(entry.rank.priority), rules.categories[entry.rank.category].name, entry.need,
                       entry.need ? std::string() : whoQueued(*this, agent, entry), entry.queued.tick, entry.isJob});
        if (row.verdict.kind == Verdict::Kind::Failed) {
            row.failedAt = failuresOf(own, entry).back().tick;
            row.retryAt = entry.retryAt > now() && entry.retryAt != never ? std::optional(entry.retryAt) : std::nullopt;
        }
        row.onlyTrying = row.verdict.kind == Verdict::Kind::Running && !own.acted;
        // Time alone can change a verdict, and so can the world once the entry is due to be tried again.
        if (!own.allows(entry.rank.category))
            row.staleAt = std::max(own.reviewAt, now() + 1);
        else if (entry.work)
            row.staleAt = std::max(entry.failures.empty() ? 0 : entry.retryAt, now() + tasksEvery);
        else if (!entry.failures.empty())
            row.staleAt = std::max(entry.retryAt, now() + 1);
    }
    return entries;
}

SmallVector<NeedId, 8> SimView::needsOf(AgentId agent) const {
    SmallVector<NeedId, 8> needs(typeOf(agent).needs.begin(), typeOf(agent).needs.end());
    needs.push_back(healthGauge);
    return needs;
}

std::optional<NeedLevel> SimView::need(AgentId agent, NeedId need) const {
    const Gauge* gauge = world_.gaugeOf(agent, need, rules);
    if (!gauge)
        return std::nullopt;
    const auto points = [](Level level) { return static_cast<double>(level) / levelsPerPoint; };
    return NeedLevel{need, gauge->since, points(gauge->level), points(gauge->rate),
                     points(need == healthGauge ? typeOf(agent).health : fullNeed)};
}

std::vector<Hold> SimView::holds(AgentId agent) const {
    std::vector<Hold> held;
    for (const Slot& slot : mind(agent).variables)
        if (slot.claimed)
            for (const Claim& claim : object(slot.ref.object()).claims)
                if (claim.agent == agent)
                    held.push_back({slot.ref.object(), claim.since});
    return held;
}

std::optional<SearchRecord> SimView::lastSearch(AgentId agent) const {
    const Mind& own = mind(agent);
    if (!own.isRunning())
        return std::nullopt;
    SearchRecord record{now(), own.stack.back().node};
    const Node& node = rules[record.node];
    std::optional<Search> search;
    if (!own.failures.empty() && own.failures.back().tick == now() && own.failures.back().node == record.node) {
        search = own.failures.back().search;
    } else if (node.isFind()) {
        const Viewpoint eyes(*this, agent);
        record.chosen = eyes.slot(node.argument ? node.argument : slot::target).ref;
        if (const std::vector<Search> asked = node.action->searches(*this, agent, eyes.job()); !asked.empty())
            search = asked.back();
    }
    if (!search)
        return record.chosen ? std::optional(record) : std::nullopt;
    const Survey found = survey(*this, agent, *search, [&](Ref ref, ReasonId refusal) {
        record.candidates.push_back({ref, refusal});
    });
    for (std::size_t filter = 0; filter < found.refused.size(); ++filter)
        if (found.refused[filter] > 0)
            record.refused.emplace_back(ReasonId(filter), found.refused[filter]);
    return record;
}

void SimView::forEachFailure(AgentId agent, FunctionRef<void(NodeId, ReasonId)> visit) const {
    for (const Failure& failure : mind(agent).failures)
        if (failure.tick == now())
            visit(failure.node, failure.reason);
    for (const Entry& entry : mind(agent).queue)
        for (const Failure& failure : entry.failures)
            visit(failure.node, failure.reason);
}

ObjectState SimView::objectState(ObjectId id) const {
    const Object& it = object(id);
    return {!it.removed, it.type, {}, it.area, it.radius, it.capacity};
}

GoodAmounts SimView::goods(Ref holder) const {
    GoodAmounts amounts;
    if (holder.object())
        for (const GoodCount& each : object(holder.object()).stock)
            amounts.push_back({each.good, static_cast<double>(each.count)});
    else if (const GoodCount load = body(holder.agent()).load; load.count > 0)
        amounts.push_back({load.good, static_cast<double>(load.count)});
    if (const GoodId tool = holder.agent() ? body(holder.agent()).tool : GoodId()) {
        if (amounts.empty() || amounts.front().good != tool)
            amounts.push_back({tool, 0});
        ++amounts.back().units;
    }
    return amounts;
}

std::vector<AgentId> SimView::agentsIn(Rect area) const {
    std::vector<AgentId> found = index_.agentsIn(area, world_);
    std::erase_if(found, [&](AgentId agent) { return body(agent).removed; });
    std::ranges::sort(found);
    return found;
}

std::vector<ObjectId> SimView::objectsIn(Rect area, int step) const {
    std::vector<ObjectId> found;
    for (int y = area.min.y; step > 1 && y <= area.max.y; y += step)
        for (int x = area.min.x; x <= area.max.x; x += step)
            if (const ObjectId id = world_[Pos(x, y)].object)
                found.push_back(id);
    for (std::size_t type = 0; step == 1 && type < rules.types.size(); ++type)
        index_.forEachNear(TypeId(type), area, [&](ObjectId id) {
            if (overlap(object(id).area, area))
                found.push_back(id);
        });
    return found;
}

} // namespace reeve
