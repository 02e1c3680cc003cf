#include "core/problems/loops.h"

#include "core/answers/evidence.h"
#include "core/wording/common.h"

#include <cmath>
#include <ranges>

namespace reeve {
namespace {

constexpr FactKind<RuleName, RuleNames, Verbatim, RuleName> goesRound{
    "<goes> round in {q state} with nothing to show for it: {arrow nodes}.[ One step fails each time, as {why}.][ One "
    "step fails each time: {reason}.]"};
constexpr FactKind<RuleName, RuleName, Fact> keepsDropping{
    "<keeps> starting {q state} and dropping it[ for {q rival}][ {result}]."};
constexpr FactKind<> nothingDone{"with nothing done"};
constexpr FactKind<RuleName, RuleName, Verbatim, RuleName> retriesEveryTick{
    "<keeps> trying {q node} of {q state} again on every tick.[ It fails each time, as {why}.][ It fails each time: "
    "{reason}.]"};
constexpr FactKind<RuleName> repeatsState{
    "<keeps> doing {q state} over and over, in place of the job: it is called for again as soon as it ends."};
constexpr FactKind<RuleName, RuleName> repeatsForNeed{
    "<keeps> doing {q state} over and over, without {need} getting any higher."};
constexpr FactKind<RuleName, Things> carriesToAndFro{
    "<keeps> carrying {good} that only goes to and fro, between {stops}."};
constexpr FactKind<RuleName, RuleName> throwsAway{
    "<leaves> {good} on the ground in {q state}, where nobody fetches it."};
constexpr FactKind<RuleName> titleLoop{"loop in {q state}"};
constexpr FactKind<RuleName> titleDropped{"{q state} never finished"};
constexpr FactKind<RuleName> titleRepeated{"{q state} over and over"};
constexpr FactKind<RuleName> titleToAndFro{"{good} carried to and fro"};
constexpr FactKind<RuleName> titleThrownAway{"{good} thrown away"};

/// Both are small numbers, so they are kept apart until mixed: two pairs that came out alike would cancel each other.
std::uint32_t mixed(std::uint32_t seed, std::uint32_t value) {
    std::uint64_t bits = ((std::uint64_t{seed} << 32 | value) + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
    return static_cast<std::uint32_t>(bits >> 32);
}

/// The loop that one beginning at `from` would overlap.
Loop* ongoing(std::vector<Loop>& loops, Loop::Kind kind, StateId state, Tick from) {
    for (Loop& loop : loops | std::views::reverse | std::views::take(4))
        if (loop.kind == kind && loop.state == state && loop.until >= from)
            return &loop;
    return nullptr;
}

} // namespace

Fact loopTitle(const Rules& rules, const Loop& loop) {
    constexpr std::array titles{&titleLoop, &titleDropped, &titleRepeated, &titleToAndFro, &titleThrownAway};
    return (*titles.at(static_cast<std::size_t>(loop.kind)))(loop.good ? rules.goods[loop.good].name
                                                                       : rules.states[loop.state].name);
}

Fact loopFact(const RunView& view, const Loop& loop) {
    const Rules& rules = view.rules;
    const StateDef& state = rules.states[loop.state];
    if (loop.kind == Loop::Kind::Repeating)
        return loop.need ? repeatsForNeed(state.name, rules.nameOf(loop.need)) : repeatsState(state.name);
    if (loop.kind == Loop::Kind::Discarding)
        return throwsAway(rules.goods[loop.good].name, state.name);
    if (loop.kind == Loop::Kind::Shuttling) {
        Things stops;
        for (const ObjectId stop : loop.stops)
            stops.push_back(thing(view, stop));
        return carriesToAndFro(rules.goods[loop.good].name, stops);
    }
    if (loop.kind == Loop::Kind::Thrashing)
        return keepsDropping(state.name, rules.states.nameOf(loop.rival), state.showsProgress ? nothingDone() : Fact());
    RuleNames nodes;
    for (const NodeId node : loop.cycle)
        nodes.emplace_back(rules[node].name);
    nodes.push_back(nodes.front());
    // A simulation's causes tell the failure exactly, which a reason's general phrase cannot.
    const ReasonId failure = view.sim() ? ReasonId() : loop.failure;
    const std::string phrase = failure ? rules.reasons[failure].phrase : "";
    const std::string reason = rules.reasons.nameOf(phrase.empty() ? failure : ReasonId());
    return loop.everyTick ? retriesEveryTick(nodes.front(), state.name, phrase, reason)
                          : goesRound(state.name, nodes, phrase, reason);
}

EventKinds LoopFinder::wanted() const {
    using enum EventKind;
    return eventKinds(Start, Enter, Failed, End, Idle, Progress, Stock) | BusyWork::wanted;
}

void LoopFinder::on(const Event& event, const RunView& view) {
    if (event.tick <= heard_ || !event.agent)
        return;
    Agent& agent = itemFor(agents_, event.agent);
    if ((BusyWork::wanted & eventKinds(event.kind)) != 0)
        busyWork_.on(event, view, [&](AgentId id, const Loop& seen) { extend(id, seen); });
    switch (event.kind) {
    case EventKind::Start:
        agent.target = event.subject;
        // What a trigger starts is not in the queue until then.
        if (Loop* last = agent.loops.empty() ? nullptr : &agent.loops.back();
            last && last->kind == Loop::Kind::Thrashing && !last->rival && last->state != event.state &&
            !agent.falseStarts.empty() && agent.falseStarts.back().first == event.tick)
            last->rival = event.state;
        return;
    case EventKind::Enter:
        return entered(agent, event, view);
    case EventKind::Failed:
        agent.failure = event.reason;
        agent.failedAt = event.tick;
        return;
    case EventKind::Stock:
        agent.gains += mixed(event.subject.bits(), event.good.index) *
                       static_cast<std::uint32_t>(std::llround(std::fmod(event.units, 1e9) * 1001));
        agent.movedGoods = true;
        return;
    case EventKind::Progress:
        agent.progressed = agent.achievedSinceStart = true;
        return;
    case EventKind::End:
    case EventKind::Idle:
        return ended(agent, event, view);
    default:
        return;
    }
}

Loop& LoopFinder::add(AgentId agent, Loop loop) {
    std::vector<Loop>& loops = agents_[agent.index].loops;
    new_.emplace_back(agent, loops.size());
    return loops.emplace_back(std::move(loop));
}

void LoopFinder::extend(AgentId agent, const Loop& seen) {
    Loop* loop = ongoing(agents_[agent.index].loops, seen.kind, seen.state, seen.from);
    if (!loop || loop->good != seen.good || loop->stops != seen.stops)
        loop = &add(agent, seen);
    loop->until = seen.until;
    loop->wasted->add(*seen.wasted);
}

Tick LoopFinder::endTick(const RunView& view) {
    if (view.now() >= heard_)
        noteObjects(view);
    heard_ = std::max(heard_, view.now());
    return never;
}

void LoopFinder::entered(Agent& agent, const Event& event, const RunView& view) {
    // Progress that moved no goods restored a need or struck a blow, and nothing cancels that.
    if (std::exchange(agent.progressed, false) && !agent.movedGoods)
        agent.gains += mixed(event.tick, 0);
    agent.movedGoods = false;
    const SmallVector<NodeId, 4> stack = view.stack(event.agent);
    std::uint32_t path = 0;
    for (const NodeId node : stack)
        path = mixed(path, node.index);
    const auto round = std::ranges::find(agent.rounds, path, &Round::path);
    const Round fresh{path, agent.gains, event.tick, event.tick, 0, event.node, event.amount};
    if (round == agent.rounds.end())
        return agent.rounds.push_back(fresh);
    if (round->gains != agent.gains)
        return void(*round = fresh);

    const Rules& rules = view.rules;
    const Tick period = event.tick - std::exchange(round->last, event.tick);
    const StateId state = rules[stack.front()].owner;
    const bool fails = agent.failedAt >= event.tick - period;
    if (++round->returns < rules.settings.livelockRounds || event.tick - round->since < rules.settings.problemAfter ||
        !(fails ? rules.settings.showsProgress : rules.states[state].showsProgress) ||
        std::ranges::any_of(stack, [&](NodeId node) { return rules.states[rules[node].owner].loops; }))
        return;
    Loop* loop = ongoing(agent.loops, Loop::Kind::Livelock, state, round->since);
    if (!loop) {
        loop = &add(event.agent, Loop{Loop::Kind::Livelock,
                                      round->since,
                                      event.tick,
                                      0,
                                      state,
                                      agent.target,
                                      {event.node},
                                      fails ? agent.failure : ReasonId(),
                                      fails && period == 1});
        // The cycle is what was entered at this depth since the last round.
        std::vector<std::pair<Tick, NodeId>> others;
        for (const Round& other : agent.rounds)
            if (other.depth == round->depth && other.last >= event.tick - period && other.path != path)
                others.emplace_back(other.last, other.node);
        std::ranges::sort(others);
        for (const auto& [tick, node] : others)
            loop->cycle.push_back(node);
    }
    loop->until = static_cast<Tick>(
        std::clamp<std::int64_t>(std::int64_t{event.tick} + period + period / 2 + 1, loop->until, never));
}

void LoopFinder::ended(Agent& agent, const Event& event, const RunView& view) {
    const bool isEnd = event.kind == EventKind::End;
    const bool achieved = isEnd && std::exchange(agent.achievedSinceStart, false);
    // A state that succeeds and is queued again at once is still going round.
    if (isEnd && event.ending == Ending::Success)
        return;
    agent.rounds.clear();
    for (Loop& loop : agent.loops | std::views::reverse | std::views::take(4))
        if (loop.kind == Loop::Kind::Livelock)
            loop.until = std::min(loop.until, event.tick);
    const bool dropped = event.ending == Ending::Yield || event.ending == Ending::Interrupt;
    if (!isEnd || !dropped || achieved || !event.state || view.rules.states[event.state].loops)
        return;

    const Settings& settings = view.rules.settings;
    std::erase_if(agent.falseStarts,
                  [&](const auto& start) { return start.first <= event.tick - settings.problemAfter; });
    agent.falseStarts.emplace_back(event.tick, event.state);
    const auto stateOf = &std::pair<Tick, StateId>::second;
    if (std::ranges::count(agent.falseStarts, event.state, stateOf) < settings.thrashingStarts)
        return;
    const Tick from = std::ranges::find(agent.falseStarts, event.state, stateOf)->first;
    Loop* loop = ongoing(agent.loops, Loop::Kind::Thrashing, event.state, from);
    if (!loop)
        loop = &add(event.agent, Loop{Loop::Kind::Thrashing, from, event.tick, 0, event.state, event.subject});
    loop->until = event.tick + settings.problemAfter / 2;
    for (const QueueEntry& entry : view.queue(event.agent))
        if (!loop->rival && entry.state != event.state && entry.verdict.waitsItsTurn() &&
            entry.verdict.kind != Verdict::Kind::Unknown)
            loop->rival = entry.state;
}

void LoopFinder::forgetAfter(Tick tick) {
    if (tick >= heard_)
        return;
    heard_ = tick;
    busyWork_ = {};
    new_.clear();
    for (Agent& agent : agents_) {
        std::erase_if(agent.loops, [&](const Loop& loop) { return loop.noticed > tick; });
        for (Loop& loop : agent.loops) {
            loop.until = std::min(loop.until, tick + 1);
            loop.wasted = loop.wasted ? std::optional(loop.wasted->before(tick + 1)) : std::nullopt;
        }
        agent = {.loops = std::move(agent.loops)};
    }
}

std::span<const Loop> LoopFinder::of(AgentId agent) const {
    return agent.index < agents_.size() ? agents_[agent.index].loops : std::span<const Loop>();
}

const Loop* LoopFinder::current(AgentId agent, const RunView& view) const {
    for (const Loop& loop : of(agent) | std::views::reverse)
        if (loop.noticed <= view.now() && view.now() < loop.until && view.agentState(agent).alive())
            return &loop;
    return nullptr;
}

} // namespace reeve
