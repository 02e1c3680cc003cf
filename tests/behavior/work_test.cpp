#include "core/scenario/reader.h"
#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::lacks;
using test::Sketch;
using test::TestRun;

namespace {

/// A stove and a bench, each of which makes one unit in 20 ticks from nothing.
Sketch workshops(const std::string& work, const std::string& more = {}) {
    Sketch sketch("s.a.b.w t......");
    sketch.with("'rules': {'goods': {'meal': {}, 'plank': {}}, " + more + R"('types': {
        'stove': {'job': {'state': 'craft'}, 'recipe': {'outputs': {'meal': 1}, 'ticks': 20}},
        'bench': {'job': {'state': 'craft'}, 'recipe': {'outputs': {'plank': 1}, 'ticks': 20}}}, 'work': {)" +
                work + "}}");
    return sketch.object("stove", "stove").object("workbench", "bench");
}

const std::string twoKinds = "'cook': {'at': 'stove'}, 'saw': {'at': 'bench'}";

int made(const TestRun& run, const char* good) {
    return static_cast<int>(test::accountOf(run, good).made);
}

} // namespace

/// Kinds of work, skills, owners and standing orders.
class WorkTest : public QObject {
    Q_OBJECT

private slots:
    void theBestPriorityGoesFirstAndATieGoesToTheEarlierKind() {
        const TestRun saws = workshops(twoKinds).villager("ada", "'work': {'cook': 2, 'saw': 1}").run(600);
        QVERIFY(made(saws, "plank") > 20 && made(saws, "meal") == 0);
        const TestRun cooks = workshops(twoKinds).villager("ada", "'work': {'saw': 1, 'cook': 1}").run(600);
        QVERIFY(made(cooks, "meal") > 20 && made(cooks, "plank") == 0);
    }

    void anAssignedJobGoesBeforeAllTasks() {
        const TestRun run =
            workshops(twoKinds).villager("ada", "'work': {'cook': 1}").assign("ada", "workbench").run(600);
        QVERIFY(made(run, "plank") > 20 && made(run, "meal") == 0);
    }

    void aTaskThatIsTakenSendsTheNextToAnother() {
        Sketch sketch = workshops(twoKinds);
        sketch.villager("ada", "'work': {'cook': 1, 'saw': 2}").villager("bo", "'work': {'cook': 1, 'saw': 2}");
        const TestRun run = sketch.run(600);
        QVERIFY(run.has("stove", "meal") > 20 && run.has("workbench", "plank") > 20);
        QCOMPARE(run.verdicts("bo"), "craft:task_taken craft:running");
    }

    void aNewBuildingsTaskIsOpenAtOnce() {
        Sketch sketch = workshops(twoKinds);
        sketch.villager("ada", "'work': {'cook': 1}").remove(0, "stove");
        TestRun run = sketch.order(100, "'do': 'place', 'object': {'id': 'twin', 'type': 'stove', 'at': '@t'}").run(99);
        QCOMPARE(run.status("ada"), "idle no_orders");
        QVERIFY(run.to(200).has("twin", "meal") > 0);
    }

    void aTaskThatWaitsRises() {
        Sketch sketch = workshops("'cook': {'at': 'stove'}, 'saw': {'at': 'bench', 'rises_after': '1 h'}");
        TestRun run = sketch.villager("ada", "'work': {'cook': 1, 'saw': 2}").run(1150);
        // After one hour it only ties with cooking, which is listed first.
        QCOMPARE(made(run, "plank"), 0);
        QVERIFY(made(run.to(1500), "plank") > 5);
        const int meals = made(run, "meal");
        QVERIFY(made(run.to(2200), "meal") > meals);
    }

    void aWorkerLeavesATaskOnceItsGuardFails() {
        Sketch sketch = workshops("'cook': {'at': 'stove', 'if': 'stored(meal) < 5'}, 'saw': {'at': 'bench'}");
        const TestRun run = sketch.villager("ada", "'work': {'cook': 1, 'saw': 2}").run(600);
        QCOMPARE(made(run, "meal"), 5);
        QVERIFY(made(run, "plank") > 10);
    }

