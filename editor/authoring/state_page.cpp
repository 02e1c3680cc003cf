#include "core/base/json.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"
#include "editor/authoring/action_palette.h"
#include "editor/authoring/definition_list.h"
#include "editor/authoring/node_records.h"
#include "editor/authoring/state_canvas.h"
#include "editor/authoring/state_form.h"
#include "editor/widgets/prompts.h"
#include "editor/widgets/words.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QToolButton>

namespace reeve::editor {
namespace {

using K = ParamKind;

std::set<std::string> reachedNodes(const Graph& graph) {
    std::set<std::string> reached{"", graph.start};
    for (std::size_t before = 0; before != reached.size();) {
        before = reached.size();
        for (const GraphEdge& edge : graph.edges)
            if (reached.contains(edge.from))
                reached.insert(edge.to);
    }
    return reached;
}

Value freshState() {
    const Value wait = Value::object({{"do", "wait"}, {"ticks", spellDuration(ticksPerMinute)}, {"position", Pos()}});
    return Value::object({{"start", "wait"}, {"nodes", Value::object({{"wait", wait}})}});
}

class StatePage : public Page {
public:
    explicit StatePage(const Desk& desk) : Page(desk) {
        auto* sides = new QSplitter(Qt::Vertical);
        sides->addWidget(column({states_}, 0));
        sides->addWidget(column({heading("Add a node"), palette_}, 1));
        sides->setChildrenCollapsible(false);
        sides->setSizes({400, 600});
        left = {"States", sides};
        QLabel* help =
            hint("Drag from ✓ or ✗ to join nodes; with Shift, as a further, guarded edge. Shift+drag selects several.");
        help->setContentsMargins(8, 0, 8, 4);
        centre = {"States", column({canvas_, help}, 0, 0)};
        centre.widget->setFocusProxy(canvas_);
        right = {"Properties", scrolled(form_)};
        canvas_->setEmptyText("Double-click an action on the left, or drag it here, to make the first node.");

        states_->chosen = [this] { select({}, std::nullopt); };
        palette_->chosen = [this](const std::string& doing) { addNode(doing, std::nullopt, afterSelection()); };
        canvas_->dropped = [this](QObject* source, QPointF at) {
            if (palette_->isAncestorOf(qobject_cast<QWidget*>(source)))
                addNode(palette_->current(), at, std::nullopt);
        };
        canvas_->selected = [this](std::set<std::string> nodes, std::optional<int> edge) {
            select(std::move(nodes), edge ? std::optional(places_.at(*edge)) : std::nullopt);
        };
        canvas_->moved = [this] { change("Move nodes", [this](Value& state) { canvas_->pinNodes(state); }); };
        canvas_->joined = [this](const std::string& from, bool success, const std::string& to, QPointF at,
                                 bool guarded) {
            const EdgePlace place{from, success ? "success" : "fail"};
            to.empty() ? offerEnds(place, at, guarded) : join(place, Value::object({{"to", to}}), guarded);
        };
        connect(canvas_, &GraphView::nodeOpened, this, &StatePage::open);
        connect(canvas_, &GraphView::menuRequested, this, &StatePage::showMenu);
        connect(&document(), &Document::changed, canvas_, &StateCanvas::cancelDrag);
    }

    void refresh() override {
        // A job says more of the editor than whatever state comes first.
        for (const TypeDef& type : document().rules().types)
            if (states_->current().name().empty() && type.job && type.job->state)
                states_->setCurrent(document().rules().states[type.job->state].name);
        states_->refresh();
        const Definition definition = states_->current();
        state_ = definition.effective();
        palette_->refresh(document().rules(), definition.name());
        auto [graph, places] = drawingOf(definition.name(), state_, document().rules());
        places_ = std::move(places);
        std::erase_if(picked_.nodes, [&graph = graph](const std::string& name) { return !graph.node(name); });
        GraphMarks marks{.selectedNodes = picked_.nodes};
        if (const auto found = picked_.edge ? std::ranges::find(places_, *picked_.edge) : places_.end();
            found != places_.end())
            marks.selectedEdge = static_cast<int>(found - places_.begin());
        else
            picked_.edge.reset();
        const std::set<std::string> reached = reachedNodes(graph);
        for (const GraphNode& node : graph.nodes) {
            const std::map<std::string, QString> mistakes =
                desk().checker.mistakesAt(definition.path() / "nodes" / node.name);
            if (!mistakes.empty())
                marks.nodes[node.name] = {
                    .line = "⚠ " + mistakes.begin()->second, .failed = true, .tip = mistakes.begin()->second};
            else if (!reached.contains(node.name))
                marks.nodes[node.name] = {.line = "⚠ no way here",
                                          .tip = "No edge from the start leads here, so it never runs."};
        }
        if (graph.name == canvas_->graph().name && graph != canvas_->graph() && canvas_->isVisible())
            canvas_->holdStill();
        canvas_->setGraph(std::move(graph));
        canvas_->setMarks(std::move(marks));
        nodeButtons_->setVisible(picked_.isOneNode());
        edgeButtons_->setVisible(picked_.isWrittenEdge());
        form_->display(definition.name(), picked_);
    }

