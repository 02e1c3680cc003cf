#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<RuleName, Fact> gotStuck{"got stuck[ in {state}][: {past why}]."};
constexpr FactKind<RuleName> titleStuck{"stuck[ in {q state}]"};

class StuckDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return statusEvents; }

    void finish(ProblemList& list, const RunView& view) const override {
        for (const auto& [agent, spell] : stuck_)
            list.charge(spell.problem, {agent, spell.since, view.now(), {spell.since, view.now()}});
    }

private:
    struct Spell {
        std::size_t problem = 0;
        Tick since = 0;
    };

    Tick look(AgentId id, const RunView& view) override {
        const Tick now = view.now();
        if (const auto ended = stuck_.extract(id))
            found.charge(ended.mapped().problem, {id, ended.mapped().since, now, {ended.mapped().since, now}});
        const AgentState agent = view.agentState(id);
        const auto loops = [&](NodeId node) { return view.rules.states[view.rules[node].owner].loops; };
        if (!agent.present || agent.status != Status::Stuck ||
            view.rules.weightOf(agent.reason) == ReasonDef::Weight::TimeOff ||
            std::ranges::any_of(view.stack(id), loops))
            return never;
        const std::string key = fmt::format("{} {}", agent.reason.index, agent.state.index);
        Blockage behind = evidence.blockage(id, {}, {}, !found.find(key));
        behind.title = titleStuck(view.rules.states.nameOf(agent.state));
        const Fact what = gotStuck(view.rules.states.nameOf(agent.state), behind.why);
        stuck_[id] = {found.open(key, problemOf(view.rules, agent.reason, agent.state, what), std::move(behind), now),
                      now};
        found.charge(stuck_[id].problem, {id, now, now});
        return never;
    }

    std::map<AgentId, Spell> stuck_;
};

} // namespace

ProblemKind stuckProblem() {
    return {{}, makeProblemDetector<StuckDetector>, true};
}

} // namespace reeve
