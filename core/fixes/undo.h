#pragma once

#include "core/answers/answer.h"
#include "core/fixes/remedies.h"
#include "core/sim/simulation.h"

namespace reeve::explain {

/// For each order among the causes, the orders that would put back now what it changed; and if there are several, all
/// of those at once. An order that only queued a state cannot be undone.
std::vector<Remedy> undoing(const Simulation& run, const std::vector<Cause>& causes);

} // namespace reeve::explain
