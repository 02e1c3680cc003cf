#include "core/explain/wait_watch.h"

#include "core/explain/causes.h"
#include "core/explain/sentences.h"
#include "core/explain/words.h"

#include <fmt/format.h>

namespace reeve::explain {

void WaitWatch::on(const Event& event, const SimView& sim, AgentId agent, Casebook& cases) {
    Agent& own = agentOf(agent);
    if (event.kind == EventKind::Progress) {
        const Entry* running = sim.mind(agent).runningEntry();
        if (Wait* wait = running ? own.waitOf(running->state, running->target) : nullptr; wait && wait->failure)
            unblock(sim, agent, *wait, cases);
        return;
    }
    review(sim, agent, cases);
    Wait* wait = own.waitOf(event.state, event.subject);
    if (wait && event.kind == EventKind::Start) {
        own.startedAt = event.tick;
        takeTurn(sim, agent, *wait, cases);
    } else if (wait && event.kind == EventKind::End &&
               (event.ending == Ending::Success || event.tick - own.startedAt >= patience_.problemAfter)) {
        unblock(sim, agent, *wait, cases);
    }
}

void WaitWatch::close(const SimView& sim, AgentId agent, Casebook& cases) {
    review(sim, agent, cases);
    for (Wait& wait : agentOf(agent).waits) {
        unblock(sim, agent, wait, cases);
        takeTurn(sim, agent, wait, cases);
    }
}

WaitWatch::Wait* WaitWatch::Agent::waitOf(StateId state, Ref target) {
    const auto found =
        std::ranges::find_if(waits, [&](const Wait& wait) { return wait.state == state && wait.target == target; });
    return found == waits.end() ? nullptr : &*found;
}

WaitWatch::Agent& WaitWatch::agentOf(AgentId agent) {
    if (agents_.size() <= agent.index)
        agents_.resize(agent.index + 1);
    return agents_[agent.index];
}

void WaitWatch::review(const SimView& sim, AgentId agent, Casebook& cases) {
    Agent& own = agentOf(agent);
    const Mind& mind = sim.mind(agent);
    std::erase_if(own.waits, [&](Wait& wait) {
        const Tick waited = sim.now() - std::exchange(wait.since, sim.now());
        wait.blocked += wait.kind == Wait::Kind::Blocked ? waited : 0;
        wait.queued += wait.kind == Wait::Kind::Queued ? waited : 0;
        wait.urgent += wait.kind == Wait::Kind::Queued && wait.isUrgent ? waited : 0;
        if (std::ranges::any_of(mind.queue, [&](const Entry& entry) {
                return entry.state == wait.state && entry.target == wait.target;
            }))
            return false;
        unblock(sim, agent, wait, cases);
        takeTurn(sim, agent, wait, cases);
        return true;
    });
    for (const Entry& entry : mind.queue) {
        Wait* wait = own.waitOf(entry.state, entry.target);
        follow(sim, agent, entry,
               wait ? *wait : own.waits.emplace_back(Wait{entry.state, entry.target, {}, sim.now(), sim.now()}), cases);
    }
}

void WaitWatch::follow(const SimView& sim, AgentId agent, const Entry& entry, Wait& wait, Casebook& cases) {
    const Mind& mind = sim.mind(agent);
    const bool failed = !entry.failures.empty() && verdictOf(sim, agent, entry).kind == Verdict::Kind::Failed;
    wait.kind = failed                                                             ? Wait::Kind::Blocked
                : entry.serial != mind.running && mind.allows(entry.rank.category) ? Wait::Kind::Queued
                                                                                   : Wait::Kind::Neither;
    wait.isUrgent = entry.rank.priority == Priority::NeedUrgent;
    if (const Entry* running = mind.runningEntry(); running && wait.kind == Wait::Kind::Queued)
        wait.behind = running->state;
    if (!failed)
        return;
    if (wait.failure && wait.failure->reason != entry.failures.back().reason)
        unblock(sim, agent, wait, cases);
    if (!wait.failure)
        wait.began = entry.failures.back().tick;
    wait.failure = entry.failures.back();
    noteBlocked(sim, agent, wait, cases);
}

void WaitWatch::noteBlocked(const SimView& sim, AgentId agent, Wait& wait, Casebook& cases) {
    if (wait.blockedCase || wait.blocked < patience_.problemAfter)
        return;
    const Obstacle obstacle = failingWith({agent, wait.state, wait.target}, *wait.failure);
    const Search search = obstacle.search() ? *obstacle.search() : Search{.only = obstacle.failure->subject};
    const std::string& kind = sim.rules.reasons[obstacle.reason].name;
    const std::string asked =
        fmt::format("{} {} {} {} {}", kind, search.only.bits(), search.centre.object().index,
                    candidateNoun(sim, search), goodsText(sim.rules, soughtGoods(sim, agent, search)));
    // The same question from the same part of the map has the same causes.
    const Pos at = sim.body(agent).at;
    const auto known = lastAsked_.find(asked);
    if (known != lastAsked_.end() && cases[known->second.second].open > 0 &&
        sim.navigator().connected(at, Place::tile(known->second.first), Passage::Safe)) {
        wait.blockedCase = cases.join(known->second.second, agent, wait.began);
    } else {
        Problem problem{.kind = kind,
                        .text = fmt::format("could not {}: {}.", spoken(sim.rules.states[wait.state].name),
                                            inThePast(clauseOf(sim, obstacle))),
                        .state = sim.rules.states[wait.state].name,
                        .causes = trace(sim, obstacle).causes};
        // An order that blocks several searches is one problem.
        std::string blamed;
        for (const Cause& cause : problem.causes)
            blamed += cause.order ? fmt::format(" {}", *cause.order) : "";
        const bool onlyOrders = std::ranges::all_of(
            problem.causes, [](const Cause& cause) { return cause.order || cause.kind == "took_last"; });
        wait.blockedCase = cases.open(sim, !blamed.empty() && onlyOrders ? kind + " by" + blamed : asked,
                                      std::move(problem), agent, wait.began);
        lastAsked_[asked] = {at, *wait.blockedCase};
    }
    Casebook::Case& found = cases[*wait.blockedCase];
    ++found.open;
    for (const Ref ref : {wait.target, search.only})
        if (ref.object())
            found.objects.insert(ref.object());
}

void WaitWatch::unblock(const SimView& sim, AgentId agent, Wait& wait, Casebook& cases) {
    if (wait.failure)
        noteBlocked(sim, agent, wait, cases);
    if (wait.blockedCase) {
        cases[*wait.blockedCase].problem.lost += wait.blocked;
        --cases[*wait.blockedCase].open;
    }
    wait.blocked = 0;
    wait.failure.reset();
    wait.blockedCase.reset();
}

void WaitWatch::takeTurn(const SimView& sim, AgentId agent, Wait& wait, Casebook& cases) const {
    const Tick queued = std::exchange(wait.queued, 0);
    const bool neglected = std::exchange(wait.urgent, 0) >= patience_.problemAfter;
    if ((queued < patience_.starvedAfter && !neglected) || !wait.behind)
        return;
    const std::string text =
        fmt::format("did not get to {} for {}{}: it waited behind {}, which {}.", taskText(sim, wait.state),
                    formatDuration(queued), neglected ? ", though it was urgent" : "", taskText(sim, wait.behind),
                    canPause(sim.rules, wait.behind) ? "always goes first" : "has no pause point");
    const std::size_t index = cases.open(
        sim, fmt::format("starved {} {}", wait.state.index, wait.behind.index),
        {.kind = "starved_entry", .text = text, .state = sim.rules.states[wait.state].name}, agent, sim.now() - queued);
    cases[index].problem.lost += queued;
}

} // namespace reeve::explain