    Commands commands() override {
        Commands commands =
            picked_.nodes.empty() && !picked_.edge && !canvas_->hasFocus() ? states_->commands() : Commands();
        commands.selectAll = [this] {
            std::set<std::string> all;
            for (const GraphNode& node : canvas_->graph().nodes)
                all.insert(node.name);
            select(all, std::nullopt);
        };
        commands.paste = [this] {
            paste(parseJson(QGuiApplication::clipboard()->text().toStdString()).value_or(Value())["nodes"]);
        };
        if (picked_.edge)
            commands.remove = [this] { removeEdge(); };
        if (picked_.nodes.empty())
            return commands;
        commands.copy = [this] {
            QGuiApplication::clipboard()->setText(qt(toIndentedJson(Value::object({{"nodes", selectedNodes()}}))));
        };
        commands.duplicate = [this] { paste(selectedNodes()); };
        commands.remove = [this] {
            change("Delete nodes", [this](Value& state) { removeNodes(state, picked_.nodes); });
        };
        if (picked_.isOneNode())
            commands.rename = [this] { rename(); };
        return commands;
    }

    bool reveal(const JsonPath& path) override {
        if (!states_->reveal(path))
            return false;
        picked_.nodes = path.size() > 4 && path[3].key == "nodes" ? std::set{path[4].key} : std::set<std::string>();
        picked_.edge.reset();
        if (!picked_.nodes.empty() && path.size() > 5 && (path[5].key == "success" || path[5].key == "fail"))
            picked_ = {{}, EdgePlace{path[4].key, path[5].key, path.size() > 6 ? path[6].index : 0}};
        return true;
    }

    void focus(const JsonPath& path) override {
        form_->focusKey(picked_.edge ? "if" : path.size() > 5 ? path[5].key : "");
    }

private:
    void select(std::set<std::string> nodes, std::optional<EdgePlace> edge) {
        picked_ = {std::move(nodes), std::move(edge)};
        refresh();
    }

    void change(const QString& step, FunctionRef<void(Value&)> edit) {
        changeState(document(), states_->current(), step, edit);
    }

    NameSource stateNames() const {
        return [this](K kind) { return document().names(kind, states_->current().name()); };
    }

    void rename() {
        const std::string from = picked_.node();
        const std::optional<std::string> to =
            askName(canvas_, "Rename " + qt(from), from, true, [this](const std::string& name) {
                return name.empty() || name.find('/') != std::string::npos ? "Type a name, with no / in it."
                       : findNamed(state_["nodes"], name)                  ? "That name is taken."
                                                                           : "";
            });
        if (!to)
            return;
        const Definition definition = states_->current();
        Value state = state_;
        renameNode(state, from, *to);
        picked_.nodes = {*to};
        document().edit("Rename " + qt(from), [&](Value& root) {
            renameUses(root, document().rules(), {K::Node, {from}, definition.name()}, *to);
            definition.setEffective(root, state);
        });
    }

    /// A new node follows the selected one, if that leads nowhere yet.
    std::optional<EdgePlace> afterSelection() const {
        return picked_.isOneNode() && edgesAt(state_, picked_.node(), "success").empty()
                   ? std::optional(EdgePlace{picked_.node(), "success"})
                   : std::nullopt;
    }

    void addNode(const std::string& doing, std::optional<QPointF> at, const std::optional<EdgePlace>& after,
                 bool guarded = false) {
        // A new state's wait is only there to make it valid, and gives way to its first real node.
        const bool isFresh = state_ == freshState() && !after;
        const std::string name = freeNodeName(isFresh ? Value() : state_, doing);
        const QPointF place =
            at.value_or(isFresh ? QPointF() : canvas_->freePlace(picked_.nodes.empty() ? "" : picked_.node()));
        change("Add " + qt(doing), [&](Value& state) {
            if (isFresh)
                state = Value::object();
            else
                canvas_->pinNodes(state);
            Value added = fittedNode(document().rules(), Value::object({{"do", doing}}), stateNames());
            setAt(state, {"nodes", name}, added.set("position", StateCanvas::positionOf(place)));
            if (!state.has("start"))
                setEdges(state, {}, "start", {name});
            if (after)
                addEdge(document().rules(), state, *after, withGuard(Value::object({{"to", name}}), guarded));
        });
        select({name}, std::nullopt);
        canvas_->reveal(canvas_->nodeRect(name).marginsAdded({30, 30, 30, 30}));
    }

    Value withGuard(const Value& edge, bool guarded) const {
        const Param& guard = *findParam(format::edge(), "if");
        return guarded ? withKey(edge, format::edge(), guard.name, startingItem(guard, stateNames())) : edge;
    }

    void join(EdgePlace place, const Value& edge, bool guarded) {
        change("Join nodes", [&](Value& state) {
            place.index = addEdge(document().rules(), state, place, withGuard(edge, guarded));
        });
        select({}, place);
        if (guarded)
            form_->focusKey("if");
    }

