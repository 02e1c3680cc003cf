// Follows what an agent of a recording does, so that when it is idle the lines that explain it are at hand.
//
// The last state to end is often not the news: a hunter who finds no game first walks home. So the failure, or the
// order, that ended its work is kept as its `setback` through the errands that follow, until it gets a new order or
// plainly works again.

#include "core/base/reasons.h"
#include "core/recording/agent_lines.h"
#include "core/recording/losses.h"

namespace reeve::recording {
namespace {

constexpr std::size_t targetsKept = 8;
constexpr std::size_t holdsKept = 8;
constexpr int failuresToBeStuck = 3;
/// Errands that last this many times `problem_after`, or one that gains something in this many ticks, are work.
constexpr int errandLimit = 3;

/// Whether an order names what the agent then does, and so is new work rather than a call to stop.
bool isWorkOrder(const OrderNote& order, Ref target, const std::string& state, const Names& names) {
    return (order.object && order.object == target) || names[order.command] == state;
}

} // namespace

bool AgentLines::followsOrder() const {
    return agent_.order && !agent_.order->refused && now_ - agent_.order->tick <= std::max(1.0, player_.clock.tickRate);
}

void AgentLines::start(StateId state, Ref target, const Line& line) {
    if (agent_.running)
        end(nullptr);
    if (followsOrder() && agent_.order != agent_.startedBy && !catalog_.isIdleState(state))
        agent_.targets.clear();
    // Meals with long waits between them never add up to work.
    if (agent_.state.status == Status::Idle && now_ - agent_.state.since >= player_.rules.settings.problemAfter) {
        agent_.errandTicks = 0;
        agent_.errandTook = false;
    }
    agent_.errandGains = 0;
    agent_.running = state;
    agent_.target = target;
    agent_.startedAt = agent_.enteredAt = now_;
    agent_.startedBy = followsOrder() ? agent_.order : nullptr;
    if (agent_.setback && agent_.startedBy && agent_.startedBy->tick > agent_.setback->tick &&
        !catalog_.isIdleState(state))
        agent_.setback.reset();
    if (!catalog_.header.explicitStatus &&
        !(catalog_.isIdleState(state) && agent_.declared && agent_.declared->status == Status::Idle)) {
        agent_.named.reset();
        agent_.declared.reset();
    }
    const Event event{.kind = EventKind::Start,
                      .agent = id_,
                      .state = state,
                      .subject = target,
                      .detail = catalog_.names[line.priority]};
    line.kind == LineKind::Start ? player_.sendFor(line, event) : player_.send(event);
}

void AgentLines::enter(const Line& line) {
    const std::vector<NodeId>& nodes = catalog_.nodesOf(line.path);
    const Ref target = player_.mention(line.target);
    if (const StateId state = player_.rules[nodes.front()].owner; state != agent_.running)
        start(state, {}, line);
    if (agent_.order && !agent_.order->refused &&
        isWorkOrder(*agent_.order, target, player_.rules.states[agent_.running].name, catalog_.names) &&
        agent_.startedAt == now_) {
        agent_.startedBy = agent_.order;
        if (agent_.setback && agent_.setback->endedBy)
            agent_.setback.reset();
    }
    auto& stack = agent_.stack;
    std::size_t first = 0;
    while (first + 1 < nodes.size() && first < stack.size() && stack[first].node == nodes[first])
        ++first;
    if (first < stack.size()) {
        // Without `claim` lines, an agent is taken to keep what it has got to, until its state ends.
        if (const ObjectId used = stack.back().target.object();
            used && stack.back().result != Ending::Fail && !player_.recording().has(LineKind::Claim) &&
            agent_.holds.size() < holdsKept && std::ranges::count(agent_.holds, used, &Hold::object) == 0)
            agent_.holds.push_back({used, agent_.enteredAt});
        sendLeave(stack[first], nodes[first], stack[first].result,
                  agent_.failure ? agent_.failure->reason : ReasonId());
        stack.resize(first);
        // Where progress is not reported, going on to another node may be progress.
        if (!player_.rules.states[agent_.running].showsProgress && line.path != agent_.path)
            agent_.failures = 0;
    }
    if (target)
        noteTarget(target);
    agent_.path = line.path;
    agent_.enteredAt = now_;
    for (std::size_t level = first; level < nodes.size(); ++level) {
        stack.push_back({nodes[level], level + 1 == nodes.size() ? target : Ref()});
        player_.send({.kind = EventKind::Enter,
                      .agent = id_,
                      .node = nodes[level],
                      .subject = stack.back().target,
                      .amount = static_cast<int>(level) + 1});
    }
}

void AgentLines::noteTarget(Ref target) {
    auto& targets = agent_.targets;
    AgentRecord::Target latest{target, agent_.running, now_};
    int ofState = 0;
    for (auto each = targets.begin(); each != targets.end();) {
        const bool isSame = each->state == latest.state && each->thing == target;
        latest.since = isSame && each->since >= agent_.startedAt ? each->since : latest.since;
        each = isSame || (each->state == latest.state && ++ofState > 1) ? targets.erase(each) : each + 1;
    }
    targets.insert(targets.begin(), latest);
    targets.resize(std::min(targets.size(), targetsKept));
}

void AgentLines::sendLeave(AgentRecord::Level& level, NodeId to, Ending ending, ReasonId reason) {
    if (std::exchange(level.left, true))
        return;
    const Catalog::Edge edge = catalog_.edgeBetween(level.node, to, ending);
    player_.send({.kind = EventKind::Leave,
                  .agent = id_,
                  .node = level.node,
                  .ending = edge.ending,
                  .reason = edge.ending == Ending::Fail ? reason : ReasonId(),
                  .amount = edge.nth});
}

void AgentLines::leave(const Line& line) {
    const std::size_t depth = line.path ? catalog_.nodesOf(line.path).size() : agent_.stack.size();
    const bool failed = line.result == Ending::Fail;
    const bool isTold =
        agent_.failure && agent_.failure->tick == now_ && agent_.failure->reason == catalog_.reason(line.reason);
    if (failed && !isTold && (line.reason || !line.text.empty()))
        fail(line);
    if (depth == 0 || depth > agent_.stack.size())
        return;
    AgentRecord::Level& level = agent_.stack[depth - 1];
    level.result = line.result;
    // Without `edge`, only the next node tells which was taken.
    if (line.edge && !std::exchange(level.left, true))
        player_.send({.kind = EventKind::Leave,
                      .agent = id_,
                      .node = level.node,
                      .ending = line.result,
                      .reason = failed && agent_.failure ? agent_.failure->reason : ReasonId(),
                      .amount = *line.edge});
}

void AgentLines::fail(const Line& line) {
    const NodeId node = agent_.stack.empty() ? NodeId() : agent_.stack.back().node;
    FailureNote note{now_,
                     line.state ? catalog_.state(line.state) : agent_.running,
                     node,
                     agent_.stack.empty() ? Name() : agent_.path,
                     catalog_.reason(line.reason),
                     player_.mention(line.target),
                     line.group,
                     line.text};
    // A game may tell of a search just before it enters the node that gives up, or the other way round.
    if (agent_.searches)
        std::ranges::copy_if(*agent_.searches, std::back_inserter(note.searches), [&](const SearchRecord& search) {
            return !search.chosen && search.tick >= agent_.enteredAt;
        });
    note.losses = lossesBehind(player_, id_, &note);

    const Settings& settings = player_.rules.settings;
    if (agent_.failures == 0 || !agent_.failure || now_ - agent_.failure->tick > settings.stuckAfter) {
        agent_.failures = 0;
        agent_.failingSince = now_;
        agent_.anchor = agent_.state.at;
    }
    if (++agent_.failures >= failuresToBeStuck && now_ - agent_.failingSince >= settings.stuckAfter &&
        !catalog_.header.explicitStatus) {
        // It is stuck until two more failures have failed to come.
        agent_.stuckUntil = static_cast<Tick>(std::min<std::int64_t>(
            now_ + 2LL * (now_ - agent_.failingSince) / (agent_.failures - 1) + 1, limits::ticks));
        player_.moment_.timers.emplace(agent_.stuckUntil, id_);
    }
    note.tries = agent_.failures;
    note.firstTry = agent_.failingSince;
    if (!agent_.stack.empty())
        agent_.stack.back().result = Ending::Fail;
    const Event event{.kind = EventKind::Failed,
                      .agent = id_,
                      .state = note.state,
                      .node = node,
                      .subject = note.target,
                      .reason = note.reason};
    agent_.failure = std::make_shared<FailureNote>(std::move(note));
    line.kind == LineKind::End ? player_.send(event) : player_.sendFor(line, event);
}

void AgentLines::end(const Line* line) {
    const bool wasRunning = static_cast<bool>(agent_.running);
    EndNote note{now_, line && line->state          ? catalog_.state(line->state)
                       : wasRunning || !agent_.last ? agent_.running
                                                    : agent_.last->state};
    note.enteredAt = wasRunning || !agent_.last ? agent_.enteredAt : agent_.last->enteredAt;
    if (line) {
        note.ending = line->result;
        note.reason = catalog_.reason(line->reason);
        note.text = line->text;
    }
    if (note.ending == Ending::Unknown && agent_.failure && agent_.failure->tick >= agent_.enteredAt &&
        now_ - agent_.failure->tick <= player_.clock.tickRate)
        note.ending = Ending::Fail;
    const bool failed = note.ending == Ending::Fail;
    const FailureNote* before = agent_.endingOf(note.state, agent_.target);
    std::shared_ptr<FailureNote> failure;
    if (failed) {
        const bool isTold =
            agent_.failure && (note.reason ? agent_.failure->reason == note.reason ||
                                                 (!agent_.failure->reason && agent_.failure->tick == now_)
                                           : true);
        if (!isTold && line)
            fail(*line);
        note.failure = failure = std::make_shared<FailureNote>(*agent_.failure);
        failure->state = note.state;
        failure->entryTarget = agent_.target;
        failure->reason = note.reason ? note.reason : failure->reason;
        failure->text = note.text.empty() ? failure->text : note.text;
        const bool again = before && before->reason == failure->reason;
        failure->tries = again ? before->tries + 1 : 1;
        failure->firstTry = again ? before->firstTry : failure->tick;
        // What was lost before the first of these tries is still what they lack.
        if (again && failure->losses.empty() && agent_.setback && agent_.setback->failure.get() == before)
            failure->losses = before->losses;
    } else if (note.ending != Ending::Success && followsOrder() && (agent_.order != agent_.startedBy || !wasRunning)) {
        note.endedBy = agent_.order;
    } else {
        note.losses = lossesBehind(player_, id_, nullptr);
    }
    note.startedBy = agent_.startedBy;
    for (std::size_t level = agent_.stack.size(); level-- > 0 && (failed || note.ending == Ending::Success);)
        sendLeave(agent_.stack[level], {}, note.ending, failure ? failure->reason : ReasonId());
    const Event event{.kind = EventKind::End,
                      .agent = id_,
                      .state = note.state,
                      .subject = agent_.target,
                      .ending = note.ending,
                      .reason = failure ? failure->reason : note.reason,
                      .amount = line ? 0 : 1};

    // A second word on a state that is over adds to the first only if it says more.
    const bool isNews =
        wasRunning || failed || !agent_.last || (agent_.last->ending == Ending::Unknown && !agent_.last->endedBy);
    if (isNews && (failed || !catalog_.isIdleState(note.state))) {
        std::erase_if(agent_.endings, [&](const auto& each) {
            const auto isItsEntry = [&](const QueueEntry& entry) {
                return entry.state == each->state && entry.target == each->entryTarget;
            };
            return each->state == note.state && (each->entryTarget == agent_.target || !agent_.queue ||
                                                 std::ranges::none_of(*agent_.queue, isItsEntry));
        });
        if (failure)
            agent_.endings.insert(agent_.endings.begin(), failure);
        agent_.last = std::make_shared<EndNote>(std::move(note));
        agent_.errandTicks += now_ - agent_.startedAt;
        if (failed || agent_.last->endedBy) {
            setSetback();
        } else if (agent_.setback && (agent_.last->state == agent_.setback->state ||
                                      agent_.errandTicks / errandLimit > player_.rules.settings.problemAfter)) {
            agent_.setback.reset();
        } else if (agent_.setback && std::ranges::count(agent_.errands, agent_.last->state) == 0) {
            agent_.errands.push_back(agent_.last->state);
        }
    }
    agent_.stack.clear();
    agent_.route.clear();
    if (!player_.recording().has(LineKind::Claim))
        agent_.holds.clear();
    agent_.running = {};
    agent_.target = {};
    agent_.failure.reset();
    agent_.failures = 0;
    const bool stays =
        agent_.declared && (agent_.declared->status == Status::Dead || agent_.declared->status == Status::Idle);
    if (!catalog_.header.explicitStatus && !stays) {
        agent_.named.reset();
        agent_.declared.reset();
    }
    line ? player_.sendFor(*line, event) : player_.send(event);
}

void AgentLines::endLate(const Line& line) {
    const AgentRecord next = agent_;
    agent_.running = {};
    agent_.stack.clear();
    agent_.startedBy = agent_.last->startedBy;
    end(&line);
    agent_.running = next.running;
    agent_.target = next.target;
    agent_.stack = next.stack;
    agent_.startedBy = next.startedBy;
}

void AgentLines::setSetback() {
    agent_.setback = agent_.last;
    agent_.errands.clear();
    agent_.errandTicks = 0;
    agent_.errandTook = false;
}

void AgentLines::order(const Line& line) {
    agent_.order = std::make_shared<OrderNote>(OrderNote{now_, line.order, line.by, line.command,
                                                         player_.mention(line.object ? line.object : line.target),
                                                         line.text, line.kind == LineKind::Rejected});
    if (agent_.order->refused)
        return;
    // Within a tick, a game may tell of an order after what it has done.
    if (agent_.running && agent_.startedAt == now_)
        agent_.startedBy = agent_.order;
    if (const EndNote* last = agent_.last.get(); last && last->tick == now_ && !last->endedBy &&
                                                 last->ending != Ending::Fail && last->ending != Ending::Success) {
        EndNote note = *last;
        note.endedBy = agent_.order;
        agent_.last = std::make_shared<EndNote>(std::move(note));
        setSetback();
    }
}

void AgentLines::gain(bool takes, bool announces) {
    agent_.failures = 0;
    agent_.actsUntold = true;
    if (agent_.setback && agent_.running && now_ > agent_.setback->tick &&
        std::exchange(agent_.gainedAt, now_) != now_) {
        // A meal only takes, and the walk home only gives. Work does both, or goes on gaining.
        if (++agent_.errandGains >= errandLimit || (agent_.errandTook && !takes))
            agent_.setback.reset();
        agent_.errandTook = agent_.errandTook || takes;
    }
    if (announces)
        player_.send({.kind = EventKind::Progress, .agent = id_});
}

/// Many games look for work outside any state, so that finding none is no failure of one.
void AgentLines::noteIdleSearch() {
    FailureNote note{now_};
    for (const SearchRecord& search : *agent_.searches)
        if (!search.chosen)
            note.searches.push_back(search);
    if (note.searches.empty() || (agent_.last && agent_.last->failure && agent_.last->tick == now_))
        return;
    // A game looks for the most wanted work first.
    const auto first =
        std::ranges::find_if(note.searches, [](const SearchRecord& each) { return !each.refused.empty(); });
    note.reason = first == note.searches.end() ? reason::noneExist : first->refused.front().first;
    note.losses = lossesBehind(player_, id_, &note);
    agent_.idleSearch = std::make_shared<FailureNote>(std::move(note));
}

ReasonId AgentLines::idleReason() const {
    const EndNote* last = agent_.last.get();
    if (last && last->reason && last->ending != Ending::Fail)
        return last->reason;
    if (agent_.setback)
        return agent_.setback->failure  ? agent_.setback->failure->reason
               : agent_.setback->reason ? agent_.setback->reason
                                        : reason::stopped;
    const std::vector<QueueEntry> queue = player_.queue(id_);
    for (const QueueEntry& entry : queue)
        if (entry.verdict.reason && !entry.verdict.waitsItsTurn())
            return entry.verdict.reason;
    // A search that meets nothing at all may be a mere look round for enemies.
    const bool finished = last && last->ending == Ending::Success;
    if (agent_.idleSearch && !(finished && agent_.idleSearch->reason == reason::noneExist))
        return agent_.idleSearch->reason;
    if (last)
        return finished ? finishedReason : ReasonId();
    return queue.empty() && (!agent_.order || agent_.order->refused) ? reason::noOrders : ReasonId();
}

std::pair<Status, ReasonId> AgentLines::statusNow() const {
    if (const Declared* declared = agent_.declared.get()) {
        const bool needsReason = !declared->reason && declared->text.empty();
        if (declared->status == Status::Idle && needsReason)
            return {Status::Idle, idleReason()};
        return {declared->status, declared->status == Status::Stuck && !declared->reason && agent_.failure
                                      ? agent_.failure->reason
                                      : declared->reason};
    }
    if (catalog_.header.explicitStatus)
        return {Status::Unknown, {}};
    if (agent_.running && !catalog_.isIdleState(agent_.running))
        return agent_.failures >= failuresToBeStuck && now_ < agent_.stuckUntil
                   ? std::pair(Status::Stuck, agent_.failure->reason)
                   : std::pair(Status::Busy, ReasonId());
    // That no line tells of a state means idleness only in a game that tells of states, and of this agent.
    const bool tellsOfStates = player_.recording().has(LineKind::Enter) || player_.recording().has(LineKind::Start);
    if (agent_.last || agent_.running ||
        (tellsOfStates && agent_.introduced && (agent_.queue ? agent_.current < 0 : !agent_.actsUntold)))
        return {Status::Idle, idleReason()};
    return {Status::Unknown, {}};
}

void AgentLines::settle() {
    AgentState& state = agent_.state;
    if (!state.present)
        return;
    if (agent_.running && !catalog_.isIdleState(agent_.running))
        agent_.idleSearch.reset();
    else if (agent_.searches && agent_.searches->back().tick == now_)
        noteIdleSearch();
    const auto [status, reason] = statusNow();
    const FailureNote* failure = status == Status::Idle && agent_.setback ? agent_.setback->failure.get() : nullptr;
    const bool runs = agent_.running && status != Status::Idle;
    const StateId wasIn = std::exchange(state.state, runs                                   ? agent_.running
                                                     : agent_.named                         ? *agent_.named
                                                     : failure && failure->reason == reason ? failure->state
                                                                                            : StateId());
    const Declared* declared = agent_.declared && agent_.declared->tick == now_ ? agent_.declared.get() : nullptr;
    state.since = declared && declared->since ? std::min(*declared->since, now_)
                  : status != state.status    ? now_
                                              : state.since;
    const bool changes = std::exchange(state.status, status) != status;
    if (std::exchange(state.reason, reason) != reason || changes) {
        agent_.reasonSince = changes ? state.since : now_;
        constexpr std::array kinds{EventKind::Busy, EventKind::Idle, EventKind::Stuck, EventKind::Death,
                                   EventKind::Change};
        player_.send({.kind = kinds[static_cast<std::size_t>(status)],
                      .agent = id_,
                      .reason = reason,
                      .text = declared ? std::string_view(declared->text) : std::string_view()});
    } else if (status == Status::Busy && wasIn != state.state && agent_.startedAt != now_) {
        player_.send({.kind = EventKind::Change, .agent = id_});
    }
}

} // namespace reeve::recording
