#include "core/problems/detector.h"

#include <fmt/format.h>

namespace reeve {
namespace {

constexpr FactKind<RuleName, Fact> gotStuck{"got stuck[ in {state}][: {past why}]."};
constexpr FactKind<RuleName> titleStuck{"stuck[ in {q state}]"};

constexpr FactKind<Verbatim> queuedAt{"had to queue at {place}, where the way is one agent wide."};
constexpr FactKind<Verbatim> titleJam{"jam at {place}"};
constexpr FactKind<Verbatim> titleGridlock{"gridlock at {place}"};

class StuckDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return statusEvents; }

    void finish(ProblemList& list, const RunView& view) const override {
        for (const auto& [agent, spell] : stuck_)
            list.charge(spell.problem, {agent, spell.since, view.now(), {spell.since, view.now()}});
        // A short queue at a door is no news, but queues that cost an hour in all are.
        std::int64_t lost = 0;
        for (const std::size_t index : jams_)
            for (const ProblemList::Share& share : list.items[index].shares)
                lost += share.lost.ticks();
        if (lost < view.rules.settings.problemAfter)
            for (const std::size_t index : jams_)
                list.items[index].listed = ProblemList::Listed::IfItHasEffects;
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
            (std::ranges::any_of(view.stack(id), loops) && !reason::isTraffic(agent.reason)))
            return never;
        // All who are held up at one place share a problem, whatever they were about.
        const bool waitsItsTurn = reason::isTraffic(agent.reason) && view.rules.settings.bodiesBlock;
        const std::string place = !waitsItsTurn ? ""
                                  : view.sim()  ? evidence.blockage(id, {}, {}, false).key
                                                : "a narrow place";
        const std::string key =
            fmt::format("{} {}", agent.reason.index, place.empty() ? std::to_string(agent.state.index) : place);
        Blockage behind = evidence.blockage(id, {}, {}, !found.find(key));
        const bool isJam = !place.empty() && agent.reason == reason::jammed;
        behind.title = place.empty() ? titleStuck(view.rules.states.nameOf(agent.state))
                                     : (isJam ? titleJam : titleGridlock)(place);
        const Fact what =
            isJam ? queuedAt(place) : gotStuck(place.empty() ? view.rules.states.nameOf(agent.state) : "", behind.why);
        stuck_[id] = {found.open(key, problemOf(view.rules, agent.reason, agent.state, what), std::move(behind), now),
                      now};
        if (isJam)
            jams_.insert(stuck_[id].problem);
        found.charge(stuck_[id].problem, {id, now, now});
        return never;
    }

    std::map<AgentId, Spell> stuck_;
    std::set<std::size_t> jams_;
};

} // namespace

ProblemKind stuckProblem() {
    return {{}, makeProblemDetector<StuckDetector>, true};
}

} // namespace reeve
