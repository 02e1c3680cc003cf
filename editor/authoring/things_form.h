#pragma once

#include "core/edit/jobs.h"
#include "core/edit/things.h"
#include "editor/authoring/page.h"

namespace reeve::editor {

/// The properties of the objects, or of the agents, that are selected on the map.
class ThingsForm {
public:
    ThingsForm(const Desk& desk, bool agents);

    QWidget* widget() const { return widget_; }
    void refresh();
    void rename(const std::string& from, const std::string& to);
    /// Empty if the id is free.
    std::string idMistake(const std::string& id) const;

private:
    Document& document() const { return desk_.document; }
    std::vector<const MapThing*> selected() const;
    std::vector<std::string> names(ParamKind kind) const;
    Params paramsFor(const std::vector<const MapThing*>& things) const;
    Jobs changedJobs(const std::vector<const MapThing*>& things, const Value& list) const;
    void change(const std::string& key, const std::optional<Value>& value);

    const Desk& desk_;
    bool agents_;
    QLabel* title_ = heading();
    ParamForm* form_;
    QWidget* widget_;
};

} // namespace reeve::editor
