#include "core/problems/reporter.h"
#include "tests/recording/lines.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>
#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

namespace {

std::string tenLines() {
    return lines(
        {enter(0, "chop/find"), enter(2, "chop/walk"), enter(9, "chop/cut"),
         "{'tick': 20, 'event': 'end', 'agent': 'ada', 'state': 'chop', 'result': 'success'}", enter(20, "chop/find"),
         enter(22, "chop/walk/plan"), enter(23, "chop/find"),
         "{'tick': 25, 'event': 'end', 'agent': 'ada', 'state': 'chop', 'result': 'fail', 'reason': 'no_tree'}",
         enter(30, "nap/lie", "bo"), enter(90, "nap/rise", "bo")});
}

std::string logOf(RunSource& source) {
    std::string log;
    for (const LogEntry& entry : source.events({}))
        log += entry.text + '\n';
    return log;
}

Diagnostics remarksOf(RunSource& source) {
    return source.file()->contents().remarks;
}

} // namespace

class RecordingTest : public QObject {
    Q_OBJECT

private slots:
    void tenLinesGiveATimelineAGraphAndTheLastFailure() {
        const auto source = opened(tenLines());
        const Timeline timeline = source->timeline({.from = 0, .to = 100, .lanes = 5});
        QCOMPARE(timeline.laneCount, 2);
        QVERIFY(
            (timeline.lanes[0].spans == std::vector<LaneSpan>{{0, 25, "busy", "chop"}, {25, 91, "idle", "no_tree"}}));

        const RunInfo info = source->info();
        std::string edges;
        for (const GraphEdge& edge : info.graphs.at("chop").edges)
            edges += edge.from + (edge.on == GraphEdge::On::Fail ? "!" : ">") + edge.to + ' ';
        QCOMPARE(edges, "find>walk walk>cut cut> walk>find find! ");
        QVERIFY(info.graphs.at(info.graphs.at("chop").node("walk")->does).node("plan"));

        const Answer answer = whyAt(*source, 60);
        QCOMPARE(answer.text(answer.headline), "ada has been idle since tick 25: no tree.");
        QCOMPARE(answer.state, "chop");
        QCOMPARE(answer.text(answer.causes.at(0).whole()), "At tick 25 ada failed in chop/find: no tree.");
        QCOMPARE(whyAt(*source, 21).since, 0);
    }

    void anEmptyPanelNamesItsEvent() {
        const RunInfo info = opened(tenLines())->info();
        QVERIFY(holds(info.lacks.at("map"), "move") && holds(info.lacks.at("queue"), "queue") &&
                holds(info.lacks.at("plots"), "need"));
        QVERIFY(!info.lacks.contains("graph") && !info.simulated);
        const auto more = opened(tenLines() + lines({"{'tick': 91, 'event': 'move', 'agent': 'bo', 'at': [3.7, 4]}"}));
        QVERIFY(!more->info().lacks.contains("map"));
        QVERIFY(!more->orders());
        QVERIFY(holds(more->setBreakpoints({{.kind = "need", .need = "hunger"}}).at(0), "no need event"));
    }

    void nothingIsGuessed() {
        const auto source =
            opened(lines({"{'tick': 3, 'event': 'move', 'agent': 7, 'at': [1, 1]}", enter(5, "a/b", "7"),
                          "{'tick': 8, 'event': 'end', 'agent': 7, 'result': 'interrupt'}"}));
        QCOMPARE(whyAt(*source, 3, "7").status, "unknown");
        const Answer idle = whyAt(*source, 8, "7");
        QVERIFY(idle.reason.empty() && holds(idle.text(idle.headline), "gives no reason"));
        QCOMPARE(asked(*source, 8, {.agent = "7", .state = "eat"}).verdict, "unknown");
    }

    void refusalsReadTheSameInAnyOrderOfKeys() {
        for (const std::string counts : {"{'wet': 1, 'far': 4, 'taken': 1}", "{'taken': 1, 'wet': 1, 'far': 4}"}) {
            const auto source =
                opened(lines({"{'tick': 3, 'event': 'search', 'agent': 'ada', 'refused': " + counts + "}"}));
            Progress progress;
            source->seek(3, progress);
            QVERIFY2(holds(logOf(*source), "4 far, 1 taken and 1 wet"), logOf(*source).c_str());
        }
    }

    void aStateThatEndsAndStartsInOneTickIsNoIdleSpell() {
        const auto source = opened(tenLines());
        Progress progress;
        source->setBreakpoints({{.kind = "idle"}});
        source->seek(90, progress);
        QCOMPARE(source->runTo(0, progress)->subject, "ada");
        QCOMPARE(source->tick(), 25);
        QVERIFY(!source->runTo(0, progress));
    }

