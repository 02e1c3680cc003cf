#pragma once

#include "core/answers/evidence.h"
#include "core/causes/replays.h"

namespace reeve::explain {

struct Trail {
    /// From the nearest back to the root. None is later than the one that it lies behind.
    std::vector<Cause> causes;
    /// What is nearly right, and other remarks that are no causes.
    Facts remarks;
    /// The hold-ups that it leads through.
    std::vector<HoldUp> through;
};

/// A moment of a run, and the way to its past. `now` is the tick asked about, and `sim` is at that tick or the one
/// before.
struct TracePoint {
    const SimView& sim;
    Replays& replays;
    Tick now = sim.now();
};

// Each follows stamps, the journal and the last day's events back to the root, across agents.

/// An obstacle with no reason stands for an entry that waits its turn, or a state that is not queued.
Trail trace(const TracePoint& point, const Obstacle& obstacle);
Trail traceLoop(const TracePoint& point, AgentId agent, const Loop& loop);
/// Why a need has been let run so low.
Trail traceNeed(const TracePoint& point, AgentId agent, NeedId need);

/// Moves each cause that is later than the one it lies behind up beside that one: both are then causes of the same.
void putInOrderOfTime(std::vector<Cause>& causes);

/// The agents who have a job at the building.
std::vector<AgentId> workersOf(const SimView& sim, ObjectId building);
/// Those of the goods that a building's recipe makes, or that its job brings.
GoodSet madeAt(const SimView& sim, ObjectId building, const GoodSet& goods);
/// The candidates of a search for goods that work or their own recipe would refill, the nearest first.
std::vector<ObjectId> producersFor(const SimView& sim, AgentId agent, const Search& search);
/// A building whose job takes what the store holds: one with workers if there is any, and the nearest.
ObjectId takerFrom(const SimView& sim, ObjectId store);

} // namespace reeve::explain
