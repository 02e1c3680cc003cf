#include "core/repair/proof.h"

#include "core/obstacles/state_graph.h"

#include <cmath>

namespace reeve::repair {
namespace {

Attempt loaded(const Base& base, Edit edit, const Surroundings& surroundings) {
    Attempt attempt{&base, std::move(edit)};
    attempt.root = base.design->rootWith(attempt.edit.changes);
    attempt.scenario = attempt.root == base.design->root() ? nullptr : surroundings.load(attempt.root);
    if (attempt.scenario && cheats(*base.design->scenario(), *attempt.scenario))
        attempt.scenario = nullptr;
    return attempt;
}

/// Bisects the round numbers between the old value and one that met the goal, with runs of so many spans.
Attempt turnedBack(const Attempt& farthest, int spans, const Judge& judge, int& runs) {
    // Enough is what does about as well as the far value, not what only scrapes past the goal.
    const Figures& best = farthest.result.figures;
    const std::int64_t slack = std::ssize(farthest.scenario->agents) * judge.goal.span / 50;
    const std::vector<double> rungs = farthest.edit.dial->rungsTo(farthest.edit.setting);
    std::map<std::size_t, std::optional<Attempt>> tried{{rungs.size() - 1, farthest}};
    const auto isEnough = [&](std::size_t rung) {
        if (const auto [entry, isNew] = tried.try_emplace(rung); isNew) {
            Attempt nearer = loaded(*farthest.base, turned(farthest.edit, rungs[rung]), judge.surroundings);
            if (!nearer.scenario)
                return false;
            ++runs;
            nearer.result = play(nearer.scenario, judge.goal, {.spans = spans}, judge.progress);
            const Figures& figures = nearer.result.figures;
            if (!nearer.result.miss && figures.deaths <= best.deaths && figures.lost <= best.lost + slack)
                entry->second = std::move(nearer);
        }
        return tried[rung].has_value();
    };
    std::size_t least = 0;
    for (std::size_t high = rungs.size() - 1; least < high;) {
        if (const std::size_t middle = (least + high) / 2; isEnough(middle))
            high = middle;
        else
            least = middle + 1;
    }
    const bool hasMargin = farthest.edit.dial->wantsMargin && least + 1 < rungs.size() && isEnough(least + 1);
    return *tried[hasMargin ? least + 1 : least];
}

/// An author who wrote a schedule or a category meant it to be used.
Facts orphansOf(const Scenario& before, const Scenario& after) {
    const auto inUse = [](const Scenario& scenario) {
        const Rules& rules = scenario.rules;
        std::set<std::pair<bool, std::string>> names;
        for (const AgentSpec& agent : scenario.agents) {
            if (agent.schedule && !builtinRules().schedules.find(rules.schedules[agent.schedule].name))
                names.emplace(true, rules.schedules[agent.schedule].name);
            for (const NeedId need : rules.types[agent.type].needs)
                for (const NeedDef::Threshold& threshold : rules.needs[need].thresholds)
                    if (const std::string& name = rules.categories[threshold.rank.category].name;
                        !builtinRules().categories.find(name))
                        names.emplace(false, name);
        }
        return names;
    };
    const auto kept = inUse(after);
    Facts orphans;
    for (const auto& each : inUse(before))
        if (!kept.contains(each))
            orphans.push_back((each.first ? say::nobodyStartsOn : say::noNeedHasCategory)(each.second));
    return orphans;
}

void playFromTheStart(Proof& proof, const Judge& judge) {
    StatesRun states;
    const ScenarioPtr& scenario = proof.attempt.scenario;
    proof.attempt.result =
        play(scenario, judge.goal, {.spans = 2, .findsProblems = true, .playsOn = true, .listener = &states},
             judge.progress);
    ++proof.runs;
    proof.hasChance = chanceMatters(*scenario, states);
    const Rules& rules = scenario->rules;
    std::set<StateId> ran;
    for (const auto& [state, tick] : states.lastStart)
        std::ranges::copy(explain::statesWithin(rules, state), std::inserter(ran, ran.end()));
    proof.unused = orphansOf(*proof.attempt.base->design->scenario(), *scenario);
    for (const auto& [state, tick] : proof.attempt.base->diagnosis.coverage.firstRun)
        if (!ran.contains(state) && !builtinRules().states.find(rules.states[state].name))
            proof.unused.push_back(say::noLongerRuns(rules.states[state].name));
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
    TrialOptions options{.mayGiveUp = true};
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

bool isNew(const Problem& problem, const std::vector<Problem>& before) {
    return std::ranges::none_of(
        before, [&](const Problem& old) { return old.kind == problem.kind && old.state == problem.state; });
}

bool Proof::meets(const Goal& goal) const {
    const TrialResult& result = attempt.result;
    return result.figures.ticks == goal.span &&
           std::ranges::all_of(goal.expectations, [&](std::size_t index) { return result.held[index]; }) &&
           (!result.miss || result.miss->tick > goal.span || result.miss->kind == Miss::Kind::Expectation);
}

Proof prove(const Attempt& cure, const Judge& judge) {
    Proof proof;
    proof.attempt = cure.edit.dial ? turnedBack(cure, 1, judge, proof.runs) : cure;
    playFromTheStart(proof, judge);
    if (!proof.attempt.result.miss || proof.attempt.edit.setting == cure.edit.setting)
        return proof;
    // What is enough for one span may not be for two.
    ++proof.runs;
    if (!play(cure.scenario, judge.goal, {.spans = 2}, judge.progress).miss) {
        proof.attempt = turnedBack(cure, 2, judge, proof.runs);
        playFromTheStart(proof, judge);
    }
    return proof;
}

std::optional<Miss> missOnSeed(const Scenario& scenario, std::uint64_t seed, const Judge& judge) {
    const auto reseeded = std::make_shared<Scenario>(scenario);
    reseeded->seed = seed;
    // Another seed makes another amount, with or without the repair.
    Goal goal = judge.goal;
    goal.output.reset();
    return play(reseeded, goal, {.spans = 2}, judge.progress).miss;
}

} // namespace reeve::repair
