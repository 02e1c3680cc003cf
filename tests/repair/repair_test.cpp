#include "core/base/json.h"
#include "core/edit/json_patch.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "core/repair/diagnosis.h"
#include "tests/repair/mistake_set.h"
#include "tests/support/colony.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

std::string mineText() {
    return readText(sourcePath("examples/mine.reeve.json").toStdString()).value();
}

Value mine() {
    return parseJson(mineText()).value();
}

Value with(Value root, const char* pointer, const Value& value) {
    setAt(root, pathOf(pointer), value);
    return root;
}

Value healthyMine() {
    return with(mine(), "/rules/states/dig/nodes/tip/pause", "after");
}

/// An oven that must make 100 bread in a day, at 14,400 ticks a day.
Value oven(const std::string& ticks) {
    return scene("o.s ...", "'rules': {'goods': {'bread': {}}, 'types': {'oven': {'job': {'state': 'craft'},"
                            "  'recipe': {'outputs': {'bread': 1}, 'ticks': " +
                                ticks +
                                "}}}},"
                                "'objects': [{'id': 'oven', 'type': 'oven', 'at': '@o'}],"
                                "'agents': [{'id': 'ada', 'type': 'villager', 'at': [1, 0]}],"
                                "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'oven'}],"
                                "'expect': [{'name': 'Bread', 'that': 'stock(oven, bread) >= 100', 'by': '2 08:00'}]");
}

RepairReport searched(const RepairRequest& request) {
    Progress progress;
    return findRepairs(request, progress).value();
}

std::string best(const RepairReport& report, Fact Repair::*part = &Repair::change) {
    return report.repairs.empty() ? "none" : sentence(report.repairs[0].*part, report.voice());
}

/// A scenario with all its edits, as the search has it.
struct Diagnosed {
    repair::Surroundings surroundings;
    repair::Goal goal;
    repair::Base base;
    std::vector<repair::Edit> edits;
    Progress progress;
    repair::Judge judge{surroundings, goal, progress};

    explicit Diagnosed(const Value& root) {
        const ScenarioPtr scenario = surroundings.load(root);
        goal = repair::goalOf({}, scenario, progress);
        repair::diagnose(base, root, scenario, judge, 1);
        for (const std::vector<repair::Edit>& list : repair::editsOf(base, repair::lightestEdit, 1, progress))
            edits.insert(edits.end(), list.begin(), list.end());
    }
};

Value unmeetable(const char* colony) {
    Value root =
        parseJson(
            readText(sourcePath(QString("tests/repair/colonies/") + colony + ".reeve.json").toStdString()).value())
            .value();
    return root.set("expect", json("[{'that': 'count(pirate) > 0', 'by': '2 12:00'}]"));
}

} // namespace

class RepairTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    std::string saved(const char* name, const std::string& text) {
        const std::string path = folder_.filePath(name).toStdString();
        static_cast<void>(writeAtomically(path, text));
        return path;
    }

