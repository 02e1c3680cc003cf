#include "core/base/json.h"
#include "core/expect/expectations.h"
#include "core/explain/sim_run.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::TestRun;

// The working below uses these durations. A job starts at tick 1. A search takes 1 tick. A walk takes 1 tick to plan
// and then its steps (5 straight, 7 diagonal, twice that onto rough ground), or 2 ticks in all with no step to take.
// Delivering takes the walk and 1 tick to unload.

namespace {

Value example(const std::string& name) {
    return parseJson(readScenarioText("example:" + name).value()).value();
}

const Account& accountOf(const TestRun& run, const char* good) {
    return run.sim().world().ledger[run.sim().rules.goods.find(good).index];
}

std::vector<Tick> firstOf(std::vector<Tick> ticks, std::size_t count) {
    ticks.resize(count);
    return ticks;
}

/// The lowest level of any need, looking every six minutes.
double lowestNeedUntil(TestRun& run, Tick end) {
    Level lowest = fullNeed;
    for (Tick tick = 0; tick <= end; tick += 60)
        for (const Body& body : run.to(tick).sim().world().bodies)
            for (const Gauge& need : body.needs)
                lowest = std::min(lowest, need.at(tick));
    return pointsOf(lowest);
}

} // namespace

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    /// Bug reports carry these hashes, so a compiler or an optimisation must not change them. A change of the rules
    /// may.
    void aDayEndsInTheSameHashOnEveryBuild() {
        const std::map<std::string, std::uint64_t> hashes{
            {"demo", 0xc1733c2bbe5f4f0e},    {"village", 0x911ca7cd238513f8}, {"station", 0xdaf169c04a863ab7},
            {"bakery", 0x0b4508ba22cc21cf},  {"raid", 0x3a9d4f24069a6f2c},    {"settlement", 0xde9b753b3cb9d9b4},
            {"frontier", 0xc4cbb357383a02b0}};
        for (const std::string& name : exampleNames()) {
            Simulation run(test::loaded(example(name)));
            run.runTo(ticksPerDay);
            QCOMPARE(QString::number(run.hash(), 16), QString::number(hashes.at(name), 16));
        }
    }

    void allHaveATitleAndRunWithNoOrderRefused() {
        QVERIFY(exampleNames().size() >= 5);
        for (const std::string& name : exampleNames()) {
            const Value scenario = example(name);
            QVERIFY2(!scenario["name"].text().empty() && !scenario["note"].text().empty(), name.c_str());
            QVERIFY2(TestRun(scenario, 3000).rejections.empty(), name.c_str());
        }
    }

    void inTheDemoThreeStopForThreeReasons() {
        TestRun run(example("demo"), 600);
        QCOMPARE(run.status("ada"), "idle depleted");
        QCOMPARE(run.status("cy"), "idle destination_full");
        QCOMPARE(run.status("dee"), "idle unsafe");
        for (const char* other : {"bo", "eli", "fern", "gus"})
            QCOMPARE(run.status(other), "busy");
        QVERIFY(run.sim().mind(run.agent("ada")).since <= 200);
        // The oak's 20 wood were one load each for ada and bo. The quarry had room for two loads.
        QCOMPARE(run.has("old_oak", "wood"), 0);
        QCOMPARE(run.has("east_camp", "wood"), 10);
        QCOMPARE(run.has("quarry", "stone"), 40);
    }

    void theDemosStoppagesHaveSimpleFixes() {
        Value demo = example("demo");
        Value orders = demo["orders"];
        orders.push(test::json("{'tick': 600, 'do': 'set', 'object': 'east_camp', 'radius': 7}"));
        orders.push(test::json("{'tick': 600, 'do': 'set', 'object': 'quarry', 'capacity': 100}"));
        orders.push(test::json("{'tick': 600, 'do': 'remove', 'id': 'red_morgan'}"));
        const TestRun run(demo.set("orders", orders), 620);
        for (const char* worker : {"ada", "cy", "dee"})
            QCOMPARE(run.status(worker), "busy");
    }

    void theVillagesMinerKeepsHerPace() {
        // To the vein at (31, 15): 13 steps and a rough one, 75. Ten gold: 180. Back to the mint: 4 steps and a
        // diagonal, 27. So the first load is in at 1 + 1 + 76 + 180 + 29.
        TestRun run(example("village"));
        QCOMPARE(run.to(286).has("mint", "gold"), 0);
        QCOMPARE(run.to(287).has("mint", "gold"), 10);
        // Out again is a diagonal, 3 steps and a rough one, 32: a round is 33 + 180 + 29 = 242. The vein is 20 loads.
        QCOMPARE(run.to(287 + 19 * 242 - 1).has("mint", "gold"), 190);
        QCOMPARE(run.to(287 + 19 * 242).has("mint", "gold"), 200);
    }

    void theVillageFellsEveryTreeInReach() {
        // Within 10 tiles of (7, 6), row by row from the top: 9 + 8 + 5 + 3 + 2 + 2 + 2 + 2 + 1 trees of 50 wood.
        const TestRun run(example("village"), ticksPerDay);
        QCOMPARE(run.has("sawpit", "wood"), 34 * 50);
        QCOMPARE(run.status("alder"), "idle depleted");
        for (const char* worker : {"flint", "goldie", "maisie"})
            QCOMPARE(run.status(worker), "busy");
    }

    void theStationsHaulerKeepsHerPace() {
        // She starts at the shelf, 10 steps from the recycler: loaded at 1 + 1 + 2 + 10, unloaded 51 + 10 later.
        // From there another shelf is nearer, 7 steps and a diagonal: a round is 1 + 43 + 10 + 43 + 10 = 107.
        const TestRun run(example("station"), 2500);
        QCOMPARE(firstOf(run.ticksOf(EventKind::Load, "imani"), 4), (std::vector<Tick>{14, 75, 129, 182}));
        // Lunch is at tick 2400, and she goes after the next delivery: 75 + 22 * 107.
        QVERIFY2(run.endings("imani").starts_with("haul:yield@2429"), run.endings("imani").c_str());
        // The night shift begins at 20:00.
        QVERIFY(run.ticksOf(EventKind::Load, "lev").empty());
    }

    void theStationThrivesForAWeek() {
        TestRun run(example("station"));
        QVERIFY(lowestNeedUntil(run, 7 * ticksPerDay) > 10);
        QVERIFY(run.ticksOf(EventKind::Death).empty() && run.ticksOf(EventKind::Accident).empty());
        QVERIFY(run.rejections.empty());
        // Six work 9 hours a day: at 107 ticks a load that is at most 21,196 wheat, less crates and farther shelves.
        QVERIFY(run.has("recycler", "wheat") > 16000 && run.has("recycler", "wheat") < 21196);
        // Every crate: 60 + 80 stone, 50 + 80 wood, 40 + 80 gold.
        QCOMPARE(run.has("stockpile", "stone"), 140);
        QCOMPARE(run.has("stockpile", "wood"), 130);
        QCOMPARE(run.has("stockpile", "gold"), 120);
        // Hunger falls to 75 in 6 h 15 min, and there are three mealtimes: two or three meals a day each.
        QVERIFY(accountOf(run, "food").used >= 6L * 7 * 2 && accountOf(run, "food").used <= 6L * 7 * 3);
        QCOMPARE(accountOf(run, "water").used, 0);
    }

    void theBakerysMillerKeepsHerPace() {
        // Over the bridge to the granary, 20; 10 to load; back to the mill, 25: unloaded at 1 + 1 + 21 + 10 + 27 = 60.
        // Ten wheat are five rounds of 80, and each books its wheat and its flour. Fetching again is 1 + 26 + 10 + 27.
        const TestRun run(example("bakery"), 700);
        QCOMPARE(firstOf(run.ticksOf(EventKind::Ledger, "millie"), 12),
                 (std::vector<Tick>{140, 140, 220, 220, 300, 300, 380, 380, 460, 460, 604, 604}));
    }

    void theBakerysBuilderFinishesTheCottage() {
        // Wood, 1 + 2 + 10 + 21; stone, 1 + 11 + 10 + 12; wood, 1 + 20 + 10 + 21. With tick 1 that is 121; then 900.
        TestRun run(example("bakery"));
        const auto typeAt = [&](Tick tick) {
            return run.to(tick).sim().typeOf(run.sim().find("new_cottage").object()).name;
        };
        QCOMPARE(typeAt(1020), "cottage_site");
        QCOMPARE(typeAt(1021), "cottage");
        QCOMPARE(run.has("stone_heap", "stone"), 0);
        QCOMPARE(run.to(1100).statesStarted("mason"), "craft gather");
    }

    void theBakeryWorksInTwoShifts() {
        // They change over at 14:00, tick 3600, and the late one ends at 22:00, tick 8400.
        const TestRun run(example("bakery"), 12000);
        const std::vector<Tick> early = run.ticksOf(EventKind::Load, "bram");
        const std::vector<Tick> late = run.ticksOf(EventKind::Load, "saffron");
        QVERIFY(early.front() < 200 && early.back() < 3700);
        QVERIFY(late.front() > 3600 && late.back() > 7000 && late.back() < 8500);
    }

    void theBakerysRunnerDoesTheBestOfThreeJobs() {
        // No bread is baked yet, so the bin and the stall fail and he reaps, until the first loaves are out.
        TestRun run(example("bakery"), 100);
        QVERIFY(run.verdicts("pip").starts_with("haul:depleted haul:depleted gather:running"));
        // They are out at 164 + 150, and he goes for them after the load that he is reaping then.
        QCOMPARE(run.to(314).has("oven", "bread"), 4);
        QCOMPARE(run.to(420).statesStarted("pip"), "haul haul gather haul");
        QVERIFY(run.to(1000).has("bread_bin", "bread") + run.has("stall", "gold") > 10);
    }

    void theBakerysPeopleGetDirtyAndWash() {
        TestRun run(example("bakery"), 1);
        const double clean = run.level("millie", "hygiene");
        QVERIFY(qAbs(run.to(601).level("millie", "hygiene") - (clean - 5)) < 0.001);
        // He began at 55, and has lost at most 2 an hour since his shower.
        QVERIFY(run.level("otto", "hygiene") > 98);
    }

    void theBakerysBooksBalanceAfterAWeek() {
        TestRun run(example("bakery"));
        QVERIFY(lowestNeedUntil(run, 7 * ticksPerDay) > 0);
        QVERIFY(run.ticksOf(EventKind::Death).empty() && run.ticksOf(EventKind::Accident).empty());
        // It starts with 8 flour and 10 bread. A round at the oven turns 2 flour and a wood into 4 bread.
        const std::int64_t rounds = (accountOf(run, "bread").made - 10) / 4;
        QCOMPARE(accountOf(run, "flour").used, 2 * rounds);
        QCOMPARE(accountOf(run, "wood").used, rounds + 20);
        QCOMPARE(accountOf(run, "wheat").used, 2 * (accountOf(run, "flour").made - 8));
        // The mill sets the pace: 5 flour in 464 ticks, for 16 hours a day, is 724 flour or 362 rounds at the oven.
        QVERIFY2(rounds > 300 && rounds <= 362 + 4, qPrintable(QString::number(rounds)));
        // What was not sold was eaten, by eight people at two meals a day.
        const std::int64_t eaten = accountOf(run, "bread").used - accountOf(run, "gold").made;
        QVERIFY2(qAbs(eaten - 8L * 7 * 2) <= 8, qPrintable(QString::number(eaten)));
    }

    void theRaidsSoldierWalksHisRound() {
        // 22 steps of 4 ticks, and at each of four waypoints 1 to choose, 1 to plan and 10 to look around.
        const std::vector<Tick> steps = TestRun(example("raid"), 300).ticksOf(EventKind::Step, "brand");
        QCOMPARE(steps.at(22) - steps.at(0), 22 * 4 + 4 * 12);
    }

    void theFrontierHoldsItsExpectationsForTenDays() {
        const ScenarioPtr scenario = test::loaded(example("frontier"));
        SimRun run(scenario);
        Progress progress;
        const std::vector<ExpectationResult> results = checkExpectations(run, scenario->expectations, progress);
        QVERIFY(results.size() >= 5);
        for (const ExpectationResult& result : results)
            QVERIFY2(result.held, (result.name + ": " + result.text).c_str());
    }

    void theRaidIsBeatenOff() {
        const TestRun run(example("raid"), 4000);
        for (const char* raider : {"grim", "skarn", "ulf", "vex", "prowler"})
            QCOMPARE(run.status(raider), "dead dead");
        QCOMPARE(run.ticksOf(EventKind::Death).size(), 5U);
        // Five raiders had 500 health, and a little that they regained. A last blow wastes less than 12.
        const auto blows = [&](const char* id) { return std::ssize(run.ticksOf(EventKind::Hit, id)); };
        const auto damage = 12 * (blows("brand") + blows("sigrid")) + 5 * blows("fletcher");
        QVERIFY2(damage >= 500 && damage < 505 + 5 * 12, qPrintable(QString::number(damage)));
        const std::string soldiers = run.statesStarted("brand") + ", " + run.statesStarted("sigrid");
        QVERIFY2(soldiers.find("fight retreat patrol") != std::string::npos, soldiers.c_str());
        QVERIFY(run.statesStarted("hazel").find("flee") != std::string::npos);
        QCOMPARE(run.verdicts("brand"), "patrol:running");
        QVERIFY(run.verdicts("hazel").find("gather:running") != std::string::npos);
    }
};

REEVE_TEST(ExamplesTest)
#include "examples_test.moc"
