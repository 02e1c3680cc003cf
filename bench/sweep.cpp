#include "core/study/sweep.h"

#include "bench/bench.h"

#include <fmt/format.h>

#include <numeric>
#include <thread>

namespace reeve::bench {
namespace {

/// Forty colonists who cut wood, eat, drink and sleep.
constexpr const char* colony = R"({"reeve": 1,
  "map": {"rows": ["........TTTTTTTTTTTTTTTT", "........................", "........TTTTTTTTTTTTTTTT", "........................",
                   "........TTTTTTTTTTTTTTTT", "........................", "........TTTTTTTTTTTTTTTT", "........................"]},
  "objects": [{"id": "camp", "type": "lumber_camp", "at": [5, 3]}, {"id": "bed", "type": "bed", "at": [0, 0]},
              {"id": "larder", "type": "pantry", "at": [0, 2], "stock": {"food": 500}},
              {"id": "tank", "type": "water_tank", "at": [0, 4], "stock": {"water": 500}},
              {"id": "toilet", "type": "toilet", "at": [0, 6]}],
  "agents": [{"id": "ada", "type": "colonist", "at": [2, 2]}],
  "orders": [{"do": "assign", "agent": "ada", "to": "camp"}]})";

void twoCoresAgainstOne(Table& table) {
    if (std::thread::hardware_concurrency() < 2) {
        table.note("skipped: this machine has one core");
        return;
    }
    std::vector<SweepAxis> axes;
    for (const char* typed : {"ada.count=40", "camp.radius=6..20/2", "seed=1..6"})
        axes.push_back(parseSweepAxis(typed).value());
    const Sweep sweep = Sweep::plan(colony, "colony", axes, "3 08:00").value();
    std::vector<std::size_t> runs(sweep.runCount());
    std::iota(runs.begin(), runs.end(), 0);

    // In turns, and the best of each, so that a busy moment on the machine harms neither.
    std::array<double, 2> seconds{1e9, 1e9};
    std::array<std::map<std::size_t, CsvRow>, 2> rows;
    for (int round = 0; round < 3; ++round) {
        for (const unsigned index : {0U, 1U}) {
            Progress progress;
            const auto keep = [&](std::size_t run, CsvRow row) { rows.at(index)[run] = std::move(row); };
            seconds.at(index) =
                std::min(seconds.at(index), wallSeconds([&] { sweep.runAll(runs, index + 1, progress, keep); }));
        }
    }
    table.note(fmt::format("{} runs of 40 colonists for two days: {:.2f} s on one thread, {:.2f} s on two", runs.size(),
                           seconds[0], seconds[1]));
    table.atMost("a sweep's time on two cores / on one", seconds[1] / seconds[0], 0.6);
    table.atMost("rows that differ between the two",
                 static_cast<double>(
                     std::ranges::count_if(runs, [&](std::size_t run) { return rows[0].at(run) != rows[1].at(run); })),
                 0);
}

} // namespace

REEVE_BENCH("sweep", twoCoresAgainstOne)

} // namespace reeve::bench
