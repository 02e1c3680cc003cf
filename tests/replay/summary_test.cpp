#include "core/base/value.h"
#include "core/explain/sim_run.h"
#include "core/problems/comparison.h"
#include "core/problems/summary.h"
#include "tests/support/colony.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace reeve;
using namespace reeve::test;

namespace {

Summary summaryOf(const Value& file, Tick ticks) {
    Progress progress;
    SimRun run(loaded(file));
    return summarise(run, ticks, progress);
}

std::vector<std::optional<double>> row(const Comparison& comparison, const std::string& key) {
    const auto found = std::ranges::find(comparison.rows, key, &ComparisonRow::key);
    return found == comparison.rows.end() ? std::vector<std::optional<double>>() : found->values;
}

} // namespace

class SummaryTest : public QObject {
    Q_OBJECT

private slots:
    void timeIsWhatEachTickShows() {
        constexpr Tick length = 2000;
        for (std::uint64_t seed = 0; seed < 8; ++seed) {
            const Value file = randomColony(seed, length);
            std::map<std::string, std::int64_t> idle;
            std::int64_t alive = 0;
            for (Simulation run(loaded(file)); run.now() < length; run.step()) {
                for (std::size_t index = 0; index < run.sim().agentCount(); ++index) {
                    const Mind& mind = run.sim().mind(AgentId(index));
                    if (!run.sim().body(AgentId(index)).alive())
                        continue;
                    ++alive;
                    if (mind.status == Status::Idle)
                        ++idle[run.sim().rules.reasons[mind.reason].name];
                }
            }
            const Summary summary = summaryOf(file, length);
            QCOMPARE(summary.idle, idle);
            for (const auto* table : {&summary.busy, &summary.idle, &summary.stuck})
                for (const auto& [name, ticks] : *table)
                    alive -= ticks;
            QCOMPARE(alive, 0);
        }
    }

    void outputIsGatheredOrMadeButNotMoved() {
        const Summary summary =
            summaryOf(scene("c.a..T.s.b.r o...........",
                            "'rules': {'goods': {'bread': {}}, 'types': {'oven': {'recipe': {'inputs': {'food': 2},"
                            "  'outputs': {'bread': 3}, 'ticks': 50, 'worked': false}}}},"
                            "'objects': [{'id': 'camp', 'type': 'lumber_camp', 'at': '@c'}, {'id': 'bin', 'type': "
                            "'recycler', 'at': '@r'},"
                            "  {'id': 'shelf', 'type': 'shelf', 'at': '@s', 'stock': {'wheat': 20}},"
                            "  {'id': 'oven', 'type': 'oven', 'at': '@o', 'stock': {'food': 4}}],"
                            "'agents': [{'id': 'ada', 'type': 'villager', 'at': '@a'}, {'id': 'bo', 'type': "
                            "'villager', 'at': '@b'}],"
                            "'orders': [{'do': 'assign', 'agent': 'ada', 'to': 'camp'}, {'do': 'assign', 'agent': "
                            "'bo', 'to': 'bin'},"
                            "  {'tick': 9, 'do': 'set', 'object': 'camp', 'stock': {'gold': 5}}]"),
                      3000);
        QCOMPARE(summary.output, (std::map<std::string, std::int64_t>{{"bread", 6}, {"wood", 50}}));
        QCOMPARE(summary.delivered, (std::map<std::string, std::int64_t>{{"wheat", 20}, {"wood", 50}}));
    }

    void runsWithDifferentRulesAreSetSideBySide() {
        const auto alone = [](const std::string& type) {
            return scene("a", "'agents': [{'id': 'ada', 'type': '" + type + "', 'at': '@a'}]");
        };
        const Comparison early =
            compare({summaryOf(alone("villager"), ticksPerHour), summaryOf(alone("colonist"), ticksPerHour)});
        using Values = std::vector<std::optional<double>>;
        QCOMPARE(row(early, "lowest.hunger"), (Values{std::nullopt, 96}));
        QCOMPARE(row(early, "idle.no_orders"), (Values{100, 100}));

        const Comparison late =
            compare({summaryOf(alone("villager"), 2 * ticksPerDay), summaryOf(alone("colonist"), 2 * ticksPerDay)});
        QCOMPARE(row(late, "deaths"), (Values{0, 1}));
        QCOMPARE(row(late, "accidents"), (Values{0, 2}));
        QCOMPARE(row(late, "lowest.bladder"), (Values{std::nullopt, 0}));
        QCOMPARE(row(late, "lowest.health"), (Values{100, 0}));
    }
};

REEVE_TEST(SummaryTest)
#include "summary_test.moc"
