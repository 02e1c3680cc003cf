#include "core/repair/proof.h"

#include "core/obstacles/state_graph.h"

#include <cmath>

namespace reeve::repair {
namespace {

struct StatesRun : Listener {
    EventKinds wanted() const override { return eventKinds(EventKind::Start); }
    void on(const Event& event, const RunView& /*view*/) override { started.insert(event.state); }

    std::set<StateId> started;
};

Attempt loaded(const Base& base, Edit edit, const Surroundings& surroundings) {
    Attempt attempt{&base, std::move(edit)};
    attempt.root = base.design->rootWith(attempt.edit.changes);
    attempt.scenario = attempt.root == base.design->root() ? nullptr : surroundings.load(attempt.root);
    if (attempt.scenario && cheats(*base.design->scenario(), *attempt.scenario))
        attempt.scenario = nullptr;
    return attempt;
}

/// Bisects the round numbers between the old value and one that met the goal.
Attempt turnedBack(Attempt far, const Judge& judge, int& runs) {
    const std::shared_ptr<const Dial> dial = far.edit.dial;
    const Tick span = judge.goal.span;
    const TrialResult best = play(far.scenario, judge.goal, {.spans = 2}, judge.progress);
    ++runs;
    // Enough is what does about as well as the far value, not what only scrapes past the goal.
    const std::int64_t slack = std::ssize(far.scenario->agents) * span / 50;
    const auto tryOut = [&](double setting) -> std::optional<Attempt> {
        Attempt near = loaded(*far.base, turned(far.edit, setting), judge.surroundings);
        if (!near.scenario)
            return {};
        ++runs;
        near.result = play(near.scenario, judge.goal, {.spans = best.miss ? 1 : 2}, judge.progress);
        const Figures& figures = near.result.figures;
        const bool isEnough =
            !near.result.miss && figures.deaths <= best.figures.deaths && figures.lost <= best.figures.lost + slack;
        return isEnough ? std::optional(std::move(near)) : std::nullopt;
    };
    const std::vector<double> rungs = dial->rungsTo(far.edit.setting);
    Attempt least = far;
    std::size_t low = 0;
    for (std::size_t high = rungs.size() - 1; low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (std::optional<Attempt> near = tryOut(rungs[middle])) {
            least = std::move(*near);
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    const bool hasMargin = dial->wantsMargin && low + 1 < rungs.size();
    return hasMargin ? tryOut(rungs[low + 1]).value_or(least) : least;
}

} // namespace

double Attempt::odds() const {
    double sum = std::log(edit.weight) - edit.bluntness;
    for (const Edit& step : base->steps)
        sum += std::log(std::min(step.weight, 0.5) / 3) - step.bluntness;
    return sum;
}

Fact Attempt::words() const {
    Facts steps;
    std::ranges::transform(base->steps, std::back_inserter(steps), &Edit::words);
    steps.push_back(edit.words);
    return say::together(steps);
}

Attempt Judge::attempt(const Base& base, Edit edit) const {
    Attempt tried = loaded(base, std::move(edit), surroundings);
    if (!tried.scenario)
        return tried;
    TrialOptions options;
    const auto isStateOrOrder = [](const Change& change) {
        return change.path[0].key == "orders" || (change.path[0].key == "rules" && change.path[1].key == "states");
    };
    if (!base.keyframes.empty() && std::ranges::all_of(tried.edit.changes, isStateOrOrder)) {
        const Tick same = sameUntil(*base.design->scenario(), *tried.scenario, base.diagnosis.coverage.firstRun);
        for (const Keyframe& keyframe : base.keyframes)
            options.from = keyframe.state.world.now <= same ? &keyframe : options.from;
    }
    tried.result = play(tried.scenario, goal, options, progress);
    return tried;
}

bool Proof::meets(const Goal& goal) const {
    const TrialResult& result = attempt.result;
    return result.figures.ticks == goal.span &&
           std::ranges::all_of(goal.expectations, [&](std::size_t index) { return result.held[index]; }) &&
           (!result.miss || result.miss->tick > goal.span || result.miss->kind == Miss::Kind::Expectation);
}

Proof prove(Attempt attempt, const Judge& judge) {
    Proof proof{.runs = 1};
    proof.attempt = attempt.edit.dial ? turnedBack(std::move(attempt), judge, proof.runs) : std::move(attempt);
    StatesRun states;
    proof.attempt.result =
        play(proof.attempt.scenario, judge.goal,
             {.spans = 2, .findsProblems = true, .playsOn = true, .listener = &states}, judge.progress);
    proof.hasChance = chanceMatters(*proof.attempt.scenario, states.started);
    const Rules& rules = proof.attempt.scenario->rules;
    std::set<StateId> ran;
    for (const StateId state : states.started)
        std::ranges::copy(explain::statesWithin(rules, state), std::inserter(ran, ran.end()));
    for (const auto& [state, tick] : proof.attempt.base->diagnosis.coverage.firstRun)
        if (!ran.contains(state) && !builtinRules().states.find(rules.states[state].name))
            proof.unused.push_back(rules.states[state].name);
    return proof;
}

std::optional<Miss> missOnSeed(const Attempt& attempt, std::uint64_t seed, const Judge& judge) {
    const auto reseeded = std::make_shared<Scenario>(*attempt.scenario);
    reseeded->seed = seed;
    // Another seed makes another amount, with or without the repair.
    Goal goal = judge.goal;
    goal.output.reset();
    return play(reseeded, goal, {.spans = 2}, judge.progress).miss;
}

} // namespace reeve::repair
