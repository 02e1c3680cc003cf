#include "core/repair/trial.h"

#include "core/explain/sim_run.h"
#include "core/obstacles/state_graph.h"
#include "core/problems/reporter.h"
#include "core/scenario/merge.h"

#include <numeric>

namespace reeve::repair {
namespace {

double unitsOf(const explain::Tally& tally) {
    return std::accumulate(tally.output().begin(), tally.output().end(), 0.0,
                           [](double sum, const auto& each) { return sum + each.second; });
}

/// A good that is made in place of another is no loss, so both the shares and the units must have fallen.
bool makesLess(const explain::Tally& tally, const Goal& goal) {
    constexpr double noise = 0.03;
    return goal.output && tally.outputBeyond(*goal.output) < -noise &&
           unitsOf(tally) < (goal.outputShare - noise) * unitsOf(*goal.output);
}

class Trial {
public:
    Trial(const ScenarioPtr& scenario, const Goal& goal, const TrialOptions& options, Progress& progress)
        : scenario_(*scenario), goal_(goal), options_(options), progress_(progress), run_(scenario),
          expectations_(scenario->expectations) {
        // One that is about a few hours of the day means nothing beyond them.
        for (Expectation& each : expectations_)
            if (each.kind != Expectation::Kind::At && each.kind != Expectation::Kind::By &&
                each.until - each.from >= std::min(scenario_.clock.dayLength(), goal.span))
                each.until = stretched(each.until);
        if (options.from) {
            run_.runTo(0);
            run_.simulation().restore(options.from->state);
            tally_ = options.from->tally;
            result_.from = run_.now();
            check_.emplace(run_, options.from->check);
        } else {
            introduce(run_.view(), tally_);
            // A keyframe outlives this trial, and refers to the expectations that it was checking.
            check_.emplace(run_, options.spans > 1 ? expectations_ : scenario->expectations);
        }
        run_.listeners().add(tally_);
        if (goal.isAboutProblems || options.findsProblems)
            listen(finder_.emplace(run_.evidence()));
        if (!goal.starved.empty())
            listen(states_);
        if (options.listener)
            listen(*options.listener);
    }

    TrialResult play() {
        const Tick end = stretched(goal_.span);
        const Tick stretch = std::max(2 * ticksPerHour, goal_.span / 32);
        for (Tick to = run_.now(); !progress_.cancelled() && (options_.playsOn || !result_.miss);) {
            check_->play(to, progress_, true);
            judgeExpectations();
            if (run_.now() < to)
                continue;
            judgeProblems();
            if (to == goal_.span)
                measure();
            if (to == end)
                break;
            keep();
            to = std::min(to + stretch, to < goal_.span ? goal_.span : end);
        }
        if (result_.figures.ticks < goal_.span)
            measure();
        else if (result_.figures.deaths == 0 && tally_.deaths > 0)
            miss({Miss::Kind::LateDeath, run_.now()});
        return std::move(result_);
    }

private:
    Tick stretched(Tick ticks) const {
        return static_cast<Tick>(std::min<std::int64_t>(std::int64_t{ticks} * options_.spans, limits::ticks));
    }

    void listen(Listener& listener) {
        introduce(run_.view(), listener);
        run_.listeners().add(listener);
    }

    void miss(Miss found) {
        if (result_.miss)
            return;
        result_.miss = std::move(found);
        if (options_.listener)
            run_.listeners().remove(*options_.listener);
        if (options_.atMiss)
            options_.atMiss(run_, *result_.miss);
    }

    void judgeExpectations() {
        for (const std::size_t index : goal_.expectations) {
            const Watch& watch = *check_->watches()[index];
            const Expectation& asked = watch.expectation;
            if (watch.hasFailed())
                miss({Miss::Kind::Expectation, run_.now(), asked.name, 1 - watch.nearness, watch.result.agents});
            else if (options_.mayGiveUp && isHopeless(watch))
                miss({Miss::Kind::Expectation,
                      asked.until,
                      asked.name,
                      1 - watch.nearness * asked.until / run_.now(),
                      {},
                      true});
        }
    }

