#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<RuleName, TimeSpan> stayedAtZero{"went with {need} at 0 for {span} or more."};
constexpr FactKind<RuleName> titleAtZero{"{need} at 0"};

/// Finds needs that call for a state, and stay at 0 all the same.
class EmptyNeedDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return eventKinds(EventKind::Gauge, EventKind::Death, EventKind::Change); }

private:
    struct Watch {
        /// When it reached 0, or will.
        Tick empty = never;
        bool isTold = false;
    };

    Tick look(AgentId id, const RunView& view) override {
        const Tick now = view.now();
        const Tick problemAfter = view.rules.settings.problemAfter;
        Tick next = never;
        for (const NeedId need : view.agentState(id).alive() ? view.needsOf(id) : SmallVector<NeedId, 8>()) {
            const NeedLevel level = *view.need(id, need);
            Watch& watch = watches_[{id, need}];
            if (level.at(now) > 0 || level.rate > 0)
                watch = {level.rate < 0 ? level.reaches(0) : never};
            else
                watch.empty = std::min(watch.empty, now);
            if (watch.empty == never || watch.isTold || need == healthGauge)
                continue;
            if (now - watch.empty < problemAfter)
                next = std::min(
                    next, static_cast<Tick>(std::min<std::int64_t>(std::int64_t{watch.empty} + problemAfter, never)));
            else
                notice(id, need, watch, view);
        }
        return next;
    }

    void notice(AgentId id, NeedId need, Watch& watch, const RunView& view) {
        watch.isTold = true;
        // In a game, a level that calls for nothing may well be at its best at 0.
        const std::vector<QueueEntry> queue = view.queue(id);
        const auto entry = std::ranges::find(queue, need, &QueueEntry::need);
        if (entry == queue.end())
            return;
        const std::string key = fmt::format("{} {}", need.index, entry->verdict.reason.index);
        const std::string name = view.rules.nameOf(need);
        const std::size_t index = found.open(key,
                                             {.kind = "empty_need",
                                              .label = "need at 0",
                                              .title = titleAtZero(name),
                                              .what = stayedAtZero(name, view.rules.settings.problemAfter),
                                              .state = view.rules.states[entry->state].name},
                                             found.find(key) ? Blockage() : evidence.behindNeed(id, need), view.now());
        found.items[index].through.push_back({id, entry->state});
        found.items[index].listed = ProblemList::Listed::IfItHasNoRoot;
        found.charge(index, {id, watch.empty, never - view.rules.settings.problemAfter});
    }

    std::map<std::pair<AgentId, NeedId>, Watch> watches_;
};

} // namespace

ProblemKind emptyNeedProblem() {
    return {{"empty_need"}, makeProblemDetector<EmptyNeedDetector>};
}

} // namespace reeve
