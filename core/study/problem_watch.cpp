#include "core/study/problem_watch.h"

#include "core/explain/check.h"
#include "core/scenario/expectation.h"
#include "core/sim/simulation.h"

namespace reeve {
namespace {

/// The kinds that only `check` finds.
bool needsNoRun(std::string_view kind) {
    return kind == "never_allowed" || kind == "dead_node" || kind == "no_pause";
}

bool isAboutEverybody(const Expectation& expectation) {
    return expectation.agents.empty() && expectation.types.empty();
}

bool isAboutAnybody(const Expectation& expectation, const SimView& sim) {
    for (std::size_t index = 0; index < sim.agentCount(); ++index)
        if (isAbout(expectation, sim, AgentId(index)))
            return true;
    return false;
}

} // namespace

bool isAbout(const Expectation& expectation, const SimView& sim, AgentId agent) {
    return isAboutEverybody(expectation) || std::ranges::count(expectation.types, sim.body(agent).type) > 0 ||
           std::ranges::count(expectation.agents, sim.nameOf(agent)) > 0;
}

ProblemWatch::ProblemWatch(const Expectation& expectation, const Rules& rules, ExpectationResult& result)
    : expectation_(expectation), result_(result), reporter_(rules),
      next_(needsNoRun(expectation.problem) ? 0 : std::max(0, expectation.from - 1)) {}

Listener* ProblemWatch::listenerFromTheStart() {
    listening_ = expectation_.from == 0 && !needsNoRun(expectation_.problem);
    return listening_ ? &reporter_ : nullptr;
}

void ProblemWatch::look(Simulation& run, Progress& progress) {
    const Tick now = run.now();
    if (now < next_)
        return;
    const bool isLast = now == expectation_.until || needsNoRun(expectation_.problem);
    result_.held = true;
    result_.tick = now;
    if (needsNoRun(expectation_.problem))
        judge(check(run.scenario(), &progress), run.sim());
    else if (listening_)
        judge(reporter_.report(run.sim()).problems, run.sim());
    else
        beginListening(run);
    if (isLast && result_.held && !isAboutEverybody(expectation_) && !isAboutAnybody(expectation_, run.sim())) {
        result_.held = false;
        result_.text = "there was no agent for it to be about";
    }
    next_ = isLast || !result_.held ? never : std::min(now + ticksPerHour, expectation_.until);
    if (next_ == never && std::exchange(listening_, false))
        run.removeListener(reporter_);
}

void ProblemWatch::beginListening(Simulation& run) {
    listening_ = true;
    run.addListener(reporter_);
    // An entry that is blocked already would go unnoticed until its next try.
    for (std::size_t index = 0; index < run.sim().agentCount(); ++index)
        reporter_.on({.kind = EventKind::Allowed, .agent = AgentId(index), .tick = run.now()}, run.sim());
}

void ProblemWatch::judge(std::vector<Problem> problems, const SimView& sim) {
    const auto isOther = [&](const std::string& name) {
        const AgentId agent = sim.find(name).agent();
        return agent ? !isAbout(expectation_, sim, agent)
                     : !isAboutEverybody(expectation_) && std::ranges::count(expectation_.agents, name) == 0;
    };
    for (Problem& problem : problems) {
        // The report gives the moment for the first of its agents only.
        if (!problem.seenAt || (!problem.agents.empty() && isOther(problem.agents.front())))
            problem.seenAt = sim.now();
        std::erase_if(problem.agents, isOther);
        if ((!expectation_.problem.empty() && problem.kind != expectation_.problem) ||
            (problem.agents.empty() && !isAboutEverybody(expectation_)) ||
            (!result_.held && *problem.seenAt >= result_.tick))
            continue;
        result_.held = false;
        result_.tick = *problem.seenAt;
        result_.text = problem.text;
        result_.agents = std::move(problem.agents);
    }
}

} // namespace reeve