    /// Whether an amount that has been growing for over a day would not be reached in time at three times that pace.
    bool isHopeless(const Watch& watch) const {
        const Tick now = run_.now();
        const Tick until = watch.expectation.until;
        const auto isLarge = [](const Guard::Part& part) { return part.isConstant && part.constant >= 20 * termUnit; };
        return watch.expectation.kind == Expectation::Kind::By && !watch.isSettled() &&
               now >= scenario_.clock.dayLength() && now >= until / 2 &&
               watch.nearness * (1 + 3.0 * (until - now) / now) < 1 && !scenario_.goals &&
               watch.expectation.guard->parts.size() == 3 &&
               std::ranges::any_of(watch.expectation.guard->parts, isLarge) &&
               std::ranges::none_of(scenario_.orders,
                                    [&](const Order& order) { return order.tick > now / 2 && order.tick < until; });
    }

    /// Whether the task, or whatever its building's job now is, is queued and has not started since the wait began.
    bool stillWaits(const Problem& starved) {
        const RunView& view = run_.view();
        const auto waits = [&](const QueueEntry& entry) {
            const auto last = states_.lastStart.find(entry.state);
            return (view.rules.states[entry.state].name == starved.state ||
                    (entry.isJob && std::ranges::count(starved.objects, view.nameOf(entry.target)) > 0)) &&
                   entry.verdict.kind != Verdict::Kind::Running &&
                   (last == states_.lastStart.end() || last->second < starved.tick);
        };
        for (AgentId id(0); id.index < view.agentCount(); ++id.index)
            if (std::ranges::any_of(view.queue(id), waits))
                return true;
        return false;
    }

    void judgeProblems() {
        // Until then, a wait for the first goods may still turn out to be no problem.
        const Tick settled = std::min(scenario_.rules.settings.starvedAfter / 2, goal_.span);
        if (!goal_.isAboutProblems || result_.miss || run_.now() < settled)
            return;
        Miss found{.kind = Miss::Kind::Problem, .tick = run_.now(), .size = 0};
        std::vector<Problem> problems = finder_->problems(run_.view());
        if (run_.now() == goal_.span &&
            std::ranges::none_of(problems, [&](const Problem& each) { return goal_.rulesOut(each); }))
            std::ranges::copy_if(goal_.starved, std::back_inserter(problems),
                                 [&](const Problem& each) { return stillWaits(each); });
        for (const Problem& problem : problems) {
            if (!goal_.rulesOut(problem))
                continue;
            if (found.size == 0)
                found.what = problem.heading({scenario_.clock, run_.now()});
            found.problems.emplace(problem.kind, problem.state);
            found.size += static_cast<double>(problem.lost + ticksPerHour);
            found.agents.insert(found.agents.end(), problem.agents.begin(), problem.agents.end());
        }
        if (found.size > 0)
            miss(std::move(found));
        else if (run_.now() == goal_.span && makesLess(tally_, goal_))
            miss({Miss::Kind::LessOutput, run_.now()});
    }

    void keep() {
        if (options_.keyframes && !result_.miss && !goal_.isAboutProblems && run_.now() > 0)
            if (std::optional<ExpectationCheck::Saved> saved = check_->save())
                options_.keyframes->push_back({run_.simulation().state(), std::move(*saved), tally_});
    }

    void measure() {
        Figures& figures = result_.figures;
        figures.ticks = run_.now();
        figures.day = scenario_.clock.dayLength();
        figures.deaths = tally_.deaths;
        figures.lost = tally_.lostByAll(run_.now());
        for (const auto& [good, units] : tally_.output())
            figures.output[scenario_.rules.goods[good].name] =
                units * scenario_.clock.dayLength() / std::max(run_.now(), 1);
        for (const std::unique_ptr<Watch>& watch : check_->watches()) {
            const Expectation& asked = scenario_.expectations[result_.held.size()];
            result_.held.push_back(!watch->hasFailed() || watch->result.tick > asked.until);
            if (!result_.held.back())
                figures.failed.push_back(asked.name);
        }
        if (finder_ && (options_.playsOn || !result_.miss || result_.miss->tick > goal_.span))
            figures.problems = finder_->problems(run_.view());
        if (finder_ && !goal_.isAboutProblems)
            run_.listeners().remove(*finder_);
        result_.tally = tally_;
        result_.hash = run_.simulation().hash();
    }

