#include "core/base/value.h"
#include "core/behavior/queue.h"
#include "core/explain/why.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "core/load/load.h"
#include "core/sim/simulation.h"
#include "editor/canvas/art.h"
#include "editor/canvas/graph_view.h"
#include "editor/canvas/map_view.h"
#include "editor/models/agent_model.h"
#include "editor/models/queue_model.h"
#include "editor/panels/plot_view.h"
#include "editor/session/on_screen.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"
#include "tests/editor/window.h"
#include "tests/support/suite.h"

#include <QAbstractItemModelTester>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QProcess>
#include <QPushButton>
#include <QSettings>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Window;

namespace {

// Ada's camp has one tree in its radius, with 14 wood. Bo has nothing to do.
constexpr const char* campText = R"({"reeve": 1,
    "map": {"rows": ["................",
                     "..............T.",
                     "................",
                     ".........#####..",
                     ".........#...#..",
                     ".........##+##..",
                     "................"]},
    "objects": [{"id": "camp", "type": "lumber_camp", "at": [1, 1], "radius": 6},
                {"id": "oak", "type": "tree", "at": [5, 1], "stock": {"wood": 14}}],
    "agents": [{"id": "ada", "type": "villager", "at": [2, 2]}, {"id": "bo", "type": "colonist", "at": [4, 5]}],
    "orders": [{"do": "assign", "agent": "ada", "to": "camp"}]})";

