#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Ada walks to the shelf `goal`. Her first step begins at tick 2.
Sketch walk(const std::string& picture) {
    return Sketch(picture)
        .object("goal", "shelf")
        .villager("ada")
        .order(0, "'do': 'start', 'agent': 'ada', 'state': 'go_to_object', 'target': 'goal'");
}

/// Which of two chairs Ada claims.
std::string choiceIn(const std::string& picture) {
    const TestRun run = Sketch(picture)
                            .object("p", "chair")
                            .object("q", "chair")
                            .villager("ada")
                            .queue(0, "ada", "relax", "lowest")
                            .run(1);
    return run.sim().nameOf(run.sim().mind(run.agent("ada")).variables[0].ref);
}

} // namespace

class WalkingTest : public QObject {
    Q_OBJECT

private slots:
    void takesAsLongAsItsSteps_data() {
        QTest::addColumn<QString>("picture");
        QTest::addColumn<int>("ticks");
        QTest::newRow("straight") << "a...g" << 3 * 5;
        QTest::newRow("diagonal") << "a... .... ...g" << 2 * 7;
        QTest::newRow("onto rough ground") << "a,.g" << 10 + 5;
        QTest::newRow("diagonally onto rough ground") << "a,,, ,,,, ,,,g" << 2 * 14;
        QTest::newRow("round rough ground") << "a,,,.g ......" << 7 + 2 * 5 + 7;
        QTest::newRow("through a door") << "a+.g" << 2 * 5;
        QTest::newRow("round a wall's corner") << "a# .. #g" << 2 * 5;
        QTest::newRow("round a tree's corner") << "aT .. #g" << 2 * 5;
        QTest::newRow("round water") << "a~.g ...#" << 4 * 5;
    }

    void takesAsLongAsItsSteps() {
        QFETCH(QString, picture);
        QFETCH(int, ticks);
        QCOMPARE(walk(picture.toStdString()).run(100).endings("ada"),
                 "go_to_object:success@" + std::to_string(2 + ticks));
    }

    void aWalkerIsOnItsOldTileUntilTheStepEnds() {
        TestRun run = walk("a..g").run();
        QCOMPARE(tileOf(run.to(6), "ada"), "0,0");
        QCOMPARE(tileOf(run.to(7), "ada"), "1,0");
    }

    void agentsCratesAndStumpsAreNoObstacle() {
        const TestRun run = walk("abcs.g")
                                .villager("bo")
                                .object("crate", "crate", "'stock': {'wood': 1}")
                                .object("stump", "tree", "'stock': {}")
                                .run(100);
        QCOMPARE(run.endings("ada"), "go_to_object:success@22");
    }

    void anObjectIsNotUsedFromItsCorner() { QCOMPARE(walk("a# #g").run(10).status("ada"), "idle unreachable"); }

    void aLargeObjectIsUsedFromAnyOfItsEdges() {
        const TestRun run =
            walk("g..... ...... .....a").with("'rules': {'types': {'shelf': {'size': [3, 3]}}}").run(100);
        QCOMPARE(tileOf(run, "ada"), "3,2");
    }

    void aBlockedRouteIsPlannedAnew() {
        // One step, a diagonal, two steps past the wall, and one up: no diagonal may cut its corner.
        const TestRun run = walk("a....g .....#").paint(4, {3, 0}, '#').run(100);
        QCOMPARE(run.endings("ada"), "go_to_object:success@29");
    }

    void aWalkWithNoWayLeftFailsByTheNextTile() {
        const TestRun run = walk("a.....g").paint(9, {5, 0}, '~').run(20);
        QCOMPARE(run.endings("ada"), "go_to_object:fail@12");
        QCOMPARE(run.status("ada"), "idle unreachable");
    }

    void nobodyStepsIntoAWallBuiltInFrontOfThem() {
        QCOMPARE(tileOf(walk("a...g").paint(4, {1, 0}, '#').run(20), "ada"), "0,0");
    }

    void anAgentBuiltOverIsPutOnTheNearestFreeTile() {
        QCOMPARE(tileOf(Sketch(".#a#. ###.#").villager("ada").paint(5, {2, 0}, '#').run(5), "ada"), "3,1");
    }

    void theNearestIsByTheWalkAndNotTheStraightLine() { QCOMPARE(choiceIn("p#a...q .#..... ......."), "q"); }

    void aTieGoesToTheLowerRowAndThenTheLowerColumn() {
        QCOMPARE(choiceIn("..q ... p.a"), "q");
        QCOMPARE(choiceIn("q.a.p"), "q");
    }
};

REEVE_TEST(WalkingTest)
#include "walking_test.moc"
