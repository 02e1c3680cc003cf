#include "editor/authoring/state_form.h"

#include "core/base/text.h"
#include "core/scenario/format.h"
#include "editor/authoring/action_palette.h"
#include "editor/authoring/node_records.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QLabel>

namespace reeve::editor {
namespace {

/// The one key of a table that has become another, if that is all that changed.
std::optional<std::pair<std::string, std::string>> renamedKey(const Value& before, const Value& after) {
    const auto gone =
        std::ranges::find_if(before.members(), [&](const Member& member) { return !after.has(member.key); });
    const auto come =
        std::ranges::find_if(after.members(), [&](const Member& member) { return !before.has(member.key); });
    if (gone == before.members().end() || come == after.members().end())
        return std::nullopt;
    return std::pair(gone->key, come->key);
}

} // namespace

void changeState(Document& document, const Definition& state, const QString& step, FunctionRef<void(Value&)> edit) {
    Value changed = state.effective();
    edit(changed);
    if (changed != state.effective())
        document.edit(step, [&](Value& root) { state.setEffective(root, changed); });
}

StateForm::StateForm(const Desk& desk, QWidget* buttons) : desk_(desk) {
    form_->setObjectName("state form");
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->addWidget(column({title_, help_, buttons, form_}));
    connect(form_, &ParamForm::edited, this, &StateForm::set);
}

NameSource StateForm::names() const {
    return [this](ParamKind kind) { return desk_.document.names(kind, name_); };
}

void StateForm::display(const std::string& state, const StateSelection& selection) {
    name_ = state;
    selection_ = selection;
    state_ = definition().effective();
    const Rules& rules = desk_.document.rules();
    form_->setVisible(selection.nodes.size() <= 1 && (!selection.edge || selection.isWrittenEdge()));
    const Value original = definition().inherited();
    form_->setOriginal(selection.edge          ? Value()
                       : selection.isOneNode() ? original["nodes"][selection.node()]
                                               : original);
    JsonPath path = definition().path();
    if (selection.edge) {
        path = showEdge(*selection.edge);
    } else if (selection.isOneNode()) {
        const Value& node = state_["nodes"][selection.node()];
        title_->setText(qt(selection.node()));
        help_->setText(helpFor(rules, node["do"].text()));
        path = path / "nodes" / selection.node();
        form_->display(without(nodeParams(rules, node), {"position"}), node);
    } else if (selection.nodes.empty()) {
        title_->setText(qt(state));
        help_->setText(definition().isInherited()
                           ? "Built in or included. A change here holds for this scenario; to keep both, make a copy."
                           : "This scenario's own. It runs once a need, job, trigger, order or other state names it.");
        form_->display(withNote(without(format::state(), {"nodes", "extends"})), state_);
    } else {
        title_->setText(qt(counted(std::ssize(selection.nodes), "node")));
        help_->setText("Move, copy or delete them together.");
    }
    form_->setMistakes(desk_.checker.mistakesAt(path));
}

JsonPath StateForm::showEdge(const EdgePlace& edge) {
    const char* outcome = edge.key == "fail" ? "failure" : edge.key == "success" ? "success" : "yielding";
    title_->setText(edge.node.empty() ? "A way to start" : QString("From %1, on %2").arg(qt(edge.node), outcome));
    if (edge.index >= 0) {
        const Value::Array edges = edgesAt(state_, edge.node, edge.key);
        help_->setText(
            QString("Edge %1 of %2. The first whose guard holds is taken.").arg(edge.index + 1).arg(edges.size()));
        form_->display(format::edge(), edges[edge.index]);
    } else {
        help_->setText(edge.key == "success" ? "With no other edge to take, the state succeeds."
                                             : "Where the state goes on when it yields.");
    }
    JsonPath path = (edge.node.empty() ? definition().path() : definition().path() / "nodes" / edge.node) / edge.key;
    if (valueAt(desk_.document.root(), path).isArray())
        path.emplace_back(std::max(0, edge.index));
    return path;
}

void StateForm::set(const std::string& key, const std::optional<Value>& value) {
    if (key == "variables" && value && selection_.nodes.empty())
        if (const auto renamed = renamedKey(state_[key], *value))
            return renameVariable(renamed->first, renamed->second);
    const Rules& rules = desk_.document.rules();
    changeState(desk_.document, definition(), "Set " + spokenName(key), [&](Value& state) {
        if (const std::optional<EdgePlace>& place = selection_.edge; place && place->index >= 0) {
            Value::Array edges = edgesAt(state, place->node, place->key);
            Value& edge = edges[place->index] = withKey(edges[place->index], format::edge(), key, value);
            if (value && (key == "to" || key == "end"))
                edge.erase(key == "to" ? "end" : "to");
            return setEdges(state, place->node, place->key, edges);
        }
        const std::string name = selection_.isOneNode() ? selection_.node() : "";
        if (name.empty()) {
            state = withKey(state, format::state(), key, value);
        } else {
            const Value node = withKey(state["nodes"][name], nodeParams(rules, state["nodes"][name]), key, value);
            setAt(state, {"nodes", name}, key == "do" ? fittedNode(rules, node, names()) : node);
        }
        if (key == "success" || key == "fail" || key == "start")
            setEdges(state, name, key, edgesAt(state, name, key));
    });
}

void StateForm::renameVariable(const std::string& from, const std::string& to) {
    Document& document = desk_.document;
    document.edit("Rename " + qt(from), [&](Value& root) {
        const Names variable{ParamKind::Slot, {from}, name_};
        Value alone;
        setAt(alone, {"rules", "states", name_}, state_);
        renameUses(alone, document.rules(), variable, to);
        renameUses(root, document.rules(), variable, to);
        definition().setEffective(root, alone["rules"]["states"][name_]);
    });
}

} // namespace reeve::editor
