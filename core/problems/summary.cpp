#include "core/problems/summary.h"

#include "core/base/reasons.h"

#include <cmath>
#include <numeric>

namespace reeve {
namespace {

constexpr std::size_t mostStretches = 512;

std::int64_t wholeUnits(double units) {
    return std::llround(std::clamp(units, 0.0, 1e15));
}

} // namespace

EventKinds Summariser::wanted() const {
    return queueEvents | eventKinds(EventKind::Gauge, EventKind::Accident, EventKind::Output, EventKind::Delivery);
}

void Summariser::on(const Event& event, const RunView& view) {
    switch (event.kind) {
    case EventKind::Output: {
        // What spoilt goods leave is nothing that the colony has achieved.
        if (static_cast<StockCause>(event.amount) == StockCause::Spoiled)
            return;
        const std::size_t stretch = stretchOf(event.tick, view);
        output_[event.good].resize(stretch + 1);
        output_[event.good].back() += event.units;
        return;
    }
    case EventKind::Delivery:
        delivered_[event.good] += event.units;
        return;
    case EventKind::Gauge:
        return noteNeed(event.agent, event.need, view);
    case EventKind::Change:
        if (event.agent && view.agentState(event.agent).present)
            for (const NeedId need : view.needsOf(event.agent))
                noteNeed(event.agent, need, view);
        [[fallthrough]];
    default:
        accidents_ += event.kind == EventKind::Accident ? 1 : 0;
        deaths_ += event.kind == EventKind::Death && !view.isThreat(event.agent) ? 1 : 0;
        AgentListener::on(event, view);
    }
}

Tick Summariser::endTick(const RunView& view) {
    from_ = from_.value_or(view.now());
    return AgentListener::endTick(view);
}

Tick Summariser::look(AgentId id, const RunView& view) {
    Agent& agent = itemFor(agents_, id);
    const AgentState was = std::exchange(agent.state, view.agentState(id));
    const Tick ticks = view.now() - std::exchange(agent.since, view.now());
    total_ += was.alive() ? ticks : 0;
    if (ticks > 0 && was.isIdleOrStuck()) {
        lost_[{was.status, was.reason}] += ticks;
        agent.lost[was.reason] += ticks;
        if (agent.isAccepted)
            accepted_[was.reason] += ticks;
        else if (!isTimeOff(view.rules, was.reason))
            agent.unexcused[{agent.building, was.reason}] += ticks;
        if (agent.building)
            byBuilding_[{agent.building, was.reason}] += ticks;
    } else if (ticks > 0 && was.present && was.status == Status::Busy) {
        busy_[was.state] += ticks;
    }
    agent.isAccepted = view.waitsAsAccepted(id);
    if (agent.state.isIdleOrStuck())
        agent.building = view.plan(id).workplace;
    if (was.alive() && !agent.state.alive()) {
        for (const auto& [need, level] : std::exchange(agent.needs, {}))
            lowest_[need] = std::min(lowest_[need], level.at(view.now()));
    }
    return never;
}

void Summariser::noteNeed(AgentId id, NeedId need, const RunView& view) {
    const NeedLevel level = *view.need(id, need);
    NeedLevel& old = itemFor(agents_, id).needs.try_emplace(need, level).first->second;
    double& lowest = lowest_.try_emplace(need, level.at(view.now())).first->second;
    lowest = std::min({lowest, old.at(view.now()), level.at(view.now())});
    old = level;
}

std::size_t Summariser::stretchOf(Tick tick, const RunView& view) {
    // A minute of play, which is an hour on a scenario's clock.
    outputEvery_ =
        std::max(outputEvery_, static_cast<Tick>(std::ceil(view.sim() ? view.clock.hour() : 60 * view.clock.tickRate)));
    const auto stretch = [&] { return static_cast<std::size_t>(std::max(tick - 1, 0) / outputEvery_); };
    for (; stretch() >= mostStretches; outputEvery_ *= 2) {
        for (auto& [good, amounts] : output_) {
            for (std::size_t i = 0; i < amounts.size(); ++i)
                amounts[i / 2] += std::exchange(amounts[i], 0);
            amounts.resize((amounts.size() + 1) / 2);
        }
    }
    return stretch();
}

Summary Summariser::summary(const RunView& view) const {
    const Rules& rules = view.rules;
    Summariser closed = *this;
    Summary summary{.clock = view.clock,
                    .from = from_.value_or(view.now()),
                    .ticks = view.now(),
                    .accidents = accidents_,
                    .deaths = deaths_};
    const auto named = [&](ReasonId reason) {
        std::string name = reason ? rules.reasons[reason].name : "unknown";
        summary.reasons.try_emplace(name, Summary::Reason{labelOf(rules, reason), isTimeOff(rules, reason)});
        return name;
    };
    for (AgentId id(0); id.index < agents_.size(); ++id.index) {
        closed.look(id, view);
        for (const auto& [reason, ticks] : closed.agents_[id.index].lost)
            summary.byAgent[view.nameOf(id)][named(reason)] += ticks;
        for (const auto& [key, ticks] : closed.agents_[id.index].unexcused)
            summary.lost.add(named(key.second), view.nameOf(id), view.nameOf(key.first), ticks);
        for (const auto& [need, level] : closed.agents_[id.index].needs)
            closed.lowest_[need] = std::min(closed.lowest_[need], level.at(view.now()));
    }
    summary.total = closed.total_;
    for (const auto& [reason, ticks] : closed.accepted_)
        summary.accepted[named(reason)] += ticks;
    for (const auto& [state, ticks] : closed.busy_)
        summary.busy[rules.states.nameOf(state)] += ticks;
    for (const auto& [key, ticks] : closed.lost_)
        (key.first == Status::Idle ? summary.idle : summary.stuck)[named(key.second)] += ticks;
    for (const auto& [key, ticks] : closed.byBuilding_)
        summary.byBuilding[view.nameOf(key.first)][named(key.second)] += ticks;
    for (const auto& [need, level] : closed.lowest_)
        summary.lowest[rules.nameOf(need)] = std::round(level * 1000) / 1000;
    for (const auto& [good, units] : delivered_)
        summary.delivered[rules.goods[good].name] = wholeUnits(units);
    const std::size_t stretches = closed.stretchOf(view.now(), view) + 1;
    summary.outputEvery = closed.outputEvery_;
    for (auto& [good, amounts] : closed.output_) {
        amounts.resize(stretches);
        summary.output[rules.goods[good].name] = wholeUnits(std::accumulate(amounts.begin(), amounts.end(), 0.0));
        std::ranges::transform(amounts, std::back_inserter(summary.outputOverTime[rules.goods[good].name]), wholeUnits);
    }
    return summary;
}

Summary summarise(Run& run, Tick to, Progress& progress) {
    Summariser summariser;
    run.play(to, summariser, progress);
    return summariser.summary(run.view());
}

} // namespace reeve
