#include "core/explain/why.h"
#include "core/scenario/plans.h"
#include "tests/planning/colony_run.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::ColonyRun;

namespace {

const std::vector<std::string> valley = {"..............................", //
                                         "..TT....................TT....", //
                                         "..TT....................TT....", //
                                         "..............................", //
                                         "..............................", //
                                         "..........SS.....FF...........", //
                                         ".............................."};

std::string people(int count, const std::string& more = {}, const std::string& type = "villager") {
    std::string list = "'agents': [" + more;
    for (int at = 0; at < count; ++at)
        list += "{'id': 'w" + std::to_string(at) + "', 'type': '" + type + "', 'at': [8, 3]},";
    return list + "], ";
}

const std::string bakery =
    "'rules': {'goods': {'flour': {}, 'bread': {'tags': 'food'}}, 'types': {"
    "'wheat_field': {'glyph': 'W', 'stock': {'wheat': 100}, 'when_empty': 'stump'},"
    "'farm': {'radius': 8, 'offers': 'wheat', 'build': {'cost': {}}, 'job': {'state': 'gather', 'from': 'wheat_field', "
    "'goods': 'wheat'}},"
    "'mill': {'build': {'cost': {'wood': 10}}, 'capacity': 30, 'job': {'state': 'craft'},"
    "         'recipe': {'inputs': {'wheat': 2}, 'outputs': {'flour': 1}, 'ticks': 20, 'batch': 5}},"
    "'oven': {'build': {'cost': {'stone': 10}}, 'size': [2, 1], 'job': {'state': 'craft'},"
    "         'recipe': {'inputs': {'flour': 1, 'wood': 1}, 'outputs': {'bread': 2}, 'ticks': 30, 'batch': 5}}}}, ";

} // namespace

#define VERIFY_SAYS(text, words) QVERIFY2(std::string(text).find(words) != std::string::npos, std::string(text).c_str())

class BrainTest : public QObject {
    Q_OBJECT

private slots:
    void theExampleReachesItsGoalsUnaided() {
        ColonyRun run("example:settlement");
        QVERIFY(run.scenario().orders.empty());
        run.runTo(ticksPerDay);
        for (int goal = 0; goal < 5; ++goal)
            QVERIFY2(run.met(goal), run.verdict(goal).c_str());
        QVERIFY(run.count("lumber_camp") >= 3);
        QCOMPARE(run.count("bed"), 4);
        QCOMPARE(run.count("crate"), 0);
        QCOMPARE(run.ordersWith("refused"), 0);
        // Three camps at 20 and four beds at 10.
        QCOMPARE(run.state().world.ledger[run.scenario().rules.goods.find("wood").index].used, 100);
        QCOMPARE(run.account("ada"), "The brain has no work for ada: every goal is met.");
    }

    void nobodyIsShuffledBackAndForth() {
        ColonyRun run("example:settlement");
        run.runTo(ticksPerDay);
        std::map<std::pair<std::string, std::string>, Tick> lastSent;
        for (std::size_t at = 0; at < run.brainState().orders.size(); ++at) {
            const BrainOrder& order = run.brainState().orders[at];
            if (order.written["do"].text() != "assign")
                continue;
            const auto [last, first] =
                lastSent.try_emplace({order.written["agent"].text(), order.written["to"].text()}, order.tick);
            // A builder may stay on at the camp that it has finished.
            QVERIFY2(first || order.text.starts_with("Assigned") || order.tick - last->second >= 600,
                     order.text.c_str());
            last->second = order.tick;
        }
        QVERIFY(run.brainState().orders.size() < 100);
    }

    void itsStateIsPartOfTheRun() {
        ColonyRun straight("example:settlement");
        straight.runTo(4000);
        ColonyRun run("example:settlement");
        run.runTo(777);
        const State early = run.state();
        Simulation copy(run);
        copy.visitEveryAgentEveryTick(true);
        for (Tick tick = 800; tick <= 4000; tick += 100) {
            copy.runTo(tick);
            copy.dropCaches();
        }
        QCOMPARE(copy.hash(), straight.hash());
        run.runTo(6000);
        run.restore(early);
        run.runTo(4000);
        QCOMPARE(run.hash(), straight.hash());
        QVERIFY(planJson(run.sim(), run.brainState()) == planJson(straight.sim(), straight.brainState()));

        State changed = early;
        auto brain = std::make_shared<BrainState>(*early.brain);
        ++brain->givenJobs.at(0).since;
        changed.brain = brain;
        QVERIFY(changed.hash() != early.hash());
    }

