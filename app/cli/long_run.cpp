#include "app/cli/long_run.h"

#include "app/cli/progress_line.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <csignal>
#include <iostream>

namespace reeve::cli {
namespace {

std::atomic<Progress*> interruptible = nullptr;

std::string percent(std::string_view doing, const Progress& progress) {
    return fmt::format("{}, {:.0f}%", doing, 100 * std::max(0.0, progress.done()));
}

} // namespace

Result<int> numberOf(const Arguments& arguments, const std::string& name, int fallback, int least, int most) {
    const std::string text = arguments.text(name, std::to_string(fallback));
    const std::optional<int> number = toNumber<int>(text);
    if (!number || *number < least || *number > most)
        return errorIn("reeve",
                       fmt::format("{} takes a whole number from {} to {}, not {}", name, least, most, inQuotes(text)));
    return *number;
}

Result<Tick> readWhen(const Clock& clock, const std::string& option, const std::string& text) {
    if (const std::optional<Tick> tick = clock.parse(text))
        return *tick;
    const bool takesLength = clock.hasDays() && (option == "--ticks" || option == "--from");
    if (const std::optional<Tick> length = parseDuration(text, clock.perMinute); length && takesLength)
        return *length;
    const char* times = clock.hasDays() ? R"(, a time such as 14:30, or a day and a time in the run such as "2 14:30")"
                        : clock.kind == Clock::Kind::Seconds
                            ? ", or minutes and seconds such as 15:49"
                            : R"(, since this recording's header has no "clock" or "tick_rate")";
    return errorIn("reeve", fmt::format("{} must be a tick from 0 to {}{}{}, not {}", option, limits::ticks,
                                        takesLength ? R"(, a length such as "90 min")" : "", times, inQuotes(text)));
}

Result<RunFile> openShowingProgress(const std::string& path, const std::string& team) {
    Progress progress;
    const ProgressLine line([&] { return percent("reading", progress); });
    return openRunFile(path, team, progress);
}

Result<RunFile> openToPlay(const std::string& path, const std::string& team) {
    Result<RunFile> file = openShowingProgress(path, team);
    if (!file || !file->recording)
        return file;
    std::cerr << describe(file->recording->remarks());
    std::vector<std::string> unknown;
    for (const auto& [event, occurrences] : file->recording->unknownEvents())
        unknown.push_back(inQuotes(event));
    if (!unknown.empty())
        std::cerr << fmt::format("{}: unknown events play no part in this answer: {}\n", path, listed(unknown));
    return file;
}

Result<Tick> readEnd(const RunFile& file, const Arguments& arguments, const std::string& option) {
    const Tick last = file.recording ? file.recording->lastTick() : file.clock().dayLength();
    Result<Tick> tick = readWhen(file.clock(), option, arguments.text(option, std::to_string(last)));
    if (!tick || !file.recording)
        return tick;
    if (const Tick first = file.recording->firstTick(); *tick < first)
        return errorIn(file.path, fmt::format("the recording begins at tick {}, after tick {}", first, *tick));
    if (*tick > last)
        std::cerr << fmt::format("{}: the recording ends at tick {}, so the answer is for that tick\n", file.path,
                                 last);
    return std::min(*tick, last);
}

bool showingProgress(FunctionRef<void(Progress&)> work, std::function<std::string()> line) {
    Progress progress;
    interruptible = &progress;
    const auto cancel = [](int /*signal*/) { interruptible.load()->cancel(); };
    const auto onInterrupt = std::signal(SIGINT, cancel);
    const auto onTerminate = std::signal(SIGTERM, cancel);
    {
        const ProgressLine shown(line ? std::move(line) : [&] { return percent("running", progress); });
        work(progress);
    }
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onTerminate);
    interruptible = nullptr;
    return !progress.cancelled();
}

bool playShowingProgress(const Run& run, Tick until, FunctionRef<void(Progress&)> work) {
    if (showingProgress(work))
        return true;
    std::cerr << fmt::format("reeve: stopped at tick {} of {}\n", run.now(), until);
    return false;
}

} // namespace reeve::cli
