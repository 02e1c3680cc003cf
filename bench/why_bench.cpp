#include "core/explain/why.h"

#include "bench/bench.h"
#include "bench/colonies.h"
#include "core/base/json.h"
#include "core/load/load.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve::bench {
namespace {

constexpr int colonists = 1000;
constexpr int perBlock = 10;

/// The id of a block's first object of this type.
std::string objectOf(const Value& file, int block, std::string_view type, int later = 0) {
    const Value::Array& objects = file["objects"].items();
    auto each = objects.begin() + block * (std::ssize(objects) / (colonists / perBlock));
    while ((*each)["type"].text() != type)
        ++each;
    return each[later]["id"].text();
}

/// Gives each of the first blocks another fault, and returns what they are.
std::vector<std::string> plantFaults(Value& file) {
    Value orders = file["orders"];
    const auto give = [&](Value order) {
        order.set("tick", 3000);
        orders.push(std::move(order));
    };
    const auto camp = [&](int block) { return objectOf(file, block, "lumber_camp"); };
    give(Value::object({{"do", "set"}, {"object", camp(0)}, {"radius", 2}}));
    give(Value::object({{"do", "set"}, {"object", camp(1)}, {"capacity", 10}}));
    give(Value::object({{"do", "remove"}, {"id", camp(2)}}));
    for (int tree = 0; tree < 3; ++tree)
        give(Value::object(
            {{"do", "set"}, {"object", objectOf(file, 3, "tree", tree)}, {"stock", Value::object({{"wood", 0}})}}));
    for (const Value& object : file["objects"].items())
        if (object["id"].text() == camp(4))
            for (const Pos side : {Pos(0, -1), Pos(-1, 0), Pos(1, 0), Pos(0, 1)})
                give(Value::object({{"do", "paint"}, {"at", *object["at"].pos() + side}, {"tile", "#"}}));
    file.set("orders", orders);
    return {"radius shrunk", "camp full", "camp removed", "trees emptied", "camp walled in"};
}

void whyAgainstTheDay(Table& table) {
    Value file = town(colonists);
    const std::vector<std::string> faults = plantFaults(file);
    const ScenarioPtr scenario = loadScenarioText(toJson(file), "town").value();
    // Half an hour into the second day's shift, when every block is at work or knows that it cannot be.
    constexpr Tick asked = ticksPerDay + ticksPerHour / 2;
    const double day = cpuSeconds([&] { Simulation(scenario).runTo(ticksPerDay); }, 3);
    Simulation run(scenario);
    run.runTo(asked);
    table.note(fmt::format("a day of {} colonists: {:.0f} ms", colonists, 1000 * day));

    double worst = 0;
    int unfixed = 0;
    for (std::size_t block = 0; block < faults.size(); ++block) {
        Question question{.causes = false, .fixes = false};
        for (int hand = 0; hand < perBlock && (hand == 0 || why(run, question)->status != "idle"); ++hand)
            question.agent = fmt::format("a{}", block * perBlock + hand);
        question.causes = true;
        const double causes = cpuSeconds([&] { static_cast<void>(why(run, question)); }, 3);
        question.fixes = true;
        Answer answer;
        const double whole = cpuSeconds([&] { answer = why(run, question).value(); }, 3);
        table.note(fmt::format("{} ({}): causes {:.1f} ms, with {} proven {:.0f} ms, {:.2f} of the day", faults[block],
                               answer.reason, 1000 * causes, counted(std::ssize(answer.fixes), "fix"), 1000 * whole,
                               whole / day));
        worst = std::max(worst, whole);
        unfixed += answer.fixes.empty() ? 1 : 0;
    }
    table.atMost("the costliest why with its fixes / running the day", worst / day, 0.5);
    table.atMost("questions that got no fix", unfixed, 0);
}

} // namespace

REEVE_BENCH("why", whyAgainstTheDay)

} // namespace reeve::bench
