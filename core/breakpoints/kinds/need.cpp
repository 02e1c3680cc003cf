#include "core/breakpoints/detector.h"

#include <cmath>

namespace reeve {

namespace {

/// A need moves without events, so this works out when each agent's will next cross.
class NeedDetector : public Detector {
public:
    NeedDetector(const Breakpoint& breakpoint, const Rules& rules)
        : Detector(breakpoint, rules),
          need_(breakpoint.need == "health" ? healthGauge : rules.needs.find(breakpoint.need)) {}

    EventKinds wanted() const override { return eventKinds(EventKind::Gauge, EventKind::Change); }

    void on(const Event& event, const RunView& view) override {
        if (event.agent && (event.kind == EventKind::Change || event.need == need_) && look(event.agent, view) != never)
            Detector::on(event, view);
    }

private:
    struct Watched {
        std::optional<NeedLevel> course;
        Crossing crossing;
    };

    Tick look(AgentId id, const RunView& view) override {
        constexpr double rounding = 1e-9;
        const std::optional<NeedLevel> course = view.need(id, need_);
        if (!course || !concerns(id, view))
            return never;
        Watched& watched = itemFor(watched_, id);
        const auto pass = [&](const NeedLevel& by) {
            const double above = by.at(view.now()) - breakpoint.level;
            if (watched.crossing.moveTo(breakpoint.rising ? above >= -rounding : above <= rounding))
                hits.push_back({id, {}, {}});
        };
        // Check the level before the change first: a need may reach 0 and be filled again in one tick.
        if (watched.course)
            pass(*watched.course);
        const AgentState agent = view.agentState(id);
        if (agent.present)
            pass(*course);
        watched.course = agent.alive() ? course : std::nullopt;
        // Only a level that moves towards the line needs an alarm, as only an event can turn it round.
        const bool nears = agent.alive() && !watched.crossing.isPast() && (course->rate > 0) == breakpoint.rising;
        return nears ? std::max(course->reaches(breakpoint.level), view.now() + 1) : never;
    }

    NeedId need_;
    std::vector<Watched> watched_;
};

} // namespace

void addNeedBreakpoint(std::vector<BreakpointKind>& kinds) {
    kinds.push_back({"need", "A need crosses a level",
                     BreakpointKind::Agent | BreakpointKind::Need | BreakpointKind::Level,
                     [](const Breakpoint& at, const Clock& /*clock*/) {
                         return whoOf(at) + "'s " + spoken(at.need) + " " + crossingOf(at);
                     },
                     makeDetector<NeedDetector>});
}

} // namespace reeve
