#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<RuleName, Fact> hadAccident{"had an accident[ when {need} ran out][: {past why}]."};
constexpr FactKind<RuleName> startedTooLate{"{q state} began too late"};
constexpr FactKind<RuleName, RuleName> wasBehind{"{q state} was waiting behind {q other}"};

class AccidentDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return eventKinds(EventKind::Accident); }

    void on(const Event& event, const RunView& view) override {
        const std::vector<QueueEntry> queue = view.queue(event.agent);
        const auto entry =
            std::ranges::find_if(queue, [&](const QueueEntry& each) { return event.need && each.need == event.need; });
        const ReasonId obstacle = entry == queue.end() ? ReasonId() : entry->verdict.reason;
        const std::string key = fmt::format("{} {}", event.need.index, obstacle.index);
        Blockage behind;
        if (obstacle && !found.find(key)) {
            behind = evidence.blockage(event.agent, entry->state, entry->target, true);
        } else if (entry != queue.end()) {
            const StateId running = view.stack(event.agent).empty() ? entry->state : view.agentState(event.agent).state;
            const std::string& state = view.rules.states[entry->state].name;
            behind.why =
                running == entry->state ? startedTooLate(state) : wasBehind(state, view.rules.states.nameOf(running));
        }
        const Problem problem{.kind = "accident",
                              .label = "accident",
                              .what = hadAccident(view.rules.nameOf(event.need), behind.why),
                              .causes = behind.causes};
        found.charge(found.open(key, problem, event.tick), {event.agent, event.tick, event.tick});
    }
};

} // namespace

ProblemKind accidentProblem() {
    return {{"accident"}, makeProblemDetector<AccidentDetector>};
}

} // namespace reeve