    void itsOrdersAloneGiveTheSameWorld() {
        ColonyRun run(valley, people(2) + "'goals': [{'have': 2, 'type': 'bed'}, {'have': 30, 'good': 'stone'}]");
        run.runTo(5000);
        QVERIFY(run.met(0) && run.met(1));
        ColonyRun replayed(valley, people(2) + "'orders': []");
        for (std::size_t at = 0; at < run.brainState().orders.size(); ++at) {
            replayed.runTo(run.brainState().orders[at].tick);
            QVERIFY(replayed.order(toJson(run.brainState().orders[at].written)));
        }
        replayed.runTo(5000);
        State brainless = run.state();
        brainless.brain = nullptr;
        QCOMPARE(replayed.hash(), brainless.hash());
    }

    void aJobLeadsBackToItsGoal() {
        ColonyRun run(valley, people(1) + "'goals': [{'have': 1, 'type': 'bed'}]");
        run.runTo(30);
        QCOMPARE(run.account("w0"),
                 "The brain sent w0 to lumber_camp#1 at 08:01, to finish lumber_camp#1, to build a lumber camp, "
                 "to gather wood at a lumber camp, to get 10 wood, to build a bed, for the goal “Have 1 bed”.");
        QCOMPARE(run.verdict(0), "working: 0 of 1");
    }

    void whyNamesTheGoalBehindAJobAndBehindIdleness() {
        ColonyRun run(valley, people(1) + "'goals': [{'have': 20, 'good': 'wood'}]");
        run.runTo(400);
        const Answer busy = why(run, {.agent = "w0"}).value();
        VERIFY_SAYS(busy.text(busy.headline), "to gather wood at a lumber camp, for the goal “Have 20 wood”");
        QCOMPARE(busy.causes.at(0).kind, Cause::Kind::Planner);
        run.runTo(2000);
        const Answer idle = why(run, {.agent = "w0"}).value();
        QCOMPARE(idle.reason, "stopped");
        VERIFY_SAYS(idle.text(idle.headline), "every goal is met");
        VERIFY_SAYS(idle.text(idle.causes.at(0).whole()),
                    "the brain took w0 off lumber_camp#1, for the goal “Have 20 wood”");
    }

    void anyRecipeCanBeAGoal_data() {
        QTest::addColumn<int>("workers");
        QTest::newRow("alone") << 1;
        QTest::newRow("five") << 5;
    }

    void anyRecipeCanBeAGoal() {
        QFETCH(int, workers);
        std::vector<std::string> rows = valley;
        rows[5].replace(17, 2, "WW");
        ColonyRun run(rows, bakery + people(workers) + "'goals': [{'have': 100, 'good': 'bread'}]");
        run.runTo(2 * ticksPerDay);
        QVERIFY2(run.met(0), planText(run.sim(), run.brainState()).c_str());
        QCOMPARE(run.count("mill"), 1);
        QCOMPARE(run.count("oven"), 1);
        QVERIFY2(run.brainState().orders.size() < 70, std::to_string(run.brainState().orders.size()).c_str());
    }

    void anImpossibleGoalSaysWhy_data() {
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QString>("why");
        const QString one = QString::fromStdString(people(1));
        QTest::newRow("no source") << one + "'goals': [{'have': 5, 'good': 'gold'}]"
                                   << "0 of 5: the map has no gold left to gather";
        QTest::newRow("used up") << one + "'goals': [{'have': 500, 'good': 'wood'}]"
                                 << "400 of 500: the map has no wood left to gather";
        QTest::newRow("no maker") << one + "'goals': [{'have': 5, 'good': 'water'}]"
                                  << "nothing in the rules gathers or makes water";
        QTest::newRow("no cost") << one + "'goals': [{'have': 1, 'type': 'shelf'}]"
                                 << "a shelf cannot be built";
        QTest::newRow("nobody") << "'goals': [{'have': 5, 'good': 'wood'}]"
                                << "there is no worker";
        QTest::newRow("circle") << one + "'rules': {'types': {'lumber_camp': {'build': {'cost': {'wood': 5}}}}}, "
                                         "'goals': [{'have': 5, 'good': 'wood'}]"
                                << "building a lumber camp takes what only one could give";
        QTest::newRow("no site")
            << one + "'rules': {'types': {'chair': {'size': [9, 9]}}}, 'goals': [{'have': 1, 'type': 'chair'}]"
            << "there is no site for a chair: every spot has no room for 9 × 9 tiles";
    }

