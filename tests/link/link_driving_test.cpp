#include "core/base/json.h"
#include "tests/link/scripted_game.h"
#include "tests/recording/lines.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

constexpr Tick demoTicks = 1500;

/// A game that plays the lines of the demo's recording.
ScriptedGame::Script demoScript(const std::string& recorded) {
    auto byTick = std::make_shared<std::map<Tick, std::string>>();
    std::istringstream all(recorded);
    std::string header;
    std::getline(all, header);
    for (std::string line; std::getline(all, line);)
        (*byTick)[parseJson(line).value()["tick"].integer()] += line + '\n';
    std::erase(header, '\'');
    header.insert(1, "'link': {'pause': true}, ");
    return {header, [byTick](Tick tick, const ScriptedGame::Past&) { return (*byTick)[tick]; }, demoTicks};
}

/// ada chops until tick 50, and is then idle. Each order has its own outcome. bo works throughout.
std::string woodcutters(Tick tick, const ScriptedGame::Past& past) {
    const auto since = [&](const char* order) {
        return past.orders.contains(order) ? tick - past.orders.at(order) : 0;
    };
    const std::string noAxe = "'result': 'fail', 'reason': 'no_axe'";
    std::vector<std::string> said;
    const auto add = [&](bool due, const std::string& line) {
        if (due)
            said.push_back(line);
    };
    const auto workedFor = [&](Tick ticks) { return ticks > 0 && ticks % 20 == 0; };
    add(tick == 0, enter(0, "chop/swing"));
    add(tick == 0, enter(0, "chop/swing", "bo"));
    add(tick == 50, at(tick, "end", noAxe));
    add(since("axe") == 2 || since("steal") == 2 || since("brief") == 2, enter(tick, "chop/swing"));
    add(workedFor(since("axe")) || workedFor(since("steal")) || since("brief") == 5,
        at(tick, "output", "'good': 'wood', 'count': 1"));
    add(since("brief") == 10, at(tick, "end", noAxe));
    add(since("steal") == 1, at(tick, "end", noAxe, "bo"));
    add(workedFor(tick) && since("steal") == 0, at(tick, "output", "'good': 'wood', 'count': 1", "bo"));
    add(since("stroll") == 1, enter(tick, "stroll/walk"));
    add(since("late") == 1, at(tick, "rejected", "'text': 'too far'"));
    add(since("fight") == 1, enter(tick, "fight/hit"));
    add(since("fight") == 9, at(tick, "remove"));
    return lines(said);
}

ScriptedGame::Script woodcutterScript(std::vector<std::string> options = {}, const std::string& replays = "true") {
    return {"{'event': 'header', 'tick_rate': 5, 'link': {'pause': true, 'replay': " + replays +
                ", 'options': " + replays + "}}",
            woodcutters, 5000, std::move(options)};
}

GameTrials trialsAt(ScriptedGame& game, Tick tick, const std::string& agent = "ada") {
    Progress progress;
    game.source().seek(tick, progress);
    GameTrials trials = game.live().tryOrders(agent, {}, [](const GameTrials&) {})(progress);
    game.source().file()->poll(progress);
    return trials;
}

Value orderTo(const char* what) {
    return Value::object({{"do", what}});
}

std::string lanesOf(RunSource& source, Tick to) {
    std::string all;
    for (const Lane& lane : source.timeline({0, to, 1, 0, 100}).lanes)
        for (const LaneSpan& span : lane.spans)
            all += fmt::format("{} {}-{} {} {}\n", lane.agent, span.from, span.to, span.status, span.name);
    return all;
}

} // namespace

class LinkDrivingTest : public QObject {
    Q_OBJECT

    std::string demo_;
    Progress progress_;

private slots:
    void initTestCase() {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("demo.trace.jsonl").toStdString();
        QCOMPARE(runReeve({"run", "example:demo", "--ticks", std::to_string(demoTicks), "--trace", path}).status, 0);
        demo_ = readBytes(path).value();
    }

