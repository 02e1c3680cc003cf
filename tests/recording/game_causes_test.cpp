#include "tests/recording/lines.h"
#include "tests/support/suite.h"

using namespace reeve;
using namespace reeve::test;

namespace {

using Events = std::vector<std::string>;

Events operator+(Events first, const Events& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Such as `idle depleted since 80: failure@50 took_last@40 by bo of deer`.
std::string brief(const Answer& answer) {
    std::string text = fmt::format("{} {} since {}:", answer.status, answer.reason, answer.since);
    for (const Cause& cause : answer.causes) {
        text += fmt::format(" {}@{}", nameOf(cause.kind), cause.tick);
        if (cause.kind == Cause::Kind::TookLast)
            text += fmt::format(" by {} of {}", cause.agent, cause.object);
    }
    return text;
}

std::string briefAt(const Events& events, Tick tick, const std::string& header = {}) {
    return brief(whyAt(*opened(game(events, header)), tick));
}

/// Such as `livelock ada; depleted bo cy`.
std::string problemsOf(RunSource& source) {
    Progress progress;
    std::vector<std::string> each;
    for (const Problem& problem : source.report()(progress).problems)
        each.push_back(fmt::format("{} {}", problem.kind, fmt::join(problem.agents, " ")));
    return fmt::format("{}", fmt::join(each, "; "));
}

std::string problemsIn(const Events& events, const std::string& header = {}) {
    return problemsOf(*opened(game(events, header)));
}

/// ada hunts a deer that bo finishes, finds no other, and carries her meat home.
Events hunt() {
    return {at(0, "object", "'object': 'deer', 'stock': {'meat': 5}", {}),
            at(0, "enter", "'path': 'hunt/butcher', 'target': 'deer'"),
            enter(0, "hunt/butcher", "bo"),
            at(40, "stock", "'object': 'deer', 'good': 'meat', 'count': 0", "bo"),
            at(41, "remove", "'object': 'deer'", {}),
            enter(50, "hunt/search"),
            at(50, "end", "'result': 'fail', 'reason': 'none_nearby'"),
            enter(50, "return/walk"),
            at(80, "end", "'result': 'success'")};
}

/// cy's deliveries show that the game reports progress.
Events steadyWork() {
    Events events;
    for (int tick = 0; tick < 6000; tick += 100)
        events = events + Events{enter(tick, "gather/chop", "cy"), enter(tick + 50, "gather/return", "cy"),
                                 at(tick + 99, "output", "'good': 'wood', 'count': 10", "cy")};
    return events;
}

Events circling() {
    Events events;
    for (int tick = 0; tick < 6000; tick += 10)
        events.push_back(enter(tick, tick % 20 == 0 ? "gather/approach" : "gather/find"));
    return events;
}

} // namespace

class GameCausesTest : public QObject {
    Q_OBJECT

private slots:
    void theWalkHomeKeepsTheFailureAndTheDeletedTarget() {
        QCOMPARE(briefAt(hunt(), 3000), "idle none_nearby since 80: failure@50 took_last@40 by bo of deer");
    }

    void aTruthfulExtraLineChangesNoAnswer() {
        const std::string plain = briefAt(hunt(), 3000);
        for (const std::string& extra :
             {at(80, "idle"), at(80, "queue", "'entries': []"), at(50, "busy"), at(60, "move", "'at': [9, 9]"),
              at(80, "carry", "'goods': {}"), at(0, "agent", "'type': 'hunter'"), at(900, "note", "'text': 'hm'"),
              at(79, "output", "'good': 'meat', 'count': 4"), at(900, "idle"),
              at(79, "stock", "'object': 'barn', 'good': 'meat', 'count': 4"),
              at(900, "need", "'need': 'health', 'level': 9")})
            QCOMPARE(extra + briefAt(hunt() + Events{extra}, 3000), extra + plain);
    }

    void newWorkEndsAnOldFailure() {
        const Events later{at(500, "order", "'command': 'build', 'by': 'player'"), enter(500, "build/hammer"),
                           at(700, "end", "'result': 'success'")};
        QCOMPARE(briefAt(hunt() + later, 3000), "idle finished since 700: finished@700 order@500");
    }

