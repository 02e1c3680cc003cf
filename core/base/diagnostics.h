#pragma once

#include "core/base/value.h"

#include <tl/expected.hpp>

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {

/// The kinds of mistake that code acts on. No code reads a message.
enum class ErrorCode {
    Other,
    /// The subject is the name as written, and the suggestion a known name that is near it.
    UnknownName,
    /// A table or list has more entries than its limit. The subject is what they are: `goods`, `agents`.
    TooMany
};

/// A mistake in some input. Lines and columns count from 1, columns in characters; 0 is unknown.
struct Diagnostic {
    std::string file;
    int line = 0;
    int column = 0;
    std::string message;
    ErrorCode code = ErrorCode::Other;
    std::string subject;
    std::string suggestion;

    /// `FILE:LINE:COLUMN: message`, without the parts that are unknown.
    std::string text() const;
};

using Diagnostics = std::vector<Diagnostic>;

template <class T>
using Result = tl::expected<T, Diagnostics>;

/// A failed `Result` with one message that has no line.
tl::unexpected<Diagnostics> errorIn(std::string file, std::string message);

/// One line a diagnostic.
std::string describe(const Diagnostics& diagnostics);

/// A mistake as its reader reports it, which `Sources` turns into a `Diagnostic`.
struct InputError {
    /// What is wrong, without the suggestion.
    std::string statement;
    ErrorCode code = ErrorCode::Other;
    std::string subject;
    std::string suggestion;

    /// The statement, then "did you mean" if there is a suggestion.
    std::string message() const;
    auto operator<=>(const InputError&) const = default;
};

/// `unknown key "raduis"` with the suggestion `radius`, or with a list of the known names when none is near.
InputError unknownNameError(std::string_view what, std::string_view name, const std::vector<std::string>& known);

/// The texts that one load reads, and the mistakes found in them.
class Sources {
public:
    struct Text {
        std::string name;
        std::string content;
        /// The offset of the first byte. It is 1 for the first text added.
        Offset base = 0;
    };

    using Errors = std::vector<std::pair<Offset, InputError>>;

    const Text& add(std::string name, std::string content);

    void error(Offset at, InputError mistake);
    void error(Offset at, std::string message) { error(at, InputError{std::move(message)}); }
    void error(const Value& at, InputError mistake) { error(at.begin, std::move(mistake)); }
    void error(const Value& at, std::string message) { error(at.begin, std::move(message)); }
    const Errors& errors() const { return errors_; }
    void replaceErrors(Errors errors);
    std::size_t errorCount() const { return errorCount_; }
    /// Whether so many mistakes are known that more would only be counted.
    bool full() const;

    /// The mistakes in the order of the texts, without repeats.
    Diagnostics diagnostics() const;

private:
    std::deque<Text> texts_;
    Errors errors_;
    std::size_t errorCount_ = 0;
};

} // namespace reeve
