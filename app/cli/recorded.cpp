#include "app/cli/recorded.h"

#include "app/cli/long_run.h"
#include "app/cli/progress_line.h"
#include "core/base/clockless.h"
#include "core/base/json.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

using Opened = Result<std::unique_ptr<RecordedSource>>;

Opened openShowingProgress(const std::string& file) {
    Progress progress;
    const ProgressLine line([&] { return fmt::format("reading, {:.0f}%", 100 * std::max(0.0, progress.done())); });
    return openRecording(file, Following::No, progress);
}

/// With the cursor at the WHEN that `option` gives, or else at the end.
Opened openAt(const Arguments& arguments, const std::string& option) {
    const std::string file = arguments.text("file");
    Opened opened = openShowingProgress(file);
    if (!opened)
        return opened;
    RecordedSource& source = **opened;
    for (const Diagnostic& remark : source.remarks())
        std::cerr << remark.text() << '\n';
    if (std::vector<std::string> unknown = source.unknownEvents(); !unknown.empty()) {
        std::ranges::transform(unknown, unknown.begin(), inQuotes);
        fmt::print(stderr, "{}: unknown events play no part in this answer: {}\n", file, listed(unknown));
    }
    const std::string when = arguments.text(option, std::to_string(source.lastTick()));
    if (isClockless(source.info().clock) && when.find(':') != std::string::npos)
        return errorIn(file, fmt::format("{} must be a tick, since this recording's header has no \"clock\"", option));
    const Result<Tick> tick = readWhen(source.info().clock, option, when);
    if (!tick)
        return tl::unexpected(tick.error());
    if (*tick < source.firstTick())
        return errorIn(file, fmt::format("the recording begins at tick {}, after tick {}", source.firstTick(), *tick));
    if (*tick > source.lastTick())
        fmt::print(stderr, "{}: the recording ends at tick {}, so the answer is for that tick\n", file,
                   source.lastTick());
    Progress progress;
    source.seek(*tick, progress);
    return opened;
}

} // namespace

Result<Exit> explainRecording(const Arguments& arguments) {
    const Opened source = openAt(arguments, "--at");
    if (!source)
        return tl::unexpected(source.error());
    const WhyQuestion question{.agent = arguments.text("--agent"),
                               .state = arguments.text("--state"),
                               .object = arguments.text("--object"),
                               .fixes = !arguments.has("--no-fixes")};
    const Result<Answer> answer = (*source)->explain(question);
    if (!answer)
        return errorIn(arguments.text("file"), answer.error().front().message);
    Progress progress;
    std::cout << (arguments.has("--json") ? toIndentedJson((*source)->why(question)(progress)) : toText(*answer));
    return Exit::Done;
}

Result<RecordedReport> reportOnRecording(const Arguments& arguments) {
    return openAt(arguments, "--ticks").map([](const std::unique_ptr<RecordedSource>& source) {
        return RecordedReport{source->findings(), source->info().clock};
    });
}

} // namespace reeve::cli
