#include "core/expect/expectations.h"

#include "core/behavior/viewpoint.h"
#include "core/check/check.h"
#include "core/problems/reporter.h"
#include "core/scenario/guard.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using Kind = Expectation::Kind;

/// The agents whose `why` may explain a guard about the colony. Those that are not at work come first.
std::vector<std::string> concernedBy(const Guard& guard, const RunView& view) {
    std::vector<Ref> named;
    for (const Guard::Mention& mention : guard.mentions)
        if (mention.kind == ParamKind::Entity || mention.kind == ParamKind::Agent || mention.kind == ParamKind::Object)
            if (const Ref found = view.find(guard.text.substr(mention.begin, mention.length)))
                named.push_back(found);
    std::vector<std::string> workers;
    std::vector<std::string> busyWorkers;
    std::vector<std::string> others;
    for (std::size_t index = 0; index < view.agentCount(); ++index) {
        const AgentId agent(index);
        const AgentState state = view.agentState(agent);
        const bool involved = std::ranges::any_of(named, [&](Ref ref) {
            return ref == Ref(agent) || (!view.sim() && view.plan(agent).target == ref) ||
                   std::ranges::count(view.queue(agent), ref, &QueueEntry::target) > 0;
        });
        if (state.present && (involved || state.status != Status::Busy))
            (!involved ? others : state.status == Status::Busy ? busyWorkers : workers).push_back(view.nameOf(agent));
    }
    workers.insert(workers.end(), busyWorkers.begin(), busyWorkers.end());
    return workers.empty() ? others : workers;
}

/// Follows one expectation through a run.
class Watch {
public:
    Watch(const Expectation& expectation, Run& run) : expectation(expectation), run(run), view(run.view()) {}
    virtual ~Watch() = default;

    /// Returns when to look again, or `never` once it is settled.
    virtual Tick look(Progress& progress) = 0;

    ExpectationResult result;

protected:
    bool isAboutEverybody() const { return expectation.agents.empty() && expectation.types.empty(); }
    bool isAbout(AgentId agent) const {
        const auto names = [&](const std::string& id) { return view.find(id) == agent || view.nameOf(agent) == id; };
        return isAboutEverybody() || std::ranges::count(expectation.types, view.agentState(agent).type) > 0 ||
               std::ranges::any_of(expectation.agents, names);
    }
    Tick settle(bool held, std::string text = {}) {
        result.held = held;
        result.tick = view.now();
        result.text = std::move(text);
        return never;
    }
    Tick failForWantOfAgents() { return settle(false, "there was no agent for it to be about"); }

    const Expectation& expectation;
    Run& run;
    const RunView& view;
};

class GuardWatch : public Watch {
public:
    using Watch::Watch;

    Tick look(Progress& /*progress*/) override {
        const Tick now = view.now();
        if (now < expectation.from)
            return expectation.from;
        subjects_.resize(expectation.guard->needsAgent ? view.agentCount() : 1);
        std::vector<AgentId> breaking;
        bool anyone = false;
        for (std::size_t index = 0; index < subjects_.size(); ++index) {
            const AgentId agent = expectation.guard->needsAgent ? AgentId(index) : AgentId();
            Subject& subject = subjects_[index];
            if (agent && !view.agentState(agent).present)
                continue;
            // A recording may name an agent's type later than the agent.
            if (!subject.counts || (!view.sim() && !*subject.counts))
                subject.counts = !agent || isAbout(agent);
            anyone = anyone || *subject.counts;
            if (*subject.counts && breaks(subject, agent))
                breaking.push_back(agent);
        }
        seenAnyone_ = seenAnyone_ || anyone;
        const bool isLast = now >= expectation.until;
        const auto exists = [&](const std::string& id) { return static_cast<bool>(view.find(id)); };
        if (!breaking.empty() && (isLast || expectation.kind != Kind::By))
            return fail(breaking);
        if (isLast && !seenAnyone_)
            return failForWantOfAgents();
        if (isLast || (expectation.kind == Kind::By && anyone && breaking.empty() &&
                       std::ranges::all_of(expectation.agents, exists)))
            return settle(true);
        return now + 1;
    }

private:
    /// An agent, or the colony.
    struct Subject {
        std::optional<bool> counts;
        /// Since when it has been in breach; for `By`, `never` until it has once been true.
        Tick since = never;
    };