    void anImpossibleGoalSaysWhy() {
        QFETCH(QString, scenario);
        QFETCH(QString, why);
        ColonyRun run(valley, scenario.toStdString());
        run.runTo(ticksPerDay);
        VERIFY_SAYS(run.verdict(0), "impossible: ");
        VERIFY_SAYS(run.verdict(0), why.toStdString());
        if (run.sim().agentCount() > 0)
            VERIFY_SAYS(run.account("w0"), why.toStdString());
    }

    void tooLittleOnTheMapIsSeenAtOnce() {
        const auto start = [](int wood) {
            ColonyRun run(valley, people(1) + "'goals': [{'have': " + std::to_string(wood) + ", 'good': 'wood'}]");
            run.runTo(2);
            return run.verdict(0);
        };
        QCOMPARE(start(401), "impossible: 0 of 401: the map has only 400 more wood");
        ColonyRun exact(valley, people(2) + "'goals': [{'have': 400, 'good': 'wood'}]");
        for (exact.runTo(2); !exact.met(0) && exact.now() < ticksPerDay; exact.runFor(50))
            QVERIFY2(exact.verdict(0).find("has only") == std::string::npos, exact.verdict(0).c_str());
        QVERIFY(exact.met(0));
    }

    void theUsersWorkersAreLeftAlone() {
        ColonyRun run(
            valley,
            people(3) +
                "'objects': [{'id': 'barn', 'type': 'barn', 'at': [17, 3]}], 'goals': [{'have': 100, 'good': 'wood'}],"
                "'orders': [{'do': 'assign', 'agent': 'w0', 'to': 'barn'}]");
        run.runTo(400);
        QCOMPARE(run.jobOf("w1"), "lumber_camp#1");
        QVERIFY(run.order("{'do': 'assign', 'agent': 'w1', 'to': 'lumber_camp#1'}"));
        run.runTo(5000);
        QVERIFY(run.met(0));
        QCOMPARE(run.jobOf("w0"), "barn");
        QCOMPARE(run.jobOf("w1"), "lumber_camp#1");
        QCOMPARE(run.jobOf("w2"), "");
        QCOMPARE(run.ordersWith("w0"), 0);
        VERIFY_SAYS(run.account("w1"), "leaves w1 alone");
    }

    void aDeadWorkerIsReplacedFromLessImportantWork() {
        ColonyRun run(valley,
                      people(2) +
                          "'objects': [{'id': 'barn', 'type': 'barn', 'at': [17, 3]}, {'id': 'quarry', 'type': "
                          "'stone_camp', 'at': [10, 3]}],"
                          "'goals': [{'have': 400, 'good': 'stone'}, {'have': 200, 'good': 'food', 'priority': 5}]");
        run.runTo(700);
        QCOMPARE(run.jobOf("w0"), "barn");
        QCOMPARE(run.jobOf("w1"), "quarry");
        QVERIFY(run.order("{'do': 'set', 'agent': 'w0', 'health': 0}"));
        run.runFor(300);
        QCOMPARE(run.jobOf("w1"), "barn");
        VERIFY_SAYS(run.verdict(0), "waiting");
    }

    void aDeadlineGetsTheWorkersThatItNeeds() {
        const auto metAt = [](const std::string& by) {
            ColonyRun run(valley, people(5) +
                                      "'objects': [{'id': 'barn', 'type': 'barn', 'at': [17, 3]}, {'id': 'quarry', "
                                      "'type': 'stone_camp', 'at': [10, 3]}],"
                                      "'goals': [{'have': 9000, 'good': 'stone'}, {'have': 150, 'good': 'food'" +
                                      by + "}]");
            run.runTo(5000);
            return run.brainState().goals[1].metAt;
        };
        QVERIFY(metAt("") > 1200);
        QVERIFY(metAt(", 'by': '10:00'") <= 1200);
    }

    void aClosedRouteLeadsToANewCamp() {
        ColonyRun run(valley, people(1) + "'objects': [{'id': 'far', 'type': 'lumber_camp', 'at': [22, 3]}], 'goals': "
                                          "[{'have': 100, 'good': 'wood'}]");
        run.runTo(10);
        QCOMPARE(run.jobOf("w0"), "far");
        QVERIFY(run.order("{'do': 'paint', 'at': [14, 0], 'to': [14, 6], 'tile': '#'}"));
        run.runTo(3000);
        QVERIFY2(run.met(0), run.verdict(0).c_str());
        QCOMPARE(run.count("lumber_camp"), 2);
    }