    void mealsStayErrandsAndWorkDoesNot() {
        Events meals = hunt();
        for (int tick = 500; tick < 5000; tick += 700)
            meals = meals + Events{enter(tick, "eat/chew"),
                                   at(tick + 9, "stock",
                                      fmt::format("'object': 'larder', 'good': 'meal', 'count': {}", 9000 - tick)),
                                   at(tick + 300, "end", "'result': 'success'")};
        QCOMPARE(
            whyAt(*opened(game(Events{at(0, "object", "'object': 'larder', 'stock': {'meal': 9000}", {})} + meals)),
                  5900)
                .reason,
            "none_nearby");
        const Events haul{at(0, "object", "'object': 'pile', 'stock': {'wood': 9}", {}), enter(500, "haul/go"),
                          at(510, "stock", "'object': 'pile', 'good': 'wood', 'count': 8"),
                          at(520, "stock", "'object': 'shed', 'good': 'wood', 'count': 1"),
                          at(530, "end", "'result': 'success'")};
        QCOMPARE(briefAt(hunt() + haul, 3000), "idle finished since 530: finished@530");
    }

    void aSearchForWorkThatFindsNothingIsTheReason() {
        const Events events{at(0, "object", "'object': 'ore', 'stock': {'steel': 1}", {}),
                            enter(0, "mine/dig", "bo"),
                            at(50, "stock", "'object': 'ore', 'good': 'steel', 'count': 0", "bo"),
                            enter(60, "eat/chew"),
                            at(100, "end", "'result': 'success'"),
                            at(100, "search", "'candidates': [{'id': 'ore', 'refused': 'mined_empty'}]")};
        QCOMPARE(briefAt(events, 3000), "idle mined_empty since 100: search@100 took_last@50 by bo of ore");
    }

    void onlyAChangeThatFitsTheReasonIsBlamed() {
        const Events store{at(0, "object", "'object': 'hq', 'stock': {'log': 1, 'fish': 1}", {}),
                           enter(0, "a/b", "bo"),
                           enter(0, "a/b", "cy"),
                           at(0, "claim", "'object': 'hq'", "cy"),
                           at(50, "stock", "'object': 'hq', 'good': 'log', 'count': 0", "bo"),
                           at(60, "stock", "'object': 'hq', 'good': 'fish', 'count': 0", "cy"),
                           enter(100, "saw/get")};
        const auto failing = [&](const std::string& reason, const Events& more = {}) {
            return briefAt(store + more +
                               Events{at(100, "end", "'result': 'fail', 'target': 'hq', 'reason': '" + reason + '\'')},
                           3000);
        };
        QCOMPARE(failing("no_log"), "idle no_log since 100: failure@100 took_last@50 by bo of hq");
        QCOMPARE(failing("no_path"), "idle no_path since 100: failure@100");
        QCOMPARE(failing("in_use"), "idle in_use since 100: failure@100 claimed@0");
        QCOMPARE(failing("StoreFull", {at(70, "stock", "'object': 'hq', 'good': 'fish', 'count': 9", "cy")}),
                 "idle StoreFull since 100: failure@100 filled@70");
    }

    void aFailureThatNamesItsGoodIsNotBlamedOnAnother() {
        const Events events{at(0, "object", "'object': 'hq', 'stock': {'gold': 1, 'wood': 1}", {}),
                            enter(0, "a/b", "bo"),
                            at(5, "stock", "'object': 'hq', 'good': 'wood', 'count': 0", "bo"),
                            at(9, "stock", "'object': 'hq', 'good': 'gold', 'count': 0", "bo"),
                            enter(50, "build/fetch"),
                            at(99, "end", "'result': 'fail', 'reason': 'ware', 'target': 'hq', 'text': 'needs wood'")};
        QCOMPARE(briefAt(events, 3000), "idle ware since 99: failure@99 took_last@5 by bo of hq");
    }

    void anEarlierTargetIsBlamedOnlyForWantOfAnother() {
        const auto failing = [](const std::string& reason) {
            return briefAt({at(0, "object", "'object': 'oak'", {}),
                            at(0, "enter", "'path': 'fell/chop', 'target': 'oak'"),
                            at(10, "remove", "'object': 'oak'", {}), enter(11, "fell/think"),
                            at(99, "end", "'result': 'fail', 'reason': '" + reason + '\'')},
                           3000);
        };
        QCOMPARE(failing("axe_broken"), "idle axe_broken since 99: failure@99");
        QCOMPARE(failing("no_tree"), "idle no_tree since 99: failure@99 removed@10");
    }

