#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

std::string air(Pos at, bool on) {
    return QString("'do': 'air', 'at': [%1, %2], 'on': %3")
        .arg(at.x)
        .arg(at.y)
        .arg(on ? "true" : "false")
        .toStdString();
}

/// The map, with an exclamation mark on each dangerous tile and a dot on the others.
std::string dangerIn(const TestRun& run) {
    const World& world = run.sim().world();
    std::string picture;
    world.bounds().forEach([&](Pos at) {
        picture += at.x == 0 && at.y > 0 ? " " : "";
        picture += world[at].dangerous() ? '!' : '.';
    });
    return picture;
}

} // namespace

class DangerTest : public QObject {
    Q_OBJECT

private slots:
    void aRoomEndsAtWallsDoorsAndCorners() {
        QCOMPARE(dangerIn(Sketch("..+.. .#.#. .#...").order(0, air({0, 0}, false)).run()), "!!... !.... !....");
    }

    void airDoesNotFlowThroughABreach() {
        TestRun run =
            Sketch("..#..").order(0, air({0, 0}, false)).paint(5, {2, 0}, '.').order(20, air({4, 0}, true)).run(19);
        QCOMPARE(dangerIn(run), "!!...");
        QCOMPARE(dangerIn(run.to(20)), ".....");
    }

    void workResumesSoonWhicheverTickTheAirReturns() {
        // One of these falls between a retry's search and the end of that retry.
        for (Tick back = 200; back < 700; ++back) {
            TestRun run = Sketch("ca..+...T")
                              .object("camp", "lumber_camp")
                              .villager("ada")
                              .assign("ada", "camp")
                              .order(0, air({6, 0}, false))
                              .order(back, air({6, 0}, true))
                              .run(back + 20);
            QVERIFY2(run.sim().mind(AgentId(0)).status == Status::Busy, qPrintable(QString::number(back)));
        }
    }

    void aPirateCoversItsRadiusAsFarAsItSees() {
        QCOMPARE(dangerIn(Sketch("p.......").object("pirate", "pirate").run()), "!!!!!!..");
        QCOMPARE(dangerIn(Sketch("..#.p.~.").object("pirate", "pirate").run()), "...!!!!!");
        QCOMPARE(dangerIn(Sketch("p.+..").object("pirate", "pirate").run()).substr(3), "..");
    }

    void aNewWallGivesCover() {
        QCOMPARE(dangerIn(Sketch("p....").object("pirate", "pirate").paint(5, {2, 0}, '#').run(5)), "!!...");
    }

    void noAirCosts60AnHourAndFire120() {
        TestRun airless = Sketch("a").villager("ada").order(0, air({0, 0}, false)).run(300);
        QCOMPARE(airless.level("ada", "health"), 70.0);
        QCOMPARE(timesOf(airless.to(2000), EventKind::Death), "1000");
        QCOMPARE(timesOf(Sketch("ap").villager("ada").object("pirate", "pirate").run(2000), EventKind::Death), "500");
    }

    void dangerInterruptsAtOnceAndScaresFor100Ticks() {
        // She is at the tree, and flees from tick 51: 1 to find the door, 1 to plan, and two steps.
        TestRun run = Sketch("ca+..T")
                          .object("camp", "lumber_camp")
                          .villager("ada")
                          .assign("ada", "camp")
                          .order(50, air({3, 0}, false))
                          .order(100, air({3, 0}, true))
                          .run(55);
        QCOMPARE(ranksOf(run, "ada"), "flee:highest/scared gather:job_normal/work");
        QCOMPARE(run.to(162).endings("ada"), "gather:interrupt@51 flee:success@63");
        QCOMPARE(tileOf(run, "ada"), "2,0");
        QCOMPARE(run.has("ada", "wood"), 2);
        QCOMPARE(run.status("ada"), "idle scared");
        QCOMPARE(run.verdicts("ada"), "gather:scared");
        QCOMPARE(timesOf(run.to(170), EventKind::Start), "1 51 163");
    }

    void aSleeperFleesWithoutWakingUp() {
        const TestRun run = Sketch("ba+")
                                .object("bed", "bed")
                                .colonist("ada", "'needs': {'energy': 5}")
                                .order(50, air({1, 0}, false))
                                .run(55);
        QCOMPARE(run.nodesEntered("ada", 9), "find_bed go_to_bed lie_down rest find_safety go_to_safety");
    }

    void theScaredStillDoWhatIsInAny() {
        const TestRun run = Sketch("a+.p")
                                .object("pantry", "pantry", "'stock': {'food': 1}")
                                .colonist("ada", "'needs': {'hunger': 20}")
                                .order(0, air({0, 0}, false))
                                .run(20);
        QCOMPARE(run.statesStarted("ada"), "flee eat");
    }

    void otherWalksGoRoundDanger() {
        const TestRun run = Sketch("ca+.+.T #.###.# #.....#")
                                .object("camp", "lumber_camp")
                                .villager("ada")
                                .assign("ada", "camp")
                                .order(0, air({3, 0}, false))
                                .run(3 + 8 * 5);
        QCOMPARE(tileOf(run, "ada"), "5,0");
        QCOMPARE(run.statesStarted("ada"), "gather");
    }

    void aWalkerStopsShortOfNewDangerAndGoesOnWhenItPasses() {
        TestRun run = Sketch("ca..+.+.T")
                          .object("camp", "lumber_camp")
                          .villager("ada")
                          .assign("ada", "camp")
                          .order(5, air({5, 0}, false))
                          .order(800, air({5, 0}, true))
                          .run(799);
        QCOMPARE(run.status("ada"), "idle unsafe");
        QCOMPARE(tileOf(run, "ada"), "2,0");
        QCOMPARE(run.level("ada", "health"), 100.0);
        QCOMPARE(run.to(820).status("ada"), "busy");
    }

    void withNoWayOutFleeingIsBlockedUntilThereIsOne() {
        TestRun run = Sketch("a.#.").villager("ada").order(0, air({0, 0}, false)).paint(400, {2, 0}, '+').run(399);
        QCOMPARE(run.status("ada"), "idle unreachable");
        QCOMPARE(run.verdicts("ada"), "flee:unreachable");
        QCOMPARE(timesOf(run, EventKind::Start), "1 52 153 354");
        QCOMPARE(tileOf(run.to(432), "ada"), "2,0");
    }

    void removingAPirateEndsItsDanger() {
        TestRun run = Sketch("ap").villager("ada").object("pirate", "pirate").remove(100, "pirate").run(199);
        QCOMPARE(run.status("ada"), "idle scared");
        QCOMPARE(run.to(200).status("ada"), "idle no_orders");
        QCOMPARE(run.to(700).level("ada", "health"), 82.0);
    }
};

REEVE_TEST(DangerTest)
#include "danger_test.moc"
