#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::lacks;
using test::Sketch;
using test::TestRun;

namespace {

/// The shelves from which one hauler has taken within a trip. `near` is in her room, and `far`, in the
/// zone `yard`, is behind a door.
std::string shelvesChosen(const std::string& keys) {
    const Value scenario =
        Sketch("d.a.n#..f .....+... v....#...")
            .with("'rules': {'zones': {'yard': [{'at': [6, 0], 'to': [8, 2]}]}, 'types': {'depot': {'job': "
                  "{'state': 'haul', 'from': 'shelf', " +
                  keys + "}}}}")
            .object("depot", "depot")
            .object("near", "shelf", "'stock': {'wood': 20}")
            .object("far", "shelf", "'stock': {'stone': 30}")
            .object("vault", "pantry", "'stock': {'wood': 100}")
            .villager("ada")
            .assign("ada", "depot")
            .scenario();
    const TestRun run(scenario, 55);
    return std::string(run.has("near", "wood") < 20 ? "near" : "") + (run.has("far", "stone") < 30 ? "far" : "");
}

} // namespace

/// Guards and ranks on searches, and the faults of real games that they and the rules of stores mend.
class ChoosingTest : public QObject {
    Q_OBJECT

private slots:
    void aGuardOrARankChoosesTheSource() {
        const std::vector<std::pair<std::string, std::string>> cases{
            {"'if': 'always'", "near"},
            {"'rank': 'stock(it)'", "far"},
            {"'rank': '-stock(it)'", "near"},
            {"'rank': 'stock(it) - 3 * walk(it)'", "near"},
            {"'rank': '-stored_like(it)'", "far"},
            {"'rank': 'min(stock(it), 20)'", "near"},
            {"'if': 'in_zone(yard, it)'", "far"},
            {"'if': 'same_room(it)', 'rank': 'stock(it)'", "near"},
            {"'if': '(stock(it) + 2) / 4 == 8'", "far"},
            {"'if': 'on_ground(rough, it)'", ""}};
        for (const auto& [keys, chosen] : cases)
            QVERIFY2(shelvesChosen(keys) == chosen, keys.c_str());
    }

    void aMistakeInAFormulaNamesItsPlace() {
        const auto mistakes = [](const std::string& keys) {
            return test::mistakesOf(
                test::scene(".", "'rules': {'types': {'depot': {'job': {'state': 'haul', " + keys + "}}}}"));
        };
        QCOMPARE(mistakes("'rank': 'stock(it) * 2'"), "");
        QCOMPARE(lacks(mistakes("'rank': 'stock(it) *'"), {"scenario:1:", "it ends too soon"}), "");
        QCOMPARE(lacks(mistakes("'if': 'in_zone(yard, it)'"), {"yard"}), "");
    }

    void twoHaulersStopUndoingEachOther() {
        const auto racks = [](const std::string& left, const std::string& right) {
            Sketch sketch("l......r .a....b.");
            sketch.with("'rules': {'types': {'rack': {'offers': 'wood', 'job': {'state': 'haul', 'from': 'rack', "
                        "'goods': 'wood'}}}}");
            sketch.object("left", "rack", "'stock': {'wood': 50}" + left)
                .object("right", "rack", "'stock': {'wood': 50}" + right);
            return sketch.villager("ada").villager("bo").assign("ada", "left").assign("bo", "right");
        };
        QCOMPARE(lacks(test::told(racks("", ""), 3000), {"to and fro"}), "");
        const Sketch mended = racks(", 'store': {'wood': {'priority': 2}}", ", 'store': {'wood': {'priority': 1}}");
        QCOMPARE(mended.run(3000).has("left", "wood"), 100);
        QCOMPARE(test::told(mended, 3000).find("to and fro"), std::string::npos);
    }

