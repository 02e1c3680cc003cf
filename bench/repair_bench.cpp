#include "bench/bench.h"
#include "bench/colonies.h"
#include "core/base/json.h"
#include "core/repair/repair.h"
#include "core/sim/simulation.h"
#include "tests/repair/mistake_set.h"

#include <fmt/format.h>

#include <thread>

namespace reeve::bench {
namespace {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void searchAgainstPlainRun(Table& table) {
    const Value healthy = colonyOfTen();
    table.atLeast("the colony meets its expectations without a mistake", test::meetsItsExpectations(healthy) ? 1 : 0,
                  1);
    const std::string text = toJson(healthy);
    const auto plainRun = [&] { Simulation(loadScenarioText(text).value()).runTo(2 * ticksPerDay); };

    std::vector<double> plains;
    std::vector<double> costs;
    std::vector<double> runs;
    std::vector<double> shares;
    std::array<double, 2> total{};
    int differing = 0;
    for (const test::PlantedMistake& mistake : test::failingMistakes({healthy}, test::mistakeKinds(), 1, 0)) {
        std::array<RepairReport, 2> reports;
        std::array<double, 2> seconds{1e9, 1e9};
        const auto search = [&](unsigned threads) {
            Progress progress;
            reports.at(threads - 1) = findRepairs({.root = mistake.scenario, .threads = threads}, progress).value();
        };
        // Beside each search, as the machine's speed drifts.
        const double plain = plains.emplace_back(cpuSeconds(plainRun, 5));
        // In turns, and the best of each, so that a busy moment on the machine harms neither.
        for (const unsigned threads : {1U, 2U, 1U, 2U, 1U, 2U, 1U, 2U})
            seconds.at(threads - 1) = std::min(seconds.at(threads - 1), wallSeconds([&] { search(threads); }));
        costs.push_back(seconds[0] / plain);
        total = {total[0] + seconds[0], total[1] + seconds[1]};
        runs.push_back(reports[0].runs);
        shares.push_back(seconds[1] / seconds[0]);
        differing += toValue(reports[0]) == toValue(reports[1]) ? 0 : 1;
    }
    table.note(
        fmt::format("{} mistakes in a colony of ten. A plain run of two days, with loading, takes {:.1f} ms. The "
                    "median search makes {} runs; the costliest takes {:.0f} plain runs",
                    costs.size(), median(plains) * 1000, median(runs), std::ranges::max(costs)));
    table.atMost("the median search / a plain run", median(costs), 150);
    table.atMost("searches whose result differs on two threads", differing, 0);
    if (std::thread::hardware_concurrency() < 2) {
        table.note("skipped: this machine has one core");
    } else {
        table.atMost("a search's time on two cores / on one, the median", median(shares), 0.6);
        table.atMost("the same, of all the searches together", total[1] / total[0], 0.6);
    }
}

} // namespace

REEVE_BENCH("repair", searchAgainstPlainRun)

} // namespace reeve::bench
