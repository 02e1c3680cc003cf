#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<RuleName, Fact> hadAccident{"had an accident[ when {need} ran out][: {past why}]."};
constexpr FactKind<RuleName> notInTime{"{q state} was not done in time"};
constexpr FactKind<RuleName> titleAccident{"accident[, as {need} ran out]"};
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
        const StateId running = view.stack(event.agent).empty() ? StateId() : view.agentState(event.agent).state;
        const std::string key = fmt::format("{} {} {}", event.need.index, obstacle.index, obstacle ? 0 : running.index);
        const bool isNew = !found.find(key);
        Blockage behind =
            isNew && obstacle ? evidence.blockage(event.agent, entry->state, entry->target, true) : Blockage();
        if (!obstacle && entry != queue.end()) {
            const std::string& state = view.rules.states[entry->state].name;
            behind.why = !running || running == entry->state ? notInTime(state)
                                                             : wasBehind(state, view.rules.states.nameOf(running));
        }
        const std::string need = view.rules.nameOf(event.need);
        const std::size_t index = found.open(key,
                                             {.kind = "accident",
                                              .label = "accident",
                                              .title = titleAccident(need),
                                              .what = hadAccident(need, behind.why)},
                                             behind, event.tick);
        found.charge(index, {event.agent, event.tick, event.tick});
        if (isNew && view.sim())
            fresh_.emplace_back(index, event);
        else if (entry != queue.end())
            found.items[index].through.push_back({event.agent, entry->state});
    }

    /// Causes are sought once the tick is over, as `why` seeks them.
    Tick endTick(const RunView& /*view*/) override {
        for (const auto& [index, event] : std::exchange(fresh_, {})) {
            Blockage behind = evidence.behindNeed(event.agent, event.need);
            found.items[index].problem.causes = std::move(behind.causes);
            found.items[index].through = std::move(behind.through);
        }
        return never;
    }

private:
    std::vector<std::pair<std::size_t, Event>> fresh_;
};

} // namespace

ProblemKind accidentProblem() {
    return {{"accident"}, makeProblemDetector<AccidentDetector>};
}

} // namespace reeve
