#include "core/import/moving_ai.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/files.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <optional>
#include <ranges>

namespace reeve {
namespace {

constexpr std::string_view knownCells = ".G@OTSW";

/// Hands out the lines that are not blank, without the spaces around them.
class Lines {
public:
    Lines(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

    std::optional<std::string_view> next() {
        while (!rest_.empty()) {
            const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
            line_ = rest_.substr(0, end);
            rest_.remove_prefix(end);
            rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
            ++number_;
            if (!trimmed(line_).empty())
                return trimmed(line_);
        }
        return std::nullopt;
    }

    /// `part` lies in the line last handed out.
    tl::unexpected<Diagnostics> error(std::string_view part, std::string message) const {
        const int column = static_cast<int>(part.data() - line_.data()) + 1;
        return tl::unexpected(Diagnostics{{name_, number_, column, std::move(message)}});
    }

    tl::unexpected<Diagnostics> errorAtEnd(std::string message) const {
        return tl::unexpected(Diagnostics{{name_, std::max(number_, 1), 1, std::move(message)}});
    }

private:
    std::string_view rest_;
    std::string_view line_;
    const std::string& name_;
    int number_ = 0;
};

std::string_view firstWord(std::string_view line) {
    return line.substr(0, line.find_first_of(" \t"));
}

std::string_view takeLastWord(std::string_view& line) {
    const std::string_view word = line.substr(line.find_last_of(" \t") + 1);
    line.remove_suffix(word.size());
    while (line.ends_with(' ') || line.ends_with('\t'))
        line.remove_suffix(1);
    return word;
}

Result<MovingAiMap> readHeader(Lines& lines) {
    MovingAiMap map;
    while (const auto line = lines.next()) {
        const std::string key = foldedName(firstWord(*line));
        const std::string_view value = trimmed(line->substr(firstWord(*line).size()));
        if (key == "map") {
            if (map.width == 0 || map.height == 0)
                return lines.error(*line, fmt::format("the header gives no {}", map.width == 0 ? "width" : "height"));
            return map;
        }
        if (key == "type") {
            if (foldedName(value) != "octile")
                return lines.error(*line, fmt::format("only octile maps can be read, and this is {}", inQuotes(value)));
        } else if (key == "width" || key == "height") {
            int& side = key == "width" ? map.width : map.height;
            if (side != 0)
                return lines.error(*line, fmt::format("the {} is given twice", key));
            side = toNumber<int>(value).value_or(0);
            if (side < 1 || side > limits::mapSide)
                return lines.error(*line, fmt::format("the {} must be a whole number from 1 to the limit of {}, not {}",
                                                      key, limits::mapSide, inQuotes(value)));
        } else {
            return lines.error(*line, unknownName("header line", firstWord(*line), {"type", "height", "width", "map"}));
        }
    }
    return lines.errorAtEnd("the file ends before the line \"map\" that begins the grid");
}

} // namespace

bool looksLikeMovingAiMap(std::string_view text) {
    const std::string noName;
    const std::string key = foldedName(firstWord(Lines(text, noName).next().value_or("")));
    return key == "type" || key == "height" || key == "width";
}

Result<MovingAiMap> parseMovingAiMap(std::string_view text, const std::string& name) {
    Lines lines(text, name);
    Result<MovingAiMap> map = readHeader(lines);
    if (!map)
        return map;
    for (int y = 0; y < map->height; ++y) {
        const auto row = lines.next();
        if (!row)
            return lines.errorAtEnd(fmt::format("the map ends after {} of its {} rows", y, map->height));
        if (const std::size_t at = row->find_first_not_of(knownCells); at != std::string_view::npos)
            return lines.error(row->substr(at), fmt::format("unknown cell; the format has only {}", knownCells));
        if (std::ssize(*row) != map->width)
            return lines.error(*row, fmt::format("this row has {} cells, and the header says the width is {}",
                                                 row->size(), map->width));
        map->cells += *row;
    }
    if (const auto extra = lines.next())
        return lines.error(*extra, fmt::format("the map has more rows than its height of {}", map->height));
    return map;
}

Result<MovingAiMap> readMovingAiMap(const std::filesystem::path& path) {
    return readText(path).and_then([&](const std::string& text) { return parseMovingAiMap(text, pathText(path)); });
}

Result<std::vector<MovingAiQuery>> parseMovingAiQueries(std::string_view text, const std::string& name,
                                                        const MovingAiMap& map) {
    Lines lines(text, name);
    auto line = lines.next();
    if (!line)
        return lines.errorAtEnd("the file is empty");
    // The oldest files have no header.
    if (foldedName(firstWord(*line)) == "version") {
        const std::string_view version = trimmed(line->substr(firstWord(*line).size()));
        if (toNumber<double>(version) != 1.0)
            return lines.error(*line, fmt::format("only version 1 can be read, and this is {}", inQuotes(version)));
        line = lines.next();
    }
    std::vector<MovingAiQuery> queries;
    for (; line; line = lines.next()) {
        // Taken from the right, because the map's path may hold spaces.
        std::string_view rest = *line;
        std::array<std::string_view, 7> words;
        for (std::string_view& word : std::views::reverse(words))
            word = takeLastWord(rest);
        if (firstWord(rest) == rest)
            return lines.error(*line, "expected nine fields: bucket, map, width, height, start x, start y, goal x, "
                                      "goal y and length");
        std::array<int, 6> whole{};
        for (std::size_t i = 0; i < whole.size(); ++i) {
            whole[i] = toNumber<int>(words[i]).value_or(-1);
            if (whole[i] < 0)
                return lines.error(words[i], fmt::format("expected a whole number, not {}", inQuotes(words[i])));
        }
        const auto length = toNumber<double>(words.back());
        if (!length || !std::isfinite(*length))
            return lines.error(words.back(), fmt::format("expected a length, not {}", inQuotes(words.back())));
        if (whole[0] != map.width || whole[1] != map.height)
            return lines.error(words[0], fmt::format("this query is for a map of {} × {}, and the map is {} × {}",
                                                     whole[0], whole[1], map.width, map.height));
        for (const int x : {2, 4})
            if (whole[x] >= map.width || whole[x + 1] >= map.height)
                return lines.error(words[x], fmt::format("[{}, {}] is off the map", whole[x], whole[x + 1]));
        queries.push_back({{whole[2], whole[3]}, {whole[4], whole[5]}, *length});
    }
    return queries;
}

Result<std::vector<MovingAiQuery>> readMovingAiQueries(const std::filesystem::path& path, const MovingAiMap& map) {
    return readText(path).and_then(
        [&](const std::string& text) { return parseMovingAiQueries(text, pathText(path), map); });
}

} // namespace reeve
