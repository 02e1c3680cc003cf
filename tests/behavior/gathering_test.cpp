#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Ada works for the lumber camp at `c`.
Sketch logging(const std::string& picture, const std::string& camp = {}, const std::string& ada = {}) {
    return Sketch(picture).object("camp", "lumber_camp", camp).villager("ada", ada).assign("ada", "camp");
}

std::string wood(int count) {
    return "'stock': {'wood': " + std::to_string(count) + "}";
}

} // namespace

class GatheringTest : public QObject {
    Q_OBJECT

private slots:
    void theUsualFlowSearchesOnlyOnce() {
        QCOMPARE(logging("ca..T").run(300).nodesEntered("ada", 7),
                 "search_resource go_to_resource gather_resource deliver_resource "
                 "go_to_resource gather_resource deliver_resource");
    }

    void eachResourceHasItsStockAndPace_data() {
        QTest::addColumn<QString>("glyph");
        QTest::addColumn<QString>("building");
        QTest::addColumn<QString>("good");
        QTest::addColumn<int>("stock");
        QTest::addColumn<int>("pace");
        QTest::newRow("tree") << "T"
                              << "lumber_camp"
                              << "wood" << 50 << 12;
        QTest::newRow("stone") << "S"
                               << "stone_camp"
                               << "stone" << 200 << 15;
        QTest::newRow("gold") << "G"
                              << "gold_camp"
                              << "gold" << 200 << 18;
        QTest::newRow("field") << "F"
                               << "barn"
                               << "food" << 100 << 10;
    }

    void eachResourceHasItsStockAndPace() {
        QFETCH(QString, glyph);
        QFETCH(QString, building);
        QFETCH(QString, good);
        QFETCH(int, stock);
        QFETCH(int, pace);
        TestRun run = Sketch("ca.." + glyph.toStdString())
                          .object("camp", building.toStdString())
                          .villager("ada")
                          .assign("ada", "camp")
                          .run();
        const std::string goods = good.toStdString();
        // She is there at 1 + 1 + 11, and takes a unit at a time.
        QCOMPARE(run.to(13 + 3 * pace - 1).has("ada", goods), 2);
        QCOMPARE(run.to(13 + 3 * pace).has("ada", goods), 3);
        const Tick round = 11 + 10 * pace + 12;
        QCOMPARE(run.to(2 + round - 1).has("camp", goods), 0);
        QCOMPARE(run.to(2 + round).has("camp", goods), 10);
        QCOMPARE(run.to(2 + stock / 10 * round).has("camp", goods), stock);
        QCOMPARE(run.to(4 + stock / 10 * round).status("ada"), "idle depleted");
    }

    void theSearchTakesWhatIsNearestToTheBuilding() {
        const TestRun run = logging("T.c....aT .........").run(170);
        QCOMPARE(run.has("tree@0,0", "wood"), 40);
        QCOMPARE(run.has("tree@8,0", "wood"), 50);
    }

    void theRadiusIsAStraightLineWithItsEnd() {
        const std::string threeByFour = "ca... ..... ..... ....T";
        QCOMPARE(logging(threeByFour, "'radius': 5").run(10).status("ada"), "busy");
        QCOMPARE(logging(threeByFour, "'radius': 4").run(10).status("ada"), "idle out_of_radius");
        QCOMPARE(logging("ca........T").run(10).status("ada"), "busy");
        QCOMPARE(logging("ca.........T").run(10).status("ada"), "idle out_of_radius");
    }

    void nothingFoundLeadsToIdle() {
        const TestRun run = logging("ca..S").run(40);
        QCOMPARE(run.nodesEntered("ada", 9), "search_resource");
        QCOMPARE(run.endings("ada"), "gather:fail@2");
        QCOMPARE(run.status("ada"), "idle none_exist");
    }

    void aResourceThatRunsOutLeadsToTheOneNearestTheAgent() {
        // The oak is nearest to the camp, and then the tree on the left; but from the oak, the elm is nearer.
        const TestRun run =
            logging(".T...ca.o.e ...........").object("oak", "tree", wood(4)).object("elm", "tree").run(170);
        QCOMPARE(run.nodesEntered("ada", 7), "search_resource go_to_resource gather_resource "
                                             "search_resource go_to_resource gather_resource deliver_resource");
        QCOMPARE(run.has("camp", "wood"), 10);
        QCOMPARE(run.has("elm", "wood"), 44);
        QCOMPARE(run.has("tree@1,0", "wood"), 50);
    }

    void thatSearchStaysWithinTheRadiusAndAPartLoadIsBroughtIn() {
        const TestRun run = logging("ca.oT", "'radius': 3").object("oak", "tree", wood(4)).run(100);
        QCOMPARE(run.nodesEntered("ada", 9),
                 "search_resource go_to_resource gather_resource search_resource deliver_resource search_resource");
        QCOMPARE(run.has("camp", "wood"), 4);
        QCOMPARE(run.has("tree@4,0", "wood"), 50);
        QCOMPARE(run.status("ada"), "idle depleted");
    }

