// Who is said to make, take or hold up what. The auditor checks figures and times, and cannot judge these.

#include "core/check/check.h"
#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// The heading of the problem that this one is an effect of.
std::string rootOf(const Report& report, const std::string& heading) {
    for (const Problem& problem : report.problems)
        if (problem.heading(report.voice()) == heading)
            return problem.causedBy ? report.problems[*problem.causedBy].heading(report.voice()) : "none";
    return "not listed in " + toText(report.problems, report.voice());
}

/// Ada's forge needs wood and stone. A stockpile, which only collects crates, stands beside the camps.
Sketch forge(const std::string& inStockpile) {
    return Sketch("fa.y.c.q.T ..........")
        .with("'rules': {'types': {'forge': {'job': {'state': 'craft'},"
              "  'recipe': {'inputs': {'wood': 1, 'stone': 1}, 'outputs': {'gold': 1}, 'ticks': 5}}}}")
        .object("forge", "forge")
        .object("yard", "stockpile", "'stock': {" + inStockpile + "}")
        .object("camp", "lumber_camp")
        .object("quarry", "stone_camp")
        .villager("ada")
        .assign("ada", "forge");
}

const std::string waitForGood =
    "{'loops': true, 'start': 'a', 'nodes': {'a': {'do': 'wait', 'ticks': 9, 'success': 'a'}}}";

} // namespace

class TrueRolesTest : public QObject {
    Q_OBJECT

private slots:
    void onlyAJobThatFetchesFromAStoreIsSaidToTakeFromIt() {
        const auto fullCamp = [](const std::string& state) {
            return whyText(
                Sketch("caT.pb")
                    .with("'rules': {'types': {'post': {'job': {'state': '" + state +
                          "'}}}, 'states': {'watch': " + waitForGood +
                          ","
                          "'collect': {'start': 'a', 'nodes': {'b': {'do': 'take'},"
                          "  'a': {'do': 'find', 'type': 'stone_camp', 'holding': 'wood', 'success': 'b'}}}}}")
                    .object("camp", "lumber_camp", "'capacity': 5, 'stock': {'wood': 5}")
                    .object("post", "post")
                    .villager("ada")
                    .assign("ada", "camp"),
                50);
        };
        QCOMPARE(lacks(fullCamp("haul"), {"Work at post takes goods from camp"}), "");
        for (const char* state : {"watch", "collect"})
            QCOMPARE(lacks(fullCamp(state), {"No job takes away what camp holds"}), "");
    }

    void eachGoodComesFromWhatMakesIt() {
        const std::string text = whyText(forge("'wood': 1, 'stone': 1"), 900);
        QCOMPARE(lacks(text, {"The wood comes from work at camp", "The stone comes from work at quarry"}), "");
        QVERIFY2(text.find("work at yard") == std::string::npos, text.c_str());
        const ScenarioPtr scenario = loaded(forge("").scenario());
        QCOMPARE(lacks(toText(check(*scenario), {scenario->clock}), {"The wood would come from camp"}), "");
    }

    void aStoreDoesNotRunOutBecauseItWasFull() {
        // The cook stops for the night beside a full pot, and Ada then eats all of it.
        const Sketch pot = Sketch("kc.a ....")
                               .with("'schedules': {'short': [{'from': '08:00', 'to': '11:00', 'allow': ['work']}]},"
                                     "'rules': {'types': {'colonist': {'needs': ['hunger'], 'schedule': null},"
                                     "'kitchen': {'tags': 'food_store', 'capacity': 1, 'job': {'state': 'craft'}, "
                                     "'recipe': {'outputs': {'food': 1}, 'ticks': 5}}},"
                                     "'needs': {'hunger': {'thresholds': [{'at': 50, 'priority': 'need_normal'}]}}}")
                               .object("kitchen", "kitchen")
                               .villager("cal", "'schedule': 'short'")
                               .colonist("ada")
                               .assign("cal", "kitchen")
                               .order(1810, "'do': 'set', 'agent': 'ada', 'needs': {'hunger': 45}")
                               .order(2100, "'do': 'set', 'agent': 'ada', 'needs': {'hunger': 45}");
        const Report report = reported(pot.scenario(), 6000);
        QCOMPARE(rootOf(report, "No room in kitchen"), "none");
        QCOMPARE(rootOf(report, "No food for \"eat\""), "none");
        QVERIFY(whyText(pot, 2400).find("was full") == std::string::npos);
    }

