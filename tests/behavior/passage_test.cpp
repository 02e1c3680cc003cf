#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::lacks;
using test::Sketch;
using test::TestRun;

namespace {

/// Eight woodcutters, with a wall and the given tiles between their camp and the tree.
Sketch crowdAt(const std::string& picture, const std::string& settings) {
    Sketch sketch(picture);
    sketch.with("'rules': {'settings': {" + settings +
                "}, 'types': {'tree': {'stock': {'wood': 99999}, 'ticks_per_unit': 1}}}");
    sketch.object("camp", "lumber_camp");
    for (const char* name : {"ada", "abe", "alf", "ali", "amy", "ann", "art", "ava"})
        sketch.villager(name).assign(name, "camp");
    return sketch;
}

/// Ada builds the site `gap`, and then cuts wood.
Sketch builder(const std::string& picture, const std::string& site) {
    Sketch sketch(picture);
    sketch.with("'rules': {'types': {'rampart': {}, 'gap': {'job': {'state': 'craft'}, " + site + "}}}");
    sketch.object("gap", "gap").object("camp", "lumber_camp").villager("ada").assign("ada", "gap");
    return sketch.order(0, "'do': 'assign', 'agent': 'ada', 'to': 'camp', 'add': true");
}

} // namespace

/// What opens and closes the way: building, digging, locks and other bodies.
class PassageTest : public QObject {
    Q_OBJECT

private slots:
    void aBuilderWallsHerselfIn() {
        for (const char* end : {"'becomes': 'rampart'", "'becomes_tile': 'wall'"}) {
            const std::string site = std::string("'blocks': false, 'recipe': {'ticks': 100, ") + end;
            const Sketch shutIn = builder("..#....T a.g..... ..#..c..", site + "}");
            QCOMPARE(shutIn.run(600).status("ada"), "idle unreachable");
            QCOMPARE(lacks(test::whyText(shutIn, 600), {"ada shut themself in", "/rules/types/gap/recipe"}), "");
            QVERIFY(builder("..#....T a.g..... ..#..c..", site + ", 'steps_out': true}").run(600).has("camp", "wood") >
                    0);
        }
    }

    void diggingOpensAWall() {
        Value scenario =
            builder("..#....T a.g..... ..#..c..", "'recipe': {'ticks': 100, 'becomes_tile': 'floor'}").scenario();
        scenario.set("map", test::json("{'rows': ['..#....T', '..#.....', '..#.....']}"));
        TestRun run(scenario, 50);
        QVERIFY(run.sim().world()[Pos(2, 1)].blocked);
        QCOMPARE(run.to(200).sim().world()[Pos(2, 1)].terrain, Terrain::Floor);
        QVERIFY(run.to(600).has("camp", "wood") > 0);
    }

    void aLockLetsThroughItsOwnerAndThoseItIsOpenTo() {
        const auto gate = [](const std::string& type, const std::string& object) {
            Sketch sketch("..#....T a.g..... ..#..c..");
            sketch.with("'rules': {'types': {'gate': {'blocks': false, 'locked': true" + type + "}}}");
            return sketch.object("gate", "gate", object)
                .object("camp", "lumber_camp")
                .villager("ada")
                .assign("ada", "camp");
        };
        QCOMPARE(gate("", "").run(100).status("ada"), "idle locked");
        QCOMPARE(gate(", 'open_to': 'soldier'", "").run(100).status("ada"), "idle locked");
        QCOMPARE(gate(", 'open_to': 'settler'", "").run(100).status("ada"), "busy");
        QCOMPARE(gate("", "'owner': 'ada'").run(100).status("ada"), "busy");
        QCOMPARE(gate("", "").order(100, "'do': 'set', 'object': 'gate', 'locked': false").run(130).status("ada"),
                 "busy");
        const Answer answer = test::asked(gate("", "").scenario(), 100, {.agent = "ada"});
        QCOMPARE(lacks(toText(answer), {"gate has been locked against ada", "Unlock gate"}), "");
        QCOMPARE(test::replayFlaw(gate("", "").scenario(), answer, answer.fixes.at(0)), "");
    }

    void aDoorJamsOnlyWhereBodiesBlock() {
        const std::string door = "...#... ca.+..T ...#...";
        const std::string blocking = "'bodies_block': true";
        const int free = crowdAt(door, "").run(6000).has("camp", "wood");
        QVERIFY(crowdAt(door, blocking).run(6000).has("camp", "wood") < 0.8 * free);
        const std::string wide = "...+... ca.+..T ...#...";
        QCOMPARE(crowdAt(wide, blocking).run(6000).has("camp", "wood"),
                 crowdAt(wide, "").run(6000).has("camp", "wood"));
        QCOMPARE(test::told(crowdAt(door, ""), 6000).find("Jam"), std::string::npos);
        QCOMPARE(lacks(test::told(crowdAt(door, blocking), 6000), {"Jam at (3, 1)", "/rules/settings/bodies_block"}),
                 "");

        const Value scenario = crowdAt(door, blocking).scenario();
        const Answer answer = test::asked(scenario, 20, {.agent = "ava"});
        QCOMPARE(lacks(toText(answer), {"one agent wide, and ava is waiting for", "Widen the way"}), "");
    }

    void twoWhoMeetInACorridorSqueezePastOrAreGridlocked() {
        const auto meeting = [](const char* squeeze) {
            Sketch sketch("..#####.. l.a...b.r ..#####..");
            sketch.with(std::string("'rules': {'types': {'post': {'job': {'state': 'craft'}, 'recipe': {'outputs': "
                                    "{'gold': 1}, 'ticks': 10}}}, ") +
                        "'settings': {'bodies_block': true, 'squeeze_past': " + squeeze + "}}");
            sketch.object("left", "post").object("right", "post").villager("ada").villager("bo");
            return sketch.assign("ada", "right").assign("bo", "left");
        };
        QVERIFY(meeting("true").run(300).has("right", "gold") > 0);
        QCOMPARE(meeting("false").run(300).status("ada"), "stuck gridlock");
        QCOMPARE(lacks(test::whyText(meeting("false"), 300),
                       {"waiting for each other", "bo", "/rules/settings/squeeze_past"}),
                 "");
    }
};

REEVE_TEST(PassageTest)
#include "passage_test.moc"