    void anOrderChangesPrioritiesAndWhyNamesIt() {
        Sketch sketch = workshops(twoKinds);
        sketch.villager("ada", "'work': {'cook': 1}").order(100, "'do': 'set', 'agent': 'ada', 'work': {'cook': 0}");
        QCOMPARE(lacks(test::whyText(sketch, 200), {"ada has no priority for any kind of work", "was set from 1 to 0"}),
                 "");
    }

    void aTaskThatOthersDoIsNotStarved() {
        Sketch sketch = workshops(twoKinds);
        sketch.villager("ada", "'work': {'cook': 1, 'saw': 2}").villager("bo", "'work': {'saw': 1, 'cook': 2}");
        QVERIFY(test::reported(sketch.scenario(), 2 * ticksPerDay).problems.empty());
    }

    void aTaskThatNobodyMayTakeIsBlamedOnItsGuard() {
        Sketch sketch = workshops("'cook': {'at': 'stove', 'if': 'cooking > 5'}, 'saw': {'at': 'bench'}",
                                  "'skills': {'cooking': {}}, ");
        sketch.villager("bo", "'work': {'cook': 1}").villager("abe", "'work': {'saw': 1, 'cook': 2}").villager("ada");
        Value scenario = sketch.object("table", "recycler").assign("ada", "table").scenario();
        scenario.set("rules",
                     mergeRules(scenario["rules"],
                                test::json("{'types': {'recycler': {'job': {'state': 'haul', 'goods': 'meal'}}}}")));
        const Report report = test::reported(scenario, 2 * ticksPerDay);
        QCOMPARE(report.problems.size(), 1U);
        QCOMPARE(lacks(toText(report.problems, report.voice()), {"/rules/work/cook/if"}), "");
    }

    void skillsGuardScaleAndGrow() {
        const auto after = [](const std::string& keys, const char* level) {
            return workshops("'cook': {'at': 'stove', " + keys + "}", "'skills': {'cooking': {'most': 5}}, ")
                .villager("ada", std::string("'work': {'cook': 1}, 'skills': {'cooking': ") + level + "}")
                .run(3000);
        };
        const int usual = made(after("'if': 'cooking >= 2'", "2"), "meal");
        QVERIFY(usual > 100);
        QCOMPARE(after("'if': 'cooking >= 2'", "1.999").status("ada"), "idle ruled_out");
        QCOMPARE(made(after("'yield': '1 + cooking'", "2"), "meal"), 3 * usual);
        const int fast = made(after("'speed': 'cooking'", "2"), "meal");
        QVERIFY(fast > 1.5 * usual && fast <= 2 * usual + 1);
        const TestRun slow = after("'trains': {'cooking': 0.01}", "2");
        QCOMPARE(slow.sim().body(slow.agent("ada")).skills[0], 2000 + 10 * usual);
        const TestRun quick = after("'trains': {'cooking': 1}", "2");
        QCOMPARE(quick.sim().body(quick.agent("ada")).skills[0], 5000);
    }

    void aRoundOfNearlyAnHourIsNotBeingStuck() {
        const Value scenario = Sketch("s.a")
                                   .with("'rules': {'types': {'stove': {'job': {'state': 'craft'}, 'recipe': "
                                         "{'outputs': {'food': 1}, 'ticks': 599}}}}")
                                   .object("stove", "stove")
                                   .villager("ada")
                                   .assign("ada", "stove")
                                   .scenario();
        QVERIFY(TestRun(scenario, 3000).ticksOf(EventKind::Stuck).empty());
    }

