#include "core/breakpoints/detector.h"

namespace reeve {

namespace {

/// An entry waits while it is allowed and yet gets nothing done: it is outranked or blocked, or only searches.
class WaitingDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return queueEvents; }
    Tick warmUp() const override { return breakpoint.ticks; }

private:
    struct Wait {
        std::pair<StateId, Ref> entry;
        Tick since = 0;
    };

    Tick look(AgentId agent, const RunView& view) override {
        if (!concerns(agent, view))
            return never;
        const Tick now = view.now();
        const std::vector<Wait> before = std::exchange(itemFor(waits_, agent), {});
        Tick next = never;
        for (const QueueEntry& entry : view.queue(agent)) {
            if (!concerns(entry.state) ||
                !(entry.onlyTrying || entry.verdict.waitsItsTurn() || entry.verdict.kind == Verdict::Kind::Failed))
                continue;
            const auto known = std::ranges::find(before, std::pair(entry.state, entry.target), &Wait::entry);
            const Wait wait = known == before.end() ? Wait{{entry.state, entry.target}, now} : *known;
            waits_[agent.index].push_back(wait);
            const Tick left = breakpoint.ticks - (now - wait.since);
            if (left == 0)
                hits.push_back({agent, entry.state, {}});
            // No event tells when a running entry first acts.
            if (entry.onlyTrying || left > 0)
                next = std::min(next, now + (entry.onlyTrying ? 1 : left));
        }
        return next;
    }

    /// By agent.
    std::vector<std::vector<Wait>> waits_;
};

std::string describeWaiting(const Breakpoint& at, const Clock& clock) {
    return whoOf(at) + " keeps " + (at.state.empty() ? "an entry" : spoken(at.state)) + " waiting for " +
           clock.duration(at.ticks);
}

} // namespace

void addWaitingBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"waiting", "An entry waits too long",
                     BreakpointKind::Agent | BreakpointKind::State | BreakpointKind::Ticks, describeWaiting,
                     makeDetector<WaitingDetector>});
}

} // namespace reeve
