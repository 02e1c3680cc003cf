#pragma once

#include "core/edit/definitions.h"
#include "editor/authoring/page.h"

class QListWidget;

namespace reeve::editor {

/// The names of one table of the rules, with New, Copy, Rename and Delete. The scenario's own are bold.
class DefinitionList : public QWidget {
public:
    /// `fresh` is what a new one begins as.
    DefinitionList(const Desk& desk, const RuleTable& table, std::function<Value()> fresh);

    void refresh();
    Definition current() const { return {desk_.document.scenario(), table_, current_}; }
    void setCurrent(const std::string& name);
    Commands commands();
    /// Makes current the one that the path leads into, if it is of this table.
    bool reveal(const JsonPath& path);
    QListWidget& list() const { return *list_; }

    /// The user has chosen another.
    std::function<void()> chosen = [] {};

private:
    std::optional<std::string> ask(const QString& title, const std::string& proposed);
    void create(const QString& title, const std::string& stem, const Value& record);
    void rename();
    void remove();

    const Desk& desk_;
    RuleTable table_;
    QListWidget* list_;
    QToolButton* copy_;
    QToolButton* rename_;
    QToolButton* remove_;
    std::string current_;
};

} // namespace reeve::editor