QStringList column(const QAbstractItemModel& model, int index) {
    QStringList cells;
    for (int row = 0; row < model.rowCount(); ++row)
        cells << model.index(row, index).data().toString();
    return cells;
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString camp_ = folder_.filePath("camp.reeve.json");

    static void compareWithCore(Window& window, const SimView& sim, AgentId agent) {
        const Mind& mind = sim.mind(agent);
        const Rules& rules = sim.rules;
        const GraphView& graph = *window.findChild<GraphView*>("live_graph");
        QCOMPARE(graph.marks().lit, mind.isRunning() ? rules[mind.stack.front().node].name : "");
        if (mind.isRunning())
            QCOMPARE(graph.graph().name, rules.states[mind.runningEntry()->state].name);

        const std::vector<QueueRow>& rows = window.model<QueueModel>("queue_list").rows();
        QCOMPARE(rows.size(), mind.queue.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            QCOMPARE(rows[i].state, rules.states[mind.queue[i].state].name);
            QCOMPARE(rows[i].priority, nameOf(mind.queue[i].rank.priority));
            QCOMPARE(rows[i].verdict, nameOf(verdictOf(sim, agent, mind.queue[i]), rules));
        }

        const PlotView& plot = *window.findChild<PlotView*>();
        const std::vector<NeedId>& needs = sim.typeOf(agent).needs;
        QVERIFY(plot.shown().lines.size() >= needs.size());
        for (std::size_t i = 0; i < needs.size(); ++i) {
            QCOMPARE(plot.shown().lines[i].key.name, rules.needs[needs[i]].name);
            const double drawn = PlotLine{.points = plot.plotted(i)}.valueAt(sim.now()).value_or(-1);
            QVERIFY(std::abs(drawn - pointsOf(*sim.world().levelOf(agent, needs[i], rules))) < 0.01);
        }

        if (mind.status == Status::Idle)
            QCOMPARE(column(window.model<AgentModel>("agent_table"), AgentModel::Reason)[agent.index],
                     reasonText(window.session.info(), rules.reasons[mind.reason].name));
    }

private slots:
    void initTestCase() { QVERIFY(writeAtomically(camp_.toStdString(), campText)); }
    void cleanup() { QSettings().clear(); }

    void theDemoShowsWhatTheCoreComputes() {
        Window window("example:demo");
        window.bench().showDock("plots");
        const QAbstractItemModelTester agents(&window.model<AgentModel>("agent_table"));
        const QAbstractItemModelTester queue(&window.model<QueueModel>("queue_list"));
        auto* table = window.findChild<QTableView*>("agent_table");
        const ScenarioPtr demo = loadScenarioFile("example:demo").value();
        std::set<Status> statuses;
        // The last is in the past.
        for (const Tick tick : {600, 4000, 150}) {
            window.goTo(tick - 2, {});
            for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Right, Qt::Key_Left, Qt::Key_Right})
                window.key(key);
            QCOMPARE(window.session.tick(), tick);
            Simulation core(demo);
            core.runTo(tick);
            for (int row = 0; row < table->model()->rowCount(); ++row) {
                const QModelIndex index = table->model()->index(row, 0);
                table->scrollTo(index);
                QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(index).center());
                window.settle();
                QCOMPARE(window.session.selection(), core.sim().nameOf(AgentId(row)));
                compareWithCore(window, core.sim(), AgentId(row));
                statuses.insert(core.sim().mind(AgentId(row)).status);
            }
        }
        QVERIFY(statuses.contains(Status::Idle) && statuses.contains(Status::Busy));
    }

    void aNewUserIsLedFromRunToAFix() {
        Window window("example:demo");
        const auto* guide = window.findChild<QLabel*>("guide");
        QCOMPARE(guide->text(), "Press Run, then click whoever stops.");
        window.session.setSpeed(16);
        QTest::keyClick(&window.map, Qt::Key_F5);
        QTRY_VERIFY(guide->text().startsWith("ada has stopped"));
        window.key(Qt::Key_F5);
        const Tick asked = window.session.tick();
        Simulation core(loadScenarioFile("example:demo").value());
        core.runTo(asked);

        window.click(core.sim().body(core.sim().find("ada").agent()).at);
        QVERIFY(guide->isHidden());
        const Value answer = toValue(why(core, {.agent = "ada"}).value());
        QCOMPARE(answer["reason"].text(), "depleted");
        QCOMPARE(window.visible<QLabel>("why_text")->text(), qt(answer["text"].text()));
        QPushButton* apply = window.visible<QPushButton>("why_apply");
        QVERIFY(apply && apply->visibleRegion().boundingRect() == apply->rect());
        QTest::mouseClick(apply, Qt::LeftButton);
        window.settle();
        window.goTo(asked + 30, {});
        QCOMPARE(window.session.selectedAgent()->agent.status, "busy");
        window.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(window.session.selectedAgent()->agent.status, "idle");

        QVERIFY(Window("example:demo").findChild<QLabel*>("guide")->isHidden());
    }

    void noKeyHasTwoMeanings() {
        Window window(camp_);
        QStringList clashes;
        const auto compare = [&](const QList<QAction*>& actions, auto keysOf) {
            QMap<QKeySequence, QString> owners;
            for (const QAction* action : actions)
                for (const QKeySequence& key : action->isVisible() ? keysOf(*action) : QList<QKeySequence>()) {
                    if (!key.isEmpty() && owners.contains(key))
                        clashes << key.toString() + ": " + owners[key] + ", " + action->text();
                    owners[key] = action->text();
                }
        };
        for (const Mode mode : {Mode::Edit, Mode::Simulate}) {
            window.bench().setMode(mode);
            compare(window.actions(), [](const QAction& action) { return action.shortcuts(); });
            for (const QAction* menu : window.menuBar()->actions())
                compare(menu->menu()->actions(),
                        [](const QAction& action) { return QList{QKeySequence::mnemonic(action.text())}; });
        }
        QVERIFY2(clashes.isEmpty(), qPrintable(clashes.join('\n')));
    }

    void runningFindsTheIdleAgentWithOneKey() {
        Window window(camp_);
        window.session.setSpeed(0);
        QTest::keyClick(&window.map, Qt::Key_F5);
        QTRY_VERIFY(window.session.tick() > 600);
        window.key(Qt::Key_F5);
        window.goTo(600, {});
        QCOMPARE(window.findChild<QToolButton*>("idle_count")->text(), "1 idle");
        window.key(Qt::Key_Period);
        QCOMPARE(window.session.selection(), "ada");
        QVERIFY(window.findChild<GraphView*>("live_graph")->marks().idle);
        QVERIFY(
            column(window.model<QueueModel>("queue_list"), QueueModel::Verdict)[0].startsWith("failed: all used up"));

        window.findChild<QDockWidget*>("agents")->findChild<QLineEdit*>()->setText("used up");
        window.settle();
        QCOMPARE(column(window.model<AgentModel>("agent_table"), AgentModel::Name), QStringList{"ada"});
    }

    void aGuardSaysWhyItsEdgeWasNotTaken() {
        Window window(camp_);
        window.goTo(600, "ada");
        const GraphView& view = *window.findChild<GraphView*>("live_graph");
        QStringList special;
        QString note;
        for (std::size_t i = 0; i < view.graph().edges.size(); ++i) {
            const GraphEdge& edge = view.graph().edges[i];
            if (!edge.label.empty())
                special << qt(edge.from + '>' + edge.to);
            if (edge.from == "gather_resource" && edge.to == "deliver_resource")
                note = view.marks().edgeNotes.at(static_cast<int>(i));
        }
        QCOMPARE(special, (QStringList{"search_resource>", "gather_resource>search_resource",
                                       "deliver_resource>search_resource"}));
        QVERIFY2(note.contains("load_full"), qPrintable(note));
        QCOMPARE(view.graph().edges.at(static_cast<std::size_t>(view.marks().takenEdge.value())).label,
                 "nothing found");
        QCOMPARE(view.marks().nodes.at("gather_resource").count, "2 ✓");
    }

    void aNestedStateOpensByDoubleClick() {
        Window window(camp_);
        window.goTo(6, "ada");
        GraphView& view = *window.findChild<GraphView*>("live_graph");
        QCOMPARE(view.marks().lit, "go_to_resource");
        QTest::mouseDClick(&view, Qt::LeftButton, {}, view.toPixel(view.nodeRect("go_to_resource").center()).toPoint());
        QCOMPARE(view.graph().name, "go_to_object");
        QCOMPARE(view.marks().lit, "follow_route");
        emit window.findChild<QLabel*>("breadcrumb")->linkActivated("0");
        QCOMPARE(view.graph().name, "gather");
    }

    void theLastSearchNamesTheFilterThatRefusedEachCandidate() {
        Window window(camp_);
        const auto verdicts = [&](Tick tick) {
            window.goTo(tick, "ada");
            QStringList all;
            for (const SearchCandidate& each : window.session.selectedAgent()->lastSearch.value().candidates)
                all << qt(each.id + ' ' + (each.chosen ? "chosen" : each.refusal));
            return all;
        };
        QCOMPARE(verdicts(600), (QStringList{"oak depleted", "tree@14,1 out_of_radius"}));
        QCOMPARE(verdicts(10), (QStringList{"oak chosen", "tree@14,1 out_of_radius"}));
    }

    void overlaysShadeTheRightTilesOnly_data() {
        QTest::addColumn<QString>("overlay");
        QTest::addColumn<QPoint>("shaded");
        QTest::addColumn<QPoint>("clear");
        QTest::newRow("rooms") << "rooms" << QPoint(10, 4) << QPoint(7, 4);
        QTest::newRow("danger") << "danger" << QPoint(10, 4) << QPoint(7, 4);
        QTest::newRow("reach") << "reach" << QPoint(10, 4) << QPoint(7, 4);
        QTest::newRow("traffic") << "traffic" << QPoint(3, 1) << QPoint(8, 2);
        QTest::newRow("idle heat") << "idle_heat" << QPoint(2, 1) << QPoint(8, 2);
    }

    void overlaysShadeTheRightTilesOnly() {
        QFETCH(QString, overlay);
        QFETCH(QPoint, shaded);
        QFETCH(QPoint, clear);
        Window window(camp_);
        window.goTo(1500, "bo");
        QVERIFY(window.choose({11, 4}, {"Vent this room"}));
        window.session.give({Value::object({{"do", "move"}, {"id", "ada"}, {"to", Pos(0, 6)}})});
        window.bench().action("overlay_danger")->trigger();
        window.settle();
        const auto colours = [&] {
            return std::pair(window.colourAt({shaded.x(), shaded.y()}), window.colourAt({clear.x(), clear.y()}));
        };
        const auto before = colours();
        window.bench().action("overlay_" + overlay)->trigger();
        window.settle();
        QVERIFY(colours().first != before.first);
        QCOMPARE(colours().second, before.second);
    }

    void ordersAreGivenByMouse() {
        Window window(camp_);
        QTest::mousePress(&window.map, Qt::LeftButton, {}, window.pixelOf({4, 5}));
        QTest::mouseMove(&window.map, window.pixelOf({1, 1}));
        QTest::mouseRelease(&window.map, Qt::LeftButton, {}, window.pixelOf({1, 1}));
        window.click({4, 5});
        QCOMPARE(window.session.selectedAgent()->workplaces.at(0).id, "camp");
        QVERIFY(window.choose({4, 5}, {"Stop its jobs"}));
        QVERIFY(window.session.selectedAgent()->workplaces.empty());
        QVERIFY(window.choose({7, 6}, {"Move bo here"}));
        QVERIFY(window.session.selectedAgent()->agent.at == Pos(7, 6));
        QVERIFY(window.choose({3, 3}, {"Make this tile", "Wall"}));
        QCOMPARE(window.map.scene().terrain.at({3, 3}), '#');
        QVERIFY(window.choose({11, 4}, {"Place an object", "Bed"}));
        window.click({11, 4});
        QCOMPARE(window.session.selectedObject()->type, "bed");
        QVERIFY(window.choose({11, 4}, {"Remove bed1"}));
        QVERIFY(!window.session.selectedObject());

        QVERIFY(window.choose({1, 1}, {"This tile", "Make this tile", "Wall"}));
        QVERIFY(window.findChild<QWidget*>("errors")->isVisible());
    }

    void anOrderWithParametersHasAForm() {
        Window window(camp_);
        window.goTo(600, "ada");
        QVERIFY(window.choose({1, 1}, {"Set stock, radius or capacity…"}));
        auto* dialog = window.findChild<QDialog*>("order_dialog");
        auto* radius = dialog->findChild<QWidget*>("radius")->findChild<QAbstractSpinBox*>();
        QCOMPARE(radius->text(), "6");
        radius->setFocus();
        QTest::keyClick(radius, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(radius, "13");
        QTest::keyClick(radius, Qt::Key_Return);

        window.goTo(630, "ada");
        QCOMPARE(window.session.selectedAgent()->target, "tree@14,1");
    }

    void aRowOfTheLogLeadsToItsMoment() {
        Window window(camp_);
        window.bench().showDock("log");
        window.goTo(600, {});
        window.findChild<QDockWidget*>("log")->findChild<QLineEdit*>()->setText("ada idle");
        window.settle();
        auto* table = window.findChild<QTableView*>("log_table");
        QCOMPARE(column(*table->model(), 2).last(), "is idle: the goods are used up");
        const int rows = table->model()->rowCount();
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(rows - 1, 2)).center());
        window.settle();
        QCOMPARE(window.session.selection(), "ada");
        QCOMPARE(window.session.selectedAgent()->agent.status, "idle");
        QCOMPARE(window.session.selectedAgent()->agent.since, window.session.tick());
        QCOMPARE(table->model()->rowCount(), rows);

        // Its retries are left out, but for those who ask for every node.
        window.goTo(3000, {});
        window.findChild<QDockWidget*>("log")->findChild<QLineEdit*>()->setText("ada gives up");
        window.settle();
        QCOMPARE(table->model()->rowCount(), 1);
        window.findChild<QDockWidget*>("log")->findChild<QComboBox*>()->setCurrentIndex(2);
        window.settle();
        QVERIFY(table->model()->rowCount() > 2);
    }

    void aPinnedInspectorAndTheCameraStayWithTheirAgent() {
        Window window(camp_);
        window.goTo(0, "ada");
        window.key(Qt::Key_L, Qt::ControlModifier);
        window.findChild<QToolButton*>("pin")->click();
        window.goTo(60, {});
        const QPointF ada = window.map.toPixel(window.map.centreOf(window.session.selectedAgent()->agent));
        QVERIFY(QLineF(ada, QRectF(window.map.rect()).center()).length() < 1);

        window.goTo(600, "bo");
        const QListView* pinned = window.findChild<QDockWidget*>("pinned ada")->findChild<QListView*>();
        QCOMPARE(column(*pinned->model(), QueueModel::State), QStringList{"Gather at camp"});
    }

    void plotsCompareAgentsMoveTheCursorAndExport() {
        Window window(camp_);
        window.bench().showDock("plots");
        window.goTo(600, "bo");
        window.findChild<QToolButton*>("plot_keep")->click();
        window.goTo(600, "camp");
        PlotView& plot = *window.findChild<PlotView*>();
        const std::string csv = plot.shown().csv();
        QVERIFY2(csv.starts_with("tick,time,camp: wood,bo: hunger,"), csv.c_str());
        QVERIFY2(csv.find("600,1 09:00,14,96,94,92,96,98") != std::string::npos, csv.c_str());
        QVERIFY(!QImage::fromData(plot.toPng()).isNull());
        QWidget* canvas = plot.childAt(plot.rect().center());
        QTest::mouseClick(canvas, Qt::LeftButton, {}, QPoint(canvas->width() / 3, canvas->height() / 2));
        window.settle();
        QVERIFY(window.session.tick() > 100 && window.session.tick() < 500);
    }

    void commandsAreFoundByName() {
        Window window(camp_);
        window.key(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        auto* text = window.findChild<QWidget*>("command_search")->findChild<QLineEdit*>();
        QTest::keyClicks(text, "dark col");
        QTest::keyClick(text, Qt::Key_Return);
        QTRY_VERIFY(theme::isDark());
        window.bench().action("dark")->trigger();
        QVERIFY(!theme::isDark());
    }

    void aPausedPlotFollowsTheColours() {
        Window window(camp_);
        window.goTo(600, "ada");
        window.bench().showDock("plots");
        QVERIFY(window.settle());
        auto* plot = window.findChild<PlotView*>();
        for (int turn = 0; turn < 2; ++turn) {
            window.bench().action("dark")->trigger();
            QTRY_COMPARE(plot->grab().toImage().pixelColor(1, 1), QApplication::palette().color(QPalette::Base));
        }
    }

    void layoutsAndRecentFilesAreRemembered() {
        {
            Window first(camp_);
            first.findChild<QDockWidget*>("queue")->close();
            first.bench().setMode(Mode::Edit);
            QVERIFY(first.findChild<QDockWidget*>("agents")->isHidden());
            QVERIFY(first.close());
        }
        Window second("example:demo");
        QVERIFY(second.findChild<QDockWidget*>("queue")->isHidden());
        QVERIFY(second.findChild<QDockWidget*>("agents")->isVisible());
        second.bench().action("reset_layout")->trigger();
        QVERIFY(second.findChild<QDockWidget*>("queue")->isVisible());
        second.findChild<QMenu*>("recent")->actions().at(0)->trigger();
        second.settle();
        QCOMPARE(second.bench().file(), camp_);
    }

    void docksKeepTheirSizesInEachModeAndBetweenLaunches() {
        const auto sizesIn = [](Window& window, Mode mode) {
            window.bench().setMode(mode);
            window.settle();
            QStringList sizes;
            for (const QDockWidget* dock : window.findChildren<QDockWidget*>())
                if (isOnScreen(*dock))
                    sizes << QString("%1 %2x%3").arg(dock->objectName()).arg(dock->width()).arg(dock->height());
            sizes.sort();
            return sizes;
        };
        Window first(camp_);
        first.resizeDocks({first.findChild<QDockWidget*>("timeline")}, {330}, Qt::Vertical);
        const QStringList simulating = sizesIn(first, Mode::Simulate);
        const QStringList editing = sizesIn(first, Mode::Edit);
        QCOMPARE(sizesIn(first, Mode::Simulate), simulating);
        QCOMPARE(sizesIn(first, Mode::Edit), editing);
        first.close();
        Window second(camp_);
        QCOMPARE(sizesIn(second, Mode::Simulate), simulating);
        QCOMPARE(sizesIn(second, Mode::Edit), editing);
    }

    void aDroppedFileOpens() {
        Window window("example:demo");
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(camp_)});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &drop);
        QTRY_COMPARE(window.session.frame().scene.width, 16);
    }

    void everyBuiltInTypeAndGoodHasItsOwnPicture() {
        const Window window(camp_);
        const Looks& looks = window.session.info().looks;
        for (const auto& [type, look] : looks.types)
            QVERIFY2(art::names().contains(qt(art::iconOfType(looks, type))), type.c_str());
        for (const auto& [good, icon] : looks.goods)
            QVERIFY2(art::names().contains(qt(art::iconOfGood(looks, good))), good.c_str());
    }

    void theProgramTakesAScreenshotOrSaysWhyNot() {
        const QString picture = folder_.filePath("window.png");
        const auto run = [&](QStringList arguments) {
            QProcess program;
            program.start(test::programPath("reeve-editor"), arguments << "--screenshot" << picture);
            program.waitForFinished();
            return QString::number(program.exitCode()) + ' ' + program.readAllStandardError();
        };
        QVERIFY(run({camp_, "--at", "noon"}).contains(QRegularExpression("^2 [^$]*not a tick or a time")));
        QVERIFY(run({camp_, "--select", "zed"}).contains(QRegularExpression("^2 [^$]*no agent or object")));
        QVERIFY(run({camp_ + ".gone"}).contains(QRegularExpression("^2 [^$]*json.gone")));
        QVERIFY(!QFile::exists(picture));
        QVERIFY(run({camp_, "--at", "9:00", "--select", "ada"}).startsWith("0 "));
        QCOMPARE(QImage(picture).size(), QSize(1366, 768));
    }
};

REEVE_TEST(WindowTest)
#include "window_test.moc"