    void passingDangerIsWaitedOutAndLastingDangerIsNot() {
        ColonyRun run(valley, people(1) + "'objects': [{'id': 'far', 'type': 'lumber_camp', 'at': [22, 3]}], 'goals': "
                                          "[{'have': 100, 'good': 'wood'}]");
        const std::string pirate = "{'do': 'place', 'object': {'id': 'p', 'type': 'pirate', 'at': [22, 5]}}";
        run.runTo(10);
        QVERIFY(run.order(pirate));
        run.runFor(200);
        QVERIFY(run.order("{'do': 'remove', 'id': 'p'}"));
        run.runFor(45);
        QCOMPARE(run.brainState().orders.size(), 1U);
        QVERIFY(run.order("{'do': 'move', 'id': 'w0', 'to': [8, 3]}"));
        run.runFor(10);
        QVERIFY(run.order(pirate));
        run.runTo(4000);
        QVERIFY2(run.met(0), run.verdict(0).c_str());
        QCOMPARE(run.count("lumber_camp"), 2);
    }

    void aKeptStockIsToppedUpBeforeItRunsShort() {
        ColonyRun run(valley, people(3, {}, "colonist") +
                                  "'rules': {'types': {'colonist': {'needs': 'hunger', 'schedule': null}}, 'needs': "
                                  "{'hunger': {'rate': -40}}},"
                                  "'objects': [{'id': 'barn', 'type': 'barn', 'at': [17, 3], 'stock': {'food': 30}}], "
                                  "'goals': [{'keep': 20, 'good': 'food'}]");
        for (Tick tick = 100; tick <= ticksPerDay; tick += 100) {
            run.runTo(tick);
            QVERIFY2(run.met(0), run.verdict(0).c_str());
        }
        QVERIFY(run.ordersWith("Took") >= 2);
    }

    void soldiersAreSentToAThreat() {
        ColonyRun run(
            valley,
            people(0, "{'id': 's1', 'type': 'soldier', 'at': [0, 6]}, {'id': 's2', 'type': 'soldier', 'at': [0, 5]}") +
                "'objects': [{'id': 'barn', 'type': 'barn', 'at': [22, 4], 'stock': {'food': 9}}], 'goals': [{'have': "
                "1, 'good': 'food'}],"
                "'rules': {'types': {'raider': {'triggers': {'roam': null}}}}");
        run.runTo(100);
        QCOMPARE(run.brainState().orders.size(), 0U);
        QVERIFY(run.order("{'do': 'place', 'agent': {'id': 'r', 'type': 'raider', 'at': [28, 5]}}"));
        run.runFor(60);
        QCOMPARE(run.verdict(defenceGoal), "working: 1 threat");
        VERIFY_SAYS(run.account("s1"), "to drive off r, for the goal “Defend the colony”");
        run.runFor(600);
        QVERIFY(run.sim().body(run.sim().find("r").agent()).dead);
        QCOMPARE(run.brainState().orders.size(), 2U);
        QVERIFY(run.state().minds[0].queue.empty());
    }

    void mistakesInGoalsAreFoundAtLoad() {
        const auto mistake = [](const std::string& rest) { return test::mistakesOf(test::colony(valley, rest)); };
        VERIFY_SAYS(mistake("'goals': [{'have': 5, 'good': 'wod'}]"), "did you mean");
        VERIFY_SAYS(mistake("'goals': [{'good': 'wood'}]"), "with the amount");
        VERIFY_SAYS(mistake("'goals': [{'have': 5, 'type': 'soldier'}]"), "can only build objects");
        VERIFY_SAYS(mistake("'goals': [{'have': 5, 'good': 'wood', 'by': '1 06:00'}]"), "before the run begins");
        VERIFY_SAYS(mistake("'rules': {'types': {'bed': {'site': {'yield': {}}}}}"), "has no job that gathers");
        QCOMPARE(std::ranges::count(mistake("'rules': {'types': {'bed': {'build': {'cost': {'wod': 1}}}}}"), ';'), 1);
    }

    void aBuildingSiteFollowsItsType() {
        const ColonyRun run(
            valley, "'rules': {'types': {'bed': {'size': [1, 2]}, 'bunk': {'extends': 'bed', 'build': {'ticks': 7}},"
                    "'bunk_site': {'icon': 'tent'}, 'chair': {'build': null}}}");
        const TypeDef& site = run.scenario().rules.types[run.type("bunk_site")];
        QVERIFY(site.size == Pos(1, 2) && site.firstRecipe()->becomes == run.type("bunk"));
        QCOMPARE(site.firstRecipe()->ticks.most, 7);
        QCOMPARE(site.icon, "tent");
        QVERIFY(!run.type("chair_site"));
    }
};

REEVE_TEST(BrainTest)
#include "brain_test.moc"
