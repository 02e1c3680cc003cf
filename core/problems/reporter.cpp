#include "core/problems/reporter.h"

#include "core/problems/spells.h"
#include "core/problems/summary.h"

namespace reeve {

const std::vector<ProblemKind>& problemDetectors() {
    static const std::vector<ProblemKind> kinds = [] {
        std::vector<ProblemKind> all;
#define REEVE_PROBLEM(name)                                                                                            \
    extern ProblemKind name();                                                                                         \
    all.push_back(name())
        REEVE_PROBLEM(blockedProblem);
        REEVE_PROBLEM(idleProblem);
        REEVE_PROBLEM(starvedProblem);
        REEVE_PROBLEM(deadlockProblem);
        REEVE_PROBLEM(loopProblem);
        REEVE_PROBLEM(stuckProblem);
        REEVE_PROBLEM(accidentProblem);
        REEVE_PROBLEM(deathProblem);
#undef REEVE_PROBLEM
        return all;
    }();
    return kinds;
}

ProblemFinder::ProblemFinder(const Evidence& evidence) {
    for (const ProblemKind& kind : problemDetectors())
        add(*detectors_.emplace_back(kind.detect(evidence)));
}

std::vector<Problem> ProblemFinder::problems(const RunView& view) const {
    std::vector<Problem> all;
    std::multimap<AgentId, ProblemList::Share> stalled;
    const auto isToldAlready = [&](const ProblemList::Share& share) {
        const auto [first, last] = stalled.equal_range(share.agent);
        return std::any_of(first, last, [&](const auto& each) {
            return each.second.from <= share.to && share.from <= each.second.to;
        });
    };
    for (std::size_t kind = 0; kind < detectors_.size(); ++kind) {
        ProblemList list = detectors_[kind]->found;
        detectors_[kind]->finish(list, view);
        const bool stalls = problemDetectors()[kind].stalls;
        for (ProblemList::Item& item : list.items)
            std::erase_if(item.shares, [&](const ProblemList::Share& share) { return stalls && isToldAlready(share); });
        for (auto& [problem, shares, shareOf, objects] : list.items) {
            Things agents;
            for (const ProblemList::Share& share : shares) {
                problem.agents.push_back(agents.emplace_back(thing(view, share.agent)).id);
                problem.tick = std::min(problem.tick.value_or(never), share.from);
                problem.lost += share.lost;
                if (stalls)
                    stalled.emplace(share.agent, share);
            }
            for (const ObjectId object : objects)
                problem.objects.push_back(view.nameOf(object));
            problem.what = say::agentsDo(agents, problem.what);
            if (!agents.empty())
                all.push_back(std::move(problem));
        }
    }
    std::ranges::sort(all, {}, [](const Problem& each) {
        return std::tuple(-each.lost, each.tick, each.agents.front(), each.kind, each.state);
    });
    return all;
}

Report reportOn(Run& run, Tick to, Progress& progress) {
    Summariser summariser;
    ProblemFinder finder(run.evidence());
    SpellFinder spells;
    Listeners all;
    for (Listener* each : std::initializer_list<Listener*>{&summariser, &finder, &spells})
        all.add(*each);
    run.play(to, all, progress);
    return {summariser.summary(run.view()), finder.problems(run.view()), spells.longest(run.view())};
}

} // namespace reeve
