#include "core/problems/detector.h"
#include "core/problems/loops.h"

#include <fmt/format.h>

#include <set>

namespace reeve {
namespace {

class LoopDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return finder_.wanted(); }
    void on(const Event& event, const RunView& view) override { finder_.on(event, view); }

    void finish(ProblemList& list, const RunView& view) const override {
        for (AgentId agent(0); agent.index < view.agentCount(); ++agent.index) {
            for (const Loop& loop : finder_.of(agent)) {
                const std::string kind = loop.kind == Loop::Kind::Livelock ? "livelock" : "thrashing";
                Problem problem{.kind = kind,
                                .label = kind,
                                .what = say::inThePast(loopFact(view.rules, loop)),
                                .state = view.rules.states[loop.state].name};
                for (const NodeId node : loop.cycle)
                    problem.nodes.push_back(view.rules[node].name);
                const Tick to = std::min(loop.until, view.now());
                // Two agents can be in one loop though each was noticed at another node of it.
                const std::string key =
                    fmt::format("{} {} {} {}", kind, problem.state, loop.failure.index,
                                fmt::join(std::set(problem.nodes.begin(), problem.nodes.end()), " "));
                list.charge(list.open(key, problem, loop.noticed), {agent, loop.from, to, to - loop.from}, loop.target);
            }
        }
    }

private:
    LoopFinder finder_;
};

} // namespace

ProblemKind loopProblem() {
    return {{"livelock", "thrashing"}, makeProblemDetector<LoopDetector>, true};
}

} // namespace reeve
