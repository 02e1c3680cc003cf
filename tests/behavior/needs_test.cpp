#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Ada is a colonist with these needs and no schedule.
Sketch needy(const std::string& picture, const std::string& needs, const std::string& keys = {}) {
    return Sketch(picture).colonist("ada", "'schedule': null, 'needs': {" + needs + "}, " + keys);
}

std::string setNeeds(const std::string& needs) {
    return "'do': 'set', 'agent': 'ada', 'needs': {" + needs + "}";
}

} // namespace

class NeedsTest : public QObject {
    Q_OBJECT

private slots:
    void needsFallEvenlyFrom100() {
        const TestRun run = needy("a", "").run(900);
        QCOMPARE(run.level("ada", "hunger"), 94.0);
        QCOMPARE(run.level("ada", "thirst"), 91.0);
        QCOMPARE(run.level("ada", "bladder"), 88.0);
        QCOMPARE(run.level("ada", "energy"), 94.0);
        QCOMPARE(run.level("ada", "morale"), 97.0);
    }

    void eachThresholdAppliesFromItsVeryTick_data() {
        QTest::addColumn<QString>("need");
        QTest::addColumn<int>("anHourBefore");
        QTest::addColumn<QString>("entry");
        const auto row = [](const char* need, int threshold, int rate, const char* entry) {
            QTest::addRow("%s %d", need, threshold) << need << threshold + rate << entry;
        };
        row("hunger", 75, 4, "eat:want_normal/nourishment");
        row("hunger", 50, 4, "eat:need_normal/nourishment");
        row("hunger", 25, 4, "eat:need_urgent/any");
        row("thirst", 70, 6, "drink:want_normal/nourishment");
        row("thirst", 45, 6, "drink:need_normal/nourishment");
        row("thirst", 25, 6, "drink:need_urgent/any");
        row("bladder", 60, 8, "use_bathroom:want_normal/free_time");
        row("bladder", 35, 8, "use_bathroom:want_urgent/any");
        row("bladder", 15, 8, "use_bathroom:need_normal/any");
        row("energy", 90, 4, "sleep:want_normal/sleep");
        row("energy", 10, 4, "sleep:need_normal/any");
        row("morale", 80, 2, "relax:want_normal/free_time");
    }

    void eachThresholdAppliesFromItsVeryTick() {
        QFETCH(QString, need);
        QFETCH(int, anHourBefore);
        QFETCH(QString, entry);
        TestRun run = needy("a", QString("'%1': %2").arg(need).arg(anHourBefore).toStdString()).run(599);
        QVERIFY(ranksOf(run, "ada") != entry.toStdString());
        QCOMPARE(ranksOf(run.to(600), "ada"), entry.toStdString());
    }

    void anEntryIsLoweredAndWithdrawnAsItsNeedRises() {
        TestRun run =
            needy("a", "'hunger': 20").order(10, setNeeds("'hunger': 70")).order(20, setNeeds("'hunger': 90")).run();
        QCOMPARE(ranksOf(run.to(10), "ada"), "eat:want_normal/nourishment");
        QCOMPARE(ranksOf(run.to(20), "ada"), "");
    }

    void anEntryThatAnOrderQueuedIsNotWithdrawn() {
        const TestRun run =
            needy("a", "'hunger': 20").queue(5, "ada", "eat", "lowest").order(10, setNeeds("'hunger': 90")).run(20);
        QCOMPARE(ranksOf(run, "ada"), "eat:lowest/any");
    }

    void anExhaustedSleeperSleepsOnThroughWorkHours() {
        const TestRun run = Sketch("ba").object("bed", "bed").colonist("ada", "'needs': {'energy': 5}").run(1500);
        QVERIFY(run.level("ada", "energy") > 29);
        QCOMPARE(ranksOf(run, "ada"), "sleep:need_normal/any");
        QCOMPARE(run.endings("ada"), "");
    }

    void aMealUsesOneUnitAtItsEnd() {
        for (const char* store : {"pantry", "barn"}) {
            TestRun run = needy("pa", "'hunger': 40").object("p", store, "'stock': {'food': 3}").run(103);
            QCOMPARE(run.has("p", "food"), 3);
            QCOMPARE(run.to(104).has("p", "food"), 2);
            QCOMPARE(run.level("ada", "hunger"), 100.0);
            QCOMPARE(run.nodesEntered("ada", 9), "find_food go_to_food eat_food");
            QCOMPARE(accountOf(run, "food").used, 1);
        }
    }

    void twoMayEatAtOnceButTheLastUnitFeedsOne() {
        TestRun run = needy("apb", "'hunger': 40")
                          .colonist("bo", "'schedule': null, 'needs': {'hunger': 40}")
                          .object("pantry", "pantry", "'stock': {'food': 1}")
                          .run(50);
        QCOMPARE(run.status("bo"), "busy");
        QCOMPARE(run.to(110).status("bo"), "idle depleted");
        QVERIFY(run.level("ada", "hunger") > 99 && run.level("bo", "hunger") < 40);
    }

