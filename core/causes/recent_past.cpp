#include "core/causes/recent_past.h"

#include "core/behavior/viewpoint.h"

namespace reeve::explain {
namespace {

EntryStatus statusOf(const SimView& sim, AgentId agent, const Entry& entry) {
    using enum EntryStatus::Kind;
    const Mind& mind = sim.mind(agent);
    const Verdict verdict = verdictOf(sim, agent, entry);
    const Entry* running = mind.runningEntry();
    if (verdict.kind == Verdict::Kind::Failed)
        return {Failed, entry.rank, verdict.reason, {}, failuresOf(mind, entry).back().lacking};
    if (verdict.kind == Verdict::Kind::NotAllowed)
        return {NotAllowed, entry.rank, verdict.reason};
    if (verdict.kind == Verdict::Kind::Running || !running)
        return {mind.status == Status::Stuck ? Stuck : Running, entry.rank};
    const bool yields = givesWay(sim, mind, *running, entry);
    return {yields ? AwaitsPause : Outranked, entry.rank, {}, running->state};
}

void noteEnding(NodeRecord::Ending& ending, const std::vector<Edge>& edges, const Event& event, const SimView& sim) {
    ending.tick = event.tick;
    ending.taken.resize(edges.size() + 1, -1);
    ending.taken[event.amount] = event.tick;
    if (edges.empty() || !edges.front().guard)
        return;
    ending.readings.resize(edges.size());
    for (std::size_t index = 0; index < edges.size(); ++index)
        if (edges[index].guard)
            edges[index].guard->read(Viewpoint(sim, event.agent), ending.readings[index]);
    const Mind& mind = sim.mind(event.agent);
    ending.variables.clear();
    for (std::size_t slot = mind.stack.back().firstSlot; slot < mind.variables.size(); ++slot)
        ending.variables.push_back(mind.variables[slot].ref);
}

} // namespace

EventKinds RecentPast::wanted() const {
    return queueEvents | eventKinds(EventKind::Enter, EventKind::Leave, EventKind::Failed, EventKind::Stock);
}

void RecentPast::on(const Event& event, const RunView& view) {
    if (event.kind == EventKind::Stock)
        noteStock(event, *view.sim());
    else if ((eventKinds(event.kind) & queueEvents) == 0)
        noteNode(event, *view.sim());
    else
        AgentListener::on(event, view);
}

void RecentPast::noteNode(const Event& event, const SimView& sim) {
    const Mind& mind = sim.mind(event.agent);
    NodeRecord& record = itemFor(agents_, event.agent).nodes[mind.runningEntry()->state][event.node];
    if (event.kind == EventKind::Enter)
        record.entered = {event.tick, record.entered[0], record.entered[1]};
    else if (event.kind == EventKind::Failed)
        record.lastFailure = mind.failures.back();
    else if (event.ending == Ending::Success)
        noteEnding(record.success, sim.rules[event.node].onSuccess, event, sim);
    else if (event.ending == Ending::Fail)
        noteEnding(record.failure, sim.rules[event.node].onFailure, event, sim);
}

void RecentPast::noteStock(const Event& event, const SimView& sim) {
    const ObjectId object = event.subject.object();
    const Stamp::By by = sim.object(object).stocked.by;
    if (by != Stamp::By::Agent && by != Stamp::By::Recipe)
        return;
    FlowRecord& record = flows_[{object, event.good, event.agent, event.units > 0}];
    record.last = {object, event.good, event.agent, event.units > 0, 0, event.tick};
    if (const Entry* entry = event.agent ? sim.mind(event.agent).runningEntry() : nullptr) {
        const Mind& mind = sim.mind(event.agent);
        record.last.state = entry->state;
        record.last.target = entry->target;
        record.last.node = mind.isRunning() ? mind.stack.front().node : NodeId();
    }
    // What happened in the tick at which it starts to listen is not heard, so an hour begins one tick later.
    const Tick hour = (event.tick - 1) / ticksPerHour * ticksPerHour;
    std::erase_if(record.hours, [&](const auto& each) { return each.first < startFor(event.tick, day_); });
    if (record.hours.empty() || record.hours.back().first != hour)
        record.hours.emplace_back(hour, 0);
    record.hours.back().second += std::abs(static_cast<std::int64_t>(event.units));
}

Tick RecentPast::look(AgentId agent, const RunView& view) {
    const SimView& sim = *view.sim();
    const Mind& mind = sim.mind(agent);
    std::vector<EntryRecord>& records = itemFor(agents_, agent).entries;
    const auto isOf = [](const EntryRecord& record, const Entry& entry) {
        return record.state == entry.state && record.target == entry.target;
    };
    for (const Entry& entry : mind.queue)
        if (std::ranges::none_of(records, [&](const EntryRecord& record) { return isOf(record, entry); }))
            records.push_back({entry.state, entry.target});
    for (EntryRecord& record : records) {
        const auto entry = std::ranges::find_if(mind.queue, [&](const Entry& each) { return isOf(record, each); });
        const EntryStatus status = entry == mind.queue.end() ? EntryStatus() : statusOf(sim, agent, *entry);
        while (record.spells.size() > 1 && record.spells[1].first <= startFor(sim.now(), day_))
            record.spells.pop_front();
        // A try that has not got anywhere yet does not end a hold-up.
        const bool isRetry = mind.status == Status::Idle && status.kind == EntryStatus::Kind::Running;
        if (!record.spells.empty() && (record.spells.back().second == status ||
                                       (isRetry && record.spells.back().second.kind == EntryStatus::Kind::Failed)))
            continue;
        record.spells.emplace_back(sim.now(), status);
        if (entry == mind.queue.end())
            continue;
        std::erase_if(record.details, [&](const TimeSpent& each) { return each.status == status; });
        // Member by member, as g++ 12 can zero a conditional value in a braced list.
        TimeSpent& details = record.details.emplace_back();
        details.status = status;
        details.obstacle = obstacleOf(sim, agent, *entry);
        if (status.behind)
            details.ahead = *mind.runningEntry();
    }
    std::erase_if(records, [](const EntryRecord& record) {
        return record.spells.size() == 1 && record.spells[0].second.kind == EntryStatus::Kind::Absent;
    });
    // While another runs, a failed entry can come to be merely waiting its turn, with no event.
    Tick next = never;
    for (const Entry& entry : mind.queue)
        if (!entry.failures.empty() && (entry.retryAt > sim.now() || mind.isRunning()))
            next = std::min(next, mind.isRunning() ? sim.now() + ticksPerMinute : entry.retryAt);
    return next;
}

std::vector<TimeSpent> RecentPast::timeSpent(AgentId agent, StateId state, Ref target, Tick from, Tick now) const {
    std::vector<TimeSpent> spent;
    if (agent.index >= agents_.size())
        return spent;
    from = std::max(from, startFor(now, day_));
    for (const EntryRecord& record : agents_[agent.index].entries) {
        if (record.state != state || record.target != target)
            continue;
        spent = record.details;
        for (std::size_t index = 0; index < record.spells.size(); ++index) {
            const auto& [began, status] = record.spells[index];
            const Tick ended = index + 1 < record.spells.size() ? record.spells[index + 1].first : now;
            if (const auto found = std::ranges::find(spent, status, &TimeSpent::status); found != spent.end()) {
                found->ticks += std::max(0, ended - std::max(began, from));
                found->until = ended;
            }
        }
    }
    std::erase_if(spent, [](const TimeSpent& each) { return each.ticks == 0; });
    std::ranges::sort(spent, {}, [](const TimeSpent& each) {
        const EntryStatus& it = each.status;
        return std::tuple(-each.ticks, it.kind, it.reason, it.behind, it.lacking, it.rank.priority, it.rank.category);
    });
    return spent;
}

std::int64_t RecentPast::ticksBlocked(StateId state, Ref target, Tick now) const {
    std::int64_t ticks = 0;
    for (AgentId agent(0); agent.index < agents_.size(); ++agent.index)
        for (const TimeSpent& spent : timeSpent(agent, state, target, 0, now))
            ticks += spent.status.kind == EntryStatus::Kind::Failed ? spent.ticks : 0;
    return ticks;
}

const std::map<NodeId, NodeRecord>& RecentPast::nodes(AgentId agent, StateId state) const {
    static const std::map<NodeId, NodeRecord> none;
    return agent.index < agents_.size() && agents_[agent.index].nodes.contains(state)
               ? agents_[agent.index].nodes.at(state)
               : none;
}

std::vector<Flow> RecentPast::flows(Tick now, FunctionRef<bool(const Flow&)> accept, ObjectId only) const {
    std::vector<Flow> found;
    for (auto each = only ? flows_.lower_bound({only, GoodId(0), AgentId(0), false}) : flows_.begin();
         each != flows_.end(); ++each) {
        const FlowRecord& record = each->second;
        if (only && record.last.object != only)
            break;
        if (record.last.tick <= startFor(now, day_) || !accept(record.last))
            continue;
        Flow& flow = found.emplace_back(record.last);
        for (const auto& [hour, units] : record.hours)
            flow.units += hour >= startFor(now, day_) ? units : 0;
    }
    return found;
}

} // namespace reeve::explain
