#include "core/base/json.h"
#include "core/files/output.h"
#include "core/flow/flow_output.h"
#include "tests/flow/flows.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

#include <fmt/format.h>

using namespace reeve;
using namespace reeve::test;

namespace {

ScenarioPtr bakery() {
    return loadScenarioFile("example:bakery").value();
}

double linkOf(const FlowGraph& graph, const std::string& from, const std::string& to) {
    double units = 0;
    for (const FlowLink& link : graph.links)
        units += graph.nodes[link.from].name == from && graph.nodes[link.to].name == to ? link.units : 0;
    return units;
}

/// A planter, a farm, a kitchen and a pantry, each with a worker, and one mouth.
Value farmstead() {
    return scene("p.f.k.s.. a.b.c.d..", R"(
        'rules': {'goods': {'meal': {'tags': ['food']}}, 'types': {
            'planter': {'capacity': 5, 'offers': [], 'recipe': {'outputs': {'wheat': 5}, 'ticks': '1 h', 'worked': false}},
            'farm': {'radius': 8, 'offers': 'wheat', 'job': {'state': 'gather', 'from': 'planter', 'goods': 'wheat'}},
            'kitchen': {'capacity': 30, 'job': {'state': 'craft'}, 'recipe': {'inputs': {'wheat': 2}, 'outputs': {'meal': 1}, 'ticks': '30 min'}},
            'pantry': {'job': {'state': 'haul', 'from': 'kitchen', 'goods': 'meal'}},
            'eater': {'extends': 'villager', 'needs': 'hunger'}}},
        'objects': [{'id': 'planter', 'type': 'planter', 'at': '@p'}, {'id': 'farm', 'type': 'farm', 'at': '@f'},
                    {'id': 'kitchen', 'type': 'kitchen', 'at': '@k'}, {'id': 'pantry', 'type': 'pantry', 'at': '@s'}],
        'agents': [{'id': 'a', 'type': 'villager', 'at': '@a'}, {'id': 'b', 'type': 'villager', 'at': '@b'},
                   {'id': 'c', 'type': 'villager', 'at': '@c'}, {'id': 'd', 'type': 'eater', 'at': '@d'}],
        'orders': [{'do': 'assign', 'agent': 'a', 'to': 'farm'}, {'do': 'assign', 'agent': 'b', 'to': 'kitchen'},
                   {'do': 'assign', 'agent': 'c', 'to': 'pantry'}])");
}

std::string deadEndsWith(const JsonPath& path, const std::optional<Value>& value) {
    Value scenario = farmstead();
    value ? setAt(scenario, path, *value) : removeAt(scenario, path);
    return deadEndsOf(balanceOf(*loaded(scenario), ticksPerDay).graph);
}

Value flowJson(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"flow", "--json"});
    return parseJson(runReeve(arguments).out).value_or(Value());
}

} // namespace

class FlowTest : public QObject {
    Q_OBJECT

private slots:
    void goodsAreConserved() {
        double moved = 0;
        for (const auto& [name, scenario] : assortedScenarios(40, 2500)) {
            for (const Tick from : {0, 1100}) {
                for (const GoodFlow& good : flowOf(scenario, 3000, from).goods) {
                    QVERIFY2(good.before + good.made + good.given - good.used == good.after,
                             fmt::format("{} from {}: {} + {} + {} - {} is not {} in {}", good.name, from, good.before,
                                         good.made, good.given, good.used, good.after, name)
                                 .c_str());
                    moved += good.used;
                }
            }
        }
        QVERIFY(moved > 1000);
    }

    void twoSpansAddUpToTheWhole() {
        const Flow first = flowOf(bakery(), 5000);
        const Flow second = flowOf(bakery(), ticksPerDay, 5000);
        const Flow whole = flowOf(bakery(), ticksPerDay);
        for (const GoodFlow& good : whole.goods) {
            QCOMPARE(goodOf(first, good.name).made + goodOf(second, good.name).made, good.made);
            QCOMPARE(goodOf(first, good.name).after, goodOf(second, good.name).before);
        }
        QCOMPARE(linkOf(first.graph, "mill", "oven") + linkOf(second.graph, "mill", "oven"),
                 linkOf(whole.graph, "mill", "oven"));
        QCOMPARE(useOf(first, "bed_1").used + useOf(second, "bed_1").used, useOf(whole, "bed_1").used);
    }

