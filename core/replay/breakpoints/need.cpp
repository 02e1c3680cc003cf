#include "core/behavior/alarms.h"
#include "core/replay/detector.h"

#include <cmath>

namespace reeve {

namespace {

/// A need moves without events, so this works out when each agent's will next cross.
class NeedDetector : public Detector {
public:
    NeedDetector(const Breakpoint& breakpoint, const Rules& rules)
        : Detector(breakpoint, rules), need_(rules.needs.find(breakpoint.need)),
          level_(static_cast<std::int64_t>(std::llround(breakpoint.level * levelsPerPoint))) {
        if (!need_)
            need_ = healthGauge;
    }

    EventKinds wanted() const override { return eventKinds(EventKind::Gauge, EventKind::Change); }

    void begin(const SimView& sim) override {
        for (std::size_t agent = 0; agent < sim.agentCount(); ++agent)
            look(sim, AgentId(agent));
    }

    void on(const Event& event, const SimView& sim) override {
        if (event.kind == EventKind::Gauge && event.need == need_)
            look(sim, event.agent);
        else if (event.kind == EventKind::Change && event.subject.agent())
            look(sim, event.subject.agent());
    }

    void afterTick(const SimView& sim) override {
        alarms_.ring(sim.now(), [&](AgentId agent, std::span<const AgentId> /*next*/) { return look(sim, agent); });
    }

private:
    struct Watched {
        std::optional<Gauge> gauge;
        Crossing crossing;
    };

    /// Returns when to look again.
    Tick look(const SimView& sim, AgentId agent) {
        const Gauge* gauge = sim.world().gaugeOf(agent, need_, sim.rules);
        if (!gauge || !concerns(agent, sim))
            return never;
        watched_.resize(std::max(watched_.size(), sim.agentCount()));
        Watched& watched = watched_[agent.index];
        const Level most = need_ == healthGauge ? sim.typeOf(agent).health : fullNeed;
        const auto pass = [&](const Gauge& by) {
            const Level level = by.at(sim.now(), most);
            if (watched.crossing.moveTo(breakpoint.rising ? level >= level_ : level <= level_))
                hits.push_back({agent, {}, {}});
        };
        // First where it had got to: a need may reach 0 and be filled again in one tick.
        if (watched.gauge)
            pass(*watched.gauge);
        watched.gauge.reset();
        if (sim.body(agent).removed)
            return never;
        pass(*gauge);
        if (sim.body(agent).dead)
            return never;
        watched.gauge = *gauge;

        // Leaving the far side needs no alarm, as only an event can turn a need round.
        const bool nears = breakpoint.rising ? gauge->rate > 0 && level_ <= most : gauge->rate < 0 && level_ >= 0;
        const Tick due = nears && !watched.crossing.isPast() ? gauge->reaches(level_) : never;
        alarms_.set(agent, due);
        return due;
    }

    NeedId need_;
    std::int64_t level_;
    std::vector<Watched> watched_;
    Alarms alarms_;
};

} // namespace

void addNeedBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"need", "A need crosses a level",
                     BreakpointKind::Agent | BreakpointKind::Need | BreakpointKind::Level,
                     [](const Breakpoint& at) { return whoOf(at) + "'s " + spoken(at.need) + " " + crossingOf(at); },
                     makeDetector<NeedDetector>});
}

} // namespace reeve
