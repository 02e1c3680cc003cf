#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/files/csv.h"
#include "core/files/output.h"
#include "core/problems/reporter.h"

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> report(const Arguments& arguments) {
    const Result<RunFile> file = openToPlay(arguments.text("file"), arguments.text("--team"));
    if (file && file->scenario && !arguments.has("--ticks"))
        return errorIn({}, "--ticks is required, to say how long to run the scenario");
    const Result<Tick> until =
        file.and_then([&](const RunFile& opened) { return readEnd(opened, arguments, "--ticks"); });
    if (!until)
        return tl::unexpected(until.error());

    const std::unique_ptr<Run> run = file->start();
    Report found;
    const bool finished =
        playShowingProgress(*run, *until, [&](Progress& progress) { found = reportOn(*run, *until, progress); });
    std::cout << (arguments.has("--json") ? toIndentedJson(toValue(found)) : toText(found));
    if (arguments.has("--csv")) {
        std::string table;
        for (const CsvRow& row : toRows(found))
            table += csvLine(row);
        if (const Result<void> written = writeAtomically(arguments.path("--csv"), table); !written)
            return tl::unexpected(written.error());
    }
    return finished ? Exit::Done : Exit::Interrupted;
}

} // namespace

Command reportCommand() {
    return {"report",
            "Run a scenario or read a recording, and show its problems, the time lost by cause, and its output",
            {runFileOption,
             {"--ticks", "WHEN", "Up to this tick, time, or day and time. For a recording, its end by default"},
             teamOption,
             outputOption("--csv", "Also write the figures to this file"),
             {"--json", "", "Print one JSON object"}},
            report};
}

} // namespace reeve::cli
