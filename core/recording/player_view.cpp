// A recording's moment as a `RunView`.

#include "core/recording/player.h"

namespace reeve::recording {

std::string Player::nameOf(Ref ref) const {
    if (ref.isTile())
        return '(' + std::to_string(ref.tile().x) + ", " + std::to_string(ref.tile().y) + ')';
    return catalog().names[ref.agent() ? record(ref.agent()).name : ref.object() ? record(ref.object()).name : Name()];
}

Ref Player::find(const std::string& id) const {
    const Name name = catalog().names.find(id);
    // An agent also answers to the ids that it will take later.
    Name known = name;
    while (known && !agentNamed(known))
        known = catalog().earlierId(known);
    if (const AgentId agent = agentNamed(known); agent && record(agent).state.present)
        return agent;
    const ObjectId object = name.index < moment_.objectNamed.size() ? moment_.objectNamed[name.index] : ObjectId();
    return object && record(object).state.present ? object : ObjectId();
}

Tick Player::removedAt(const std::string& id) const {
    const Name name = catalog().names.find(id);
    const ObjectId object = name.index < moment_.objectNamed.size() ? moment_.objectNamed[name.index] : ObjectId();
    return agentNamed(name) ? record(agentNamed(name)).removedAt
           : object         ? record(object).removedAt.value_or(now())
                            : now();
}

void Player::forEachOfType(TypeId type, FunctionRef<void(Ref)> visit) const {
    for (AgentId id(0); id.index < agentCount(); ++id.index)
        if (record(id).state.type == type && agentState(id).alive())
            visit(id);
    for (ObjectId id(0); id.index < objectCount(); ++id.index)
        if (const ObjectState& it = record(id).state;
            it.type == type && it.present && (!team_ || it.team == team_ || !isStore(it)))
            visit(id);
}

AgentState Player::agentState(AgentId agent) const {
    AgentState state = record(agent).state;
    state.present = state.present && (!team_ || state.team == team_);
    if (state.next && now() >= state.stepEnds)
        state.at = std::exchange(state.next, std::nullopt);
    return state;
}

AgentPlan Player::plan(AgentId id) const {
    const AgentRecord& agent = record(id);
    AgentPlan plan{.schedule = catalog().names[agent.schedule], .target = agent.target};
    for (const AgentRecord::Level& level : agent.stack)
        plan.target = level.target ? level.target : plan.target;
    if (!agent.queue && agent.state.status == Status::Idle && agent.setback && agent.setback->failure)
        plan.target = agent.setback->failure->target;
    if (agentState(id).next)
        plan.route = agent.route;
    bool runsUrgently = false;
    bool foundReason = false;
    for (const QueueEntry& entry : agent.queue ? std::span(*agent.queue) : std::span<const QueueEntry>()) {
        const bool isReason = entry.verdict.kind == Verdict::Kind::Failed &&
                              entry.verdict.reason == agent.state.reason && !std::exchange(foundReason, true);
        if (entry.isJob && (isReason || !plan.workplace))
            plan.workplace = entry.target.object();
        const bool urgent = entry.priority == "need_urgent" || entry.priority == "highest";
        runsUrgently = runsUrgently || (urgent && entry.state == agent.running);
        plan.neglected = urgent && entry.need && !plan.neglected ? entry.state : plan.neglected;
    }
    plan.neglected = runsUrgently ? StateId() : plan.neglected;
    return plan;
}

SmallVector<NodeId, 4> Player::stack(AgentId agent) const {
    SmallVector<NodeId, 4> nodes;
    for (const AgentRecord::Level& level : record(agent).stack)
        nodes.push_back(level.node);
    return nodes;
}

std::vector<QueueEntry> Player::queue(AgentId id) const {
    const AgentRecord& agent = record(id);
    std::vector<QueueEntry> entries = agent.queue && agent.state.alive() ? *agent.queue : std::vector<QueueEntry>();
    // With no word on which entry runs, it is the first of the state that does.
    const auto first = std::ranges::find(entries, agent.running, &QueueEntry::state);
    const auto running =
        agent.current >= 0 && agent.current < std::ssize(entries) ? entries.begin() + agent.current : first;
    if (running != entries.end() && running->verdict.kind == Verdict::Kind::Unknown && !running->verdict.reason &&
        agent.state.status != Status::Idle)
        running->verdict.kind = Verdict::Kind::Running;
    for (QueueEntry& entry : entries) {
        // The game has not written its queue again since the state ended.
        if (entry.verdict.kind == Verdict::Kind::Running && agent.state.status == Status::Idle &&
            !catalog().header.explicitStatus)
            entry.verdict.kind = Verdict::Kind::Unknown;
        entry.retryAt = entry.retryAt > now() ? entry.retryAt : std::nullopt;
        entry.verdict.until = entry.verdict.until > now() ? entry.verdict.until : std::nullopt;
    }
    return entries;
}

SmallVector<NeedId, 8> Player::needsOf(AgentId agent) const {
    SmallVector<NeedId, 8> needs;
    for (const NeedLevel& level : record(agent).needs)
        needs.push_back(level.need);
    return needs;
}

std::optional<NeedLevel> Player::need(AgentId agent, NeedId need) const {
    const std::vector<NeedLevel>& needs = record(agent).needs;
    const auto found = std::ranges::find(needs, need, &NeedLevel::need);
    return found == needs.end() ? std::nullopt : std::optional(*found);
}

std::optional<SearchRecord> Player::lastSearch(AgentId id) const {
    const AgentRecord& agent = record(id);
    if (!agent.searches)
        return std::nullopt;
    // Of an idle agent, the search that ended its work matters more than one on its way home.
    const FailureNote* failure = agent.setback ? agent.setback->failure.get() : nullptr;
    const bool isIdleSince = agent.state.status == Status::Idle && agent.searches->back().tick <= agent.state.since;
    return isIdleSince && failure && !failure->searches.empty() ? failure->searches.back() : agent.searches->back();
}

void Player::forEachFailure(AgentId id, FunctionRef<void(NodeId, ReasonId)> visit) const {
    const AgentRecord& agent = record(id);
    if (agent.failure && agent.failure->tick == now())
        visit(agent.failure->node, agent.failure->reason);
    for (const auto& failure : agent.endings) {
        const auto isBlocked = [&](const QueueEntry& entry) {
            return entry.state == failure->state && entry.verdict.kind == Verdict::Kind::Failed;
        };
        if (failure->tick == now() || (agent.setback && agent.setback->failure == failure) ||
            (agent.queue && std::ranges::any_of(*agent.queue, isBlocked)))
            visit(failure->node, failure->reason);
    }
}

GoodAmounts Player::goods(Ref holder) const {
    GoodAmounts amounts;
    if (holder.agent() || record(holder.object()).state.present)
        std::ranges::copy_if(holder.agent() ? record(holder.agent()).carrying : record(holder.object()).stock,
                             std::back_inserter(amounts), [](const GoodAmount& each) { return each.units != 0; });
    return amounts;
}

TileState Player::tile(Pos at) const {
    const Pos size = catalog().header.size;
    const std::uint8_t bits =
        at.x < size.x && at.y < size.y ? moment_.tiles[static_cast<std::size_t>(at.y) * size.x + at.x] : 0;
    return {static_cast<Terrain>(bits & ~Moment::dangerBit), (bits & Moment::dangerBit) != 0};
}

std::vector<AgentId> Player::agentsIn(Rect area) const {
    std::vector<AgentId> found;
    for (AgentId id(0); id.index < agentCount(); ++id.index)
        if (const AgentState agent = agentState(id); agent.present && agent.at && area.contains(*agent.at))
            found.push_back(id);
    return found;
}

std::vector<ObjectId> Player::objectsIn(Rect area, int step) const {
    std::vector<ObjectId> found;
    for (ObjectId id(0); id.index < objectCount(); ++id.index)
        if (const ObjectState& it = record(id).state; it.present && it.area && overlap(*it.area, area) &&
                                                      it.area->min.x % step == 0 && it.area->min.y % step == 0)
            found.push_back(id);
    return found;
}

} // namespace reeve::recording
