#pragma once

#include "core/base/ids.h"
#include "core/base/ref.h"
#include "core/source/run_info.h"

// Our own rules, as the plain values that the window shows.

namespace reeve {

struct Rules;
struct Scenario;
class Value;

/// The ways in come first. Then, for each node, its edges on success, on failure and on yielding. Where a success, or
/// the failure of a search, has no edge to take, one that ends the state is added.
Graph graphOf(const Rules& rules, StateId state);
/// "find shower": what a node's record does, and to what. Empty if it names nothing.
std::string nodeSummary(const Rules& rules, const Value& node);
Looks looksOf(const Rules& rules);
RunInfo infoOf(const Scenario& scenario);

} // namespace reeve
