#include "core/base/json.h"
#include "core/edit/json_text.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "editor/authoring/given_orders.h"
#include "editor/canvas/graph_view.h"
#include "editor/document/document.h"
#include "editor/session/session.h"
#include "editor/shell/panel_menus.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoints.h"
#include "editor/stepping/timeline_view.h"
#include "editor/window/main_window.h"
#include "tests/support/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QAbstractItemModelTester>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QSettings>
#include <QSpinBox>
#include <QStatusBar>
#include <QTemporaryDir>
#include <QTest>
#include <QTimer>

using namespace reeve;
using namespace reeve::editor;
using namespace reeve::test;

namespace {

constexpr Tick late = 4000;

/// ada fells the only tree, bo starves, and cy dithers.
Value hamlet() {
    return scene("c.a.....T .b.y.....",
                 "'rules': {'states': {'dither': {'start': 'hem', 'nodes': {"
                 "  'hem': {'do': 'wait', 'ticks': 7, 'success': 'haw'}, 'haw': {'do': 'wait', 'ticks': 7, 'success': "
                 "'hem'}}}}},"
                 "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],"
                 "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'},"
                 "  {'id': 'bo', 'type': 'colonist', 'at': '@b', 'needs': {'hunger': 8}, 'health': 20},"
                 "  {'id': 'cy', 'type': 'villager', 'at': '@y'}],"
                 "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}, {'tick': 50, 'do': 'start', 'agent': "
                 "'cy', 'state': 'dither'}]");
}

/// The ticks, after the first, at which something about a straight run becomes true.
std::vector<Tick> whenever(const std::function<bool(TestRun&)>& holds) {
    std::vector<Tick> ticks;
    TestRun run(hamlet());
    bool held = holds(run);
    for (Tick tick = 1; tick < late; ++tick)
        if (!std::exchange(held, holds(run.to(tick))) && held)
            ticks.push_back(tick);
    return ticks;
}

std::vector<Tick> whenAt(const std::string& node) {
    return whenever([&](TestRun& run) {
        const auto stack = run.sim().stack(run.agent("ada"));
        const Rules& rules = run.sim().rules;
        return !stack.empty() && stack[0] == rules.findNode(rules.states.find("gather"), node);
    });
}

std::vector<Tick> whenStatus(const std::string& agent, const std::string& status) {
    return whenever([&](TestRun& run) { return run.status(agent).starts_with(status); });
}

/// The window, used as a person would.
class Stepper {
public:
    explicit Stepper(const QString& path) {
        QObject::connect(&bench, &Workbench::errorsShown,
                         [this](const Diagnostics& shown) { errors.push_back(describe(shown)); });
        window.resize(1366, 768);
        window.show();
        window.activateWindow();
        bench.open(path);
        settle();
        session.setSpeed(0);
    }

    void settle() {
        // An edit starts its reload from a timer.
        QCoreApplication::processEvents();
        QVERIFY(window.settle(20000));
    }

    Tick press(const QString& keys) {
        window.activateWindow();
        QCoreApplication::processEvents();
        QTest::keySequence(&window, QKeySequence(keys));
        settle();
        return session.tick();
    }

    void seek(Tick tick) {
        session.seek(tick);
        settle();
    }

    void give(const std::string& order) {
        session.give({json(order)});
        settle();
    }

    void choose(const QString& text) {
        const QList<QAction*> actions = menu.findChildren<QAction*>();
        const auto found = std::ranges::find(actions, text, &QAction::text);
        QVERIFY2(found != actions.end(), qPrintable(text));
        (*found)->trigger();
        settle();
    }

    template <class Widget>
    Widget* widget(const char* name) {
        return window.findChild<Widget*>(name);
    }

    QDialog* form() { return widget<QDialog>("breakpoint_form"); }

    void accept() {
        form()->accept();
        settle();
    }

    std::uint64_t hash() {
        std::uint64_t hash = 0;
        session.ask(
            &window, {}, [](RunSource& source, Progress&) { return source.simulation()->hash(); },
            [&](std::uint64_t found) { hash = found; });
        settle();
        return hash;
    }

    QString cell(const char* table, const QString& label, int column) {
        const QAbstractItemModel* model = widget<QAbstractItemView>(table)->model();
        for (int row = 0; row < model->rowCount(); ++row)
            if (model->index(row, 0).data().toString().trimmed() == label)
                return model->index(row, column).data().toString();
        return "no such row";
    }

