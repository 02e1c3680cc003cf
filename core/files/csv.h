#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reeve {

using CsvRow = std::vector<std::string>;

/// One row, with its line end. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csvLine(const CsvRow& fields);

/// Reads back what `csvLine` wrote, with either line end. A last line that has no end was cut short, and is dropped.
std::vector<CsvRow> parseCsv(std::string_view text);

} // namespace reeve