    bool breaks(Subject& subject, AgentId agent) const {
        const auto holds = [&] { return expectation.guard->holds(Viewpoint(view, agent)); };
        if (expectation.kind == Kind::By) {
            if (subject.since == never && holds())
                subject.since = view.now();
            return subject.since == never;
        }
        const bool wrong = holds() == (expectation.kind == Kind::Never);
        subject.since = wrong ? std::min(subject.since, view.now()) : never;
        return wrong && view.now() - subject.since >= expectation.grace;
    }

    Tick fail(const std::vector<AgentId>& breaking) {
        const AgentId first = breaking.front();
        std::string text = expectation.guard->explain(Viewpoint(view, first));
        if (expectation.grace > 0)
            text += ", and has been since " + view.clock.phrase(subjects_[first ? first.index : 0].since, view.now());
        if (!first) {
            result.agents = concernedBy(*expectation.guard, view);
            return settle(false, text);
        }
        for (const AgentId agent : breaking)
            result.agents.push_back(view.nameOf(agent));
        if (breaking.size() > 1)
            text += "; it also fails for " + listedBriefly({result.agents.begin() + 1, result.agents.end()});
        return settle(false, fmt::format("for {}, {}", result.agents.front(), text));
    }

    std::vector<Subject> subjects_;
    bool seenAnyone_ = false;
};

/// Holds a run to `no_problem`, by listing its problems after every minute of play.
class ProblemWatch : public Watch {
public:
    ProblemWatch(const Expectation& expectation, Run& run) : Watch(expectation, run), finder_(run.evidence()) {
        if (expectation.from <= view.now() && !needsNoRun())
            listen();
    }

    Tick look(Progress& progress) override {
        const Tick now = view.now();
        if (!listening_ && !needsNoRun()) {
            if (now < expectation.from - 1)
                return expectation.from - 1;
            listen();
            finder_.endTick(view);
        }
        if (needsNoRun() && !view.sim())
            return settle(false, "only a scenario can be checked for this kind of problem");
        settle(true);
        judge(needsNoRun() ? check(view.sim()->scenario, &progress) : finder_.problems(view));
        if (result.held && now < expectation.until && !needsNoRun())
            return std::min(now + static_cast<Tick>(std::ceil(60 * view.clock.tickRate)), expectation.until);
        listening_.reset();
        bool anybody = isAboutEverybody();
        for (std::size_t index = 0; index < view.agentCount(); ++index)
            anybody = anybody || isAbout(AgentId(index));
        return result.held && !anybody ? failForWantOfAgents() : never;
    }

private:
    bool needsNoRun() const { return std::ranges::count(checkedKinds, expectation.problem) > 0; }

    void listen() {
        introduce(view, finder_);
        listening_.emplace(run.listeners(), finder_);
    }

    /// Fails the expectation at the first problem that it rules out.
    void judge(std::vector<Problem> problems) {
        const auto isOther = [&](const std::string& name) {
            const AgentId agent = view.find(name).agent();
            return agent ? !isAbout(agent) : !isAboutEverybody() && std::ranges::count(expectation.agents, name) == 0;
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

    ProblemFinder finder_;
    std::optional<Listening> listening_;
};

} // namespace

std::vector<ExpectationResult> checkExpectations(Run& run, const std::vector<Expectation>& expectations,
                                                 Progress& progress) {
    std::vector<std::unique_ptr<Watch>> watches;
    Tick last = 1;
    for (const Expectation& expectation : expectations) {
        last = std::max(last, std::min(expectation.until, run.lastTick()));
        if (expectation.guard)
            watches.push_back(std::make_unique<GuardWatch>(expectation, run));
        else
            watches.push_back(std::make_unique<ProblemWatch>(expectation, run));
    }
    std::vector<Tick> due(watches.size());
    for (run.runTo(run.now()); !progress.cancelled();) {
        Tick next = never;
        for (std::size_t i = 0; i < watches.size(); ++i) {
            if (due[i] <= run.now() || (due[i] != never && run.now() == run.lastTick()))
                due[i] = watches[i]->look(progress);
            next = std::min(next, due[i]);
        }
        if (next == never || run.now() == run.lastTick())
            break;
        progress.report(static_cast<double>(run.now()) / last);
        run.runTo(std::min(next, run.now() + ticksPerHour));
    }
    std::vector<ExpectationResult> results;
    for (std::size_t i = 0; i < watches.size() && !progress.cancelled(); ++i) {
        // An expectation that the run is too short to settle counts as failed.
        results.push_back(due[i] == never
                              ? watches[i]->result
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
