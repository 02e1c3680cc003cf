#include "core/source/run_source.h"
#include "editor/authoring/pages.h"
#include "editor/canvas/art.h"
#include "editor/canvas/graph_view.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace reeve::editor {
namespace {

QString nodeTitle(const Graph& graph, const std::string& name) {
    const GraphNode* node = graph.node(name);
    return !node ? QObject::tr("the end") : node->label.empty() ? titleOf(name) : qt(node->label);
}

/// The selected agent's state, as it runs.
class GraphPanel : public QWidget {
public:
    explicit GraphPanel(Workbench& bench) : bench_(bench), session_(bench.session()) {
        QBoxLayout* row = beginPanel(this);
        QToolButton* states = smallButton("layers", tr("Show another state"));
        QToolButton* save = smallButton("export", tr("Export as SVG"));
        crumbs_->setObjectName("breadcrumb");
        crumbs_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        crumbs_->setTextFormat(Qt::RichText);
        crumbs_->setIndent(2);
        row->addWidget(crumbs_, 1);
        row->addWidget(states);
        row->addWidget(save);
        view_->setObjectName("live_graph");
        refusal_->setObjectName("refusal");
        auto* column = static_cast<QBoxLayout*>(layout());
        auto* notes = new QVBoxLayout;
        notes->setContentsMargins(6, 0, 4, 3);
        notes->addWidget(facts_);
        notes->addWidget(refusal_);
        column->addWidget(view_, 1);
        column->addLayout(notes);

        connect(crumbs_, &QLabel::linkActivated, this, [this](const QString& link) { followCrumb(link.toInt()); });
        connect(view_, &GraphView::nodeOpened, this, [this](const std::string& node) { openNested(node); });
        connect(view_, &GraphView::menuRequested, this,
                [this](QPoint at, const std::string& node, int edge) { openMenu(at, node, edge); });
        connect(states, &QToolButton::clicked, this,
                [this, states] { chooseState(states->mapToGlobal(states->rect().bottomLeft())); });
        connect(save, &QToolButton::clicked, this, [this] { exportSvg(); });
        connect(&session_, &Session::selectionChanged, this, [this] {
            root_.clear();
            opened_.clear();
            held_ = false;
            cycle_.clear();
        });
        bench.addAction({"export_graph", tr("Export the state graph…"), Menu::File, 700, {}, {}, Modes::Simulate},
                        [this] { exportSvg(); });
        session_.watch(this, 40, [this] { refresh(); });
        session_.watch(view_, 1000, [this] { loadCycle(); });
        refresh();
    }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange)
            refresh();
    }

