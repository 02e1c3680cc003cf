#include "app/cli/long_run.h"
#include "app/cli/progress_line.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/files/files.h"
#include "core/study/test_report.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

TestedFile testShowingProgress(const std::string& path, const Arguments& arguments) {
    Progress progress;
    const ProgressLine line([&] { return fmt::format("{}: {:.0f}%", path, std::max(0.0, progress.done()) * 100); });
    return testFile(path, {arguments.text("--team"), arguments.text("--expect")}, progress);
}

Result<Exit> testFiles(const Arguments& arguments) {
    const Result<std::vector<std::string>> paths = findTestFiles(arguments.all("file"));
    if (!paths)
        return tl::unexpected(paths.error());
    std::vector<TestedFile> files;
    Value described = Value::array();
    std::int64_t total = 0;
    std::int64_t failed = 0;
    std::int64_t unloaded = 0;
    for (const std::string& path : *paths) {
        const TestedFile& file = files.emplace_back(testShowingProgress(path, arguments));
        total += std::ssize(file.cases);
        failed += static_cast<std::int64_t>(file.failures());
        unloaded += file.mistakes.empty() ? 0 : 1;
        described.push(toValue(file));
        if (!arguments.has("--json"))
            std::cout << toText(file) << std::flush;
        std::cerr << describe(file.mistakes);
    }
    if (arguments.has("--json"))
        std::cout << toIndentedJson(Value::object({{"held", total - failed}, {"failed", failed}, {"files", described}}))
                  << '\n';
    else
        std::cout << fmt::format("\n{} of {} held{}.\n", total - failed, counted(total, "expectation"),
                                 unloaded > 0 ? fmt::format(", and {} did not load", counted(unloaded, "file")) : "");
    if (arguments.has("--junit"))
        if (const Result<void> written = writeAtomically(arguments.text("--junit"), toJUnit(files)); !written)
            return tl::unexpected(written.error());
    if (unloaded > 0)
        return Exit::BadInput;
    return failed > 0 ? Exit::Failed : Exit::Done;
}

} // namespace

Command testCommand() {
    return {"test",
            "Hold scenarios and recordings to their expectations",
            {{"file", "FILE", "Scenarios, recordings, or folders of them", true, true},
             {"--expect", "FILE", "A recording's expectations; by default, NAME.expect.json beside it"},
             teamOption,
             {"--junit", "OUT", "Also write the results as JUnit XML"},
             {"--json", "", "Print one JSON object"}},
            testFiles};
}

} // namespace reeve::cli
