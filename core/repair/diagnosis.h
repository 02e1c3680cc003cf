#pragma once

#include "core/repair/proof.h"

namespace reeve::repair {

/// What a request asks of a scenario. For a problem or an agent, this takes a run.
Goal goalOf(const RepairRequest& request, const ScenarioPtr& scenario, Progress& progress);
/// Adds to a goal about problems that the output of the run without edits must stay, and what waited must be done.
void keepTheWork(Goal& goal, const TrialResult& original);

/// Gives a base its design, and plays it twice: to judge it and see what runs, and to find its problems.
void diagnose(Base& base, const Value& root, const ScenarioPtr& scenario, const Judge& judge, unsigned threads);

/// An edit that weighs less than the first is not worth a trial. Most searches end among those above the second.
inline constexpr double lightestEdit = 5e-5;
inline constexpr double likelyEdit = 0.008;
/// The edits of a base that misses the goal, down to a weight, in several lists.
std::vector<std::vector<Edit>> editsOf(const Base& base, double lightest, unsigned threads, Progress& progress);

} // namespace reeve::repair