    void nobodyWalksBackToAStump() {
        // The oak is emptied while she carries her first load, from tick 133 to 145.
        const TestRun run = logging("ca..o ..... ..... .....")
                                .object("oak", "tree")
                                .paint(135, {0, 3}, 'T')
                                .order(135, "'do': 'set', 'object': 'oak', " + wood(0))
                                .run(200);
        QCOMPARE(run.nodesEntered("ada", 6),
                 "search_resource go_to_resource gather_resource deliver_resource search_resource go_to_resource");
        QCOMPARE(tileOf(run, "ada"), "0,2");
    }

    void aResourceEmptiedOnTheWayIsGivenUpAtTheNextTile() {
        const TestRun run =
            logging("ca......o").object("oak", "tree").order(10, "'do': 'set', 'object': 'oak', " + wood(0)).run(40);
        QCOMPARE(tileOf(run, "ada"), "3,0");
        QCOMPARE(run.status("ada"), "idle depleted");
    }

    void twoWorkersShareAResourceToItsLastUnit() {
        const TestRun run =
            logging("ca.o .b..").object("oak", "tree", wood(15)).villager("bo").assign("bo", "camp").run(400);
        QCOMPARE(run.has("camp", "wood"), 15);
        QCOMPARE(run.status("ada"), "idle depleted");
        QCOMPARE(run.status("bo"), "idle depleted");
    }

    void aStumpOpensTheWayToTheTreeBehindIt() { QCOMPARE(logging("ca.TT").run(2000).has("camp", "wood"), 100); }

    void theReasonIsTheFilterThatRemovedTheLastCandidate() {
        const auto with = [](const std::string& picture) { return logging(picture, "'radius': 5"); };
        QCOMPARE(with("ca.....T").run(10).status("ada"), "idle out_of_radius");
        QCOMPARE(with("cao....T").object("oak", "tree", wood(0)).run(10).status("ada"), "idle depleted");
        QCOMPARE(with("cao#T..T").object("oak", "tree", wood(0)).run(10).status("ada"), "idle unreachable");
        QCOMPARE(with("ca+.+T#T").order(0, "'do': 'air', 'at': [3, 0], 'on': false").run(10).status("ada"),
                 "idle unsafe");
    }

    void whatDoesNotFitStaysWithTheWorker() {
        const TestRun run = logging("ca..T", "'capacity': 14").run(400);
        QCOMPARE(run.has("camp", "wood"), 14);
        QCOMPARE(run.has("ada", "wood"), 6);
        QCOMPARE(run.status("ada"), "idle destination_full");
    }

    void theCapacityCountsAllGoodsTogether() {
        QCOMPARE(logging("ca..T", "'capacity': 14, 'stock': {'stone': 11}").run(200).has("camp", "wood"), 3);
    }

    void noLoadIsGatheredInVain() {
        const TestRun full = logging("ca..T", "'capacity': 10").run(400);
        QCOMPARE(full.status("ada"), "idle destination_full");
        QCOMPARE(full.has("ada", "wood"), 0);
        const TestRun cutOff = logging("c#a.T").run(400);
        QCOMPARE(cutOff.status("ada"), "idle unreachable");
        QCOMPARE(cutOff.has("tree@4,0", "wood"), 50);
        QCOMPARE(logging("c+.+a.T").order(0, "'do': 'air', 'at': [2, 0], 'on': false").run(10).status("ada"),
                 "idle unsafe");
    }

    void aLoadThatCannotBeBroughtInIsKeptUntilItCan() {
        TestRun run = logging("ca..T").paint(50, {2, 0}, '#').paint(500, {2, 0}, '.').run();
        QCOMPARE(run.to(500).status("ada"), "idle unreachable");
        QCOMPARE(run.has("ada", "wood"), 10);
        QCOMPARE(run.to(535).has("camp", "wood"), 10);
    }

    void aFullLoadIsDeliveredFirst() {
        const TestRun run = logging("ca..T", "", "'carrying': {'wood': 10}").run(20);
        QCOMPARE(run.nodesEntered("ada", 3), "deliver_resource search_resource go_to_resource");
        QCOMPARE(run.has("camp", "wood"), 10);
    }

    void aPartLoadIsFilledUp() {
        const TestRun run = logging("ca..T", "", "'carrying': {'wood': 7}").run(13 + 3 * 12 + 12);
        QCOMPARE(run.has("camp", "wood"), 10);
        QCOMPARE(run.has("tree@4,0", "wood"), 47);
    }

    void goodsOfNoUseAreDroppedAsACrate() {
        const TestRun run = logging("ca..T", "", "'carrying': {'gold': 7}").run(145);
        QCOMPARE(heldBy(run, "crate", "gold"), 7);
        QCOMPARE(run.has("camp", "gold"), 0);
        QCOMPARE(run.has("camp", "wood"), 10);
    }
};

REEVE_TEST(GatheringTest)
#include "gathering_test.moc"