    void aPriorityIsNotDatedBeforeItWasReached() {
        // Sleep is queued at once, and goes before the job only when energy has fallen further.
        const Sketch tired = Sketch("pa.b")
                                 .with("'rules': {'types': {'post': {'job': {'state': 'roam'}}, 'colonist': {'needs': "
                                       "['energy'], 'schedule': null}},"
                                       "'needs': {'energy': {'rate': -10, 'thresholds': [{'at': 90, 'priority': "
                                       "'want_normal'}, {'at': 60, 'priority': 'need_normal'}]}}}")
                                 .object("post", "post")
                                 .object("bed", "bed")
                                 .colonist("ada", "'needs': {'energy': 80}")
                                 .assign("ada", "post");
        QCOMPARE(
            lacks(whyText(tired, 1500, "roam"),
                  {"At 08:00 ada's energy called for \"sleep\". At 60 and below it has the priority \"need normal\""}),
            "");
    }

    void oneJobThatGoesBeforeAnotherIsNamedByItsBuilding() {
        const Sketch mills =
            Sketch("mc.n.ap .......")
                .with("'rules': {'types': {'post': {'job': {'state': 'haul', 'goods': 'wheat'}},"
                      "'mill': {'job': {'state': 'craft'}, 'recipe': {'outputs': {'gold': 1}, 'ticks': 50}},"
                      "'nursery': {'extends': 'mill', 'recipe': {'outputs': {'wheat': 1}, 'ticks': 50}}}}")
                .object("mill", "mill")
                .object("nursery", "nursery")
                .object("post", "post")
                .villager("cy")
                .villager("ada")
                .assign("ada", "post")
                .assign("cy", "mill")
                .order(0, "'do': 'assign', 'agent': 'cy', 'to': 'nursery', 'add': true");
        QCOMPARE(lacks(whyText(mills, 900), {"kept from it by \"craft\" at mill", "goes before \"craft\" at nursery"}),
                 "");
    }

    void deathsOfOneHourAreToldApartByTheirCauses() {
        // Cy never pauses, so fetches no water and drinks none. Ada waits for the water.
        const Sketch dry = Sketch("tc.a ....")
                               .with("'rules': {'states': {'watch': " + waitForGood +
                                     "}, 'types': {'colonist': {'needs': ['thirst'], 'schedule': null},"
                                     "'water_tank': {'job': {'state': 'watch', 'goods': 'water'}}}}")
                               .object("tank", "water_tank")
                               .colonist("cy", "'needs': {'thirst': 80}")
                               .colonist("ada", "'needs': {'thirst': 80}")
                               .assign("cy", "tank");
        const Report report = reported(dry.scenario(), 3 * ticksPerDay);
        QCOMPARE(rootOf(report, "Death of cy"), "No turn for \"drink\"");
        QCOMPARE(rootOf(report, "Death of ada"), "No water for \"drink\"");
    }

    void aNeedThatATriggerServesIsTracedThroughIt() {
        const auto diver = [](const std::string& category, const std::string& needKeys = {}) {
            return Sketch("a.r")
                .with("'rules': {'needs': {'air': {'rate': -50, 'at_zero': {'harm': 100}" + needKeys +
                      "}},"
                      "'states': {'refill': {'start': 'a', 'nodes': {'a': {'do': 'find', 'type': 'pantry', 'holding': "
                      "'food', 'success': 'b'},"
                      "  'b': {'do': 'change_need', 'need': 'air', 'uses': 'food', 'at': 'target'}}}},"
                      "'types': {'colonist': {'needs': ['air'], 'triggers': {'alarm': "
                      "  {'when': 'air < 30', 'queue': 'refill', 'priority': 'need_urgent', 'category': '" +
                      category + "'}}}}}")
                .object("rack", "pantry", category == "any" ? "" : "'stock': {'food': 9}")
                .colonist("ada");
        };
        QCOMPARE(lacks(whyText(diver("any"), 3000), {"\"refill\" had been queued for", "rack has held no food"}), "");
        QCOMPARE(lacks(whyText(diver("sleep"), 3000), {"\"alarm\" calls for \"refill\" only in the hours for sleep"}),
                 "");
        QCOMPARE(
            lacks(whyText(diver("work", ", 'low': {'below': 40, 'until': 60, 'replaces': 'work', 'with': 'free_time'}"),
                          1000, "refill"),
                  {"it counts as work, which low air rules out"}),
            "");
    }

