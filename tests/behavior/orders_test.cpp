#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Ada fells trees for the camp. By tick 50 she has 3 wood, and stands at (3, 0).
Sketch village() {
    return Sketch("ca..T q...S")
        .object("camp", "lumber_camp")
        .object("quarry", "stone_camp")
        .villager("ada")
        .assign("ada", "camp");
}

} // namespace

class OrdersTest : public QObject {
    Q_OBJECT

private slots:
    void anOrderAppliesAfterItsTicksStep() {
        // Her first unit is taken in the step of tick 25.
        QCOMPARE(village().order(24, "'do': 'stop', 'agent': 'ada'").run(99).has("ada", "wood"), 0);
        QCOMPARE(village().order(25, "'do': 'stop', 'agent': 'ada'").run(99).has("ada", "wood"), 1);
    }

    void ordersApplyByTickAndThenAsInTheFile() {
        const auto gold = [](int count) {
            return "'do': 'set', 'object': 'quarry', 'stock': {'gold': " + std::to_string(count) + "}";
        };
        TestRun run = village().order(9, gold(1)).order(9, gold(2)).order(5, gold(3)).run(5);
        QCOMPARE(run.has("quarry", "gold"), 3);
        QCOMPARE(run.to(9).has("quarry", "gold"), 2);
    }

    void aTimeIsTheFirstSuchInTheRunUnlessItNamesADay() {
        const TestRun run(scene("a", R"('agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],
            'orders': [{'time': '8:00', 'do': 'stop', 'agent': 'ada'}, {'time': '14:30', 'do': 'stop', 'agent': 'ada'},
                       {'time': '07:00', 'do': 'stop', 'agent': 'ada'}, {'time': '2 14:30', 'do': 'stop', 'agent': 'ada'}])"),
                          2 * ticksPerDay);
        QCOMPARE(timesOf(run, EventKind::Order), "0 3900 13800 18300");
    }

    void assignInterruptsAndReplacesTheJob() {
        const TestRun run = village().assign("ada", "quarry", 50).run(300);
        QCOMPARE(run.endings("ada"), "gather:interrupt@50");
        QCOMPARE(ranksOf(run, "ada"), "gather:job_normal/work");
        QCOMPARE(heldBy(run, "crate", "wood"), 3);
        QCOMPARE(run.has("quarry", "stone"), 10);
    }

    void assigningTheSameJobChangesOnlyItsPriority() {
        const TestRun run =
            village().order(50, "'do': 'assign', 'agent': 'ada', 'to': 'camp', 'priority': 'job_urgent'").run(145);
        QCOMPARE(ranksOf(run, "ada"), "gather:job_urgent/work");
        QCOMPARE(run.has("camp", "wood"), 10);
    }

    void assignDoesNotInterruptWhatIsNoJob() {
        const TestRun run = Sketch("cap")
                                .object("camp", "lumber_camp")
                                .object("pantry", "pantry", "'stock': {'food': 1}")
                                .colonist("ada", "'needs': {'hunger': 20}")
                                .assign("ada", "camp", 50)
                                .run(104);
        QCOMPARE(run.endings("ada"), "eat:success@104");
    }

    void stopEndsAllJobsAtOnceAndTheLoadIsKept() {
        const TestRun run = village()
                                .order(0, "'do': 'assign', 'agent': 'ada', 'to': 'quarry', 'add': true")
                                .order(50, "'do': 'stop', 'agent': 'ada'")
                                .run(50);
        QCOMPARE(run.status("ada"), "idle stopped");
        QCOMPARE(ranksOf(run, "ada"), "");
        QCOMPARE(run.has("ada", "wood"), 3);
    }

    void stoppingAnAgentWithNoJobChangesNothing() {
        QCOMPARE(Sketch("a").villager("ada").order(5, "'do': 'stop', 'agent': 'ada'").run(9).status("ada"),
                 "idle no_orders");
    }

    void startInterruptsAndTheJobGoesOnAfterwards() {
        const TestRun run =
            village().order(50, "'do': 'start', 'agent': 'ada', 'state': 'go_to_object', 'target': 'camp'").run(70);
        QCOMPARE(run.endings("ada"), "gather:interrupt@50 go_to_object:success@62");
        QCOMPARE(run.verdicts("ada"), "gather:running");
    }

    void setLeavesAloneWhatItDoesNotName() {
        const TestRun run = Sketch("ap")
                                .colonist("ada", "'needs': {'thirst': 90}")
                                .object("pantry", "pantry", "'stock': {'food': 4, 'wood': 2}")
                                .order(0, "'do': 'set', 'agent': 'ada', 'needs': {'hunger': 80}, 'health': 30")
                                .order(0, "'do': 'set', 'object': 'pantry', 'stock': {'food': 9}")
                                .run();
        QCOMPARE(run.level("ada", "hunger"), 80.0);
        QCOMPARE(run.level("ada", "thirst"), 90.0);
        QCOMPARE(run.level("ada", "health"), 30.0);
        QCOMPARE(run.has("pantry", "food"), 9);
        QCOMPARE(run.has("pantry", "wood"), 2);
        QCOMPARE(accountOf(run, "food").made, 9);
    }

    void setChangesTheScheduleOrTakesItAway() {
        TestRun run = village()
                          .with("'clock': {'start': '20:00'}")
                          .order(50, "'do': 'set', 'agent': 'ada', 'schedule': 'default'")
                          .order(300, "'do': 'set', 'agent': 'ada', 'schedule': null")
                          .run(299);
        QCOMPARE(run.status("ada"), "idle off_schedule");
        QCOMPARE(run.to(305).status("ada"), "busy");
    }

