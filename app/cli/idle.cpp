#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/explain/why.h"
#include "core/problems/spells.h"

#include <iostream>

namespace reeve::cli {
namespace {

Result<Exit> listSpells(const Arguments& arguments) {
    const std::string top = arguments.text("--top", "20");
    const std::uint32_t most = toNumber<std::uint32_t>(top).value_or(0);
    if (most == 0)
        return errorIn("reeve", "--top must be a whole number from 1, not " + inQuotes(top));
    const Result<RunFile> file = openToPlay(arguments.text("file"), arguments.text("--team"));
    const Result<Tick> until =
        file.and_then([&](const RunFile& opened) { return readEnd(opened, arguments, "--ticks"); });
    if (!until)
        return tl::unexpected(until.error());

    const std::unique_ptr<Run> run = file->start();
    SpellFinder finder(most, arguments.text("--agent"));
    const bool finished =
        playShowingProgress(*run, *until, [&](Progress& progress) { run->play(*until, finder, progress); });
    if (finished && arguments.has("--agent") && !finder.agent())
        return errorIn(file->path, unknownId(run->view(), run->evidence(), arguments.text("--agent"), true));
    const std::vector<IdleSpell> spells = finder.longest(run->view());
    std::cout << (arguments.has("--json") ? toIndentedJson(Value::object({{"spells", toValue(spells)}}))
                  : spells.empty()        ? "Nobody was idle or stuck, other than in time off.\n"
                                          : toText(spells, {file->clock(), never - ticksPerDay}));
    return finished ? Exit::Done : Exit::Interrupted;
}

} // namespace

Command idleCommand() {
    return {"idle",
            "List the spells in which agents were idle or stuck, the longest first",
            {runFileOption,
             {"--ticks", "WHEN", "Up to this tick or time. By default, a day of a scenario or all of a recording"},
             {"--agent", "ID", "Only this agent's spells"},
             teamOption,
             {"--top", "N", "How many to list; by default, 20"},
             {"--json", "", "Print one JSON object"}},
            listSpells};
}

} // namespace reeve::cli
