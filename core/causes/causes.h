#pragma once

#include "core/answers/answer.h"
#include "core/obstacles/obstacle.h"

namespace reeve::explain {

struct Trail {
    /// From the nearest back to the root.
    std::vector<Cause> causes;
    /// Remarks that are no events: "miller is at work at mill, but has not kept up."
    Facts remarks;
};

/// Follows the obstacle back along the run's stamps and journal, across agents. An obstacle with no reason stands for
/// an entry that waits its turn, or a state that is not queued.
Trail trace(const SimView& sim, const Obstacle& obstacle);

/// The agents who have a job at the building.
std::vector<AgentId> workersOf(const SimView& sim, ObjectId building);
/// The candidates of a search for goods that work would refill, the nearest first.
std::vector<ObjectId> producersFor(const SimView& sim, AgentId agent, const Search& search);
/// A building whose job takes what the store holds: one with workers if there is any, and the nearest.
ObjectId takerFrom(const SimView& sim, ObjectId store);

} // namespace reeve::explain