    void settingNoHealthKills() {
        QCOMPARE(village().order(50, "'do': 'set', 'agent': 'ada', 'health': 0").run(50).status("ada"), "dead dead");
    }

    void whatIsPlacedCanBeOrderedInTheSameTick() {
        const TestRun run =
            Sketch("....T")
                .order(10, "'do': 'place', 'object': {'id': 'camp', 'type': 'lumber_camp', 'at': [0, 0]}")
                .order(10, "'do': 'place', 'agent': {'id': 'ada', 'type': 'villager', 'at': [1, 0]}")
                .assign("ada", "camp", 10)
                .run(155);
        QCOMPARE(run.has("camp", "wood"), 10);
    }

    void removingABuildingEndsItsJobAndItsGoodsAreCounted() {
        const TestRun run = village().remove(200, "camp").run(200);
        QCOMPARE(run.status("ada"), "idle building_removed");
        QCOMPARE(ranksOf(run, "ada"), "");
        QCOMPARE(accountOf(run, "wood").used, 10);
    }

    void aRemovedAgentTakesItsLoadAlong() {
        const TestRun run = village().remove(50, "ada").run(200);
        QVERIFY(!run.sim().find("ada"));
        QCOMPARE(heldBy(run, "crate", "wood"), 0);
        QCOMPARE(accountOf(run, "wood").used, 3);
    }

    void aMovedBuildingGetsItsDeliveries() {
        const TestRun run = village().order(135, "'do': 'move', 'id': 'camp', 'to': [2, 1]").run(145);
        QCOMPARE(tileOf(run, "camp"), "2,1");
        QCOMPARE(run.has("camp", "wood"), 10);
    }

    void aMovedWorkerWalksBackBeforeTakingMore() {
        TestRun run = village().order(50, "'do': 'move', 'id': 'ada', 'to': [1, 0]").run(50);
        QCOMPARE(tileOf(run, "ada"), "1,0");
        QCOMPARE(run.to(70).has("ada", "wood"), 3);
        QCOMPARE(run.to(80).has("ada", "wood"), 4);
    }

    void paintFillsARectangleAndReplacesWhatGlyphsMade() {
        const TestRun run =
            Sketch("T... .T..").order(5, "'do': 'paint', 'at': [2, 1], 'to': [1, 0], 'tile': 'G'").run(5);
        QCOMPARE(heldBy(run, "gold", "gold"), 4 * 200);
        QCOMPARE(heldBy(run, "tree", "wood"), 50);
        QCOMPARE(run.has("gold@1,1", "gold"), 200);
    }

    void whatCannotApplyIsReportedAndChangesNothing_data() {
        QTest::addColumn<QString>("order");
        QTest::addColumn<QString>("text");
        QTest::newRow("no job") << "'do': 'assign', 'agent': 'ada', 'to': 'tree@4,0'"
                                << "tree@4,0 is a tree, which has no job";
        QTest::newRow("removed") << "'do': 'assign', 'agent': 'ada', 'to': 'gone'"
                                 << "there is no gone now";
        QTest::newRow("dead") << "'do': 'stop', 'agent': 'bo'"
                              << "bo is dead";
        QTest::newRow("not its job") << "'do': 'stop', 'agent': 'ada', 'to': 'quarry'"
                                     << "ada has no job at quarry";
        QTest::newRow("no such need") << "'do': 'set', 'agent': 'ada', 'needs': {'hunger': 1}, 'health': 1"
                                      << "ada has no need hunger";
        QTest::newRow("too much") << "'do': 'set', 'object': 'camp', 'capacity': 5, 'stock': {'wood': 6}"
                                  << "camp holds at most 5";
        QTest::newRow("id in use") << "'do': 'place', 'object': {'id': 'camp', 'type': 'bed', 'at': [2, 1]}"
                                   << "there is already a camp";
        QTest::newRow("tile in use") << "'do': 'move', 'id': 'camp', 'to': [0, 1]"
                                     << "(0, 1) is blocked by quarry";
        QTest::newRow("wall on a building") << "'do': 'paint', 'at': [2, 0], 'to': [0, 0], 'tile': '#'"
                                            << "camp is in the way";
        QTest::newRow("air in a wall") << "'do': 'air', 'at': [1, 1], 'on': false"
                                       << "(1, 1) is a wall or a door, and in no room";
    }

    void whatCannotApplyIsReportedAndChangesNothing() {
        QFETCH(QString, order);
        QFETCH(QString, text);
        const Sketch sketch = Sketch("ca..T q#bg.")
                                  .object("camp", "lumber_camp")
                                  .object("quarry", "stone_camp")
                                  .object("gone", "barn")
                                  .villager("ada")
                                  .villager("bo")
                                  .assign("ada", "camp")
                                  .remove(1, "gone")
                                  .order(1, "'do': 'set', 'agent': 'bo', 'health': 0");
        TestRun refused = Sketch(sketch).order(50, order.toStdString()).run(200);
        QCOMPARE(refused.rejections.size(), 1U);
        QCOMPARE(refused.rejections[0], text.toStdString());
        QCOMPARE(refused.simulation().hash(), sketch.run(200).simulation().hash());
    }
};

REEVE_TEST(OrdersTest)
#include "orders_test.moc"
