#include "core/breakpoints/detector.h"

namespace reeve {

namespace {

template <EventKind Kind>
class StatusDetector : public Detector {
public:
    using Detector::Detector;

    EventKinds wanted() const override { return eventKinds(Kind); }
    void on(const Event& event, const RunView& view) override {
        if (concerns(event.reason) && concerns(event.agent, view))
            hits.push_back({event.agent, {}, event.reason});
    }
};

} // namespace

void addIdleBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"idle", "An agent goes idle", BreakpointKind::Agent | BreakpointKind::Reason,
                     [](const Breakpoint& at, const Clock& /*clock*/) { return whoOf(at) + " goes idle" + whyOf(at); },
                     makeDetector<StatusDetector<EventKind::Idle>>});
}

void addStuckBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"stuck", "An agent gets stuck", BreakpointKind::Agent | BreakpointKind::Reason,
                     [](const Breakpoint& at, const Clock& /*clock*/) { return whoOf(at) + " gets stuck" + whyOf(at); },
                     makeDetector<StatusDetector<EventKind::Stuck>>});
}

void addDeathBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"death", "An agent dies", BreakpointKind::Agent,
                     [](const Breakpoint& at, const Clock& /*clock*/) { return whoOf(at) + " dies"; },
                     makeDetector<StatusDetector<EventKind::Death>>});
}

} // namespace reeve
