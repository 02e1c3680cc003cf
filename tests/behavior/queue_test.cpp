#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

constexpr const char* pastimes = R"('rules': {'states': {
    'hum': {'start': 'n', 'nodes': {'n': {'do': 'wait', 'ticks': 10}}},
    'nap': {'start': 'n', 'nodes': {'n': {'do': 'wait', 'ticks': 20}}},
    'read': {'start': 'n', 'nodes': {'n': {'do': 'wait', 'ticks': 30}}},
    'visit': {'start': 'look', 'nodes': {'look': {'do': 'find', 'type': 'chair', 'success': 'stay'},
                                         'stay': {'do': 'wait', 'ticks': 40}}}}})";

Sketch idler(const std::string& picture = "a") {
    return Sketch(picture).with(pastimes).villager("ada");
}

/// Ada's loads are in at tick 145, and then every 143.
Sketch logger() {
    return idler("ca..T .....").object("camp", "lumber_camp").assign("ada", "camp");
}

/// Ada rests in bed from tick 14 to tick 3014.
Sketch sleeper() {
    return Sketch("ba")
        .with(pastimes)
        .object("bed", "bed")
        .colonist("ada", "'schedule': 'night', 'needs': {'energy': 50}")
        .with("'schedules': {'night': [{'from': '0:00', 'to': '0:00', 'allow': ['sleep']}]}");
}

} // namespace

class QueueTest : public QObject {
    Q_OBJECT

private slots:
    void everyPriorityGoesBeforeTheOneBelow() {
        const std::vector<std::string> rising{"lowest",     "want_normal", "want_urgent", "job_normal",
                                              "job_urgent", "need_normal", "need_urgent", "highest"};
        for (std::size_t i = 1; i < rising.size(); ++i)
            QCOMPARE(
                idler().queue(0, "ada", "hum", rising[i - 1]).queue(0, "ada", "nap", rising[i]).run(50).endings("ada"),
                "nap:success@21 hum:success@31");
    }

    void amongEqualsTheOldestGoesFirst() {
        const TestRun run = idler()
                                .queue(0, "ada", "read", "lowest")
                                .queue(0, "ada", "hum", "lowest")
                                .queue(0, "ada", "nap", "lowest")
                                .run(5);
        QCOMPARE(run.verdicts("ada"), "read:running hum:waiting_for_current nap:outranked");
    }

    void anEntryThatIsNotAllowedIsPassedOver() {
        const TestRun run =
            idler().queue(0, "ada", "nap", "highest", "scared").queue(0, "ada", "hum", "lowest").run(100);
        QCOMPARE(run.statesStarted("ada"), "hum");
    }

    void anEntryStaysUntilItsStateSucceeds() {
        TestRun run = idler("a.")
                          .queue(0, "ada", "visit", "lowest")
                          .order(300, "'do': 'place', 'object': {'id': 'chair', 'type': 'chair', 'at': [1, 0]}")
                          .run(299);
        QCOMPARE(run.verdicts("ada"), "visit:none_exist");
        QCOMPARE(run.to(330).verdicts("ada"), "visit:running");
        QCOMPARE(run.to(400).verdicts("ada"), "");
    }

    void aJobOutlastsItsTrees() {
        TestRun run = logger().paint(3000, {4, 1}, 'T').run(2999);
        QCOMPARE(ranksOf(run, "ada"), "gather:job_normal/work");
        QCOMPARE(run.status("ada"), "idle depleted");
        QCOMPARE(run.to(5000).has("camp", "wood"), 100);
    }

    void aStateIsQueuedOnceWithTheHigherPriorityAndItsCategory() {
        const auto twice = [](const char* first, const char* second) {
            return ranksOf(idler().queue(0, "ada", "nap", first, "sleep").queue(0, "ada", "nap", second, "work").run(),
                           "ada");
        };
        QCOMPARE(twice("lowest", "highest"), "nap:highest/work");
        QCOMPARE(twice("highest", "lowest"), "nap:highest/sleep");
        QCOMPARE(twice("lowest", "lowest"), "nap:lowest/sleep");
    }

    void theRunningEntryIsNotQueuedAgain() {
        TestRun run = idler().queue(0, "ada", "nap", "lowest").queue(10, "ada", "nap", "job_urgent").run(10);
        QCOMPARE(ranksOf(run, "ada"), "nap:job_urgent/any");
        QCOMPARE(run.to(100).endings("ada"), "nap:success@21");
    }

    void anotherTargetIsAnotherEntry() {
        Sketch sketch = idler("p.a.q").object("p", "shelf").object("q", "shelf");
        for (const std::string target : {"p", "q", "p"})
            sketch.order(0, "'do': 'queue', 'agent': 'ada', 'state': 'go_to_object', 'priority': 'lowest', "
                            "'category': 'any', 'target': '" +
                                target + "'");
        QCOMPARE(sketch.run(100).endings("ada"), "go_to_object:success@7 go_to_object:success@18");
    }

    void queueingNeverInterrupts() {
        const TestRun run = idler().queue(0, "ada", "read", "lowest").queue(5, "ada", "hum", "highest").run(100);
        QCOMPARE(run.endings("ada"), "read:success@31 hum:success@41");
    }