    void aShortageLeadsToTheSupplierWhoHadStoppedByThen() {
        const auto stoppedAt = [](int tick) {
            return briefAt(
                {at(0, "object", "'object': 'mill', 'stock': {'flour': 0}", {}), enter(0, "grind/turn", "bo"),
                 at(10, "stock", "'object': 'mill', 'good': 'flour', 'count': 1", "bo"),
                 at(tick, "order", "'command': 'stop'", "bo"), at(tick, "end", "'result': 'interrupt'", "bo"),
                 enter(30, "bake/fetch"), at(40, "stock", "'object': 'mill', 'good': 'flour', 'count': 0"),
                 at(90, "end", "'result': 'fail', 'reason': 'no_flour', 'target': 'mill'")},
                3000);
        };
        const std::string shortage = "idle no_flour since 90: failure@90 took_last@40 by ada of mill";
        QCOMPARE(stoppedAt(20), shortage + " status@20 order@20");
        QCOMPARE(stoppedAt(200), shortage);
    }

    void aLookRoundOrARefusedOrderKeepsTheReason() {
        QCOMPARE(briefAt({enter(0, "build/hammer"), at(100, "end", "'result': 'success'"),
                          at(300, "search", "'type': 'enemy'")},
                         3000),
                 "idle finished since 100: search@300 finished@100");
        QCOMPARE(briefAt({at(0, "agent"), enter(0, "a/b", "bo"), at(500, "rejected", "'text': 'no path'")}, 3000),
                 "idle no_orders since 0: appeared@0 order@500");
    }

    void anInterruptionLeadsToTheRemovedTarget() {
        QCOMPARE(
            briefAt({at(0, "object", "'object': 'site'", {}), at(0, "enter", "'path': 'build/walk', 'target': 'site'"),
                     at(50, "remove", "'object': 'site'", {}), at(51, "end", "'result': 'interrupt'")},
                    3000),
            "idle  since 51: status@51 removed@50");
    }

    void aTargetRemovedBetweenTwoJobsIsFollowed() {
        const Events events{at(0, "object", "'object': 'rock'", {}),
                            at(0, "enter", "'path': 'quarry/dig', 'target': 'rock'"),
                            at(50, "end", "'result': 'success'"),
                            at(60, "remove", "'object': 'rock'", {}),
                            enter(100, "quarry/find"),
                            at(100, "end", "'result': 'fail', 'reason': 'no_rock'")};
        QCOMPARE(briefAt(events, 3000), "idle no_rock since 50: failure@100 removed@60");
    }

    void aStateMayEndJustAfterTheNextBegins() {
        const auto source = opened(game(
            {enter(0, "chop/cut"), enter(100, "haul/go"), at(100, "end", "'state': 'chop', 'result': 'success'")}));
        QCOMPARE(headlineAt(*source, 3000), "ada is busy with haul, at haul/go since 0:20.");
    }

    void anOrderThatStartedNothingIsNamed() {
        QCOMPARE(briefAt({enter(0, "farm/work"), at(50, "order", "'command': 'stop'"),
                          at(100, "end", "'result': 'success'")},
                         3000),
                 "idle finished since 100: finished@100 order@50");
    }

    void neverOrderedAndStoppedAreReasons() {
        QCOMPARE(briefAt({at(7, "agent"), enter(0, "a/b", "bo")}, 3000), "idle no_orders since 7: appeared@7");
        // A game that tells of nobody's states has not said that ada does nothing.
        QCOMPARE(whyAt(*opened(game({at(7, "agent")})), 3000).status, "unknown");
        const Events stop{enter(0, "chop/cut"), at(50, "order", "'command': 'stop', 'by': 'player 2'"),
                          at(50, "end", "'result': 'interrupt'")};
        QCOMPARE(briefAt(stop, 3000), "idle stopped since 50: order@50");
        const Answer answer = whyAt(*opened(game(stop)), 3000);
        QCOMPARE(answer.text(answer.causes.at(0).whole()),
                 "At 0:10 ada was given an order by player 2: stop. That ended chop.");
    }

