#pragma once

#include "core/files/platform.h"

#include <string>
#include <string_view>

namespace reeve {

/// Quoted if need be, for a command that the user will paste into a shell.
inline std::string shellWord(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@,+=";
    if (word.find_first_not_of(plain) == std::string::npos)
        return word;
    // Both of Windows' shells know double quotes, and two in a row as one.
    const char quote = onWindows ? '"' : '\'';
    const std::string escaped = onWindows ? R"("")" : R"('\'')";
    std::string quoted(1, quote);
    for (const char letter : word)
        quoted += letter == quote ? escaped : std::string(1, letter);
    return quoted + quote;
}

} // namespace reeve