    void theBakeryKeepsToItsRecipes() {
        const Flow flow = flowOf(bakery(), 2 * ticksPerDay);
        const auto made = [&](const char* good) { return goodOf(flow, good).made; };
        const auto used = [&](const char* good) { return goodOf(flow, good).used; };
        const double bakings = made("bread") / 4;
        QVERIFY(bakings > 50);
        QCOMPARE(used("wheat"), 2 * made("flour"));
        QCOMPARE(used("flour"), 2 * bakings);
        // The cottage takes 20 wood and 10 stone.
        QCOMPARE(used("wood"), bakings + 20);
        QCOMPARE(used("stone"), 10);
        QCOMPARE(used("bread"), made("gold") + linkOf(flow.graph, "bread_bin", "hunger"));
        QCOMPARE(linkOf(flow.graph, "stockpile", "cottage_site"), 10);
        // A round takes 80 ticks at the mill and 150 at the oven. The last may be under way.
        QVERIFY(useOf(flow, "mill").used >= 80 * made("flour") && useOf(flow, "mill").used < 80 * (made("flour") + 2));
        QVERIFY(useOf(flow, "oven").used >= 150 * bakings && useOf(flow, "oven").used < 150 * (bakings + 2));
        QCOMPARE(deadEndsOf(flow.graph), "");
        const double building = measuredFor(HoursBalance{.type = "cottage_site"}, flow);
        QVERIFY(building >= 900 && building < 910);
    }

    void theBakerysSheetIsAsWorkedOutByHand() {
        const Balance sheet = balanceOf(*bakery(), ticksPerDay);
        std::map<std::string, double> most;
        for (const GoodBalance& good : sheet.goods)
            for (const BalanceLine& line : good.lines)
                most[good.name + ": " + describe(line)] = line.most;
        // From 08:00, one miller works 6 + 2 hours and the other 8. A round takes 8 minutes.
        QCOMPARE(most["flour: the mill can make"], 45 + 15 + 60);
        QCOMPARE(most["wheat: the mill can use"], 2 * 120);
        // The same hours in rounds of 15 minutes and 4 loaves.
        QCOMPARE(most["bread: the oven can make"], 4 * (24 + 8 + 32));
        // 120 flour, and 8 in store.
        QCOMPARE(most["bread: there is flour for"], 128 / 2 * 4);
        // A customer comes every 3 minutes at best, and the well fills once an hour.
        QCOMPARE(most["gold: the stall can make"], 24 * 20);
        QCOMPARE(most["water: the well can make"], 24);
        // 24 fields start with 5, and grow 5 more every 4 hours.
        QCOMPARE(most["wheat: 24 wheat fields can yield"], 24 * 5 * (1 + 6));
        const auto mill = std::ranges::find(sheet.hours, "mill", &HoursBalance::type);
        QCOMPARE(mill->available, 16.0 * ticksPerHour);
        // The oven's 64 rounds want 128 flour.
        QCOMPARE(mill->wanted, 128.0 * 80);
    }

    void aWorkshopIsBroughtLittleMoreThanItUses() {
        const FlowGraph drawn = balanceOf(*bakery(), ticksPerDay).graph;
        QVERIFY(linkOf(drawn, "lumber_camp", "cottage_site") >= 20 &&
                linkOf(drawn, "lumber_camp", "cottage_site") <= 60);
    }

