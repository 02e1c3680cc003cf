#include "core/study/expectations.h"

#include "core/base/text.h"
#include "core/behavior/viewpoint.h"
#include "core/explain/answer.h"
#include "core/scenario/expectation.h"
#include "core/scenario/guard.h"
#include "core/sim/simulation.h"
#include "core/study/problem_watch.h"

#include <fmt/format.h>

#include <deque>

namespace reeve {
namespace {

using Kind = Expectation::Kind;

/// Who may know why a guard about the colony is as it is. Those who are not at work come first.
std::vector<std::string> concernedBy(const Guard& guard, const SimView& sim) {
    std::vector<Ref> named;
    for (const Guard::Mention& mention : guard.mentions)
        if (mention.kind == ParamKind::Entity || mention.kind == ParamKind::Agent || mention.kind == ParamKind::Object)
            if (const Ref found = sim.find(guard.text.substr(mention.begin, mention.length)))
                named.push_back(found);
    std::vector<std::string> workers;
    std::vector<std::string> busyWorkers;
    std::vector<std::string> others;
    for (std::size_t index = 0; index < sim.agentCount(); ++index) {
        const AgentId agent(index);
        const Mind& mind = sim.mind(agent);
        const bool involved = std::ranges::any_of(named, [&](Ref ref) {
            return ref == Ref(agent) || std::ranges::count(mind.queue, ref, &Entry::target) > 0;
        });
        if (!sim.body(agent).removed && (involved || mind.status != Status::Busy))
            (!involved ? others : mind.status == Status::Busy ? busyWorkers : workers).push_back(sim.nameOf(agent));
    }
    workers.insert(workers.end(), busyWorkers.begin(), busyWorkers.end());
    return workers.empty() ? others : workers;
}

/// Follows one expectation with a guard through a run.
class Watch {
public:
    Watch(const Expectation& expectation, ExpectationResult& result) : expectation_(&expectation), result_(&result) {}

    /// `never` once it is settled.
    Tick nextLook(Tick now) const { return settled_ ? never : std::max(expectation_->from, now + 1); }

    void look(const SimView& sim) {
        const Tick now = sim.now();
        if (settled_ || now < expectation_->from)
            return;
        enrol(sim);
        std::vector<const Subject*> breaking;
        bool anyone = false;
        for (Subject& subject : subjects_) {
            if (subject.agent && sim.body(subject.agent).removed)
                continue;
            anyone = true;
            if (breaks(subject, sim))
                breaking.push_back(&subject);
        }
        seenAnyone_ = seenAnyone_ || anyone;
        const bool isLast = now == expectation_->until;
        if (!breaking.empty() && (isLast || expectation_->kind != Kind::By))
            fail(breaking, sim);
        else if (isLast && !seenAnyone_)
            settle(false, now, "there was no agent for it to be about");
        else if (isLast || (expectation_->kind == Kind::By && anyone && breaking.empty() && allNamedExist(sim)))
            settle(true, now, {});
    }

private:
    /// An agent, or the colony.
    struct Subject {
        AgentId agent;
        /// Since when it has been in breach; for `By`, `never` until it has once been true.
        Tick since = never;
    };

    void enrol(const SimView& sim) {
        if (!expectation_->guard->needsAgent)
            subjects_.resize(1);
        else
            for (; agentsSeen_ < sim.agentCount(); ++agentsSeen_)
                if (isAbout(*expectation_, sim, AgentId(agentsSeen_)))
                    subjects_.push_back({AgentId(agentsSeen_)});
    }

    bool allNamedExist(const SimView& sim) const {
        return std::ranges::all_of(expectation_->agents,
                                   [&](const std::string& id) { return static_cast<bool>(sim.find(id)); });
    }

    bool breaks(Subject& subject, const SimView& sim) const {
        const auto holds = [&] { return expectation_->guard->holds(Viewpoint(sim, subject.agent)); };
        if (expectation_->kind == Kind::By) {
            if (subject.since == never && holds())
                subject.since = sim.now();
            return subject.since == never;
        }
        const bool wrong = holds() == (expectation_->kind == Kind::Never);
        subject.since = wrong ? std::min(subject.since, sim.now()) : never;
        return wrong && sim.now() - subject.since >= expectation_->grace;
    }

    void fail(const std::vector<const Subject*>& breaking, const SimView& sim) {
        const Subject& first = *breaking.front();
        std::string text = expectation_->guard->explain(Viewpoint(sim, first.agent));
        if (expectation_->grace > 0)
            text += ", and has been since " + sim.scenario.clock.phrase(first.since, sim.now());
        if (first.agent) {
            for (const Subject* subject : breaking)
                result_->agents.push_back(sim.nameOf(subject->agent));
            text = fmt::format("for {}, {}", result_->agents.front(), text);
            if (breaking.size() > 1)
                text += "; it also fails for " + listedBriefly({result_->agents.begin() + 1, result_->agents.end()});
        } else {
            result_->agents = concernedBy(*expectation_->guard, sim);
        }
        settle(false, sim.now(), std::move(text));
    }

    void settle(bool held, Tick tick, std::string text) {
        settled_ = true;
        result_->held = held;
        result_->tick = tick;
        result_->text = std::move(text);
    }

    const Expectation* expectation_;
    ExpectationResult* result_;
    std::vector<Subject> subjects_;
    std::size_t agentsSeen_ = 0;
    bool seenAnyone_ = false;
    bool settled_ = false;
};

} // namespace

std::vector<ExpectationResult> checkExpectations(const ScenarioPtr& scenario, const std::vector<Order>& given,
                                                 Progress& progress) {
    const std::vector<Expectation>& expectations = scenario->expectations;
    std::vector<ExpectationResult> results(expectations.size());
    std::vector<Watch> watches;
    std::deque<ProblemWatch> problemWatches;
    std::vector<Listener*> listeners;
    Tick last = 1;
    for (std::size_t index = 0; index < expectations.size(); ++index) {
        results[index].name = expectations[index].name;
        last = std::max(last, expectations[index].until);
        if (expectations[index].guard)
            watches.emplace_back(expectations[index], results[index]);
        else
            problemWatches.emplace_back(expectations[index], scenario->rules, results[index]);
    }
    for (ProblemWatch& watch : problemWatches)
        if (Listener* listener = watch.listenerFromTheStart())
            listeners.push_back(listener);
    Simulation run(scenario, listeners);
    for (const Order& order : given)
        std::ignore = run.give(order);
    while (!progress.cancelled()) {
        Tick next = never;
        for (Watch& watch : watches) {
            watch.look(run.sim());
            next = std::min(next, watch.nextLook(run.now()));
        }
        for (ProblemWatch& watch : problemWatches) {
            watch.look(run, progress);
            next = std::min(next, watch.nextLook());
        }
        if (next == never && !progress.cancelled())
            return results;
        progress.report(static_cast<double>(run.now()) / last);
        run.runTo(std::min(next, run.now() + ticksPerHour));
    }
    return {};
}

} // namespace reeve
