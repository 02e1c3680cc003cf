#include "core/load/load.h"
#include "editor/canvas/graph_view.h"
#include "editor/canvas/map_view.h"
#include "editor/explaining/findings.h"
#include "editor/panels/plot_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoints.h"
#include "editor/stepping/timeline_view.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/time_axis.h"
#include "editor/widgets/words.h"
#include "tests/editor/window.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>

using namespace reeve;
using namespace reeve::editor;
using reeve::test::Window;

namespace {

/// What is on screen about one agent at one tick.
struct Sight {
    QStringList facts;
    std::map<std::string, double> needs;
};

Sight lookAt(Window& window, bool withPlaces) {
    Sight sight{window.rowsOf("agent_table") + window.rowsOf("queue_list")};
    for (const AgentView& agent : window.map.scene().agents) {
        const QPointF at = window.map.centreOf(agent);
        if (withPlaces)
            sight.facts << QString("%1 is drawn at %2, %3").arg(qt(agent.id)).arg(at.x()).arg(at.y());
        sight.facts << qt(agent.id) + " wears the badge " + statusText(agent);
    }
    if (const GraphView& graph = *window.findChild<GraphView*>("live_graph"); !graph.marks().lit.empty())
        sight.facts << qt("lit: " + graph.graph().name + '/' + graph.marks().lit);
    const PlotView& plot = *window.findChild<PlotView*>();
    for (std::size_t i = 0; i < plot.shown().lines.size(); ++i)
        if (const SeriesKey& key = plot.shown().lines[i].key; key.kind == SeriesKey::Kind::Need)
            sight.needs[key.name] = PlotLine{.points = plot.plotted(i)}.valueAt(window.session.tick()).value_or(-1);
    sight.facts.sort();
    return sight;
}

/// Lines are written with single quotes.
void write(const QString& path, QString lines, QIODevice::OpenMode mode = QIODevice::Truncate) {
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly | mode));
    file.write(lines.replace('\'', '"').toUtf8());
}

QString enter(int tick, const char* path, const char* agent = "ada") {
    return QString("{'tick': %1, 'event': 'enter', 'agent': '%2', 'path': '%3'}\n").arg(tick).arg(agent, path);
}

QString fewLines() {
    return enter(0, "chop/find") + enter(2, "chop/walk") + enter(9, "chop/find") +
           "{'tick': 12, 'event': 'end', 'agent': 'ada', 'result': 'fail', 'reason': 'no_tree'}\n" +
           enter(700, "nap/lie", "bo");
}

/// Two teams at five ticks a second. One rider runs out of meat at `failsAt`, and one is stopped after 4:00.
QString twoTeams(int failsAt = 300) {
    return "{'tick': 0, 'event': 'header', 'version': 1, 'tick_rate': 5}\n"
           "{'tick': 0, 'event': 'agent', 'agent': 'p1_cavalry_1303', 'team': 'blue', 'at': [2, 2]}\n"
           "{'tick': 0, 'event': 'agent', 'agent': 'p2_cavalry_1351', 'team': 'red', 'at': [12, 8]}\n"
           "{'tick': 0, 'event': 'object', 'object': 'oak', 'type': 'tree', 'team': 'gaia', 'at': [6, 6]}\n" +
           enter(0, "hunt/find", "p1_cavalry_1303") + enter(0, "patrol/walk", "p2_cavalry_1351") +
           QString("{'tick': %1, 'event': 'end', 'agent': 'p1_cavalry_1303', 'result': 'fail', 'reason': 'no_meat'}\n")
               .arg(failsAt) +
           "{'tick': 1200, 'event': 'end', 'agent': 'p2_cavalry_1351', 'result': 'success'}\n"
           "{'tick': 3000, 'event': 'move', 'agent': 'p2_cavalry_1351', 'at': [12, 9]}\n";
}

QString contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString(file.readAll()) : QString();
}

void clickRow(Window& window, const char* name, int row) {
    auto* view = window.findChild<QAbstractItemView*>(name);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(view->model()->index(row, 0)).center());
    window.settle();
}

