#pragma once

#include "core/files/files.h"

#include <cstdint>
#include <istream>
#include <memory>
#include <mutex>

namespace reeve::recording {

/// Cuts a stream of any length into lines of UTF-8, from any byte on. A copy may be used on another thread. It shares
/// the open stream, and so reads on even if the file has been moved or deleted.
class LineReader {
public:
    static constexpr std::size_t longestLine = std::size_t{64} << 20;

    struct Piece {
        /// Valid until the next call.
        std::string_view text;
        /// Where the next one begins.
        std::uint64_t end = 0;
        /// False for the last one of a file that does not end with a line break.
        bool whole = true;
        bool tooLong = false;
    };

    /// Looks at the stream's first bytes and takes its size. Bytes written after that are not read.
    void attach(std::unique_ptr<std::istream> stream);
    std::uint64_t size() const { return size_; }
    std::string bytes(std::uint64_t from, std::uint64_t count);

    /// Nothing at the end.
    std::optional<Piece> lineAt(std::uint64_t offset);

private:
    std::size_t findBreak(std::size_t from) const;
    bool readMore();

    struct Shared {
        std::unique_ptr<std::istream> stream;
        std::mutex mutex;
    };

    std::shared_ptr<Shared> shared_;
    Encoding encoding_;
    std::string lineBreak_;
    std::uint64_t size_ = 0;
    std::string window_;
    std::uint64_t windowAt_ = 0;
    std::string decoded_;
};

} // namespace reeve::recording
