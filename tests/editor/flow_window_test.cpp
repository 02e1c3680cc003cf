#include "editor/flow/design_figures.h"
#include "editor/flow/flow_view.h"
#include "editor/panels/plot_view.h"
#include "editor/stepping/timeline_view.h"
#include "tests/editor/author.h"
#include "tests/editor/window.h"
#include "tests/support/suite.h"

#include <QDockWidget>
#include <QHeaderView>
#include <QPushButton>
#include <QSettings>
#include <QTableView>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Author;
using reeve::test::Window;

namespace {

const std::string crew = R"({"reeve": 1,
  "rules": {"types": {"eater": {"extends": "villager", "needs": ["hunger"]}}},
  "map": {"rows": ["............", "............", "............", "............", "............", "............"]},
  "agents": [{"id": "a", "type": "eater", "at": [2, 3]}, {"id": "b", "type": "eater", "at": [4, 3]},
             {"id": "c", "type": "eater", "at": [6, 3]}]})";

struct Balancer : Author {
    DesignFigures& figures = *bench.find<DesignFigures>();

    explicit Balancer(const std::string& scenario) {
        edit(scenario);
        page("Flow");
        settle();
    }

    bool settle() {
        return QTest::qWaitFor([this] { return figures.isCurrent(); }, 20'000);
    }
    FlowView& view() { return *find<FlowView>("design_flow"); }
    QPoint cardOf(const char* name) { return view().cardOf(*view().graph().find(name)).center().toPoint(); }
    QString sheet() { return find<QTextBrowser>("balance_sheet")->toPlainText().simplified(); }

    void addStep(const QString& kind, const std::vector<std::pair<QString, QString>>& typed) {
        answering([&] { click("add " + kind); },
                  [&](QDialog& dialog) {
                      for (const auto& [name, text] : typed) {
                          QWidget* field = find(name, &dialog);
                          field->setFocus(Qt::TabFocusReason);
                          if (name != "need")
                              QTest::keySequence(field, QKeySequence::SelectAll);
                          QTest::keyClicks(field, text);
                      }
                      click("Add", &dialog);
                  });
        settle();
    }

    void buildChain() {
        addStep("source", {{"name", "planter"}, {"output", "wheat"}, {"count", "3"}, {"ticks", "2 h"}});
        addStep("gatherer", {{"name", "farm"}});
        addStep("workshop", {{"name", "kitchen"}, {"output", "meal"}, {"need", "hunger"}});
        addStep("store", {{"name", "pantry"}});
    }

    QTreeWidget& trials() {
        auto* rows = find<QTreeWidget>("trial_rows");
        static_cast<void>(QTest::qWaitFor([&] { return rows->isEnabled(); }, 30'000));
        return *rows;
    }
};

QString linksOf(const FlowGraph& graph) {
    QStringList links;
    for (const FlowLink& link : graph.links)
        if (link.units > 0)
            links << QString::fromStdString(graph.nodes[link.from].name + '>' + graph.nodes[link.to].name);
    links.sort();
    return links.join(' ');
}

template <class View>
View& viewOf(Window& window, const char* name) {
    return *static_cast<View*>(window.findChild<QWidget*>(name));
}

void show(Window& window, const char* view) {
    window.bench().action(QString("view_") + view)->trigger();
    window.settle();
}

void resize(Window& window, int width, int height) {
    window.resize(width, height);
    QTest::qWait(60);
    window.settle();
}

} // namespace

class FlowWindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void aChainIsFourForms() {
        Balancer author(crew);
        author.buildChain();
        QCOMPARE(author.mistakes(), "");
        QCOMPARE(linksOf(author.view().graph()), "farm>kitchen kitchen>pantry pantry>hunger planter>farm");
        QCOMPARE(linksOf(author.figures.measured()->graph), linksOf(author.view().graph()));
        QCOMPARE(author.document.undoStack().count(), 4);
        QCOMPARE(author.json({"rules", "types", "planter", "recipe", "ticks"}), R"("2 h")");
    }

    void theSheetFollowsEachKeystrokeAsOneStepOfUndo() {
        Balancer author(crew);
        author.buildChain();
        QVERIFY2(author.sheet().contains("3 planters can make 36 "), qPrintable(author.sheet()));
        QVERIFY(author.sheet().contains("leave out walking"));
        QTest::mouseClick(&author.view(), Qt::LeftButton, {}, author.cardOf("planter"));
        QCOMPARE(author.map.selection().ids.size(), 3U);
        auto* time = author.find("ticks", author.find("flow form"))->findChild<QLineEdit*>();
        time->setFocus();
        time->selectAll();
        QTest::keyClicks(time, "12 h");
        QVERIFY(author.settle());
        QVERIFY2(author.sheet().contains("3 planters can make 6 "), qPrintable(author.sheet()));
        QVERIFY(author.sheet().contains("May run short"));
        QCOMPARE(time->text(), "12 h");
        QTest::keyClick(time, Qt::Key_Return);
        author.document.undoStack().undo();
        QCOMPARE(author.json({"rules", "types", "planter", "recipe", "ticks"}), R"("2 h")");
    }

    void aDragBetweenCardsMendsADeadEnd() {
        Balancer author(crew);
        author.buildChain();
        author.document.edit("Break it", [](Value& root) { removeAt(root, {"rules", "types", "farm", "offers"}); });
        QVERIFY(author.settle());
        QVERIFY(author.sheet().contains("Farm: does not offer its wheat."));
        Author::drag(&author.view(), author.view().portOf(*author.view().graph().find("farm")).toPoint(),
                     author.cardOf("kitchen"));
        QVERIFY(author.settle());
        QVERIFY(author.view().graph().find("kitchen")->deadEnds.empty());
    }

    void aLimitAndANumberCanBeApplied() {
        Balancer author(crew);
        author.buildChain();
        QTest::mouseClick(&author.view(), Qt::LeftButton, {}, author.cardOf("planter"));
        author.click("flow_limits");
        QCOMPARE(author.trials().topLevelItem(0)->text(0), "A faster planter (40 min, not 2 h)");
        author.click("trial_apply");
        QCOMPARE(author.json({"rules", "types", "planter", "recipe", "ticks"}), R"("40 min")");
        QVERIFY(!author.find<QPushButton>("trial_apply")->isEnabled());

        author.click("flow_how_many");
        QTreeWidget& counts = author.trials();
        QCOMPARE(counts.currentItem()->text(0), "3, as now");
        counts.setCurrentItem(counts.topLevelItem(5));
        author.click("trial_apply");
        QVERIFY(author.settle());
        QCOMPARE(author.view().graph().find("planter")->count, 5);
    }

    void theMeasuredFlowIsOfTheTimelinesSpanAndSelects() {
        Window window("example:bakery");
        window.goTo(ticksPerDay, {});
        show(window, "flow");
        FlowView& view = viewOf<FlowView>(window, "measured_flow");
        QVERIFY(view.isVisible() && !window.map.isVisible());
        QCOMPARE(view.graph().ticks, ticksPerDay);
        QVERIFY(linksOf(view.graph()).contains("mill>oven"));
        for (const FlowNode& node : view.graph().nodes)
            for (const FlowNode& other : view.graph().nodes)
                QVERIFY(view.rect().contains(view.cardOf(node).toRect()) &&
                        (&node == &other || !view.cardOf(node).intersects(view.cardOf(other))));
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.cardOf(*view.graph().find("mill")).center().toPoint());
        QCOMPARE(window.session.selection(), "mill");
        viewOf<TimelineView>(window, "timeline_view").zoom(4);
        window.settle();
        QVERIFY(view.graph().ticks > 0 && view.graph().ticks < ticksPerDay / 2);
    }

