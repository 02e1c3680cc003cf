#include "core/base/json.h"
#include "core/edit/jobs.h"
#include "core/edit/json_patch.h"
#include "core/explain/sim_run.h"
#include "core/flow/chain_edits.h"
#include "core/flow/head_count.h"
#include "core/problems/summary.h"
#include "core/study/sweep.h"
#include "tests/flow/flows.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

namespace {

Limits limitsOf(const Value& scenario, const std::string& good, Tick ticks = ticksPerDay) {
    Progress progress;
    return findLimits({scenario, {}, ticks}, good, progress).value();
}

/// Four who all sleep at night, in a room with one bed, and a workshop with two hands.
Value bunkhouse() {
    return scene("######### #x......# #.......+ #.abcd.k# #########", R"(
        'rules': {'types': {'sleeper': {'extends': 'villager', 'needs': 'energy', 'schedule': 'default'},
                            'mint': {'job': {'state': 'craft'}, 'recipe': {'outputs': {'gold': 1}, 'ticks': 100}}}},
        'objects': [{'id': 'bunk', 'type': 'bed', 'at': '@x'}, {'id': 'mint', 'type': 'mint', 'at': '@k', 'stock': {'gold': 7}}],
        'agents': [{'id': 'a', 'type': 'sleeper', 'at': '@a'}, {'id': 'b', 'type': 'sleeper', 'at': '@b'},
                   {'id': 'c', 'type': 'sleeper', 'at': '@c'}, {'id': 'd', 'type': 'sleeper', 'at': '@d'}],
        'orders': [{'do': 'assign', 'agent': 'a', 'to': 'mint'}, {'do': 'assign', 'agent': 'b', 'to': 'mint'}],
        'expect': [{'name': 'Rested', 'always': 'energy > 20', 'until': '3 08:00'}])");
}

} // namespace

class BalancingTest : public QObject {
    Q_OBJECT

private slots:
    void theSlowRecipeLeadsTheLimits() {
        const int asked = qEnvironmentVariableIntValue("REEVE_COLONIES");
        for (int seed = 0; seed < (asked > 0 ? asked : 25); ++seed) {
            const Chain chain = randomChain(seed);
            const Limits found = limitsOf(chain.scenario, "coin");
            QVERIFY2(found.limits.front().where == fmt::format("/rules/types/stage{}/recipe/ticks", chain.slow),
                     fmt::format("seed {}, stage {}:{}", seed, chain.slow, toText(found)).c_str());
            QVERIFY(found.limits.front().gain > 0.5);
            QVERIFY(std::ranges::is_sorted(found.limits, std::greater(), &Limit::gain));
        }
    }

    void aGainIsWhatItsPatchBrings() {
        const Value scenario = randomChain(3).scenario;
        const Limits found = limitsOf(scenario, "coin");
        QVERIFY(found.limits.size() > 10);
        for (const Limit& limit : found.limits) {
            Value patched = scenario;
            applyPatch(patched, limit.patch);
            QCOMPARE(goodOf(flowOf(loaded(patched), ticksPerDay), "coin").made, found.made + limit.more);
        }
    }

    void aRecipeThatNeverEndsIsStillFound() {
        Chain chain = randomChain(1);
        setAt(chain.scenario, {"rules", "types", "stage1", "recipe", "ticks"}, "20 days");
        const Limits found = limitsOf(chain.scenario, "coin");
        QCOMPARE(found.made, 0);
        QCOMPARE(found.limits.front().change, "a faster stage1 (1 h, not 20 days)");
    }

    void aNewWorkersOwnMealsAreNoGain() {
        const Limits found = limitsOf(scene("k.. .a.", R"(
            'rules': {'types': {'cook': {'extends': 'villager', 'needs': 'hunger'},
                                'stove': {'extends': 'pantry', 'capacity': 2, 'job': {'state': 'craft'}, 'recipe': {'outputs': {'food': 1}, 'ticks': 50}}}},
            'objects': [{'id': 'stove', 'type': 'stove', 'at': '@k'}], 'agents': [{'id': 'a', 'type': 'cook', 'at': '@a'}],
            'orders': [{'do': 'assign', 'agent': 'a', 'to': 'stove'}])"),
                                      "food", 5 * ticksPerDay);
        QVERIFY(found.makersWaitForRoom);
        QVERIFY(std::ranges::find(found.limits, "one more worker at stove", &Limit::change)->isNothing());
    }

    void theLeastNumberHoldsAndOneFewerFails() {
        Progress progress;
        const HowMany found = findHowMany({bunkhouse(), {}, ticksPerDay}, "bed", progress).value();
        // Each needs nearly 7 of the night's 8 hours, but two nights can be got through on less.
        QVERIFY(found.least >= 3 && found.least <= 4);
        QCOMPARE(found.trials.at(*found.least - 1).failed, std::vector<std::string>{"Rested"});
        QVERIFY(found.trials.at(1).use.waited > 20 * ticksPerHour);
        QCOMPARE(found.trials.at(4).use.waited, 0);
    }

