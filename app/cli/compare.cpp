#include "app/cli/command.h"
#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/load/load.h"
#include "core/problems/comparison.h"
#include "core/problems/summary.h"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

namespace reeve::cli {
namespace {

std::string figure(const std::optional<double>& value) {
    return value ? fmt::format("{}", std::round(*value * 10) / 10) : "-";
}

std::string changeIn(const ComparisonRow& row) {
    const double change = std::round((row.values[1].value_or(NAN) - row.values[0].value_or(NAN)) * 10) / 10;
    if (std::isnan(change) || change == 0)
        return {};
    if (row.better == ComparisonRow::Better::Neither)
        return fmt::format("{:>+10}", change);
    return fmt::format("{:>+10}  {}", change,
                       (change > 0) == (row.better == ComparisonRow::Better::Higher) ? "better" : "worse");
}

void printText(const Arguments& arguments, const Comparison& comparison) {
    std::cout << fmt::format("A  {}, {}\nB  {}, {}\n\n{:<30}{:>10}{:>10}{:>10}\n", arguments.text("a"),
                             formatDuration(comparison.ticks[0]), arguments.text("b"),
                             formatDuration(comparison.ticks[1]), "", "A", "B", "Change");
    std::string group;
    for (const ComparisonRow& row : comparison.rows) {
        if (std::exchange(group, row.group) != row.group)
            std::cout << group << '\n';
        std::cout << fmt::format("  {:<28}{:>10}{:>10}{}\n", row.label, figure(row.values[0]), figure(row.values[1]),
                                 changeIn(row));
    }
}

void printJson(const Comparison& comparison) {
    const auto number = [](const std::optional<double>& value) { return value ? Value(*value) : Value(); };
    Value rows = Value::array();
    for (const ComparisonRow& row : comparison.rows)
        rows.push(Value::object({{"key", row.key}, {"a", number(row.values[0])}, {"b", number(row.values[1])}}));
    std::cout << toIndentedJson(Value::object(
                     {{"ticks", Value::array({comparison.ticks[0], comparison.ticks[1]})}, {"rows", rows}}))
              << '\n';
}

Result<Exit> compareFiles(const Arguments& arguments) {
    Diagnostics mistakes;
    std::vector<std::pair<ScenarioPtr, Tick>> runs;
    for (const char* side : {"a", "b"}) {
        const Result<ScenarioPtr> scenario = loadScenarioFile(arguments.text(side));
        const Result<Tick> until = scenario.and_then([&](const ScenarioPtr& loaded) {
            return readWhen(loaded->clock, "--ticks", arguments.text("--ticks", std::to_string(ticksPerDay)));
        });
        if (until)
            runs.emplace_back(*scenario, *until);
        else
            mistakes.insert(mistakes.end(), until.error().begin(), until.error().end());
    }
    if (!mistakes.empty())
        return tl::unexpected(std::move(mistakes));
    std::vector<Summary> summaries;
    for (const auto& [scenario, until] : runs) {
        Summariser summariser;
        Simulation simulation(scenario, {&summariser});
        if (!runShowingProgress(simulation, until))
            return Exit::Interrupted;
        summaries.push_back(summariser.summary(simulation.sim()));
    }
    if (arguments.has("--json"))
        printJson(compare(summaries));
    else
        printText(arguments, compare(summaries));
    return Exit::Done;
}

} // namespace

Command compareCommand() {
    return {"compare",
            "Run two scenarios, and set what they came to side by side",
            {{"a", "A", "The scenario before a change", true},
             {"b", "B", "The one after it", true},
             {"--ticks", "WHEN", "How long each run is; by default, a day"},
             {"--json", "", "Print one JSON object"}},
            compareFiles};
}

} // namespace reeve::cli
