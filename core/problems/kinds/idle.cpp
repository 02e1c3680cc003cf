#include "core/base/reasons.h"
#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<Fact> stoodIdle{"stood idle[: {past why}]."};
constexpr FactKind<> stoodUnexplained{"stood idle, and the recording does not say why."};
constexpr FactKind<> stoodUnordered{"stood idle, never having had a task."};
constexpr FactKind<> stoodStopped{"stood idle after an order had ended the work."};
constexpr FactKind<> stoodFinished{"finished a task, and then stood idle with nothing further to do."};

/// Finds long idleness that no blocked queue entry accounts for. Retries that get nowhere do not end it.
class IdleDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return queueEvents | eventKinds(EventKind::Progress); }

    void on(const Event& event, const RunView& view) override {
        if (event.kind == EventKind::Progress || (event.kind == EventKind::End && event.ending == Ending::Success))
            if (view.agentState(event.agent).status != Status::Idle)
                endWait(event.agent, event.tick);
        if (event.kind != EventKind::Progress)
            ProblemDetector::on(event, view);
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (const auto& [id, wait] : waits_)
            if (wait.problem)
                list.charge(*wait.problem, {id, wait.began, view.now(), wait.idle.spans(view.now())});
    }

private:
    struct Wait {
        ReasonId reason;
        Tick began = 0;
        SpanTimer idle;
        std::optional<std::size_t> problem;
    };

    void endWait(AgentId id, Tick now) {
        if (const auto ended = waits_.extract(id); ended && ended.mapped().problem)
            found.charge(*ended.mapped().problem, {id, ended.mapped().began, now, ended.mapped().idle.spans(now)});
    }

    Tick look(AgentId id, const RunView& view) override {
        const Tick now = view.now();
        const Tick problemAfter = view.rules.settings.problemAfter;
        const AgentState agent = view.agentState(id);
        const auto explains = [&](const QueueEntry& entry) {
            return entry.verdict.kind == Verdict::Kind::Failed && entry.verdict.reason == agent.reason;
        };
        const bool idle = agent.present && agent.status == Status::Idle &&
                          view.rules.weightOf(agent.reason) == ReasonDef::Weight::Problem &&
                          std::ranges::none_of(view.queue(id), explains) && view.losesTime(id);
        const bool retries = agent.present && agent.status == Status::Busy && now - agent.since < problemAfter;
        if (const auto old = waits_.find(id);
            old != waits_.end() && (idle ? old->second.reason != agent.reason : !retries))
            endWait(id, now);
        if (!idle && !waits_.contains(id))
            return never;
        Wait& wait = waits_.try_emplace(id, Wait{agent.reason, now}).first->second;
        wait.idle.set(now, idle);
        if (!idle)
            return agent.since + problemAfter;
        if (wait.idle.ticks(now) < problemAfter)
            return now + problemAfter - wait.idle.ticks(now);
        if (wait.problem)
            return never;
        const Blockage behind = evidence.blockage(id, {}, {}, true);
        // While a try is under way, there is no failure to tell of.
        if (view.sim() && !behind.why)
            return now + 1;
        notice(id, agent, behind, wait, view);
        return never;
    }

    void notice(AgentId id, const AgentState& agent, const Blockage& behind, Wait& wait, const RunView& view) {
        // With no key, the reason is all that the agents have in common.
        const Fact what = agent.state && behind.why ? say::couldNot(view.rules.states[agent.state].name, behind.why)
                          : !behind.key.empty() || view.sim()                    ? stoodIdle(behind.why)
                          : wait.reason == reason::noOrders                      ? stoodUnordered()
                          : wait.reason == reason::stopped                       ? stoodStopped()
                          : view.rules.reasons.nameOf(wait.reason) == "finished" ? stoodFinished()
                                                                                 : stoodUnexplained();
        wait.problem = found.open(
            fmt::format("{} {} {} {}", wait.reason.index, agent.state.index, behind.key, culpritsOf(behind.causes)),
            problemOf(view.rules, wait.reason, agent.state, what), behind, view.now());
        found.charge(*wait.problem, {id, wait.began, view.now()}, behind.objects);
    }

    std::map<AgentId, Wait> waits_;
};

} // namespace

ProblemKind idleProblem() {
    return {{"unknown"}, makeProblemDetector<IdleDetector>};
}

} // namespace reeve
