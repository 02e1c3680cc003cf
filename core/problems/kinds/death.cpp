#include "core/problems/detector.h"
#include "core/wording/causes.h"

namespace reeve {
namespace {

constexpr FactKind<Fact, Fact> haveDied{"died[ {manner}][: {words}]."};

class DeathDetector : public ProblemDetector {
public:
    using ProblemDetector::ProblemDetector;

    EventKinds wanted() const override { return eventKinds(EventKind::Death); }

    void on(const Event& event, const RunView& view) override {
        const Death death = evidence.death(event.agent);
        const std::size_t index = found.open((death.losesWork ? "+" : "-") + death.key,
                                             {"death", "death", haveDied(death.manner, death.words)}, event.tick);
        found.charge(index, {event.agent, event.tick, event.tick});
        if (death.losesWork)
            missed_.emplace_back(index, ProblemList::Share{event.agent, event.tick});
        if (Things& killers = killers_[index];
            death.killer && std::ranges::count(killers, thing(view, death.killer)) == 0) {
            killers.push_back(thing(view, death.killer));
            found.items[index].problem.what = haveDied(say::atTheHandsOf(killers), death.words);
        }
    }

    void finish(ProblemList& list, const RunView& view) const override {
        for (const auto& [index, share] : missed_)
            list.charge(index, {share.agent, share.from, view.now(), view.now() - share.from});
    }

private:
    /// Those whose work is lost from then on, each with its problem.
    std::vector<std::pair<std::size_t, ProblemList::Share>> missed_;
    std::map<std::size_t, Things> killers_;
};

} // namespace

ProblemKind deathProblem() {
    return {{"death"}, makeProblemDetector<DeathDetector>};
}

} // namespace reeve
