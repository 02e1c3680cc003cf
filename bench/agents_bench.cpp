#include "bench/bench.h"
#include "bench/colonies.h"
#include "bench/plain_villagers.h"
#include "core/base/json.h"
#include "core/load/load.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve::bench {
namespace {

constexpr int crowd = 10'000;

double secondsToRun(Simulation& simulation, Tick ticks) {
    return cpuSeconds([&] { simulation.runTo(ticks); });
}

void againstPlainVillagers(Table& table) {
    const ScenarioPtr scenario = load(forest(crowd));
    Simulation simulation(scenario);
    const double ours = secondsToRun(simulation, ticksPerDay);
    PlainVillagers plain(*scenario);
    const double theirs = cpuSeconds([&] { plain.run(ticksPerDay); });
    std::int64_t wood = 0;
    for (const ObjectSpec& camp : scenario->objects)
        wood += simulation.sim().object(simulation.sim().find(camp.id).object()).stock.total();
    table.note(fmt::format("10,000 villagers for a day: {:.2f} s and {} wood; hand-written {:.2f} s and {} wood", ours,
                           wood, theirs, plain.woodDelivered()));
    table.atLeast("Villagers: times faster than a hand-written switch with A*", theirs / ours, 3);
    table.atMost("Villagers: difference in wood delivered, per cent",
                 100.0 * std::abs(static_cast<double>(wood - plain.woodDelivered())) / static_cast<double>(wood), 2);
}

void againstVisitingEveryone(Table& table) {
    Simulation sleeping(load(town(crowd)));
    Simulation polling(sleeping);
    polling.visitEveryAgentEveryTick(true);
    const double ours = secondsToRun(sleeping, ticksPerDay);
    const double theirs = secondsToRun(polling, ticksPerDay);
    table.note(fmt::format("10,000 colonists for a day: {:.2f} s; visiting all on every tick {:.2f} s", ours, theirs));
    table.atLeast("Colonists: times faster than visiting every agent on every tick", theirs / ours, 10);
    table.atMost("Colonists: the two hashes differ", sleeping.hash() == polling.hash() ? 0 : 1, 0);
}

void tenTimesTheAgents(Table& table) {
    constexpr Tick ticks = 5 * ticksPerHour;
    Simulation small(load(town(crowd)));
    const double smallSeconds = secondsToRun(small, ticks);

    Value scenario = town(10 * crowd);
    const ScenarioPtr peopled = load(scenario);
    const ScenarioPtr empty = load(scenario.set("agents", Value::array()).set("orders", Value::array()));
    const std::size_t atStart = heapBytes();
    const Simulation withoutAgents(empty);
    const std::size_t mapBytes = heapBytes() - atStart;
    Simulation large(peopled);
    const double largeSeconds = secondsToRun(large, ticks);
    table.note(fmt::format("Five hours: 10,000 colonists {:.2f} s, 100,000 {:.2f} s; their map and objects {} MB",
                           smallSeconds, largeSeconds, mapBytes >> 20));
    table.atMost("100,000 colonists: times the time of 10,000", largeSeconds / smallSeconds, 13);
    table.atMost("100,000 colonists: bytes an agent",
                 static_cast<double>(heapBytes() - atStart - 2 * mapBytes) / (10 * crowd), 1024);
}

void blockedAgainstWorking(Table& table) {
    constexpr Tick ticks = 6 * ticksPerHour;
    Value working = forest(crowd);
    const int blocksAcross = static_cast<int>(working["map"]["rows"].items()[0].text().size()) / forestSide;
    Value orders = working["orders"];
    for (int second = 1; second < ticks / 10; ++second) {
        const Pos corner(second % blocksAcross * forestSide, second / blocksAcross * forestSide);
        orders.push(Value::object({{"tick", second * 10}, {"do", "paint"}, {"at", corner}, {"tile", "#"}}));
    }
    working.set("orders", orders);

    // A moat round each clearing cuts its villagers off from their trees.
    Value blocked = working;
    for (const Value& camp : working["objects"].items()) {
        const auto [low, high] = Rect::at(*camp["at"].pos()).grown(3);
        for (const Rect side : {Rect{low, {high.x, low.y}}, Rect{{low.x, high.y}, high}, Rect{low, {low.x, high.y}},
                                Rect{{high.x, low.y}, high}})
            orders.push(Value::object({{"do", "paint"}, {"at", side.min}, {"to", side.max}, {"tile", "~"}}));
    }
    Simulation free(load(working));
    Simulation trapped(load(blocked.set("orders", orders)));
    const double workingSeconds = secondsToRun(free, ticks);
    const double blockedSeconds = secondsToRun(trapped, ticks);
    table.note(
        fmt::format("Six hours with a wall every second: working {:.2f} s; {} of them blocked {:.2f} s", workingSeconds,
                    std::ranges::count(trapped.state().minds, reason::unreachable, &Mind::reason), blockedSeconds));
    table.atMost("10,000 blocked villagers: times the time of the same ones working", blockedSeconds / workingSeconds,
                 1);
}

void tenTimesTheFile(Table& table) {
    struct Load {
        double seconds = 0;
        double bytes = 0;
    };
    const auto measure = [&](int colonists) {
        const std::string text = toJson(town(colonists));
        Load result;
        result.seconds = cpuSeconds([&] { const Simulation simulation(loadScenarioText(text).value()); }, 3);
        // With the parsed text still held, which is when loading needs most.
        const std::size_t before = heapBytes();
        Sources sources;
        const Value root = *parseJson(sources.add("town", text), sources);
        const Simulation simulation(loadDraft(root, sources, "town").scenario);
        result.bytes = static_cast<double>(heapBytes() - before);
        table.note(fmt::format("A file of {:.1f} MB: {:.2f} s, {:.0f} MB", static_cast<double>(text.size()) / 1e6,
                               result.seconds, result.bytes / 1e6));
        return result;
    };
    const Load small = measure(crowd);
    const Load large = measure(10 * crowd);
    table.atMost("Loading ten times the file: times the time", large.seconds / small.seconds, 12);
    table.atMost("Loading ten times the file: times the memory", large.bytes / small.bytes, 12);
}

} // namespace

REEVE_BENCH("agents", againstPlainVillagers)
REEVE_BENCH("agents", againstVisitingEveryone)
REEVE_BENCH("agents", tenTimesTheAgents)
REEVE_BENCH("agents", blockedAgainstWorking)
REEVE_BENCH("agents", tenTimesTheFile)

} // namespace reeve::bench
