#include "tests/behavior/sketch.h"
#include "tests/explain/asking.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

Tick at(int hour, int startHour = 8) {
    return (hour - startHour) * ticksPerHour;
}

QString usersOf(const Answer& answer) {
    QStringList users;
    for (const Usage& each : answer.agents)
        users << QString::fromStdString(each.agent + ':' + each.verdict);
    return users.join(' ');
}

/// What went wrong when each fix was appended to the file and run from the start.
std::string flawsOf(const Value& scenario, const Answer& answer) {
    std::string flaws = answer.fixes.empty() ? "there is no fix" : "";
    for (const Fix& fix : answer.fixes)
        flaws += replayFlaw(scenario, answer, fix);
    return flaws;
}

/// Ada's only chair goes at 09:00, and her morale, from 30, falls below 25 at 10:30.
Value chairless() {
    return Sketch("ca..T s....")
        .with(R"('rules': {'types': {'colonist': {'needs': ['morale']}, 'tree': {'stock': {'wood': 5000}}}})")
        .object("camp", "lumber_camp")
        .object("seat", "chair")
        .colonist("ada", "'needs': {'morale': 30}")
        .assign("ada", "camp")
        .remove(at(9), "seat")
        .scenario();
}

/// From 16:00. Jo mills until her shift ends at 18:00, and ada bakes until the flour is gone.
Value bakery() {
    return Sketch("m.j..a.o s..b....")
        .with(R"('clock': {'start': '16:00'}, 'rules': {'goods': {'flour': {}, 'bread': {}}, 'types': {
            'mill': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'wheat': 1}, 'outputs': {'flour': 1}, 'ticks': 30}},
            'oven': {'job': {'state': 'craft'}, 'recipe': {'inputs': {'flour': 1}, 'outputs': {'bread': 1}, 'ticks': 30}},
            'colonist': {'needs': ['energy']}}})")
        .object("mill", "mill")
        .object("oven", "oven")
        .object("silo", "shelf", "'stock': {'wheat': 500}")
        .object("bed", "bed")
        .colonist("jo", "'needs': {'energy': 40}")
        .villager("ada")
        .assign("jo", "mill")
        .assign("ada", "oven")
        .scenario();
}

/// Thirst falls from 60 to 0 by 18:00, and health from 100 to 0 by 04:00.
Value endlessRounds() {
    return Sketch("pa...w ......")
        .with(R"('rules': {'types': {'colonist': {'needs': ['thirst']}, 'post': {'job': {'state': 'rounds'}}},
            'states': {'rounds': {'loops': true, 'start': 'next', 'nodes': {
                'next': {'do': 'find_tile', 'pick': 'waypoint', 'success': 'walk'},
                'walk': {'do': 'go_to_object', 'success': 'next'}}}}})")
        .object("post", "post", "'route': [[1, 1], [4, 1]]")
        .object("well", "water_tank", "'stock': {'water': 9}")
        .colonist("ada", "'needs': {'thirst': 60}")
        .assign("ada", "post")
        .scenario();
}

Value village() {
    return Sketch("ca..T bdg.s h....")
        .object("camp", "lumber_camp")
        .object("hut", "lumber_camp")
        .object("seat", "chair")
        .villager("ada")
        .villager("bo")
        .colonist("dee")
        .colonist("gus")
        .assign("ada", "camp")
        .scenario();
}

} // namespace

class WhyTest : public QObject {
    Q_OBJECT

private slots:
    void lowMoraleLeadsBackToTheChair() {
        const Answer answer = asked(chairless(), at(14), {.agent = "ada", .state = "gather"});
        QCOMPARE(answer.verdict, "low_morale");
        QCOMPARE(linesOf(answer, answer.causes),
                 "At 10:30 ada's morale fell below 25.\n"
                 "ada cannot relax: there is no chair on the map. At 09:00 seat was removed.");
        QCOMPARE(answer.causes[1].order, 1);
        QVERIFY(answer.also.empty());
        QCOMPARE(linesOf(answer, answer.fixes),
                 "Undo the order of 09:00: put a chair back at (0, 1)\nRaise ada's morale to 40, as a cheat");
        QCOMPARE(flawsOf(chairless(), answer), "");

        const Answer status = asked(chairless(), at(14), {.agent = "ada"});
        QCOMPARE(status.reason, "none_exist");
        QCOMPARE(linesOf(status, status.also),
                 "\"gather\" at camp is held up too: morale is low, at 18, and there is no work "
                 "until it is back at 40.");
    }

