#include "core/study/sweep_table.h"

#include "core/base/text.h"
#include "core/files/files.h"
#include "core/files/platform.h"
#include "core/study/sweep.h"

#include <fmt/format.h>

#include <charconv>

namespace reeve {
namespace fs = std::filesystem;
namespace {

/// 0 for anything but a whole number.
std::size_t numberIn(std::string_view text) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? number : 0;
}

std::size_t runCountIn(std::string_view signature) {
    return std::min(numberIn(signature.substr(signature.rfind('/') + 1)), mostSweepRuns);
}

/// Adds a file's rows. `signature` is taken from the first row if it is empty.
Result<void> addRows(const fs::path& path, SweepTable& table, std::string& signature) {
    const Result<std::string> text = readText(path);
    if (!text)
        return tl::unexpected(text.error());
    std::vector<CsvRow> rows = parseCsv(*text);
    if (rows.empty() || rows.front().size() < 3 || rows.front().front() != "run" || rows.front().back() != "sweep")
        return errorIn(pathText(path), "this is not the table of a sweep");
    if (table.header.empty())
        table.header = rows.front();
    const auto ofAnother = [&] {
        return errorIn(pathText(path),
                       "this table is of another sweep: the scenario, its rules, the values or the length differ");
    };
    if (rows.front() != table.header)
        return ofAnother();
    for (std::size_t index = 1; index < rows.size(); ++index) {
        CsvRow& row = rows[index];
        const std::size_t run = numberIn(row.front());
        if (row.size() != table.header.size() || run == 0 || run > runCountIn(row.back()))
            return errorIn(
                pathText(path),
                fmt::format("row {} is damaged; delete it, and the sweep will make that run again", index + 1));
        if (signature.empty())
            signature = row.back();
        if (row.back() != signature)
            return ofAnother();
        if (const auto [known, isNew] = table.rows.try_emplace(run - 1, row); !isNew && known->second != row)
            return errorIn(pathText(path), fmt::format("run {} is given twice, with different results", run));
    }
    return {};
}

} // namespace

std::string SweepTable::csv() const {
    std::string text = csvLine(header);
    for (const auto& [run, row] : rows)
        text += csvLine(row);
    return text;
}

std::vector<const CsvRow*> SweepTable::failures() const {
    std::vector<const CsvRow*> failed;
    for (const auto& [run, row] : rows)
        if (!row[row.size() - 2].empty())
            failed.push_back(&row);
    return failed;
}

Result<SweepTable> readFinishedRuns(const fs::path& path, const Sweep& sweep) {
    SweepTable table{sweep.header()};
    std::error_code unknown;
    if (!fs::is_regular_file(path, unknown) || fs::is_empty(path, unknown))
        return table;
    std::string signature = sweep.signature();
    return addRows(path, table, signature).map([&] { return std::move(table); });
}

Result<SweepTable> mergeShards(const std::vector<std::string>& paths) {
    SweepTable table;
    std::string signature;
    for (const std::string& path : paths)
        if (const Result<void> added = addRows(utf8Path(path), table, signature); !added)
            return tl::unexpected(added.error());
    if (table.rows.empty())
        return errorIn({}, "these shards hold no finished run");
    const std::size_t total = runCountIn(signature);
    if (table.rows.size() == total)
        return table;
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> missing;
    for (std::size_t run = 0; run < total && missing.size() < mostNamed; ++run)
        if (!table.rows.contains(run))
            missing.push_back(std::to_string(run + 1));
    return errorIn({}, fmt::format("the shards hold {} of {}; missing: {}. Run the unfinished shards again.",
                                   table.rows.size(), counted(static_cast<std::int64_t>(total), "run"),
                                   listedFirst(missing, mostNamed, total - table.rows.size())));
}

} // namespace reeve