    void aReportAddsUpRetriesAndOutput() {
        std::string bytes = lines(
            {"{'event': 'header', 'tick_rate': 1}", "{'tick': 100, 'event': 'output', 'good': 'ore', 'count': 2}"});
        for (int tick = 100; tick < 300; tick += 10)
            bytes +=
                lines({enter(tick, "dig/look"), fmt::format("{{'tick': {}, 'event': 'end', 'agent': 'ada', 'result': "
                                                            "'fail', 'reason': 'dark', 'text': 'it is too dark'}}",
                                                            tick + 1)});
        bytes += lines({"{'tick': 300, 'event': 'output', 'good': 'ore', 'count': 3}",
                        "{'tick': 300, 'event': 'death', 'agent': 'ada', 'text': 'a cave-in'}",
                        "{'tick': 350, 'event': 'tick'}"});
        const auto reportUpTo = [recording = readRecordingBytes(bytes).value()](Tick to) {
            Progress progress;
            recording::Player player(recording);
            return reportOn(player, to, progress);
        };
        QVERIFY(reportUpTo(150).problems.empty());
        QCOMPARE(reportUpTo(150).output.at("ore"), 2);
        const Report report = reportUpTo(350);
        QCOMPARE(report.total, 200);
        QCOMPARE(report.idle.at("dark"), 180);
        QVERIFY((report.outputOverTime.at("ore") == std::vector<std::int64_t>{0, 2, 0, 0, 3, 0}));
        QCOMPARE(report.problems.size(), 2U);
        QCOMPARE(sentence(report.problems[0].what, report.voice()), "ada could not dig: it is too dark.");
        QCOMPARE(report.problems[0].tick, 101);
        QCOMPARE(sentence(report.problems[1].what, report.voice()), "ada died: a cave-in.");
    }

    void everyPrefixOpensUpToItsLastWholeLine() {
        const std::string all = tenLines();
        for (std::size_t size = all.find('\n'); size <= all.size(); ++size) {
            const std::string prefix = all.substr(0, size);
            const auto source = opened(prefix);
            const std::size_t last = prefix.rfind('{', prefix.rfind('}'));
            QCOMPARE(source->file()->contents().last, std::stoi(prefix.substr(prefix.find(':', last) + 1)));
            QCOMPARE(remarksOf(*source).size(), prefix.ends_with('\n') || prefix.ends_with('}') ? 0U : 1U);
        }
    }

    void aBadLineIsReportedByNumberAndSkipped() {
        const std::string bytes =
            lines({enter(0, "a/b"), "", "oops", "{'tick': 2, 'event': 'enter', 'agent': 'ada'}",
                   "{'tick': -1, 'event': 'idle', 'agent': 'ada'}", std::string(100000, '['), std::string(9, '\0'),
                   "{'tick': 3, 'event': 'move', 'agent': 'ada', 'at': [-4, 0]}",
                   "{'tick': 3, 'event': 'need', 'agent': 'ada', 'need': 'x', 'level': NaN}",
                   "{'tick': 3, 'event': 'note', 'text': 'caf\xE9'}", enter(9, "a/c"), enter(4, "a/d")});
        const auto source = opened(bytes, "game");
        std::vector<int> numbers;
        for (const Diagnostic& remark : remarksOf(*source))
            numbers.push_back(remark.line);
        QVERIFY((numbers == std::vector{3, 4, 5, 6, 7, 8, 9, 10, 12}));
        QVERIFY(holds(remarksOf(*source)[1].text(), "game:4:1: skipped") &&
                holds(remarksOf(*source)[1].message, "path"));
        QVERIFY(holds(logOf(*source), "Line 3 is skipped"));
        QVERIFY(holds(headlineAt(*source, 9), "a/d"));
    }

    void unknownEventsAndKeysAreInTheLog() {
        const auto source = opened(lines({"{'event': 'header', 'name': 'x', 'build': 7}",
                                          "{'tick': 1, 'event': 'sneeze', 'agent': 'ada', 'loud': [1, 2]}",
                                          "{'tick': 2, 'event': 'move', 'agent': 'ada', 'at': [0, 0], 'z': 3}"}));
        QVERIFY(remarksOf(*source).empty());
        QCOMPARE(logOf(*source), "header (build: 7)\nsneeze (loud: [1,2])\nmove (z: 3)\n");
    }

    void refusesWhatIsNoRecordingAndANewerVersion() {
        QVERIFY(holds(describe(readRecordingBytes("hello\n").error()), "holds no event"));
        QVERIFY(holds(describe(readRecordingBytes(lines({"{'event': 'header', 'version': 2}"}) + tenLines()).error()),
                      "version 2"));
    }

