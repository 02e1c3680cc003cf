#include "core/expect/expectations.h"
#include "core/files/output.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/check/check.h"
#include "core/explain/sim_run.h"
#include "core/files/files.h"
#include "core/source/sim_source.h"
#include "core/study/expectation_makers.h"
#include "tests/explain/asking.h"
#include "tests/support/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>
#include <QXmlStreamReader>
#include <fmt/format.h>

#include <set>

using namespace reeve;

namespace {

/// ada fells one tree of 50 wood and then has nothing to do; bo has no job, and starves.
Value expecting(const std::string& expect) {
    return test::scene("ca.T b...",
                       "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],"
                       "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'},"
                       "           {'id': 'bo', 'type': 'colonist', 'at': '@b', 'needs': {'hunger': 0}, 'health': 10}],"
                       "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}], 'expect': [" +
                           expect + "]");
}

ExpectationResult firstResultOf(const Value& file) {
    const ScenarioPtr scenario = test::loaded(file);
    SimRun run(scenario);
    Progress progress;
    return checkExpectations(run, scenario->expectations, progress).at(0);
}

ExpectationResult resultOf(const std::string& expect) {
    return firstResultOf(expecting(expect));
}

/// `held@900`, or `failed@12 ada bo`.
std::string outcome(const std::string& expect) {
    const ExpectationResult result = resultOf(expect);
    return std::string(
        trimmed(fmt::format("{}@{} {}", result.held ? "held" : "failed", result.tick, fmt::join(result.agents, " "))));
}

/// The first tick at which something is so, found without any expectation.
template <class Holds>
Tick firstTick(const Holds& holds) {
    test::TestRun run(expecting(""));
    while (!holds(run))
        run.simulation().step();
    return run.simulation().now();
}

} // namespace

class ExpectationsTest : public QObject {
    Q_OBJECT

private slots:
    void atAndByAreExactToTheTick() {
        const Tick reached = firstTick([](const test::TestRun& run) { return run.has("camp", "wood") >= 20; });
        const auto claim = [](const char* key, Tick tick) {
            return outcome(fmt::format("{{'that': 'stock(camp, wood) == 20', '{}': {}}}", key, tick));
        };
        QCOMPARE(claim("at", reached), fmt::format("held@{}", reached));
        QCOMPARE(claim("at", reached - 1), fmt::format("failed@{} ada", reached - 1));
        QCOMPARE(claim("at", 5000), "failed@5000 ada");
        QCOMPARE(claim("by", 5000), fmt::format("held@{}", reached));
        QCOMPARE(claim("by", reached - 1), fmt::format("failed@{} ada", reached - 1));
        QCOMPARE(resultOf("{'that': 'stored(wood) > 50', 'by': '18:00'}").text,
                 "stored(wood) > 50 is false (stored(wood) is 50)");
    }

    void aGuardAboutAnAgentIsAboutEachOfThem() {
        const Tick death = firstTick([](const test::TestRun& run) { return run.status("bo").starts_with("dead"); });
        QCOMPARE(outcome("{'never': 'dead'}"), fmt::format("failed@{} bo", death));
        QCOMPARE(outcome("{'always': 'count(colonist) == 1'}").substr(0, 10), fmt::format("failed@{}", death));
        QCOMPARE(outcome(fmt::format("{{'never': 'dead', 'until': {}}}", death - 1)),
                 fmt::format("held@{}", death - 1));
        QCOMPARE(outcome("{'never': 'dead', 'agents': ['ada'], 'until': 2000}"), "held@2000");
        QCOMPARE(outcome("{'that': 'load > 0', 'by': 500}"), "failed@500 bo");
        QCOMPARE(outcome("{'never': 'dead', 'types': ['raider'], 'until': 9}"), "failed@9");
    }

