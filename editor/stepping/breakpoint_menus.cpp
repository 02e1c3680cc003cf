#include "editor/canvas/graph_view.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoint_form.h"
#include "editor/stepping/breakpoints.h"
#include "editor/widgets/words.h"

#include <QEvent>
#include <QMainWindow>
#include <QMenu>

#include <cmath>

namespace reeve::editor {
namespace {

/// Offers breakpoints wherever their subjects are shown, and draws them on the state graph.
class BreakpointMenus : public QObject {
public:
    explicit BreakpointMenus(Workbench& bench)
        : QObject(&bench), session_(bench.session()), breakpoints_(*bench.find<Breakpoints>()),
          graph_(bench.window().findChild<GraphView*>("live_graph")) {
        const PanelMenus* menus = bench.find<PanelMenus>();
        connect(menus, &PanelMenus::agentMenu, this, &BreakpointMenus::onAgent);
        connect(menus, &PanelMenus::queueMenu, this, &BreakpointMenus::onEntry);
        connect(menus, &PanelMenus::graphMenu, this, &BreakpointMenus::onGraph);
        connect(menus, &PanelMenus::plotMenu, this, &BreakpointMenus::onPlot);
        bench.addMapMenu([this](QMenu& menu, const MapHit& hit) {
            if (!hit.agent.empty())
                onAgent(&menu, hit.agent);
            else if (!hit.object.empty())
                onObject(&menu, hit.object);
        });
        bench.addAction({"toggle_breakpoint", tr("Toggle &breakpoint"), Menu::Debug, 200, QKeySequence("F9"),
                         "breakpoint", Modes::Simulate},
                        [this] { toggleHere(); });
        graph_->installEventFilter(this);
        connect(&breakpoints_, &Breakpoints::changed, this, &BreakpointMenus::markGraph);
        connect(&session_, &Session::selectionChanged, this, &BreakpointMenus::markGraph);
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::Paint && graph_->graph().name != marked_)
            markGraph();
        return false;
    }

private:
    static QMenu* submenu(QMenu* menu) {
        menu->addSeparator();
        return menu->addMenu(tr("&Break when"));
    }

    void offer(QMenu* menu, const Breakpoint& breakpoint) {
        QAction* action = menu->addAction(menuText(breakpointText(breakpoint, session_.info())), this,
                                          [this, breakpoint] { breakpoints_.toggle(breakpoint); });
        action->setCheckable(true);
        action->setChecked(breakpoints_.has(breakpoint));
    }

    void offerForBoth(QMenu* menu, Breakpoint breakpoint, const std::string& agent) {
        if (!agent.empty()) {
            breakpoint.agent = agent;
            offer(menu, breakpoint);
        }
        breakpoint.agent.clear();
        offer(menu, breakpoint);
    }

    void offerForm(QMenu* menu, const QString& text, const Breakpoint& breakpoint) {
        menu->addAction(text, this, [this, breakpoint] { breakpoints_.edit(breakpoint); });
    }

    void onAgent(QMenu* parent, const std::string& agent) {
        QMenu* menu = submenu(parent);
        for (const char* kind : {"idle", "stuck", "failure", "start", "death"})
            offer(menu, {.kind = kind, .agent = agent});
        menu->addSeparator();
        offerForm(menu, tr("a need crosses a level…"), {.kind = "need", .agent = agent, .level = 25});
        offerForm(menu, tr("an entry waits too long…"), {.kind = "waiting", .agent = agent});
        offerForm(menu, tr("something else…"), {.kind = "idle", .agent = agent});
    }

    void onObject(QMenu* parent, const std::string& id) {
        QMenu* menu = submenu(parent);
        Breakpoint atLevel{.kind = "stock", .object = id, .level = 10, .rising = true};
        const std::vector<ObjectView>& objects = session_.frame().scene.objects;
        if (const auto object = std::ranges::find(objects, id, &ObjectView::id); object != objects.end()) {
            for (const Amount& held : object->stock) {
                offer(menu, {.kind = "stock", .object = id, .good = held.name});
                atLevel.good = held.name;
                atLevel.level = held.value + 10;
            }
            if (object->capacity)
                offer(menu,
                      {.kind = "stock", .object = id, .level = static_cast<double>(*object->capacity), .rising = true});
        }
        offerForm(menu, tr("its stock reaches a level…"), atLevel);
    }

