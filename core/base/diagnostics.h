#pragma once

#include "core/base/value.h"

#include <tl/expected.hpp>

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {

/// A mistake in some input. Lines and columns count from 1, columns in characters; 0 is unknown.
struct Diagnostic {
    std::string file;
    int line = 0;
    int column = 0;
    std::string message;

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

/// The texts that one load reads, and the mistakes found in them.
class Sources {
public:
    struct Text {
        std::string name;
        std::string content;
        /// The offset of the first byte. It is 1 for the first text added.
        Offset base = 0;
    };

    const Text& add(std::string name, std::string content);

    void error(Offset at, std::string message);
    void error(const Value& at, std::string message) { error(at.begin, std::move(message)); }
    std::size_t errorCount() const { return errorCount_; }
    /// Whether so many mistakes are known that more would only be counted.
    bool full() const;

    /// In the order of the texts, and without repeats.
    Diagnostics diagnostics() const;

private:
    std::deque<Text> texts_;
    std::vector<std::pair<Offset, std::string>> errors_;
    std::size_t errorCount_ = 0;
};

} // namespace reeve
