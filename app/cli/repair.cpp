#include "core/repair/repair.h"
#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/edit/json_patch.h"
#include "core/edit/json_text.h"
#include "core/files/output.h"
#include "core/files/platform.h"
#include "core/import/import.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

/// The scenario as its author wrote it, in its own encoding.
Result<JsonText> readAsWritten(const std::string& path) {
    return (path.starts_with("example:") ? readScenarioText(utf8Path(path)) : readBytes(utf8Path(path)))
        .and_then([&](std::string&& bytes) { return JsonText::parse(std::move(bytes), path); });
}

Result<void> writeRepaired(const JsonText& file, const Repair& repair, const std::string& from, const std::string& to,
                           const Scenario& scenario) {
    Value root = file.root();
    applyPatch(root, repair.patch);
    if (!isStream(utf8Path(to)))
        followLinkedFiles(root, utf8Path(from), utf8Path(to));
    return writeOutput(utf8Path(to), file.bytesWith(root), FileKind::Scenario, utf8Paths(scenario.includedFiles));
}

Result<Exit> repairScenario(const Arguments& arguments) {
    const Result<int> runs = numberOf(arguments, "--runs", RepairRequest::usualRuns, 1, 10'000'000);
    const Result<int> pick = numberOf(arguments, "--pick", 1, 1, 1000);
    const Result<int> threads = arguments.has("--threads") ? numberOf(arguments, "--threads", 1, 1, 1024) : 0;
    for (const Result<int>* number : {&runs, &pick, &threads})
        if (!*number)
            return tl::unexpected(number->error());
    if (arguments.has("--pick") && !arguments.has("--output"))
        return errorIn("reeve", "--pick says which repair to write, and so needs -o");
    const std::string path = arguments.text("file");
    const Result<JsonText> file = readAsWritten(path);
    // The loader has the better messages, also for a file that is no scenario.
    Result<ScenarioPtr> scenario =
        file ? loadScenarioText(file->textWith(file->root()), utf8Path(path)) : tl::unexpected(file.error());
    if (!scenario && !isStream(utf8Path(path)))
        scenario = loadScenarioFile(utf8Path(path));
    if (!scenario || !file)
        return tl::unexpected(scenario ? file.error() : scenario.error());

    RepairRequest request{
        .root = file->root(), .path = utf8Path(path), .runs = *runs, .threads = static_cast<unsigned>(*threads)};
    if (arguments.has("--ticks")) {
        const Result<Tick> until = readWhen((*scenario)->clock, "--ticks", arguments.text("--ticks"));
        if (!until)
            return tl::unexpected(until.error());
        request.until = *until;
    }
    std::atomic<int> runsMade = 0;
    std::atomic<int> found = 0;
    request.onNews = [&](const RepairReport& news) {
        runsMade = news.runs;
        found = static_cast<int>(news.repairs.size());
    };
    Result<RepairReport> report;
    const bool finished = showingProgress(
        [&](Progress& progress) { report = findRepairs(request, progress); },
        [&] { return fmt::format("{} of at most {} runs, {}", runsMade.load(), *runs, counted(found, "repair")); });
    if (!report)
        return tl::unexpected(report.error());
    std::cout << (arguments.has("--json") ? toIndentedJson(toValue(*report)) + '\n' : toText(*report)) << std::flush;
    if (!finished)
        return Exit::Interrupted;

    const std::vector<Repair>& repairs = report->repairs;
    if (arguments.has("--output") && repairs.empty()) {
        std::cerr << fmt::format("reeve: {} is not written, as nothing was changed\n", arguments.text("--output"));
    } else if (arguments.has("--output")) {
        if (*pick > std::ssize(repairs))
            return errorIn("reeve", fmt::format("--pick is {}, but only {} found", *pick,
                                                counted(std::ssize(repairs), "repair") +
                                                    (repairs.size() == 1 ? " was" : " were")));
        if (const Result<void> written =
                writeRepaired(*file, repairs[*pick - 1], path, arguments.text("--output"), **scenario);
            !written)
            return tl::unexpected(written.error());
        if (!arguments.has("--json"))
            std::cout << fmt::format("\nWrote {} with repair {}.\n", printable(arguments.text("--output")), *pick);
    }
    return report->isWrong && repairs.empty() ? Exit::Failed : Exit::Done;
}

} // namespace

Command repairCommand() {
    return {
        "repair",
        "Find the mistake in a scenario's rules, schedules or orders, and prove a repair by running it",
        {{"file", "FILE", "A scenario, or example:NAME", true},
         {"--ticks", "WHEN", "How long a run lasts; by default as long as the expectations, or 26 hours with none"},
         {"--runs", "N",
          fmt::format("Try no more edits after this many runs; by default {}", RepairRequest::usualRuns)},
         outputOption("-o,--output", "Write the repaired scenario, with its comments and layout", FileKind::Scenario),
         {"--pick", "N", "Which repair to write; by default the first"},
         {"--threads", "N", "By default, one a core. The result is the same with any number"},
         {"--json", "", "Print one JSON object"}},
        repairScenario};
}

} // namespace reeve::cli
