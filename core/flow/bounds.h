#pragma once

#include "core/flow/census.h"
#include "core/flow/flow_graph.h"

namespace reeve::flow {

/// The most that each part of a colony can do in a span. Each figure starts from the time that there is for it, and is
/// then lowered to what its inputs allow, so it is an upper bound at every step. Goods count as one pool, since a
/// dropped load can take them anywhere.
class Bounds {
public:
    /// One step at which agents use goods for a need.
    struct Demand {
        const StateSteps::NeedChange* step = nullptr;
        double most = 0;
    };

    Bounds(const Census& of, Tick ticks);

    /// All that there can be of these goods in the colony.
    double available(const GoodSet& goods) const;
    double made(GoodId good) const;
    double used(GoodId good) const;
    /// What agents can give back of what they retain.
    double returned(GoodId good) const;
    /// What one agent of the crew can take in that step.
    double carried(const Crew& crew, const Task& task, const StateSteps::Take& take) const;

    const Census& census;
    const Tick span;
    /// For each type with a recipe: the rounds that it has time for, those that it also has inputs for, and the
    /// agent-ticks that it has.
    std::map<TypeId, double> roundsInTime;
    std::map<TypeId, double> rounds;
    std::map<TypeId, double> ticksAvailable;
    /// What can be taken from each type of resource.
    std::map<std::pair<TypeId, GoodId>, double> gathered;
    std::map<NeedId, std::vector<Demand>> demands;
    /// The agents that use goods for each need, by type.
    std::map<NeedId, std::map<TypeId, int>> consumers;
    /// The types that agents put goods into, and those that they give retained goods back to.
    std::set<TypeId> supplied;
    std::set<TypeId> refilled;

private:
    void addCrew(const Crew& crew, int count);
    void dropRecipesThatNeverStart();
    void lower();
};

/// The links that the states of jobs and needs allow, each with the most that it can carry.
FlowGraph graphOf(const Bounds& bounds);

/// Whether its recipe's `becomes` leads back to it.
bool turnsInARing(const Rules& rules, TypeId first);

} // namespace reeve::flow