    void withoutExpectationsTheLeastLossIsNamed() {
        HowMany found{.type = "bed", .now = 3};
        found.trials = {{.count = 0, .lost = 90},
                        {.count = 1, .lost = 5},
                        {.count = 2, .lost = 5},
                        {.count = 3, .error = "no room"}};
        QVERIFY2(headlineOf(found).ends_with("none loses less work than 1 bed. The scenario starts with 3."),
                 headlineOf(found).c_str());
        found.trials.front().lost = 5;
        QVERIFY(headlineOf(found).find("loses less") == std::string::npos);
    }

    void copiesStayInTheRoomStartEmptyAndShareTheWorkers() {
        Value root = bunkhouse();
        QVERIFY(setObjectCount(root, loaded(root), "mint", 2));
        QCOMPARE(jobsAtStart(root, {}), (Jobs{{"a", {"mint"}}, {"b", {"mint_1"}}}));
        QVERIFY(!root["objects"].items().back().has("stock"));
        QVERIFY(setObjectCount(root, loaded(root), "mint", 1));
        QCOMPARE(root["objects"], bunkhouse()["objects"]);
        QCOMPARE(jobsAtStart(root, {}), jobsAtStart(bunkhouse(), {}));

        QVERIFY(setObjectCount(root, loaded(root), "bed", 4));
        const Flow flow = flowOf(loaded(root), ticksPerDay);
        for (const ObjectSpec& bed : objectsNamed(*loaded(root), "bed"))
            QVERIFY2(useOf(flow, bed.id).busy > 0.1, bed.id.c_str());
        QVERIFY(setObjectCount(root, loaded(root), "bed", 50)
                    .error()
                    .starts_with("the Building Agent finds room for only"));
    }

    void fewWorkersServeSeveralCopiesEach() {
        Value root = bunkhouse();
        removeAt(root, {"orders", 1});
        QVERIFY(setObjectCount(root, loaded(root), "mint", 3));
        QCOMPARE(jobsAtStart(root, loaded(root)->clock).at("a").size(), 3U);
    }

    void objectsOfTheMapsRowsAreCounted() {
        for (const int count : {0, 2, 5}) {
            Value root = scene("TTT..... a....... ........", "'agents': [{'id': 'a', 'type': 'villager', 'at': '@a'}]");
            QVERIFY(setObjectCount(root, loaded(root), "tree", count));
            QCOMPARE(Simulation(loaded(root)).sim().objectCount(), static_cast<std::size_t>(count));
        }
    }

