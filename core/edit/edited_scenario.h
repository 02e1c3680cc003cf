#pragma once

#include "core/load/load.h"

namespace reeve {

/// A scenario's JSON while it is edited, with the rules that it gives. Those are as complete as its mistakes allow,
/// and are only loaded again after a change to them.
class EditedScenario {
public:
    /// `path` locates the included files.
    explicit EditedScenario(Value root = {}, std::filesystem::path path = {})
        : root_(std::move(root)), path_(std::move(path)) {}

    const Value& root() const { return root_; }
    void setRoot(Value root);

    /// A scenario with these rules and schedules, and nothing else.
    const ScenarioPtr& rulesOnly() const;
    const Rules& rules() const { return rulesOnly()->rules; }
    /// The built-in and included rules, merged, without the scenario's own.
    const Value& inheritedRules() const;

private:
    Value root_;
    std::filesystem::path path_;
    mutable ScenarioPtr rulesOnly_;
    mutable ScenarioPtr inherited_;
};

} // namespace reeve
