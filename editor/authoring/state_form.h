#pragma once

#include "core/edit/definitions.h"
#include "core/edit/state_edits.h"
#include "editor/authoring/page.h"
#include "editor/authoring/state_drawing.h"

namespace reeve::editor {

/// Some nodes of a state, or one edge, or with neither the state itself.
struct StateSelection {
    std::set<std::string> nodes;
    std::optional<EdgePlace> edge;

    bool isOneNode() const { return nodes.size() == 1; }
    const std::string& node() const { return *nodes.begin(); }
    /// An implied edge has no record to edit.
    bool isWrittenEdge() const { return edge && edge->index >= 0; }
};

/// One step of undo, which writes no more of an inherited state than has changed.
void changeState(Document& document, const Definition& state, const QString& step, FunctionRef<void(Value&)> edit);

/// The properties of what is selected in a state.
class StateForm : public QWidget {
public:
    /// `buttons` go between the description and the fields.
    StateForm(const Desk& desk, QWidget* buttons);

    void display(const std::string& state, const StateSelection& selection);
    void focusKey(const std::string& key) { form_->focusKey(key); }

private:
    Definition definition() const { return {desk_.document.scenario(), tables::states, name_}; }
    NameSource names() const;
    /// Returns where the edge is written.
    JsonPath showEdge(const EdgePlace& edge);
    void set(const std::string& key, const std::optional<Value>& value);
    void renameVariable(const std::string& from, const std::string& to);

    const Desk& desk_;
    QLabel* title_ = heading();
    QLabel* help_ = hint();
    ParamForm* form_ = new ParamForm(names());
    std::string name_;
    Value state_;
    StateSelection selection_;
};

} // namespace reeve::editor