    void aNudgeCountsTheObjectsOfTheMapsRows() {
        const Value root = scene("TT.o.... ........ .a...c..", R"(
            'objects': [{'id': 'oak', 'type': 'tree', 'at': '@o'}, {'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],
            'agents': [{'id': 'a', 'type': 'villager', 'at': '@a'}], 'orders': [{'do': 'assign', 'agent': 'a', 'to': 'camp'}])");
        QCOMPARE(std::ranges::count(limitsOf(root, "wood").limits, "4 trees, not 3", &Limit::change), 1);
    }

    void workersAreTakenFromThoseWithNoJob() {
        Value root = bunkhouse();
        const ScenarioPtr scenario = loaded(root);
        const TypeId mint = scenario->rules.types.find("mint");
        QCOMPARE(setWorkerCount(root, *scenario, mint, 9), 4);
        QCOMPARE(setWorkerCount(root, *scenario, mint, 1), 1);
        QCOMPARE(jobsAtStart(root, {}), (Jobs{{"a", {"mint"}}}));
    }

    void aSweepVariesTheNumberOfAnObject() {
        const Sweep sweep = Sweep::plan(toJson(bunkhouse()), "bunkhouse",
                                        {parseSweepAxis("bed.count=0,1,4").value(),
                                         parseSweepAxis("rules.types.mint.recipe.ticks=10 min..20 min").value()},
                                        "2 08:00")
                                .value();
        QCOMPARE(sweep.runCount(), 6U);
        QCOMPARE(sweep.describe(5), "bed.count=4, rules.types.mint.recipe.ticks=20 min");
        for (const auto& [run, beds] : {std::pair(0, 0U), {2, 1U}, {4, 4U}})
            QCOMPARE(objectsNamed(*loaded(sweep.scenarioOf(run).value()), "bed").size(), beds);
    }

    void aChainMadeOfStepsFeedsItsPeople() {
        using enum ChainStep::Kind;
        EditedScenario edited(scene("............ ............ ..a.b.c.d... ............ ............", R"(
            'rules': {'types': {'eater': {'extends': 'villager', 'needs': 'hunger'}}},
            'agents': [{'id': 'a', 'type': 'villager', 'at': '@a'}, {'id': 'b', 'type': 'villager', 'at': '@b'},
                       {'id': 'c', 'type': 'villager', 'at': '@c'}, {'id': 'd', 'type': 'eater', 'at': '@d'}])"));
        for (const ChainStep& step :
             std::vector<ChainStep>{{Source, "pond", "", "", "", 1, "fish", 4, "2 h"},
                                    {Gatherer, "hut", "", "pond", "fish"},
                                    {Workshop, "grill", "", "hut", "fish", 2, "supper", 1, "20 min", "hunger"},
                                    {Store, "larder", "", "grill", "supper"}}) {
            addChainStep(edited, step);
            Value root = edited.root();
            QCOMPARE(addObjects(root, loaded(root), Value::object({{"type", step.name}}), 1, {}).size(), 1U);
            const ScenarioPtr scenario = loaded(root);
            if (step.kind != Source)
                QCOMPARE(setWorkerCount(root, *scenario, scenario->rules.types.find(step.name), 1), 1);
            edited.setRoot(root);
        }
        const FlowGraph graph = flowOf(loaded(edited.root()), ticksPerDay).graph;
        std::set<std::string> links;
        for (const FlowLink& link : graph.links)
            links.insert(graph.nodes[link.from].name + (link.units > 0 ? " > " : " ! ") + graph.nodes[link.to].name);
        QCOMPARE(fmt::format("{}", fmt::join(links, ", ")), "grill > larder, hut > grill, larder > hunger, pond > hut");
        QCOMPARE(deadEndsOf(graph), "");
    }

    void linkingTwoTypesMendsADeadEnd() {
        Value scenario = randomChain(2).scenario;
        setAt(scenario, {"rules", "types", "stage0", "offers"}, Value::array());
        const FlowGraph broken = balanceOf(*loaded(scenario), ticksPerDay).graph;
        QVERIFY(!broken.find("stage1")->deadEnds.empty());
        EditedScenario edited(scenario);
        QVERIFY(linkChain(edited, "stage0", *broken.find("stage1"), "good0"));
        QVERIFY(goodOf(flowOf(loaded(edited.root()), ticksPerDay), "coin").made > 0);
        QCOMPARE(linkChain(edited, "stage1", *broken.find("stage0"), "good0").error(),
                 "The stage0 makes good0 itself.");
    }

    void lengthsOfTimeReadAndWriteTheSame() {
        for (const auto& [text, ticks] : std::map<std::string, Tick>{
                 {"12 h", 7200}, {"90 min", 900}, {"1.2 min", 12}, {"2 h 30 min", 1500}, {"3 days", 43200}}) {
            QCOMPARE(parseDuration(text), ticks);
            QCOMPARE(spellDuration(ticks), text);
        }
        for (Tick ticks = 1; ticks < 40'000; ticks += 7)
            QCOMPARE(parseDuration(spellDuration(ticks)), ticks);
        QCOMPARE(parseDuration(" 1.5H "), 900);
        for (const char* text : {"", "12", "h", "-1 h", "1 h 30", "30 s", "1e9 days", "99999999 days", "1..2 h"})
            QVERIFY2(!parseDuration(text), text);
    }

    void aLengthOfTimeInWordsRunsAsItsTicks() {
        const auto hashWith = [](const Value& recipe, const Value& pace, const Value& retry) {
            Value scenario = randomChain(4).scenario;
            setAt(scenario, {"rules", "types", "stage1", "recipe", "ticks"}, recipe);
            setAt(scenario, {"rules", "types", "tree", "ticks_per_unit"}, pace);
            setAt(scenario, {"rules", "settings", "first_retry"}, retry);
            return TestRun(scenario, 3000).simulation().hash();
        };
        QCOMPARE(hashWith(json("['5 min', '0.5 h']"), "2 min", "7 ticks"), hashWith(json("[50, 300]"), 20, 7));
        QVERIFY(hashWith("5 min", 20, 7) != hashWith("6 min", 20, 7));
        QVERIFY(mistakesOf(scene(".", "'rules': {'settings': {'scared_for': '10 s'}}")).find(R"(such as "90 min")") !=
                std::string::npos);
    }

    void deadEnemiesAreNotOurDead() {
        SimRun run(loaded(scene(
            "s..r",
            R"('agents': [{'id': 's', 'type': 'soldier', 'at': '@s'}, {'id': 'r', 'type': 'raider', 'at': '@r'}])")));
        Progress progress;
        QCOMPARE(summarise(run, 1000, progress).deaths, 0);
        QCOMPARE(run.view().agentState(AgentId(1)).status, Status::Dead);
    }
};

REEVE_TEST(BalancingTest)
#include "balancing_test.moc"
#include "core/flow/flow_output.h"