private:
    const Graph* graphNamed(const std::string& state) const {
        const auto found = session_.info().graphs.find(state);
        return found == session_.info().graphs.end() ? nullptr : &found->second;
    }

    /// The graphs from the top one down to the one shown.
    std::vector<const Graph*> path() {
        std::vector<const Graph*> graphs;
        if (const Graph* top = graphNamed(root_))
            graphs.push_back(top);
        for (const std::string& name : opened_) {
            const GraphNode* node = graphs.empty() ? nullptr : graphs.back()->node(name);
            if (!node || !graphNamed(node->does))
                break;
            graphs.push_back(graphNamed(node->does));
        }
        opened_.resize(graphs.empty() ? 0 : graphs.size() - 1);
        return graphs;
    }

    /// Whether the agent is inside the graph that is shown.
    bool inside(const AgentDetail& detail) const {
        if (detail.stack.size() <= opened_.size() || detail.stack.front().state != root_)
            return false;
        return std::equal(opened_.begin(), opened_.end(), detail.stack.begin(),
                          [](const std::string& node, const StackLevel& level) { return node == level.node; });
    }

    void loadCycle() {
        const AgentDetail* detail = session_.selectedAgent();
        if (!detail || detail->agent.badge != Badge::Circling)
            return;
        session_.askAside(
            view_, "cycle",
            [question = Question{.agent = detail->agent.id, .fixes = false}](RunSource& source) {
                return source.why(question);
            },
            [this](const Result<Answer>& answer) {
                cycle_ = answer ? answer->cycle : std::vector<std::string>();
                cycleState_ = answer ? answer->cycleState : std::string();
                refresh();
            });
    }

    void refresh() {
        const AgentDetail* detail = session_.selectedAgent();
        if (detail && !held_) {
            const std::string& state = !detail->stack.empty()            ? detail->stack.front().state
                                       : graphNamed(detail->agent.state) ? detail->agent.state
                                                                         : detail->lastState;
            if (state != root_)
                opened_.clear();
            root_ = state;
        } else if (!held_) {
            root_.clear();
        }
        const std::vector<const Graph*> graphs = path();
        view_->setGraph(graphs.empty() ? Graph{} : *graphs.back(), graphs.size() == 1);
        view_->setEmptyText(emptyText(detail));
        view_->setMarks(detail && !graphs.empty() ? marksOf(*detail, *graphs.back()) : GraphMarks{});
        showCrumbs(detail, graphs);
        showFacts(detail);
    }

    QString emptyText(const AgentDetail* detail) const {
        if (const auto lack = session_.info().lacks.find("graph"); lack != session_.info().lacks.end())
            return qt(lack->second);
        if (!detail)
            return tr("Select an agent to watch its state run.");
        if (detail->agent.badge == Badge::Dead)
            return tr("%1 is dead. Go back to see its last state.").arg(qt(detail->agent.id));
        return tr("%1 is in no state now.\n%2").arg(qt(detail->agent.id), activityText(session_.info(), detail->agent));
    }

    GraphMarks marksOf(const AgentDetail& detail, const Graph& graph) const {
        GraphMarks marks;
        for (const NodeActivity& node : detail.nodes) {
            if (node.state != graph.name)
                continue;
            GraphMarks::Node& mark = marks.nodes[node.node];
            mark.failed = node.lastResult == "fail";
            const QString last = mark.failed ? "✗ " + reasonText(session_.info(), node.lastReason) : tr("✓ done");
            mark.count = QString::number(node.visits) + (node.lastResult.empty() ? "" : ' ' + last.left(1));
            mark.line = mark.failed ? last : QString();
            mark.tip = tr("Visits: %1").arg(node.visits) + (node.lastResult.empty() ? "" : tr(". Last: %1").arg(last));
        }
        if (inside(detail)) {
            marks.lit = detail.stack[opened_.size()].node;
            marks.progress = detail.progress;
            // A nested state shows in place where it has got to.
            const bool nested = detail.stack.size() > opened_.size() + 1;
            marks.nodes[marks.lit].line = nested ? "› " + spokenName(detail.stack.back().node) : QString();
            marks.nodes[marks.lit].failed = false;
        }
        if (detail.agent.badge == Badge::Circling && cycleState_ == graph.name)
            marks.cycle = cycle_;
        marks.idle = detail.stack.empty() && detail.agent.status == "idle";
        for (const EdgeActivity& edge : detail.edges) {
            if (edge.state != graph.name)
                continue;
            if (edge.refusal.empty())
                marks.takenEdge = edge.edge;
            else
                marks.edgeNotes[edge.edge] =
                    tr("Not taken at %1: %2")
                        .arg(qt(session_.info().clock.phrase(edge.tick, session_.tick())), qt(edge.refusal));
        }
        return marks;
    }

    void showCrumbs(const AgentDetail* detail, const std::vector<const Graph*>& graphs) {
        const auto link = [](qsizetype depth, const QString& text) {
            return QString("<a href='%1' style='text-decoration:none; color:%2'>%3</a>")
                .arg(depth)
                .arg(theme::accent().name(), text.toHtmlEscaped());
        };
        QStringList crumbs;
        for (const Graph* graph : graphs) {
            const QString title = titleOf(graph->name);
            crumbs << (crumbs.size() + 1 == std::ssize(graphs) ? "<b>" + title.toHtmlEscaped() + "</b>"
                                                               : link(crumbs.size(), title));
        }
        if (detail && inside(*detail) && detail->stack.size() > graphs.size())
            crumbs << link(crumbs.size(), titleOf(detail->stack[graphs.size()].state));
        QString note;
        if (detail && held_)
            note = link(-1, tr("follow %1").arg(qt(detail->agent.id)));
        else if (detail && detail->stack.empty() && root_ == detail->lastState && !graphs.empty())
            note = tr("ran last");
        crumbs_->setText(crumbs.join(" › ") + (note.isEmpty() ? "" : " &nbsp; " + note));
    }

    void showFacts(const AgentDetail* detail) {
        QStringList facts;
        const EdgeActivity* latest = nullptr;
        const Graph& graph = view_->graph();
        if (detail && !graph.nodes.empty()) {
            // A recording that names neither may just not have said.
            const bool known = session_.info().simulated;
            if (known || !detail->target.empty())
                facts << (detail->target.empty() ? tr("No target") : tr("Target: %1").arg(qt(detail->target)));
            if (known || !detail->agent.carrying.empty())
                facts << (detail->agent.carrying.empty() ? tr("No load")
                                                         : tr("Load: %1").arg(amountsText(detail->agent.carrying)));
            for (const Amount& skill : detail->skills)
                facts << QString("%1: %2").arg(titleOf(skill.name)).arg(skill.value, 0, 'f', 1);
            for (const EdgeActivity& edge : detail->edges)
                if (edge.state == graph.name && !edge.refusal.empty() && (!latest || edge.tick > latest->tick))
                    latest = &edge;
        }
        facts_->setText({}, facts.join("  ·  "));
        if (!latest || latest->edge >= std::ssize(graph.edges)) {
            refusal_->setText({}, {});
            return;
        }
        const GraphEdge& edge = graph.edges[static_cast<std::size_t>(latest->edge)];
        refusal_->setText({}, tr("%1 → %2 not taken: %3")
                                  .arg(nodeTitle(graph, edge.from), nodeTitle(graph, edge.to), qt(latest->refusal)));
    }

    void followCrumb(int depth) {
        const AgentDetail* detail = session_.selectedAgent();
        held_ = held_ && depth >= 0;
        if (depth <= std::ssize(opened_))
            opened_.resize(static_cast<std::size_t>(std::max(0, depth)));
        else if (detail && inside(*detail))
            opened_.push_back(detail->stack[opened_.size()].node);
        refresh();
    }

    void openNested(const std::string& name) {
        const GraphNode* node = view_->graph().node(name);
        if (!node || !node->nested)
            return;
        opened_.push_back(name);
        refresh();
    }

    void chooseState(QPoint at) {
        QMenu menu(this);
        for (const auto& [name, graph] : session_.info().graphs)
            menu.addAction(menuText(titleOf(name)), this, [this, state = name] {
                root_ = state;
                opened_.clear();
                held_ = true;
                refresh();
            });
        menu.exec(at);
    }

    void openMenu(QPoint at, const std::string& name, int edge) {
        const Graph graph = view_->graph();
        if (graph.nodes.empty())
            return;
        QMenu menu(this);
        if (const GraphNode* node = graph.node(name); node && node->nested)
            menu.addAction(tr("Open %1").arg(menuText(spokenName(node->does))), this,
                           [this, name] { openNested(name); });
        if (session_.info().simulated)
            menu.addAction(art::glyph("edit"), name.empty() ? tr("Edit this state") : tr("Edit this node"), this, [&] {
                const JsonPath state{"rules", "states", graph.name};
                bench_.find<Pages>()->reveal(name.empty() ? state : state / "nodes" / name);
            });
        emit bench_.find<PanelMenus>()->graphMenu(&menu, std::string(session_.selection()), graph, name, edge);
        menu.addSeparator();
        menu.addAction(tr("Fit"), view_, &GraphView::fit);
        menu.addAction(tr("Export as SVG…"), this, [this] { exportSvg(); });
        menu.exec(at);
    }

    void exportSvg() {
        if (view_->graph().nodes.empty())
            bench_.notify(tr("Select an agent first: there is no graph to export."));
        else
            exportFile(this, qt(view_->graph().name) + ".svg", tr("Drawings (*.svg)"), view_->toSvg());
    }

    Workbench& bench_;
    Session& session_;
    QLabel* crumbs_ = new QLabel;
    GraphView* view_ = new GraphView;
    TextLine* facts_ = new TextLine;
    TextLine* refusal_ = new TextLine;
    /// The nodes of the selected agent's livelock, and their state.
    std::vector<std::string> cycle_;
    std::string cycleState_;
    std::string root_;
    /// The nested nodes that have been opened, from the top.
    std::vector<std::string> opened_;
    /// Whether the user chose the state, which then stays whatever the agent does.
    bool held_ = false;
};

} // namespace

void addGraphPanel(Workbench& bench) {
    bench.addDock({"graph", QObject::tr("State graph"), Modes::Simulate, Slot::RightLower, 10}, new GraphPanel(bench));
}

} // namespace reeve::editor
