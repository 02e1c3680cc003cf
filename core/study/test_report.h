#pragma once

#include "core/base/diagnostics.h"
#include "core/expect/expectations.h"
#include "core/load/load.h"

namespace reeve {

/// One scenario or recording, held to its expectations.
struct TestedFile {
    struct Case {
        ExpectationResult result;
        /// Its tick on the clock: "day 1 09:30".
        std::string time;
        /// For a failure: the `why` of the first few agents concerned, and the command that opens the moment.
        std::vector<std::string> whys;
        std::string command;
    };

    std::string path;
    /// Why it could not run.
    Diagnostics mistakes;
    /// A file that expects nothing has one, which fails.
    std::vector<Case> cases;
    /// For a scenario with an expectation that fails.
    std::string repairCommand;
    double seconds = 0;
    /// Whether the test was cancelled. It then has no cases.
    bool stopped = false;

    std::size_t failures() const;
};

/// A folder stands for every `.reeve.json` file below it and every recording with expectations, in the order of their
/// names.
[[nodiscard]] Result<std::vector<std::string>> findTestFiles(const std::vector<std::string>& paths);

struct TestOptions {
    /// For a recording: the team to test, and a file in place of the one beside it.
    std::string team;
    std::string expectationFile;
    LoadOptions loading;
};
TestedFile testFile(const std::string& path, const TestOptions& options, Progress& progress);

std::string toText(const TestedFile& file);
Value toValue(const TestedFile& file);
std::string toJUnit(const std::vector<TestedFile>& files);

} // namespace reeve
