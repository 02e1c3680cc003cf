#include "core/study/sweep.h"

#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/files/output.h"
#include "core/files/platform.h"
#include "core/study/sweep_table.h"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <iostream>

namespace reeve::cli {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t mostThreads = 1024;

/// 0 for anything but a whole number from 1 to `most`.
std::size_t countIn(std::string_view text, std::size_t most) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return error == std::errc() && end == text.data() + text.size() && count <= most ? count : 0;
}

Result<Sweep> plan(const Arguments& arguments) {
    if (arguments.all("file").size() > 1)
        return errorIn("reeve sweep", "it varies one scenario at a time; several files are for --merge");
    std::vector<std::string> typed = arguments.all("--vary");
    if (arguments.has("--seeds")) {
        if (countIn(arguments.text("--seeds"), mostSweepRuns) == 0)
            return errorIn("--seeds", fmt::format("expected a whole number from 1 to {}", mostSweepRuns));
        typed.push_back("seed=1.." + arguments.text("--seeds"));
    }
    if (typed.empty())
        return errorIn("reeve sweep", "say what to vary, such as --vary camp.radius=4..16 or --seeds 10");
    std::vector<SweepAxis> axes;
    for (const std::string& each : typed) {
        auto axis = parseSweepAxis(each);
        if (!axis)
            return errorIn("--vary " + each, axis.error());
        axes.push_back(std::move(*axis));
    }
    return readScenarioText(arguments.path("file")).and_then([&](std::string text) {
        return Sweep::plan(std::move(text), arguments.path("file"), std::move(axes), arguments.text("--ticks"));
    });
}

/// Every Nth run, so that each shard has its share of the slow ones.
Result<std::vector<std::size_t>> runsOfShard(std::string_view shard, std::size_t total) {
    const std::size_t slash = std::min(shard.find('/'), shard.size());
    const std::size_t count = countIn(shard.substr(std::min(slash + 1, shard.size())), mostSweepRuns);
    const std::size_t index = countIn(shard.substr(0, slash), count);
    if (index == 0)
        return errorIn("--shard", fmt::format("expected I/N with I from 1 to N, such as 2/8, not {}", inQuotes(shard)));
    std::vector<std::size_t> runs;
    for (std::size_t run = index - 1; run < total; run += count)
        runs.push_back(run);
    return runs;
}

Result<Exit> deliver(const Arguments& arguments, const SweepTable& table, const std::string& outcome,
                     bool finished = true) {
    if (arguments.has("--output"))
        if (const Result<void> written = writeAtomically(arguments.path("--output"), table.csv()); !written)
            return tl::unexpected(written.error());
    if (arguments.has("--json")) {
        Value runs = Value::array();
        for (const auto& [run, row] : table.rows) {
            Value::Members fields;
            for (std::size_t column = 0; column < row.size(); ++column) {
                const Value number =
                    table.header[column] == "hash" ? Value() : parseJson(row[column]).value_or(Value());
                fields.push_back(
                    {table.header[column], number.isNumber() || row[column].empty() ? number : row[column]});
            }
            runs.push(std::move(fields));
        }
        std::cout << toIndentedJson(Value::object({{"runs", runs}})) << '\n';
    } else if (!arguments.has("--output")) {
        std::cout << table.csv();
    }
    if (arguments.has("--output") || !finished)
        std::cerr << outcome << '\n';
    const std::vector<const CsvRow*> failed = table.failures();
    if (!failed.empty())
        std::cerr << fmt::format("{} could not start; the first is run {}: {}\n", counted(std::ssize(failed), "run"),
                                 failed.front()->front(), failed.front()->at(table.header.size() - 2));
    if (!finished)
        return Exit::Interrupted;
    return failed.empty() ? Exit::Done : Exit::Failed;
}

Result<Exit> merge(const Arguments& arguments) {
    for (const char* option : {"--vary", "--seeds", "--ticks", "--shard", "--threads", "--restart"})
        if (arguments.has(option))
            return errorIn(option, "this has no use with --merge, which runs nothing");
    return mergeShards(arguments.all("file")).and_then([&](const SweepTable& table) {
        return deliver(
            arguments, table,
            fmt::format("Merged {} into {}.", counted(std::ssize(table.rows), "run"), arguments.text("--output")));
    });
}

