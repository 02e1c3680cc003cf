#include "editor/stepping/breakpoint_form.h"

#include "core/base/limits.h"
#include "core/source/run_source.h"
#include "editor/session/session.h"
#include "editor/widgets/words.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QSpinBox>

namespace reeve::editor {
namespace {

template <class Map>
std::vector<std::string> keysOf(const Map& map) {
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& [key, value] : map)
        keys.push_back(key);
    return keys;
}

QString asItIs(std::string_view id) {
    return qt(id);
}

/// `any` is the text for no name; without it, one must be chosen. A name that the run lacks stays on offer.
void offer(QComboBox* box, std::vector<std::string> names, std::string& chosen, const QString& any,
           QString (*text)(std::string_view) = spokenName) {
    if (chosen.empty() && any.isEmpty() && !names.empty())
        chosen = names.front();
    if (!chosen.empty() && std::ranges::find(names, chosen) == names.end())
        names.push_back(chosen);
    box->clear();
    if (!any.isEmpty())
        box->addItem(any, QString());
    for (const std::string& name : names)
        box->addItem(text(name), qt(name));
    box->setCurrentIndex(std::max(0, box->findData(qt(chosen))));
}

std::string chosenIn(const QComboBox* box) {
    return box->currentData().toString().toStdString();
}

QString whereTo(const GraphEdge& edge) {
    const QString to = !edge.to.empty()     ? "“" + spokenName(edge.to) + "”"
                       : edge.endsInFailure ? QObject::tr("failure")
                                            : QObject::tr("the end");
    const QString why = !edge.label.empty()                                  ? qt(edge.label)
                        : edge.on == GraphEdge::On::Yield                    ? QObject::tr("yielding")
                        : edge.on == GraphEdge::On::Fail && !edge.to.empty() ? QObject::tr("on failure")
                                                                             : qt(edge.guard);
    return why.isEmpty() ? to : QString("%1 (%2)").arg(to, why);
}

/// What a wait is counted in.
double unitOf(const Clock& clock) {
    return clock.hasDays() ? clock.perMinute : clock.kind == Clock::Kind::Seconds ? clock.tickRate : 1;
}

} // namespace

std::optional<Breakpoint> breakpointOnEdge(const Graph& graph, int edge) {
    if (edge < 0 || edge >= std::ssize(graph.edges) || graph.edges[edge].from.empty())
        return {};
    const GraphEdge& it = graph.edges[edge];
    const auto before = std::count_if(graph.edges.begin(), graph.edges.begin() + edge, [&](const GraphEdge& other) {
        return other.from == it.from && other.on == it.on;
    });
    const char* result = it.on == GraphEdge::On::Success ? "success" : it.on == GraphEdge::On::Fail ? "fail" : "yield";
    return Breakpoint{
        .kind = "edge", .state = graph.name, .node = it.from, .result = result, .edge = static_cast<int>(before)};
}

std::optional<int> edgeOf(const Breakpoint& breakpoint, const Graph& graph) {
    if (breakpoint.kind != "edge" || breakpoint.state != graph.name)
        return {};
    for (int edge = 0; edge < std::ssize(graph.edges); ++edge)
        if (const std::optional<Breakpoint> on = breakpointOnEdge(graph, edge);
            on && on->node == breakpoint.node && on->result == breakpoint.result && on->edge == breakpoint.edge)
            return edge;
    return {};
}

QString breakpointText(const Breakpoint& breakpoint, const RunInfo& info) {
    const auto graph = info.graphs.find(breakpoint.state);
    const std::optional<int> edge = graph == info.graphs.end() ? std::nullopt : edgeOf(breakpoint, graph->second);
    if (!edge)
        return qt(describe(breakpoint));
    return QObject::tr("%1 goes from “%2” to %3 in %4")
        .arg(breakpoint.agent.empty() ? QObject::tr("anyone") : qt(breakpoint.agent), spokenName(breakpoint.node),
             whereTo(graph->second.edges[*edge]), spokenName(breakpoint.state));
}