    void whatIsDrunkReturnsToTheNearestTankByWayOfTheToilet() {
        // She has drunk at 1 + 1 + 2 + 30. From tick 101: 1 to find, 16 to walk, 10 to sit and 60 more.
        TestRun run = needy("wa...t. ....n..", "'thirst': 40")
                          .object("well", "water_tank", "'stock': {'water': 5}")
                          .object("near", "water_tank")
                          .object("toilet", "toilet")
                          .order(100, setNeeds("'bladder': 30"))
                          .run(34);
        QCOMPARE(run.has("well", "water"), 4);
        QCOMPARE(run.level("ada", "thirst"), 100.0);
        QCOMPARE(run.to(187).has("near", "water"), 0);
        QCOMPARE(run.to(188).has("near", "water"), 1);
        QCOMPARE(run.level("ada", "bladder"), 100.0);
        QCOMPARE(run.to(200).endings("ada"), "drink:success@34 use_bathroom:success@198");
        QCOMPARE(run.nodesEntered("ada", 9),
                 "find_water go_to_water drink_water find_bathroom go_to_bathroom sit urinate stand_up");
        QCOMPARE(accountOf(run, "water").used, 0);
    }

    void anAccidentLosesTheWater() {
        const TestRun run =
            needy("wa", "'thirst': 20, 'bladder': 4").object("well", "water_tank", "'stock': {'water': 5}").run(300);
        QCOMPARE(timesOf(run, EventKind::Accident), "300");
        QCOMPARE(run.level("ada", "bladder"), 100.0);
        QCOMPARE(run.level("ada", "health"), 100.0);
        QCOMPARE(ranksOf(run, "ada"), "");
        QCOMPARE(run.has("well", "water"), 4);
        QCOMPARE(accountOf(run, "water").used, 1);
    }

    void aToiletIsClaimedWhenFoundAndFreedWhenDone() {
        // Bo is nearer, but Ada comes first in the file. She is done at 1 + 1 + 21 + 80.
        TestRun run = needy("a....tb", "'bladder': 30")
                          .colonist("bo", "'needs': {'bladder': 30}")
                          .object("toilet", "toilet")
                          .run(102);
        QCOMPARE(run.status("bo"), "idle occupied");
        QCOMPARE(run.to(123).status("bo"), "busy");
    }

    void aFailedWalkToTheToiletWaitsAndLooksAgain() {
        const TestRun run = needy("a....t", "'bladder': 30").object("toilet", "toilet").paint(5, {3, 0}, '#').run(50);
        QCOMPARE(run.nodesEntered("ada", 9), "find_bathroom go_to_bathroom wait find_bathroom");
        QCOMPARE(run.endings("ada"), "use_bathroom:fail@39");
    }

    void sleepAndLeisureLastUntil100() {
        // She rests from tick 14. Those ticks cost 14 * 4 / 10 ticks more in bed, and 14 * 2 / 20 in a chair.
        const TestRun bed = needy("ba", "'energy': 80").object("bed", "bed").run(1300);
        QCOMPARE(bed.nodesEntered("ada", 9), "find_bed go_to_bed lie_down rest wake_up");
        QCOMPARE(bed.endings("ada"), "sleep:success@" + std::to_string(14 + 1200 + 6 + 10));
        const TestRun chair = needy("ca", "'morale': 80").object("chair", "chair").run(700);
        QCOMPARE(chair.nodesEntered("ada", 9), "find_chair go_to_chair sit rest stand_up");
        QCOMPARE(chair.endings("ada"), "relax:success@" + std::to_string(14 + 600 + 2 + 10));
    }

    void aBedRemovedOrMovedInUseLeadsBackToTheSearch() {
        for (const char* order : {"'do': 'remove', 'id': 'bed'", "'do': 'move', 'id': 'bed', 'to': [1, 1]"}) {
            const TestRun run = needy("ba..s .....", "'energy': 50")
                                    .object("bed", "bed")
                                    .object("spare", "bed")
                                    .order(100, order)
                                    .run(200);
            QCOMPARE(run.nodesEntered("ada", 9), "find_bed go_to_bed lie_down rest find_bed go_to_bed lie_down rest");
        }
    }

    void emptyNeedsHarmAndTheirHarmAddsUp() {
        QCOMPARE(needy("a", "'hunger': 0").run(600).level("ada", "health"), 90.0);
        QCOMPARE(needy("a", "'thirst': 3").run(600).level("ada", "health"), 95.0);
        QCOMPARE(needy("a", "'energy': 0, 'morale': 0").run(600).level("ada", "health"), 95.0);
        QCOMPARE(needy("a", "'hunger': 0, 'thirst': 0, 'energy': 0").run(600).level("ada", "health"), 75.0);
    }

    void healthReturnsWhileNothingHarmsIt() {
        TestRun run = Sketch("a").villager("ada", "'health': 95").run(600);
        QCOMPARE(run.level("ada", "health"), 97.0);
        QCOMPARE(run.to(6000).level("ada", "health"), 100.0);
    }

    void theDeadReleaseTheirClaimsAndDropTheirLoad() {
        TestRun run = needy("abc", "'hunger': 0, 'energy': 5", "'health': 5, 'carrying': {'gold': 3}")
                          .colonist("cy")
                          .object("bed", "bed")
                          .queue(20, "cy", "sleep", "lowest")
                          .run(299);
        QCOMPARE(run.status("cy"), "idle occupied");
        QCOMPARE(run.to(300).status("ada"), "dead dead");
        QCOMPARE(ranksOf(run, "ada"), "");
        QCOMPARE(run.has("ada", "gold"), 0);
        QCOMPARE(heldBy(run, "crate", "gold"), 3);
        QCOMPARE(run.to(323).status("cy"), "busy");
        QCOMPARE(run.to(5000).level("ada", "health"), 0.0);
    }
};

REEVE_TEST(NeedsTest)
#include "needs_test.moc"
