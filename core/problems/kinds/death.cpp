#include "core/problems/detector.h"
#include "core/wording/causes.h"

namespace reeve {
namespace {

constexpr int mostTraced = 12;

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
        // Finding causes is slow. So after a few, those who die in the same way within the hour are taken to have the
        // same.
        const std::string manner = (death.losesWork ? "+" : "-") + death.key;
        auto& [index, since, traced] = lastTraced_[manner];
        if (view.sim() && now - since > view.rules.settings.problemAfter)
            traced = 0;
        if (traced < (view.sim() ? mostTraced : 1)) {
            const Blockage behind = evidence.behindDeath(id);
            since = traced++ == 0 ? now : since;
            // One who is kept from a full well dies of something else than those who wait for it to be filled.
            const bool waitedForOthers =
                std::ranges::any_of(behind.through, [&](const HoldUp& each) { return each.agent != id; });
            index = found.open(manner + (waitedForOthers ? "+" : "-") + culpritsOf(behind.causes),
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
    /// By manner of death: its last problem, and since when how many have had their causes found.
    std::map<std::string, std::tuple<std::size_t, Tick, int>> lastTraced_;
};

} // namespace

ProblemKind deathProblem() {
    return {{"death"}, makeProblemDetector<DeathDetector>};
}

} // namespace reeve
