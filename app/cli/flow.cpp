#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/files/platform.h"
#include "core/flow/flow_output.h"

#include <iostream>

namespace reeve::cli {
namespace {

struct Trials {
    std::optional<Limits> limits;
    std::optional<HowMany> howMany;
};

Result<Trials> runTrials(const Arguments& arguments, const RunFile& file, Tick ticks, Progress& progress) {
    Trials trials;
    if (!arguments.has("--good") && !arguments.has("--how-many"))
        return trials;
    const Result<Value> root =
        readScenarioText(utf8Path(file.path)).and_then([&](std::string&& text) { return parseJson(std::move(text)); });
    if (!root)
        return tl::unexpected(root.error());
    const TrialRequest request{*root, {utf8Path(file.path)}, ticks};
    const auto keep = [&](auto result, auto& into, const char* option) -> Result<void> {
        if (!result)
            return errorIn(option, result.error().front().message);
        into = std::move(*result);
        return {};
    };
    Result<void> done;
    if (arguments.has("--good"))
        done = keep(findLimits(request, arguments.text("--good"), progress), trials.limits, "--good");
    if (done && arguments.has("--how-many"))
        done = keep(findHowMany(request, arguments.text("--how-many"), progress), trials.howMany, "--how-many");
    return done.map([&] { return std::move(trials); });
}

Result<Exit> showFlow(const Arguments& arguments) {
    const Result<RunFile> file = openToPlay(arguments.text("file"), arguments.text("--team"));
    const Result<Tick> to = file.and_then([&](const RunFile& opened) { return readEnd(opened, arguments, "--ticks"); });
    const Result<Tick> from =
        to.and_then([&](Tick) { return readWhen(file->clock(), "--from", arguments.text("--from", "0")); });
    if (!from)
        return tl::unexpected(from.error());
    if (*from > *to)
        return errorIn("reeve", "--from is after the end of the run");
    for (const char* option : {"--good", "--how-many"}) {
        if (arguments.has(option) && !file->scenario)
            return errorIn(file->path,
                           std::string(option) + " runs a scenario again with changes, and this is a recording");
        if (arguments.has(option) && *from > 0)
            return errorIn("reeve", std::string(option) + " compares whole runs, and so cannot have --from");
    }

    Result<Trials> trials;
    Flow flow;
    const bool finished = showingProgress([&](Progress& progress) {
        trials = runTrials(arguments, *file, *to, progress);
        if (trials)
            flow = trials->limits ? trials->limits->flow : measureFlow(*file->start(), *from, *to, progress);
    });
    if (!trials)
        return tl::unexpected(trials.error());
    // The sheet's bounds count from the start, with what is in store then.
    const std::optional<Balance> balance = file->scenario && flow.from == 0 && flow.to > 0
                                               ? std::optional(balanceOf(*file->scenario, flow.to))
                                               : std::nullopt;
    if (arguments.has("--json")) {
        Value all = toValue(flow);
        if (balance)
            all.set("balance", toValue(*balance, flow));
        if (trials->limits)
            all.set("limits", toValue(*trials->limits));
        if (trials->howMany)
            all.set("how_many", toValue(*trials->howMany));
        std::cout << toIndentedJson(all) << '\n';
    } else if (trials->limits || trials->howMany) {
        std::cout << (trials->limits ? toText(*trials->limits) : "") << (trials->limits && trials->howMany ? "\n" : "")
                  << (trials->howMany ? toText(*trials->howMany) : "");
    } else {
        std::cout << toText(flow) << (balance ? toText(*balance, flow) : "");
    }
    return finished ? Exit::Done : Exit::Interrupted;
}

} // namespace

Command flowCommand() {
    return {
        "flow",
        "Show where goods go and how much each object is used, and find what limits a good",
        {runFileOption,
         {"--ticks", "WHEN", "Up to this tick or time, or for this long. By default a day, or all of a recording"},
         {"--from", "WHEN", "Measure only from this tick or time on"},
         {"--good", "GOOD", "Nudge each number, worker and building, and rank them by how much more of this is made"},
         {"--how-many", "TYPE",
          "Try more and fewer objects of this type, and find the least for which the expectations hold"},
         teamOption,
         {"--json", "", "Print one JSON object"}},
        showFlow};
}

} // namespace reeve::cli