    void everyKindOfBreakpointStopsTheGameOnItsTick() {
        // The demo has no death and nobody stuck, so a guest brings those.
        const std::string guest = lines({at(demoTicks, "stuck", {}, "guest"), at(demoTicks, "death", {}, "cy")});
        const std::string recorded = demo_ + guest;
        for (const BreakpointKind& kind : breakpointKinds()) {
            const Breakpoint breakpoint{.kind = kind.name,
                                        .state =
                                            kind.has(BreakpointKind::Node) && kind.name != "failure" ? "gather" : "",
                                        .node = kind.name == "failure" ? "" : "go_to_resource",
                                        .need = "hunger",
                                        .good = "wood",
                                        .level = kind.name == "need" ? 50.0 : 5.0,
                                        .rising = kind.name == "stock",
                                        .ticks = 100};
            const std::unique_ptr<RunSource> file = opened(recorded);
            ScriptedGame game(demoScript(recorded));
            for (RunSource* source : {file.get(), &game.source()})
                source->setBreakpoints({breakpoint});
            int hits = 0;
            for (; const std::optional<Halt> expected = file->runTo(never, progress_); ++hits) {
                QCOMPARE(game.runToHalt().text, expected->text);
                QCOMPARE(game.source().tick(), file->tick());
                QCOMPARE(game.played(), file->tick());
            }
            QVERIFY2(hits > 0, kind.name.c_str());
            QCOMPARE(game.runToHalt().text, std::string("The game goes no further: it is over"));
        }
    }

    void aLinkedGameLooksAsItsRecordingDoes() {
        const std::unique_ptr<RunSource> file = opened(demo_);
        for (const bool tickByTick : {false, true}) {
            ScriptedGame game(demoScript(demo_));
            if (tickByTick)
                game.source().setBreakpoints({{.kind = "death"}});
            game.runToHalt();
            game.source().file()->poll(progress_);
            QCOMPARE(game.source().tick(), demoTicks);
            QCOMPARE(lanesOf(game.source(), demoTicks), lanesOf(*file, demoTicks));
            QCOMPARE(game.source().series({SeriesKey::Kind::Stock, {}, "wood"}, 0, demoTicks, 50).back().value,
                     file->series({SeriesKey::Kind::Stock, {}, "wood"}, 0, demoTicks, 50).back().value);
            for (const Tick tick : {demoTicks, 600, 3})
                QCOMPARE(headlineAt(game.source(), tick), headlineAt(*file, tick));
            QCOMPARE(game.played(), demoTicks);
        }
    }

    void stepsMoveTheGameOnlyPastTheEnd() {
        ScriptedGame game(woodcutterScript());
        RunSource& source = game.source();
        for (const auto& [to, played] : {std::pair(1, 1), {30, 30}, {4, 30}, {never, 30}}) {
            source.seek(to, progress_);
            QCOMPARE(source.tick(), std::min(to, played));
            QCOMPARE(game.played(), played);
        }
        QVERIFY(source.stepTo({.kind = "idle", .agent = "ada"}, true, progress_));
        QCOMPARE(source.tick(), 50);
        QCOMPARE(game.played(), 50);
    }

    void aGameThatPlayedOnByItselfIsPausedAgain() {
        ScriptedGame::Script script = woodcutterScript();
        script.lastTick = 100'000'000;
        ScriptedGame game(script);
        game.runAway();
        QTRY_VERIFY(game.played() > 100);
        game.source().file()->poll(progress_);
        QCOMPARE(game.source().frame({}).reached, game.played());
        QCOMPARE(game.source().tick(), 0);
    }

