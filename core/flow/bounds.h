#pragma once

#include "core/flow/census.h"
#include "core/flow/flow_graph.h"

namespace reeve::flow {

/// One recipe of one type.
struct RecipeAt {
    TypeId type;
    const Recipe* recipe = nullptr;

    auto operator<=>(const RecipeAt&) const = default;
};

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
    /// What one round makes at most, with the best yield of those who work it.
    double output(RecipeAt at, GoodId good) const;
    /// What other goods can spoil into this one.
    double leftBySpoiling(GoodId good) const;
    double used(GoodId good) const;
    /// What agents can give back of what they retain.
    double returned(GoodId good) const;
    /// What one agent of the crew can take in that step.
    double carried(const Crew& crew, const Task& task, const StateSteps::Take& take) const;

    const Census& census;
    const Tick span;
    /// For each recipe: the rounds that it has time for, and those that it also has inputs for. Several recipes of one
    /// type each count on all of its time.
    std::map<RecipeAt, double> roundsInTime;
    std::map<RecipeAt, double> rounds;
    /// For each type with a recipe: the agent-ticks that it has.
    std::map<TypeId, double> ticksAvailable;
    /// The types of resource of which skill gets more than they hold.
    std::set<TypeId> stretched;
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
    void addRounds(const Crew& crew, int count);
    void dropRecipesThatNeverStart();
    void lower();

    /// The best yield at each type, where that is above 1.
    std::map<TypeId, double> yields_;
    /// How many of the places in the crews at each type are filled, for agents with the same hours.
    std::map<std::pair<TypeId, std::vector<ScheduleId>>, int> inCrews_;
};

/// The links that the states of jobs and needs allow, each with the most that it can carry.
FlowGraph graphOf(const Bounds& bounds);

/// Whether its recipe's `becomes` leads back to it.
bool turnsInARing(const Rules& rules, TypeId first);

} // namespace reeve::flow