    void useIsATableAndAnOverlay() {
        Window window("example:bakery");
        window.goTo(ticksPerDay, {});
        const QImage plain = window.map.grab().toImage();
        window.bench().action("overlay_use")->trigger();
        window.settle();
        QVERIFY(window.map.grab().toImage().copy(0, 40, plain.width(), plain.height() - 40) !=
                plain.copy(0, 40, plain.width(), plain.height() - 40));
        show(window, "use");
        QVERIFY(window.rowsOf("use_rows").filter(QRegularExpression(R"(\| 8 beds \| [23]\d%)")).size() == 1);
    }

    void aNeedIsPlottedForEveryoneAndTheLegendHidesLines() {
        Window window("example:station");
        window.goTo(3000, "imani");
        window.bringUp("plots");
        PlotView& plot = *window.findChild<PlotView*>();
        QWidget* canvas = plot.findChild<QWidget*>();
        QVERIFY(!plot.lineWithThresholds());
        QTest::mouseClick(canvas, Qt::LeftButton, {}, plot.legendEntry(0).center());
        QVERIFY(plot.hides(0) && !plot.hides(1));
        QTest::mouseDClick(canvas, Qt::LeftButton, {}, plot.legendEntry(2).center());
        QVERIFY(plot.hides(1) && !plot.hides(2));
        QCOMPARE(plot.lineWithThresholds(), 2U);

        show(window, "needs");
        QCOMPARE(window.rowsOf("needs_grid").size(), 6);
        QVERIFY(window.rowsOf("needs_grid").front().startsWith("needs_grid | imani | "));
        emit viewOf<QTableView>(window, "needs_grid").horizontalHeader()->sectionClicked(4);
        window.settle();
        QCOMPARE(plot.shown().lines.size(), 6U);
        QVERIFY(
            std::ranges::all_of(plot.shown().lines, [](const PlotLine& line) { return line.key.name == "energy"; }));
        const QAbstractItemModel& grid = *viewOf<QTableView>(window, "needs_grid").model();
        QVERIFY(grid.index(0, 4).data().toInt() < grid.index(5, 4).data().toInt());
    }

    void panelsKeepTheirShareAndTheirTabsInSight() {
        Window window("example:bakery");
        window.goTo(100, {});
        resize(window, 1920, 1080);
        const TimelineView& lanes = viewOf<TimelineView>(window, "timeline_view");
        QVERIFY(lanes.yOf(8) <= lanes.viewport()->height());
        QVERIFY(!window.tabifiedDockWidgets(window.findChild<QDockWidget*>("timeline"))
                     .contains(window.findChild<QDockWidget*>("plots")));
        const auto share = [&] { return 1.0 * window.findChild<QDockWidget*>("why")->width() / window.width(); };
        const double before = share();
        resize(window, 1366, 768);
        QCOMPARE(window.size(), QSize(1366, 768));
        QVERIFY(std::abs(share() - before) < 0.01);
        QVERIFY(window.map.height() > 350);
        for (const Mode mode : {Mode::Simulate, Mode::Edit}) {
            window.bench().setMode(mode);
            QTest::qWait(30);
            for (const QTabBar* tabs : window.findChildren<QTabBar*>())
                QVERIFY(!tabs->isVisible() || tabs->count() == 0 ||
                        tabs->tabRect(tabs->count() - 1).right() <= tabs->width());
        }
    }
};

REEVE_TEST(FlowWindowTest)
#include "flow_window_test.moc"
