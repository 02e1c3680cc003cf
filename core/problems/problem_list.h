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
        std::int64_t lost = 0;
    };
    struct Item {
        /// Its `what` follows the agents' names.
        Problem problem;
        /// In the order in which they joined.
        std::vector<Share> shares;
        std::map<AgentId, std::size_t> shareOf;
        std::set<ObjectId> objects;
    };

    std::optional<std::size_t> find(const std::string& key) const;
    /// The index of the problem with that key, which is `problem` if it is new.
    std::size_t open(const std::string& key, Problem problem, Tick seenAt);
    /// Adds an agent that had the problem from one tick to another, and lost so much by it.
    void charge(std::size_t index, const Share& share, Ref object = {});

    std::vector<Item> items;

private:
    std::map<std::string, std::size_t> byKey_;
};

/// A problem whose kind is a reason.
Problem problemOf(const Rules& rules, ReasonId reason, StateId state, Fact what, std::vector<Cause> causes);

/// Adds up the ticks in which something is so.
class TickTimer {
public:
    void set(Tick now, bool runs) {
        total_ = read(now);
        since_ = runs ? now : never;
    }
    Tick read(Tick now) const { return total_ + (since_ == never ? 0 : now - since_); }

private:
    Tick total_ = 0;
    Tick since_ = never;
};

} // namespace reeve
