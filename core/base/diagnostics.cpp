#include "core/base/diagnostics.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace reeve {
namespace {

constexpr std::size_t mostErrorsShown = 200;

/// The text with each letter beyond ASCII as one `?`, whether its accent is part of it or follows it.
std::string withoutAccents(std::string_view text) {
    std::string plain;
    for (const char byte : text) {
        const bool isAccent = byte == '\xCC' || byte == '\xCD';
        if (isAccent && !plain.empty())
            plain.back() = '?';
        else if ((byte & 0xC0) != 0x80)
            plain += (byte & 0x80) != 0 ? '?' : byte;
    }
    return plain;
}

bool differInEncodingOfAccents(std::string_view a, std::string_view b) {
    const auto hasLooseAccents = [](std::string_view text) { return text.find_first_of("\xCC\xCD") != text.npos; };
    return hasLooseAccents(a) != hasLooseAccents(b) && withoutAccents(a) == withoutAccents(b);
}

} // namespace

std::string Diagnostic::text() const {
    if (file.empty())
        return message;
    if (line == 0)
        return fmt::format("{}: {}", file, message);
    return fmt::format("{}:{}:{}: {}", file, line, std::max(column, 1), message);
}

tl::unexpected<Diagnostics> errorIn(std::string file, std::string message) {
    return tl::unexpected(Diagnostics{{std::move(file), 0, 0, std::move(message)}});
}

std::string describe(const Diagnostics& diagnostics) {
    std::string lines;
    for (const Diagnostic& each : diagnostics)
        lines += each.text() + '\n';
    return lines;
}

std::string InputError::message() const {
    if (suggestion.empty())
        return statement;
    return fmt::format("{}; did you mean {}{}?", statement, inQuotes(suggestion),
                       differInEncodingOfAccents(subject, suggestion) ? ", whose accents are encoded in another way"
                                                                      : "");
}

InputError unknownNameError(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
    constexpr std::size_t mostListed = 24;
    const auto same =
        std::ranges::find_if(known, [&](const auto& other) { return differInEncodingOfAccents(name, other); });
    InputError error{fmt::format("unknown {} {}", what, inQuotes(name)), ErrorCode::UnknownName, std::string(name),
                     same != known.end() ? *same : nearestName(name, known)};
    if (error.suggestion.empty() && !known.empty() && known.size() <= mostListed)
        error.statement += "; expected " + listed(known, "or");
    return error;
}

const Sources::Text& Sources::add(std::string name, std::string content) {
    const Offset base = texts_.empty() ? 1 : texts_.back().base + static_cast<Offset>(texts_.back().content.size()) + 1;
    return texts_.emplace_back(Text{std::move(name), std::move(content), base});
}

void Sources::error(Offset at, InputError mistake) {
    ++errorCount_;
    if (!full())
        errors_.emplace_back(at, std::move(mistake));
}

void Sources::replaceErrors(Errors errors) {
    errors_ = std::move(errors);
    errorCount_ = errors_.size();
}

bool Sources::full() const {
    return errors_.size() >= mostErrorsShown;
}

Diagnostics Sources::diagnostics() const {
    auto sorted = errors_;
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());

    Diagnostics found;
    const std::string firstName = texts_.empty() ? "" : texts_.front().name;
    auto error = sorted.begin();
    const auto place = [&](const std::string& file, int line, int column) {
        const InputError& what = error->second;
        found.push_back({file, line, column, what.message(), what.code, what.subject, what.suggestion});
    };
    for (; error != sorted.end() && error->first == 0; ++error)
        place(firstName, 0, 0);
    for (const Text& text : texts_) {
        int line = 1;
        int column = 1;
        std::size_t at = 0;
        for (; error != sorted.end() && error->first <= text.base + text.content.size(); ++error) {
            for (; at < error->first - text.base; ++at) {
                const char byte = text.content[at];
                const bool endsLine = byte == '\n' || (byte == '\r' && text.content[at + 1] != '\n');
                line += endsLine ? 1 : 0;
                column = endsLine ? 1 : column + ((byte & 0xC0) == 0x80 ? 0 : 1);
            }
            place(text.name, line, column);
        }
    }
    for (; error != sorted.end(); ++error)
        place(firstName, 0, 0);
    if (errorCount_ > errors_.size())
        found.push_back({firstName, 0, 0, fmt::format("and {} more mistakes", errorCount_ - errors_.size())});
    return found;
}

} // namespace reeve
