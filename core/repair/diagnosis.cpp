#include "core/repair/diagnosis.h"

#include "core/base/parallel.h"
#include "core/check/check.h"
#include "core/explain/why.h"

namespace reeve::repair {
namespace {

/// Lets all stay wrong that is wrong now, but for the problem or the agent that was asked about.
void narrow(Goal& goal, const RepairRequest& request, const ScenarioPtr& scenario, Progress& progress) {
    const TrialResult now = play(scenario, goal, {.playsOn = true}, progress);
    std::erase_if(goal.expectations, [&](std::size_t index) { return !now.held[index]; });
    for (const Problem& problem : now.figures.problems) {
        goal.tolerated.emplace(problem.kind, problem.state);
        if (!request.problem && std::ranges::count(problem.agents, request.agent) > 0)
            goal.targets.push_back({.kind = problem.kind, .agents = {request.agent}, .state = problem.state});
    }
    if (request.problem)
        goal.targets.push_back(*request.problem);
}

} // namespace

Goal goalOf(const RepairRequest& request, const ScenarioPtr& scenario, Progress& progress) {
    Goal goal{.span = std::max(request.until.value_or(0), request.reach),
              .isAboutProblems = scenario->expectations.empty() || request.isNarrow()};
    for (const Expectation& each : scenario->expectations) {
        goal.expectations.push_back(goal.expectations.size());
        goal.span = std::max(goal.span, each.until);
    }
    // A job that is never done is a problem only after a day.
    if (goal.isAboutProblems && !request.until)
        goal.span = std::max(goal.span, scenario->clock.dayLength() + 2 * scenario->rules.settings.problemAfter);
    goal.span = std::clamp(goal.span, 1, limits::ticks);
    if (request.isNarrow())
        narrow(goal, request, scenario, progress);
    return goal;
}

void keepTheWork(Goal& goal, const TrialResult& original) {
    goal.output = original.tally;
    // Those who never stop to eat or sleep make more, for a while, than any healthy colony can.
    const auto isNeglect = [&](const Problem& problem) {
        return goal.rulesOut(problem) && (problem.kind == "starved_entry" || problem.kind == "empty_need" ||
                                          problem.kind == "accident" || problem.kind == "death");
    };
    goal.outputShare = std::ranges::any_of(original.figures.problems, isNeglect) ? 0.5 : 1;
    std::ranges::copy_if(original.figures.problems, std::back_inserter(goal.starved), [&](const Problem& problem) {
        return problem.kind == "starved_entry" && goal.rulesOut(problem);
    });
}

void diagnose(Base& base, const Value& root, const ScenarioPtr& scenario, const Judge& judge, unsigned threads) {
    constexpr std::size_t mostAsked = 2;
    Diagnosis& found = base.diagnosis;
    const auto explainMiss = [&](const Run& run, const Miss& miss) {
        found.coverage.finish(run.view());
        for (const std::string& agent : std::span(miss.agents).first(std::min(miss.agents.size(), mostAsked)))
            if (const auto answer = why(run.view(), run.evidence(), {.agent = agent, .fixes = false}))
                found.causes.insert(found.causes.end(), answer->causes.begin(), answer->causes.end());
    };
    // Finding causes is slow, so the report has a run of its own, which another core can play.
    inParallel(2, threads, judge.progress, [&](std::size_t part) {
        if (part == 0) {
            const Goal none{.span = judge.goal.span};
            found.problems = play(scenario, none, {.findsProblems = true}, judge.progress).figures.problems;
            return;
        }
        base.result =
            play(scenario, judge.goal,
                 {.playsOn = true, .listener = &found.coverage, .atMiss = explainMiss, .keyframes = &base.keyframes},
                 judge.progress);
        base.design.emplace(root, scenario, judge.surroundings);
        if (base.result.miss)
            found.flaws = check(*scenario, &judge.progress);
    });
    base.result.figures.problems = found.problems;
    found.miss = base.result.miss.value_or(Miss());
}

std::vector<std::vector<Edit>> editsOf(const Base& base, double lightest, unsigned threads, Progress& progress) {
    constexpr std::size_t parts = 4;
    const std::array others{addGraphEdits, addOrderEdits, addMapEdits, addScheduleEdits, addColonyEdits};
    const Suspects suspects(*base.design, base.diagnosis);
    std::vector<std::vector<Edit>> lists(parts + others.size());
    inParallel(lists.size(), threads, progress, [&](std::size_t at) {
        Edits edits(*base.design, base.diagnosis, suspects, lightest);
        at < parts ? addValueEdits(edits, at, parts) : others.at(at - parts)(edits);
        lists[at] = std::move(edits.all);
    });
    return lists;
}

} // namespace reeve::repair
