#include "app/cli/long_run.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/files/files.h"
#include "core/files/output.h"
#include "core/study/test_report.h"

#include <fmt/format.h>

#include <iostream>

namespace reeve::cli {
namespace {

std::string testSummary(const std::vector<TestedFile>& files, std::int64_t held, std::int64_t total) {
    const auto unloaded = std::ranges::count_if(files, [](const TestedFile& file) { return !file.mistakes.empty(); });
    const auto stopped = std::ranges::count_if(files, &TestedFile::stopped);
    return fmt::format("\n{} of {} held{}.{}\n", held, counted(total, "expectation"),
                       unloaded > 0 ? fmt::format(", and {} did not load", counted(unloaded, "file")) : "",
                       stopped > 0 ? fmt::format(" Stopped with {} not tested.", counted(stopped, "file")) : "");
}

Result<Exit> testFiles(const Arguments& arguments) {
    const Result<std::vector<std::string>> paths = findTestFiles(arguments.all("file"));
    if (!paths)
        return tl::unexpected(paths.error());
    const TestOptions options{
        arguments.text("--team"), arguments.text("--expect"), {.files = std::make_shared<FileCache>()}};
    std::vector<TestedFile> files;
    Value described = Value::array();
    std::int64_t total = 0;
    std::int64_t failed = 0;
    bool finished = true;
    for (const std::string& path : *paths) {
        TestedFile& file = files.emplace_back(TestedFile{.path = path, .stopped = true});
        const bool begun = finished;
        finished = begun && showingProgress([&](Progress& progress) { file = testFile(path, options, progress); });
        total += std::ssize(file.cases);
        failed += static_cast<std::int64_t>(file.failures());
        described.push(toValue(file));
        if (begun && !arguments.has("--json"))
            std::cout << toText(file) << std::flush;
        std::cerr << describe(file.mistakes);
    }
    if (arguments.has("--json"))
        std::cout << toIndentedJson(Value::object({{"held", total - failed}, {"failed", failed}, {"files", described}}))
                  << '\n';
    else
        std::cout << testSummary(files, total - failed, total);
    if (arguments.has("--junit"))
        if (const Result<void> written = writeAtomically(arguments.path("--junit"), toJUnit(files)); !written)
            return tl::unexpected(written.error());
    if (!finished)
        return Exit::Interrupted;
    if (std::ranges::any_of(files, [](const TestedFile& file) { return !file.mistakes.empty(); }))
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
             outputOption("--junit", "Also write the results as JUnit XML"),
             {"--json", "", "Print one JSON object"}},
            testFiles};
}

} // namespace reeve::cli