    void offerEnds(const EdgePlace& place, QPointF at, bool guarded) {
        auto* menu = new QMenu(canvas_);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const bool success : {true, false})
            menu->addAction(success ? "End the state with success" : "End the state with failure", this, [=, this] {
                join(place, Value::object({{"end", success ? "success" : "fail"}}), guarded);
            });
        menu->addSeparator();
        addDoings(*menu, [=, this](const std::string& doing) { addNode(doing, at, place, guarded); });
        menu->popup(canvas_->mapToGlobal(canvas_->toPixel(at).toPoint()));
    }

    void addDoings(QMenu& menu, const std::function<void(const std::string&)>& add) {
        QMenu* actions = menu.addMenu("New action");
        QMenu* nested = menu.addMenu("New nested state");
        for (const std::string& doing : document().names(K::Doing))
            if (doing != states_->current().name())
                (document().rules().registry->findAction(doing) ? actions : nested)
                    ->addAction(menuText(qt(doing)), this, [=] { add(doing); });
    }

    void removeEdge() {
        const EdgePlace place = *std::exchange(picked_.edge, std::nullopt);
        change("Delete an edge", [&](Value& state) {
            Value::Array edges = edgesAt(state, place.node, place.key);
            if (place.key == "on_yield")
                edges.clear();
            else if (place.index >= 0)
                edges.erase(edges.begin() + place.index);
            setEdges(state, place.node, place.key, edges);
        });
        refresh();
    }

    void shiftEdge(int by) {
        Value::Array edges = edgesAt(state_, picked_.edge->node, picked_.edge->key);
        if (picked_.edge->index + by < 0 || picked_.edge->index + by >= std::ssize(edges))
            return;
        std::swap(edges[picked_.edge->index], edges[picked_.edge->index + by]);
        picked_.edge->index += by;
        change("Reorder edges", [&](Value& state) { setEdges(state, picked_.edge->node, picked_.edge->key, edges); });
    }

    void startHere() {
        change("Start at " + qt(picked_.node()), [this](Value& state) {
            addEdge(document().rules(), state, {{}, "start"}, Value::object({{"to", picked_.node()}}));
        });
    }

    Value selectedNodes() const {
        Value state = state_;
        canvas_->pinNodes(state);
        Value nodes = state["nodes"];
        std::erase_if(nodes.editMembers(),
                      [this](const Member& member) { return !picked_.nodes.contains(member.key); });
        return nodes;
    }

    void paste(const Value& nodes) {
        std::set<std::string> pasted;
        change("Add nodes", [&](Value& state) {
            canvas_->pinNodes(state);
            pasted = pasteNodes(state, nodes, {30, 60});
        });
        select(pasted, std::nullopt);
    }

    void open(const std::string& name) {
        const GraphNode* drawn = canvas_->graph().node(name);
        if (drawn && drawn->nested)
            states_->setCurrent(std::string(drawn->does));
        else if (picked_.isOneNode())
            rename();
    }

    void showMenu(const QPoint& global, const std::string& name, int edge) {
        if (!picked_.nodes.contains(name))
            select(name.empty() ? std::set<std::string>() : std::set{name},
                   edge < 0 ? std::nullopt : std::optional(places_.at(edge)));
        auto* menu = new QMenu(canvas_);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        canvas_->setFocus();
        const Commands all = commands();
        if (picked_.isOneNode())
            menu->addAction("Start here", this, [this] { startHere(); });
        if (picked_.nodes.empty() && !picked_.edge)
            addDoings(*menu, [this, at = canvas_->toGraph(canvas_->mapFromGlobal(global))](const std::string& doing) {
                addNode(doing, at, std::nullopt);
            });
        for (const auto& [text, command] : {std::pair("Rename", all.rename),
                                            {"Copy", all.copy},
                                            {"Paste", all.paste},
                                            {"Duplicate", all.duplicate},
                                            {"Delete", all.remove}})
            if (command)
                menu->addAction(text, this, command);
        menu->popup(global);
    }

    DefinitionList* states_ = new DefinitionList(desk(), tables::states, freshState);
    ActionPalette* palette_ = new ActionPalette;
    StateCanvas* canvas_ = new StateCanvas;
    QWidget* nodeButtons_ = row({textButton("edit", "Rename", [this] { rename(); }),
                                 textButton("play", "Start here", [this] { startHere(); }),
                                 textButton("remove", "Delete", [this] { commands().remove(); })});
    QWidget* edgeButtons_ = row({textButton("up", "Try earlier", [this] { shiftEdge(-1); }),
                                 textButton("down", "Later", [this] { shiftEdge(1); }),
                                 textButton("remove", "Delete", [this] { removeEdge(); })});
    StateForm* form_ = new StateForm(desk(), column({nodeButtons_, edgeButtons_}, 0, 0));
    Value state_;
    std::vector<EdgePlace> places_;
    StateSelection picked_;
};

} // namespace

std::unique_ptr<Page> makeStatePage(const Desk& desk) {
    return std::make_unique<StatePage>(desk);
}

} // namespace reeve::editor