    void aCarterWhoTakesTheFullestKeepsBothPitsGoing() {
        const auto idleSpellsOfAda = [](const std::string& rank) {
            Sketch sketch("s.....n..f.... .c....e..a....");
            sketch.with(R"('rules': {'types': {
                'sawpit': {'capacity': 10, 'job': {'state': 'craft'}, 'recipe': {'outputs': {'wood': 1}, 'ticks': 30}},
                'store': {'job': {'state': 'haul', 'from': 'sawpit', 'goods': 'wood')" +
                        rank + "}}}}");
            sketch.object("store", "store").object("near_pit", "sawpit").object("far_pit", "sawpit");
            sketch.villager("eli").villager("ada").villager("cart").assign("eli", "near_pit").assign("ada", "far_pit");
            const std::vector<Tick> spells = sketch.assign("cart", "store").run(6000).ticksOf(EventKind::Idle, "ada");
            return std::ranges::count_if(spells, [](Tick tick) { return tick > 0; });
        };
        QVERIFY(idleSpellsOfAda("") > 0);
        QCOMPARE(idleSpellsOfAda(", 'rank': 'stock(it)'"), 0);
    }

    void aBuilderPassesOverASiteThatLacksItsMaterials() {
        const auto site = [](const std::string& guard) {
            Sketch sketch("y..d.....l .a........");
            sketch.with(R"('rules': {'types': {'yard': {'job': {'state': 'build'}}, 'dock': {}, 'loom': {},
                'dock_plot': {'tags': ['plot'], 'recipe': {'inputs': {'stone': 2}, 'ticks': 100, 'becomes': 'dock'}},
                'loom_plot': {'tags': ['plot'], 'recipe': {'inputs': {'wood': 2}, 'ticks': 100, 'becomes': 'loom'}}},
              'states': {'build': {'start': 'pick', 'nodes': {
                'pick': {'do': 'find', 'type': 'plot', 'success': 'walk')" +
                        guard + R"(},
                'walk': {'do': 'go_to_object', 'success': 'wait'},
                'wait': {'do': 'wait', 'ticks': 20, 'pause': 'after', 'success': [{'if': 'supplied(target)', 'to': 'hammer'}, 'wait']},
                'hammer': {'do': 'work', 'at': 'target', 'pause': 'after', 'success': 'pick'}}}}})");
            sketch.object("yard", "yard")
                .object("dock", "dock_plot")
                .object("loom", "loom_plot", "'stock': {'wood': 2}");
            return sketch.villager("ada").assign("ada", "yard");
        };
        const auto typeOfLoom = [](const TestRun& run) {
            return run.sim().typeOf(run.sim().find("loom").object()).name;
        };
        QCOMPARE(typeOfLoom(site("").run(1000)), "loom_plot");
        const Sketch mended = site(", 'if': 'supplied(it)'");
        QCOMPARE(typeOfLoom(mended.run(1000)), "loom");
        QCOMPARE(lacks(test::whyText(mended, 1000), {"ruled out by the guard", "/rules/states/build/nodes/pick/if"}),
                 "");
    }

    void aCourierLeavesWhatItHasJustBrought() {
        const auto stoneMade = [](const std::string& store) {
            Sketch sketch("wc.......h .........m");
            sketch.with(R"('rules': {'goods': {'dirt': {}}, 'types': {
                'hut': {'offers': '$anything', 'job': {'state': 'dig'},)" +
                        store + R"(
                        'recipe': {'inputs': {'dirt': 1}, 'outputs': {'stone': 1}, 'ticks': 60}},
                'warehouse': {'offers': '$anything', 'job': {'state': 'rounds'}}},
              'states': {
                'dig': {'start': 'walk', 'nodes': {'walk': {'do': 'go_to_object', 'target': 'job', 'success': 'work'},
                                                   'work': {'do': 'work', 'pause': 'after', 'success': 'work'}}},
                'rounds': {'start': 'fetch', 'nodes': {
                  'fetch': {'do': 'take', 'from': 'job', 'goods': 'dirt', 'success': 'pick'},
                  'pick': {'do': 'find', 'type': 'hut', 'success': 'bring'},
                  'bring': {'do': 'deliver', 'success': 'collect'},
                  'collect': {'do': 'take', 'success': 'back', 'fail': 'back'},
                  'back': {'do': 'deliver', 'target': 'job', 'pause': 'after', 'success': 'fetch'}}}}})");
            sketch.object("warehouse", "warehouse", "'stock': {'dirt': 500}").object("hut", "hut");
            sketch.villager("cour").villager("mina").assign("cour", "warehouse").assign("mina", "hut");
            return test::accountOf(sketch.run(3000), "stone").made;
        };
        QCOMPARE(stoneMade(""), 0);
        QVERIFY(stoneMade("'store': {'dirt': {'keep': 20}},") > 40);
    }

    void aCourierEatsFromHerLoad() {
        Sketch sketch("a.");
        sketch.with(
            R"('rules': {'types': {'villager': {'needs': ['hunger']}}, 'states': {'eat': {'start': 'bite', 'nodes': {
            'bite': {'do': 'change_need', 'need': 'hunger', 'at': 'self', 'uses': 'food'}}}}})");
        const TestRun run = sketch.villager("ada", "'needs': {'hunger': 40}, 'carrying': {'food': 5}").run(300);
        QCOMPARE(run.has("ada", "food"), 4);
        QVERIFY(run.level("ada", "hunger") > 90);
    }
};

REEVE_TEST(ChoosingTest)
#include "choosing_test.moc"
