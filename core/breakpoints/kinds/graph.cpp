#include "core/breakpoints/detector.h"

#include <fmt/format.h>

namespace reeve {

namespace {

class StartDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return eventKinds(EventKind::Start); }
    void on(const Event& event, const RunView& view) override {
        if (concerns(event.state) && concerns(event.agent, view))
            hits.push_back({event.agent, event.state, {}});
    }
};

class NodeDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return eventKinds(EventKind::Enter); }
    void on(const Event& event, const RunView& view) override {
        if ((node ? event.node == node : concerns(view.rules[event.node].owner)) && concerns(event.agent, view))
            hits.push_back({event.agent, {}, {}});
    }
};

class EdgeDetector : public Detector {
public:
    using Detector::Detector;
    EventKinds wanted() const override { return eventKinds(EventKind::Leave); }
    void on(const Event& event, const RunView& view) override {
        const std::string_view result = nameOf(event.ending == Ending::Unknown ? Ending::Success : event.ending);
        if (event.node == node && result == breakpoint.result && event.amount == breakpoint.edge &&
            concerns(event.agent, view))
            hits.push_back({event.agent, {}, {}});
    }
};

class FailureDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return eventKinds(EventKind::Failed); }
    void on(const Event& event, const RunView& view) override {
        if (!concerns(event.reason) || !concerns(event.agent, view))
            return;
        // A walk that fails inside gathering is a failure in gathering too.
        for (const NodeId each : view.stack(event.agent))
            if (const StateId owner = view.rules[each].owner; node ? each == node : concerns(owner))
                return hits.push_back({event.agent, owner, event.reason});
        // A recording may name no nodes.
        if (!node && concerns(event.state))
            hits.push_back({event.agent, event.state, event.reason});
    }
};

std::string placeOf(const Breakpoint& at, std::string_view noNode) {
    const std::string node = at.node.empty() ? std::string(noNode) : "“" + spoken(at.node) + "”";
    return at.state.empty() ? node : node + " in " + spoken(at.state);
}

std::string describeEdge(const Breakpoint& at, const Clock& /*clock*/) {
    const std::string result = at.result == "fail" ? "failure" : at.result;
    return fmt::format("{} leaves {} by {} edge {}", whoOf(at), placeOf(at, "a node"), result, at.edge + 1);
}

std::string describeFailure(const Breakpoint& at, const Clock& /*clock*/) {
    return whoOf(at) + " fails" + (at.node.empty() ? "" : " at ") + placeOf(at, "") + whyOf(at);
}

constexpr unsigned nodeFields = BreakpointKind::Agent | BreakpointKind::State | BreakpointKind::Node;

} // namespace

void addStartBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"start", "A state starts", BreakpointKind::Agent | BreakpointKind::State,
                     [](const Breakpoint& at, const Clock& /*clock*/) {
                         return whoOf(at) + " starts " + (at.state.empty() ? "a state" : spoken(at.state));
                     },
                     makeDetector<StartDetector>});
}

void addNodeBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back(
        {"node", "A node is entered", nodeFields,
         [](const Breakpoint& at, const Clock& /*clock*/) { return whoOf(at) + " enters " + placeOf(at, "a node"); },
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
