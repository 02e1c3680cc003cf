#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/source/run_source.h"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

namespace reeve::cli {
namespace {

std::string figure(const std::optional<double>& value) {
    return value ? fmt::format("{}", std::round(*value * 10) / 10) : "-";
}

std::string changeIn(const ComparisonRow& row) {
    const double change =
        (std::round(row.values[1].value_or(NAN) * 10) - std::round(row.values[0].value_or(NAN) * 10)) / 10;
    if (std::isnan(change) || change == 0)
        return {};
    if (row.better == ComparisonRow::Better::Neither)
        return fmt::format("{:>+10}", change);
    return fmt::format("{:>+10}  {}", change,
                       (change > 0) == (row.better == ComparisonRow::Better::Higher) ? "better" : "worse");
}

void printParting(const Clock& clock, const Comparison& comparison) {
    if (!comparison.partsAt) {
        std::cout << "\nThe two have the same events.\n";
        return;
    }
    std::cout << fmt::format("\nThey part at tick {}{}.\n", *comparison.partsAt,
                             clock.kind == Clock::Kind::Ticks ? "" : " (" + clock.format(*comparison.partsAt) + ')');
    constexpr std::size_t mostShown = 8;
    for (const std::size_t side : {0, 1}) {
        const std::vector<std::string>& lines = comparison.onlyIn[side];
        for (const std::string& line : std::span(lines).first(std::min(lines.size(), mostShown)))
            std::cout << fmt::format("  only in {}  {}\n", "AB"[side], line);
        if (lines.size() > mostShown)
            std::cout << fmt::format("  and {} more\n", lines.size() - mostShown);
    }
}

void printText(const std::vector<RunFile>& files, const Comparison& comparison) {
    std::cout << fmt::format("A  {}, {}\nB  {}, {}\n\n{:<30}{:>10}{:>10}{:>10}\n", files[0].path,
                             files[0].clock().duration(comparison.ticks[0]), files[1].path,
                             files[1].clock().duration(comparison.ticks[1]), "", "A", "B", "Change");
    std::string group;
    for (const ComparisonRow& row : comparison.rows) {
        if (std::exchange(group, row.group) != row.group)
            std::cout << group << '\n';
        std::cout << fmt::format("  {:<28}{:>10}{:>10}{}\n", row.label, figure(row.values[0]), figure(row.values[1]),
                                 changeIn(row));
    }
    if (files[0].recording && files[1].recording)
        printParting(files[0].clock(), comparison);
}

void printJson(const Comparison& comparison) {
    const auto number = [](const std::optional<double>& value) { return value ? Value(*value) : Value(); };
    Value rows = Value::array();
    for (const ComparisonRow& row : comparison.rows)
        rows.push(Value::object({{"key", row.key}, {"a", number(row.values[0])}, {"b", number(row.values[1])}}));
    Value json = Value::object({{"ticks", Value::array({comparison.ticks[0], comparison.ticks[1]})}, {"rows", rows}});
    if (comparison.partsAt) {
        const auto& [a, b] = comparison.onlyIn;
        json.set("parts_at", *comparison.partsAt)
            .set("only_in_a", Value::Array(a.begin(), a.end()))
            .set("only_in_b", Value::Array(b.begin(), b.end()));
    }
    std::cout << toIndentedJson(json) << '\n';
}

Result<Exit> compareFiles(const Arguments& arguments) {
    Diagnostics mistakes;
    std::vector<RunFile> files;
    std::vector<Tick> ends;
    for (const char* side : {"a", "b"}) {
        const Result<RunFile> file = openToPlay(arguments.text(side), arguments.text("--team"));
        const Result<Tick> until =
            file.and_then([&](const RunFile& opened) { return readEnd(opened, arguments, "--ticks"); });
        if (!until) {
            mistakes.insert(mistakes.end(), until.error().begin(), until.error().end());
            continue;
        }
        files.push_back(*file);
        ends.push_back(*until);
    }
    if (!mistakes.empty())
        return tl::unexpected(std::move(mistakes));
    // Counts such as deaths can be set side by side only over the same length of play.
    if (!arguments.has("--ticks"))
        ends.assign(2, std::ranges::min(ends));
    Comparison comparison;
    if (!showingProgress([&](Progress& progress) {
            comparison = compareRuns([&] { return files[0].start(); }, [&] { return files[1].start(); }, ends[0],
                                     ends[1], progress);
        }))
        return Exit::Interrupted;
    if (arguments.has("--json"))
        printJson(comparison);
    else
        printText(files, comparison);
    return Exit::Done;
}

} // namespace

Command compareCommand() {
    return {"compare",
            "Set what two scenarios or recordings came to side by side",
            {{"a", "A", "The scenario or recording before a change", true},
             {"b", "B", "The one after it", true},
             {"--ticks", "WHEN", "How long each run is; by default, a day, or as long as the shorter recording"},
             teamOption,
             {"--json", "", "Print one JSON object"}},
            compareFiles};
}

} // namespace reeve::cli