    void theOvenHasNoFlourBecauseTheMillerSleeps() {
        const Answer answer = asked(bakery(), at(23, 16), {.agent = "ada"});
        QVERIFY2(headlineOf(answer).ends_with(": there is no flour to fetch."), headlineOf(answer).c_str());
        QCOMPARE(answer.causes.size(), 2U);
        QVERIFY(answer.text(answer.causes[0].whole()).ends_with("ada took the last flour from mill."));
        QCOMPARE(answer.text(answer.causes[1].whole()),
                 "The flour comes from work at mill, but jo is off shift for too long: in a trial with no schedule, "
                 "there was less than half of this waiting. At 18:00 jo's hours for work ended.");
        QCOMPARE(answer.text(answer.fixes.at(0).change), "Take jo off the schedule");
        QCOMPARE(flawsOf(bakery(), answer), "");
    }

    void ofFourWallsOnlyTheOneThatClosedTheRouteIsNamed() {
        const Value walls = Sketch("....#... ca...... ....#..T ....#...")
                                .with("'rules': {'types': {'tree': {'stock': {'wood': 5000}}}}")
                                .object("camp", "lumber_camp")
                                .villager("ada")
                                .assign("ada", "camp")
                                .paint(300, {0, 3}, '#')
                                .paint(500, {7, 0}, '#')
                                .paint(720, {4, 1}, '#')
                                .paint(900, {2, 3}, '#')
                                .scenario();
        const Answer answer = asked(walls, at(10), {.agent = "ada"});
        QCOMPARE(answer.reason, "unreachable");
        QCOMPARE(linesOf(answer, answer.causes), "At 09:12 a wall was built at (4, 1), which cut the only route.");
        QCOMPARE(answer.text(answer.fixes.at(0).change), "Undo the order of 09:12: restore the ground at (4, 1)");
        QCOMPARE(answer.text(answer.fixes[0].proof),
                 "ada is back at work 0.3 s later, and is not blocked again in the 24 h tried.");
        QCOMPARE(flawsOf(walls, answer), "");
    }

    void everyBlockerIsListedAndOneFixClearsThemAll() {
        const Value evening = Sketch("ca..#...T ....#....")
                                  .with("'clock': {'start': '19:00'}, 'rules': {'types': {'colonist': {'needs': []}}}")
                                  .object("camp", "lumber_camp", "'radius': 3")
                                  .colonist("ada")
                                  .assign("ada", "camp")
                                  .scenario();
        const Answer answer = asked(evening, at(20, 19), {.agent = "ada"});
        QCOMPARE(answer.reason, "off_schedule");
        QCOMPARE(answer.until, at(24 + 8, 19));
        QCOMPARE(linesOf(answer, answer.causes), "From the start, ada has been outside the hours for work.");
        QCOMPARE(linesOf(answer, answer.also),
                 "Even then, there is no tree within 3 tiles of camp; the nearest is 8 tiles away.\n"
                 "Beyond that, there is no way to the only tree.");
        QCOMPARE(linesOf(answer, answer.fixes),
                 "Widen camp's radius to 8, then put a door at (4, 0)\nAdd a tree at (2, 0), as a cheat");
        QCOMPARE(flawsOf(evening, answer), "");
    }

    void whatIsNearlyRightIsSaid() {
        const Value hungry =
            Sketch("pa... s....")
                .with("'rules': {'goods': {'bread': {}}, 'types': {'colonist': {'needs': ['hunger']}}}")
                .object("pantry", "pantry", "'stock': {'bread': 9}")
                .object("shelf", "shelf", "'stock': {'food': 3}")
                .colonist("ada", "'needs': {'hunger': 20}")
                .scenario();
        const Answer answer = asked(hungry, at(9), {.agent = "ada"});
        const QString nearMisses = "From the start, pantry has held no food.\n"
                                   "pantry holds 9 bread, which is not tagged as food.\n"
                                   "shelf holds 3 food, but a shelf is not a food store.";
        QCOMPARE(linesOf(answer, answer.causes), nearMisses);
        QCOMPARE(answer.causes[1].where, "/rules/goods/bread/tags");
        QCOMPARE(flawsOf(hungry, answer), "");

        // She dies on day 1, and is asked about on day 2.
        const Answer dead = asked(hungry, at(24 + 9), {.agent = "ada"});
        QCOMPARE(linesOf(dead, dead.causes), "At 13:00 on day 1 ada's hunger reached 0.\n" + nearMisses);
    }

