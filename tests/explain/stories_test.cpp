// Causes in the rules, busy work, and how problems are told as stories.

#include "core/base/json.h"
#include "core/check/check.h"
#include "core/files/embedded.h"
#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

std::string flaws(const Sketch& sketch) {
    const ScenarioPtr scenario = loaded(sketch.scenario());
    return toText(check(*scenario), {scenario->clock});
}

/// Fay reaps, Cal cooks, and Ed, who has no job, eats. `rules` are more keys of the rules.
Sketch foodChain(const std::string& cookingTicks = "60", const std::string& rules = {}) {
    return Sketch("Wbf.kc.e ........")
        .with("'rules': {" + rules +
              "'types': {'crop': {'glyph': 'W', 'stock': {'wheat': 90000}, 'ticks_per_unit': 20},"
              "'bin': {'radius': 3, 'offers': 'wheat', 'job': {'state': 'gather', 'from': 'crop', 'goods': 'wheat'}},"
              "'kitchen': {'tags': 'food_store', 'job': {'state': 'craft'}, 'recipe': {'inputs': {'wheat': 1}, "
              "'outputs': {'food': 1}, 'ticks': " +
              cookingTicks +
              "}},"
              "'colonist': {'needs': ['hunger'], 'schedule': null}}}")
        .object("bin", "bin")
        .object("kitchen", "kitchen")
        .villager("fay")
        .villager("cal")
        .colonist("ed", "'needs': {'hunger': 10}")
        .assign("fay", "bin")
        .assign("cal", "kitchen");
}

/// Ada's job at the post is a state with these nodes, from the one called `a`.
Sketch duty(const std::string& nodes, const std::string& agentKeys = "'needs': []") {
    return Sketch("pa.sw .....")
        .with("'rules': {'types': {'post': {'job': {'state': 'duty'}}, 'colonist': {'schedule': null, " + agentKeys +
              "}},"
              "'states': {'peek': {'start': 'a', 'nodes': {'a': {'do': 'wait', 'ticks': 30}}}, 'duty': {'start': 'a', "
              "'nodes': {" +
              nodes + "}}}}")
        .object("post", "post")
        .object("store", "shelf", "'stock': {'wood': 9000}")
        .object("well", "water_tank", "'stock': {'water': 99}")
        .colonist("ada")
        .assign("ada", "post");
}

const std::string fetchWood =
    "'a': {'do': 'find', 'type': 'shelf', 'holding': 'wood', 'success': 'b'}, 'b': {'do': 'go_to_object', 'success': "
    "'c'},"
    "'c': {'do': 'take', 'ticks': 10, 'success': 'd'}, 'd': {'do': 'go_to_object', 'target': 'job', 'success': 'e'},";

} // namespace

class StoriesTest : public QObject {
    Q_OBJECT

private slots:
    void aFamineIsOneStoryWithItsRootFirst() {
        const Report report = reported(foodChain().order(5, "'do': 'stop', 'agent': 'fay'").scenario(), ticksPerDay);
        QStringList rows;
        std::int64_t lost = 0;
        for (const Problem& each : report.problems) {
            rows << QString::fromStdString(sentence(each.title, report.voice()) +
                                           (each.causedBy ? " < " + std::to_string(*each.causedBy) : ""));
            lost += each.lost;
        }
        QCOMPARE(rows, (QStringList{"No wheat for kitchen", "No food for \"eat\" < 0", "Death of ed < 1"}));
        QCOMPARE(report.problems[0].lostInAll, lost);
        QCOMPARE(report.problems[0].causes.back().order, 2);
        // Cal's whole day and Ed's, each charged once.
        QVERIFY(lost <= 2 * ticksPerDay && lost > 2 * ticksPerDay - 10);
    }

    void aShortageGivesItsRates() {
        QCOMPARE(lacks(told(foodChain("28800"), ticksPerDay),
                       {"A round at kitchen takes 2 days, so it makes at most 0.5 food a day.",
                        "The hunger of 1 agent uses up at least 0.96 a day. (/rules/types/kitchen/recipe/ticks)"}),
                 "");
    }

    void aGuardThatKeepsAnAgentInIsNamedWithWhatItRead() {
        const Sketch waiting = duty("'a': {'do': 'wait', 'ticks': 20, 'success': [{'if': 'stock(job, wood) > 4', 'to': "
                                    "'b'}, 'a']}, 'b': {'do': 'wait', 'ticks': 5}");
        QCOMPARE(
            lacks(told(waiting, 3 * ticksPerHour), {"because stock(job, wood) > 4 is false (stock(job, wood) is 0)",
                                                    "There, job is post. (/rules/states/duty/nodes/a/success/0)"}),
            "");
    }

    void aRetryOnEveryTickIsToldAsSuch() {
        QCOMPARE(lacks(told(duty("'a': {'do': 'find', 'type': 'bed', 'fail': 'a'}"), 3 * ticksPerHour),
                       {"tries again on every tick. (/rules/states/duty/nodes/a/fail"}),
                 "");
    }

