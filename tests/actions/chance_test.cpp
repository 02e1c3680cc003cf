#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

#include <set>

using namespace reeve;
using test::scene;
using test::TestRun;

namespace {

/// An agent goes round a state of these nodes, from `first`.
Value looping(const std::string& nodes, int seed = 1) {
    return scene("x.a......z",
                 "'rules': {'states': {'loop': {'start': 'first', 'loops': true, 'nodes': {" + nodes + R"(}}}},
        'objects': [{'id': 'x', 'type': 'shelf', 'at': '@x'}, {'id': 'z', 'type': 'shelf', 'at': '@z'}],
        'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}],
        'orders': [{'do': 'start', 'agent': 'ada', 'state': 'loop'}])")
        .set("seed", seed);
}

std::set<Tick> gapsOf(const std::vector<Tick>& ticks) {
    std::set<Tick> gaps;
    for (std::size_t i = 1; i < ticks.size(); ++i)
        gaps.insert(ticks[i] - ticks[i - 1]);
    return gaps;
}

} // namespace

class ChanceTest : public QObject {
    Q_OBJECT

private slots:
    void aRangeGivesEveryDurationInItAndNoOther() {
        const TestRun run(looping("'first': {'do': 'wait', 'ticks': [3, 6], 'success': 'first'}"), 1000);
        QCOMPARE(gapsOf(run.ticksOf(EventKind::Enter)), (std::set<Tick>{3, 4, 5, 6}));
    }

    void soDoesAnUnattendedRecipes() {
        const TestRun run(
            scene(
                "w",
                R"('rules': {'types': {'well': {'recipe': {'outputs': {'water': 1}, 'ticks': [7, 9], 'worked': false}}}},
                                    'objects': [{'id': 'well', 'type': 'well', 'at': '@w'}])"),
            1000);
        QCOMPARE(gapsOf(run.ticksOf(EventKind::Ledger)), (std::set<Tick>{7, 8, 9}));
    }

    void theSeedAloneDecides() {
        const auto ticks = [](int seed) {
            return TestRun(looping("'first': {'do': 'wait', 'ticks': [1, 50], 'success': 'first'}", seed), 500)
                .ticksOf(EventKind::Enter);
        };
        QCOMPARE(ticks(7), ticks(7));
        QVERIFY(ticks(7) != ticks(8));
    }

    void aGuardHoldsWithItsProbability() {
        // 4,000 throws at a quarter: 1,000 wins, give or take 27. Each win is one failed search.
        const TestRun run(
            looping(R"('first': {'do': 'wait', 'ticks': 1, 'success': [{'if': 'chance(0.25)', 'to': 'won'}, 'lost']},
                                 'won': {'do': 'find', 'type': 'bed', 'fail': 'first'},
                                 'lost': {'do': 'wait', 'ticks': 1, 'success': 'first'})"),
            8000);
        QVERIFY(qAbs(std::ssize(run.ticksOf(EventKind::Failed)) - 1000) < 100);
    }

    void aRandomPickIsNotAlwaysTheNearest() {
        const auto placesWith = [](const std::string& pick) {
            TestRun run(looping("'first': {'do': 'find', 'type': 'shelf', 'pick': '" + pick + R"(', 'success': 'go'},
                             'go': {'do': 'go_to_object', 'success': 'first'})"));
            std::set<int> places;
            for (Tick tick = 20; tick < 1000; ++tick)
                places.insert(run.to(tick).sim().body(run.agent("ada")).at.x);
            return places;
        };
        QCOMPARE(placesWith("nearest"), std::set<int>{1});
        QCOMPARE(placesWith("random"), (std::set<int>{1, 2, 3, 4, 5, 6, 7, 8}));
    }

    void jitterSpreadsOnlyTheNeedsNotGiven() {
        const TestRun run(scene("ab", R"('rules': {'types': {'colonist': {'jitter': 20}}},
            'agents': [{'id': 'ada', 'type': 'colonist', 'at': '@a', 'needs': {'energy': 50}},
                       {'id': 'bo', 'type': 'colonist', 'at': '@b'}])"));
        std::set<double> levels;
        for (const char* agent : {"ada", "bo"})
            for (const char* need : {"hunger", "thirst", "bladder", "morale"})
                levels.insert(run.level(agent, need));
        QCOMPARE(levels.size(), 8U);
        QVERIFY(*levels.begin() >= 80 && *levels.rbegin() <= 100);
        QCOMPARE(run.level("ada", "energy"), 50.0);
    }
};

REEVE_TEST(ChanceTest)
#include "chance_test.moc"
