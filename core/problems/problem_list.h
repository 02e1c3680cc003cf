#pragma once

#include "core/answers/evidence.h"
#include "core/answers/report.h"

#include <set>

namespace reeve {

/// The problems that one detector has found. Agents that suffer from the same thing share one.
class ProblemList {
public:
    /// One agent's part in a problem.
    struct Share {
        AgentId agent;
        Tick from = 0;
        Tick to = 0;
        /// The ticks that it lost by it. Another problem may claim some of them too.
        Spans lost;
        /// Where it works meanwhile, if it is busy.
        ObjectId building;
        /// A tick at which it shows the problem: `to` of its first charge.
        Tick seenAt = to;
    };
    /// When a problem is worth listing.
    enum class Listed : std::uint8_t { Always, IfItHasEffects, IfItHasNoRoot };
    struct Item {
        /// Its `what` follows the agents' names.
        Problem problem;
        /// The hold-ups that its causes lead through.
        std::vector<HoldUp> through;
        Listed listed = Listed::Always;
        /// In the order in which they joined.
        std::vector<Share> shares;
        std::map<AgentId, std::size_t> shareOf;
        std::set<ObjectId> objects;
    };

    std::optional<std::size_t> find(const std::string& key) const;
    /// The index of the problem with that key, which is `problem` with the causes of `behind` if it is new.
    std::size_t open(const std::string& key, Problem problem, Blockage behind, Tick seenAt);
    /// Adds an agent that had the problem from one tick to another, and what it lost by it.
    void charge(std::size_t index, const Share& share, std::span<const ObjectId> objects = {});

    std::vector<Item> items;

private:
    std::map<std::string, std::size_t> byKey_;
};

/// The orders that the causes blame. The same symptom with other culprits is another problem.
std::string culpritsOf(const std::vector<Cause>& causes);
/// A problem whose kind is a reason.
Problem problemOf(const Rules& rules, ReasonId reason, StateId state, Fact what);
/// Whether the agent runs something that only fills the time: an entry of the lowest priority.
bool isFillingTime(const std::vector<QueueEntry>& queue);

} // namespace reeve
