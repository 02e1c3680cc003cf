#include "core/explain/report.h"

#include "app/cli/command.h"
#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/io/csv.h"
#include "core/io/files.h"
#include "core/io/load.h"

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> report(const Arguments& arguments) {
    const Result<ScenarioPtr> scenario = loadScenarioFile(arguments.text("file"));
    const Result<Tick> until = scenario.and_then([&](const ScenarioPtr& loaded) { return readWhen(loaded->clock, "--ticks", arguments.text("--ticks")); });
    if (!until)
        return tl::unexpected(until.error());
    if (std::error_code unknown; std::filesystem::equivalent(arguments.text("--csv"), arguments.text("file"), unknown))
        return errorIn(arguments.text("--csv"), "the table would overwrite the scenario");

    Reporter reporter((*scenario)->rules);
    Simulation simulation(*scenario, {&reporter});
    const bool finished = runShowingProgress(simulation, *until);
    const Report found = reporter.report(simulation.stage());
    std::cout << (arguments.has("--json") ? toIndentedJson(toValue(found)) + '\n' : toText(found, (*scenario)->clock));
    if (arguments.has("--csv")) {
        std::string table;
        for (const CsvRow& row : toRows(toValue(found)))
            table += csvLine(row);
        if (const Result<void> written = writeAtomically(arguments.text("--csv"), table); !written)
            return tl::unexpected(written.error());
    }
    return finished ? Exit::Done : Exit::Interrupted;
}

} // namespace

Command reportCommand() {
    return {"report",
            "Run a scenario, and show its problems, the time lost by cause, and its output",
            {{"file", "FILE", "A scenario, or example:NAME", true},
             {"--ticks", "WHEN", "Run to this tick, time, or day and time", true},
             {"--csv", "OUT", "Also write the figures to this file"},
             {"--json", "", "Print one JSON object"}},
            report};
}

} // namespace reeve::cli
