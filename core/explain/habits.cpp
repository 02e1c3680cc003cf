#include "core/explain/habits.h"

#include "core/behavior/queue.h"
#include "core/explain/words.h"
#include "core/scenario/fields.h"
#include "core/scenario/format.h"

#include <fmt/format.h>

#include <ranges>

namespace reeve {
namespace {

int setting(const Rules& rules, std::string_view key) {
    return Fields(rules.written["settings"], format::settings(), rules)[key].integer();
}

/// Both are small numbers, so they are kept apart until mixed: two pairs that came out alike would cancel each other.
std::uint32_t mixed(std::uint32_t seed, std::uint32_t value) {
    std::uint64_t bits = ((std::uint64_t{seed} << 32 | value) + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
    return static_cast<std::uint32_t>(bits >> 32);
}

/// The spell that one beginning at `from` would overlap.
Habit* ongoing(std::vector<Habit>& habits, Habit::Kind kind, StateId state, Tick from) {
    for (Habit& habit : habits | std::views::reverse | std::views::take(2))
        if (habit.kind == kind && habit.state == state && habit.until >= from)
            return &habit;
    return nullptr;
}

} // namespace

std::string habitText(const SimView& sim, const Habit& habit, bool past) {
    const std::string task = explain::taskText(sim, habit.state);
    if (habit.kind == Habit::Kind::Thrashing)
        return fmt::format("{} starting {} and dropping it{} with nothing done.", past ? "kept" : "keeps", task,
                           habit.rival ? " for " + explain::taskText(sim, habit.rival) : "");
    std::string cycle;
    for (const NodeId node : habit.cycle)
        cycle += spoken(sim.rules[node].name) + " → ";
    cycle += spoken(sim.rules[habit.cycle.front()].name);
    return fmt::format(
        "{} round in {} with nothing to show for it: {}.{}", past ? "went" : "goes", task, cycle,
        habit.failure ? fmt::format(" One step fails each time, as {}.", sim.rules.reasons[habit.failure].phrase) : "");
}

Patience::Patience(const Rules& rules)
    : problemAfter(setting(rules, "problem_after")), starvedAfter(setting(rules, "starved_after")),
      livelockRounds(setting(rules, "livelock_rounds")), thrashingStarts(setting(rules, "thrashing_starts")) {}

EventKinds HabitWatch::wanted() const {
    return eventKinds(EventKind::Enter, EventKind::End, EventKind::Idle, EventKind::Progress, EventKind::Stock);
}

void HabitWatch::on(const Event& event, const SimView& sim) {
    if (event.tick < latest_)
        heard_ = latest_;
    if (event.tick <= heard_ || !event.agent)
        return;
    latest_ = event.tick;
    if (event.agent.index >= agents_.size())
        agents_.resize(sim.agentCount());
    Agent& agent = agents_[event.agent.index];
    if (event.kind == EventKind::Enter) {
        entered(agent, event, sim);
    } else if (event.kind == EventKind::Stock) {
        agent.gains += mixed(event.subject.bits(), event.good.index) * static_cast<std::uint32_t>(event.amount);
        agent.movedGoods = true;
    } else if (event.kind == EventKind::Progress) {
        agent.progressed = agent.achievedSinceStart = true;
    } else if (event.kind == EventKind::End || event.kind == EventKind::Idle) {
        ended(agent, event, sim);
    }
}

void HabitWatch::entered(Agent& agent, const Event& event, const SimView& sim) const {
    // Progress that moved no goods restored a need or struck a blow, and nothing cancels that.
    if (std::exchange(agent.progressed, false) && !agent.movedGoods)
        agent.gains += mixed(event.tick, 0);
    agent.movedGoods = false;

    const Mind& mind = sim.mind(event.agent);
    std::uint32_t path = 0;
    for (const StackFrame& frame : mind.stack)
        path = mixed(path, frame.node.index);
    const auto round = std::ranges::find(agent.rounds, path, &Round::path);
    const Round fresh{path, agent.gains, event.tick, event.tick, 0, event.node, event.amount};
    if (round == agent.rounds.end())
        return agent.rounds.push_back(fresh);
    if (round->gains != agent.gains)
        return void(*round = fresh);
    const Tick period = event.tick - std::exchange(round->last, event.tick);
    if (++round->returns < patience_.livelockRounds || event.tick - round->since < patience_.problemAfter)
        return;
    const Rules& rules = sim.rules;
    if (std::ranges::any_of(mind.stack,
                            [&](const StackFrame& frame) { return rules.states[rules[frame.node].owner].loops; }))
        return;

    const Entry& entry = *mind.runningEntry();
    Habit* habit = ongoing(agent.habits, Habit::Kind::Livelock, entry.state, round->since);
    if (!habit) {
        habit = &agent.habits.emplace_back(
            Habit{Habit::Kind::Livelock, round->since, event.tick, 0, entry.state, entry.target});
        // The cycle is what was entered at this depth since the last round.
        std::vector<std::pair<Tick, NodeId>> others;
        for (const Round& other : agent.rounds)
            if (other.depth == round->depth && other.last > event.tick - period && other.path != path)
                others.emplace_back(other.last, other.node);
        std::ranges::sort(others);
        habit->cycle = {event.node};
        for (const auto& [tick, node] : others)
            habit->cycle.push_back(node);
        if (!mind.failures.empty() && mind.failures.back().tick >= event.tick - period)
            habit->failure = mind.failures.back().reason;
    }
    habit->until = std::max(habit->until, event.tick + period + period / 2 + 1);
}

void HabitWatch::ended(Agent& agent, const Event& event, const SimView& sim) const {
    const bool isEnd = event.kind == EventKind::End;
    const bool achieved = isEnd && std::exchange(agent.achievedSinceStart, false);
    // A state that succeeds and is queued again at once is still going round.
    if (isEnd && event.ending == Ending::Success)
        return;
    agent.rounds.clear();
    if (!agent.habits.empty() && agent.habits.back().kind == Habit::Kind::Livelock)
        agent.habits.back().until = std::min(agent.habits.back().until, event.tick);
    if (!isEnd || event.ending == Ending::Fail || achieved || sim.rules.states[event.state].loops)
        return;

    std::erase_if(agent.falseStarts,
                  [&](const auto& start) { return start.first <= event.tick - patience_.problemAfter; });
    agent.falseStarts.emplace_back(event.tick, event.state);
    const auto stateOf = &std::pair<Tick, StateId>::second;
    if (std::ranges::count(agent.falseStarts, event.state, stateOf) < patience_.thrashingStarts)
        return;
    const Tick from = std::ranges::find(agent.falseStarts, event.state, stateOf)->first;
    Habit* habit = ongoing(agent.habits, Habit::Kind::Thrashing, event.state, from);
    if (!habit)
        habit =
            &agent.habits.emplace_back(Habit{Habit::Kind::Thrashing, from, event.tick, 0, event.state, event.subject});
    habit->until = event.tick + patience_.problemAfter / 2;
    for (const Entry& entry : sim.mind(event.agent).queue)
        if (!habit->rival && entry.state != event.state && !verdictOf(sim, event.agent, entry).reason)
            habit->rival = entry.state;
}

void HabitWatch::forgetAfter(Tick tick) {
    for (Agent& agent : agents_) {
        std::erase_if(agent.habits, [&](const Habit& habit) { return habit.noticed > tick; });
        for (Habit& habit : agent.habits)
            habit.until = std::min(habit.until, tick + 1);
        if (tick < latest_)
            agent = {.habits = std::move(agent.habits)};
    }
    latest_ = heard_ = tick;
}

const std::vector<Habit>& HabitWatch::of(AgentId agent) const {
    static const std::vector<Habit> none;
    return agent.index < agents_.size() ? agents_[agent.index].habits : none;
}

const Habit* HabitWatch::at(AgentId agent, Tick tick) const {
    for (const Habit& habit : of(agent))
        if (habit.noticed <= tick && tick < habit.until)
            return &habit;
    return nullptr;
}

} // namespace reeve