    void judgesEachOrderAgainstTheControl() {
        const std::vector<std::pair<std::string, std::string>> expected{
            {"axe", "ada is at work from 0:12, and loses 0.4 s of the 2 min tried. It produces 30 wood."},
            {"nothing", "ada does not get to work. At the end, ada has been idle since 0:10"},
            {"brief", "ada sets off at 0:12, but still loses 1 min 58 s of the 2 min tried. At the end, ada has been"},
            {"stroll", "ada is kept busy, but the game reports nothing that it gets done in the 2 min tried."},
            {"steal", "It only moves the loss: ada gains "},
            {"fight", "ada is dead or gone by 2:12."},
            {"refused", "The game refuses it: she will not."},
            {"late", "The game refuses it: too far."}};
        for (const auto& [order, outcome] : expected) {
            ScriptedGame game(woodcutterScript({order}));
            const GameTrials trials = trialsAt(game, 60);
            QCOMPARE(trials.text(trials.control), std::string("With no order, ada loses all of the next 2 min."));
            QCOMPARE(trials.text(trials.trials.at(0).outcome).substr(0, outcome.size()), outcome);
            QCOMPARE(trials.trials.at(0).works, order == "axe");
            QVERIFY(holds(trials.text(trials.conclusion), "Every replay matched"));
        }
    }

    void trialsLeaveTheGameAndItsRecordingAsTheyWere() {
        ScriptedGame game(woodcutterScript({"stroll", "axe"}));
        game.source().seek(55, progress_);
        QVERIFY(game.live().give(orderTo("nothing"), progress_));
        game.source().seek(300, progress_);
        const std::string before = game.wire().recorded();
        const GameTrials trials = trialsAt(game, 60);
        QVERIFY(!trials.unfinished && trials.trials.at(1).works);
        QCOMPARE(game.past().restarts, 4);
        QCOMPARE(game.past().orders, (std::map<std::string, Tick>{{"nothing", 55}}));
        QCOMPARE(game.played(), 300);
        QCOMPARE(game.wire().recorded(), before);
        QCOMPARE(game.wire().filesOnDisk(), 1);
        game.source().seek(320, progress_);
        QVERIFY(game.wire().recorded().starts_with(before) && holds(game.wire().recorded(), "320"));
    }

    void anAgentThatDiesEitherWayIsNotMended() {
        ScriptedGame::Script script = woodcutterScript({"axe"});
        script.linesOf = [](Tick tick, const ScriptedGame::Past& past) {
            return tick < 90 ? woodcutters(tick, past) : tick == 90 ? lines({at(tick, "remove")}) : "";
        };
        ScriptedGame game(script);
        const GameTrials trials = trialsAt(game, 60);
        QCOMPARE(trials.text(trials.control), std::string("With no order, ada is dead or gone by 2:12."));
        QVERIFY(!trials.trials.at(0).works);
    }

    void noBreakpointIsMissedAtTheEdgesOfATick() {
        const Breakpoint idle{.kind = "idle", .agent = "ada"};
        ScriptedGame::Script script = woodcutterScript();
        script.linesOf = [](Tick tick, const ScriptedGame::Past& past) {
            return lines({at(tick, "tick", {}, {})}) + woodcutters(tick, past);
        };
        ScriptedGame marksTheStart(script);
        marksTheStart.source().setBreakpoints({idle});
        marksTheStart.runToHalt();
        QCOMPARE(marksTheStart.played(), 50);

        script.linesOf = [header = script.header](Tick tick, const ScriptedGame::Past& past) {
            return woodcutters(tick, past) + (tick == 50 ? lines({header}) : "");
        };
        ScriptedGame beginsAnother(script);
        beginsAnother.source().setBreakpoints({idle});
        QVERIFY(holds(beginsAnother.runToHalt().text, "another match; that one is in 1.trace.jsonl"));
    }

    void anOrderThatHitsABreakpointStopsTheGame() {
        ScriptedGame game(woodcutterScript());
        game.source().setBreakpoints({{.kind = "start", .state = "rest"}});
        while (game.source().tick() < 5)
            QVERIFY(!game.live().playOn(1, progress_));
        QVERIFY(game.live().give(orderTo("rest"), progress_));
        const Tick given = game.past().orders.at("rest");
        QCOMPARE(game.runToHalt().text, std::string("Breakpoint: ada starts rest"));
        QCOMPARE(game.played(), given);
    }

