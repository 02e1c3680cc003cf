#pragma once

#include "core/base/ids.h"
#include "core/base/ref.h"
#include "core/source/frame.h"
#include "core/source/run_info.h"

// Our own rules and simulation, as the plain values that the window shows.

namespace reeve {

class SimView;
struct Entry;
struct Mind;
struct Rules;
struct Scenario;

/// The ways in come first. Then, for each node, its edges on success, on failure and on yielding. Where a success, or
/// the failure of a search, has no edge to take, one that ends the state is added.
Graph graphOf(const Rules& rules, StateId state);
Looks looksOf(const Rules& rules);
RunInfo infoOf(const Scenario& scenario);

AgentView viewOf(const SimView& sim, AgentId agent);
ObjectView viewOf(const SimView& sim, ObjectId object);
/// Without what only the past can tell: visits, edges and the last search.
AgentDetail detailOf(const SimView& sim, AgentId agent);
std::vector<AgentId> agentsIn(const SimView& sim, Rect area);
/// `nearby` holds every agent in view, and may hold others.
Scene sceneOf(const SimView& sim, const Viewport& view, const std::vector<AgentId>& nearby);
/// The entry of an urgent need that waits behind something less urgent, if there is one.
const Entry* neglectedEntry(const Mind& mind);

/// The part of a viewport that is on a map of this size.
Viewport clipped(Viewport view, int width, int height);

} // namespace reeve
