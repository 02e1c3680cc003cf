#include "core/behavior/alarms.h"
#include "core/replay/detector.h"

namespace reeve {

namespace {

/// An entry waits while it is allowed and yet gets nothing done: it is outranked or blocked, or only searches.
class WaitingDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override {
        return eventKinds(EventKind::Queued, EventKind::Dequeued, EventKind::Allowed, EventKind::Start, EventKind::End);
    }
    Tick warmUp() const override { return breakpoint.ticks; }

    void begin(const SimView& sim) override {
        for (std::size_t agent = 0; agent < sim.agentCount(); ++agent)
            wake(sim, AgentId(agent));
        afterTick(sim);
    }

    void on(const Event& event, const SimView& sim) override { wake(sim, event.agent); }

    void afterTick(const SimView& sim) override {
        alarms_.ring(sim.now(), [&](AgentId agent, std::span<const AgentId> /*next*/) { return look(sim, agent); });
    }

private:
    struct Wait {
        std::int32_t serial = 0;
        Tick since = 0;
    };

    void wake(const SimView& sim, AgentId agent) {
        if (!concerns(agent, sim))
            return;
        waits_.resize(std::max(waits_.size(), sim.agentCount()));
        alarms_.set(agent, sim.now());
    }

    /// Returns when to look again.
    Tick look(const SimView& sim, AgentId agent) {
        const Mind& mind = sim.mind(agent);
        const Tick now = sim.now();
        const std::vector<Wait> before = std::exchange(waits_[agent.index], {});
        Tick next = never;
        for (const Entry& entry : mind.queue) {
            const bool runs = mind.isRunning() && mind.running == entry.serial;
            if (!sim.body(agent).alive() || !concerns(entry.state) || !mind.allows(entry.rank.category) ||
                (runs && mind.acted))
                continue;
            const auto known = std::ranges::find(before, entry.serial, &Wait::serial);
            const Wait wait = known == before.end() ? Wait{entry.serial, now} : *known;
            waits_[agent.index].push_back(wait);
            const Tick left = breakpoint.ticks - (now - wait.since);
            if (left == 0)
                hits.push_back({agent, entry.state, {}});
            // No event tells when a running entry first acts.
            if (runs || left > 0)
                next = std::min(next, now + (runs ? 1 : left));
        }
        return next;
    }

    /// By agent.
    std::vector<std::vector<Wait>> waits_;
    Alarms alarms_;
};

std::string describeWaiting(const Breakpoint& at) {
    return whoOf(at) + " keeps " + (at.state.empty() ? "an entry" : spoken(at.state)) + " waiting for " +
           formatDuration(at.ticks);
}

} // namespace

void addWaitingBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"waiting", "An entry waits too long",
                     BreakpointKind::Agent | BreakpointKind::State | BreakpointKind::Ticks, describeWaiting,
                     makeDetector<WaitingDetector>});
}

} // namespace reeve
