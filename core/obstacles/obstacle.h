#pragma once

#include "core/behavior/queue.h"
#include "core/obstacles/state_graph.h"

namespace reeve::explain {

/// One thing that keeps one agent from one state. Sentences, causes and fixes all start from it.
struct Obstacle {
    AgentId agent;
    /// Nothing if the agent has nothing to do.
    StateId state;
    Ref target;
    CategoryId category = category::work;
    /// Nothing if there is no obstacle.
    ReasonId reason;
    /// If the reason is a failure's.
    std::optional<Failure> failure;
    std::optional<Tick> until;
    /// Whether the failure is one that a try would meet, rather than one that a try has met.
    bool isForecast = false;

    explicit operator bool() const { return static_cast<bool>(reason); }
    const Search* search() const { return failure && failure->search ? &*failure->search : nullptr; }
};

/// The obstacle behind the agent's own idle or stuck reason.
Obstacle obstacleOf(const SimView& sim, AgentId agent);
/// What keeps an entry from running, other than the rest of the queue.
Obstacle obstacleOf(const SimView& sim, AgentId agent, const Entry& entry);
/// The same obstacle, for another failure.
Obstacle failingWith(Obstacle obstacle, const Failure& failure);
/// Likewise, for one from `ask` or `forecast`.
Obstacle boundToFail(Obstacle obstacle, const Failure& failure);
/// The same obstacle with the failure that its state would meet at any hour, or else nothing. What is only taken for
/// the moment does not count.
Obstacle failureAtAnyHour(const SimView& sim, const Obstacle& obstacle);

/// The entry of that state, and that target if one is given.
const Entry* entryOf(const Mind& mind, StateId state, Ref target = {});

/// The need whose being low has this reason.
NeedId lowNeedOf(const Rules& rules, ReasonId reason);

/// Runs the search now, and returns its failure if it fails.
std::optional<Failure> ask(const SimView& sim, AgentId agent, const Search& search, NodeId node = {});
/// The same obstacle, asking for what its recipe lacked then if that is not what it lacks now.
Obstacle recalled(const SimView& sim, Obstacle obstacle);
/// Whether the obstacle is a failed search that would no longer fail in that way.
bool isStale(const SimView& sim, const Obstacle& obstacle);
/// The journal's entry for what became of the target of a `target_lost` failure, if it has one.
const Change* lossBehind(const SimView& sim, const Failure& failure);
/// Every filter that refuses the candidate, in their order.
std::vector<ReasonId> refusalsOf(const SimView& sim, AgentId agent, Search search, Ref candidate);

struct Refused {
    Ref ref;
    /// Nothing if it passes.
    ReasonId reason;
    int distanceSquared = 0;
};
/// The search's candidates as they are now, the nearest to its centre, or else to the agent, first.
std::vector<Refused> candidatesOf(const SimView& sim, AgentId agent, const Search& search);

/// The failures that would end the state if it began now and took no guarded edge, from its actions' own searches.
std::vector<Failure> forecast(const SimView& sim, AgentId agent, StateId state, Ref target);
struct NodeSearch : Search {
    NodeId node;
};
/// Every search that the state could make, at any depth.
std::vector<NodeSearch> searchesOf(const SimView& sim, AgentId agent, StateId state, Ref target);
/// Whether the search would consider the object at all.
bool considers(const SimView& sim, const Search& search, ObjectId object);

/// What would block the agent once this obstacle is gone, in the order in which it would.
std::vector<Obstacle> obstaclesBehind(const SimView& sim, const Obstacle& obstacle);

} // namespace reeve::explain
