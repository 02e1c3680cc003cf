#include "core/files/csv.h"

#include "core/base/text.h"

namespace reeve {
namespace {

bool needsApostrophe(std::string_view field) {
    // One that already begins with apostrophes gets one more, so that reading can always take one off.
    const std::size_t first = field.find_first_not_of('\'');
    return first != std::string_view::npos &&
           std::string_view("=+-@\t\r").find(field[first]) != std::string_view::npos && !toNumber<double>(field);
}

} // namespace

std::string csvLine(const CsvRow& fields) {
    std::string line;
    for (const std::string& field : fields) {
        const bool quoted = field.find_first_of(",\"\r\n") != std::string::npos;
        line += &field == fields.data() ? "" : ",";
        line += quoted ? "\"" : "";
        line += needsApostrophe(field) ? "'" : "";
        for (const char letter : field)
            line.append(letter == '"' ? 2 : 1, letter);
        line += quoted ? "\"" : "";
    }
    return line + '\n';
}

std::vector<CsvRow> parseCsv(std::string_view text) {
    std::vector<CsvRow> rows;
    CsvRow row(1);
    bool quoted = false;
    char previous = 0;
    for (const char letter : text) {
        if (letter == '"') {
            if (!quoted && previous == '"')
                row.back() += '"';
            quoted = !quoted;
        } else if (quoted || (letter != ',' && letter != '\n' && letter != '\r')) {
            row.back() += letter;
        } else if (letter == ',') {
            row.emplace_back();
        } else if (letter == '\n') {
            for (std::string& field : row)
                if (field.starts_with('\'') && needsApostrophe(field))
                    field.erase(0, 1);
            if (row.size() > 1 || !row.front().empty())
                rows.push_back(std::move(row));
            row.assign(1, {});
        }
        previous = letter;
    }
    return rows;
}

} // namespace reeve
