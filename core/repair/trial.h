#pragma once

#include "core/expect/expectations.h"
#include "core/fixes/tally.h"
#include "core/repair/repair.h"
#include "core/sim/state.h"

#include <set>

// A trial plays one edited scenario, and says whether the goal is met.

namespace reeve::repair {

/// What must be true of a run.
struct Goal {
    Tick span = 0;
    /// The indices of the expectations that must hold.
    std::vector<std::size_t> expectations;
    /// Whether problems count too. They then do unless they are of a kind and state that is `tolerated`, and no
    /// `target`. The output must also be no less than `output`.
    bool isAboutProblems = false;
    std::set<std::pair<std::string, std::string>> tolerated;
    std::vector<Problem> targets;
    std::optional<explain::Tally> output;
    /// The share of that output which must remain.
    double outputShare = 1;
    /// Entries that were kept waiting. Each must get its turn or leave the queue: shorter hours would only hide it.
    std::vector<Problem> starved;

    bool rulesOut(const Problem& problem) const;
};

/// How a run first falls short of the goal.
struct Miss {
    enum class Kind : std::uint8_t { Expectation, Problem, LessOutput, LateDeath };

    Kind kind = Kind::Expectation;
    Tick tick = 0;
    /// An expectation's name, or a problem's heading.
    std::string what;
    /// By how much, to compare with another miss of the same thing at the same tick.
    double size = 1;
    std::vector<std::string> agents;
    /// Whether the trial was given up before that tick, as it had no hope.
    bool isForeseen = false;
    /// The kind and state of each problem that is ruled out.
    std::set<std::pair<std::string, std::string>> problems;
};

struct StatesRun : Listener {
    EventKinds wanted() const override { return eventKinds(EventKind::Start); }
    void on(const Event& event, const RunView& view) override { lastStart[event.state] = view.now(); }

    std::map<StateId, Tick> lastStart;
};

/// The moment of a run from which a trial can go on.
struct Keyframe {
    State state;
    ExpectationCheck::Saved check;
    explain::Tally tally;
};

struct TrialResult {
    std::optional<Miss> miss;
    /// At the end of the span, or where the run was stopped.
    Figures figures;
    explain::Tally tally;
    std::uint64_t hash = 0;
    /// The tick of the keyframe that it went on from, or 0.
    Tick from = 0;
    /// Whether each of the scenario's expectations held.
    std::vector<bool> held;
};

struct TrialOptions {
    /// 2 plays twice the span, and stretches the expectations that last through it.
    int spans = 1;
    /// Whether to list the problems even if the goal is not about them.
    bool findsProblems = false;
    /// Whether to play the whole span, whatever happens.
    bool playsOn = false;
    /// Whether to stop once an amount is too far behind to be reached. The miss is then a guess.
    bool mayGiveUp = false;
    const Keyframe* from = nullptr;
    /// It hears the run up to the first miss, at which `atMiss` is called.
    Listener* listener = nullptr;
    std::function<void(const Run&, const Miss&)> atMiss;
    /// Gets some moments before the first miss.
    std::vector<Keyframe>* keyframes = nullptr;
};

TrialResult play(const ScenarioPtr& scenario, const Goal& goal, const TrialOptions& options, Progress& progress);

/// For a scenario that differs from the original in nothing but states and orders: the last tick up to which its run is
/// sure to be the same, or -1. `firstRun` is the original's.
Tick sameUntil(const Scenario& original, const Scenario& edited, const std::map<StateId, Tick>& firstRun);

/// Whether a run in which these states ran can differ with the seed.
bool chanceMatters(const Scenario& scenario, const StatesRun& states);

} // namespace reeve::repair
