#include "core/base/json.h"
#include "core/base/text.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"
#include "editor/authoring/action_palette.h"
#include "editor/authoring/definition_list.h"
#include "editor/authoring/prompts.h"
#include "editor/authoring/state_canvas.h"
#include "editor/document/state_edits.h"
#include "editor/shell/words.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QToolButton>

namespace reeve::editor {
namespace {

using K = ParamKind;

constexpr QPointF nodeStep(170, 110);

Value pointValue(QPointF point) {
    return Value::array({std::round(point.x()), std::round(point.y())});
}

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
        form_->setObjectName("state form");
        right = {"Properties", scrolled(column({title_, help_, nodeButtons_, edgeButtons_, form_}))};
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
        canvas_->moved = [this] { change("Move nodes", [this](Value& state) { pinNodes(state); }); };
        canvas_->joined = [this](const std::string& from, bool success, const std::string& to, QPointF at,
                                 bool guarded) {
            const EdgePlace place{from, success ? "success" : "fail"};
            to.empty() ? offerEnds(place, at, guarded) : join(place, Value::object({{"to", to}}), guarded);
        };
        connect(canvas_, &GraphView::nodeOpened, this, &StatePage::open);
        connect(canvas_, &GraphView::menuRequested, this, &StatePage::showMenu);
        connect(form_, &ParamForm::edited, this, &StatePage::set);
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
        std::erase_if(nodes_, [&graph = graph](const std::string& name) { return !graph.node(name); });
        GraphMarks marks{.selectedNodes = nodes_};
        if (const auto found = edge_ ? std::ranges::find(places_, *edge_) : places_.end(); found != places_.end())
            marks.selectedEdge = static_cast<int>(found - places_.begin());
        else
            edge_.reset();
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
        canvas_->setGraph(std::move(graph));
        canvas_->setMarks(std::move(marks));
        showForm(definition);
    }

    Commands commands() override {
        Commands commands = nodes_.empty() && !edge_ && !canvas_->hasFocus() ? states_->commands() : Commands();
        commands.selectAll = [this] {
            std::set<std::string> all;
            for (const GraphNode& node : canvas_->graph().nodes)
                all.insert(node.name);
            select(all, std::nullopt);
        };
        commands.paste = [this] {
            paste(parseJson(QGuiApplication::clipboard()->text().toStdString()).value_or(Value())["nodes"]);
        };
        if (edge_)
            commands.remove = [this] { removeEdge(); };
        if (nodes_.empty())
            return commands;
        commands.copy = [this] {
            QGuiApplication::clipboard()->setText(qt(toIndentedJson(Value::object({{"nodes", selectedNodes()}}))));
        };
        commands.duplicate = [this] { paste(selectedNodes()); };
        commands.remove = [this] { change("Delete nodes", [this](Value& state) { removeNodes(state, nodes_); }); };
        if (nodes_.size() == 1)
            commands.rename = [this] { rename(); };
        return commands;
    }

    bool reveal(const JsonPath& path) override {
        if (!states_->reveal(path))
            return false;
        nodes_ = path.size() > 4 && path[3].key == "nodes" ? std::set{path[4].key} : std::set<std::string>();
        edge_.reset();
        return true;
    }

private:
    static std::set<std::string> reachedNodes(const Graph& graph) {
        std::set<std::string> reached{"", graph.start};
        for (std::size_t before = 0; before != reached.size();) {
            before = reached.size();
            for (const GraphEdge& edge : graph.edges)
                if (reached.contains(edge.from))
                    reached.insert(edge.to);
        }
        return reached;
    }

    const std::string& node() const { return *nodes_.begin(); }
    bool showsEdge() const { return edge_ && edge_->index >= 0; }

    void select(std::set<std::string> nodes, std::optional<EdgePlace> edge) {
        nodes_ = std::move(nodes);
        edge_ = std::move(edge);
        refresh();
    }

    void change(const QString& step, FunctionRef<void(Value&)> edit) {
        const Definition definition = states_->current();
        Value state = definition.effective();
        edit(state);
        if (state != definition.effective())
            document().edit(step, [&](Value& root) { definition.setEffective(root, state); });
    }