    const Scenario& scenario_;
    const Goal& goal_;
    const TrialOptions& options_;
    Progress& progress_;
    SimRun run_;
    std::vector<Expectation> expectations_;
    std::optional<ExpectationCheck> check_;
    explain::Tally tally_;
    std::optional<ProblemFinder> finder_;
    StatesRun states_;
    TrialResult result_;
};

/// A run refers to rules by their places in these tables, and rolls its dice by their count.
bool numberedAlike(const Rules& one, const Rules& other) {
    const auto sameNode = [](const Node& a, const Node& b) { return a.name == b.name && a.owner == b.owner; };
    const auto sameState = [](const StateDef& a, const StateDef& b) {
        return a.needsTarget == b.needsTarget && a.readsTarget == b.readsTarget;
    };
    return one.throws == other.throws && one.goodSets == other.goodSets &&
           one.activities.names() == other.activities.names() && one.reasons.size() == other.reasons.size() &&
           std::ranges::equal(one.typeSets, other.typeSets, {}, &TypeSet::types, &TypeSet::types) &&
           std::ranges::equal(one.nodes, other.nodes, sameNode) &&
           std::ranges::equal(one.states, other.states, sameState);
}

bool rollsDice(const Guard* guard) {
    return guard && std::ranges::count(guard->parts, "chance", &Guard::Part::word) > 0;
}

} // namespace

bool Goal::rulesOut(const Problem& problem) const {
    const auto shares = [](const std::vector<std::string>& some, const std::vector<std::string>& others) {
        return std::ranges::find_first_of(some, others) != some.end();
    };
    return !tolerated.contains({problem.kind, problem.state}) || std::ranges::any_of(targets, [&](const Problem& each) {
        return each.kind == problem.kind && each.state == problem.state &&
               (shares(each.agents, problem.agents) || shares(each.objects, problem.objects));
    });
}

TrialResult play(const ScenarioPtr& scenario, const Goal& goal, const TrialOptions& options, Progress& progress) {
    return Trial(scenario, goal, options, progress).play();
}

Tick sameUntil(const Scenario& original, const Scenario& edited, const std::map<StateId, Tick>& firstRun) {
    // The brain reads the rules of states that nobody has run.
    if (original.goals || !numberedAlike(original.rules, edited.rules))
        return -1;
    Tick parts = never;
    const Inheritance before(original.rules.written["states"]);
    const Inheritance after(edited.rules.written["states"]);
    if (original.rules.written["states"] != edited.rules.written["states"])
        for (const auto& [state, tick] : firstRun)
            if (const std::string& name = original.rules.states[state].name;
                before.recordOf(name) != after.recordOf(name))
                parts = std::min(parts, tick);
    const auto byTick = [](const Scenario& scenario) {
        std::multimap<Tick, Value> orders{{never, {}}};
        for (const Order& order : scenario.orders)
            orders.emplace(order.tick, order.written);
        return orders;
    };
    const auto old = byTick(original);
    const auto now = byTick(edited);
    if (const auto [one, other] = std::ranges::mismatch(old, now); one != old.end() && other != now.end())
        parts = std::min({parts, one->first, other->first});
    return parts - 1;
}

bool chanceMatters(const Scenario& scenario, const StatesRun& states) {
    const Rules& rules = scenario.rules;
    const auto isRandom = [](const Member& member) {
        return member.value.text() == "random" || (member.key == "ticks" && member.value.isArray());
    };
    const auto guardRolls = [](const Edge& edge) { return rollsDice(edge.guard.get()); };
    const auto nodeRolls = [&](const Node& node) {
        return std::ranges::any_of(node.written.members(), isRandom) ||
               std::ranges::any_of(node.onSuccess, guardRolls) || std::ranges::any_of(node.onFailure, guardRolls) ||
               std::ranges::any_of(rules.states[node.owner].start, guardRolls);
    };
    if (std::ranges::any_of(states.lastStart,
                            [&](const auto& each) { return explain::anyNodeWithin(rules, each.first, nodeRolls); }))
        return true;
    return std::ranges::any_of(rules.types, [&](const TypeDef& type) {
        return type.jitter > 0 || (type.work && rules.works[type.work].yield) ||
               std::ranges::any_of(type.recipes,
                                   [](const Recipe& each) { return each.ticks.least != each.ticks.most; }) ||
               std::ranges::any_of(type.triggers, [](const Trigger& each) { return rollsDice(each.when.get()); });
    });
}

} // namespace reeve::repair