    void saveBugReport(const QString& path) {
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
                static_cast<QDialog*>(dialog)->accept();
            }
        });
        timer.start(20);
        bench.action("save_bug_report")->trigger();
        settle();
    }

    std::vector<std::string> errors;
    MainWindow window;
    Workbench& bench = window.bench();
    Session& session = bench.session();
    PanelMenus& menus = *bench.find<PanelMenus>();
    Breakpoints& breakpoints = *bench.find<Breakpoints>();
    QMenu menu;
};

struct Case {
    std::function<void(Stepper&)> set;
    std::function<std::vector<Tick>()> hits;
};

void onGather(Stepper& desk, const std::string& node, const std::string& edgeTo, const QString& choice) {
    const Graph& graph = desk.session.info().graphs.at("gather");
    const auto edge = std::ranges::find_if(
        graph.edges, [&](const GraphEdge& each) { return each.from == node && each.to == edgeTo; });
    emit desk.menus.graphMenu(&desk.menu, "ada", graph, edgeTo.empty() ? node : "",
                              edgeTo.empty() ? -1 : static_cast<int>(edge - graph.edges.begin()));
    desk.choose(choice);
}

void onAgent(Stepper& desk, const std::string& agent, const QString& choice) {
    desk.bench.fillMapMenu(desk.menu, {.onMap = true, .agent = agent});
    desk.choose(choice);
}

/// Each is set from where its subject is shown.
std::map<std::string, Case> cases() {
    std::map<std::string, Case> all;
    all["node"] = {
        [](Stepper& desk) { onGather(desk, "gather_resource", "", "ada enters “gather resource” in gather"); },
        [] { return whenAt("gather_resource"); }};
    all["edge"] = {[](Stepper& desk) {
                       onGather(desk, "gather_resource", "deliver_resource",
                                "anyone goes from “gather resource” to “deliver resource” (load_full) in gather");
                   },
                   [] { return whenAt("deliver_resource"); }};
    all["start"] = {[](Stepper& desk) { onAgent(desk, "cy", "cy starts a state"); }, [] { return std::vector{51}; }};
    all["idle"] = {[](Stepper& desk) { onAgent(desk, "ada", "ada goes idle"); },
                   [] { return whenStatus("ada", "idle"); }};
    all["stuck"] = {[](Stepper& desk) { onAgent(desk, "cy", "cy gets stuck"); },
                    [] { return whenStatus("cy", "stuck"); }};
    all["failure"] = {[](Stepper& desk) { onAgent(desk, "ada", "ada fails"); },
                      [] { return TestRun(hamlet(), late - 1).ticksOf(EventKind::Failed, "ada"); }};
    all["death"] = {[](Stepper& desk) {
                        emit desk.menus.agentMenu(&desk.menu, "bo");
                        desk.choose("bo dies");
                    },
                    [] { return whenStatus("bo", "dead"); }};
    all["need"] = {[](Stepper& desk) {
                       emit desk.menus.plotMenu(&desk.menu, {SeriesKey::Kind::Need, "bo", "thirst"}, 91.2);
                       desk.choose("bo's thirst falls to 91");
                   },
                   [] { return std::vector{900}; }};
    all["stock"] = {[](Stepper& desk) {
                        desk.bench.fillMapMenu(desk.menu, {.onMap = true, .object = "camp"});
                        desk.choose("its stock reaches a level…");
                        desk.form()->findChild<QDoubleSpinBox*>("level")->setValue(25);
                        desk.accept();
                    },
                    [] { return whenever([](TestRun& run) { return run.has("camp", "wood") >= 25; }); }};
    all["waiting"] = {[](Stepper& desk) {
                          emit desk.menus.queueMenu(&desk.menu, "bo", {.state = "eat"});
                          desk.choose("bo keeps eat waiting for 1 h");
                      },
                      [] { return std::vector{ticksPerHour}; }};
    return all;
}

std::uint64_t hashOf(Value file, const std::string& moreOrders, Tick tick) {
    const Value more = json(moreOrders);
    for (const Value& order : more.items())
        insertAt(file, {"orders"}, order);
    return TestRun(file, tick).simulation().hash();
}

} // namespace

class SteppingTest : public QObject {
    Q_OBJECT

    QString write(const char* name, const std::string& text) {
        const QString path = folder_.filePath(name);
        [&] { QVERIFY(writeAtomically(path.toStdString(), text).has_value()); }();
        return path;
    }

