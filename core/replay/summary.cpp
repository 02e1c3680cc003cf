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

    Agent& agent(const Stage& stage, AgentId id) {
        while (agents.size() <= id.index) {
            const AgentId added(agents.size());
            agents.push_back({Activity::of(stage, added), stage.now(), {}});
            for (const NeedId need : stage.typeOf(added).needs)
                noteGauge(stage, added, need);
            noteGauge(stage, added, healthGauge);
        }
        return agents[id.index];
    }

    void noteActivity(const Stage& stage, AgentId id, Activity activity) {
        Agent& it = agent(stage, id);
        if (stage.now() > it.since)
            ticks[it.activity.packed()] += stage.now() - it.since;
        it.activity = activity;
        it.since = stage.now();
    }

    void noteGauge(const Stage& stage, AgentId id, NeedId need) {
        const Gauge& gauge = *stage.world().gaugeOf(id, need, stage.rules);
        const Level most = need == healthGauge ? stage.typeOf(id).health : fullNeed;
        Gauge& old = agents[id.index].gauges.try_emplace(need, gauge).first->second;
        Level& low = lowest.try_emplace(need, most).first->second;
        low = std::min({low, old.at(stage.now(), most), gauge.at(stage.now(), most)});
        old = gauge;
    }

    void noteGoods(const Event& event, const Stage& stage) {
        const ObjectId object = event.subject.object();
        if (!object || (stage.actor.by != Stamp::By::Agent && stage.actor.by != Stamp::By::Recipe))
            return;
        const TypeDef& type = stage.typeOf(object);
        if (event.kind == EventKind::Stock ? event.amount < 0 && event.agent && isResource(type)
                                           : event.amount > 0 && type.recipe && !isResource(type))
            output[event.good] += std::abs(event.amount);
        // What a recipe makes while the agent works there is booked, and so taken off again.
        const Entry* job = event.agent && event.amount > 0 ? stage.mind(event.agent).runningEntry() : nullptr;
        if (job && job->isJob && job->target == event.subject)
            delivered[event.good] += event.kind == EventKind::Stock ? event.amount : -event.amount;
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
           eventKinds(EventKind::Change, EventKind::Gauge, EventKind::Accident, EventKind::Stock, EventKind::Ledger);
}

void Summariser::on(const Event& event, const Stage& stage) {
    Parts& parts = *parts_;
    switch (event.kind) {
    case EventKind::Stock:
    case EventKind::Ledger:
        return parts.noteGoods(event, stage);
    case EventKind::Gauge:
        parts.agent(stage, event.agent);
        return parts.noteGauge(stage, event.agent, event.need);
    case EventKind::Accident:
        ++parts.accidents;
        return;
    case EventKind::Change:
        if (const AgentId agent = event.subject.agent())
            parts.noteActivity(stage, agent, Activity::of(stage, agent));
        return;
    default:
        parts.deaths += event.kind == EventKind::Death ? 1 : 0;
        parts.noteActivity(stage, event.agent, Activity::after(event, stage));
    }
}

Summary Summariser::summary(const Stage& stage) const {
    const Rules& rules = stage.rules;
    Parts parts = *parts_;
    for (std::size_t index = 0; index < stage.agentCount(); ++index) {
        const AgentId agent(index);
        parts.noteActivity(stage, agent, {});
        for (const auto& [need, gauge] : parts.agents[index].gauges)
            parts.noteGauge(stage, agent, need);
    }

    Summary summary{.ticks = stage.now(), .accidents = parts.accidents, .deaths = parts.deaths};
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
    Summary summary = summariser.summary(run.stage());
    summary.hash = run.hash();
    return summary;
}

} // namespace reeve