    void anAgentThatWasBusyDidNotAppearWithNoTask() {
        QCOMPARE(briefAt({at(0, "busy"), at(900, "idle", "'reason': 'dark'")}, 3000), "idle dark since 900:");
    }

    void everySearchOfATickIsKept() {
        const auto source = opened(game({at(0, "object", "'object': 'oak'", {}), enter(0, "gather/find"),
                                         at(5, "search", "'candidates': [{'id': 'oak', 'refused': 'wrong_kind'}]"),
                                         at(5, "search", "'candidates': []")}));
        QCOMPARE(asked(*source, 9, {.object = "oak"}).agents.at(0).verdict, "wrong_kind");
    }

    void theMapShowsTheSearchThatEndedTheWork() {
        const auto source =
            opened(game({at(0, "object", "'object': 'oak', 'at': [1, 1]", {}),
                         at(0, "object", "'object': 'barn', 'at': [5, 5]", {}), enter(0, "gather/find"),
                         at(5, "search", "'candidates': [{'id': 'oak', 'refused': 'wrong_kind'}]"),
                         at(5, "end", "'result': 'fail', 'reason': 'none_nearby'"), enter(5, "return/go"),
                         at(5, "search", "'target': 'barn'"), at(50, "end", "'result': 'success'")}));
        const auto shownAt = [&](Tick tick) {
            Progress progress;
            source->seek(tick, progress);
            return source->frame({{}, {"ada"}, true}).agents.at(0).lastSearch.value().candidates.at(0).id;
        };
        QCOMPARE(shownAt(20), "barn");
        QCOMPARE(shownAt(900), "oak");
    }

    void idleStatesAndHarmlessReasons() {
        const Events loaf{enter(0, "chop/cut"), at(50, "end", "'result': 'success'"), enter(50, "loaf/sit"),
                          enter(900, "loaf/yawn")};
        QCOMPARE(briefAt(loaf, 3000, "'idle_states': ['loaf']"), "idle finished since 50: finished@50");
        QCOMPARE(whyAt(*opened(game(loaf)), 3000).status, "busy");
        const Events inside{enter(0, "garrison/walk"), at(10, "idle", "'reason': 'garrisoned'")};
        QCOMPARE(problemsIn(inside), "garrisoned ada");
        QCOMPARE(problemsIn(inside, "'reasons': {'garrisoned': {'harmless': true}}"), "");
    }

    void idlenessWithoutOrdersIsAProblemOnlyWithoutSchedules() {
        const Events unordered{at(0, "agent"), enter(0, "a/b", "bo")};
        QCOMPARE(problemsIn(unordered), "no_orders ada");
        QCOMPARE(problemsIn(unordered, "'schedules': {'day': []}"), "");
        QCOMPARE(problemsIn({enter(0, "a/b"), at(9, "end", "'result': 'interrupt'")}), "unknown ada");
    }

    void thresholdsAreInTheGamesOwnTime() {
        const Events pause{enter(0, "a/b"), at(10, "end", "'result': 'fail', 'reason': 'dark'"), enter(210, "a/b")};
        QCOMPARE(problemsIn(pause), "");
        QCOMPARE(problemsIn(pause, "'thresholds': {'problem_after': 30}"), "dark ada");
    }

    void aLivelockIsFoundOnlyWhereProgressIsReported() {
        QCOMPARE(problemsIn(circling()), "");
        const auto source = opened(game(circling() + steadyWork()));
        QCOMPARE(problemsOf(*source), "livelock ada");
        QCOMPARE(whyAt(*source, 3000).cycle.size(), 2U);
        QVERIFY(source->agents().at(0).badge == Badge::Circling);
    }

    void differentLoopsInOneStateAreDifferentProblems() {
        Events events = circling() + steadyWork();
        for (int tick = 0; tick < 6000; tick += 10)
            events = events + Events{enter(tick, tick % 20 == 0 ? "gather/queue" : "gather/wait", "bo"),
                                     enter(tick, tick % 20 == 0 ? "gather/find" : "gather/approach", "dee")};
        QCOMPARE(problemsIn(events), "livelock ada dee; livelock bo");
    }

