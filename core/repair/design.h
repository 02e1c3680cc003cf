#pragma once

#include "core/edit/edited_scenario.h"
#include "core/edit/json_edit.h"

namespace reeve::repair {

/// Sets one value of a `Design::view`, or with none takes it away. An index past the end of a list appends.
struct Change {
    JsonPath path;
    std::optional<Value> value;
};

/// What a scenario's JSON needs beside it to be loaded.
struct Surroundings {
    std::filesystem::path path;
    LoadOptions loading;
    /// Orders that follow the file's own, and are not for a repair to change.
    std::vector<Value> given;

    /// Null if it has a mistake.
    ScenarioPtr load(Value root) const;
};

/// A scenario as a repair sees it: one JSON value in which the built-in and included rules stand under `rules`, as
/// `where` addresses them. Any thread may read it.
class Design {
public:
    Design(const Value& root, ScenarioPtr scenario, const Surroundings& surroundings);

    const Value& root() const { return edited_.root(); }
    const Value& view() const { return view_; }
    const ScenarioPtr& scenario() const { return scenario_; }
    const Rules& rules() const { return scenario_->rules; }

    /// The file with the view changed. A rule that it only inherits is overridden, with as few keys as will do.
    Value rootWith(const std::vector<Change>& changes) const;
    /// The definitions that a name of this kind stands for, as pointers. A tag stands for all that have it.
    std::vector<std::string> named(ParamKind kind, const std::string& name) const;
    /// Whether the value there comes from an included file.
    bool isIncluded(const JsonPath& path) const;

private:
    EditedScenario edited_;
    ScenarioPtr scenario_;
    Value view_;
    std::map<std::string, std::string> placeOfId_;
};

/// The built-in rules, in the form of a `Design::view`.
const Value& builtInView();

/// How many steps of a path name its definition: a type, good, need, state, schedule, object, agent or order.
std::size_t definitionDepth(const JsonPath& path);
JsonPath firstSteps(const JsonPath& path, std::size_t count);
/// The pointer to that definition.
std::string definitionOf(const JsonPath& path);

} // namespace reeve::repair