    QTemporaryDir folder_;
    QString file_;

private slots:
    void init() {
        QSettings().clear();
        file_ = write("colony.reeve.json", scenarioText(hamlet()));
    }

    void eachKindOfBreakpointStopsBothWays_data() {
        QTest::addColumn<QString>("kind");
        for (const BreakpointKind& kind : breakpointKinds())
            QTest::newRow(kind.name.c_str()) << QString::fromStdString(kind.name);
    }

    void eachKindOfBreakpointStopsBothWays() {
        QFETCH(QString, kind);
        const Case it = cases().at(kind.toStdString());
        const std::vector<Tick> hits = it.hits();
        QVERIFY(!hits.empty());
        Stepper desk(file_);
        it.set(desk);
        QCOMPARE(desk.breakpoints.all().size(), 1U);
        QCOMPARE(desk.breakpoints.all().front().kind, kind.toStdString());
        for (const Tick hit : hits)
            QCOMPARE(desk.press("F5"), hit);
        QVERIFY(desk.window.statusBar()->currentMessage().startsWith("Breakpoint: "));
        desk.seek(late);
        for (const Tick hit : std::views::reverse(hits))
            QCOMPARE(desk.press("Ctrl+F5"), hit);
        QCOMPARE(desk.press("Ctrl+F5"), 0);
    }

    void passingOverTheKindEdgeNarrowsNothing() {
        Stepper desk(file_);
        desk.press("Ctrl+F9");
        auto* box = desk.form()->findChild<QComboBox*>("kind");
        for (const char* kind : {"edge", "failure"})
            box->setCurrentIndex(box->findData(kind));
        desk.accept();
        QCOMPARE(desk.breakpoints.all().at(0).state + desk.breakpoints.all().at(0).node, "");
    }

    void theFormSetsAHitCountAndThePanelDisablesIt() {
        Stepper desk(file_);
        const QAbstractItemModelTester tester(desk.widget<QAbstractItemView>("breakpoint_list")->model());
        desk.press("Ctrl+F9");
        for (const auto& [name, value] :
             {std::pair("kind", "node"), {"state", "gather"}, {"node", "deliver_resource"}}) {
            auto* box = desk.form()->findChild<QComboBox*>(name);
            box->setCurrentIndex(box->findData(value));
        }
        desk.form()->findChild<QSpinBox*>("from_hit")->setValue(3);
        desk.accept();
        const std::vector<Tick> hits = whenAt("deliver_resource");
        desk.session.setSpeed(256);
        QCOMPARE(desk.press("F5"), hits[2]);
        QCOMPARE(desk.session.selection(), "ada");
        QCOMPARE(desk.press("F5"), hits[3]);
        QCOMPARE(desk.press("Ctrl+F5"), hits[2]);
        QCOMPARE(desk.press("Ctrl+F5"), 0);

        desk.seek(late);
        tester.model()->setData(tester.model()->index(0, 0), Qt::Unchecked, Qt::CheckStateRole);
        QCOMPARE(desk.press("Ctrl+F5"), 0);
    }

    void breakpointsAreKeptForEachFile() {
        {
            Stepper desk(file_);
            desk.session.select("ada");
            desk.seek(whenAt("gather_resource").front());
            desk.press("F9");
        }
        Stepper desk(file_);
        QCOMPARE(desk.press("F5"), whenAt("gather_resource").front());
        desk.bench.open(write("other.reeve.json", scenarioText(hamlet())));
        desk.settle();
        QVERIFY(desk.breakpoints.all().empty());
        desk.bench.open(file_);
        desk.settle();
        QCOMPARE(desk.breakpoints.all().size(), 1U);
    }

    void stepsGoByNodeStateAndIdleSpell() {
        Stepper desk(file_);
        desk.session.select("ada");
        const Tick gathers = whenAt("gather_resource").front();
        const Tick delivers = whenAt("deliver_resource").front();
        desk.seek(gathers + 5);
        QCOMPARE(desk.press("Ctrl+Right"), delivers);
        QCOMPARE(desk.press("Ctrl+Left"), gathers);
        const Tick idles = whenStatus("ada", "idle").front();
        QCOMPARE(desk.press("Alt+Right"), idles);
        QCOMPARE(desk.press("Alt+Right"), idles);
        QCOMPARE(desk.window.statusBar()->currentMessage(), "ada has no later idle spell within a week.");
        QVERIFY(desk.session.frame().reached < 2 * late);
        QCOMPARE(desk.press("Ctrl+Shift+Right"), TestRun(hamlet(), late).ticksOf(EventKind::Start, "ada").at(1));
        QCOMPARE(desk.press("Alt+Left"), idles);
        QCOMPARE(desk.press("Ctrl+Shift+Left"), 1);
    }

