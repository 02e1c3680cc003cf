#include "tests/behavior/sketch.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

/// Ada runs the state `it`, with these nodes, from `first`.
Sketch running(const std::string& nodes, const std::string& picture = "a", const std::string& otherStates = {}) {
    return Sketch(picture)
        .with("'rules': {'states': {'it': {'start': 'first', 'variables': {'laps': 0}, 'nodes': {" + nodes + "}}," +
              otherStates + "}}")
        .villager("ada")
        .queue(0, "ada", "it", "lowest");
}

bool isClaimed(const TestRun& run, const std::string& id) {
    return !run.sim().object(run.sim().find(id).object()).claims.empty();
}

} // namespace

class StatesTest : public QObject {
    Q_OBJECT

private slots:
    void withNoEdgeAStateEndsWithItsNodesResult() {
        QCOMPARE(running("'first': {'do': 'wait', 'ticks': 5, 'fail': 'first'}").run(20).endings("ada"),
                 "it:success@6");
        QCOMPARE(running("'first': {'do': 'find', 'type': 'bed', 'success': 'first'}").run(20).endings("ada"),
                 "it:fail@2");
    }

    void theFirstEdgeWhoseGuardHoldsIsTaken() {
        const TestRun run = running(R"('first': {'do': 'wait', 'ticks': 1, 'success': [
                                      {'if': 'laps < 2', 'to': 'first', 'add': {'laps': 1}}, {'if': 'laps < 9', 'to': 'last'}, 'first']},
                                   'last': {'do': 'wait', 'ticks': 1})")
                                .run(20);
        QCOMPARE(run.nodesEntered("ada", 9), "first first first last");
    }

    void anEdgeCanEndTheStateWithTheOtherResult() {
        QCOMPARE(running("'first': {'do': 'find', 'type': 'bed', 'fail': {'end': 'success'}}").run(20).endings("ada"),
                 "it:success@2");
        QCOMPARE(running("'first': {'do': 'wait', 'ticks': 1, 'success': {'end': 'fail'}}").run(20).status("ada"),
                 "idle gave_up");
    }

    void nestingTakesNoTimeAndPassesTheResultUp() {
        const TestRun run =
            running("'first': {'do': 'middle', 'fail': 'after'}, 'after': {'do': 'wait', 'ticks': 5}", "a", R"(
            'middle': {'start': 'n', 'nodes': {'n': {'do': 'inner'}}},
            'inner': {'start': 'n', 'nodes': {'n': {'do': 'find', 'type': 'bed'}}})")
                .run(20);
        QCOMPARE(timesOf(run, EventKind::Enter), "1 1 1 2");
        QCOMPARE(run.endings("ada"), "it:success@7");
    }

    void aStateCanQueueAnother() {
        const TestRun run = running("'first': {'do': 'queue_state', 'state': 'later', 'priority': 'highest'}", "a",
                                    "'later': {'start': 'n', 'nodes': {'n': {'do': 'wait', 'ticks': 5}}}")
                                .run(20);
        QCOMPARE(run.endings("ada"), "it:success@2 later:success@7");
    }

    void aClaimLastsUntilItsVariableGetsSomethingElse() {
        TestRun run = running(R"('first': {'do': 'find', 'type': 'bed', 'success': 'again'},
                             'again': {'do': 'find', 'type': 'bed', 'success': 'other'},
                             'other': {'do': 'find', 'type': 'chair', 'success': 'stay'},
                             'stay': {'do': 'wait', 'ticks': 10})",
                              "bac")
                          .object("bed", "bed")
                          .object("chair", "chair")
                          .run(2);
        QVERIFY(isClaimed(run, "bed"));
        QVERIFY(!isClaimed(run.to(3), "bed") && isClaimed(run, "chair"));
        // Her own claim did not stand in her way.
        QCOMPARE(run.to(14).endings("ada"), "it:success@14");
        QVERIFY(!isClaimed(run, "chair"));
    }

    void aNestedStatesClaimEndsWithIt() {
        TestRun run = running("'first': {'do': 'inner', 'success': 'stay'}, 'stay': {'do': 'wait', 'ticks': 10}", "ba",
                              "'inner': {'start': 'n', 'nodes': {'n': {'do': 'find', 'type': 'bed'}}}")
                          .object("bed", "bed")
                          .run(1);
        QVERIFY(isClaimed(run, "bed"));
        QVERIFY(!isClaimed(run.to(2), "bed"));
    }

    void anHourWithoutProgressIsStuck() {
        TestRun run = running("'first': {'do': 'wait', 'ticks': 7, 'success': 'first'}").run(600);
        QCOMPARE(run.status("ada"), "busy");
        QCOMPARE(run.to(601).status("ada"), "stuck looping");
    }

    void aStuckAgentsReasonIsItsLastFailureUntilItWalksAgain() {
        TestRun run = running(R"('first': {'do': 'find', 'type': 'bed', 'success': 'go', 'fail': 'pause'},
                             'pause': {'do': 'wait', 'ticks': 10, 'success': 'first'},
                             'go': {'do': 'go_to_object'})",
                              "a#.....b")
                          .object("bed", "bed")
                          .paint(700, {1, 0}, '.')
                          .run(700);
        QCOMPARE(run.status("ada"), "stuck unreachable");
        QCOMPARE(run.to(720).status("ada"), "busy");
    }

    void aLoopThatOnlySearchesIsStuckToo() {
        QCOMPARE(running("'first': {'do': 'find', 'type': 'bed', 'fail': 'first'}").run(601).status("ada"),
                 "stuck none_exist");
    }

    void oneLongActionIsNotStuck() {
        const TestRun run = running("'first': {'do': 'wait', 'ticks': 5000}").run(6000);
        QCOMPARE(timesOf(run, EventKind::Stuck), "");
        QCOMPARE(run.endings("ada"), "it:success@5001");
    }

    void aLongWalkIsNotStuck() {
        const TestRun run =
            running("'first': {'do': 'find', 'type': 'bed', 'success': 'go'}, 'go': {'do': 'go_to_object'}",
                    "a" + std::string(200, '.') + "b")
                .object("bed", "bed")
                .run(1100);
        QCOMPARE(timesOf(run, EventKind::Stuck), "");
        QCOMPARE(run.endings("ada"), "it:success@1003");
    }
};

REEVE_TEST(StatesTest)
#include "states_test.moc"
