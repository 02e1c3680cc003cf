#include "core/check/check.h"
#include "core/explain/sim_run.h"
#include "core/problems/reporter.h"
#include "core/problems/spells.h"
#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

#include <numeric>

using namespace reeve;
using namespace reeve::test;

namespace {

constexpr Tick fourHours = 4 * ticksPerHour;
constexpr const char* bigTrees = "'rules': {'types': {'tree': {'stock': {'wood': 5000}}}}";

Report reported(const Sketch& sketch, Tick ticks) {
    return test::reported(sketch.scenario(), ticks);
}

QString summaryOf(const std::vector<Problem>& problems, const Voice& voice) {
    QStringList lines;
    for (const Problem& each : problems)
        lines << QString::fromStdString(each.kind + ": " + sentence(each.what, voice));
    return lines.join('\n');
}

QString summaryOf(const Report& report) {
    return summaryOf(report.problems, report.voice());
}

QString checked(const Sketch& sketch) {
    const ScenarioPtr scenario = loaded(sketch.scenario());
    return summaryOf(check(*scenario), {scenario->clock});
}

Sketch lumberjack(const std::string& picture, const std::string& campKeys = {}, const std::string& adaKeys = {}) {
    return Sketch(picture).object("camp", "lumber_camp", campKeys).villager("ada", adaKeys).assign("ada", "camp");
}

} // namespace

class ProblemsTest : public QObject {
    Q_OBJECT

private slots:
    void aSoundColonyHasNone() {
        const Sketch sound = lumberjack("ca..T").with(bigTrees);
        QCOMPARE(checked(sound), "");
        QCOMPARE(summaryOf(reported(sound, ticksPerDay)), "");
    }

    void oneCauseIsOneProblemAndTheCostliestComesFirst() {
        const Report report = reported(lumberjack("cab..T hd....")
                                           .with(bigTrees)
                                           .object("hut", "stone_camp")
                                           .villager("bo")
                                           .villager("dee")
                                           .assign("bo", "camp")
                                           .assign("dee", "hut")
                                           .order(0, "'do': 'paint', 'at': [4, 0], 'to': [4, 1], 'tile': '#'"),
                                       fourHours);
        QCOMPARE(
            summaryOf(report),
            "unreachable: ada and bo could not gather: there was no way to the only tree within 10 tiles of camp.\n"
            "none_exist: dee could not gather: there was no stone on the map.");
        QCOMPARE(report.problems[0].causes.at(0).order, 3);
        // Each is without orders for tick 0, and fails at tick 1.
        QCOMPARE(report.total, 3 * fourHours);
        QCOMPARE(report.idle.at("unreachable"), 2 * (fourHours - 1));
        QCOMPARE(report.byAgent.at("dee").at("none_exist"), fourHours - 1);
        QCOMPARE(report.byBuilding.at("camp").at("unreachable"), 2 * (fourHours - 1));
    }

