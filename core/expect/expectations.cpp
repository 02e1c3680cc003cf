#include "core/expect/expectations.h"

#include "core/behavior/sim_view.h"
#include "core/check/check.h"
#include "core/problems/reporter.h"

#include <cmath>

namespace reeve {
namespace {

/// Holds a run to `no_problem`, by listing its problems after every minute of play.
class ProblemWatch : public Watch {
public:
    ProblemWatch(const Expectation& watched, Run& run) : Watch(watched), run_(run), finder_(run.evidence()) {
        if (expectation.from <= run.now() && !needsNoRun())
            listen();
    }

    Tick look(const RunView& view, Progress& progress) override {
        const Tick now = view.now();
        if (!listening_ && !needsNoRun()) {
            if (now < expectation.from - 1)
                return expectation.from - 1;
            listen();
            finder_.endTick(view);
        }
        if (needsNoRun() && !view.sim())
            return settle(view, false, "only a scenario can be checked for this kind of problem");
        settle(view, true);
        judge(needsNoRun() ? check(view.sim()->scenario, &progress) : finder_.problems(view));
        if (result.held && now < expectation.until && !needsNoRun())
            return std::min(now + static_cast<Tick>(std::ceil(60 * view.clock.tickRate)), expectation.until);
        listening_.reset();
        bool anybody = isAboutEverybody();
        for (std::size_t index = 0; index < view.agentCount(); ++index)
            anybody = anybody || isAbout(AgentId(index), view);
        return result.held && !anybody ? failForWantOfAgents(view) : never;
    }

private:
    bool needsNoRun() const { return std::ranges::count(checkedKinds, expectation.problem) > 0; }

    void listen() {
        introduce(run_.view(), finder_);
        listening_.emplace(run_.listeners(), finder_);
    }

    /// Fails the expectation at the first problem that it rules out.
    void judge(std::vector<Problem> problems) {
        const RunView& view = run_.view();
        const auto isOther = [&](const std::string& name) {
            const AgentId agent = view.find(name).agent();
            return agent ? !isAbout(agent, view)
                         : !isAboutEverybody() && std::ranges::count(expectation.agents, name) == 0;
        };
        for (Problem& problem : problems) {
            // The moment is known for the first of its agents only.
            if (!problem.seenAt || (!problem.agents.empty() && isOther(problem.agents.front())))
                problem.seenAt = view.now();
            std::erase_if(problem.agents, isOther);
            if ((!expectation.problem.empty() && foldedName(problem.kind) != expectation.problem) ||
                (problem.agents.empty() && !isAboutEverybody()) || (!result.held && *problem.seenAt >= result.tick))
                continue;
            result = {{},
                      false,
                      *problem.seenAt,
                      sentence(problem.what, {view.clock, *problem.seenAt}),
                      std::move(problem.agents)};
        }
    }

    Run& run_;
    ProblemFinder finder_;
    std::optional<Listening> listening_;
};

} // namespace

ExpectationCheck::ExpectationCheck(Run& run, const std::vector<Expectation>& expectations) : run_(run) {
    for (const Expectation& expectation : expectations) {
        if (expectation.guard)
            add(GuardWatch(expectation));
        else
            watches_.push_back(std::make_unique<ProblemWatch>(expectation, run));
    }
}

ExpectationCheck::ExpectationCheck(Run& run, const Saved& saved) : run_(run) {
    for (const GuardWatch& watch : saved)
        add(watch);
}

ExpectationCheck::~ExpectationCheck() {
    for (GuardWatch* watch : guards_)
        run_.listeners().remove(*watch);
}

void ExpectationCheck::add(const GuardWatch& watch) {
    auto own = std::make_unique<GuardWatch>(watch);
    if (run_.view().sim())
        run_.listeners().add(*own);
    guards_.push_back(own.get());
    watches_.push_back(std::move(own));
}

std::optional<ExpectationCheck::Saved> ExpectationCheck::save() const {
    Saved saved;
    for (const GuardWatch* watch : guards_)
        saved.push_back(*watch);
    return guards_.size() == watches_.size() ? std::optional(std::move(saved)) : std::nullopt;
}

void ExpectationCheck::play(Tick to, Progress& progress, bool stopAtFailure) {
    to = std::min(to, run_.lastTick());
    for (run_.runTo(run_.now()); !progress.cancelled();) {
        Tick next = to;
        bool anyFailed = false;
        for (const std::unique_ptr<Watch>& watch : watches_) {
            if (watch->due <= run_.now() || (!watch->isSettled() && run_.now() == run_.lastTick())) {
                watch->due = watch->look(run_.view(), progress);
                anyFailed = anyFailed || watch->hasFailed();
            }
            next = std::min(next, watch->due);
        }
        if (run_.now() >= to || (anyFailed && stopAtFailure))
            break;
        run_.runTo(std::min(next, run_.now() + ticksPerHour));
    }
}

std::vector<ExpectationResult> checkExpectations(Run& run, const std::vector<Expectation>& expectations,
                                                 Progress& progress) {
    Tick last = 1;
    for (const Expectation& expectation : expectations)
        last = std::max(last, std::min(expectation.until, run.lastTick()));
    ExpectationCheck check(run, expectations);
    const auto isSettled = [&] { return std::ranges::all_of(check.watches(), &Watch::isSettled); };
    check.play(run.now(), progress);
    while (!isSettled() && run.now() < run.lastTick() && !progress.cancelled()) {
        progress.report(static_cast<double>(run.now()) / last);
        check.play(run.now() + ticksPerHour, progress);
    }
    std::vector<ExpectationResult> results;
    for (std::size_t i = 0; i < expectations.size() && !progress.cancelled(); ++i) {
        const Watch& watch = *check.watches()[i];
        // An expectation that the run is too short to settle counts as failed.
        results.push_back(watch.isSettled()
                              ? watch.result
                              : ExpectationResult{{},
                                                  false,
                                                  run.now(),
                                                  "the recording ends before " +
                                                      run.view().clock.phrase(expectations[i].until, run.now())});
        results.back().name = expectations[i].name;
    }
    return results;
}

} // namespace reeve
