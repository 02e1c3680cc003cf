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
    };

    explicit Census(const Scenario& scenario);

    const StateSteps& stepsOf(const Task& task) const;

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

    /// An object's type, then those that it can become.
    std::multimap<std::string, TypeId> typesOfId_;
    std::map<std::string, Crew> agents_;
    mutable std::map<std::pair<StateId, TypeId>, StateSteps> steps_;
};

} // namespace reeve::flow
