#include "core/recording/agent_lines.h"

#include "core/base/reasons.h"

#include <charconv>

namespace reeve::recording {

GoodAmounts amountsOf(const std::vector<Count>& counts, Catalog& catalog) {
    GoodAmounts amounts;
    for (const Count& count : counts)
        if (count.name)
            amounts.push_back({catalog.good(count.name), count.value});
    return amounts;
}

void AgentLines::apply(const Line& line) {
    using enum LineKind;
    const bool infersProgress = !catalog_.header.explicitProgress;
    player_.touched_.push_back(id_);
    switch (line.kind) {
    case Start:
        return start(catalog_.state(line.state), player_.mention(line.target), line);
    case Enter:
        return enter(line);
    case Leave:
        return leave(line);
    case Fail:
        return fail(line);
    case End:
        return agent_.running && agent_.startedAt == now_ && agent_.last && agent_.last->tick == now_ &&
                       catalog_.state(line.state) == agent_.last->state && agent_.last->state != agent_.running
                   ? endLate(line)
                   : end(&line);
    case Busy:
    case Idle:
    case Stuck:
    case Death:
        return declare(line, line.kind == Busy    ? Status::Busy
                             : line.kind == Idle  ? Status::Idle
                             : line.kind == Stuck ? Status::Stuck
                                                  : Status::Dead);
    case Accident:
        return player_.sendFor(line, {.kind = EventKind::Accident, .agent = id_, .need = catalog_.need(line.need)});
    case Agent:
        return describe(line);
    case Move:
        return move(line);
    case Carry:
        // With no `stock` lines, a change of load is the only sign that a hauler gets anywhere.
        if (const GoodAmounts load = amountsOf(*line.counts, catalog_);
            std::exchange(agent_.carrying, load) != load && infersProgress && !player_.recording().has(Stock))
            player_.send({.kind = EventKind::Progress, .agent = id_});
        return player_.send({.kind = EventKind::Load, .agent = id_});
    case Need:
        return setNeed(line);
    case Queue:
        return setQueue(line);
    case Search:
        return search(line);
    case Stock: {
        const auto& changes = player_.record(player_.mentionObject(line.object)).changes;
        return gain(!changes.empty() && changes.back().fell, infersProgress);
    }
    case Output:
    case Progress:
        return gain(false, infersProgress || line.kind == Progress);
    case Order:
    case Rejected:
        return order(line);
    case Claim:
    case Release: {
        const ObjectId object = line.object ? player_.mentionObject(line.object) : ObjectId();
        std::erase_if(agent_.holds, [&](const Hold& hold) { return hold.object == object || !object; });
        if (line.kind == Claim)
            agent_.holds.push_back({object, now_});
        return player_.send(
            {.kind = EventKind::Claim, .agent = id_, .subject = object, .amount = line.kind == Claim ? 1 : 0});
    }
    case Remove:
        return remove();
    default:
        return;
    }
}

void AgentLines::rename(Player& player, const Line& line) {
    const AgentId id = player.agentNamed(line.was);
    // A game may well remove the old id first.
    if (!id || (!player.record(id).state.present && player.now() - player.record(id).removedAt > player.clock.tickRate))
        return;
    // Lines that used the new id too soon have made a second agent of it.
    if (const AgentId twin = player.agentNamed(line.agent); twin && twin != id)
        AgentLines(player, twin).remove();
    while (player.moment_.agentNamed.size() <= line.agent.index)
        player.moment_.agentNamed.push({});
    player.moment_.agentNamed.edit(line.agent.index) = id;
    AgentRecord& agent = player.moment_.agents.edit(id.index);
    agent.name = line.agent;
    agent.state.present = true;
}

void AgentLines::describe(const Line& line) {
    agent_.introduced = true;
    agent_.state.type = line.type ? catalog_.type(line.type) : agent_.state.type;
    agent_.state.team = line.team ? catalog_.team(line.team) : agent_.state.team;
    agent_.schedule = line.schedule.value_or(agent_.schedule);
    player_.send({.kind = EventKind::Change, .agent = id_});
    move(line);
}

void AgentLines::remove() {
    agent_.state.present = false;
    agent_.removedAt = now_;
    player_.send({.kind = EventKind::Change, .agent = id_});
}

void AgentLines::move(const Line& line) {
    constexpr int jostle = 2;
    if (!line.at)
        return;
    AgentState& state = agent_.state;
    state.at = line.at;
    state.next = line.until > now_ ? line.to : std::nullopt;
    state.stepBegan = now_;
    state.stepEnds = line.until.value_or(now_);
    if (!line.route.empty())
        agent_.route = line.route;
    if (!agent_.route.empty() && agent_.route.front() == *line.at)
        agent_.route.erase(agent_.route.begin());
    agent_.anchor = agent_.anchor.value_or(*line.at);
    if (!withinRadius(Rect::at(*agent_.anchor), Rect::at(*line.at), jostle)) {
        agent_.anchor = line.at;
        agent_.failures = 0;
        agent_.actsUntold = true;
    }
    player_.send({.kind = EventKind::Arrive, .agent = id_, .subject = Ref(*line.at)});
}

void AgentLines::setNeed(const Line& line) {
    const NeedLevel level{catalog_.need(line.need), now_, line.amount, line.rate, std::max(line.most, line.amount)};
    auto old = std::ranges::find(agent_.needs, level.need, &NeedLevel::need);
    // Health comes back by itself, whatever the agent does.
    const bool rises = old != agent_.needs.end() && level.need != healthGauge &&
                       (level.rate > 0 || level.level > old->at(now_) + 1e-6);
    (old == agent_.needs.end() ? agent_.needs.emplace_back() : *old) = level;
    player_.send({.kind = EventKind::Gauge, .agent = id_, .need = level.need});
    if (rises && agent_.running && !catalog_.header.explicitProgress)
        player_.send({.kind = EventKind::Progress, .agent = id_});
}

void AgentLines::setQueue(const Line& line) {
    using enum Verdict::Kind;
    const Names& names = catalog_.names;
    std::vector<QueueEntry> entries;
    for (const Queued& read : line.entries) {
        const std::string& word = names[read.verdict];
        const bool isOurs = word == "running" || word == "outranked" || word == "waiting_for_current";
        const Verdict::Kind kind = read.failed                                             ? Failed
                                   : word == "running"                                     ? Running
                                   : word == "outranked"                                   ? Outranked
                                   : isOurs                                                ? WaitingForCurrent
                                   : word.empty() || word == "queued" || word == "waiting" ? Unknown
                                                                                           : NotAllowed;
        QueueEntry& entry =
            entries.emplace_back(QueueEntry{catalog_.state(read.state),
                                            player_.mention(read.target),
                                            {kind, isOurs && !read.failed ? ReasonId() : catalog_.reason(read.verdict),
                                             read.failed ? std::nullopt : read.until},
                                            names[read.priority],
                                            names[read.category],
                                            player_.rules.needs.find(names[read.by]),
                                            names[read.by],
                                            read.since,
                                            names[read.category] == "work"});
        const FailureNote* failure = agent_.endingOf(entry.state, entry.target);
        entry.failedAt = failure && failure->reason == entry.verdict.reason ? failure->tick : now_;
        entry.retryAt = read.failed ? read.until : std::nullopt;
    }
    // `current` is a state's name, or else an index.
    const Name current = line.current.value_or(Name());
    const std::string& text = names[current];
    agent_.current = static_cast<int>(std::ranges::find(line.entries, current, &Queued::state) - line.entries.begin());
    int index = -1;
    if (agent_.current == std::ssize(entries))
        agent_.current =
            std::from_chars(text.data(), text.data() + text.size(), index).ptr == text.data() + text.size() &&
                    index < std::ssize(entries)
                ? index
                : -1;
    agent_.named = agent_.current >= 0 ? std::optional(entries[agent_.current].state)
                   : line.current      ? std::optional(player_.rules.states.find(text))
                                       : std::nullopt;
    agent_.queue = std::make_shared<std::vector<QueueEntry>>(std::move(entries));
    agent_.introduced = true;
    player_.send({.kind = EventKind::Queued, .agent = id_});
}

void AgentLines::search(const Line& line) {
    SearchRecord search{now_, agent_.stack.empty() ? NodeId() : agent_.stack.back().node, catalog_.names[line.type],
                        player_.mention(line.target)};
    std::map<ReasonId, double> counts;
    for (const Refused& each : line.candidates) {
        search.candidates.push_back({player_.mention(each.id), catalog_.reason(each.reason)});
        counts[catalog_.reason(each.reason)] += line.counts ? 0 : 1;
    }
    for (const Count& count : line.counts ? std::span(*line.counts) : std::span<const Count>())
        counts[catalog_.reason(count.name)] += count.value;
    std::ranges::copy_if(counts, std::back_inserter(search.refused),
                         [](const auto& each) { return each.first && each.second > 0; });
    // Sorted, because a game writes the keys in whatever order its dictionary has them.
    std::ranges::sort(search.refused, {}, [&](const auto& each) {
        return std::pair(-each.second, player_.rules.reasons[each.first].name);
    });

    constexpr std::size_t mostInATick = 16;
    const bool adds = agent_.searches && agent_.searches->back().tick == now_ && agent_.searches->size() < mostInATick;
    std::vector<SearchRecord> all = adds ? *agent_.searches : std::vector<SearchRecord>();
    const Event event{
        .kind = EventKind::Search, .agent = id_, .node = search.node, .subject = search.chosen, .amount = 1};
    all.push_back(std::move(search));
    agent_.searches = std::make_shared<std::vector<SearchRecord>>(std::move(all));
    player_.send(event);
}

void AgentLines::declare(const Line& line, Status status) {
    const Declared* old = agent_.declared && agent_.declared->status == status ? agent_.declared.get() : nullptr;
    Declared declared{status,
                      line.reason || !old ? catalog_.reason(line.reason) : old->reason,
                      now_,
                      line.since,
                      line.until,
                      line.text,
                      player_.mention(line.by).agent(),
                      line.group};
    // Only a death that the colony could have kept from happening is known to cost it work.
    const auto ranOut = [&](const NeedLevel& level) { return level.need != healthGauge && level.at(now_) <= 0; };
    declared.losesWork = line.lost.value_or(!line.by && (std::ranges::any_of(agent_.needs, ranOut) ||
                                                         player_.rules.needs.find(catalog_.names[line.reason])));
    if (status == Status::Dead) {
        agent_.stack.clear();
        agent_.holds.clear();
        agent_.running = {};
    } else if (status == Status::Idle && !catalog_.header.explicitStatus && agent_.running &&
               !catalog_.isIdleState(agent_.running)) {
        end(nullptr);
    }
    if (line.state)
        agent_.named = catalog_.state(line.state);
    agent_.declared = std::make_shared<Declared>(std::move(declared));
    // The status event at the end of the tick has the text.
    player_.lineIsTold_ = line.extras.empty();
}

} // namespace reeve::recording