    void aBreachCountsOnlyOnceItHasLasted() {
        const Tick idle = firstTick([](const test::TestRun& run) { return run.status("ada") == "idle depleted"; });
        const std::string claim = "{'never': 'idle and allowed(work)', 'over_minutes': 10, 'agents': 'ada', 'until': ";
        QCOMPARE(outcome(fmt::format("{}{}}}", claim, idle + 99)), fmt::format("held@{}", idle + 99));
        QCOMPARE(outcome(claim + "'18:00'}"), fmt::format("failed@{} ada", idle + 100));
        QCOMPARE(outcome("{'always': 'busy', 'agents': 'ada', 'from': 5}"), fmt::format("failed@{} ada", idle));
        QCOMPARE(outcome("{'never': 'idle(depleted)'}"), fmt::format("failed@{} ada", idle));
        QCOMPARE(outcome("{'never': 'failing(none_exist)', 'agents': 'bo'}").substr(0, 6), "failed");
    }

    void termsSeeNodesAndQueues() {
        const Tick felling =
            firstTick([](const test::TestRun& run) { return run.nodesEntered("ada", 3).ends_with("gather_resource"); });
        QCOMPARE(outcome("{'never': 'doing(gather, gather_resource)'}"), fmt::format("failed@{} ada", felling));
        QCOMPARE(outcome("{'that': 'count(tree) == 1 and doing(gather) and not waiting', 'at': 50, 'agents': 'ada'}"),
                 "held@50");
        QCOMPARE(outcome("{'that': 'count(tree) == 0', 'at': 2000}"), "held@2000");
        QCOMPARE(outcome("{'that': 'waiting(gather)', 'at': 0, 'agents': 'ada'}"), "held@0");
    }

    void aBreakpointBecomesAnExpectationThatFailsWhereItStops() {
        const auto failsAt = [](const Breakpoint& breakpoint) {
            Value scenario = expecting("");
            scenario.set("expect", Value::array({expectationFor(breakpoint, {}, 0).value_or(Value())}));
            const ExpectationResult result = firstResultOf(scenario);
            return std::pair(result.held, result.tick);
        };
        for (const Breakpoint& breakpoint :
             std::vector<Breakpoint>{{.kind = "idle", .agent = "ada", .reason = "depleted"},
                                     {.kind = "death"},
                                     {.kind = "start", .agent = "ada", .state = "gather"},
                                     {.kind = "node", .state = "gather", .node = "deliver_resource"},
                                     {.kind = "failure", .state = "gather", .node = "search_resource"},
                                     {.kind = "need", .agent = "bo", .need = "thirst", .level = 97},
                                     {.kind = "stock", .object = "tree@3,0", .good = "wood", .level = 20},
                                     {.kind = "stock", .good = "wood", .level = 20, .rising = true}}) {
            const auto source = makeSimSource(test::loaded(expecting("")));
            Progress progress;
            QVERIFY2(source->stepTo(breakpoint, true, progress), describe(breakpoint).c_str());
            QVERIFY2(failsAt(breakpoint) == std::pair(breakpoint.rising, source->tick()), describe(breakpoint).c_str());
        }
        QVERIFY(!expectationFor({.kind = "edge", .state = "gather", .node = "search_resource"}, {}, 0));
    }

    void aProblemFailsOnceItHasLastedItsHour() {
        const Tick idle = firstTick([](const test::TestRun& run) { return run.status("ada") == "idle depleted"; });
        const Tick death = firstTick([](const test::TestRun& run) { return run.status("bo").starts_with("dead"); });
        const auto until = [](Tick tick) {
            return resultOf(fmt::format("{{'no_problem': 'depleted', 'until': {}}}", tick));
        };
        QVERIFY(until(idle + ticksPerHour - 1).held);
        const ExpectationResult dry = until(idle + ticksPerHour);
        QVERIFY2(!dry.held && dry.tick == idle + ticksPerHour && dry.text.starts_with("ada could not gather"),
                 dry.text.c_str());
        QCOMPARE(outcome("{'no_problem': 'death'}"), fmt::format("failed@{} bo", death));
        QCOMPARE(outcome("{'no_problem': 'livelock'}"), "held@14400");
        QCOMPARE(outcome("{'no_problem': 'depleted', 'agents': 'bo'}"), "held@14400");
        QCOMPARE(outcome("{'no_problem': 'any', 'agents': 'ada'}"), outcome("{'no_problem': 'depleted'}"));
        QCOMPARE(outcome("{'no_problem': 'any', 'types': 'raider', 'until': 9}"), "failed@9");
    }

