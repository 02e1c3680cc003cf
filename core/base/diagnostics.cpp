#include "core/base/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>

namespace reeve {
namespace {

constexpr std::size_t mostErrorsShown = 200;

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

const Sources::Text& Sources::add(std::string name, std::string content) {
    const Offset base = texts_.empty() ? 1 : texts_.back().base + static_cast<Offset>(texts_.back().content.size()) + 1;
    return texts_.emplace_back(Text{std::move(name), std::move(content), base});
}

void Sources::error(Offset at, std::string message) {
    ++errorCount_;
    if (!full())
        errors_.emplace_back(at, std::move(message));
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
    for (; error != sorted.end() && error->first == 0; ++error)
        found.push_back({firstName, 0, 0, error->second});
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
            found.push_back({text.name, line, column, error->second});
        }
    }
    for (; error != sorted.end(); ++error)
        found.push_back({firstName, 0, 0, error->second});
    if (errorCount_ > errors_.size())
        found.push_back({firstName, 0, 0, fmt::format("and {} more mistakes", errorCount_ - errors_.size())});
    return found;
}

} // namespace reeve
