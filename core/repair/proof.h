#pragma once

#include "core/repair/edits.h"

namespace reeve::repair {

/// A design that misses the goal, from which edits are tried: the scenario itself, or one with edits that helped.
struct Base {
    std::optional<Design> design;
    /// The edits that made it from the scenario.
    std::vector<Edit> steps;
    double weight = 1;
    TrialResult result;
    Diagnosis diagnosis;
    std::vector<Keyframe> keyframes;
};

/// A base with one more edit.
struct Attempt {
    const Base* base = nullptr;
    Edit edit;
    Value root;
    /// Null if it does not load, or cheats. It then has no result.
    ScenarioPtr scenario;
    TrialResult result;

    double weight() const { return base->weight * edit.weight; }
    /// The logarithm of the odds that its edits are the right ones, once they have met the goal.
    double odds() const;
    /// All its edits, as one sentence without a full stop.
    Fact words() const;
};

/// What all the trials of one search share.
struct Judge {
    const Surroundings& surroundings;
    const Goal& goal;
    Progress& progress;

    /// Loads the edit, and plays it from the last keyframe of its base that is sure to be on its way.
    Attempt attempt(const Base& base, Edit edit) const;
};

/// An attempt that met the goal, and what longer runs and other seeds made of it.
struct Proof {
    /// Its result is that of a run from tick 0, for twice the span.
    Attempt attempt;
    /// The other seeds that were tried, and how each missed the goal if it did.
    std::vector<std::pair<std::uint64_t, std::optional<Miss>>> seeds;
    int runs = 0;
    /// Whether the run could differ with the seed.
    bool hasChance = false;
    /// The author's own states, schedules and categories that were in use before, and no longer are.
    Facts unused;

    bool meets(const Goal& goal) const;
};

/// Turns a number back to the least that is enough with a margin, and then plays the result from tick 0.
Proof prove(const Attempt& cure, const Judge& judge);
/// How a scenario misses the goal on another seed, if it does.
std::optional<Miss> missOnSeed(const Scenario& scenario, std::uint64_t seed, const Judge& judge);

/// Whether none of the earlier problems is of its kind and state.
bool isNew(const Problem& problem, const std::vector<Problem>& before);

} // namespace reeve::repair
