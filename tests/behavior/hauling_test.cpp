#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Ada hauls from the shelf at `s` to the recycler at `r`.
Sketch hauling(const std::string& picture, const std::string& stock, const std::string& recycler = {}) {
    return Sketch(picture)
        .object("recycler", "recycler", recycler)
        .object("shelf", "shelf", "'stock': {" + stock + "}")
        .villager("ada")
        .assign("ada", "recycler");
}

} // namespace

class HaulingTest : public QObject {
    Q_OBJECT

private slots:
    void aRoundIsFiveNodesAndTenUnits() {
        // To find, 1; to walk, 11 each way; to pick up and to drop off, 10 each.
        TestRun run = hauling("ra..s", "'wheat': 25").run();
        QCOMPARE(run.to(22).has("ada", "wheat"), 0);
        QCOMPARE(run.to(23).has("ada", "wheat"), 10);
        QCOMPARE(run.to(43).has("recycler", "wheat"), 0);
        QCOMPARE(run.to(44).has("recycler", "wheat"), 10);
        QCOMPARE(run.nodesEntered("ada", 6), "find_source go_to_source pick_up go_to_destination drop_off find_source");
        QCOMPARE(run.to(1 + 3 * 43).has("recycler", "wheat"), 25);
        QCOMPARE(run.to(140).status("ada"), "idle depleted");
    }

    void onlyTheJobsGoodsAreTakenFromAnyDistance() {
        const TestRun run = hauling("ra" + std::string(30, '.') + "s", "'wood': 5, 'wheat': 3").run(700);
        QCOMPARE(run.has("recycler", "wheat"), 3);
        QCOMPARE(run.has("shelf", "wood"), 5);
        QCOMPARE(run.status("ada"), "idle depleted");
    }

    void anEmptyShelfIsPassedOver() {
        const TestRun run = hauling("ra...s .e....", "'wheat': 3").object("empty", "shelf").run(100);
        QCOMPARE(run.has("recycler", "wheat"), 3);
    }

    void stockIsNotReservedSoTheSlowerHaulerTurnsBack() {
        TestRun run =
            hauling("ra..s........b ..............", "'wheat': 10").villager("bo").assign("bo", "recycler").run(20);
        QCOMPARE(run.status("bo"), "busy");
        QCOMPARE(run.to(30).status("bo"), "idle depleted");
        QCOMPARE(run.has("bo", "wheat"), 0);
    }

    void aShelfRemovedDuringPickUpLeadsBackToTheSearch() {
        const TestRun run = hauling("ra.s. ....o", "'wheat': 10")
                                .object("other", "shelf", "'stock': {'wheat': 4}")
                                .remove(12, "shelf")
                                .run(100);
        QCOMPARE(run.nodesEntered("ada", 5), "find_source go_to_source pick_up find_source go_to_source");
        QCOMPARE(run.has("recycler", "wheat"), 4);
    }

    void aFullDestinationStopsTheJobUntilThereIsRoom() {
        TestRun run = hauling("ra..s", "'wheat': 50", "'capacity': 4")
                          .order(1000, "'do': 'set', 'object': 'recycler', 'stock': {'wheat': 0}")
                          .run(1000);
        QCOMPARE(run.status("ada"), "idle destination_full");
        QCOMPARE(run.has("ada", "wheat"), 6);
        QCOMPARE(run.to(1020).status("ada"), "busy");
        QCOMPARE(run.to(1100).has("recycler", "wheat"), 4);
    }

    void cratesAreEmptiedOneGoodAtATimeAndVanish() {
        TestRun run = Sketch("sa..c")
                          .object("stockpile", "stockpile")
                          .object("crate", "crate", "'stock': {'wood': 12, 'gold': 3}")
                          .villager("ada")
                          .assign("ada", "stockpile")
                          .run(44);
        QCOMPARE(run.has("stockpile", "wood"), 10);
        QCOMPARE(run.to(200).has("stockpile", "wood"), 12);
        QCOMPARE(run.has("stockpile", "gold"), 3);
        QVERIFY(!run.sim().find("crate"));
        QCOMPARE(run.status("ada"), "idle none_exist");
    }

    void aCrateIsAlsoUsedFromItsOwnTile() {
        const TestRun run =
            Sketch("sa")
                .object("stockpile", "stockpile")
                .villager("ada")
                .assign("ada", "stockpile")
                .order(0, "'do': 'place', 'object': {'id': 'crate', 'type': 'crate', 'at': '@a', 'stock': {'wood': 2}}")
                .run(50);
        QCOMPARE(run.has("stockpile", "wood"), 2);
    }

    void aDroppedLoadWakesTheCrateMover() {
        TestRun run = Sketch("sa.bc")
                          .object("stockpile", "stockpile")
                          .object("camp", "lumber_camp")
                          .villager("ada")
                          .villager("bo", "'carrying': {'gold': 5}")
                          .assign("ada", "stockpile")
                          .assign("bo", "camp", 2000)
                          .run(2000);
        QCOMPARE(run.status("ada"), "idle none_exist");
        QCOMPARE(run.to(2021).status("ada"), "busy");
        QCOMPARE(run.to(2100).has("stockpile", "gold"), 5);
    }
};

REEVE_TEST(HaulingTest)
#include "hauling_test.moc"
