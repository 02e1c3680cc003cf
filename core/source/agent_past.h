#pragma once

#include "core/base/ids.h"
#include "core/run/run_view.h"
#include "core/source/run_info.h"

#include <chrono>
#include <map>

namespace reeve {

class History;

/// Finds, by replaying, what the state of an inspected agent does not hold: the edges that it took and did not take,
/// its last state and its last search.
class AgentPast {
public:
    /// Adds them to `detail`, with the visits, as at the history's cursor.
    void fill(History& history, const RunInfo& info, AgentId agent, bool hurried, AgentDetail& detail);

    struct Leaving {
        Tick tick = 0;
        /// Nothing where the state was entered.
        NodeId node;
        Ending ending = Ending::Success;
        /// Among the node's edges for that ending.
        int edge = 0;
        /// For each edge before it, why its guard did not hold.
        std::vector<std::string> refusals;
    };
    struct Seen {
        std::map<StateId, Leaving> lastInState;
        std::map<NodeId, Leaving> lastAtNode;
        /// In a simulation, by the state of the queue entry that searched.
        std::map<StateId, Tick> searchedAt;
    };

private:
    void catchUp(History& history, AgentId agent);

    Seen seen_;
    std::optional<SearchView> search_;
    Tick tick_ = -1;
    int revision_ = -1;
    std::chrono::steady_clock::time_point restUntil_;
};

} // namespace reeve
