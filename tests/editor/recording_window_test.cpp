#include "core/load/load.h"
#include "editor/canvas/graph_view.h"
#include "editor/canvas/map_view.h"
#include "editor/panels/plot_view.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/stepping/breakpoints.h"
#include "editor/stepping/timeline_view.h"
#include "editor/widgets/words.h"
#include "tests/editor/window.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QAbstractItemView>
#include <QAction>
#include <QLabel>
#include <QPlainTextEdit>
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

Sight lookAt(Window& window) {
    Sight sight{window.rowsOf("agent_table") + window.rowsOf("queue_list")};
    for (const AgentView& agent : window.map.scene().agents) {
        const QPointF at = window.map.centreOf(agent);
        sight.facts << QString("%1 is drawn at %2, %3").arg(qt(agent.id)).arg(at.x()).arg(at.y());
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

} // namespace

class RecordingWindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString game_ = folder_.filePath("game.trace.jsonl");

private slots:
    void cleanup() { QSettings().clear(); }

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
            QVERIFY(live.session.info().live && !recorded.session.info().live);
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
                    const Sight expected = lookAt(live);
                    const Sight found = lookAt(recorded);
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

    void whatARecordingCannotDoIsOffUntilAScenarioOpens() {
        write(game_, fewLines());
        Window window("example:demo");
        window.bench().setMode(Mode::Edit);
        window.open(game_);
        QVERIFY(window.bench().mode() == Mode::Simulate && window.windowTitle().startsWith("game.trace.jsonl"));
        const QStringList ids{"mode_edit", "save", "overlay_reach", "pin_baseline", "save_bug_report", "reload"};
        for (const QString& id : ids)
            QVERIFY2(!window.bench().action(id)->isEnabled(), qPrintable(id));
        window.open("example:demo");
        for (const QString& id : ids)
            QVERIFY2(window.bench().action(id)->isEnabled(), qPrintable(id));
        QVERIFY(window.session.info().live && window.label("recording_span").isEmpty());
    }

    void aFileThatIsNoRecordingLeavesTheScenarioOpen() {
        write(game_, "{'event': 'header', 'version': 9}\n");
        Window window("example:demo");
        window.open(game_);
        QVERIFY(
            window.findChild<QWidget*>("errors")->findChild<QPlainTextEdit*>()->toPlainText().contains("version 9"));
        QCOMPARE(window.bench().file(), "example:demo");
        QVERIFY(window.session.info().live && window.bench().action("mode_edit")->isEnabled());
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