    void onlyTheProblemsOfTheSpanCount() {
        QCOMPARE(outcome("{'no_problem': 'death', 'from': 5000, 'until': 6000}"), "held@6000");
        QCOMPARE(outcome("{'no_problem': 'depleted', 'from': 5001, 'until': 5599}"), "held@5599");
        QCOMPARE(outcome("{'no_problem': 'depleted', 'from': 5001, 'until': 5600}"), "failed@5600 ada");
    }

    void everyProblemBecomesAnExpectationThatFailsForIt() {
        Value scenario = expecting("");
        scenario.set("rules", test::json("{'states': {'odd': {'start': 'a', 'nodes': {'a': {'do': 'wait', 'ticks': 1}, "
                                         "'b': {'do': 'wait', 'ticks': 1}}}}}"));
        std::vector<Problem> problems = test::reported(scenario, 5000).problems;
        std::ranges::copy_if(check(*test::loaded(scenario)), std::back_inserter(problems),
                             [](const Problem& each) { return each.kind == "dead_node"; });
        QVERIFY(problems.size() >= 3 && problems.back().kind == "dead_node");
        for (const Problem& problem : problems) {
            scenario.set("expect", Value::array({expectationForProblem(problem, {}, 5000)}));
            const ExpectationResult result = firstResultOf(scenario);
            QVERIFY2(!result.held && !result.text.empty(), sentence(problem.what, {}).c_str());
        }
    }

    void whatCouldNeverFailIsAMistake() {
        const auto says = [](const std::string& expect, const char* part) {
            return test::mistakesOf(expecting(expect)).find(part) != std::string::npos;
        };
        QVERIFY(says("{'name': 'x'}", "exactly one of"));
        QVERIFY(says("{'that': 'dead'}", "\"at\" or \"by\""));
        QVERIFY(says("{'never': 'dead', 'at': 5}", "does not go with"));
        QVERIFY(says("{'never': 'dead', 'from': 9, 'until': 5}", "before the span begins"));
        QVERIFY(says("{'never': 'dead', 'until': 50, 'over_minutes': 6}", "could never fail"));
        QVERIFY(says("{'never': 'idle(depletd)'}", "did you mean \"depleted\""));
        QVERIFY(says("{'never': 'stock(cmap) > 1'}", "did you mean \"camp\""));
        QVERIFY(says("{'never': 'dead', 'agents': ['adda']}", "did you mean \"ada\""));
        QVERIFY(says("{'no_problem': 'livelok'}", "did you mean \"livelock\""));
        QVERIFY(says("{'no_problem': 'off_schedule'}", "kind of problem"));
        QVERIFY(says("{'that': 'dead', 'at': 'noon'}", "must be a tick"));
    }