    void anOrderWaitsForASlowTick() {
        ScriptedGame::Script script = woodcutterScript();
        std::atomic<bool> isInSlowTick = false;
        script.linesOf = [&](Tick tick, const ScriptedGame::Past& past) {
            if (tick == 12 && !isInSlowTick.exchange(true))
                std::this_thread::sleep_for(std::chrono::milliseconds(2500));
            return woodcutters(tick, past);
        };
        ScriptedGame game(script);
        while (!isInSlowTick)
            game.live().playOn(1, progress_);
        QVERIFY(game.live().give(orderTo("nothing"), progress_));
        QCOMPARE(game.past().restarts, 0);
        game.source().seek(40, progress_);
        game.source().seek(30, progress_);
        QVERIFY(game.live().rewind(progress_));
        QCOMPARE(game.past().orders.at("nothing"), 12);
    }

    void theGameComesBackFromCancelledTrials() {
        ScriptedGame game(woodcutterScript({"stroll", "axe"}));
        game.source().seek(60, progress_);
        Progress own;
        game.live().tryOrders("ada", {}, [&](const GameTrials& found) {
            if (!found.trials.empty())
                own.cancel();
        })(own);
        QVERIFY(game.live().bringBack()(progress_));
        QCOMPARE(game.played(), 60);
        QVERIFY(game.past().orders.empty());
    }

    void triesNothingForAnAgentThatNeedsNoFix() {
        ScriptedGame game(woodcutterScript({"axe"}));
        const GameTrials trials = trialsAt(game, 60, "bo");
        QVERIFY(trials.trials.empty());
        QCOMPARE(trials.text(trials.conclusion),
                 std::string("No order was tried, as none is needed: bo loses none of the next 2 min."));
    }

    void provesNothingWithAGameThatReplaysOtherwise() {
        // The control is the same, and the replay for the order is not.
        for (const int firstWrong : {1, 2}) {
            ScriptedGame::Script script = woodcutterScript({"axe"});
            script.linesOf = [firstWrong](Tick tick, const ScriptedGame::Past& past) {
                return woodcutters(tick, past) +
                       (tick == 25 && past.restarts >= firstWrong ? lines({enter(25, "chop/rest")}) : "");
            };
            ScriptedGame game(script);
            game.source().seek(60, progress_);
            const std::string path = game.source().info().path;
            const std::string before = game.wire().recorded();
            const GameTrials trials = trialsAt(game, 60);
            QVERIFY(trials.unfinished && trials.trials.empty());
            QVERIFY2(holds(trials.text(trials.conclusion), "did not replay as it had played. At 0:05") &&
                         holds(trials.text(trials.conclusion), "chop/rest"),
                     trials.text(trials.conclusion).c_str());
            QCOMPARE(readBytes(path).value(), before);
            QVERIFY(game.source().info().path != path && holds(game.wire().recorded(), "chop/rest"));
            QVERIFY(holds(game.wire().warnings.at(0), "in a new recording"));
        }
    }

    void provesNothingWithoutTheRecordingToCompare() {
        ScriptedGame game(woodcutterScript({"axe"}));
        game.source().seek(60, progress_);
        std::filesystem::remove(game.source().info().path);
        const GameTrials trials = trialsAt(game, 60);
        QVERIFY(trials.unfinished && trials.trials.empty());
        QVERIFY2(holds(trials.text(trials.conclusion), "cannot be compared"), trials.text(trials.conclusion).c_str());
    }

