#include "core/explain/report.h"

#include "app/cli/command.h"
#include "app/cli/long_run.h"
#include "app/cli/recorded.h"
#include "core/base/json.h"
#include "core/files/csv.h"
#include "core/files/files.h"
#include "core/load/load.h"

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> print(const Arguments& arguments, const Report& found, const Clock& clock, Exit exit) {
    std::cout << (arguments.has("--json") ? toIndentedJson(toValue(found)) : toText(found, clock));
    if (arguments.has("--csv")) {
        std::string table;
        for (const CsvRow& row : toRows(toValue(found)))
            table += csvLine(row);
        if (const Result<void> written = writeAtomically(arguments.text("--csv"), table); !written)
            return tl::unexpected(written.error());
    }
    return exit;
}

Result<Exit> report(const Arguments& arguments) {
    const std::string file = arguments.text("file");
    if (std::error_code unknown; std::filesystem::equivalent(arguments.text("--csv"), file, unknown))
        return errorIn(file, "the table would overwrite the file that it is about");
    if (isRecording(file))
        return reportOnRecording(arguments).and_then(
            [&](const RecordedReport& found) { return print(arguments, found.report, found.clock, Exit::Done); });
    if (!arguments.has("--ticks"))
        return errorIn({}, "--ticks is required, to say how long to run the scenario");
    const Result<ScenarioPtr> scenario = loadScenarioFile(file);
    const Result<Tick> until = scenario.and_then(
        [&](const ScenarioPtr& loaded) { return readWhen(loaded->clock, "--ticks", arguments.text("--ticks")); });
    if (!until)
        return tl::unexpected(until.error());

    Reporter reporter((*scenario)->rules);
    Simulation simulation(*scenario, {&reporter});
    const bool finished = runShowingProgress(simulation, *until);
    return print(arguments, reporter.report(simulation.sim()), (*scenario)->clock,
                 finished ? Exit::Done : Exit::Interrupted);
}

} // namespace

Command reportCommand() {
    return {"report",
            "Run a scenario or read a recording, and show its problems, the time lost by cause, and its output",
            {{"file", "FILE", "A scenario, example:NAME, or a recording", true},
             {"--ticks", "WHEN", "Up to this tick, time, or day and time. For a recording, its end by default"},
             {"--csv", "OUT", "Also write the figures to this file"},
             {"--json", "", "Print one JSON object"}},
            report};
}

} // namespace reeve::cli
