#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::lacks;
using test::Sketch;
using test::TestRun;

namespace {

/// Ada hauls wood to the left rack, from the right one.
Sketch racks(const std::string& left, const std::string& right) {
    Sketch sketch("l.a.r");
    sketch.with("'rules': {'types': {'rack': {'offers': 'wood', 'job': {'state': 'haul', 'goods': 'wood'}}}}");
    sketch.object("left", "rack", "'store': {" + left + "}");
    sketch.object("right", "rack", "'stock': {'wood': 50}, 'store': {" + right + "}");
    return sketch.villager("ada").assign("ada", "left");
}

} // namespace

/// The rules of stores, spoilage and tools.
class StoresTest : public QObject {
    Q_OBJECT

private slots:
    void aStoreTakesOnlyWhatItAccepts() {
        const Sketch refuses = racks("'$anything': {'accept': false}", "");
        QCOMPARE(refuses.run(600).has("left", "wood"), 0);
        QCOMPARE(lacks(test::whyText(refuses, 600), {"left refuses wood", "/objects/0/store"}), "");
        QCOMPARE(racks("'$anything': {'accept': false}, 'wood': {'accept': true}", "").run(600).has("left", "wood"),
                 50);
        const TestRun limited = racks("'wood': {'up_to': 13}", "").run(600);
        QCOMPARE(limited.has("left", "wood"), 13);
        QCOMPARE(limited.has("right", "wood") + limited.has("ada", "wood"), 37);
    }

    void jobsLeaveTheReserve() {
        const Sketch sketch = racks("", "'wood': {'keep': 17}");
        QCOMPARE(sketch.run(600).has("right", "wood"), 17);
        QCOMPARE(sketch.run(600).status("ada"), "idle kept_back");
        QCOMPARE(lacks(test::whyText(sketch, 600),
                       {"in right, the only other source of wood.", "keeps a reserve of 17 wood"}),
                 "");
        QVERIFY(!QString::fromStdString(test::whyText(sketch, 600)).contains(",."));
    }

    void aNeedMayUseTheReserve() {
        Sketch sketch("p.a");
        sketch.object("pantry", "pantry", "'stock': {'food': 3}, 'store': {'food': {'keep': 3}}");
        QCOMPARE(sketch.colonist("ada", "'needs': {'hunger': 5}").run(600).has("pantry", "food"), 2);
    }

    void haulingGoesOnlyUpwards() {
        for (const auto& [priority, hauled] : {std::pair("1", 0), std::pair("2", 0), std::pair("3", 50)})
            QCOMPARE(racks(std::string("'wood': {'priority': ") + priority + "}", "'wood': {'priority': 2}")
                         .run(600)
                         .has("left", "wood"),
                     hauled);
    }

    void goodsSpoilUnlessTheyAreKeptFresh() {
        Sketch sketch("s.c");
        sketch.with("'rules': {'goods': {'rot': {}, 'meat': {'spoils': {'after': '1 h', 'into': 'rot'}}}}");
        sketch.object("shelf", "shelf", "'stock': {'meat': 8}");
        sketch.object("cellar", "shelf", "'stock': {'meat': 8}, 'store': {'meat': {'keeps_fresh': true}}");
        TestRun run = sketch.run(599);
        QCOMPARE(run.has("shelf", "meat"), 8);
        QCOMPARE(run.to(600).has("shelf", "meat"), 0);
        QCOMPARE(run.has("shelf", "rot"), 8);
        QCOMPARE(run.to(6000).has("cellar", "meat"), 8);
        QVERIFY(test::reported(sketch.scenario(), 6000).output.empty());
    }

    void aToolIsCarriedBesideTheLoad() {
        Sketch sketch("s.a.c.T .......");
        sketch.with(R"('rules': {'goods': {'axe': {}},
            'work': {'chop': {'at': 'lumber_camp', 'if': 'has_tool(axe)'}},
            'states': {'equip': {'start': 'look', 'nodes': {
                'look': {'do': 'find', 'type': 'shelf', 'holding': 'axe', 'success': 'walk'},
                'walk': {'do': 'go_to_object', 'success': 'grab'},
                'grab': {'do': 'take', 'goods': 'axe', 'as_tool': true}}}}})");
        sketch.object("shelf", "shelf", "'stock': {'axe': 3}").object("camp", "lumber_camp");
        TestRun run = sketch.villager("ada", "'work': {'chop': 1}").queue(100, "ada", "equip", "job_urgent").run(99);
        QCOMPARE(run.status("ada"), "idle ruled_out");
        QCOMPARE(run.to(1500).has("shelf", "axe"), 2);
        QCOMPARE(run.sim().body(run.agent("ada")).tool, run.sim().rules.goods.find("axe"));
        QCOMPARE(run.has("camp", "wood"), 50);
    }
};

REEVE_TEST(StoresTest)
#include "stores_test.moc"
