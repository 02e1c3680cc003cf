#include "core/replay/detector.h"

#include <fmt/format.h>

namespace reeve {

namespace {

class StartDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return eventKinds(EventKind::Start); }
    void on(const Event& event, const SimView& sim) override {
        if (concerns(event.state) && concerns(event.agent, sim))
            hits.push_back({event.agent, event.state, {}});
    }
};

class NodeDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return eventKinds(EventKind::Enter); }
    void on(const Event& event, const SimView& sim) override {
        if ((node ? event.node == node : concerns(sim.rules[event.node].owner)) && concerns(event.agent, sim))
            hits.push_back({event.agent, {}, {}});
    }
};

class EdgeDetector : public Detector {
public:
    EdgeDetector(const Breakpoint& breakpoint, const Rules& rules)
        : Detector(breakpoint, rules), yields_(breakpoint.result == "yield"),
          ending_(breakpoint.result == "fail" ? Ending::Fail : Ending::Success) {
        // The arrow past the last edge is the one by which the state ends.
        if (node &&
            breakpoint.edge < std::ssize(ending_ == Ending::Fail ? rules[node].onFailure : rules[node].onSuccess))
            edge_ = breakpoint.edge;
    }

    EventKinds wanted() const override { return eventKinds(yields_ ? EventKind::Enter : EventKind::Leave); }
    void on(const Event& event, const SimView& sim) override {
        if (node && isTaken(event, sim) && concerns(event.agent, sim))
            hits.push_back({event.agent, {}, {}});
    }

private:
    bool isTaken(const Event& event, const SimView& sim) const {
        if (yields_)
            return event.node == sim.rules[node].onYield && sim.mind(event.agent).stack.back().yielding;
        return event.node == node && event.ending == ending_ && event.amount == edge_;
    }

    bool yields_;
    Ending ending_;
    int edge_ = -1;
};

class FailureDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return eventKinds(EventKind::Failed); }
    void on(const Event& event, const SimView& sim) override {
        if (!concerns(event.reason) || !concerns(event.agent, sim))
            return;
        // A walk that fails inside gathering is a failure in gathering too.
        for (const StackFrame& frame : sim.mind(event.agent).stack)
            if (const StateId owner = sim.rules[frame.node].owner; node ? frame.node == node : concerns(owner))
                return hits.push_back({event.agent, owner, event.reason});
    }
};

std::string placeOf(const Breakpoint& at, std::string_view noNode) {
    const std::string node = at.node.empty() ? std::string(noNode) : "“" + spoken(at.node) + "”";
    return at.state.empty() ? node : node + " in " + spoken(at.state);
}

std::string describeEdge(const Breakpoint& at) {
    const std::string result = at.result == "fail" ? "failure" : at.result;
    return fmt::format("{} leaves {} by {} edge {}", whoOf(at), placeOf(at, "a node"), result, at.edge + 1);
}

std::string describeFailure(const Breakpoint& at) {
    return whoOf(at) + " fails" + (at.node.empty() ? "" : " at ") + placeOf(at, "") + whyOf(at);
}

constexpr unsigned nodeFields = BreakpointKind::Agent | BreakpointKind::State | BreakpointKind::Node;

} // namespace

void addStartBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"start", "A state starts", BreakpointKind::Agent | BreakpointKind::State,
                     [](const Breakpoint& at) {
                         return whoOf(at) + " starts " + (at.state.empty() ? "a state" : spoken(at.state));
                     },
                     makeDetector<StartDetector>});
}

void addNodeBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"node", "A node is entered", nodeFields,
                     [](const Breakpoint& at) { return whoOf(at) + " enters " + placeOf(at, "a node"); },
                     makeDetector<NodeDetector>});
}

void addEdgeBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back(
        {"edge", "An edge is taken", nodeFields | BreakpointKind::Edge, describeEdge, makeDetector<EdgeDetector>});
}

void addFailureBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"failure", "An action fails", nodeFields | BreakpointKind::Reason, describeFailure,
                     makeDetector<FailureDetector>});
}

} // namespace reeve
