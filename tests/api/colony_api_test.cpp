#include "reeve/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

#include <algorithm>
#include <map>
#include <random>

namespace {

using reeve::ActionCall;
using reeve::ActionResult;
using reeve::Colony;
using reeve::HostAction;

std::string json(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return text;
}

Colony colonyOf(const std::string& keys, const std::vector<HostAction>& actions = {}) {
    auto colony = Colony::fromText(
        json("{'reeve': 1, 'map': {'rows': ['......TS', '........', '......GF']}, " + keys + "}"), actions);
    if (!colony)
        qFatal("%s", colony.error().c_str());
    return std::move(*colony);
}

Colony village() {
    return colonyOf(
        "'objects': [{'id': 'wood', 'type': 'lumber_camp', 'at': [0, 0]},"
        "{'id': 'stone', 'type': 'stone_camp', 'at': [2, 0]}, {'id': 'gold', 'type': 'gold_camp', 'at': "
        "[0, 2]}, {'id': 'barn', 'type': 'barn', 'at': [2, 2]}, {'id': 'seat', 'type': 'chair', 'at': [4, 0]}],"
        "'agents': [{'id': 'ada', 'type': 'villager', 'at': [1, 1]},"
        "{'id': 'bo', 'type': 'colonist', 'at': [3, 1], 'needs': {'morale': 90}}]");
}

/// Ada does the action `custom` at a box, again and again.
Colony workshop(const std::function<ActionResult(ActionCall&)>& run, const std::string& box = "'stock': {'wood': 2}") {
    using Kind = HostAction::Parameter::Kind;
    return colonyOf(
        "'rules': {'states': {'toil': {'start': 'it', 'nodes': {'it': {'do': 'custom', 'at': 'job', 'from': "
        "'wood', 'pace': 7, 'success': 'it'}}}}},"
        "'objects': [{'id': 'box', 'type': 'stockpile', 'at': [0, 0], " +
            box +
            "}],"
            "'agents': [{'id': 'ada', 'type': 'colonist', 'at': [1, 0]}], 'orders': [{'do': 'queue', 'agent': "
            "'ada', 'state': 'toil', 'target': 'box', 'priority': 'job_normal', 'category': 'work'}]",
        {{"custom", "", {{"from", Kind::Good, ""}, {"pace", Kind::Number, ""}}, {{"blunt", "the saw is blunt"}}, run}});
}

ActionResult saw(ActionCall& call) {
    if (call.stock(call.text("from")) == 0)
        return call.failForLackOf("from");
    if (call.beginning())
        return call.wait(static_cast<int>(call.number("pace")));
    call.use(call.text("from"), 1);
    call.make("gold", 1);
    return call.succeed();
}

} // namespace

class ColonyApiTest : public QObject {
    Q_OBJECT

private slots:
    void eachConvenienceGathersItsGood() {
        using Assign = reeve::Expected<> (reeve::Worker::*)(std::string_view);
        const std::vector<std::tuple<Assign, std::string, std::string>> jobs{
            {&reeve::Worker::assignLumberCamp, "wood", "wood"},
            {&reeve::Worker::assignStoneCamp, "stone", "stone"},
            {&reeve::Worker::assignGoldCamp, "gold", "gold"},
            {&reeve::Worker::assignBarn, "barn", "food"}};
        for (const auto& [assign, building, good] : jobs) {
            Colony colony = village();
            reeve::Worker ada = colony.worker("ada");
            QVERIFY((ada.*assign)(building));
            colony.step(280);
            QCOMPARE(*colony.stock(building, good), 10);
            QVERIFY(ada.stop());
            colony.step();
            QCOMPARE(ada.why()->reason, "stopped");
        }
    }

    void mistakesComeBackAsMessagesAndChangeNothing() {
        Colony colony = village();
        const auto before = colony.hash();
        QCOMPARE(colony.worker("ada").assignBarn("wood").error(), "wood is a lumber camp, not a barn");
        QCOMPARE(colony.worker("eve").why().error(), json("there is no agent 'eve'"));
        QVERIFY(!colony.worker("eve").position());
        QVERIFY(!colony.worker("eve").stop());
        QVERIFY(!colony.worker("ada").need("hunger"));
        QVERIFY(colony.worker("ada").queueState("relx", "highest", "any").error().find("relax") != std::string::npos);
        QVERIFY(colony.give("{").error().starts_with("order:1:"));
        QVERIFY(!colony.stock("wood", "planks"));
        QCOMPARE(colony.hash(), before);
        QVERIFY(Colony::fromText(json("{'reeve': 1,\n'mop': 1}")).error().find("scenario:2:1:") != std::string::npos);
        QVERIFY(!Colony::load("no-such.reeve.json"));
        QVERIFY(!colony.record("no-such-folder/out.trace.jsonl"));
    }

    void aQueuedStateRunsAndIsHeard() {
        Colony colony = village();
        QStringList heard;
        colony.listen([&](const reeve::ColonyEvent& event) {
            if (event.agent == "bo" && (event.kind == "start" || event.kind == "end"))
                heard << QString::fromStdString(event.kind + " " + event.state + " " + event.result).trimmed();
        });
        QVERIFY(colony.worker("bo").queueState("relax", "want_urgent", "any"));
        colony.step(600);
        QCOMPARE(heard, QStringList({"start relax", "end relax success"}));
        QVERIFY(*colony.worker("bo").need("morale") > 98);
        colony.stepBack(599);
        QCOMPARE(heard.size(), 2);
        QCOMPARE(colony.workerIds(), (std::vector<std::string>{"ada", "bo"}));
    }

