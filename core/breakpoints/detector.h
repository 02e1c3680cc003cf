#pragma once

#include "core/breakpoints/breakpoint.h"
#include "core/run/listener.h"

#include <utility>

namespace reeve {

struct Hit {
    /// The agent or object.
    Ref subject;
    /// Where the hit has one, they make its sentence more exact than the breakpoint's.
    StateId state;
    ReasonId reason;
};

/// Finds the hits of one breakpoint. They must not depend on where it began to look, once `warmUp` ticks have passed.
/// It begins with a `Change` for everything that is there; kinds/status.cpp is the shortest model.
class Detector : public AgentListener {
public:
    /// All the names in the breakpoint are known to the rules.
    Detector(const Breakpoint& breakpoint, const Rules& rules);

    virtual Tick warmUp() const { return 0; }

    /// The hits of this tick. Whoever reads them clears them.
    std::vector<Hit> hits;

protected:
    Tick look(AgentId /*agent*/, const RunView& /*view*/) override { return never; }
    bool concerns(AgentId agent, const RunView& view);
    bool concerns(StateId other) const { return !state || other == state; }
    bool concerns(ReasonId other) const { return !reason || other == reason; }

    Breakpoint breakpoint;
    StateId state;
    NodeId node;
    ReasonId reason;

private:
    /// A cache of whether the breakpoint is about each agent. An agent that changes its id keeps its answer.
    std::vector<bool> concerned_;
};

template <class T>
std::unique_ptr<Detector> makeDetector(const Breakpoint& breakpoint, const Rules& rules) {
    return std::make_unique<T>(breakpoint, rules);
}

// For the sentences that describe breakpoints.

/// "ada", or "anyone".
std::string whoOf(const Breakpoint& breakpoint);
/// " (depleted)", or nothing.
std::string whyOf(const Breakpoint& breakpoint);
/// "falls to 25".
std::string crossingOf(const Breakpoint& breakpoint);

/// Tells when a value comes to the breakpoint's level, or past it, from the other side.
class Crossing {
public:
    /// True if this is such a change. The first value never is.
    bool moveTo(bool past) { return std::exchange(past_, past) != past && past; }
    bool isPast() const { return past_; }

private:
    bool past_ = true;
};

} // namespace reeve