    void aHaulerWhoseLoadChangesIsInNoLivelock() {
        Events events = circling() + steadyWork();
        for (int tick = 5; tick < 6000; tick += 10)
            events.push_back(at(tick, "carry", tick % 20 == 5 ? "'goods': {'log': 1}" : "'goods': {}"));
        QCOMPARE(problemsIn(events), "");
    }

    void thrashingAndFailingOnTheSpotAreFound() {
        Events starts;
        Events failures{enter(0, "gather/approach")};
        for (int tick = 0; tick < 6000; tick += 20) {
            starts = starts + Events{enter(tick, "gather/approach"), at(tick + 20, "end", "'result': 'interrupt'")};
            failures.push_back(at(tick + 1, "fail", "'reason': 'path_failed'"));
        }
        QCOMPARE(problemsIn(starts), "thrashing ada");
        QCOMPARE(whyAt(*opened(game(failures)), 5000).status, "stuck");
        QCOMPARE(problemsIn(failures), "path_failed ada");
    }

    void twoWhoHoldWhatTheOtherWantsAreInADeadlock() {
        const auto failing = [](const char* reason) {
            Events events;
            for (const auto& [agent, own, wanted] : {std::array{"ada", "saw", "axe"}, std::array{"bo", "axe", "saw"}}) {
                events = events + Events{enter(0, "build/fetch", agent),
                                         at(0, "claim", fmt::format("'object': '{}'", own), agent)};
                for (int tick = 10; tick < 6000; tick += 10)
                    events.push_back(
                        at(tick, "fail", fmt::format("'reason': '{}', 'target': '{}'", reason, wanted), agent));
            }
            return problemsIn(events);
        };
        QCOMPARE(failing("reserved"), "deadlock ada bo");
        QCOMPARE(failing("belegt"), "deadlock ada bo");
        QCOMPARE(failing("no_path"), "no_path ada bo");
    }

    void anEntryThatNeverGetsItsTurnIsStarved() {
        const Events events{
            enter(0, "chop/cut"),
            at(0, "queue", "'current': 0, 'entries': [{'state': 'chop'}, {'state': 'sweep', 'verdict': 'outranked'}]")};
        QCOMPARE(problemsIn(events, "'thresholds': {'starved_after': 600}"), "starved_entry ada");
    }

    void deathsInBattleDoNotBuryIdleWorkers() {
        Events events = hunt();
        for (const char* soldier : {"s1", "s2", "s3"})
            events = events + Events{enter(0, "fight/hit", soldier), at(5, "death", "'reason': 'killed'", soldier)};
        QCOMPARE(problemsIn(events), "none_nearby ada; death s1 s2 s3");
    }

    void aTeamNarrowsAgentsLanesAndTheReport() {
        const auto source = opened(
            game({at(0, "agent", "'team': 'blue'"), at(0, "agent", "'team': 'red'", "foe"), enter(6000, "a/b")}));
        QCOMPARE(problemsOf(*source), "no_orders ada foe");
        source->setTeam("red");
        QCOMPARE(problemsOf(*source), "no_orders foe");
        QCOMPARE(source->agents().size(), 1U);
        QCOMPARE(source->timeline({.to = 100, .lanes = 5}).lanes.at(0).agent, "foe");
    }

    void anAgentThatChangesItsIdKeepsItsPast() {
        const auto source = opened(game(hunt() + Events{at(900, "agent", "'was': 'ada'", "veteran")}));
        QCOMPARE(brief(whyAt(*source, 3000, "veteran")), brief(whyAt(*source, 800)));
        QCOMPARE(brief(whyAt(*source, 800, "veteran")), brief(whyAt(*source, 3000)));
        QCOMPARE(problemsOf(*source), "none_nearby veteran");
    }

    void yMayPointUpAndTimeIsInSeconds() {
        const auto source = opened(game({at(0, "move", "'at': [2, 1]"), at(4745, "idle", "'reason': 'dark'")},
                                        "'map': {'size': [10, 10], 'y_up': true}"));
        QVERIFY(source->agents().at(0).at == Pos(2, 8));
        QCOMPARE(headlineAt(*source, 5000), "ada has been idle since 15:49: dark.");
    }
};

REEVE_TEST(GameCausesTest)
#include "game_causes_test.moc"
