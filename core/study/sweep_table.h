#pragma once

#include "core/base/diagnostics.h"
#include "core/files/csv.h"

#include <filesystem>
#include <map>

namespace reeve {

class Sweep;

/// The finished runs of one sweep.
struct SweepTable {
    CsvRow header;
    /// By run, from 0. The `run` column counts from 1.
    std::map<std::size_t, CsvRow> rows;

    /// In the order of the runs.
    std::string csv() const;
    /// The runs that could not load.
    std::vector<const CsvRow*> failures() const;
};

/// What an earlier start of this sweep left in the file; nothing if there is no file. Any other content is an error.
[[nodiscard]] Result<SweepTable> readFinishedRuns(const std::filesystem::path& path, const Sweep& sweep);

/// The files must be of one sweep, and together hold every run of it.
[[nodiscard]] Result<SweepTable> mergeShards(const std::vector<std::string>& paths);

} // namespace reeve