Result<SweepTable> resume(const Arguments& arguments, const Sweep& sweep) {
    const fs::path output = arguments.path("--output");
    Result<SweepTable> table =
        arguments.has("--restart") ? SweepTable{sweep.header()} : readFinishedRuns(output, sweep);
    if (!table)
        table.error().push_back(
            {pathText(output), 0, 0, "it was left as it is; write to another file, or replace it with --restart"});
    return table;
}

Result<Exit> sweepFile(const Arguments& arguments) {
    if (arguments.has("--merge"))
        return merge(arguments);
    const std::size_t threads = countIn(arguments.text("--threads"), mostThreads);
    if (arguments.has("--threads") && threads == 0)
        return errorIn("--threads", fmt::format("expected a whole number from 1 to {}", mostThreads));
    const Result<Sweep> sweep = plan(arguments);
    if (!sweep)
        return tl::unexpected(sweep.error());
    Result<std::vector<std::size_t>> runs = runsOfShard(arguments.text("--shard", "1/1"), sweep->runCount());
    if (!runs)
        return tl::unexpected(runs.error());
    Result<SweepTable> table = resume(arguments, *sweep);
    if (!table)
        return tl::unexpected(table.error());
    const std::size_t total = runs->size();
    const std::size_t kept = std::erase_if(*runs, [&](std::size_t run) { return table->rows.contains(run); });

    // Each row is in the file as soon as it is known, so that not even a kill loses it. They are sorted at the end.
    const std::string output = arguments.text("--output");
    const bool journalled = !output.empty() && !isStream(utf8Path(output));
    OutputFile journal(utf8Path(output));
    const auto append = [&](const std::string& lines) {
        if (!journalled)
            return Result<void>();
        journal.stream() << lines;
        return journal.commit();
    };
    Result<void> written = append(table->csv());
    std::atomic<std::size_t> done = kept;
    const auto line = [&, began = std::chrono::steady_clock::now()] {
        const std::size_t now = done;
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
        const double left = spent.count() * static_cast<double>(total - now) /
                            static_cast<double>(std::max<std::size_t>(now - kept, 1));
        return fmt::format("{} of {} runs{}", now, total, now > kept ? fmt::format(", about {:.0f} s left", left) : "");
    };
    const auto runAll = [&](Progress& progress) {
        sweep->runAll(*runs, static_cast<unsigned>(threads), progress, [&](std::size_t run, CsvRow row) {
            written = append(csvLine(row));
            if (!written)
                progress.cancel();
            table->rows[run] = std::move(row);
            ++done;
        });
    };
    const bool finished = written && showingProgress(runAll, line);
    if (!written)
        return tl::unexpected(written.error());
    if (!finished)
        return deliver(arguments, *table,
                       fmt::format("Stopped after {} of {} runs.{}", done.load(), total,
                                   journalled ? " The same command goes on from here." : ""),
                       false);
    return deliver(arguments, *table,
                   fmt::format("Wrote {} to {}{}.", counted(std::ssize(table->rows), "run"), output,
                               kept > 0 ? fmt::format(", which had {} of them already", kept) : ""));
}

} // namespace

Command sweepCommand() {
    return {"sweep",
            "Run variations of a scenario, and write one CSV row a run",
            {{"file", "FILE", "The scenario; with --merge, the shards' CSV files", true, true},
             {"--vary", "PATH=VALUES",
              "Such as camp.radius=4..16/2, ada.count=1,2,4 or schedules.night.0.from=20:00..23:00", false, true},
             {"--seeds", "N", "Run every combination with the seeds 1 to N"},
             {"--ticks", "WHEN", "How long each run is; by default, a day"},
             outputOption("-o,--output", "The CSV file. If it holds part of this sweep, only the rest is run"),
             {"--restart", "", "Replace OUT, even if it holds another table"},
             {"--threads", "N", "By default, one a core"},
             {"--shard", "I/N", "Run only the Ith of N shares, counting from 1"},
             {"--merge", "", "Join the shards' files into one"},
             {"--json", "", "Print the rows as one JSON object"}},
            sweepFile};
}

} // namespace reeve::cli