    void anEmptyTankGetsNothingBack() {
        const ScenarioPtr scenario = loaded(scene("atw", R"(
            'objects': [{'id': 'loo', 'type': 'toilet', 'at': '@t'}, {'id': 'tank', 'type': 'water_tank', 'at': '@w'}],
            'agents': [{'id': 'a', 'type': 'colonist', 'at': '@a'}])"));
        QVERIFY(deadEndsOf(balanceOf(*scenario, ticksPerDay).graph).find("thirst: nothing brings it water") !=
                std::string::npos);
    }

    void needsAreCountedByTheHoursInWhichTheyMayBeMet() {
        const ScenarioPtr station = loadScenarioFile("example:station").value();
        const Balance sheet = balanceOf(*station, 10 * ticksPerDay);
        // Hunger takes 6 h 15 min to fall to 75. Meal times are 06-08, 12-13 and 18-22, and no more than 3 fit.
        const GoodBalance& food = *std::ranges::find(sheet.goods, "food", &GoodBalance::name);
        QVERIFY(food.wanted >= 6 * 10 * 2 && food.wanted <= 6 * 10 * 3 + 6);
        // Energy falls by 4 an hour awake and rises by 10 asleep, so 4/14 of the time is spent in bed.
        const HoursBalance& beds = *std::ranges::find(sheet.hours, "bed", &HoursBalance::type);
        QVERIFY(std::abs(beds.wanted / beds.available - 4.0 / 14) < 0.02);
        QCOMPARE(beds.atOnce, 3);
    }

    void aSeatThatAlsoMakesSomethingHasTwoRowsThatDiffer() {
        const Value root = scene("a.b", R"(
            'rules': {'types': {'bed': {'capacity': 9, 'recipe': {'outputs': {'gold': 1}, 'ticks': 600, 'worked': false}}}},
            'objects': [{'id': 'bunk', 'type': 'bed', 'at': '@b'}], 'agents': [{'id': 'ada', 'type': 'colonist', 'at': '@a'}])");
        std::vector<std::string> rows;
        for (const HoursBalance& hours : balanceOf(*loaded(root), ticksPerDay).hours)
            if (hours.type == "bed")
                rows.push_back(describe(hours));
        QCOMPARE(rows, (std::vector<std::string>{"1 bed, for visits", "1 bed, for making"}));
    }

    void aQuestionGetsItsAnswerAlone() {
        QVERIFY(runReeve({"flow", "example:bakery", "--good", "bread", "--ticks", "2 h"})
                    .out.starts_with("Made in the first 2 h"));
    }

    void theSheetIsNeverBelowARun() {
        int compared = 0;
        for (const auto& [name, scenario] : assortedScenarios(40, 2500)) {
            for (const Tick span : {700, scenario->name.empty() ? 6000 : 2 * ticksPerDay + 1234}) {
                const Balance sheet = balanceOf(*scenario, span);
                if (sheet.mayGrow)
                    continue;
                const Flow flow = flowOf(scenario, span);
                const auto check = [&, &name = name](const std::string& what, double measured, double most) {
                    compared += measured > 0 ? 1 : 0;
                    QVERIFY2(measured <= most,
                             fmt::format("{} by {}: {} > {} in {}", what, span, measured, most, name).c_str());
                };
                for (const GoodFlow& good : flow.goods) {
                    const auto found = std::ranges::find(sheet.goods, good.name, &GoodBalance::name);
                    const GoodBalance most = found == sheet.goods.end() ? GoodBalance() : *found;
                    check(good.name + " made", good.made, most.mostMade);
                    check(good.name + " used", good.used + good.returned, most.mostUsed);
                    for (const BalanceLine& line : most.lines)
                        check(good.name + ": " + describe(line), measuredFor(line, good.name, flow).value_or(0),
                              line.most);
                }
            }
        }
        QVERIFY(compared > 500);
    }

    void noLinkOfAChainCarriesMoreThanTheRulesSay() {
        for (int seed = 0; seed < 30; ++seed) {
            const ScenarioPtr scenario = loaded(randomChain(seed).scenario);
            const FlowGraph drawn = balanceOf(*scenario, ticksPerDay).graph;
            const FlowGraph measured = flowOf(scenario, ticksPerDay).graph;
            QCOMPARE(measured.links.size(), drawn.links.size());
            for (std::size_t link = 0; link < drawn.links.size(); ++link)
                QVERIFY(measured.links[link].units > 0 && measured.links[link].units <= drawn.links[link].units);
        }
    }

    void aDeadEndIsMarkedWhereItIsAndNotDownstream() {
        QCOMPARE(deadEndsWith({"name"}, "healthy"), "");
        QCOMPARE(deadEndsWith({"rules", "types", "farm", "offers"}, {}),
                 "farm: does not offer its wheat; kitchen: nothing brings it wheat");
        QCOMPARE(deadEndsWith({"orders", 1}, {}), "kitchen: nobody works here");
        QCOMPARE(deadEndsWith({"orders", 0}, {}), "farm: nobody works here");
        QCOMPARE(deadEndsWith({"rules", "types", "pantry", "job", "goods"}, "wood"),
                 "pantry: nothing brings it wood; kitchen: nobody takes its meal; hunger: nothing brings it food");
        Value outOfReach = farmstead();
        setAt(outOfReach, {"rules", "types", "farm", "radius"}, 1);
        QCOMPARE(deadEndsOf(flowOf(loaded(outOfReach), ticksPerDay).graph), "farm: got no wheat");
    }

    void aRingThatNothingStartsIsADeadEnd() {
        Value scenario = farmstead();
        setAt(scenario, {"rules", "types", "planter", "recipe", "inputs"}, json("{'meal': 1}"));
        setAt(scenario, {"rules", "types", "planter", "job", "state"}, "supply");
        insertAt(scenario, {"orders"}, json("{'do': 'assign', 'agent': 'd', 'to': 'planter'}"));
        const Balance sheet = balanceOf(*loaded(scenario), ticksPerDay);
        QCOMPARE(deadEndsOf(sheet.graph),
                 "planter: is in a ring, with no meal to start it; kitchen: is in a ring, with no wheat to start it");
        QCOMPARE(sheet.goods.front().mostMade, 0);
        setAt(scenario, {"objects", 0, "stock", "meal"}, 1);
        QCOMPARE(deadEndsOf(balanceOf(*loaded(scenario), ticksPerDay).graph), "");
    }

    void aSuppliedTypeThatStartsWithGoodsIsNoResource() {
        Value byType = farmstead();
        Value byObject = farmstead();
        setAt(byType, {"rules", "types", "kitchen", "stock", "wheat"}, 4);
        setAt(byType, {"rules", "types", "pantry", "stock", "meal"}, 3);
        setAt(byObject, {"objects", 2, "stock", "wheat"}, 4);
        setAt(byObject, {"objects", 3, "stock", "meal"}, 3);
        const Flow flow = flowOf(loaded(byType), ticksPerDay);
        QCOMPARE(goodOf(flow, "meal").before, 3);
        QCOMPARE(toText(flow), toText(flowOf(loaded(byObject), ticksPerDay)));
    }

    void onlyTheDeadEndsBeforeAGoodExplainIt() {
        Value scenario = farmstead();
        removeAt(scenario, {"rules", "types", "farm", "offers"});
        removeAt(scenario, {"orders", 2});
        setAt(scenario, {"rules", "types", "pantry", "job", "goods"}, "wood");
        std::string names;
        for (const auto& [node, deadEnd] : flowOf(loaded(scenario), ticksPerDay).graph.deadEndsBefore("meal"))
            names += node + ' ';
        QCOMPARE(names, "farm kitchen ");
    }

    void aShortageIsForeseen() {
        Value scenario = farmstead();
        const auto isShort = [&] { return balanceOf(*loaded(scenario), 3 * ticksPerDay).goods.front().mayRunShort(); };
        QVERIFY(!isShort());
        setAt(scenario, {"rules", "types", "planter", "recipe", "ticks"}, "1 day");
        QVERIFY(isShort());
    }

    void aWaitIsPutDownToWhatWasTaken() {
        const ScenarioPtr scenario = loaded(scene("atb", R"(
            'rules': {'states': {'sit': {'start': 'find', 'nodes': {
                'find': {'do': 'find', 'type': 'toilet', 'success': 'stay'}, 'stay': {'do': 'wait', 'at': 'target', 'ticks': '100 min'}}}}},
            'objects': [{'id': 'loo', 'type': 'toilet', 'at': '@t'}],
            'agents': [{'id': 'a', 'type': 'villager', 'at': '@a'}, {'id': 'b', 'type': 'villager', 'at': '@b'}],
            'orders': [{'do': 'queue', 'agent': 'a', 'state': 'sit', 'priority': 'highest', 'category': 'any'},
                       {'do': 'queue', 'agent': 'b', 'state': 'sit', 'priority': 'highest', 'category': 'any'}])"));
        // Each sits for 1,000 ticks, and the second hears within 20 that it is free.
        const ObjectUse use = useOf(flowOf(scenario, 4000), "loo");
        QVERIFY2(use.waited >= 995 && use.waited <= 1025, std::to_string(use.waited).c_str());
        QVERIFY(std::abs(use.busy - 0.5) < 0.002);
        QCOMPARE(use.waitedEmpty + use.waitedFull, 0);
    }

    void aRecordingFlowsAsItsSimulationDid() {
        const QTemporaryDir folder;
        const std::string trace = folder.filePath("bakery.trace.jsonl").toStdString();
        QCOMPARE(runReeve({"run", "example:bakery", "--ticks", "14400", "--trace", trace}).status, 0);
        const Value recorded = flowJson({trace});
        const Flow simulated = flowOf(bakery(), ticksPerDay);
        QCOMPARE(recorded["goods"].items().size(), simulated.goods.size());
        for (const Value& good : recorded["goods"].items()) {
            const GoodFlow own = goodOf(simulated, good["name"].text());
            QCOMPARE(good["made"].number(), own.made);
            QCOMPARE(good["given"].number(), own.given + own.returned);
            // A recording does not say that what comes into the well was drunk before.
            QCOMPARE(good["used"].number(), own.used + own.returned);
        }
        QVERIFY(recorded["links"].items().size() >= 8);
        for (const Value& link : recorded["links"].items())
            QCOMPARE(link["units"].number(), linkOf(simulated.graph, link["from"].text(), link["to"].text()));
        const Value::Array& objects = recorded["objects"].items();
        const Value& bed = *std::ranges::find(objects, Value("bed_1"), [](const Value& each) { return each["id"]; });
        QVERIFY(std::abs(bed["busy"].number() - useOf(simulated, "bed_1").busy) < 0.001);
        QVERIFY(runReeve({"flow", trace, "--good", "bread"}).err.find("this is a recording") != std::string::npos);
    }

    void aRecordingWithNoLoadsIsFollowedByItsStocks() {
        const QTemporaryDir folder;
        const std::string trace = folder.filePath("game.trace.jsonl").toStdString();
        QVERIFY(writeAtomically(trace, R"({"tick": 0, "event": "object", "object": "silo", "stock": {"corn": 9}}
{"tick": 0, "event": "object", "object": "trough", "stock": {"corn": 0}}
{"tick": 1, "event": "enter", "agent": "ada", "path": "feed/fetch"}
{"tick": 5, "event": "stock", "object": "silo", "good": "corn", "count": 4, "agent": "ada"}
{"tick": 9, "event": "stock", "object": "trough", "good": "corn", "count": 5, "agent": "ada"}
{"tick": 10, "event": "enter", "agent": "cow", "path": "eat/chew"}
{"tick": 20, "event": "stock", "object": "trough", "good": "corn", "count": 3, "agent": "cow"}
{"tick": 30, "event": "end", "agent": "cow"}
)"));
        const Value flow = flowJson({trace});
        QCOMPARE(flow["links"], json("[{'from': 'silo', 'to': 'trough', 'good': 'corn', 'units': 5}]"));
        QCOMPARE(flow["goods"].items().at(0)["used"].number(), 2);
    }

    void outputThatIsCountedAtTheDropOffIsADelivery() {
        const QTemporaryDir folder;
        const std::string trace = folder.filePath("game.trace.jsonl").toStdString();
        QVERIFY(writeAtomically(trace, R"({"tick": 0, "event": "object", "object": "oak", "stock": {"wood": 50}}
{"tick": 0, "event": "object", "object": "hall"}
{"tick": 1, "event": "enter", "agent": "ada", "path": "gather/chop"}
{"tick": 5, "event": "stock", "object": "oak", "good": "wood", "count": 40, "agent": "ada"}
{"tick": 9, "event": "output", "object": "hall", "good": "wood", "count": 10, "agent": "ada"}
)"));
        QCOMPARE(flowJson({trace})["links"], json("[{'from': 'oak', 'to': 'hall', 'good': 'wood', 'units': 10}]"));
    }

    void theCommandSaysWhatIsWrongWithItsOptions() {
        const auto error = [](std::vector<std::string> options) {
            options.insert(options.begin(), {"flow", "example:bakery"});
            const Outcome outcome = runReeve(options);
            return fmt::format("{} {}", outcome.status, outcome.err);
        };
        QCOMPARE(error({"--good", "braed"}), "2 --good: unknown good \"braed\"; did you mean \"bread\"?\n");
        QCOMPARE(error({"--how-many", "bedd"}),
                 "2 --how-many: unknown type of object \"bedd\"; did you mean \"bed\"?\n");
        QVERIFY(error({"--how-many", "baker"}).find("is a type of agent") != std::string::npos);
        QVERIFY(runReeve({"flow", "example:bakery", "--ticks", "90 min"}).out.find("sheet, for 1 h 30 min") !=
                std::string::npos);
        QCOMPARE(error({"--ticks", "10", "--from", "20"}), "2 reeve: --from is after the end of the run\n");
        QCOMPARE(flowJson({"example:bakery", "--ticks", "2 h"})["ticks"].number(), 1200);
    }
};

REEVE_TEST(FlowTest)
#include "flow_test.moc"