    void aMissingPauseIsTheRootOfADeath() {
        const Sketch tireless =
            duty(fetchWood + "'e': {'do': 'put', 'into': 'job', 'success': 'a'}", "'needs': ['thirst']");
        QCOMPARE(
            lacks(told(tireless, 2 * ticksPerDay),
                  {"1 problem, with 1 effect",
                   "has no pause point, so the queue must wait until it ends. (/rules/states/duty)", "→ Death of ada"}),
            "");
    }

    void loadsThatAreThrownAwayAreFound() {
        QCOMPARE(lacks(told(duty(fetchWood + "'e': {'do': 'put', 'into': 'self', 'success': 'a'}"), 4 * ticksPerHour),
                       {"Wood thrown away", "(/rules/states/duty/nodes/e)"}),
                 "");
    }

    void goodsCarriedToAndFroAreFound() {
        const Sketch rivals =
            Sketch("wa..be")
                .with("'rules': {'types': {'yard': {'job': {'state': 'haul', 'from': 'yard', 'goods': 'wood'}}}}")
                .object("west", "yard", "'stock': {'wood': 50}")
                .object("east", "yard", "'stock': {'wood': 50}")
                .villager("ada")
                .villager("bo")
                .assign("ada", "west")
                .assign("bo", "east");
        QCOMPARE(lacks(told(rivals, 4 * ticksPerHour),
                       {"1 problem\n", "only goes to and fro, between west and east", "(/rules/types/yard/job)"}),
                 "");
    }

    void aTriggerThatAlwaysHoldsIsFound() {
        const Sketch nosy = duty(
            fetchWood + "'e': {'do': 'put', 'into': 'job', 'pause': 'after', 'success': 'a'}",
            "'needs': [], 'triggers': {'nosy': {'when': 'health > 5', 'queue': 'peek', 'priority': 'job_urgent'}}");
        QCOMPARE(lacks(told(nosy, 4 * ticksPerHour),
                       {"\"peek\" over and over",
                        "because health > 5 is true (health is 100). (/rules/types/colonist/triggers/nosy)"}),
                 "");
    }

    void aStateThatCannotRaiseItsNeedIsFoundByReportAndCheck() {
        const Sketch dry = Sketch("a.w")
                               .with("'rules': {'types': {'colonist': {'needs': ['thirst'], 'schedule': null}}, "
                                     "'needs': {'thirst': {'queues': 'sip'}},"
                                     "'states': {'sip': {'start': 'a', 'nodes': {'a': {'do': 'wait', 'ticks': 30}}}}}")
                               .object("well", "water_tank", "'stock': {'water': 9}")
                               .colonist("ada", "'needs': {'thirst': 30}");
        QCOMPARE(lacks(told(dry, 4 * ticksPerHour), {"No step of \"sip\" can raise thirst"}), "");
        QCOMPARE(lacks(flaws(dry), {"can never get thirst back"}), "");
    }

    void aFirstJobThatIsLeftUndoneForADayIsListed() {
        const Sketch spare = Sketch("ca.qS........T ..............")
                                 .with("'rules': {'types': {'stone': {'stock': {'stone': 90000}}}}")
                                 .object("camp", "lumber_camp", "'radius': 2")
                                 .object("quarry", "stone_camp")
                                 .villager("ada")
                                 .assign("ada", "camp")
                                 .order(0, "'do': 'assign', 'agent': 'ada', 'to': 'quarry', 'add': true");
        QCOMPARE(told(spare, ticksPerDay), "No problems found.\n");
        QCOMPARE(lacks(told(spare, 2 * ticksPerDay), {"No tree near camp", "(/objects/0/radius)"}), "");
    }

    void anAcceptedWaitIsNoProblemAndNeedsNoFix() {
        const auto felled = [](const std::string& accept) {
            return Sketch("ca..T")
                .with("'rules': {'types': {'lumber_camp': {'accept': '" + accept + "'}}}")
                .object("camp", "lumber_camp")
                .villager("ada")
                .assign("ada", "camp");
        };
        QCOMPARE(lacks(told(felled("occupied"), ticksPerDay), {"No wood for camp"}), "");
        const Report report = reported(felled("depleted").scenario(), ticksPerDay);
        QVERIFY(report.problems.empty() && report.lost.byAgent.empty());
        const Answer answer = asked(felled("depleted").scenario(), ticksPerDay, {.agent = "ada"});
        QCOMPARE(answer.text(answer.noFix), "No fix is needed: the rules accept this wait.");
    }

