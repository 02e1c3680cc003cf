#include "core/problems/detector.h"
#include "core/wording/causes.h"

namespace reeve {
namespace {

constexpr FactKind<Fact, Fact> haveDied{"died[ {manner}][: {words}]."};

class DeathDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return eventKinds(EventKind::Death); }

    Tick look(AgentId id, const RunView& view) override {
        const Tick now = view.now();
        const Death death = evidence.death(id);
        if (death.wasThreat)
            return never;
        // Those who die in the same way at about the same time are taken to have the same causes, which saves finding
        // them.
        const std::string manner = (death.losesWork ? "+" : "-") + death.key;
        auto& [index, tracedAt] = lastTraced_.try_emplace(manner, 0, -1).first->second;
        Blockage behind;
        if (tracedAt < 0 || (view.sim() && now - tracedAt > view.rules.settings.problemAfter)) {
            behind = evidence.behindDeath(id);
            tracedAt = now;
            index = found.open(manner + culpritsOf(behind.causes),
                               {.kind = "death", .label = "death", .what = haveDied(death.manner, death.words)}, behind,
                               now);
        }
        found.charge(index, {id, now, now});
        if (death.losesWork)
            missed_.emplace_back(index, ProblemList::Share{id, now});
        if (Things& killers = killers_[index];
            death.killer && std::ranges::count(killers, thing(view, death.killer)) == 0) {
            killers.push_back(thing(view, death.killer));
            found.items[index].problem.what = haveDied(say::atTheHandsOf(killers), death.words);
        }
        return never;
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (const auto& [index, share] : missed_)
            list.charge(index, {share.agent, share.from, view.now(), {share.from, view.now()}});
    }

private:
    /// Those whose work is lost from then on, each with its problem.
    std::vector<std::pair<std::size_t, ProblemList::Share>> missed_;
    std::map<std::size_t, Things> killers_;
    /// By manner of death: its last problem, and when the causes of that were found.
    std::map<std::string, std::pair<std::size_t, Tick>> lastTraced_;
};

} // namespace

ProblemKind deathProblem() {
    return {{"death"}, makeProblemDetector<DeathDetector>};
}

} // namespace reeve