    void theCommandExplainsAFailureAndWritesJUnit() {
        const QTemporaryDir folder;
        const auto write = [&](const char* name, const std::string& text) {
            std::string path = folder.filePath(name).toStdString();
            return writeAtomically(path, text) ? path : "";
        };
        const std::string good = write("good.reeve.json", toJson(expecting("{'that': 'stored > 0', 'by': 900}")));
        const std::string bad = write(
            "a bad.reeve.json", toJson(expecting("{'name': '<wood> & more', 'that': 'stock(camp) > 50', 'by': 1500}")));
        QCOMPARE(test::runReeve({"test", good}).status, 0);
        const test::Outcome failed = test::runReeve({"test", bad});
        QCOMPARE(failed.status, 1);
        for (const std::string& part :
             {"reeve-editor '" + bad + "' --at 1500 --select ada", std::string("At tick 1500"), std::string("used up")})
            QVERIFY2(failed.out.find(part) != std::string::npos, failed.out.c_str());
        QCOMPARE(test::runReeve({"test", write("none.reeve.json", toJson(expecting("")))}).status, 1);

        write("broken.reeve.json", "{");
        const std::string xml = folder.filePath("out.xml").toStdString();
        QCOMPARE(test::runReeve({"test", folder.path().toStdString(), "--junit", xml}).status, 2);
        QXmlStreamReader reader(QByteArray::fromStdString(readText(xml).value()));
        QStringList seen;
        while (!reader.atEnd())
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() != QString("testsuite"))
                seen << (reader.name() == QString("testcase")
                             ? reader.attributes().value("name").toString()
                             : reader.name().toString() + reader.attributes().value("tests").toString());
        QVERIFY(!reader.hasError());
        QCOMPARE(seen.join('|'),
                 "testsuites4|<wood> & more|failure|loads|error|stored > 0 by 09:30|has an expectation|failure");
    }

    /// `always` is a word that the watch knows no events for, so a guard that has it is asked at every tick.
    void sleepingBetweenEventsGivesTheResultOfAskingAtEveryTick() {
        const std::vector<std::string> guards{"hunger > 60",
                                              "thirst < 55 or energy < 70",
                                              "health >= 95",
                                              "bladder > hunger",
                                              "idle and allowed(work)",
                                              "idle(depleted)",
                                              "stuck or dead",
                                              "busy and clock >= 11:30",
                                              "day >= 2 and hunger <= 80",
                                              "stored(wood) >= 60",
                                              "stored(food) < 10 and not dead",
                                              "count(tree) <= 4",
                                              "count(villager) != 3",
                                              "count(crate) > 0"};
        const std::vector<std::string> forms{"'never': '{}', 'until': 12000",
                                             "'always': '{}', 'over_minutes': 40, 'from': 500, 'until': 12000",
                                             "'never': '{}', 'over_minutes': 7, 'until': 12000",
                                             "'that': '{}', 'by': 12000", "'that': '{}', 'at': 3333"};
#ifdef REEVE_SANITIZE
        constexpr std::uint64_t colonies = 2;
#else
        constexpr std::uint64_t colonies = 25;
#endif
        std::set<Tick> ticks;
        for (std::uint64_t seed = 1; seed <= colonies; ++seed) {
            std::array<std::vector<ExpectationResult>, 2> results;
            for (const std::size_t everyTick : {0, 1}) {
                Value expect = Value::array();
                for (const std::string& guard : guards)
                    for (const std::string& form : forms)
                        expect.push(test::json(
                            '{' + fmt::format(fmt::runtime(form), everyTick ? "always and (" + guard + ')' : guard) +
                            '}'));
                const ScenarioPtr scenario = test::loaded(test::randomColony(seed, 6000).set("expect", expect));
                SimRun run(scenario);
                Progress progress;
                results.at(everyTick) = checkExpectations(run, scenario->expectations, progress);
            }
            for (std::size_t at = 0; at < results[0].size(); ++at) {
                const auto told = [&](const ExpectationResult& result) {
                    return fmt::format("{} {}: {} at {} {}", seed, results[0][at].name, result.held, result.tick,
                                       listed(result.agents));
                };
                QCOMPARE(told(results[0][at]), told(results[1][at]));
                ticks.insert(results[0][at].tick);
            }
        }
        QVERIFY(ticks.size() > 5 * colonies);
    }

    void aStockThatMovesNearerToTheClockIsNotSleptThrough() {
        const ScenarioPtr scenario =
            test::loaded(test::scene("a..s", R"('agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],
            'objects': [{'id': 'shelf', 'type': 'shelf', 'at': '@s', 'stock': {'wood': 20}}],
            'orders': [{'tick': 5, 'do': 'set', 'object': 'shelf', 'stock': {'wood': 9}},
                       {'tick': 607, 'do': 'set', 'object': 'shelf', 'stock': {'wood': 20}}],
            'expect': [{'never': 'idle and stored(wood) < clock', 'until': 900}])"));
        SimRun run(scenario);
        Progress progress;
        const ExpectationResult result = checkExpectations(run, scenario->expectations, progress).front();
        QVERIFY(!result.held);
        QCOMPARE(result.tick, 601);
    }

    void everyShippedExampleHoldsItsExpectations() {
        const test::Outcome outcome = test::runReeve({"test", test::sourcePath("resources/examples").toStdString()});
        QVERIFY2(outcome.status == 0, (outcome.out + outcome.err).c_str());
    }
};

REEVE_TEST(ExpectationsTest)
#include "expectations_test.moc"
