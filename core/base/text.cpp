#include "core/base/text.h"

#include "core/base/json.h"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace reeve {
namespace {

constexpr std::size_t longestNameShown = 60;

/// Edits from one text to the other, where swapping two neighbours is one edit.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string_view trimmed(std::string_view text) {
    if (!text.empty() && text.front() > ' ' && text.back() > ' ')
        return text;
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char separator) {
    const std::size_t at = std::min(text.find(separator), text.size());
    return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
}

std::string foldedName(std::string_view name) {
    std::string folded(trimmed(name));
    for (char& letter : folded) {
        if (letter == ' ' || letter == '-')
            letter = '_';
        else if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    }
    return folded;
}

std::string spoken(std::string_view name) {
    std::string words(name);
    std::ranges::replace(words, '_', ' ');
    return words;
}

std::string inQuotes(std::string_view text) {
    if (text.size() <= longestNameShown)
        return toJson(text);
    std::size_t cut = longestNameShown;
    while (cut > 0 && (text[cut] & 0xC0) == 0x80)
        --cut;
    return toJson(std::string(text.substr(0, cut)) + "…");
}

std::string printable(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string safe;
    safe.reserve(text.size());
    for (auto at = text.begin(); at != text.end();) {
        const auto first = at;
        const utf::code_point code = utf::utf_traits<char>::decode(at, text.end());
        if (code == utf::illegal || code == utf::incomplete) {
            safe += "\xEF\xBF\xBD";
            at = first + 1;
        } else if ((code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code <= 0x9F) || code == 0xFFFE ||
                   code == 0xFFFF) {
            safe += fmt::format("\\u{:04x}", code);
        } else {
            safe.append(first, at);
        }
    }
    return safe;
}

std::string capitalised(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

std::string plural(std::string_view noun) {
    const std::string stem(noun.substr(0, noun.size() - 1));
    if (noun.size() > 1 && noun.back() == 'y' && std::string_view("aeiou").find(stem.back()) == std::string_view::npos)
        return stem + "ies";
    if (constexpr std::string_view person = "person"; noun.ends_with(person))
        return std::string(noun.substr(0, noun.size() - person.size())) + "people";
    if (noun.ends_with("lf"))
        return stem + "ves";
    const bool hisses = noun.ends_with('s') || noun.ends_with('x') || noun.ends_with("ch") || noun.ends_with("sh");
    return std::string(noun) + (hisses ? "es" : "s");
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}", count, count == 1 ? std::string(noun) : plural(noun));
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0)
            text += i + 1 == items.size() ? fmt::format(" {} ", conjunction) : ", ";
        text += items[i];
    }
    return text;
}

std::string listedFirst(std::vector<std::string> items, std::size_t most, std::size_t total) {
    items.resize(std::min(items.size(), most));
    if (total > items.size())
        items.push_back(fmt::format("{} more", total - items.size()));
    return listed(items);
}

std::string nearestName(std::string_view name, const std::vector<std::string>& known) {
    if (name.size() > longestNameShown)
        return {};
    const std::string folded = foldedName(name);
    std::size_t least = std::max<std::size_t>(2, (folded.size() + 1) / 2) + 1;
    std::string nearest;
    for (const std::string& candidate : known) {
        if (candidate.size() >= folded.size() + least)
            continue;
        const std::size_t distance = editDistance(folded, foldedName(candidate));
        if (distance < least && distance < std::max(folded.size(), candidate.size())) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
    return unknownNameError(what, name, known).message();
}

} // namespace reeve
