#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {

std::string_view trimmed(std::string_view text);

/// Nothing unless the whole text is one number.
template <class Number>
std::optional<Number> toNumber(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// The parts before and after the first `separator`. With none, the second is empty.
std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char separator);

/// The form in which rule names are compared: `"Free Time"` is `free_time`.
std::string foldedName(std::string_view name);

/// A rule's name for a sentence: `lumber_camp` is "lumber camp".
std::string spoken(std::string_view name);

/// In double quotes, escaped, and cut short if long, for a message.
std::string inQuotes(std::string_view text);

/// Text that is safe in a terminal, in JSON and in XML. A byte that is not UTF-8 becomes U+FFFD. A control character
/// other than a line feed or a tab is spelt as in JSON, `\u001b`, and so are U+FFFE and U+FFFF.
std::string printable(std::string_view text);

std::string capitalised(std::string text);
std::string plural(std::string_view noun);
/// "1 tree", "2 trees".
std::string counted(std::int64_t count, std::string_view noun);
/// "a, b and c".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");
/// "a, b and 3 more": at most `most` of the items, which are the first of `total`.
std::string listedFirst(std::vector<std::string> items, std::size_t most, std::size_t total);

/// The known name that a mistyped one is most like, or nothing if none is near.
std::string nearestName(std::string_view name, const std::vector<std::string>& known);

/// The message of `unknownNameError`: `unknown key "raduis"; did you mean "radius"?`.
std::string unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& known);

} // namespace reeve
