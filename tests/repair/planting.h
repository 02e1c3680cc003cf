#pragma once

#include "core/edit/json_edit.h"
#include "core/load/load.h"
#include "tests/repair/planted_mistakes.h"

#include <fmt/format.h>

#include <map>
#include <set>

/// What the kinds of planted mistake share.
namespace reeve::test::planting {

using Names = std::set<std::string>;
using Mistakes = std::vector<PlantedMistake>;

/// A healthy scenario, and the rules that it uses: a mistake in any other would not show.
class Colony {
public:
    Colony(Value healthy, ScenarioPtr loaded);

    /// A definition with all layers merged, but without what it inherits.
    const Value& rule(const std::string& table, const std::string& name) const;
    /// The type itself, then those that it extends.
    std::vector<std::string> lineage(const std::string& type) const;
    /// The first of the lineage that gives the key, or nothing.
    std::string giver(const std::string& type, const std::string& key) const;
    const Value& inherited(const std::string& type, const std::string& key) const;
    /// The types from which those in use have this key, each with its value.
    Value::Members given(const std::string& key) const;
    /// Where the scenario has the definition, or would have its override.
    JsonPath pathTo(const std::string& table, const std::string& name) const;

    Value root;
    ScenarioPtr scenario;
    /// Types by id, also of what orders place.
    std::map<std::string, std::string> objects, agents;
    /// The objects that somebody is assigned to.
    Names workplaces;
    Names objectTypes, agentTypes, goods, needs, schedules, states;
    /// The triggers that can fire: the type that defines each, and its name.
    std::set<std::pair<std::string, std::string>> triggers;

private:
    void findThings();
    void findGoods();
    void findHabits();
    void useState(const std::string& name);
};

/// A faulty copy in the making. Each change notes the definition that it makes wrong.
class Fault {
public:
    explicit Fault(const Colony& colony) : colony_(colony), root_(colony.root) {}

    /// One key of a good, a type or a need.
    Fault& set(const std::string& table, const std::string& name, const std::string& key, Value value);
    /// A built-in key cannot be left out, so it is overridden with `blank`.
    Fault& drop(const std::string& table, const std::string& name, const std::string& key, Value blank);
    Fault& setState(const std::string& name, const Value& state);
    Fault& setNode(const std::string& state, const std::string& name, Value node);
    Fault& setTrigger(const std::string& type, const std::string& name, Value trigger);
    Fault& setSchedule(const std::string& name, Value blocks);
    Fault& put(const JsonPath& path, Value value, const std::string& wrong);
    /// Leaves it to the caller to say what is wrong.
    Fault& replace(const JsonPath& path, Value value);
    Fault& blame(const std::string& wrong);

    template <class... Args>
    void addTo(Mistakes& mistakes, fmt::format_string<Args...> what, Args&&... args) const {
        mistakes.push_back({{}, fmt::format(what, std::forward<Args>(args)...), root_, wrong_});
    }

private:
    const Colony& colony_;
    Value root_;
    std::vector<std::string> wrong_;
};

struct Kind {
    std::string_view name;
    /// Adds every mistake of the kind that the colony has a place for.
    void (*list)(const Colony&, Mistakes&);
};

/// Mistakes in orders, schedules and the map.
std::vector<Kind> orderKinds();
/// In needs, goods and types.
std::vector<Kind> ruleKinds();
/// In states and triggers.
std::vector<Kind> stateKinds();

/// A list of one may be written as that item alone.
Value::Array listOf(const Value& value);
bool mentions(const Value& list, const std::string& name);
Value with(Value record, std::string_view key, Value value);
Value without(Value record, std::string_view key);
Value withItem(const Value& list, std::size_t index, Value item);
Value withoutItem(const Value& list, std::size_t index);
/// A whole number, or both ends of a duration, with a digit too many.
Value timesTen(const Value& number);
/// With a digit too few, but at least 1.
Value tenth(const Value& number);
/// From "14:30".
int minutesOf(std::string_view time);
/// Wraps at midnight.
std::string timeOf(int minutes);

} // namespace reeve::test::planting