    void aLateProblemReadsAsIfReplayedFromTheStart() {
        const Sketch late = Sketch("s.a..m")
                                .with(R"('rules': {'goods': {'flour': {}}, 'types': {'mill': {'job': {'state': 'craft'},
                    'recipe': {'inputs': {'wheat': 1}, 'outputs': {'flour': 1}, 'ticks': 30}},
                    'spring': {'offers': 'wheat', 'recipe': {'outputs': {'wheat': 1}, 'ticks': 2000, 'worked': false}}}})")
                                .object("mill", "mill")
                                .object("source", "spring", "'stock': {'wheat': 800}")
                                .villager("ada")
                                .assign("ada", "mill");
        const Report report = reported(late, 8 * ticksPerDay);
        QVERIFY(report.problems.at(0).tick > 3 * ticksPerDay);
        SimRun run(loaded(late.scenario()));
        ProblemFinder finder(run.evidence());
        Progress progress;
        run.play(8 * ticksPerDay, finder, progress);
        QCOMPARE(toText(report.problems, report.voice()), toText(finder.problems(run.view()), report.voice()));
    }

    void aRunWithoutAnOrderGoesOnWhereItStopped() {
        Simulation run(loaded(lumberjack("ca..T").with(bigTrees).remove(5, "camp").scenario()));
        run.runTo(ticksPerDay);
        explain::Replays replays(run);
        int asked = 0;
        const auto holdsAt = [&](Tick now) {
            asked = 0;
            return replays.holdsWithout({5, 1, Stamp::By::Order}, now, "late", [&](const SimView& sim) {
                ++asked;
                return sim.find("camp") && sim.now() >= 10'000;
            });
        };
        QVERIFY(!holdsAt(9'999));
        QVERIFY(holdsAt(10'000));
        QVERIFY(asked <= 3);
        QVERIFY(holdsAt(ticksPerDay));
        QVERIFY(!holdsAt(9'999));
    }

    void aLivelockShowsItsCycleAndLosesNoMoreThanTheRun() {
        // Rounds differ in length, as the shelf is picked at random.
        const Report report = reported(Sketch("sa...t")
                                           .with(R"('rules': {'states': {'pace': {'start': 'pick', 'nodes': {
                                               'pick': {'do': 'find', 'type': 'shelf', 'pick': 'random', 'success': 'walk'},
                                               'walk': {'do': 'go_to_object', 'success': 'pick'}}}}})")
                                           .object("s", "shelf")
                                           .object("t", "shelf")
                                           .villager("ada")
                                           .queue(0, "ada", "pace", "job_normal"),
                                       fourHours);
        QCOMPARE(summaryOf(report),
                 R"(livelock: ada went round in "pace" with nothing to show for it: pick → walk → pick.)");
        QVERIFY(report.problems[0].lost > fourHours - 50 && report.problems[0].lost <= fourHours);
    }

    void workIsNoLivelockWhereverItsObjectsAreListed() {
        for (int others = 0; others < 8; ++others) {
            Sketch mill("m.j.s... ........ abcdefgh");
            mill.with(R"('rules': {'goods': {'flour': {}}, 'types': {'mill': {'job': {'state': 'craft'},
                'recipe': {'inputs': {'wheat': 1}, 'outputs': {'flour': 1}, 'ticks': 30}}}})")
                .object("mill", "mill");
            for (int other = 0; other < others; ++other)
                mill.object(std::string(1, static_cast<char>('a' + other)), "chair");
            mill.object("silo", "shelf", "'stock': {'wheat': 500}").villager("jo").assign("jo", "mill");
            QCOMPARE(summaryOf(reported(mill, fourHours)), "");
        }
    }

    void aDeadlockNamesItsRing() {
        const Sketch ring = Sketch("sa....bt ........")
                                .with(R"('rules': {'types': {'saw': {'users': 1}, 'bench': {'users': 1}}, 'states': {
                'cut': {'start': 'one', 'nodes': {'one': {'do': 'find', 'type': 'saw', 'into': 'tool', 'success': 'two'},
                        'two': {'do': 'find', 'type': 'bench', 'success': 'use', 'fail': 'bide'},
                        'use': {'do': 'go_to_object'},
                        'bide': {'do': 'wait', 'ticks': 20, 'success': 'two'}}},
                'plane': {'extends': 'cut', 'nodes': {
                          'one': {'do': 'find', 'type': 'bench', 'into': 'tool', 'success': 'two'},
                          'two': {'do': 'find', 'type': 'saw', 'success': 'use', 'fail': 'bide'}}}}})")
                                .object("saw", "saw")
                                .object("table", "bench")
                                .villager("ada")
                                .villager("bo")
                                .queue(0, "ada", "cut", "job_normal")
                                .queue(0, "bo", "plane", "job_normal");
        QCOMPARE(summaryOf(reported(ring, fourHours)),
                 "deadlock: ada and bo waited for each other: ada wanted table, which bo had; bo wanted saw, which "
                 "ada had.");
        const Answer answer = asked(ring.scenario(), fourHours, {.agent = "ada"});
        QCOMPARE(answer.status, "stuck");
        QVERIFY2(linesOf(answer, answer.fixes).startsWith("Add one more bench"), toText(answer).c_str());
    }

    void thrashingNamesItsRivalAndLosesNoMoreThanTheRun() {
        const Report report = reported(lumberjack("ca..................T", "'radius': 30").with(R"('rules': {
            'types': {'villager': {'triggers': {'peek': {'when': 'always', 'every': 50, 'start': 'peek', 'priority': 'highest'}}}},
            'states': {'peek': {'start': 'look', 'nodes': {'look': {'do': 'wait', 'ticks': 5}}}}})"),
                                       fourHours);
        QCOMPARE(summaryOf(report),
                 R"(thrashing: ada kept starting "gather" and dropping it for "peek" with nothing done.)");
        QVERIFY(report.problems[0].lost > ticksPerHour && report.problems[0].lost <= fourHours);
    }

    void anEntryStarvesAfterADay() {
        const Sketch busy = lumberjack("ca..T").with(bigTrees).queue(0, "ada", "roam", "lowest");
        QCOMPARE(summaryOf(reported(busy, ticksPerDay - 1)), "");
        QCOMPARE(summaryOf(reported(busy, ticksPerDay + fourHours)),
                 R"(starved_entry: ada did not get to "roam" for 28 h: it waited behind "gather", which goes first.)");
    }

    void anAccidentHasItsCause() {
        const Report report = reported(Sketch("ta")
                                           .with("'rules': {'types': {'colonist': {'needs': ['bladder']}}}")
                                           .object("toilet", "toilet")
                                           .colonist("ada", "'needs': {'bladder': 70}")
                                           .remove(10, "toilet"),
                                       3 * fourHours);
        const Problem& accident = report.problems.at(1);
        QCOMPARE(sentence(accident.what, report.voice()),
                 "ada had an accident when bladder ran out: there was no toilet on the map.");
        QCOMPARE(accident.tick, 70 * ticksPerHour / 8);
        QCOMPARE(linesOf(report, accident.causes), "At 16:45 ada's bladder reached 0.\nAt 08:01 toilet was removed.");
    }

    void onlyTheColonysOwnDeadCostTime() {
        const Sketch duel = Sketch("a.#.r")
                                .villager("ada")
                                .order(0, "'do': 'place', 'agent': {'id': 'rex', 'type': 'raider', 'at': '@r'}")
                                .order(100, "'do': 'set', 'agent': 'ada', 'health': 0")
                                .order(100, "'do': 'set', 'agent': 'rex', 'health': 0");
        const Report report = reported(duel, ticksPerDay + 100);
        QCOMPARE(toText(report.problems, report.voice()),
                 "1 problem\n  1. Death of ada, at 08:10 on day 1, 24 h lost\n     ada died by an order.\n"
                 "       At 08:10 on day 1 ada's health was set to 0. (order 1)\n");
    }

    void outputStaysShortHoweverLongTheRun() {
        const Report report = reported(lumberjack("ca..T"), 100 * ticksPerDay);
        const std::vector<std::int64_t>& wood = report.outputOverTime.at("wood");
        QCOMPARE(report.outputEvery, 8 * ticksPerHour);
        QCOMPARE(wood.size(), 300U);
        QCOMPARE(wood[0], 50);
        QCOMPARE(std::accumulate(wood.begin(), wood.end(), std::int64_t{0}), 50);
    }

    void idleSpellsAreListedLongestFirst() {
        // bo never has a job, which in a colony is no loss. ada fells the only tree, and dee loses the stone at 11:00.
        const Sketch sketch = lumberjack("ca..T ##### hd..S ##### b....")
                                  .with("'rules': {'types': {'stone': {'stock': {'stone': 5000}}}}")
                                  .object("hut", "stone_camp")
                                  .villager("bo")
                                  .villager("dee")
                                  .assign("dee", "hut")
                                  .order(3 * ticksPerHour, "'do': 'remove', 'id': 'stone@4,2'");
        const TestRun run = sketch.run(fourHours);
        const std::vector<IdleSpell> spells = reported(sketch, fourHours).spells;
        QVERIFY(spells.size() >= 2);
        QCOMPARE(spells[0].agent, "ada");
        QCOMPARE(spells[1].agent, "dee");
        QVERIFY(
            std::ranges::is_sorted(spells, std::greater(), [](const IdleSpell& each) { return each.to - each.from; }));
        for (const IdleSpell& spell : spells) {
            const TestRun then = sketch.run(spell.seenAt);
            QCOMPARE(then.status(spell.agent), "idle " + spell.reason);
            QCOMPARE(sinceOf(then, spell.agent), spell.from);
        }
        QCOMPARE(spells[0].to, fourHours);

        SpellFinder finder(1, "dee");
        Simulation watched(loaded(sketch.scenario()), {&finder});
        watched.runTo(fourHours);
        QCOMPARE(finder.agent(), run.agent("dee"));
        QVERIFY(finder.longest(watched.sim()) == std::vector{spells[1]});
    }

    void checkFindsAJobThatNothingCanServe() {
        QCOMPARE(checked(lumberjack("ca..")), "none_exist: ada can never gather at camp: there is no tree on the map.");
        QCOMPARE(checked(lumberjack("ca...T", "'radius': 3")),
                 "out_of_radius: ada can never gather at camp: there is no tree within 3 tiles of camp; the nearest is "
                 "5 tiles away.");
        QCOMPARE(checked(lumberjack("ca.#T")), "unreachable: ada can never gather at camp: there is no way to the only "
                                               "tree within 10 tiles of camp.");
        QCOMPARE(checked(lumberjack("ca.#.T").paint(900, {3, 0}, '+')), "");
    }

    void treesOpenAWayOnlyForThoseWhoCanStartFelling() {
        QCOMPARE(checked(lumberjack("cT.a")), "unreachable: ada can never gather at camp: there is no way to camp.");
        QCOMPARE(checked(lumberjack("cT.abh").object("hut", "lumber_camp").villager("bo").assign("bo", "hut")), "");
    }

    void checkFindsANeedThatNothingCanServe() {
        QCOMPARE(checked(Sketch("pab")
                             .with("'rules': {'types': {'colonist': {'needs': ['hunger']}}}")
                             .object("pantry", "pantry")
                             .colonist("ada")
                             .colonist("bo")),
                 "depleted: ada and bo can never eat: pantry, the only food store, is out of food.");
    }

    void checkFindsWhatIsNeverAllowed() {
        QCOMPARE(checked(lumberjack("ca..T", "", "'schedule': 'lazy'")
                             .with("'schedules': {'lazy': [{'from': '00:00', 'to': '00:00', 'allow': ['sleep']}]}")),
                 R"(never_allowed: ada may never gather: the schedule "lazy" has no hour for work.)");
    }

    void checkFindsFlawsOfAGraph() {
        QCOMPARE(
            checked(Sketch("a").villager("ada").with(R"('rules': {'states': {'fidget': {'start': 'tap', 'nodes': {
                     'tap': {'do': 'wait', 'ticks': 5, 'success': 'tap'}, 'rest': {'do': 'wait', 'ticks': 5}}}}})")),
            R"(dead_node: No edge leads to the node "rest" of "fidget", so it never runs.)"
            "\n"
            R"(no_pause: "fidget" has no pause point and no way to end, so whoever starts it gets to nothing else.)");
    }
};

REEVE_TEST(ProblemsTest)
#include "problems_test.moc"