    void checkFindsARingOfRecipesAndAJobThatNobodyHolds() {
        const auto shops = [](const std::string& ironInputs) {
            return Sketch("fa.sb")
                .with("'rules': {'goods': {'iron': {}, 'tool': {}}, 'types': {"
                      "'forge': {'job': {'state': 'craft'}, 'recipe': {'inputs': {" +
                      ironInputs +
                      "}, 'outputs': {'iron': 1}, 'ticks': 9}},"
                      "'smithy': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'iron': 1}, 'outputs': {'tool': 1}, "
                      "'ticks': 9}}}}")
                .object("forge", "forge")
                .object("smithy", "smithy")
                .villager("ada")
                .villager("bo")
                .assign("bo", "smithy");
        };
        QCOMPARE(lacks(flaws(shops("'tool': 1").assign("ada", "forge")),
                       {"1 problem", "a ring of recipes has nothing to start it"}),
                 "");
        QCOMPARE(lacks(flaws(shops("")), {"The iron would come from forge, but nobody is ever given the job there."}),
                 "");
        QCOMPARE(flaws(shops("").assign("ada", "forge")), "No problems found.\n");
    }

    void checkFindsTheOneInputThatIsNeverOffered() {
        const auto forge = [](const std::string& offers) {
            return Sketch("fa.sc.bS ........")
                .with("'rules': {'types': {'stone_camp': {'offers': " + offers +
                      "}, 'forge': {'job': {'state': 'craft'},"
                      "'recipe': {'inputs': {'wood': 1, 'stone': 1}, 'outputs': {'gold': 1}, 'ticks': 9}}}}")
                .object("forge", "forge")
                .object("store", "shelf", "'stock': {'wood': 50}")
                .object("camp", "stone_camp")
                .villager("ada")
                .villager("bo")
                .assign("ada", "forge")
                .assign("bo", "camp");
        };
        QCOMPARE(lacks(flaws(forge("[]")), {"a stone camp does not offer it. (/rules/types/stone_camp/offers)"}), "");
        QCOMPARE(flaws(forge("'stone'")), "No problems found.\n");
    }

    void checkDoesNotBlameAStoreForAJobThatFetchesNothing() {
        const Sketch idle = Sketch("pa.s ....")
                                .with("'rules': {'types': {'press': {'job': {'state': 'duty'}, 'recipe': {'inputs': "
                                      "{'wood': 1}, 'outputs': {'gold': 1}, 'ticks': 9}}},"
                                      "'states': {'duty': {'start': 'a', 'nodes': {'a': {'do': 'work', 'pause': "
                                      "'after', 'success': 'a'}}}}}")
                                .object("press", "press")
                                .object("store", "shelf", "'stock': {'wood': 9}")
                                .villager("ada")
                                .assign("ada", "press");
        QCOMPARE(lacks(flaws(idle),
                       {"press can never get the wood that its recipe needs. (/rules/types/press/recipe/inputs)"}),
                 "");
    }

    void checkFindsALoopWhoseOnlyWayOutIsFailure() {
        QCOMPARE(
            lacks(flaws(duty(fetchWood + "'e': {'do': 'put', 'into': 'job', 'success': 'a'}", "'needs': ['thirst']")),
                  {"ends only if something goes wrong"}),
            "");
    }

    void aDeathGetsAFixFromBeforeIt() {
        const Sketch dry = Sketch("a.w")
                               .with("'rules': {'types': {'colonist': {'needs': ['thirst']}}}")
                               .object("well", "water_tank", "'stock': {'water': 99}")
                               .colonist("ada", "'needs': {'thirst': 90}")
                               .remove(600, "well");
        const Answer answer = asked(dry.scenario(), 2 * ticksPerDay, {.agent = "ada"});
        QCOMPARE(answer.status, "dead");
        QCOMPARE(lacks(answer.text(answer.fixes.at(0).change), {"undo the order of 09:00", "put a water tank back"}),
                 "");
        Value mended = dry.scenario();
        Value orders = mended["orders"];
        for (const Value& order : answer.fixes[0].orders)
            orders.push(order);
        QCOMPARE(TestRun(mended.set("orders", orders), 2 * ticksPerDay).level("ada", "health"), 100.0);
    }

    void aFixThatTakesAsMuchFromOthersIsLeftOut() {
        const auto neighbours = [](const std::string& wood) {
            const Sketch both = Sketch("ca....Tdb .........")
                                    .with("'rules': {'types': {'tree': {'stock': {'wood': " + wood + "}}}}")
                                    .object("camp", "lumber_camp", "'radius': 2")
                                    .object("depot", "lumber_camp")
                                    .villager("ada")
                                    .villager("bo")
                                    .assign("ada", "camp")
                                    .assign("bo", "depot");
            const Answer answer = asked(both.scenario(), 50, {.agent = "ada"});
            return linesOf(answer, answer.fixes);
        };
        QVERIFY2(neighbours("90000").contains("Widen") && neighbours("90000").endsWith("as a cheat"),
                 qPrintable(neighbours("90000")));
        QVERIFY(!neighbours("900").contains("Widen"));
    }

    void theHealthyExamplesReportNothingInAWeek() {
        for (const std::string name : {"bakery", "raid", "settlement", "station"})
            QCOMPARE(
                toText(
                    reported(parseJson(std::string(embeddedText("examples/" + name + ".reeve.json").value())).value(),
                             7 * ticksPerDay)
                        .problems,
                    {}),
                "No problems found.\n");
    }
};

REEVE_TEST(StoriesTest)
#include "stories_test.moc"