    void aTypedTimeIsGoneTo() {
        Stepper desk(file_);
        const std::pair<const char*, Tick> typed[] = {
            {"9:30", 900},    {"+50", 950},    {"-1:00", 350}, {"Day 2 08:00", 14400},
            {"07:00", 13800}, {"soon", 13800}, {"77", 77},     {"07:00", 13800}};
        for (const auto& [text, tick] : typed) {
            desk.press("Ctrl+T");
            QTest::keyClicks(QApplication::focusWidget(), text);
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
            desk.settle();
            QCOMPARE(desk.session.tick(), tick);
        }
    }

    void theTimelineIsDraggedAndZoomed() {
        Stepper desk(file_);
        desk.bench.showDock("timeline");
        desk.seek(2000);
        auto* view = dynamic_cast<TimelineView*>(desk.widget<QWidget>("timeline_view"));
        const Tick idles = whenStatus("ada", "idle").front();
        QCOMPARE(view->shown().lanes.size(), 3U);
        const LaneSpan last = view->shown().lanes[0].spans.back();
        QCOMPARE(last.status + ' ' + last.name, "idle depleted");
        QCOMPARE(last.from, idles);
        QCOMPARE(last.to, 2001);

        view->zoom(1e6);
        QVERIFY(view->ticksShown() < 20);
        const auto at = [&](Tick tick) { return QPoint(static_cast<int>(view->xOf(tick + 0.5)), view->yOf(2) + 8); };
        QTest::mousePress(view->viewport(), Qt::LeftButton, {}, at(1999));
        QTest::mouseMove(view->viewport(), at(1997));
        QTest::mouseRelease(view->viewport(), Qt::LeftButton, {}, at(1997));
        desk.settle();
        QCOMPARE(desk.session.tick(), 1997);
        QCOMPARE(desk.session.selection(), "cy");
        view->zoom(1e-9);
        QCOMPARE(view->ticksShown(), 7.0 * ticksPerDay);
    }

    void anOrderIsUndoneRedoneAndKept() {
        Stepper desk(file_);
        const QAbstractItemModelTester tester(desk.widget<QAbstractItemView>("given_orders")->model());
        const std::uint64_t without = hashOf(hamlet(), "[]", 600);
        const std::uint64_t with = hashOf(hamlet(), "[{'tick': 300, 'do': 'stop', 'agent': 'ada'}]", 600);
        QVERIFY(with != without);
        desk.seek(300);
        desk.give("{'do': 'stop', 'agent': 'ada'}");
        desk.give("{'do': 'stop', 'agent': 'nobody'}");
        QCOMPARE(tester.model()->rowCount(), 1);
        desk.seek(600);
        QCOMPARE(desk.hash(), with);
        QCOMPARE(desk.press("Ctrl+Z"), 600);
        QCOMPARE(desk.hash(), without);
        desk.seek(300);
        desk.press("Ctrl+Shift+Z");
        QCOMPARE(desk.session.tick(), 300);
        desk.seek(600);
        QCOMPARE(desk.hash(), with);

        const Document& document = *desk.bench.find<Document>();
        desk.bench.action("keep_orders")->trigger();
        desk.settle();
        QCOMPARE(toJson(document.root()["orders"].items().back()),
                 toJson(json("{'tick': 300, 'do': 'stop', 'agent': 'ada'}")));
        QCOMPARE(tester.model()->rowCount(), 0);
        QCOMPARE(desk.hash(), with);
        desk.press("Ctrl+Z");
        QVERIFY(!document.isModified());
        QCOMPARE(desk.hash(), with);
        desk.press("Ctrl+Z");
        QCOMPARE(desk.hash(), without);
    }

    void theBaselineIsComparedAndOutlivesAReload() {
        Stepper desk(file_);
        const QAbstractItemModelTester tester(desk.widget<QAbstractItemView>("baseline_table")->model());
        desk.bench.showDock("what_if");
        desk.give("{'do': 'set', 'agent': 'bo', 'needs': {'hunger': 100}}");
        desk.press("Ctrl+Shift+B");
        desk.seek(3600);
        QCOMPARE(desk.cell("baseline_table", "deaths", 3), "better −1");
        QCOMPARE(desk.cell("baseline_table", "health", 1), "0.0");
        QCOMPARE(desk.cell("baseline_table", "health", 2), "20.0");

        desk.bench.find<Document>()->edit("Shrink", [](Value& root) { setAt(root, {"objects", 0, "radius"}, 2); });
        desk.settle();
        QCOMPARE(desk.cell("baseline_table", "wood", 1), "200.0");
        QCOMPARE(desk.cell("baseline_table", "wood", 2), "0.0");
        QCOMPARE(desk.cell("baseline_table", "deaths", 3), "better −1");
        desk.bench.find<Document>()->undoStack().setClean();
    }

