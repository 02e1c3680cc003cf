#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

/// Finds queue entries that keep failing for one reason, with no try in between that got anywhere.
class BlockedDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return queueEvents | eventKinds(EventKind::Progress); }

    void on(const Event& event, const RunView& view) override {
        if (!event.agent)
            return;
        Agent& agent = itemFor(agents_, event.agent);
        if (event.kind == EventKind::Start)
            agent.start = event;
        const bool gotSomewhere =
            event.kind == EventKind::Progress ||
            (event.kind == EventKind::End &&
             (event.ending == Ending::Success || event.tick - agent.start.tick >= view.rules.settings.problemAfter));
        if (gotSomewhere)
            endWaits(event.agent, event.tick, [&](const Wait& wait) {
                return wait.state == agent.start.state && (!agent.start.subject || wait.target == agent.start.subject);
            });
        if (event.kind != EventKind::Progress)
            ProblemDetector::on(event, view);
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (AgentId id(0); id.index < agents_.size(); ++id.index)
            for (const Wait& wait : agents_[id.index].waits)
                if (wait.problem)
                    list.charge(*wait.problem, {id, wait.began, view.now(), wait.blocked.read(view.now())});
    }

private:
    struct Wait {
        StateId state;
        Ref target;
        ReasonId reason;
        Tick began = 0;
        TickTimer blocked;
        std::optional<std::size_t> problem;
    };
    struct Agent {
        /// The event with which its state began.
        Event start;
        std::vector<Wait> waits;
    };

    void endWaits(AgentId id, Tick now, FunctionRef<bool(const Wait&)> isOver) {
        std::erase_if(itemFor(agents_, id).waits, [&](const Wait& wait) {
            const bool over = isOver(wait);
            if (over && wait.problem) {
                found.charge(*wait.problem, {id, wait.began, now, wait.blocked.read(now)});
                --open_[*wait.problem];
            }
            return over;
        });
    }

    Tick look(AgentId id, const RunView& view) override {
        const Tick now = view.now();
        const std::vector<QueueEntry> queue = view.queue(id);
        const auto isOf = [](const Wait& wait, const QueueEntry& entry) {
            return wait.state == entry.state && wait.target == entry.target &&
                   (entry.verdict.kind != Verdict::Kind::Failed || entry.verdict.reason == wait.reason);
        };
        endWaits(id, now, [&](const Wait& wait) {
            return std::ranges::none_of(queue, [&](const QueueEntry& entry) { return isOf(wait, entry); });
        });
        std::vector<Wait>& waits = agents_[id.index].waits;
        Tick next = never;
        for (const QueueEntry& entry : queue) {
            const bool failed = entry.verdict.kind == Verdict::Kind::Failed &&
                                view.rules.weightOf(entry.verdict.reason) != ReasonDef::Weight::TimeOff;
            next = std::min(next, entry.staleAt);
            auto wait = std::ranges::find_if(waits, [&](const Wait& each) { return isOf(each, entry); });
            if (wait == waits.end() && !failed)
                continue;
            if (wait == waits.end())
                wait = waits.insert(wait, {entry.state, entry.target, entry.verdict.reason, entry.failedAt});
            wait->blocked.set(now, failed);
            if (const Tick left = view.rules.settings.problemAfter - wait->blocked.read(now); failed && left > 0)
                next = std::min(next, now + left);
            else if (failed && !wait->problem)
                notice(id, *wait, view);
        }
        return next;
    }

    void notice(AgentId id, Wait& wait, const RunView& view) {
        const Blockage brief = evidence.blockage(id, wait.state, wait.target, false);
        const std::string asked = fmt::format("{} {}", wait.reason.index, brief.key);
        // The same question from the same part of the map has the same causes, which saves finding them.
        const Pos at = view.agentState(id).at.value_or(Pos());
        const auto known = lastAsked_.find(asked);
        if (known != lastAsked_.end() && open_[known->second.second] > 0 &&
            evidence.connected(at, known->second.first)) {
            wait.problem = known->second.second;
        } else {
            Blockage behind = evidence.blockage(id, wait.state, wait.target, true);
            // An order that blocks several searches is one problem.
            std::string blamed;
            for (const Cause& cause : behind.causes)
                blamed += cause.order ? fmt::format(" {}", *cause.order) : "";
            const bool onlyOrders = std::ranges::all_of(
                behind.causes, [](const Cause& cause) { return cause.order || cause.kind == Cause::Kind::TookLast; });
            const Fact what = say::couldNot(view.rules.states[wait.state].name, behind.why);
            wait.problem =
                found.open(!blamed.empty() && onlyOrders ? fmt::format("{} by{}", wait.reason.index, blamed) : asked,
                           problemOf(view.rules, wait.reason, wait.state, what, std::move(behind.causes)), view.now());
            lastAsked_[asked] = {at, *wait.problem};
        }
        ++open_[*wait.problem];
        for (const Ref object : {wait.target, Ref(brief.object)})
            found.charge(*wait.problem, {id, wait.began, view.now()}, object);
    }

    std::vector<Agent> agents_;
    /// By problem: how many entries it blocks at the moment.
    std::map<std::size_t, int> open_;
    /// By what a search asked: where it was last asked from, and its problem.
    std::map<std::string, std::pair<Pos, std::size_t>> lastAsked_;
};

} // namespace

ProblemKind blockedProblem() {
    return {{}, makeProblemDetector<BlockedDetector>};
}

} // namespace reeve