    /// What it does, that action's parameters, then what every node has.
    Params nodeParams(const Value& record) const {
        const ActionKind* action = document().rules().registry->findAction(record["do"].text());
        const Params& own = action ? action->params : format::nestedState();
        Params params = format::node();
        params.insert(params.begin() + 1, own.begin(), own.end());
        return withNote(params);
    }

    void showForm(const Definition& definition) {
        const Rules& rules = document().rules();
        nodeButtons_->setVisible(nodes_.size() == 1);
        edgeButtons_->setVisible(showsEdge());
        form_->setVisible(nodes_.size() <= 1 && (!edge_ || showsEdge()));
        JsonPath path = definition.path();
        if (edge_) {
            title_->setText(edge_->node.empty() ? "A way to start"
                                                : QString("From %1, on %2")
                                                      .arg(qt(edge_->node), edge_->key == "fail"      ? "failure"
                                                                            : edge_->key == "success" ? "success"
                                                                                                      : "yielding"));
            const Value::Array edges = edgesAt(state_, edge_->node, edge_->key);
            help_->setText(showsEdge() ? QString("Edge %1 of %2. The first whose guard holds is taken.")
                                             .arg(edge_->index + 1)
                                             .arg(edges.size())
                           : edge_->key == "success" ? "With no other edge to take, the state succeeds."
                                                     : "Where the state goes on when it yields.");
            path = (edge_->node.empty() ? path : path / "nodes" / edge_->node) / edge_->key;
            if (valueAt(document().root(), path).isArray())
                path.emplace_back(std::max(0, edge_->index));
            if (showsEdge())
                form_->display(format::edge(), edges[edge_->index]);
        } else if (nodes_.size() == 1) {
            const Value& record = state_["nodes"][node()];
            title_->setText(qt(node()));
            help_->setText(helpFor(rules, record["do"].text()));
            path = path / "nodes" / node();
            form_->display(without(nodeParams(record), {"position"}), record);
        } else {
            title_->setText(qt(nodes_.empty() ? definition.name() : counted(std::ssize(nodes_), "node")));
            help_->setText(
                !nodes_.empty() ? "Move, copy or delete them together."
                : definition.isInherited()
                    ? "Built in or included. A change here holds for this scenario; to keep both, make a copy."
                    : "This scenario's own.");
            form_->display(withNote(without(format::state(), {"nodes", "extends"})), state_);
        }
        std::map<std::string, QString> mistakes = desk().checker.mistakesAt(path);
        if (mistakes.contains(""))
            help_->setText(help_->text() + "\n\n⚠ " + mistakes[""]);
        form_->setMistakes(mistakes);
    }

    void set(const std::string& key, const std::optional<Value>& value) {
        if (const auto renamed =
                key == "variables" && value && nodes_.empty() ? renamedKey(state_[key], *value) : std::nullopt)
            return renameVariable(renamed->first, renamed->second);
        change("Set " + spokenName(key), [&](Value& state) {
            if (showsEdge()) {
                Value::Array edges = edgesAt(state, edge_->node, edge_->key);
                Value& edge = edges[edge_->index] = withKey(edges[edge_->index], format::edge(), key, value);
                if (value && (key == "to" || key == "end"))
                    edge.erase(key == "to" ? "end" : "to");
                return setEdges(state, edge_->node, edge_->key, edges);
            }
            const bool ofNode = nodes_.size() == 1;
            Value record = ofNode ? state["nodes"][node()] : state;
            record = withKey(record, ofNode ? nodeParams(record) : format::state(), key, value);
            if (key == "do")
                record = fitted(record);
            ofNode ? setAt(state, {"nodes", node()}, record) : void(state = record);
            if (key == "success" || key == "fail" || key == "start")
                setEdges(state, ofNode ? node() : "", key, edgesAt(state, ofNode ? node() : "", key));
        });
    }