    void aRuleFileIsReloadedToTheCursor() {
        const auto rules = [](int load) {
            return toJson(json("{'types': {'villager': {'load': " + std::to_string(load) + "}}}"));
        };
        const auto expected = [](int load) {
            Value file = hamlet();
            setAt(file, {"rules", "types", "villager", "load"}, load);
            return hashOf(file, "[{'tick': 300, 'do': 'stop', 'agent': 'ada'}]", 500);
        };
        write("rules.json", rules(4));
        Stepper desk(write("includes.reeve.json", scenarioText(hamlet().set("include", Value::array({"rules.json"})))));
        desk.seek(300);
        desk.give("{'do': 'stop', 'agent': 'ada'}");
        desk.seek(500);
        QCOMPARE(desk.hash(), expected(4));
        write("rules.json", rules(7));
        QTRY_COMPARE(desk.hash(), expected(7));

        write("rules.json", "{ oops");
        QTRY_VERIFY(!desk.errors.empty());
        QVERIFY(desk.errors.back().find("rules.json:1:3") != std::string::npos);
        QCOMPARE(desk.hash(), expected(7));
        write("rules.json", rules(4));
        QTRY_COMPARE(desk.hash(), expected(4));
    }

    void aCancelledReloadLeavesTheOldRunAndSaysSo() {
        Stepper desk(file_);
        desk.seek(500);
        const std::uint64_t before = desk.hash();
        Value changed = hamlet();
        setAt(changed, {"objects", 0, "radius"}, 2);
        // The worker is held up, so that the cancel comes in time.
        std::atomic<bool> held = true;
        desk.session.ask(
            &desk.window, {}, [&](RunSource&, Progress&) { held.wait(true); }, [] {});
        desk.bench.runScenario(file_, scenarioText(changed), true);
        desk.session.cancelBusy();
        held = false;
        held.notify_all();
        QCOMPARE(desk.hash(), before);
        QCOMPARE(desk.errors.size(), 1U);
        desk.press("Ctrl+R");
        QCOMPARE(desk.hash(), hashOf(changed, "[]", 500));
    }

    void aBugReportShowsTheSameMomentElsewhere() {
        const QString report = folder_.filePath("bug.reeve.json");
        const QString rules = write("shared.json", toJson(json("{'types': {'villager': {'load': 3}}}")));
        std::uint64_t hash = 0;
        {
            Stepper desk(
                write("mine.reeve.json", scenarioText(hamlet().set("include", Value::array({"shared.json"})))));
            desk.seek(300);
            desk.give("{'do': 'stop', 'agent': 'ada'}");
            onAgent(desk, "bo", "bo dies");
            desk.session.select("cy");
            desk.seek(777);
            hash = desk.hash();
            desk.saveBugReport(report);
        }
        QVERIFY(QFile::remove(rules));
        QSettings().clear();
        Stepper desk(report);
        QCOMPARE(desk.session.tick(), 777);
        QCOMPARE(desk.hash(), hash);
        QCOMPARE(desk.session.selection(), "cy");
        QVERIFY(desk.breakpoints.has({.kind = "death", .agent = "bo"}));
        QVERIFY(desk.errors.empty());

        Value edited = parseJson(readText(report.toStdString()).value_or("")).value_or(Value());
        const Value run =
            parseJson(runReeve({"run", report.toStdString(), "--ticks", "777", "--json"}).out).value_or(Value());
        QCOMPARE(run["hash"].text(), edited["meta"]["bug_report"]["hash"].text());
        setAt(edited, {"rules", "types", "villager", "load"}, 5);
        desk.bench.open(write("edited.reeve.json", scenarioText(edited)));
        desk.settle();
        QCOMPARE(desk.errors.size(), 1U);
        QVERIFY(desk.errors.front().starts_with("At tick 777 the hash is"));
    }
};

REEVE_TEST(SteppingTest)
#include "stepping_test.moc"

#include <ranges>