    void readsWhatWindowsWrites() {
        std::string crlf;
        for (const char byte : tenLines())
            crlf += byte == '\n' ? "\r\n" : std::string(1, byte);
        std::string wide = "\xFF\xFE";
        for (const char byte : crlf)
            wide += {byte, '\0'};
        for (const std::string& bytes : {crlf, "\xEF\xBB\xBF" + crlf, wide}) {
            const auto source = opened(bytes);
            QVERIFY(remarksOf(*source).empty());
            QCOMPARE(whyAt(*source, 60).reason, "no_tree");
        }
    }

    void theHeaderPlacesAGamesOwnCoordinates() {
        const auto source = opened(lines({"{'event': 'header', 'map': {'origin': [-100, -50], 'tile_size': 10}}",
                                          "{'tick': 5000, 'event': 'move', 'agent': 'ada', 'at': [-75, 12]}"}));
        QCOMPARE(source->tick(), 5000);
        QVERIFY(source->agents().at(0).at == Pos(2, 6));
    }

    void ofTwoRunsInOneFileTheLastIsShown() {
        const std::string header = lines({"{'tick': 0, 'event': 'header'}"});
        const auto source = opened(header + tenLines() + header + lines({enter(4, "a/b", "cy")}));
        QCOMPARE(source->file()->contents().last, 4);
        QCOMPARE(source->agents().size(), 1U);
        QCOMPARE(remarksOf(*source).at(0).line, 12);
    }

    void aMovingNeedIsPlottedAndBreaksBetweenLines() {
        const auto source =
            opened(lines({"{'tick': 0, 'event': 'need', 'agent': 'ada', 'need': 'food', 'level': 50, 'rate': -0.5}",
                          "{'tick': 200, 'event': 'tick'}"}));
        const std::vector<SeriesPoint> points = source->series({SeriesKey::Kind::Need, "ada", "food"}, 0, 500, 100);
        QVERIFY(points.size() >= 3 && points.front().tick == 0 && points.back().tick == 200);
        QCOMPARE(std::ranges::count(points, 100, &SeriesPoint::tick), 1);
        for (const SeriesPoint point : points)
            QCOMPARE(point.value, std::max(0.0, 50 - 0.5 * point.tick));
        Progress progress;
        QVERIFY(source->stepTo({.kind = "need", .need = "food", .level = 20}, true, progress));
        QCOMPARE(source->tick(), 60);
    }

    void aLongRecordingSeeksAndSearchesAcrossItsCheckpoints() {
        std::string bytes;
        for (int tick = 0; tick < 5000; ++tick)
            bytes += lines({enter(tick, tick == 17 ? "a/rare" : fmt::format("a/n{}", tick % 7))});
        const auto source = opened(bytes);
        for (const Tick tick : {4999, 3, 2500, 2499, 4000})
            QVERIFY(holds(headlineAt(*source, tick), fmt::format("a/n{} since tick {}.", tick % 7, tick)));
        Progress progress;
        QVERIFY(source->stepTo({.kind = "node", .state = "a", .node = "rare"}, false, progress));
        QCOMPARE(source->tick(), 17);
        const std::vector<LogEntry> log = source->events({.to = 3000, .nodes = true, .limit = 1000});
        QVERIFY(log.size() == 1000 && log.front().tick == 2001 && log.back().tick == 3000);
    }

    void followsAFileThatGrowsShrinksAndIsReplaced() {
        using enum FileFollower::Change;
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.filePath("game.trace.jsonl").toStdString();
        Progress progress;
        write(path, "");
        const auto source =
            makeRecordingSource(readRecording(path, progress, Following::Yes).value(), progress, Following::Yes);
        QVERIFY(source->file()->poll(progress) == None);

        const std::string all = tenLines();
        write(path, all.substr(0, 100));
        source->file()->poll(progress);
        for (std::size_t at = 100; at < all.size(); at += 7) {
            write(path, all.substr(at, 7), std::ios::app);
            QVERIFY(source->file()->poll(progress) == Grew);
        }
        QVERIFY(remarksOf(*source).empty());
        QCOMPARE(source->file()->contents().last, 90);
        QCOMPARE(whyAt(*source, 60).reason, "no_tree");

        write(path, lines({enter(0, "chop/find"), enter(70, "chop/walk")}));
        QVERIFY(source->file()->poll(progress) == Replaced);
        QCOMPARE(source->tick(), 60);
        QCOMPARE(whyAt(*source, 60).status, "busy");

        const std::string report = toText(source->report()(progress));
        std::filesystem::remove(path);
        QVERIFY(source->file()->poll(progress) == None);
        QCOMPARE(toText(source->report()(progress)), report);
        write(path, lines({enter(0, "other/x", "cy")}) + all);
        QVERIFY(source->file()->poll(progress) == Replaced);
        QCOMPARE(source->agents().size(), 3U);

        write(path, "no recording\n");
        QVERIFY(source->file()->poll(progress) == Replaced);
        QVERIFY(source->agents().empty() && !source->file()->contents().refusal.empty());
    }
};

REEVE_TEST(RecordingTest)
#include "recording_test.moc"