    void steppingBackReturnsToEveryEarlierState() {
        Colony colony = village();
        std::mt19937 random(7);
        std::map<int, std::uint64_t> hashes;
        const std::vector<std::string> buildings{"wood", "stone", "gold", "barn", "seat"};
        for (int move = 0; move < 400; ++move) {
            if (random() % 2 == 0)
                std::ignore = colony.worker(random() % 2 == 0 ? "ada" : "bo").assign(buildings[random() % 5]);
            hashes[colony.tick()] = colony.hash();
            if (random() % 8 != 0) {
                colony.step(static_cast<int>(random() % 150));
                continue;
            }
            const auto back =
                std::prev(hashes.end(), 1 + static_cast<int>(random() % std::min<std::size_t>(hashes.size(), 6)));
            colony.stepBack(colony.tick() - back->first);
            QCOMPARE(colony.hash(), back->second);
            hashes.erase(std::next(back), hashes.end());
        }
        QVERIFY(colony.tick() > 6400);
        colony.stepBack(1'000'000);
        QCOMPARE(colony.hash(), hashes.at(0));
    }

    void aCopyRunsOnAsTheOriginalDoes() {
        Colony colony = *Colony::load("example:demo");
        colony.step(200);
        Colony copy = colony;
        copy.step(300);
        QVERIFY(copy.hash() != colony.hash());
        colony.step(300);
        QCOMPARE(copy.hash(), colony.hash());
    }

    void aHostsActionIsExplainedAndFixedLikeABuiltInOne() {
        Colony colony = workshop(saw);
        colony.step(100);
        QCOMPARE(*colony.stock("box", "gold"), 2);
        const reeve::Explanation why = *colony.worker("ada").why();
        QCOMPARE(why.reason, "depleted");
        QVERIFY(why.causes.at(0).text.find("ada") != std::string::npos);
        QVERIFY(why.json.find("took_last") != std::string::npos);
        QVERIFY(!why.fixes.empty());
        for (const std::string& order : why.fixes.front().orders)
            QVERIFY(colony.give(order));
        colony.step(30);
        QVERIFY(*colony.stock("box", "gold") > 2);
        QVERIFY(colony.worker("ada").why(reeve::Depth::Sentence)->causes.empty());
    }

    void aHostsReasonIsSaidInItsOwnWords() {
        Colony colony = workshop([](ActionCall& call) { return call.fail("blunt"); });
        colony.step(10);
        const reeve::Explanation why = *colony.worker("ada").why();
        QCOMPARE(why.reason, "blunt");
        QVERIFY2(why.text.find("the saw is blunt") != std::string::npos, why.text.c_str());
    }

    void memoryAndDiceStepBackWithTheRun() {
        Colony colony = workshop([](ActionCall& call) {
            call.remember(call.memory() - 5'000'000'000);
            call.make("gold", call.roll(3) + call.roll(3));
            call.setNeed("hunger", static_cast<double>(-call.memory()) / 5e9);
            return call.wait(10);
        });
        colony.step(45);
        const auto hash = colony.hash();
        QCOMPARE(qRound(*colony.worker("ada").need("hunger")), 5);
        colony.step(200);
        QVERIFY(*colony.stock("box", "gold") > 20);
        colony.stepBack(200);
        QCOMPARE(colony.hash(), hash);
    }

    void anActionCannotOverfillOrOverdraw() {
        std::vector<int> amounts;
        Colony colony = workshop(
            [&](ActionCall& call) {
                amounts = {call.use("wood", 9), call.make("gold", 9), call.make("planks", 1), call.use("gold", -1)};
                return call.failForLackOfRoom();
            },
            "'stock': {'wood': 2}, 'capacity': 4");
        colony.step(5);
        QCOMPARE(amounts, (std::vector<int>{2, 4, 0, 0}));
        QCOMPARE(colony.worker("ada").why()->reason, "destination_full");
    }

    void aResultThatTheCallDidNotMakeIsStillSafe() {
        Colony failing = workshop([](ActionCall&) { return ActionResult::Failure; });
        failing.step(10);
        QCOMPARE(failing.worker("ada").why()->reason, "gave_up");
        int calls = 0;
        Colony waiting = workshop([&](ActionCall&) { return ++calls, ActionResult::Waiting; });
        waiting.step(10);
        QCOMPARE(calls, 10);
    }

    void aClashOfNamesIsRefused() {
        QVERIFY(Colony::load("example:demo", {{.name = "wait", .run = saw}}).error().find("another action") !=
                std::string::npos);
        QVERIFY(Colony::load("example:demo", {{.name = "saw", .parameters = {{"success"}}, .run = saw}})
                    .error()
                    .find("taken") != std::string::npos);
        QVERIFY(!Colony::load("example:demo", {{.name = "saw"}}));
    }

    void aRecordingBegunLateIsExplained() {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("run.trace.jsonl").toStdString();
        Colony colony = workshop(saw);
        colony.step(3);
        QVERIFY(colony.record(file));
        colony.step(97);
        QVERIFY(colony.stopRecording());
        const auto why = reeve::test::runReeve({"why", file, "--agent", "ada", "--at", "100", "--json"});
        QVERIFY2(why.out.find("depleted") != std::string::npos, (why.out + why.err).c_str());
    }
};

REEVE_TEST(ColonyApiTest)
#include "colony_api_test.moc"
