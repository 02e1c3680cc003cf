#include "core/replay/summary.h"

#include "core/replay/activity.h"
#include "core/sim/simulation.h"

namespace reeve {

struct Summariser::Parts {
    struct Agent {
        Activity activity;
        Tick since = 0;
        /// As they last were, which tells how low each got before it changed.
        std::map<NeedId, Gauge> gauges;
    };

    Agent& agent(const SimView& sim, AgentId id) {
        while (agents.size() <= id.index) {
            const AgentId added(agents.size());
            agents.push_back({Activity::of(sim, added), sim.now(), {}});
            for (const NeedId need : sim.typeOf(added).needs)
                noteGauge(sim, added, need);
            noteGauge(sim, added, healthGauge);
        }
        return agents[id.index];
    }

    void noteActivity(const SimView& sim, AgentId id, Activity activity) {
        Agent& it = agent(sim, id);
        if (sim.now() > it.since)
            ticks[it.activity.packed()] += sim.now() - it.since;
        it.activity = activity;
        it.since = sim.now();
    }

    void noteGauge(const SimView& sim, AgentId id, NeedId need) {
        const Gauge& gauge = *sim.world().gaugeOf(id, need, sim.rules);
        const Level most = need == healthGauge ? sim.typeOf(id).health : fullNeed;
        Gauge& old = agents[id.index].gauges.try_emplace(need, gauge).first->second;
        Level& low = lowest.try_emplace(need, most).first->second;
        low = std::min({low, old.at(sim.now(), most), gauge.at(sim.now(), most)});
        old = gauge;
    }

    std::vector<Agent> agents;
    /// By packed activity.
    std::map<std::int32_t, std::int64_t> ticks;
    std::map<NeedId, Level> lowest;
    std::map<GoodId, std::int64_t> output;
    std::map<GoodId, std::int64_t> delivered;
    int accidents = 0;
    int deaths = 0;
};

Summariser::Summariser() : parts_(std::make_unique<Parts>()) {}

Summariser::~Summariser() = default;

EventKinds Summariser::wanted() const {
    return activityEvents |
           eventKinds(EventKind::Change, EventKind::Gauge, EventKind::Accident, EventKind::Output, EventKind::Delivery);
}

void Summariser::on(const Event& event, const SimView& sim) {
    Parts& parts = *parts_;
    switch (event.kind) {
    case EventKind::Output:
    case EventKind::Delivery:
        (event.kind == EventKind::Output ? parts.output : parts.delivered)[event.good] += event.amount;
        return;
    case EventKind::Gauge:
        parts.agent(sim, event.agent);
        return parts.noteGauge(sim, event.agent, event.need);
    case EventKind::Accident:
        ++parts.accidents;
        return;
    case EventKind::Change:
        if (const AgentId agent = event.subject.agent())
            parts.noteActivity(sim, agent, Activity::of(sim, agent));
        return;
    default:
        parts.deaths += event.kind == EventKind::Death ? 1 : 0;
        parts.noteActivity(sim, event.agent, Activity::after(event, sim));
    }
}

Summary Summariser::summary(const SimView& sim) const {
    const Rules& rules = sim.rules;
    Parts parts = *parts_;
    for (std::size_t index = 0; index < sim.agentCount(); ++index) {
        const AgentId agent(index);
        parts.noteActivity(sim, agent, {});
        for (const auto& [need, gauge] : parts.agents[index].gauges)
            parts.noteGauge(sim, agent, need);
    }

    Summary summary{.ticks = sim.now(), .accidents = parts.accidents, .deaths = parts.deaths};
    for (const auto& [packed, ticks] : parts.ticks) {
        const Activity activity = Activity::unpacked(packed);
        if (!activity.present || activity.status == Status::Dead)
            continue;
        auto& table = activity.status == Status::Busy   ? summary.busy
                      : activity.status == Status::Idle ? summary.idle
                                                        : summary.stuck;
        table[activity.name(rules)] += ticks;
    }
    for (const auto& [need, level] : parts.lowest)
        summary.lowest[need == healthGauge ? "health" : rules.needs[need].name] = pointsOf(level);
    for (const auto& [good, count] : parts.output)
        summary.output[rules.goods[good].name] = count;
    for (const auto& [good, count] : parts.delivered)
        if (count > 0)
            summary.delivered[rules.goods[good].name] = count;
    return summary;
}

Summary summarise(const std::shared_ptr<const Scenario>& scenario, const std::vector<Order>& given, Tick ticks,
                  Progress& progress) {
    constexpr Tick stride = 100;
    ticks = std::min(ticks, limits::ticks);
    Summariser summariser;
    Simulation run(scenario, {&summariser});
    for (const Order& order : given)
        std::ignore = run.give(order);
    while (run.now() < ticks && !progress.cancelled()) {
        run.runTo(run.now() + std::min(stride, ticks - run.now()));
        progress.report(static_cast<double>(run.now()) / ticks);
    }
    Summary summary = summariser.summary(run.sim());
    summary.hash = run.hash();
    return summary;
}

} // namespace reeve
