#include "app/cli/check_recording.h"

#include "core/base/json.h"
#include "core/recording/recording_check.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

using recording::Gap;
using recording::OccurrenceTable;
using recording::Recording;

std::vector<std::pair<std::string, recording::Occurrences>> mostOftenFirst(const OccurrenceTable& table) {
    std::vector<std::pair<std::string, recording::Occurrences>> rows(table.begin(), table.end());
    std::ranges::sort(rows, {},
                      [](const auto& row) { return std::tuple(-row.second.count, row.second.firstLine, row.first); });
    return rows;
}

Value occurrencesJson(const OccurrenceTable& table) {
    Value rows = Value::array();
    for (const auto& [what, met] : mostOftenFirst(table))
        rows.push(Value::object({{"text", what}, {"count", met.count}, {"first_line", met.firstLine}}));
    return rows;
}

Value checkJson(const Recording& recording, const std::vector<Gap>& gaps) {
    Value missing = Value::array();
    for (const Gap& gap : gaps)
        missing.push(Value::object({{"event", gap.event},
                                    {"text", gap.advice},
                                    {"ticks", gap.ticks},
                                    {"agent", gap.agent},
                                    {"tick", gap.tick}}));
    return Value::object({{"skipped", occurrencesJson(recording.remarkKinds())},
                          {"unknown_events", occurrencesJson(recording.unknownEvents())},
                          {"unknown_keys", occurrencesJson(recording.unknownKeys())},
                          {"missing", missing}});
}

void printOccurrences(const char* heading, const OccurrenceTable& table,
                      FunctionRef<std::string(const std::string&)> describe) {
    if (!table.empty())
        std::cout << '\n' << heading << '\n';
    for (const auto& [what, met] : mostOftenFirst(table))
        std::cout << fmt::format("  {:>7}  {} (first on line {})\n", met.count, describe(what), met.firstLine);
}

void printCheck(const RunFile& file, const std::vector<Gap>& gaps) {
    const Recording& recording = *file.recording;
    const Clock& clock = file.clock();
    const auto asItIs = [](const std::string& what) { return what; };
    std::cout << fmt::format("{}: {} over {}. {}\n", file.path, counted(recording.catalog().agentCount(), "agent"),
                             clock.duration(recording.lastTick() - recording.firstTick()),
                             recording.remarkKinds().empty() ? "Every line was read." : "Some lines are at fault.");
    printOccurrences("Lines skipped or in doubt", recording.remarkKinds(), asItIs);
    printOccurrences("Unknown events, which are only shown in the log", recording.unknownEvents(),
                     [](const std::string& event) {
                         const std::string nearest = nearestName(event, recording::eventNames());
                         return inQuotes(event) + (nearest.empty() ? "" : "; did you mean " + inQuotes(nearest) + '?');
                     });
    printOccurrences("Unknown keys, which are only shown in the log", recording.unknownKeys(), asItIs);
    if (clock.kind == Clock::Kind::Ticks)
        std::cout
            << "\nThe header has no \"tick_rate\", so times are shown as ticks, and thresholds take ten to a second.\n";
    std::cout << (gaps.empty() ? "\nEvery idle agent has a reason, and Reeve misses no event.\n"
                               : "\nWhat would explain the most\n");
    for (const Gap& gap : gaps)
        std::cout << fmt::format("  {:<9} {}\n  {:<9} {} in all; first {} at {}.\n", gap.event, gap.advice, "",
                                 clock.duration(gap.ticks), gap.agent, clock.phrase(gap.tick, gap.tick));
}

} // namespace

Exit checkRecording(const RunFile& file, bool asJson) {
    std::vector<Gap> gaps;
    if (!showingProgress([&](Progress& progress) { gaps = gapsIn(file.recording, progress); }))
        return Exit::Interrupted;
    if (asJson)
        std::cout << toIndentedJson(checkJson(*file.recording, gaps));
    else
        printCheck(file, gaps);
    return file.recording->remarkKinds().empty() ? Exit::Done : Exit::Failed;
}

} // namespace reeve::cli