    void onEntry(QMenu* parent, const std::string& agent, const QueueRow& row) {
        QMenu* menu = submenu(parent);
        for (const char* kind : {"start", "failure", "waiting"})
            offer(menu, {.kind = kind, .agent = agent, .state = row.state});
        offerForm(menu, tr("it waits some other time…"), {.kind = "waiting", .agent = agent, .state = row.state});
    }

    void onGraph(QMenu* parent, const std::string& selected, const Graph& graph, const std::string& node, int edge) {
        const std::string agent = session_.selectedObject() ? std::string() : selected;
        QMenu* menu = submenu(parent);
        const std::optional<Breakpoint> onEdge = node.empty() ? breakpointOnEdge(graph, edge) : std::nullopt;
        Breakpoint here =
            onEdge.value_or(Breakpoint{.kind = node.empty() ? "start" : "node", .state = graph.name, .node = node});
        offerForBoth(menu, here, agent);
        if (!onEdge)
            offerForBoth(menu, {.kind = "failure", .state = graph.name, .node = node}, agent);
        here.agent = agent;
        offerForm(menu, tr("with a hit count…"), here);
    }

    void onPlot(QMenu* parent, const SeriesKey& key, double value) {
        if (key.kind == SeriesKey::Kind::IdleCount)
            return offer(submenu(parent), {.kind = "idle"});
        Breakpoint breakpoint{.level = std::max(0.0, std::round(value))};
        if (key.kind == SeriesKey::Kind::Stock) {
            breakpoint.kind = "stock";
            breakpoint.object = key.subject;
            breakpoint.good = key.name;
        } else {
            breakpoint.kind = "need";
            breakpoint.agent = key.subject;
            breakpoint.need = key.kind == SeriesKey::Kind::Health ? "health" : key.name;
        }
        QMenu* menu = submenu(parent);
        for (const bool rising : {false, true}) {
            breakpoint.rising = rising;
            offer(menu, breakpoint);
        }
        breakpoint.rising = key.kind == SeriesKey::Kind::Stock;
        offerForm(menu, tr("at another level…"), breakpoint);
    }

    /// On the node or edge under the pointer, or else where the selected agent is.
    void toggleHere() {
        const AgentDetail* detail = session_.selectedAgent();
        const std::string agent = detail ? detail->agent.id : std::string();
        const QPointF pointer = graph_->mapFromGlobal(QCursor::pos());
        const bool pointing = graph_->isVisible() && graph_->underMouse();
        std::optional<Breakpoint> here;
        if (const std::string node = pointing ? graph_->nodeAt(pointer) : ""; !node.empty())
            here = {.kind = "node", .state = graph_->graph().name, .node = node};
        else if (pointing)
            here = breakpointOnEdge(graph_->graph(), graph_->edgeAt(pointer).value_or(-1));
        if (!here && detail && !detail->stack.empty())
            here = {.kind = "node", .state = detail->stack.front().state, .node = detail->stack.front().node};
        if (!here && session_.selectedObject())
            return breakpoints_.edit({.kind = "stock", .object = session_.selection()});
        Breakpoint breakpoint = here.value_or(Breakpoint{.kind = "idle"});
        // Where one for anyone is already set, that is the one meant.
        if (!breakpoints_.has(breakpoint))
            breakpoint.agent = agent;
        breakpoints_.toggle(breakpoint);
    }

    void markGraph() {
        const Graph& graph = graph_->graph();
        marked_ = graph.name;
        std::set<std::string> nodes;
        std::set<int> edges;
        for (const Breakpoint& breakpoint : breakpoints_.all()) {
            if (!breakpoint.enabled || breakpoint.state != graph.name ||
                (!breakpoint.agent.empty() && breakpoint.agent != session_.selection()))
                continue;
            if (const std::optional<int> edge = edgeOf(breakpoint, graph))
                edges.insert(*edge);
            else if (!breakpoint.node.empty())
                nodes.insert(breakpoint.node);
        }
        graph_->setBreakpoints(std::move(nodes), std::move(edges));
    }

    Session& session_;
    Breakpoints& breakpoints_;
    GraphView* graph_;
    std::string marked_;
};

} // namespace

void addBreakpointMenus(Workbench& bench) {
    new BreakpointMenus(bench);
}

} // namespace reeve::editor
