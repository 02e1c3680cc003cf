#pragma once

#include "core/behavior/sim_view.h"
#include "core/explain/findings.h"

#include <set>

namespace reeve::explain {

/// A run's problems while their agents are still being collected: one case for each cause.
class Casebook {
public:
    struct Case {
        /// Its text is what follows the agents' names.
        Problem problem;
        std::vector<AgentId> agents;
        std::set<AgentId> isAgent;
        std::set<ObjectId> objects;
        /// The entries that it blocks at the moment.
        int open = 0;
    };

    /// Adds the agent to the case with that key, which is `problem` if it is new, and gives its index.
    std::size_t open(const SimView& sim, const std::string& key, Problem problem, AgentId agent, Tick began);
    std::size_t join(std::size_t index, AgentId agent, Tick began);
    bool has(const std::string& key) const { return byKey_.contains(key); }
    Case& operator[](std::size_t index) { return cases_[index]; }

    /// The most time lost first.
    std::vector<Problem> problems(const SimView& sim) const;

private:
    std::vector<Case> cases_;
    std::map<std::string, std::size_t> byKey_;
};

} // namespace reeve::explain
