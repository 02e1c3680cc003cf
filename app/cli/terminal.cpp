#include "app/cli/terminal.h"

#include "core/base/text.h"
#include "core/files/platform.h"

#include <cerrno>

namespace reeve::cli {

TerminalStream::~TerminalStream() {
    flush();
    stream_.rdbuf(before_);
}

void TerminalStream::send(std::size_t count) {
    const std::string text = printable(std::string_view(pending_).substr(0, count));
    pending_.erase(0, count);
    if (!writeToStandardStream(file_, text) && error_ == 0)
        error_ = errno;
}

int TerminalStream::flush() {
    send(pending_.size());
    if (std::fflush(file_) != 0 && error_ == 0)
        error_ = errno;
    return error_;
}

std::streamsize TerminalStream::xsputn(const char* bytes, std::streamsize count) {
    const std::string_view more(bytes, count);
    pending_ += more;
    if (more.find('\n') != std::string_view::npos)
        send(pending_.rfind('\n') + 1);
    return count;
}

int TerminalStream::overflow(int byte) {
    const char one = traits_type::to_char_type(byte);
    xsputn(&one, 1);
    return byte;
}

int TerminalStream::sync() {
    flush();
    return 0;
}

} // namespace reeve::cli
