#include "core/obstacles/obstacle.h"
#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<RuleName, TimeSpan, Fact, RuleName, Fact> keptWaiting{
    "did not get to {q state} for {span}[, {urgency}]: it waited behind {q other}[, which {why}]."};
constexpr FactKind<> thoughUrgent{"though it was urgent"};
constexpr FactKind<> alwaysFirst{"always goes first"};
constexpr FactKind<> neverPauses{"has no pause point"};

/// Finds queue entries that could run, and wait their turn for too long.
class StarvedDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return queueEvents; }

    void on(const Event& event, const RunView& view) override {
        if (event.kind == EventKind::Start)
            endWaits(event.agent, view,
                     [&](const Wait& wait) { return wait.state == event.state && wait.target == event.subject; });
        ProblemDetector::on(event, view);
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (AgentId id(0); id.index < waits_.size(); ++id.index)
            for (const Wait& wait : waits_[id.index])
                judge(list, id, wait, view);
    }

private:
    struct Wait {
        StateId state;
        Ref target;
        /// The time that it has waited, and the part of that as an urgent need.
        TickTimer queued;
        TickTimer urgent;
        /// What ran meanwhile.
        StateId behind;
    };

    static void judge(ProblemList& list, AgentId id, const Wait& wait, const RunView& view) {
        const Rules& rules = view.rules;
        const Tick now = view.now();
        const Tick queued = wait.queued.read(now);
        const bool neglected = wait.urgent.read(now) >= rules.settings.problemAfter;
        if ((queued < rules.settings.starvedAfter && !neglected) || !wait.behind)
            return;
        const std::string& state = rules.states[wait.state].name;
        const Fact why = !view.sim() ? Fact() : explain::canPause(rules, wait.behind) ? alwaysFirst() : neverPauses();
        const Problem problem{.kind = "starved_entry",
                              .label = "kept waiting",
                              .what = keptWaiting(state, queued, neglected ? thoughUrgent() : Fact(),
                                                  rules.states[wait.behind].name, why),
                              .state = state};
        list.charge(list.open(fmt::format("{} {}", wait.state.index, wait.behind.index), problem, now),
                    {id, now - queued, now, queued});
    }

    void endWaits(AgentId id, const RunView& view, FunctionRef<bool(const Wait&)> isOver) {
        std::erase_if(itemFor(waits_, id), [&](const Wait& wait) {
            const bool over = isOver(wait);
            if (over)
                judge(found, id, wait, view);
            return over;
        });
    }

    Tick look(AgentId id, const RunView& view) override {
        const std::vector<QueueEntry> queue = view.queue(id);
        const auto isOf = [](const Wait& wait, const QueueEntry& entry) {
            return wait.state == entry.state && wait.target == entry.target &&
                   entry.verdict.kind != Verdict::Kind::Running;
        };
        endWaits(id, view, [&](const Wait& wait) {
            return std::ranges::none_of(queue, [&](const QueueEntry& entry) { return isOf(wait, entry); });
        });
        const auto running =
            std::ranges::find(queue, Verdict::Kind::Running, [](const QueueEntry& each) { return each.verdict.kind; });
        std::vector<Wait>& waits = waits_[id.index];
        Tick next = never;
        for (const QueueEntry& entry : queue) {
            const bool waiting = entry.verdict.waitsItsTurn();
            next = std::min(next, entry.staleAt);
            auto wait = std::ranges::find_if(waits, [&](const Wait& each) { return isOf(each, entry); });
            if (wait == waits.end() && !waiting)
                continue;
            if (wait == waits.end())
                wait = waits.insert(wait, {entry.state, entry.target});
            wait->queued.set(view.now(), waiting);
            wait->urgent.set(view.now(), waiting && entry.priority == nameOf(Priority::NeedUrgent));
            if (waiting && running != queue.end())
                wait->behind = running->state;
        }
        return next;
    }

    /// By agent.
    std::vector<std::vector<Wait>> waits_;
};

} // namespace

ProblemKind starvedProblem() {
    return {{"starved_entry"}, makeProblemDetector<StarvedDetector>};
}

} // namespace reeve
