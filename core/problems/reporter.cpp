#include "core/problems/reporter.h"

#include "core/causes/recent_past.h"
#include "core/problems/spells.h"
#include "core/problems/stories.h"
#include "core/problems/summary.h"

#include <deque>

namespace reeve {
namespace {

/// Saves a simulation once a day. Without that, the causes of a late problem take a replay of the whole run.
class DailySaves : public Listener {
public:
    explicit DailySaves(Run& run) : run_(run), last_(run.now()) {}

    EventKinds wanted() const override { return 0; }
    void on(const Event& /*event*/, const RunView& /*view*/) override {}
    Tick endTick(const RunView& view) override {
        if (view.sim() && view.now() - last_ >= std::max(view.clock.dayLength(), ticksPerDay)) {
            last_ = view.now();
            saves_.emplace_back(last_, run_.save());
        }
        if (!saves_.empty() &&
            saves_.front().first <= explain::RecentPast::startFor(view.now() - 1, view.clock.dayLength())) {
            // A report that is cancelled is still shown, so its causes must be whole.
            static const Progress neverCancelled;
            run_.lookBackFrom(saves_.front().second, neverCancelled);
            saves_.pop_front();
        }
        return never;
    }

private:
    Run& run_;
    Tick last_;
    /// Those that are still too recent to replay a whole day from.
    std::deque<std::pair<Tick, std::shared_ptr<const Snapshot>>> saves_;
};

} // namespace

const std::vector<ProblemKind>& problemDetectors() {
    static const std::vector<ProblemKind> kinds = [] {
        std::vector<ProblemKind> all;
#define REEVE_PROBLEM(name)                                                                                            \
    extern ProblemKind name();                                                                                         \
    all.push_back(name())
        // A tick that two of them claim goes to the earlier.
        REEVE_PROBLEM(deathProblem);
        REEVE_PROBLEM(deadlockProblem);
        REEVE_PROBLEM(loopProblem);
        REEVE_PROBLEM(stuckProblem);
        REEVE_PROBLEM(blockedProblem);
        REEVE_PROBLEM(idleProblem);
        REEVE_PROBLEM(starvedProblem);
        REEVE_PROBLEM(accidentProblem);
        REEVE_PROBLEM(emptyNeedProblem);
#undef REEVE_PROBLEM
        return all;
    }();
    return kinds;
}

ProblemFinder::ProblemFinder(const Evidence& evidence) {
    for (const ProblemKind& kind : problemDetectors())
        add(*detectors_.emplace_back(kind.detect(evidence)));
    add(downtime_);
}

Tick ProblemFinder::Downtime::look(AgentId agent, const RunView& view) {
    const AgentState state = view.agentState(agent);
    const bool loses = view.losesTime(agent);
    itemFor(lost, agent).set(view.now(), loses);
    itemFor(excused, agent).set(view.now(), !state.present || (state.isIdleOrStuck() && !loses));
    return never;
}

std::vector<ProblemList::Item> ProblemFinder::charged(const RunView& view) const {
    std::vector<ProblemList::Item> all;
    std::vector<Spans> taken;
    taken.reserve(downtime_.excused.size());
    for (const SpanTimer& excused : downtime_.excused)
        taken.push_back(excused.spans(view.now()));
    std::multimap<AgentId, std::pair<Tick, Tick>> stalled;
    const auto isToldAlready = [&](const ProblemList::Share& share) {
        const auto [first, last] = stalled.equal_range(share.agent);
        return std::any_of(first, last, [&](const auto& each) {
            return each.second.first <= share.to && share.from <= each.second.second;
        });
    };
    for (std::size_t kind = 0; kind < detectors_.size(); ++kind) {
        ProblemList list = detectors_[kind]->found;
        detectors_[kind]->finish(list, view);
        const bool stalls = problemDetectors()[kind].stalls;
        for (ProblemList::Item& item : list.items) {
            const AgentId first = item.shares.empty() ? AgentId() : item.shares.front().agent;
            std::erase_if(item.shares, [&](const ProblemList::Share& share) { return stalls && isToldAlready(share); });
            // It was seen in its first agent. Any other shows it at a tick of its own.
            if (!item.shares.empty() && item.shares.front().agent != first)
                item.problem.seenAt = item.shares.front().seenAt;
        }
        for (ProblemList::Item& item : list.items) {
            for (ProblemList::Share& share : item.shares) {
                share.lost = share.lost.without(itemFor(taken, share.agent));
                taken[share.agent.index].add(share.lost);
                item.problem.lost += share.lost.ticks();
                if (stalls)
                    stalled.emplace(share.agent, std::pair(share.from, share.to));
            }
            if (!item.shares.empty())
                all.push_back(std::move(item));
        }
    }
    return all;
}

std::vector<Problem> ProblemFinder::problems(const RunView& view) const {
    return storiesOf(charged(view), view);
}

void ProblemFinder::complete(Report& report, const RunView& view) const {
    std::vector<ProblemList::Item> items = charged(view);
    std::vector<Spans> counted;
    counted.reserve(downtime_.lost.size());
    for (const SpanTimer& lost : downtime_.lost)
        counted.push_back(lost.spans(view.now()));
    for (const ProblemList::Item& item : items) {
        for (const ProblemList::Share& share : item.shares) {
            const std::int64_t ticks = share.lost.without(counted[share.agent.index]).ticks();
            if (ticks == 0)
                continue;
            report.reasons.try_emplace(item.problem.kind, Summary::Reason{item.problem.label});
            report.lost.add(item.problem.kind, view.nameOf(share.agent), view.nameOf(share.building), ticks);
        }
    }
    report.problems = storiesOf(std::move(items), view);
}

Report reportOn(Run& run, Tick to, Progress& progress) {
    Summariser summariser;
    ProblemFinder finder(run.evidence());
    SpellFinder spells;
    DailySaves saves(run);
    Listeners all;
    for (Listener* each : std::initializer_list<Listener*>{&summariser, &finder, &spells, &saves})
        all.add(*each);
    run.play(to, all, progress);
    Report report{summariser.summary(run.view()), {}, spells.longest(run.view())};
    finder.complete(report, run.view());
    return report;
}

} // namespace reeve