BreakpointForm::BreakpointForm(Session& session, Breakpoint breakpoint, QWidget* parent)
    : QDialog(parent), info_(session.info()), breakpoint_(std::move(breakpoint)), form_(new QGridLayout(this)),
      kind_(addChoice(tr("&Stop when"), "kind")), agent_(addChoice(tr("&Agent"), "agent")),
      object_(addChoice(tr("O&bject"), "object")), state_(addChoice(tr("S&tate"), "state")),
      node_(addChoice(tr("&Node"), "node")), edge_(addChoice(tr("&Edge to"), "edge")),
      reason_(addChoice(tr("&Reason"), "reason")), need_(addChoice(tr("Nee&d"), "need")),
      good_(addChoice(tr("&Good"), "good")), direction_(addChoice(tr("D&irection"), "direction")),
      level_(new QDoubleSpinBox), minutes_(new QSpinBox), fromHit_(new QSpinBox), sentence_(new QLabel) {
    setObjectName("breakpoint_form");
    setWindowTitle(tr("Breakpoint"));
    form_->setSizeConstraint(QLayout::SetFixedSize);
    for (const BreakpointKind& kind : breakpointKinds())
        kind_->addItem(qt(kind.label), qt(kind.name));
    direction_->addItems({tr("falls to the level"), tr("rises to the level")});

    level_->setObjectName("level");
    level_->setRange(0, 1e9);
    level_->setValue(breakpoint_.level);
    minutes_->setObjectName("minutes");
    minutes_->setRange(1, 100'000);
    minutes_->setSuffix(info_.clock.hasDays()                      ? tr(" min on the clock")
                        : info_.clock.kind == Clock::Kind::Seconds ? tr(" s")
                                                                   : tr(" ticks"));
    minutes_->setValue(static_cast<int>(breakpoint_.ticks / unitOf(info_.clock)));
    minutes_->setToolTip(tr("Counted while the entry is allowed and gets nothing done."));
    fromHit_->setObjectName("from_hit");
    fromHit_->setRange(1, 1'000'000'000);
    fromHit_->setValue(breakpoint_.fromHit);
    fromHit_->setToolTip(tr("Hits are numbered from the start of the run. Earlier ones do not stop it."));
    sentence_->setTextFormat(Qt::PlainText);
    sentence_->setWordWrap(true);
    sentence_->setFixedSize(360, 3 * fontMetrics().lineSpacing());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    addRow(tr("&Level"), level_);
    addRow(tr("&Waited"), minutes_);
    addRow(tr("From &hit"), fromHit_);
    form_->addWidget(sentence_, form_->rowCount(), 0, 1, 2);
    form_->addWidget(buttons, form_->rowCount(), 0, 1, 2);
    form_->setColumnStretch(1, 1);

    connect(level_, &QDoubleSpinBox::valueChanged, this, &BreakpointForm::read);
    connect(minutes_, &QSpinBox::valueChanged, this, &BreakpointForm::read);
    connect(fromHit_, &QSpinBox::valueChanged, this, &BreakpointForm::read);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    for (const ObjectView& object : session.frame().scene.objects)
        if (object.id.find('@') == std::string::npos)
            objects_.push_back(object.id);
    std::ranges::sort(objects_);
    if (const AgentDetail* detail = session.selectedAgent())
        here_ = detail->stack.empty() ? StackLevel{detail->agent.state, {}} : detail->stack.front();
    session.ask(
        this, "agents", [](RunSource& source, Progress&) { return source.agents(); },
        [this](const std::vector<AgentView>& agents) {
            for (const AgentView& agent : agents)
                agents_.push_back(agent.id);
            display();
        });
    display();
    if (breakpointKinds()[kind_->currentIndex()].has(BreakpointKind::Level)) {
        level_->setFocus();
        level_->selectAll();
    }
}

void BreakpointForm::addRow(const QString& label, QWidget* field) {
    auto* text = new QLabel(label);
    text->setBuddy(field);
    const int row = form_->rowCount();
    form_->addWidget(text, row, 0);
    form_->addWidget(field, row, 1);
}

QComboBox* BreakpointForm::addChoice(const QString& label, const char* name) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMaxVisibleItems(20);
    addRow(label, box);
    connect(box, &QComboBox::currentIndexChanged, this, [this] {
        if (!displaying_) {
            read();
            display();
        }
    });
    return box;
}

void BreakpointForm::display() {
    displaying_ = true;
    kind_->setCurrentIndex(std::max(0, kind_->findData(qt(breakpoint_.kind))));
    const BreakpointKind& kind = breakpointKinds()[kind_->currentIndex()];
    std::vector<std::string> needs;
    needs.reserve(info_.needs.size() + 1);
    for (const NeedLine& need : info_.needs)
        needs.push_back(need.name);
    needs.emplace_back("health");
    offer(agent_, agents_, breakpoint_.agent, tr("Anyone"), asItIs);
    offer(object_, objects_, breakpoint_.object, tr("All stores together"), asItIs);
    offer(reason_, keysOf(info_.reasons), breakpoint_.reason, tr("Any"));
    offer(need_, needs, breakpoint_.need, {});
    offer(good_, keysOf(info_.looks.goods), breakpoint_.good, tr("All goods together"));
    displayPlace(kind);
    direction_->setCurrentIndex(breakpoint_.rising ? 1 : 0);
    if (const int decimals = kind.has(BreakpointKind::Good) ? 0 : 1; decimals != level_->decimals())
        level_->setDecimals(decimals);

    using K = BreakpointKind;
    const std::pair<QWidget*, K::Field> rows[] = {{agent_, K::Agent}, {object_, K::Object},   {state_, K::State},
                                                  {node_, K::Node},   {edge_, K::Edge},       {reason_, K::Reason},
                                                  {need_, K::Need},   {direction_, K::Level}, {level_, K::Level},
                                                  {good_, K::Good},   {minutes_, K::Ticks}};
    for (const auto& [widget, field] : rows) {
        widget->setVisible(kind.has(field));
        // Its label was added just before it.
        form_->itemAt(form_->indexOf(widget) - 1)->widget()->setVisible(kind.has(field));
    }
    displaying_ = false;
    read();
}

void BreakpointForm::displayPlace(const BreakpointKind& kind) {
    const QString any = kind.has(BreakpointKind::Edge) ? QString() : tr("Any");
    if (any.isEmpty() && breakpoint_.state.empty()) {
        breakpoint_.state = here_.state;
        breakpoint_.node = here_.node;
        placeIsOurs_ = true;
    } else if (!any.isEmpty() && std::exchange(placeIsOurs_, false)) {
        breakpoint_.state.clear();
        breakpoint_.node.clear();
    }
    offer(state_, keysOf(info_.graphs), breakpoint_.state, any);
    const auto found = info_.graphs.find(breakpoint_.state);
    const Graph graph = found == info_.graphs.end() ? Graph() : found->second;
    std::vector<std::string> nodes;
    nodes.reserve(graph.nodes.size());
    for (const GraphNode& node : graph.nodes)
        nodes.push_back(node.name);
    if (!graph.node(breakpoint_.node))
        breakpoint_.node.clear();
    offer(node_, nodes, breakpoint_.node, any);
    node_->setEnabled(!nodes.empty());

    edge_->clear();
    for (int edge = 0; edge < std::ssize(graph.edges); ++edge)
        if (!breakpoint_.node.empty() && graph.edges[edge].from == breakpoint_.node)
            edge_->addItem(whereTo(graph.edges[edge]), edge);
    edge_->setCurrentIndex(std::max(0, edge_->findData(edgeOf(breakpoint_, graph).value_or(-1))));
}

void BreakpointForm::read() {
    if (displaying_)
        return;
    const BreakpointKind& kind = breakpointKinds()[kind_->currentIndex()];
    const auto name = [&](BreakpointKind::Field field, const QComboBox* box) {
        return kind.has(field) ? chosenIn(box) : std::string();
    };
    Breakpoint next{.kind = kind.name,
                    .agent = name(BreakpointKind::Agent, agent_),
                    .object = name(BreakpointKind::Object, object_),
                    .state = name(BreakpointKind::State, state_),
                    .node = name(BreakpointKind::Node, node_),
                    .reason = name(BreakpointKind::Reason, reason_),
                    .need = name(BreakpointKind::Need, need_),
                    .good = name(BreakpointKind::Good, good_),
                    .fromHit = fromHit_->value()};
    if (const auto graph = info_.graphs.find(next.state);
        kind.has(BreakpointKind::Edge) && graph != info_.graphs.end()) {
        const Breakpoint on = breakpointOnEdge(graph->second, edge_->currentData().toInt()).value_or(next);
        next.result = on.result;
        next.edge = on.edge;
    }
    if (kind.has(BreakpointKind::Level)) {
        next.level = level_->value();
        next.rising = direction_->currentIndex() == 1;
    }
    if (kind.has(BreakpointKind::Ticks))
        next.ticks =
            static_cast<Tick>(std::min<double>(std::ceil(minutes_->value() * unitOf(info_.clock)), limits::ticks));
    breakpoint_ = std::move(next);
    const QString text = breakpointText(breakpoint_, info_);
    sentence_->setText(breakpoint_.fromHit == 1
                           ? tr("Stops whenever %1.").arg(text)
                           : tr("Stops whenever %1, from hit %2 on.").arg(text, QString::number(breakpoint_.fromHit)));
}

} // namespace reeve::editor
