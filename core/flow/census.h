#pragma once

#include "core/flow/state_steps.h"
#include "core/scenario/fields.h"
#include "core/scenario/scenario.h"

#include <map>

namespace reeve::flow {

/// A state that an agent may run.
struct Task {
    enum class Reason : std::uint8_t { Job, Need, Order, Trigger };

    StateId state;
    /// The type of its target, if it has one.
    TypeId target;
    Reason reason = Reason::Job;
    /// Whether it is a job that the agent has by a kind of work.
    bool isShared = false;

    auto operator<=>(const Task&) const = default;
};

/// Agents that are alike in all that bears on a balance.
struct Crew {
    TypeId type;
    /// The one that they start with, then any that orders give them.
    std::vector<ScheduleId> schedules;
    /// The lowest level that each need can start at.
    std::map<NeedId, Level> needs;
    /// How many orders set a need.
    int needOrders = 0;
    /// One that several orders give is listed as often.
    std::multiset<Task> tasks;
    /// The kinds of work that they have a priority for at some time.
    std::set<WorkId> kinds;

    auto operator<=>(const Crew&) const = default;
};

/// All the objects and agents that a scenario ever has, by type. What an order adds counts from the start, and what one
/// takes away stays, so no run has more.
class Census {
public:
    struct Objects {
        int count = 0;
        std::vector<std::string> ids;
        /// What they start with or are given, by good.
        std::map<GoodId, double> stock;
        /// Of all of them together. Infinite if one has no limit.
        double capacity = 0;
        int workers = 0;
        /// The rules for goods that they have at some time. An empty one is no rules.
        std::vector<StoreRules> stores;
    };

    explicit Census(const Scenario& scenario);

    const StateSteps& stepsOf(const Task& task) const;
    /// The most that a formula of its kind of work, `speed` or `yield`, can give in a job at this type of building.
    double mostOf(TypeId building, std::shared_ptr<const Guard> WorkDef::*formula) const;
    /// Whether the rules of stores can let a good go from one type to another. `isHauled` if by `$job`.
    bool mayMove(TypeId from, TypeId to, GoodId good, bool isHauled) const;

    const Scenario& scenario;
    const Rules& rules;
    /// The types that have any.
    std::map<TypeId, Objects> objects;
    /// With the number of agents in each.
    std::map<Crew, int> crews;
    std::map<GoodId, double> carried;

private:
    void add(const ObjectSpec& spec, int count = 1);
    void add(const AgentSpec& spec);
    void addGlyphs(char glyph, int count);
    void apply(const Order& order);
    void applySet(const Fields& fields);
    void noteSkill(SkillId skill, std::int32_t level);
    std::pair<double, double> rangeOf(const Guard& formula, std::size_t part) const;

    /// An object's type, then those that it can become.
    std::multimap<std::string, TypeId> typesOfId_;
    std::map<std::string, Crew> agents_;
    /// The lowest and the highest level that any agent is given.
    std::map<SkillId, std::pair<double, double>> skills_;
    mutable std::map<std::pair<StateId, TypeId>, StateSteps> steps_;
};

} // namespace reeve::flow
