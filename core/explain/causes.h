#pragma once

#include "core/explain/answer.h"
#include "core/explain/obstacle.h"

namespace reeve::explain {

struct Trail {
    /// From the nearest back to the root.
    std::vector<Cause> causes;
    /// What was seen on the way and is no event: "miller is at work at mill, but has not kept up."
    std::vector<std::string> remarks;
};

/// Follows the obstacle back along the run's stamps and journal, across agents. An obstacle with no reason stands for
/// an entry that waits its turn, or a state that is not queued.
Trail trace(const Stage& stage, const Obstacle& obstacle);

/// The causes of the danger on a tile. `effect` ends each sentence.
std::vector<Cause> dangerCauses(const Stage& stage, Pos at, const std::string& effect);

/// The agents who have a job at the building.
std::vector<AgentId> workersOf(const Stage& stage, ObjectId building);
/// The candidates of a search for goods that work would refill, the nearest first.
std::vector<ObjectId> producersFor(const Stage& stage, AgentId agent, const Search& search);
/// Those of the search's candidates that were removed, and would pass if they were still there. The latest first.
std::vector<Change> lostCandidates(const Stage& stage, AgentId agent, const Search& search);

} // namespace reeve::explain
