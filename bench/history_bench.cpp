#include "bench/bench.h"
#include "bench/colonies.h"
#include "core/base/json.h"
#include "core/load/load.h"
#include "core/source/sim_history.h"

#include <fmt/format.h>

namespace reeve::bench {
namespace {

constexpr int colonists = 1000;
constexpr Tick tenDays = 10 * ticksPerDay;
constexpr double megabyte = 1 << 20;

/// The tick just before a keyframe is the dearest to reach, so this many come near the worst of every stretch.
constexpr int seeks = 1500;

double slowestSeek(History& history) {
    const Tick end = history.reached();
    const auto timed = [&](Tick tick) {
        // From far away, so that nothing of the last seek helps.
        history.seek(tick < end / 2 ? end : 0);
        return cpuSeconds([&] { history.seek(tick); });
    };
    double slowest = 0;
    for (int seek = 1; seek <= seeks; ++seek) {
        const auto tick = static_cast<Tick>(std::int64_t{end} * seek / seeks - 1);
        // A new worst is timed again, as it is more often the machine's than the seek's.
        if (const double seconds = timed(tick); seconds > slowest)
            slowest = std::max(slowest, std::min({seconds, timed(tick), timed(tick)}));
    }
    return slowest;
}

void speed(Table& table, const ScenarioPtr& scenario) {
    double bare = std::numeric_limits<double>::max();
    double kept = bare;
    std::unique_ptr<SimHistory> history;
    std::uint64_t hash = 0;
    // In turns, so that both meet the same machine.
    for (int round = 0; round < 3; ++round) {
        history.reset();
        bare = std::min(bare, cpuSeconds([&] {
                            Simulation run(scenario);
                            run.runTo(tenDays);
                            hash = run.hash();
                        }));
        kept = std::min(kept, cpuSeconds([&] {
                            history = std::make_unique<SimHistory>(scenario);
                            history->seek(tenDays);
                        }));
    }
    if (history->simulation().hash() != hash)
        throw std::logic_error("the run with history differs from the run without");
    table.note(fmt::format("{} colonists, 10 days: {:.2f} s without history, {:.2f} s with; {} keyframes, {:.0f} MB",
                           colonists, bare, kept, history->keyframeCount(),
                           static_cast<double>(history->bytes()) / megabyte));
    table.atMost("running with history / without", kept / bare, 1.3);
    const double slowest = slowestSeek(*history);
    table.note(fmt::format("slowest of {} seeks: {:.1f} ms", seeks, slowest * 1000));
    table.atMost("slowest seek / the whole run", slowest / bare, 0.01);
}

void memory(Table& table, const ScenarioPtr& scenario) {
    const std::size_t before = heapBytes();
    SimHistory history(scenario);
    std::size_t most = 0;
    for (Tick tick = 0; tick <= 100 * ticksPerDay; tick += 6 * ticksPerHour) {
        history.seek(tick);
        most = std::max(most, heapBytes() - before);
    }
    const auto alive = std::ranges::count_if(history.simulation().state().world.bodies, &Body::alive);
    table.note(fmt::format("100 days: {} alive, {} keyframes, at most {:.0f} MB on the heap", alive,
                           history.keyframeCount(), static_cast<double>(most) / megabyte));
    table.atMost("memory over 100 days / the budget", static_cast<double>(most) / static_cast<double>(history.budget()),
                 1);
}

void history(Table& table) {
    const ScenarioPtr scenario = loadScenarioText(toJson(town(colonists))).value();
    speed(table, scenario);
    memory(table, scenario);
}

} // namespace

REEVE_BENCH("history", history)

} // namespace reeve::bench