    void aPostMortemNamesWhatTheNeedWaitedBehind() {
        const Answer answer = asked(endlessRounds(), at(24 + 9), {.agent = "ada"});
        QCOMPARE(
            headlineOf(answer),
            R"(ada died of thirst at 04:00: "drink" had been queued for 20 h, but waited behind "rounds" at post, which has no pause point.)");
        QCOMPARE(linesOf(answer, answer.causes), "At 18:00 on day 1 ada's thirst reached 0.\n\"rounds\" has no pause "
                                                 "point, so the queue must wait until it ends.");
        QCOMPARE(answer.causes[1].where, "/rules/states/rounds");
    }

    void oneWhoIsWalledInWithoutAirIsLetOut() {
        const Value trap = Sketch("#####.. #.a.+.. #####..")
                               .villager("ada")
                               .paint(100, {4, 1}, '#')
                               .order(200, "'do': 'air', 'at': [2, 1], 'on': false")
                               .scenario();
        const Answer alive = asked(trap, 400, {.agent = "ada"});
        QCOMPARE(linesOf(alive, alive.causes), "At 08:20 the air was let out of the room at (2, 1).\n"
                                               "At 08:10 a wall was built at (4, 1), which closed a way out.");
        QCOMPARE(flawsOf(trap, alive), "");
        QCOMPARE(headlineOf(asked(trap, 2000, {.agent = "ada"})),
                 "ada died of lack of air at 10:00: there was no way out to a safe tile.");
    }

    void whyNotAState() {
        const auto whyNot = [](const char* state) { return asked(village(), 100, {.agent = "dee", .state = state}); };
        QCOMPARE(whyNot("eat").verdict, "not_queued");
        QCOMPARE(headlineOf(whyNot("eat")),
                 R"(dee is not doing "eat": hunger is at 99.3, and calls for it only at 75, )"
                 "which it will reach at 14:15.");
        const Answer gather = whyNot("gather");
        QCOMPARE(linesOf(gather, gather.fixes), "Assign dee to camp\nAssign dee to hut");
        const Answer haul = whyNot("haul");
        QCOMPARE(haul.text(haul.noFix), "No fix was found: no building on the map has such a job.");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, whyNot("juggle"));

        const Answer waiting = asked(endlessRounds(), at(17), {.agent = "ada", .state = "drink"});
        QCOMPARE(waiting.verdict, "waiting_for_current");
        QCOMPARE(headlineOf(waiting),
                 R"(ada is not doing "drink": it goes next, but "rounds" at post has no pause point )"
                 "and must end first.");
    }

    void whyNobodyUsesAnObject() {
        QCOMPARE(toText(asked(village(), 100, {.object = "camp"})), "camp is in use, by ada.\n"
                                                                    "  ada: using it now, for \"gather\"\n"
                                                                    "  bo, dee and gus: not assigned to it\n");
        QCOMPARE(headlineOf(asked(village(), 100, {.object = "hut"})), "Nobody uses hut: no agent is assigned to it.");
        QCOMPARE(usersOf(asked(village(), 100, {.object = "seat"})),
                 "dee:not_queued gus:not_queued ada:no_use bo:no_use");
        QCOMPARE(toText(asked(endlessRounds(), at(17), {.object = "well"})),
                 R"(Nobody uses well now. ada would use it for "drink"; it goes next, but "rounds" at post has no )"
                 "pause point and must end first.\n");
    }

    void aStoreOfInputsIsOfUseWhileTheWorkshopHasEnough() {
        for (Tick tick = 20; tick < 200; tick += 7) {
            const Usage jo = asked(bakery(), tick, {.object = "silo"}).agents.front();
            QCOMPARE(jo.agent, "jo");
            QVERIFY2(jo.verdict == "using" || jo.verdict == "available", jo.verdict.c_str());
        }
        QCOMPARE(usersOf(asked(bakery(), at(23, 16), {.object = "silo"})), "jo:off_schedule ada:depleted");
    }

    void aJobJustGivenNeedsNoCauseAndNoFix() {
        const Answer answer = asked(village(), 0, {.agent = "ada"});
        QCOMPARE(headlineOf(answer), R"(ada has been idle since 08:00, and is starting "gather" at camp now.)");
        QVERIFY(answer.causes.empty() && answer.fixes.empty() && !answer.noFix);
    }
};

REEVE_TEST(WhyTest)
#include "why_test.moc"
