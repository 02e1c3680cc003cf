// The tabs above the map in Simulate mode, and the first of them: the measured flow.

#include "editor/flow/flow_view.h"
#include "editor/flow/measured_flow.h"
#include "editor/flow/trial_window.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/tr.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>

namespace reeve::editor {
namespace {

/// Each click on a card selects the next of its objects.
void selectNext(Workbench& bench, const FlowNode& node) {
    const auto current = std::ranges::find(node.ids, bench.session().selection());
    if (!node.ids.empty())
        bench.goTo({}, current == node.ids.end() || current + 1 == node.ids.end() ? node.ids.front() : current[1]);
}

} // namespace

QWidget* makeFlowTab(Workbench& bench, MeasuredFlow& measured) {
    auto* panel = new QWidget;
    auto* view = new FlowView;
    auto* caption = new TextLine;
    auto* limits = new QToolButton;
    QToolButton* save = smallButton("export", tr("Export as PNG"));
    view->setObjectName("measured_flow");
    limits->setObjectName("measured_limits");
    limits->setText(tr("What limits…"));
    limits->setPopupMode(QToolButton::InstantPopup);
    limits->setMenu(new QMenu(limits));
    QBoxLayout* row = beginPanel(panel);
    row->addWidget(measured.makeSpanBox(panel));
    row->addWidget(caption, 1);
    row->addWidget(limits);
    row->addWidget(save);
    panel->layout()->addWidget(view);

    Session& session = bench.session();
    const auto markSelection = [&session, view] {
        const ObjectView* object = session.selectedObject();
        const std::string name = !object                                                               ? ""
                                 : view->graph().find(object->id) && !view->graph().find(object->type) ? object->id
                                                                                                       : object->type;
        view->setSelected(name, false);
    };
    QObject::connect(&session, &Session::frameChanged, view, markSelection);
    QObject::connect(&measured, &MeasuredFlow::changed, view, [&, view, caption, limits] {
        const std::optional<Flow>& flow = measured.flow();
        view->display(flow && flow->to > flow->from ? flow->graph : FlowGraph(), session.info().looks);
        view->setEmptyText(measured.emptyText());
        caption->setText({}, flow ? tr("Units %1, %2").arg(qt(flow->graph.period()), measured.spanText()) : "");
        limits->menu()->clear();
        for (const GoodFlow& good : flow ? flow->goods : std::vector<GoodFlow>())
            limits->menu()->addAction(menuText(spokenName(good.name)), view,
                                      [&bench, name = good.name] { showLimits(bench, name); });
        limits->setVisible(session.info().simulated && !limits->menu()->isEmpty());
    });
    QObject::connect(save, &QToolButton::clicked, view,
                     [=] { exportFile(panel, "flow.png", tr("Pictures (*.png)"), view->toPng(caption->text())); });
    view->clicked = [&bench](const FlowNode* node) {
        if (node && node->kind == FlowNode::Kind::Need)
            emit bench.find<PanelMenus>()->needPlotAsked(std::string(node->name));
        else if (node)
            selectNext(bench, *node);
    };
    view->menuAsked = [&bench, view](QPoint at, const FlowNode* node, const std::string& good) {
        if (!bench.session().info().simulated || good.empty())
            return;
        auto* menu = new QMenu(view);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(menuText(tr("What limits %1?").arg(spokenName(good))), view,
                        [&bench, good] { showLimits(bench, good); });
        if (node && node->kind != FlowNode::Kind::Need)
            menu->addAction(tr("How many do I need?"), view, [&bench, type = node->name] { showHowMany(bench, type); });
        menu->popup(at);
    };
    return panel;
}

void addRunViews(Workbench& bench) {
    auto* measured = new MeasuredFlow(bench);
    auto* tabs = new QTabBar;
    tabs->setObjectName("run_views");
    tabs->setExpanding(false);
    tabs->setDocumentMode(true);
    tabs->setFocusPolicy(Qt::TabFocus);
    bench.addCentreTabs(tabs);
    const std::vector<std::tuple<const char*, QString, QWidget*>> views{
        {"map", tr("Map"), nullptr},
        {"flow", tr("Flow"), makeFlowTab(bench, *measured)},
        {"use", tr("Use"), makeUseTab(bench, *measured)},
        {"needs", tr("Needs"), makeNeedsTab(bench)}};
    for (const auto& [id, title, widget] : views) {
        const int index = tabs->addTab(title);
        const QKeySequence key(QString("Ctrl+%1").arg(index + 3));
        tabs->setTabToolTip(index, key.toString(QKeySequence::NativeText));
        bench.addAction({QString("view_") + id, title, Menu::View, 150 + index, key, {}, Modes::Simulate},
                        [=] { tabs->setCurrentIndex(index); });
        if (widget) {
            bench.addCentre(widget);
            // They refer to the session, and so must go before it.
            QObject::connect(measured, &QObject::destroyed, widget, [gone = widget] { delete gone; });
        }
    }
    QObject::connect(tabs, &QTabBar::currentChanged, &bench,
                     [&bench, views](int index) { bench.setCentre(Mode::Simulate, std::get<2>(views[index])); });
    QObject::connect(&bench, &Workbench::modeChanged, tabs,
                     [tabs](Mode mode) { tabs->setVisible(mode == Mode::Simulate); });
}

} // namespace reeve::editor