    void anOwnerWalksPastANearerBedAndOthersLeaveHers() {
        Sketch sketch("na.b..h");
        sketch.with("'clock': {'start': '23:00'}").object("near", "bed").object("hers", "bed", "'owner': 'ada'");
        const TestRun run = sketch.colonist("ada", "'needs': {'energy': 30}").run(100);
        QCOMPARE(test::tileOf(run, "ada"), "5,0");

        Sketch other("ha.b");
        other.with("'clock': {'start': '23:00'}").object("hers", "bed", "'owner': 'bo'").villager("bo");
        other.colonist("ada", "'needs': {'energy': 30}");
        QCOMPARE(other.run(100).status("ada"), "idle owned");
        QCOMPARE(lacks(test::whyText(other, 100), {"owned by bo", "/objects/0/owner"}), "");
        QCOMPARE(other.order(100, "'do': 'set', 'agent': 'bo', 'health': 0").run(200).status("ada"), "busy");
    }

    void standingOrdersAreMadeInTurnUntilThereIsEnough() {
        Sketch sketch("b.a");
        sketch.with(
            R"('rules': {'goods': {'axe': {}, 'plank': {}}, 'types': {'bench': {'job': {'state': 'craft'}, 'recipes': {
            'axes': {'outputs': {'axe': 1}, 'ticks': 10, 'until': 2},
            'planks': {'outputs': {'plank': 1}, 'ticks': 10, 'until': 5}}}}})");
        sketch.object("bench", "bench").villager("ada").assign("ada", "bench");
        TestRun run = sketch.order(1000, "'do': 'set', 'object': 'bench', 'stock': {'axe': 1, 'plank': 5}").run(999);
        QCOMPARE(run.has("bench", "axe"), 2);
        QCOMPARE(run.has("bench", "plank"), 5);
        QCOMPARE(run.status("ada"), "idle order_met");
        QCOMPARE(run.to(1050).has("bench", "axe"), 2);
        QVERIFY(test::reported(sketch.scenario(), 3000).problems.empty());
    }

    void aShortageIsTracedToAStandingOrder() {
        Sketch sketch("f.a.s");
        sketch.with(R"('rules': {'types': {
            'farm': {'recipe': {'outputs': {'wheat': 5}, 'ticks': 10, 'worked': false, 'until': 10}},
            'silo': {'job': {'state': 'haul', 'from': 'farm', 'goods': 'wheat'}}}})");
        sketch.object("farm", "farm").object("silo", "silo").villager("ada").assign("ada", "silo");
        QCOMPARE(lacks(test::whyText(sketch, 2000), {"farm makes wheat only until 10 are stored"}), "");
    }

    void aShortageIsTracedToTheDeathOfTheOnlyOneWhoDidTheWork() {
        Sketch sketch = workshops(twoKinds);
        Value scenario = sketch.villager("bo", "'work': {'cook': 1, 'saw': 1}")
                             .villager("ada")
                             .order(10, "'do': 'set', 'agent': 'bo', 'health': 0")
                             .object("table", "recycler")
                             .assign("ada", "table")
                             .scenario();
        scenario.set("rules",
                     mergeRules(scenario["rules"],
                                test::json("{'types': {'recycler': {'job': {'state': 'haul', 'goods': 'plank'}}}}")));
        QCOMPARE(lacks(toText(test::asked(scenario, 2000, {.agent = "ada", .fixes = false})), {"bo", "died"}), "");
    }

    void aLongerDayStretchesTheClockButNotWalking() {
        const auto after = [](const char* length, Tick ticks) {
            return Sketch("a........c.T")
                .with(std::string("'rules': {'settings': {'day_length': ") + length + "}}")
                .object("camp", "lumber_camp")
                .colonist("ada")
                .assign("ada", "camp")
                .run(ticks);
        };
        QCOMPARE(after("28800", 1200).sim().clock.format(1200), "1 09:00");
        QCOMPARE(after("28800", 1200).level("ada", "hunger"), after("14400", 600).level("ada", "hunger"));
        QCOMPARE(after("28800", 600).has("camp", "wood"), after("14400", 600).has("camp", "wood"));
        QCOMPARE(lacks(test::mistakesOf(test::scene(".", "'rules': {'settings': {'day_length': 2000}}")), {"1440"}),
                 "");
    }
};

REEVE_TEST(WorkTest)
#include "work_test.moc"
