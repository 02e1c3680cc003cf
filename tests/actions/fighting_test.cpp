#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using test::scene;
using test::TestRun;

namespace {

constexpr const char* fighters = R"(
  'rules': {'types': {
    'archer': {'extends': 'soldier', 'range': 4, 'damage': 25},
    'veteran': {'extends': 'soldier', 'recovery': 0},
    'dummy': {'extends': 'raider', 'recovery': 0, 'triggers': {'attack': null, 'roam': null}},
    'stoic': {'extends': 'villager', 'triggers': {'flee': null}}}},
)";

/// `us` stands at `a`, and `them` at `b`.
Value meeting(const std::string& picture, const std::string& us, const std::string& them,
              const std::string& more = {}) {
    return scene(picture, fighters + ("'agents': [{'id': 'us', 'at': '@a', 'type': '" + us) +
                              "'}, {'id': 'them', 'at': '@b', 'type': '" + them + "'}]," + more);
}

Pos placeOf(const TestRun& run, const std::string& id) {
    return run.sim().body(run.agent(id)).at;
}

} // namespace

class FightingTest : public QObject {
    Q_OBJECT

private slots:
    void aDuelGoesByDamageAndFileOrder() {
        // A blow is 1 to aim and 10 to strike. The ninth of 12 kills, just before the raider's ninth of 8.
        const TestRun run(meeting("ab", "veteran", "raider"), 200);
        QCOMPARE(run.ticksOf(EventKind::Death, "them"), std::vector<Tick>{1 + 9 * 11});
        QCOMPARE(run.level("us", "health"), 100.0 - 8 * 8);
        QVERIFY(run.endings("us").starts_with("fight:success"));
    }

    void anArcherClosesOnlyToItsRange() {
        const TestRun run(meeting("a......b", "archer", "dummy"), 200);
        QCOMPARE(placeOf(run, "us"), Pos(3, 0));
        QCOMPARE(run.ticksOf(EventKind::Hit, "us").size(), 4U);
        QCOMPARE(run.status("them"), "dead dead");
    }

    void anArcherShootsAcrossWater() {
        QCOMPARE(TestRun(meeting("a~~b", "archer", "dummy"), 200).ticksOf(EventKind::Death),
                 std::vector<Tick>{1 + 4 * 11});
        QCOMPARE(TestRun(meeting("a~~b", "soldier", "dummy"), 30).status("us"), "idle unreachable");
    }

    void nobodySeesThroughADoorOrBeyondSight() {
        QCOMPARE(TestRun(meeting("a+b", "soldier", "dummy"), 100).statesStarted("us"), "");
        QCOMPARE(TestRun(meeting("a.......b", "soldier", "dummy"), 100).statesStarted("us"), "");
    }

    void aChaseFollowsAMovingEnemy() {
        const TestRun run(meeting("a.....b ....... .......", "soldier", "dummy",
                                  "'orders': [{'tick': 10, 'do': 'move', 'id': 'them', 'to': [6, 2]}]"),
                          200);
        QCOMPARE(run.status("them"), "dead dead");
    }

    void aSoldierPatrolsEngagesRetreatsAndResumes() {
        TestRun run(scene("pa........", fighters + std::string(R"(
            'objects': [{'id': 'post', 'type': 'guard_post', 'at': '@p', 'route': [[2, 0], [6, 0]]}],
            'agents': [{'id': 'us', 'type': 'soldier', 'at': '@a'}],
            'orders': [{'do': 'assign', 'agent': 'us', 'to': 'post'},
                       {'tick': 100, 'do': 'place', 'agent': {'id': 'them', 'type': 'dummy', 'at': [9, 0]}},
                       {'tick': 160, 'do': 'set', 'agent': 'us', 'health': 20}])")));
        // 1 + 1 + 6 to the first waypoint, 10 there, and 1 + 21 to the second.
        QCOMPARE(placeOf(run.to(8), "us"), Pos(2, 0));
        QCOMPARE(placeOf(run.to(40), "us"), Pos(6, 0));
        QCOMPARE(placeOf(run.to(700), "us"), Pos(1, 0));
        // From 20 to 80 at 60 an hour takes 600 ticks.
        QVERIFY2(run.to(1000).endings("us").find("retreat:success@760") != std::string::npos,
                 run.endings("us").c_str());
        QCOMPARE(run.statesStarted("us"), "patrol fight retreat patrol fight patrol");
        QCOMPARE(run.status("them"), "dead dead");
    }

    void aPostWithNoRouteSaysSo() {
        const TestRun run(scene("pa", R"('objects': [{'id': 'post', 'type': 'guard_post', 'at': '@p'}],
            'agents': [{'id': 'us', 'type': 'soldier', 'at': '@a'}],
            'orders': [{'do': 'assign', 'agent': 'us', 'to': 'post'}])"),
                          20);
        QCOMPARE(run.status("us"), "idle no_route");
    }

    void aRaiderRoamsUntilItSeesSomeone() {
        const TestRun run(meeting("b...................a", "stoic", "raider"), 6000);
        QVERIFY(run.statesStarted("them").starts_with("roam fight"));
        QCOMPARE(run.status("us"), "dead dead");
        // 100 health, and what little came back, at 8 a blow.
        QCOMPARE(run.ticksOf(EventKind::Hit, "them").size(), 13U);
    }

    void fleeingIsOnlyATrigger() {
        const TestRun run(meeting("b.a......", "villager", "dummy"), 50);
        QCOMPARE(placeOf(run, "us"), Pos(5, 0));
        QCOMPARE(run.status("us"), "idle scared");
        QCOMPARE(placeOf(TestRun(meeting("b.a......", "stoic", "dummy"), 50), "us"), Pos(2, 0));
    }

    void aTriggerStartsAtOnceOrQueues() {
        const auto with = [](const std::string& verb) {
            return scene("ca..T", R"('rules': {
                'states': {'pray': {'start': 'kneel', 'nodes': {'kneel': {'do': 'wait', 'ticks': 20}}}},
                'types': {'villager': {'triggers': {'bell': {'when': 'clock == 08:05', 'every': 1, ')" +
                                      verb + R"(': 'pray'}}}}},
                'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}],
                'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],
                'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}])");
        };
        QCOMPARE(TestRun(with("start"), 200).endings("ada"), "gather:interrupt@50 pray:success@70");
        // The first load is in at 1 + 1 + 11 + 120 + 12.
        QCOMPARE(TestRun(with("queue"), 200).endings("ada"), "gather:yield@145 pray:success@165");
    }
};

REEVE_TEST(FightingTest)
#include "fighting_test.moc"