    void aStateThatEndsIsNotSaidToHaveARingOfEdges() {
        const Sketch idler =
            Sketch("a.p")
                .with("'rules': {'types': {'post': {'job': {'state': 'duty'}}}, 'states': {'duty': {'start': 'a', "
                      "'nodes': {"
                      "'a': {'do': 'wait', 'ticks': 9, 'success': 'b'}, 'b': {'do': 'wait', 'ticks': 9}}}}}")
                .object("post", "post")
                .villager("ada")
                .assign("ada", "post");
        QCOMPARE(lacks(told(idler, 3000), {"\"duty\" ends after the step \"b\", and is started again"}), "");
    }

    void goodsThatCannotJoinALoadAreNotSaidToBeOut() {
        const Sketch laden =
            Sketch("pa.s")
                .with("'rules': {'types': {'post': {'job': {'state': 'fetch'}}},"
                      "'states': {'fetch': {'start': 'a', 'nodes': {'b': {'do': 'take'},"
                      "  'a': {'do': 'find', 'type': 'shelf', 'holding': 'wood', 'for_job': true, 'success': 'b'}}}}}")
                .object("shelf", "shelf", "'stock': {'wood': 5}")
                .villager("ada", "'carrying': {'stone': 2}")
                .object("post", "post")
                .assign("ada", "post");
        QCOMPARE(lacks(whyText(laden, 50), {"ada has 2 stone in hand, and cannot pick up wood as well"}), "");
    }

    void anEmptiedCrateOfOtherGoodsIsNoCause() {
        const Sketch cleared = Sketch("ma.c.yb")
                                   .with("'rules': {'types': {'mill': {'job': {'state': 'craft'}, 'recipe': {'inputs': "
                                         "{'wheat': 1}, 'outputs': {'food': 1}, 'ticks': 5}}}}")
                                   .object("mill", "mill")
                                   .object("crate", "crate", "'stock': {'stone': 2}")
                                   .object("yard", "stockpile", "'stock': {'wheat': 1}")
                                   .villager("ada")
                                   .villager("bo")
                                   .assign("ada", "mill")
                                   .assign("bo", "yard");
        const std::string text = whyText(cleared, 900);
        QCOMPARE(lacks(text, {"took the last wheat from yard"}), "");
        QVERIFY2(text.find("emptied crate") == std::string::npos, text.c_str());
    }

    void twoWalksAreNoRound() {
        const Sketch slow =
            Sketch("pa..s")
                .with(
                    "'rules': {'types': {'post': {'job': {'state': 'duty'}}}, 'states': {'duty': {'start': 'a', "
                    "'nodes': {"
                    "'a': {'do': 'find', 'type': 'shelf', 'success': 'b'}, 'b': {'do': 'go_to_object', 'success': 'c'},"
                    "'c': {'do': 'go_to_object', 'target': 'job', 'success': 'toil'}, 'toil': {'do': 'wait', 'ticks': "
                    "2000, 'pause': 'after'}}}}}")
                .object("post", "post")
                .object("shelf", "shelf")
                .villager("ada")
                .assign("ada", "post")
                .queue(1, "ada", "roam", "job_urgent");
        QCOMPARE(lacks(whyText(slow, 500, "roam"), {"began the step \"toil\""}), "");
    }

    void aFreeBedBehindAWallIsNamed() {
        const Sketch beds =
            Sketch("bca#d ...#.")
                .with("'clock': {'start': '22:00'}, 'rules': {'types': {'colonist': {'needs': ['energy']}}}")
                .object("bed", "bed")
                .object("den", "bed")
                .colonist("cy", "'needs': {'energy': 20}")
                .colonist("ada", "'needs': {'energy': 20}");
        QCOMPARE(lacks(whyText(beds, 300), {"den is free, but there is no way to it", "the wall at (3, "}), "");
    }

    void whatATriggerStartsIsTheRivalOfADroppedState() {
        const Sketch fidget =
            Sketch("ca......T")
                .with("'rules': {'states': {'stretch': {'start': 'a', 'nodes': {'a': {'do': 'wait', 'ticks': 9}}}},"
                      "'types': {'villager': {'triggers': {'itch': {'when': 'load > 0', 'start': 'stretch', "
                      "'priority': 'job_urgent'}}}}}")
                .object("camp", "lumber_camp")
                .villager("ada")
                .assign("ada", "camp");
        QCOMPARE(lacks(told(fidget, 3000), {"dropping it for \"stretch\"", "The trigger \"itch\""}), "");
    }
};

REEVE_TEST(TrueRolesTest)
#include "true_roles_test.moc"