    /// With the parameters that what it now does requires, and without those that it does not know.
    Value fitted(Value record) const {
        const Params params = nodeParams(record);
        std::erase_if(record.editMembers(),
                      [&](const Member& member) { return !findParam(params, member.key) && member.key != "meta"; });
        const Value required = startingRecord(params, stateNames());
        for (const Member& member : required.members())
            if (!record.has(member.key))
                record = withKey(record, params, member.key, member.value);
        return record;
    }

    NameSource stateNames() const {
        return [this](K kind) { return document().names(kind, states_->current().name()); };
    }

    void renameVariable(const std::string& from, const std::string& to) {
        const Definition definition = states_->current();
        document().edit("Rename " + qt(from), [&](Value& root) {
            const Names variable{K::Slot, {from}, definition.name()};
            Value alone;
            setAt(alone, {"rules", "states", definition.name()}, state_);
            renameUses(alone, document().rules(), variable, to);
            renameUses(root, document().rules(), variable, to);
            definition.setEffective(root, alone["rules"]["states"][definition.name()]);
        });
    }

    void rename() {
        const std::string from = node();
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
        nodes_ = {*to};
        document().edit("Rename " + qt(from), [&](Value& root) {
            renameUses(root, document().rules(), {K::Node, {from}, definition.name()}, *to);
            definition.setEffective(root, state);
        });
    }

    /// Writes down where every node is drawn, so that none moves when another is added or dragged.
    void pinNodes(Value& state) const {
        for (const GraphNode& drawn : canvas_->graph().nodes)
            if (const QPointF at = canvas_->nodeRect(drawn.name).center(); drawn.at != GraphPoint{at.x(), at.y()})
                setAt(state, {"nodes", drawn.name, "position"}, pointValue(at));
    }

    /// The first free place to the right of a node, or else in the rows below.
    QPointF freePlace(const std::string& beside) const {
        const auto& all = canvas_->graph().nodes;
        QRectF bounds;
        for (const GraphNode& drawn : all)
            bounds |= canvas_->nodeRect(drawn.name);
        if (all.empty())
            return {};
        const double leftmost = bounds.left() + canvas_->nodeRect(all[0].name).width() / 2;
        QPointF at = canvas_->nodeRect(beside.empty() ? all.back().name : beside).center();
        const auto taken = [&](const GraphNode& drawn) {
            return canvas_->nodeRect(drawn.name).adjusted(-70, -40, 70, 40).contains(at);
        };
        while (std::ranges::any_of(all, taken))
            at = at.x() < leftmost + 1.5 * nodeStep.x() ? at + QPointF(nodeStep.x(), 0)
                                                        : QPointF(leftmost, at.y() + nodeStep.y());
        return at;
    }

    /// A new node follows the selected one, if that leads nowhere yet.
    std::optional<EdgePlace> afterSelection() const {
        return nodes_.size() == 1 && edgesAt(state_, node(), "success").empty()
                   ? std::optional(EdgePlace{node(), "success"})
                   : std::nullopt;
    }

    void addNode(const std::string& doing, std::optional<QPointF> at, const std::optional<EdgePlace>& after,
                 bool guarded = false) {
        const std::string name = freeNodeName(state_, doing);
        const QPointF place = at.value_or(freePlace(nodes_.empty() ? "" : node()));
        change("Add " + qt(doing), [&](Value& state) {
            pinNodes(state);
            setAt(state, {"nodes", name}, fitted(Value::object({{"do", doing}})).set("position", pointValue(place)));
            if (!state.has("start"))
                setEdges(state, {}, "start", {name});
            if (after)
                addEdge(state, *after, Value::object({{"to", name}}), guarded);
        });
        select({name}, std::nullopt);
        if (!canvas_->rect().adjusted(50, 30, -50, -30).contains(canvas_->toPixel(place).toPoint()))
            canvas_->fit();
    }