private slots:
    void aKindOfWorkIsMendedInItsOwnTerms() {
        const auto baking = [](const std::string& keys, const std::string& priorities) {
            Value scenario = oven("100");
            scenario.erase("orders");
            setAt(scenario, pathOf("/rules/skills"), json("{'skill_level': {'start': 5}}"));
            setAt(scenario, pathOf("/rules/work"), json("{'bake': {'at': 'oven'" + keys + "}}"));
            return with(scenario, "/agents/0/work", json(priorities));
        };
        QVERIFY(QString::fromStdString(best(searched({.root = baking(", 'if': 'skill_level >= 6'", "{'bake': 1}")})))
                    .startsWith("In bake, change guard from \"skill_level >= 6\""));
        QCOMPARE(best(searched({.root = baking("", "{}")})), "For ada, set the priority for \"bake\" to 1.");
    }

    void aRepairIsToldWithItsPlaceItsGainsAndItsProof() {
        const RepairReport report = searched({.root = mine()});
        QCOMPARE(best(report), "In dig, let tip pause.");
        QVERIFY(best(report, &Repair::gains).starts_with("Nobody dies (was 3); stone "));
        QCOMPARE(best(report, &Repair::proof), "Proven from the start for 4 days.");
        QCOMPARE(report.repairs[0].where, std::vector<std::string>{"/rules/states/dig/nodes/tip/pause"});
        QCOMPARE(toJson(report.repairs[0].patch),
                 toJson(json("[{'op': 'add', 'path': '/rules/states/dig/nodes/tip/pause', 'value': 'after'}]")));
    }

    void theFiguresAreThoseOfARunOfTheRepairedScenario() {
        const Value answer = toValue(searched({.root = mine()}))["repairs"].items().at(0);
        for (const auto& [side, root] : {std::pair("before", mine()), {"after", healthyMine()}}) {
            const Value report =
                parseJson(
                    runReeve({"report", saved("side.reeve.json", toJson(root)), "--ticks", "3 08:00", "--json"}).out)
                    .value();
            QCOMPARE(answer[side]["deaths"].integer(), root == mine() ? 3 : 0);
            QCOMPARE(answer[side]["problems"].integer(), static_cast<int>(report["problems"].items().size()));
            double stone = 0;
            for (const Value& units : report["output"]["stone"].items())
                stone += units.number();
            QCOMPARE(answer[side]["output"]["stone"].number() * 2, stone);
        }
    }

    void theResultIsTheSameOnAnyNumberOfThreads() {
        const Value root = with(mine(), "/rules/types/miner/jitter", 30);
        const std::string one = toJson(toValue(searched({.root = root, .threads = 1})));
        QVERIFY(one.find("patch") != std::string::npos);
        QCOMPARE(toJson(toValue(searched({.root = root, .threads = 5}))), one);
    }

    void aNumberMovesByTheLeastThatIsEnoughAndOneStepMore() {
        // A round of 144 ticks or more is too slow, so 120 is the first round number that will do.
        QCOMPARE(best(searched({.root = oven("50000")})),
                 "In oven, set the recipe's time to 10 min (was 83 h 20 min).");
    }

    void aShortRunIsNotScaledUpToADay() {
        const Value root =
            with(with(oven("50000"), "/expect/0/by", "10:00"), "/expect/0/that", "stock(oven, bread) >= 2");
        const std::string gains = best(searched({.root = root}), &Repair::gains);
        QVERIFY2(gains.find(" in 2 h (was 0)") != std::string::npos, gains.c_str());
    }

    void aBlockIsToldWithWhatItAllowedThoughNobodyUsedThat() {
        Value root = with(oven("100"), "/agents/0/schedule", "lazy");
        root.set("schedules", json("{'lazy': [{'from': '06:00', 'to': '22:00', 'allow': 'Free Time'}]}"));
        const std::string text = toText(searched({.root = root}));
        QVERIFY2(text.find("to 22:00 (was free time)") != std::string::npos &&
                     text.find("to 22:00 (was nothing)") == std::string::npos,
                 text.c_str());
    }

    void chanceBringsTwoMoreSeeds() {
        QVERIFY(best(searched({.root = oven("[40000, 50000]")}), &Repair::proof).ends_with("on seeds 1, 2 and 3."));
    }

    void aRepairThatDoesNotLastSaysSo() {
        const RepairReport report = searched({.root = with(mine(), "/objects/2/stock/water", 12)});
        QCOMPARE(best(report), "In dig, let tip pause.");
        QVERIFY(report.repairs[0].isFragile);
        QVERIFY(
            best(report, &Repair::proof)
                .starts_with("Proven from the start for 2 days, but in a run twice as long \"Nobody dies\" fails at"));
        QVERIFY(best(report, &Repair::proof).find(" on day ") != std::string::npos);
    }

    void twoMistakesGetTwoEdits() {
        Value root = with(mine(), "/objects/0/radius", 2);
        insertAt(root, {"expect"}, json("{'that': 'stock(quarry, stone) >= 500', 'by': '2 08:00'}"));
        const RepairReport report = searched({.root = root});
        QCOMPARE(report.repairs.at(0).where.size(), 2U);
        QCOMPARE(report.repairs[0].where[0], "/objects/0/radius");
        QVERIFY(report.repairs[0].where[1].starts_with("/rules/states/dig"));
    }

    void whatGetsWorseIsSaid() {
        Value root = scene("o.cT ....",
                           "'rules': {'goods': {'bread': {}}, 'types': {'tree': {'stock': {'wood': 9000}},"
                           " 'oven': {'job': {'state': 'craft'}, 'recipe': {'outputs': {'bread': 1}, 'ticks': 100}}}},"
                           "'objects': [{'id': 'oven', 'type': 'oven', 'at': '@o'}, {'id': 'camp', 'type': "
                           "'lumber_camp', 'at': '@c'}],"
                           "'agents': [{'id': 'ada', 'type': 'villager', 'at': [1, 0]}],"
                           "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'oven'}, {'time': '09:00', 'do': "
                           "'assign', 'agent': 'ada', 'to': 'camp'}],"
                           "'expect': [{'that': 'stock(oven, bread) >= 100', 'by': '2 08:00'}]");
        const RepairReport report = searched({.root = root});
        QCOMPARE(best(report), "Drop the order \"assign ada to camp\" of 09:00 on day 1.");
        QVERIFY(best(report, &Repair::drawbacks).starts_with("Worse: wood 0 a day (was "));
    }

    void aBuiltInRuleThatIsPutBackLeavesNoOverride() {
        const Value root = with(
            healthyMine(), "/rules/states/drink/nodes/find_water",
            json("{'do': 'find', 'type': 'pantry', 'holding': 'water', 'success': 'go_to_water', 'position': [0, 0]}"));
        Value repaired = root;
        applyPatch(repaired, searched({.root = root}).repairs.at(0).patch);
        QCOMPARE(toJson(repaired), toJson(healthyMine()));
    }

    void seatsAndDoorsAreThereFromTheStart() {
        Value walled = healthyMine();
        setAt(walled, {"map", "rows", 3}, ".#....#......,,,,S");
        QVERIFY(best(searched({.root = walled})).starts_with("Put a door at ("));
        const Value sleepers =
            scene("#####.. #b..+.. #...#.. #####..", "'rules': {'types': {'colonist': {'needs': ['energy']}}},"
                                                     "'objects': [{'id': 'bed_1', 'type': 'bed', 'at': '@b'}],"
                                                     "'agents': [{'id': 'ada', 'type': 'colonist', 'at': [5, 1]}, "
                                                     "{'id': 'bo', 'type': 'colonist', 'at': [5, 2]}],"
                                                     "'expect': [{'always': 'energy > 20', 'until': '4 08:00'}]");
        const RepairReport report = searched({.root = sleepers});
        QVERIFY2(best(report).starts_with("Add 1 bed from the start"), best(report).c_str());
        QVERIFY((Rect{{1, 1}, {3, 2}}.contains(report.repairs[0].tiles.at(0))));
    }

    void anEmptyLarderIsNotMendedByCheating() {
        Value root = with(with(healthyMine(), "/objects/1/stock", Value::object()), "/expect/0/until", "8 08:00");
        const RepairReport report = searched({.root = root, .runs = 400});
        for (const Repair& repair : report.repairs) {
            Value repaired = root;
            applyPatch(repaired, repair.patch);
            // They may come to eat something else, but they still get hungry, and eating still uses something up.
            TestRun run(repaired, 3 * ticksPerDay);
            QVERIFY2(run.statesStarted("ada").find("eat") != std::string::npos, toJson(repair.patch).c_str());
            QVERIFY(repaired["objects"].items()[1]["stock"].members().empty());
        }
        QVERIFY(report.isWrong);
    }

    void noEditTouchesWhatIsForbidden() {
        for (const char* colony : {"mine", "outpost"}) {
            const Diagnosed all(unmeetable(colony));
            QVERIFY(all.edits.size() > 500);
            const Value& before = all.base.design->root();
            for (const repair::Edit& edit : all.edits) {
                const Value patch = patchBetween(before, all.base.design->rootWith(edit.changes));
                for (const Value& step : patch.items())
                    for (const JsonStep& key : pathOf(step["path"].text()))
                        for (const char* forbidden :
                             {"expect", "stock", "accept", "loops", "at_zero", "carrying", "seed"})
                            QVERIFY2(key.key != forbidden, toJson(step).c_str());
                QVERIFY(!sentence(edit.words, {}).empty());
            }
        }
    }

    void cheatsAreKnownForWhatTheyAre() {
        const auto cheats = [](const char* pointer, const std::string& value) {
            return repair::cheats(*loaded(mine()), *loaded(with(mine(), pointer, json(value))));
        };
        QVERIFY(!cheats("/rules/needs/hunger/rate", "-2"));
        QVERIFY(cheats("/rules/needs/hunger/rate", "-0.1"));
        QVERIFY(cheats("/rules/needs/hunger/during", "{'working': 5}"));
        QVERIFY(cheats("/rules/types/miner/needs", "['hunger']"));
        QVERIFY(!cheats("/rules/states/dig/nodes/hew/fail", "'walk'"));
        QVERIFY(cheats("/rules/states/dig/nodes/walk/success", "'tip'"));
        QVERIFY(cheats("/rules/types/stone_camp/job/state", "'haul'"));
        QVERIFY(cheats("/rules/types/lumber_camp/job", "{'state': 'roam'}"));
        QVERIFY(!cheats("/rules/types/lumber_camp/job", "{'state': 'haul'}"));
        QVERIFY(cheats("/rules/needs/hunger/queues", "'flee'"));
        QVERIFY(cheats("/objects/0/type", "'barn'"));
        QVERIFY(cheats("/objects/1/stock/food", "61"));
        QVERIFY(cheats("/orders/0/agent", "'bo'"));
        const Value served =
            with(with(mine(), "/rules/needs/air", json("{'rate': 0, 'during': {'working': -9}}")),
                 "/rules/types/miner/triggers", json("{'alarm': {'when': 'air < 30', 'queue': 'drink'}}"));
        QVERIFY(repair::cheats(*loaded(served), *loaded(with(served, "/rules/needs/air/during/working", 9))));
        QVERIFY(cheats("/rules/types/stone_camp/when_empty", "'stump'"));
    }

    void aJobThatIsKeptWaitingMustGetItsTurn() {
        // On a schedule with nights off, the wait would be too short for the report to list.
        const Value root = scene(
            "c..t ....", "'rules': {'states': {'pace': {'loops': true, 'start': 'spot', 'nodes': {"
                         "  'spot': {'do': 'find_tile', 'pick': 'random', 'success': 'walk'},"
                         "  'walk': {'do': 'go_to_object', 'success': 'spot'}}}}},"
                         "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],"
                         "'agents': [{'id': 'ada', 'type': 'villager', 'at': [1, 1]}],"
                         "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'},"
                         "  {'do': 'queue', 'agent': 'ada', 'state': 'pace', 'priority': 'lowest', 'category': 'work'},"
                         "  {'tick': 99, 'do': 'place', 'object': {'id': 'oak', 'type': 'tree', 'at': [3, 0], 'stock': "
                         "{'wood': 9000}}}]");
        const RepairReport report = searched({.root = root});
        QVERIFY(!report.repairs.empty());
        for (const Repair& repair : report.repairs)
            QVERIFY2(repair.after.output.contains("wood"), toJson(repair.patch).c_str());
    }

    void aTrialThatBranchesIsTheRunFromTheStart() {
#ifdef REEVE_SANITIZE
        constexpr std::size_t stride = 70;
#else
        constexpr std::size_t stride = 7;
#endif
        int branched = 0;
        for (const char* colony : {"monastery", "outpost"}) {
            Diagnosed all(unmeetable(colony));
            for (std::size_t at = 0; at < all.edits.size(); at += stride) {
                const JsonPath& path = all.edits[at].changes[0].path;
                if (path[0].key != "orders" && path[1].key != "states")
                    continue;
                const repair::Attempt attempt = all.judge.attempt(all.base, all.edits[at]);
                if (attempt.result.from == 0)
                    continue;
                ++branched;
                const repair::TrialResult whole =
                    repair::play(attempt.scenario, all.goal, {.mayGiveUp = true}, all.progress);
                QVERIFY2(attempt.result.hash == whole.hash, sentence(attempt.words(), {}).c_str());
                QCOMPARE(attempt.result.figures.output, whole.figures.output);
                QCOMPARE(attempt.result.figures.lost, whole.figures.lost);
            }
        }
        QVERIFY(branched * stride > 200);
    }

    void withNoExpectationTheProblemsMustGo() {
        Value root = mine();
        root.erase("expect");
        const RepairReport report = searched({.root = root});
        QVERIFY(report.repairs.at(0).where.at(0).starts_with("/rules/states/dig"));
        QVERIFY(!report.before.problems.empty() && report.repairs[0].after.problems.empty());
        root = healthyMine();
        root.erase("expect");
        QCOMPARE(toText(searched({.root = root})), "Nothing to repair: a run of 26 h has no problem.\n");
    }

    void oneAgentsProblemIsRepairedAndAnothersIsLeft() {
        const Value root = scene(
            "a..........T.b .............. c..........S.d",
            "'rules': {'types': {'tree': {'stock': {'wood': 9000}}, 'stone': {'stock': {'stone': 9000}}}},"
            "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@a', 'radius': 2},"
            "            {'id': 'quarry', 'type': 'stone_camp', 'at': '@c', 'radius': 2}],"
            "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@b'}, {'id': 'bo', 'type': 'villager', 'at': '@d'}],"
            "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}, {'do': 'assign', 'agent': 'bo', 'to': "
            "'quarry'}]");
        const RepairReport report = searched({.root = root, .agent = "bo"});
        QCOMPARE(report.repairs.at(0).where, std::vector<std::string>{"/objects/1/radius"});
        QCOMPARE(report.repairs[0].after.problems.size(), 1U);
        const Problem adas = report.repairs[0].after.problems[0];
        QCOMPARE(searched({.root = root, .problem = adas}).repairs.at(0).where,
                 std::vector<std::string>{"/objects/0/radius"});
    }

    void anOrderGivenInTheRunPlaysItsPartAndStays() {
        const Value order = json("{'tick': 10, 'do': 'set', 'object': 'quarry', 'radius': 1}");
        Value root = healthyMine().set("expect", json("[{'that': 'stock(quarry, stone) >= 50', 'by': '12:00'}]"));
        QVERIFY(!searched({.root = root}).isWrong);
        const RepairReport report = searched({.root = root, .given = {order}, .runs = 100});
        QVERIFY(report.isWrong);
        for (const Repair& repair : report.repairs)
            QVERIFY(toJson(repair.patch).find("/orders/3") == std::string::npos);
    }

    void aCancelledSearchKeepsWhatItHasProven() {
        Progress progress;
        const RepairRequest request{.root = mine(), .onNews = [&](const RepairReport& news) {
                                        if (!news.repairs.empty())
                                            progress.cancel();
                                    }};
        const RepairReport report = findRepairs(request, progress).value();
        QVERIFY(progress.cancelled() && !report.repairs.empty() && !report.tried);
        QVERIFY(toText(report).ends_with("The search was stopped before its end.\n"));
    }

    void theCommandWritesTheFileWithOnlyTheRepairChanged() {
        std::string text = mineText();
        for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2)
            text.insert(at, "\r");
        const Encoding encoding{Encoding::Form::Utf16LittleEndian, true};
        const std::string path = saved("mine.reeve.json", encodeText(text, encoding));
        const std::string out = folder_.filePath("mended.reeve.json").toStdString();
        QCOMPARE(runReeve({"repair", path, "-o", out}).status, 0);
        text.insert(text.find("[0, 120]") + 8, ", \"pause\": \"after\"");
        QVERIFY(readBytes(out).value() == encodeText(text, encoding));
        const Outcome picked = runReeve({"repair", path, "-o", out, "--pick", "2"});
        QCOMPARE(picked.status, 0);
        QVERIFY(picked.out.ends_with(" with repair 2.\n"));
        QVERIFY(readText(out).value() != text && runReeve({"test", out}).status == 0);
        QVERIFY(runReeve({"test", path}).out.find("To look for the mistake: reeve repair " + path) !=
                std::string::npos);
        QCOMPARE(runReeve({"test", out}).out.find("reeve repair"), std::string::npos);
    }

    void aRuleOfAnIncludedFileIsOverriddenAndTheFileIsStillFound() {
        Value root = mine();
        const std::string rules = toJson(root["rules"]);
        root.erase("rules");
        const std::string included = saved("shared.json", rules);
        const std::string path = saved("level.reeve.json", toJson(root.set("include", "shared.json")));
        QVERIFY(QDir(folder_.path()).mkpath("out"));
        const std::string out = folder_.filePath("out/level.reeve.json").toStdString();
        QVERIFY(runReeve({"repair", path, "-o", out}).out.find("comes from an included file") != std::string::npos);
        QCOMPARE(runReeve({"test", out}).status, 0);
        QCOMPARE(readText(included).value(), rules);
    }

    void withNoRepairItSaysWhatWasTriedAndWhatCameNearest() {
        const std::string path =
            saved("greedy.reeve.json",
                  toJson(healthyMine().set(
                      "expect", json("[{'name': 'Stone', 'that': 'stock(quarry, stone) >= 900000', 'by': '12:00'}]"))));
        const std::string out = folder_.filePath("none.reeve.json").toStdString();
        const test::Outcome outcome = runReeve({"repair", path, "--runs", "60", "-o", out});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.out.find("No repair was found in 58 edits, among them") != std::string::npos,
                 outcome.out.c_str());
        QVERIFY(!QFile::exists(out.c_str()) && outcome.err.find("is not written") != std::string::npos);
        const RepairReport almost =
            searched({.root = with(oven("100"), "/expect/0/that", "stock(oven, bread) >= 100000"), .runs = 40});
        QVERIFY2(sentence(almost.nearest, almost.voice()).starts_with("Nearest: in oven, set the"),
                 toText(almost).c_str());
    }

    void badInputIsRefusedWithItsCause() {
        const std::string path = saved("mine.reeve.json", mineText());
        const std::string out = folder_.filePath("unwritten.reeve.json").toStdString();
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
            {{path, "--runs", "0"}, "--runs takes a whole number"},
            {{path, "--pick", "2"}, "needs -o"},
            {{path, "--pick", "9", "-o", out}, "--pick is 9, but only"},
            {{path, "--ticks", "soon"}, "--ticks must be a tick"},
            {{path, "-o", path}, "mine.reeve.json"},
            {{saved("typo.reeve.json", "{\"reeve\": 1, \"mpa\": 1}")}, "typo.reeve.json:1:14: unknown key"},
            {{saved("game.trace.jsonl", "{\"reeve_trace\": 1}\n")}, "this is a recording"}};
        for (auto [arguments, words] : cases) {
            arguments.insert(arguments.begin(), "repair");
            const test::Outcome outcome = runReeve(arguments);
            QCOMPARE(outcome.status, 2);
            QVERIFY2(outcome.err.find(words) != std::string::npos, outcome.err.c_str());
        }
        QCOMPARE(readText(path).value(), mineText());
    }

    void aPatchMakesOneScenarioOfAnother() {
        for (std::uint64_t seed = 1; seed < 30; ++seed) {
            Value one = randomColony(seed, 600);
            const Value other = randomColony(seed + 1, 600);
            applyPatch(one, patchBetween(one, other));
            QVERIFY(patchBetween(one, other).items().empty());
        }
        const Value before = json("{'7': {'a/b~': [1, 2, 3]}}");
        Value after = before;
        const Value patch = patchBetween(before, json("{'7': {'a/b~': [1, 3]}}"));
        QCOMPARE(toJson(patch), toJson(json("[{'op': 'remove', 'path': '/7/a~1b~0/1'}]")));
        applyPatch(after, patch);
        QCOMPARE(toJson(after), toJson(json("{'7': {'a/b~': [1, 3]}}")));
    }
};

REEVE_TEST(RepairTest)
#include "repair_test.moc"
