#pragma once

#include <cstdio>
#include <ostream>
#include <string>

namespace reeve::cli {

/// While it lives, all that goes to a standard stream is made `printable` first, so that no name in a user's file can
/// steer the terminal. A failed write is kept as an error, and never throws.
class TerminalStream : private std::streambuf {
public:
    TerminalStream(std::ostream& stream, std::FILE* file) : stream_(stream), file_(file), before_(stream.rdbuf(this)) {}
    TerminalStream(const TerminalStream&) = delete;
    TerminalStream& operator=(const TerminalStream&) = delete;
    ~TerminalStream() override;

    /// Flushes, and gives the `errno` of the first write that failed, or 0.
    int flush();

private:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override;
    int overflow(int byte) override;
    int sync() override;
    void send(std::size_t count);

    std::ostream& stream_;
    std::FILE* file_;
    std::streambuf* before_;
    /// An unfinished line, which may end in the middle of a character.
    std::string pending_;
    int error_ = 0;
};

} // namespace reeve::cli
