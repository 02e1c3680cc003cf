#pragma once

#include "core/answers/report.h"
#include "core/behavior/sim_view.h"

/// What is wrong with a state or a need, whatever the map is like.
namespace reeve::explain {

/// Nodes that never run, guards that are always or never true, and rounds that cannot be left. `busyUsers` are those
/// who run the state and have other things to do as well.
std::vector<Problem> flawsOfState(const Rules& rules, StateId state, const std::vector<std::string>& busyUsers);

/// Triggers whose guard is always or never true.
std::vector<Problem> flawsOfGuards(const Rules& rules);

/// Needs that their state cannot raise, and thresholds whose category is never allowed. `allowed` has, for each
/// agent, all that it is ever allowed.
std::vector<Problem> flawsOfNeeds(const SimView& sim, const std::vector<CategorySet>& allowed);

} // namespace reeve::explain