    /// A plain edge takes the place of the one without a guard, and a guarded one goes before it. Returns its index.
    int addEdge(Value& state, const EdgePlace& place, Value edge, bool guarded) const {
        Value::Array edges = edgesAt(state, place.node, place.key);
        auto plain = std::ranges::find_if(edges, [](const Value& other) { return !other.has("if"); });
        if (guarded)
            edge = withKey(edge, format::edge(), "if", startingItem(*findParam(format::edge(), "if"), stateNames()));
        if (guarded || plain == edges.end()) {
            plain = edges.insert(plain, edge);
        } else {
            plain->erase(edge.has("to") ? "end" : "to");
            plain->set(edge.members()[0].key, edge.members()[0].value);
        }
        const int index = static_cast<int>(plain - edges.begin());
        setEdges(state, place.node, place.key, edges);
        if (!place.node.empty()) {
            Value record = state["nodes"][place.node];
            const Value written = record[place.key];
            if (!state_["nodes"][place.node].has(place.key))
                record.erase(place.key);
            setAt(state, {"nodes", place.node}, withKey(record, nodeParams(record), place.key, written));
        }
        return index;
    }

    void join(EdgePlace place, const Value& edge, bool guarded) {
        change("Join nodes", [&](Value& state) { place.index = addEdge(state, place, edge, guarded); });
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
        const EdgePlace place = *std::exchange(edge_, std::nullopt);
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
        Value::Array edges = edgesAt(state_, edge_->node, edge_->key);
        if (edge_->index + by < 0 || edge_->index + by >= std::ssize(edges))
            return;
        std::swap(edges[edge_->index], edges[edge_->index + by]);
        edge_->index += by;
        change("Reorder edges", [&](Value& state) { setEdges(state, edge_->node, edge_->key, edges); });
    }

    void startHere() {
        change("Start at " + qt(node()), [this](Value& state) {
            addEdge(state, {{}, "start"}, Value::object({{"to", node()}}), false);
        });
    }

    Value selectedNodes() const {
        Value state = state_;
        pinNodes(state);
        Value nodes = state["nodes"];
        std::erase_if(nodes.editMembers(), [this](const Member& member) { return !nodes_.contains(member.key); });
        return nodes;
    }

    void paste(const Value& nodes) {
        std::set<std::string> pasted;
        change("Add nodes", [&](Value& state) {
            pinNodes(state);
            pasted = pasteNodes(state, nodes, {30, 60});
        });
        select(pasted, std::nullopt);
    }

    void open(const std::string& name) {
        const GraphNode* drawn = canvas_->graph().node(name);
        if (drawn && drawn->nested)
            states_->setCurrent(std::string(drawn->does));
        else if (nodes_.size() == 1)
            rename();
    }

    void showMenu(const QPoint& global, const std::string& name, int edge) {
        if (!nodes_.contains(name))
            select(name.empty() ? std::set<std::string>() : std::set{name},
                   edge < 0 ? std::nullopt : std::optional(places_.at(edge)));
        auto* menu = new QMenu(canvas_);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        canvas_->setFocus();
        const Commands all = commands();
        if (nodes_.size() == 1)
            menu->addAction("Start here", this, [this] { startHere(); });
        if (nodes_.empty() && !edge_)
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

    DefinitionList* states_ = new DefinitionList(desk(), tables::states, [] {
        return Value::object({{"nodes", Value::object()}});
    });
    ActionPalette* palette_ = new ActionPalette;
    StateCanvas* canvas_ = new StateCanvas;
    QLabel* title_ = heading();
    QLabel* help_ = hint();
    QWidget* nodeButtons_ = row({textButton("edit", "Rename", [this] { rename(); }),
                                 textButton("play", "Start here", [this] { startHere(); }),
                                 textButton("remove", "Delete", [this] { commands().remove(); })});
    QWidget* edgeButtons_ = row({textButton("up", "Try earlier", [this] { shiftEdge(-1); }),
                                 textButton("down", "Later", [this] { shiftEdge(1); }),
                                 textButton("remove", "Delete", [this] { removeEdge(); })});
    ParamForm* form_ = new ParamForm(stateNames());
    Value state_;
    std::vector<EdgePlace> places_;
    std::set<std::string> nodes_;
    std::optional<EdgePlace> edge_;
};

} // namespace

std::unique_ptr<Page> makeStatePage(const Desk& desk) {
    return std::make_unique<StatePage>(desk);
}

} // namespace reeve::editor
