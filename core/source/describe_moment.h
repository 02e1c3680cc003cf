#pragma once

#include "core/problems/loops.h"
#include "core/source/run_info.h"

// One moment of any run, as the plain values that the window shows.

namespace reeve {

Badge badgeOf(Status status, ReasonId reason, const Rules& rules);
/// Without `loops`, no agent is seen to go in circles.
AgentView viewOf(const RunView& view, AgentId agent, const LoopFinder* loops = nullptr);
ObjectView viewOf(const RunView& view, ObjectId object);
/// Without what only the past can tell: visits, edges, the last state and the last search.
AgentDetail detailOf(const RunView& view, const RunInfo& info, AgentId agent, const LoopFinder& loops);
/// `nearby` holds every agent in view, and may hold others.
Scene sceneOf(const RunView& view, const Viewport& wanted, const std::vector<AgentId>& nearby, const LoopFinder& loops);

} // namespace reeve