    void aJobYieldsAfterADeliveryAndBeginsAgainAtItsFirstNode() {
        TestRun run = logger().queue(50, "ada", "nap", "job_urgent").run(60);
        QCOMPARE(run.verdicts("ada"), "nap:waiting_for_current gather:running");
        QCOMPARE(run.to(170).endings("ada"), "gather:yield@145 nap:success@165");
        QCOMPARE(run.nodesEntered("ada", 6),
                 "search_resource go_to_resource gather_resource deliver_resource n search_resource");
    }

    void aJobYieldsToNothingEqualOrLower() {
        const TestRun run =
            logger().queue(50, "ada", "nap", "job_normal").queue(50, "ada", "hum", "want_urgent").run(600);
        QCOMPARE(run.endings("ada"), "");
        QCOMPARE(run.verdicts("ada"), "gather:running nap:outranked hum:outranked");
    }

    void aJobYieldsToNothingForbiddenOrBlocked() {
        const TestRun run =
            logger().queue(0, "ada", "visit", "highest").queue(0, "ada", "nap", "highest", "scared").run(600);
        QCOMPARE(run.endings("ada"), "visit:fail@2");
    }

    void aSleeperYieldsAtOnceButStillWakesUp() {
        const TestRun run = sleeper().queue(100, "ada", "hum", "job_normal").run(115);
        QCOMPARE(run.nodesEntered("ada", 9), "find_bed go_to_bed lie_down rest wake_up n");
        QCOMPARE(run.endings("ada"), "sleep:yield@111");
    }

    void anInterruptSkipsWakingUpAndFreesTheBed() {
        TestRun run = sleeper().order(100, "'do': 'start', 'agent': 'ada', 'state': 'hum'").run(105);
        QCOMPARE(ranksOf(run, "ada"), "hum:highest/any sleep:want_normal/sleep");
        QVERIFY(run.sim().object(run.sim().find("bed").object()).claims.empty());
        QCOMPARE(run.to(111).endings("ada"), "sleep:interrupt@100 hum:success@111");
        QCOMPARE(run.nodesEntered("ada", 9), "find_bed go_to_bed lie_down rest n find_bed");
    }

    void lowerEntriesRunWhileOneIsBlocked() {
        const TestRun run = idler().queue(0, "ada", "visit", "highest").queue(0, "ada", "nap", "lowest").run(10);
        QCOMPARE(run.verdicts("ada"), "visit:none_exist nap:running");
    }

    void theWaitForARetryDoublesUpToAnHour() {
        // Each try takes a tick; then come 50, 100, 200, 400, 600 and 600.
        const TestRun run = idler().queue(0, "ada", "visit", "lowest").run(2000);
        QCOMPARE(timesOf(run, EventKind::Start), "1 52 153 354 755 1356 1957");
    }

    void aRetryThatOnlySearchesDoesNotEndTheIdleSpell() {
        const TestRun run = logger().run(5000);
        // The fifth load is in at 145 + 4 * 143, and the search after it takes a tick.
        QCOMPARE(sinceOf(run, "ada"), 718);
        QCOMPARE(timesOf(run, EventKind::Busy), "3");
    }

    void aBlockedEntryIsTriedSoonAfterItsCauseGoes_data() {
        QTest::addColumn<QString>("picture");
        QTest::addColumn<QString>("camp");
        QTest::addColumn<QString>("reason");
        QTest::addColumn<QString>("remedy");
        QTest::newRow("planted") << "ca..."
                                 << ""
                                 << "none_exist"
                                 << "'do': 'paint', 'at': [4, 0], 'tile': 'T'";
        QTest::newRow("widened") << "ca..T"
                                 << "'radius': 2"
                                 << "out_of_radius"
                                 << "'do': 'set', 'object': 'camp', 'radius': 4";
        QTest::newRow("moved") << "c.a.T"
                               << "'radius': 3"
                               << "out_of_radius"
                               << "'do': 'move', 'id': 'camp', 'to': [1, 0]";
        QTest::newRow("opened") << "ca#.T"
                                << ""
                                << "unreachable"
                                << "'do': 'paint', 'at': [2, 0], 'tile': '+'";
        QTest::newRow("freed") << "a#c.T"
                               << ""
                               << "unreachable"
                               << "'do': 'move', 'id': 'ada', 'to': [3, 0]";
        QTest::newRow("enlarged") << "ca..T"
                                  << "'capacity': 0"
                                  << "destination_full"
                                  << "'do': 'set', 'object': 'camp', 'capacity': null";
    }

    void aBlockedEntryIsTriedSoonAfterItsCauseGoes() {
        QFETCH(QString, picture);
        QFETCH(QString, camp);
        QFETCH(QString, reason);
        QFETCH(QString, remedy);
        // The next try by the timer would be at 1957.
        TestRun run = idler(picture.toStdString())
                          .object("camp", "lumber_camp", camp.toStdString())
                          .assign("ada", "camp")
                          .order(1403, remedy.toStdString())
                          .run(1402);
        QCOMPARE(run.status("ada"), "idle " + reason.toStdString());
        QCOMPARE(run.to(1423).status("ada"), "busy");
    }

    void aClaimEndsWithItsStateAndWakesTheNextInLine() {

        TestRun run = idler("acb")
                          .object("chair", "chair")
                          .villager("bo")
                          .queue(0, "ada", "visit", "lowest")
                          .queue(0, "bo", "visit", "lowest")
                          .remove(20, "ada")
                          .run(19);
        QCOMPARE(run.status("bo"), "idle occupied");
        QCOMPARE(run.to(40).status("bo"), "busy");
    }
};

REEVE_TEST(QueueTest)
#include "queue_test.moc"