void chooseTeam(Window& window, const QString& team) {
    auto* box = window.findChild<QComboBox*>("team");
    box->setCurrentIndex(box->findText(team));
    emit box->activated(box->currentIndex());
    window.settle();
}

void compareWith(Window& window, const QString& path) {
    window.bench().action("compare_recording")->trigger();
    auto* dialog = window.findChild<QFileDialog*>();
    emit dialog->fileSelected(path);
    delete dialog;
    window.settle();
}

void expectNoFirstProblem(Window& window) {
    window.bringUp("problems");
    auto* findings = window.bench().find<Findings>();
    QMenu menu;
    emit findings->rowMenu(&menu, findings->report()->problems.at(0));
    menu.findChild<QAction*>("expect")->trigger();
    window.settle();
}

} // namespace

class RecordingWindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString game_ = folder_.filePath("game.trace.jsonl");

    QString expected_ = folder_.filePath("game.expect.json");

private slots:
    void cleanup() {
        QSettings().clear();
        QFile::remove(expected_);
    }

    void everyExampleLooksAsItDoesLive() {
        constexpr std::size_t agentsSampled = 3;
        Window live("example:demo");
        Window recorded("example:demo");
        QStringList seen;
        std::size_t needsSeen = 0;
        for (const std::string& name : exampleNames()) {
            const QString trace = folder_.filePath(qt(name) + ".trace.jsonl");
            QCOMPARE(
                test::runReeve({"run", "example:" + name, "--ticks", "9000", "--trace", trace.toStdString()}).status,
                0);
            live.open("example:" + qt(name));
            recorded.open(trace);
            QVERIFY(live.session.info().simulated && !recorded.session.info().simulated);
            live.bringUp("plots");
            recorded.bringUp("plots");
            std::size_t turn = 0;
            // The last is in the past.
            for (const Tick tick : {3, 1777, 9000, 4002}) {
                live.goTo(tick, {});
                const std::vector<AgentView> agents = live.bench().map().scene().agents;
                QVERIFY(!agents.empty());
                for (std::size_t i = 0; i < agentsSampled; ++i) {
                    const std::string& id = agents[turn++ % agents.size()].id;
                    live.goTo(tick, id);
                    recorded.goTo(tick, id);
                    // A recording does not say who is on a seat.
                    const bool allStand =
                        std::ranges::none_of(agents, [](const AgentView& each) { return each.seat.has_value(); });
                    const Sight expected = lookAt(live, allStand);
                    const Sight found = lookAt(recorded, allStand);
                    const auto where = QString("%1, %2 at %3: ").arg(qt(name), qt(id)).arg(tick);
                    for (qsizetype at = 0; at < std::max(expected.facts.size(), found.facts.size()); ++at)
                        QCOMPARE(where + found.facts.value(at), where + expected.facts.value(at));
                    QVERIFY2(found.needs.size() == expected.needs.size(), qPrintable(where));
                    for (const auto& [need, level] : expected.needs)
                        QVERIFY2(level >= 0 && std::abs(found.needs.at(need) - level) < 0.02,
                                 qPrintable(where + qt(need)));
                    seen += expected.facts;
                    needsSeen += expected.needs.size();
                }
            }
        }
        QVERIFY(needsSeen > 0);
        for (const char* fact : {"is drawn at", "lit: gather/", "queue_list", "used up"})
            QVERIFY2(!seen.filter(fact).isEmpty(), fact);
    }

    void aFewLinesGiveATimelineAGraphAndAnAnswer() {
        write(game_, fewLines());
        Window window(game_);
        QCOMPARE(window.session.tick(), 700);
        window.goTo(700, "ada");
        window.bringUp("timeline");
        QCOMPARE(dynamic_cast<TimelineView&>(*window.findChild<QWidget*>("timeline_view")).shown().lanes.size(), 2U);
        QCOMPARE(window.findChild<GraphView*>("live_graph")->graph().nodes.size(), 2U);
        QCOMPARE(window.label("why_text"), "ada has been idle since tick 12: no tree.");
        QVERIFY(window.label("why_no_fix").contains("unavailable"));
        QCOMPARE(window.rowsOf("agent_table")[0].section(" | ", -1), "688");
        window.bringUp("plots");
        QVERIFY(window.findChild<PlotView*>()->shown().emptyText.contains("“need”"));
        window.bringUp("problems");
        QCOMPARE(window.rowsOf("problems_table").size(), 1);
        QVERIFY(window.rowsOf("problems_table")[0].contains("| tick 12 | 688 ticks | ada could not chop: no tree."));

        window.bench().find<Breakpoints>()->toggle({.kind = "node", .state = "chop", .node = "walk"});
        window.bench().action("run_back")->trigger();
        window.settle();
        QCOMPARE(window.session.tick(), 2);
    }

    void aClickOnAnIdleSpellExplainsIt() {
        write(game_, twoTeams());
        Window window(game_);
        window.bringUp("plots");
        QCOMPARE(window.findChild<PlotView*>()->shown().lines.at(0).label, "losing work");
        window.bringUp("spells");
        QCOMPARE(window.rowsOf("spell_table").size(), 2);
        QCOMPARE(window.rowsOf("spell_table")[0], "spell_table | p1_cavalry_1303 | 9 min | 1:00 | no meat");
        clickRow(window, "spell_table", 0);
        QCOMPARE(window.label("why_text"), "p1_cavalry_1303 has been idle since 1:00: no meat.");
        clickRow(window, "spell_table", 1);
        QVERIFY(window.label("why_text").startsWith("p2_cavalry_1351 has been idle since 4:00"));
        QCOMPARE(window.findChild<GraphView*>("live_graph")->graph().name, "patrol");
        QVERIFY(window.label("breadcrumb").contains("ran last"));

        for (const char* name : {"spell_table", "agent_table"}) {
            auto* view = window.findChild<QAbstractItemView*>(name);
            const QModelIndex id = view->model()->index(0, 0);
            QVERIFY2(view->visualRect(id).width() >= view->sizeHintForIndex(id).width(), name);
        }
    }

    void aSimulationHasIdleSpellsToo() {
        Window window("example:demo");
        window.goTo(9000, {});
        window.bringUp("spells");
        const IdleSpell longest = window.bench().find<Findings>()->report()->spells.at(0);
        clickRow(window, "spell_table", 0);
        QCOMPARE(window.session.tick(), longest.seenAt);
        QCOMPARE(window.session.selectedAgent()->agent.reason, longest.reason);
        QVERIFY(!window.findChild<QComboBox*>("team")->isVisible());
    }

    void anAxisHasRoundTimesOfItsClock() {
        const Clock seconds{.kind = Clock::Kind::Seconds, .tickRate = 2.5};
        QCOMPARE(TimeAxis(seconds, 100).step(), 150);
        QCOMPARE(TimeAxis(seconds, 2).label(949 * 2.5), "15:49");
        QVERIFY(TimeAxis(seconds, 1).countsTicks());
        QCOMPARE(TimeAxis({.kind = Clock::Kind::Ticks}, 130).step(), 200);
        const TimeAxis days({}, 3000);
        QCOMPARE(days.label(days.origin() + 3 * days.step()), "18:00");
        QCOMPARE(days.label(days.origin() + 4 * days.step()), "Day 2");
    }

    void aTeamHasItsColourAndNarrowsTheWindow() {
        write(game_, twoTeams());
        write(expected_, "[{'no_problem': 'no_meat'}]");
        Window window(game_);
        QCOMPARE(window.label("recording_span"), "Recording, 0:00 to 10:00");
        QCOMPARE(window.session.info().teams, (std::vector<std::string>{"blue", "red"}));
        const auto isOnMap = [&](int team) {
            const QImage picture = window.map.grab().toImage();
            for (int y = 0; y < picture.height(); ++y)
                for (int x = 0; x < picture.width(); ++x)
                    if (picture.pixel(x, y) == theme::teamColour(team).rgb())
                        return true;
            return false;
        };
        QVERIFY(isOnMap(0) && isOnMap(1) && !isOnMap(2));
        window.bringUp("expectations");
        QVERIFY(window.rowsOf("expectation_list").at(0).contains("✗"));

        chooseTeam(window, "red");
        QVERIFY(!isOnMap(0) && isOnMap(1));
        QVERIFY(window.rowsOf("expectation_list").at(0).contains("✓"));
        QCOMPARE(dynamic_cast<TimelineView&>(*window.findChild<QWidget*>("timeline_view")).shown().laneCount, 1);
        for (const auto& [dock, view] :
             {std::pair("agents", "agent_table"), {"spells", "spell_table"}, {"problems", "problems_table"}}) {
            window.bringUp(dock);
            QCOMPARE(window.rowsOf(view).size(), 1);
            QVERIFY2(window.rowsOf(view)[0].contains("p2_cavalry_1351"), view);
        }
        window.open(game_);
        QCOMPARE(window.findChild<QComboBox*>("team")->currentIndex(), 0);
        QCOMPARE(window.rowsOf("agent_table").size(), 2);
    }

    void aBaselineSaysWhereTwoRecordingsPart() {
        write(game_, twoTeams());
        Window window(game_);
        window.bringUp("what_if");
        window.bench().action("pin_baseline")->trigger();
        window.settle();
        QVERIFY(!window.rowsOf("baseline_table").isEmpty() && window.label("parting").isEmpty());

        // The game is mended a little, and writes over its recording.
        write(game_, twoTeams(1100));
        auto* go = window.findChild<QPushButton*>("go_to_parting");
        QTRY_COMPARE(go->text(), "They part at 1:00, tick 300");
        QVERIFY(window.label("parting").startsWith("Only in the baseline:\n• p1_cavalry_1303"));
        const QStringList rows = window.rowsOf("baseline_table");
        go->click();
        window.settle();
        QCOMPARE(window.session.tick(), 300);
        QCOMPARE(window.rowsOf("baseline_table"), rows);

        const QString other = folder_.filePath("other.trace.jsonl");
        write(other, twoTeams(500));
        compareWith(window, other);
        QCOMPARE(go->text(), "They part at 1:40, tick 500");
        compareWith(window, folder_.filePath("missing.trace.jsonl"));
        QVERIFY(window.findChild<QWidget*>("errors")->isVisible() && go->isVisible());
        chooseTeam(window, "red");
        QVERIFY(!go->isVisible());
    }

    void expectationsAreKeptInTheFileBesideTheRecording() {
        write(game_, twoTeams());
        Window window(game_);
        expectNoFirstProblem(window);
        QCOMPARE(window.rowsOf("expectation_list").size(), 1);
        QVERIFY(window.rowsOf("expectation_list")[0].contains("✗"));
        QCOMPARE(test::runReeve({"test", game_.toStdString()}).status, 1);
        // Mended, the game no longer names the reason.
        write(game_, twoTeams().replace("'fail', 'reason': 'no_meat'", "'success'"));
        QTRY_VERIFY(window.rowsOf("expectation_list").value(0).contains("✓"));
        QCOMPARE(test::runReeve({"test", game_.toStdString()}).status, 0);

        write(game_, twoTeams());
        write(expected_, "[\n  // Nobody may die.\n  {'never':   'dead'}\n]\n");
        window.open(game_);
        expectNoFirstProblem(window);
        QCOMPARE(window.rowsOf("expectation_list").size(), 2);
        QVERIFY(contentsOf(expected_).contains("// Nobody may die.\n  {\"never\":   \"dead\"}"));
        clickRow(window, "expectation_list", 1);
        window.findChild<QListWidget*>("expectation_list")->parentWidget()->findChild<QToolButton*>("remove")->click();
        window.settle();
        QCOMPARE(window.rowsOf("expectation_list").size(), 1);
        QVERIFY(!contentsOf(expected_).contains("no_meat"));

        write(expected_, "{'expect': [oops");
        QTRY_VERIFY(window.rowsOf("expectation_list").isEmpty());
        expectNoFirstProblem(window);
        QCOMPARE(contentsOf(expected_), "{\"expect\": [oops");
        QVERIFY(window.findChild<QWidget*>("errors")->isVisible());
    }

    void whatARecordingCannotDoIsOffUntilAScenarioOpens() {
        write(game_, fewLines());
        Window window("example:demo");
        window.bench().setMode(Mode::Edit);
        window.open(game_);
        QVERIFY(window.bench().mode() == Mode::Simulate && window.windowTitle().startsWith("game.trace.jsonl"));
        const QStringList ids{"mode_edit", "save", "overlay_reach", "save_bug_report", "reload"};
        for (const QString& id : ids)
            QVERIFY2(!window.bench().action(id)->isEnabled(), qPrintable(id));
        window.open("example:demo");
        for (const QString& id : ids)
            QVERIFY2(window.bench().action(id)->isEnabled(), qPrintable(id));
        QVERIFY(window.session.info().simulated && window.label("recording_span").isEmpty());
    }

    void aFileThatIsNoRecordingLeavesTheScenarioOpen() {
        write(game_, "{'event': 'header', 'version': 9}\n");
        Window window("example:demo");
        window.open(game_);
        QVERIFY(
            window.findChild<QWidget*>("errors")->findChild<QPlainTextEdit*>()->toPlainText().contains("version 9"));
        QCOMPARE(window.bench().file(), "example:demo");
        QVERIFY(window.session.info().simulated && window.bench().action("mode_edit")->isEnabled());
    }

    void followsTheGameUntilTheCursorIsMovedOrABreakpointIsMet() {
        write(game_, "");
        Window window(game_);
        QAction* follow = window.bench().action("follow_recording");
        QVERIFY(window.label("recording_span").contains("waiting"));
        write(game_, fewLines() + "{'tick': 710, 'event': 'move', 'ag", QIODevice::Append);
        QTRY_COMPARE(window.session.tick(), 700);
        write(game_, "ent': 'bo', 'at': [9, 4]}\n", QIODevice::Append);
        QTRY_COMPARE(window.session.tick(), 710);
        QTRY_COMPARE(window.bench().map().scene().agents.size(), 1U);

        window.goTo(5, "ada");
        QVERIFY(!follow->isChecked());
        write(game_, "oops\n" + enter(720, "nap/rise", "bo"), QIODevice::Append);
        QTRY_COMPARE(window.label("recording_span"), "Recording, ticks 0 to 720");
        window.settle();
        QCOMPARE(window.session.tick(), 5);
        window.findChild<QToolButton*>("recording_remarks")->click();
        QVERIFY(window.findChild<QWidget*>("errors")->findChild<QPlainTextEdit*>()->toPlainText().contains(
            ":7:1: skipped"));

        follow->trigger();
        window.settle();
        QCOMPARE(window.session.tick(), 720);
        window.bench().find<Breakpoints>()->toggle({.kind = "node", .state = "nap", .node = "lie"});
        write(game_, enter(730, "nap/lie", "bo") + enter(740, "nap/rise", "bo"), QIODevice::Append);
        QTRY_COMPARE(window.session.selection(), "bo");
        QCOMPARE(window.session.tick(), 730);
        QVERIFY(!follow->isChecked());
    }

    void aGameThatStartsAgainIsReadAgain() {
        write(game_, fewLines());
        Window window(game_);
        write(game_, enter(3, "swim/dive", "cy"));
        QTRY_COMPARE(window.rowsOf("agent_table").size(), 1);
        write(game_, enter(40, "swim/rise", "cy"), QIODevice::Append);
        QTRY_COMPARE(window.session.tick(), 40);
        write(game_, "no recording\n");
        QTRY_VERIFY(window.findChild<QWidget*>("errors")->isVisible());
        write(game_, fewLines());
        QTRY_COMPARE(window.session.tick(), 700);
        QVERIFY(!window.findChild<QWidget*>("errors")->isVisible());
    }
};

REEVE_TEST(RecordingWindowTest)
#include "recording_window_test.moc"
