#pragma once

#include "core/expect/expectations.h"

namespace reeve {

/// One scenario file, held to its expectations.
struct TestedFile {
    struct Case {
        ExpectationResult result;
        /// `Clock::format` of its tick.
        std::string time;
        /// For a failure: the `why` of the first few agents concerned, and the command that opens the moment.
        std::vector<std::string> whys;
        std::string command;
    };

    std::string path;
    /// Why it could not run.
    Diagnostics mistakes;
    /// A scenario that expects nothing has one, which fails.
    std::vector<Case> cases;
    double seconds = 0;

    std::size_t failures() const;
};

/// Folders stand for every `.reeve.json` file below them, in the order of their names.
[[nodiscard]] Result<std::vector<std::string>> findScenarios(const std::vector<std::string>& paths);

TestedFile testFile(const std::string& path, Progress& progress);

std::string toText(const TestedFile& file);
Value toValue(const TestedFile& file);
std::string toJUnit(const std::vector<TestedFile>& files);

} // namespace reeve