    void steppingOnCancelsTrialsAndBringsTheGameBack() {
        ScriptedGame game(woodcutterScript({"stroll", "axe"}));
        game.source().seek(60, progress_);
        std::atomic<bool> isUnderWay = false;
        Progress own;
        GameTrials trials;
        const Deferred<GameTrials> work = game.live().tryOrders("ada", {}, [&](const GameTrials& found) {
            for (isUnderWay = !found.trials.empty(); isUnderWay && !own.cancelled();)
                std::this_thread::yield();
        });
        std::thread aside([&] { trials = work(own); });
        while (!isUnderWay)
            std::this_thread::yield();
        game.source().seek(61, progress_);
        aside.join();
        QCOMPARE(trials.text(trials.conclusion), std::string("The trials were cancelled."));
        QCOMPARE(game.played(), 61);
        QVERIFY(game.past().orders.empty() && !holds(game.wire().recorded(), "stroll"));
        QCOMPARE(game.wire().filesOnDisk(), 1);
    }

    void anOrderInThePastBranchesAndKeepsTheOldRecording() {
        ScriptedGame game(woodcutterScript());
        RunSource& source = game.source();
        for (const auto& [tick, order] : {std::pair(55, "nothing"), {200, "stroll"}}) {
            source.seek(tick, progress_);
            QVERIFY(game.live().give(orderTo(order), progress_));
        }
        const std::string path = source.info().path;
        const std::string before = game.wire().recorded();
        source.seek(100, progress_);
        QVERIFY(game.live().give(orderTo("axe"), progress_));
        QCOMPARE(source.file()->poll(progress_), FileFollower::Change::Replaced);
        QCOMPARE(source.tick(), 100);
        QCOMPARE(whyAt(source, 300).status, std::string("busy"));
        QCOMPARE(readBytes(path).value(), before);

        source.seek(250, progress_);
        QVERIFY(game.live().rewind(progress_));
        QCOMPARE(game.played(), 250);
        QCOMPARE(game.past().orders, (std::map<std::string, Tick>{{"nothing", 55}, {"axe", 100}}));
    }

    void anOrderThatIsRefusedInThePastChangesNothing() {
        ScriptedGame game(woodcutterScript());
        game.source().seek(200, progress_);
        const std::string path = game.source().info().path;
        game.source().seek(100, progress_);
        QVERIFY(holds(describe(game.live().give(orderTo("refused"), progress_).error()), "she will not"));
        game.source().file()->poll(progress_);
        QCOMPARE(game.source().info().path, path);
        QCOMPARE(game.played(), 200);
        QCOMPARE(game.source().frame({}).reached, 200);
    }

    void aStepThatFindsNothingDoesNotRunTheGameAway() {
        ScriptedGame game(woodcutterScript());
        game.source().seek(60, progress_);
        QVERIFY(!game.source().stepTo({.kind = "node", .agent = "ada"}, true, progress_));
        QCOMPARE(game.played(), 60 + 300);
    }

    void aGameWithoutReplaySaysSo() {
        ScriptedGame game(woodcutterScript({}, "false"));
        const Answer answer = whyAt(game.source(), 80);
        QVERIFY(holds(answer.text(answer.noFix), "this game does not offer to replay"));
        QCOMPARE(game.live().give(orderTo("refused"), progress_).error().front().message,
                 std::string("The game refuses the order: she will not"));
        game.source().seek(70, progress_);
        QVERIFY(holds(describe(game.live().give(orderTo("axe"), progress_).error()), "Go to the end first"));
        QVERIFY(game.past().orders.empty());
    }

    void whenTheGameGoesItsRecordingStays() {
        ScriptedGame game(woodcutterScript());
        game.source().seek(80, progress_);
        game.wire().link->close();
        game.source().seek(90, progress_);
        QCOMPARE(game.source().file()->poll(progress_), FileFollower::Change::Grew);
        QVERIFY(!game.source().game() && !game.source().info().game && !game.source().info().growing);
        QCOMPARE(game.source().tick(), 80);
        QVERIFY(holds(headlineAt(game.source(), 60), "idle since 0:10"));
    }
};

REEVE_TEST(LinkDrivingTest)
#include "link_driving_test.moc"
