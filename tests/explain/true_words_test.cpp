// Sentences that are easy to get nearly right.

#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Ada has a task with these nodes, from the one called `a`.
Sketch errand(const std::string& picture, const std::string& nodes) {
    return Sketch(picture)
        .with("'rules': {'states': {'errand': {'start': 'a', 'nodes': {" + nodes + "}}}}")
        .villager("ada")
        .queue(0, "ada", "errand", "job_normal");
}

} // namespace

class TrueWordsTest : public QObject {
    Q_OBJECT

private slots:
    void theBuildingFetchedForIsNotCountedAway() {
        const Sketch racks =
            Sketch("r.a.s")
                .with("'rules': {'types': {'rack': {'job': {'state': 'haul', 'from': 'rack', 'goods': 'wood'}}}}")
                .object("rack_a", "rack")
                .object("spare", "rack")
                .villager("ada")
                .assign("ada", "rack_a");
        QCOMPARE(lacks(whyText(racks, 50), {"spare, the only other rack, is out of wood"}), "");
    }

    void aShiftThatBeginsHasHours() {
        const Sketch early = Sketch("ca..T")
                                 .with("'clock': {'start': '07:00'}, 'rules': {'types': {'colonist': {'needs': []}}}")
                                 .object("camp", "lumber_camp")
                                 .colonist("ada")
                                 .assign("ada", "camp");
        QCOMPARE(lacks(whyText(early, ticksPerHour - 1), {"allows no work until 08:00"}), "");
        for (const Tick tick : {ticksPerHour, ticksPerHour + 1})
            QVERIFY(whyText(early, tick).find("no hour") == std::string::npos);
    }

    void aHigherPriorityIsCalledHigher() {
        const auto thirsty = [](const std::string& priority) {
            return Sketch("a.w")
                .with("'rules': {'types': {'colonist': {'needs': ['thirst']}}}")
                .object("well", "water_tank", "'stock': {'water': 9}")
                .colonist("ada", "'needs': {'thirst': 60}")
                .queue(0, "ada", "roam", priority)
                .order(0, "'do': 'set', 'agent': 'ada', 'schedule': null");
        };
        QCOMPARE(lacks(whyText(thirsty("highest"), ticksPerDay), {"died of thirst", "which has a higher priority"}),
                 "");
        QCOMPARE(lacks(whyText(thirsty("need_urgent"), ticksPerDay), {"which has as high a priority"}), "");
    }

    void theQueueAgreesWithTheHeadlineAtEveryTick() {
        const Sketch treeless = Sketch("ca...").object("camp", "lumber_camp").villager("ada").assign("ada", "camp");
        for (Tick tick = 0; tick < 8; ++tick) {
            const Answer answer = asked(treeless.scenario(), tick, {.agent = "ada", .fixes = false});
            QVERIFY(toText(answer).find("it runs now") == std::string::npos);
            QCOMPARE(answer.blocked, answer.queue.at(0).verdict == "none_exist");
        }
    }

    void aSiteThatAnotherFinishedIsNotGone() {
        const Sketch both = Sketch("bp..a")
                                .with("'rules': {'types': {'hut': {}, 'plot': {'recipe': {'ticks': 60, 'becomes': "
                                      "'hut'}}}, 'states': {'build': {'start': 'a', 'nodes': {"
                                      "'a': {'do': 'find', 'type': 'plot', 'success': 'b'}, 'b': {'do': "
                                      "'go_to_object', 'success': 'c'}, 'c': {'do': 'work', 'at': 'target'}}}}}")
                                .object("plot", "plot")
                                .villager("ada")
                                .villager("bo")
                                .queue(0, "ada", "build", "job_normal")
                                .queue(0, "bo", "build", "job_normal");
        const Tick lost = both.run(200).ticksOf(EventKind::Failed, "ada").at(0);
        QCOMPARE(lacks(whyText(both, lost + 1, "build"),
                       {"plot has become a hut", "bo finished plot first", "(/rules/types/plot/users)"}),
                 "");
    }

    void aWalkThatTimesOutIsNotTooFar() {
        const Sketch slow =
            errand("a........b",
                   "'a': {'do': 'find', 'type': 'bed', 'success': 'b'}, 'b': {'do': 'plan_route', 'success': 'c'},"
                   "'c': {'do': 'follow_route', 'give_up_after': 8}")
                .object("bed", "bed");
        const Tick failed = slow.run(100).ticksOf(EventKind::Failed, "ada").at(0);
        QCOMPARE(lacks(whyText(slow, failed + 1, "errand"), {"the walk to bed took too long"}), "");
    }

    void aWorkshopWithSomeRoomIsNotCalledFull() {
        const Sketch cramped = Sketch("pa.")
                                   .with("'rules': {'types': {'press': {'capacity': 10, 'job': {'state': 'craft'}, "
                                         "'recipe': {'outputs': {'wood': 8}, 'ticks': 5}}}}")
                                   .object("press", "press", "'stock': {'wood': 3}")
                                   .villager("ada")
                                   .assign("ada", "press");
        QCOMPARE(lacks(whyText(cramped, 100), {"no room for what a round makes, with 3 wood and a capacity of 10"}),
                 "");
    }

    void aJobThatWasStoppedDidNotEndByALaterRemoval() {
        const Sketch stopped = Sketch("ca..T")
                                   .object("camp", "lumber_camp")
                                   .villager("ada")
                                   .assign("ada", "camp")
                                   .order(100, "'do': 'stop', 'agent': 'ada'")
                                   .remove(300, "camp");
        QCOMPARE(lacks(whyText(stopped, 400), {"At 08:10 ada was taken off the job at camp. (order 1)"}), "");
    }

    void aRemovedWorkshopIsBlamedOnlyIfItWouldHaveSupplied() {
        Sketch site = Sketch("pa.c..T ...b...")
                          .with("'rules': {'types': {'press': {'job': {'state': 'craft'}, 'recipe': {'inputs': "
                                "{'wood': 1}, 'outputs': {'gold': 1}, 'ticks': 5}}}}")
                          .object("press", "press")
                          .object("camp", "lumber_camp")
                          .villager("ada")
                          .villager("bo")
                          .remove(20, "camp")
                          .assign("ada", "press");
        QVERIFY(whyText(site, 900).find("camp was removed") == std::string::npos);
        QCOMPARE(lacks(whyText(site.assign("bo", "camp"), 900), {"At 08:02 camp was removed. (order 0)"}), "");
    }

    void aTreePlantedInAWallClosesNothing() {
        const Sketch walled =
            Sketch("ca.#.S").object("camp", "stone_camp").villager("ada").assign("ada", "camp").paint(100, {3, 0}, 'T');
        QVERIFY(whyText(walled, 300).find("(order") == std::string::npos);
    }
};

REEVE_TEST(TrueWordsTest)
#include "true_words_test.moc"
