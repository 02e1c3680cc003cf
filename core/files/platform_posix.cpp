#include "core/files/platform.h"

#ifndef _WIN32

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace reeve {
namespace fs = std::filesystem;

fs::path utf8Path(std::string_view text) {
    return text;
}

std::string pathText(const fs::path& path) {
    return path.native();
}

std::string slashedPathText(const fs::path& path) {
    return path.generic_string();
}

fs::path normalPath(const fs::path& path) {
    return path.lexically_normal();
}

fs::path wholePath(const fs::path& path) {
    std::error_code unknown;
    return fs::absolute(path, unknown).lexically_normal();
}

// Unlike `canonical`, this also follows a link to a file that does not exist yet.
fs::path behindLinks(fs::path path) {
    constexpr int longestChain = 40;
    std::error_code unknown;
    for (int links = 0; links < longestChain && fs::is_symlink(path, unknown); ++links)
        path = path.parent_path() / fs::read_symlink(path, unknown);
    return path;
}

bool isStream(const fs::path& path) {
    std::error_code unknown;
    const std::string name = path.generic_string();
    return fs::is_other(path, unknown) || name.starts_with("/dev/std") || name.starts_with("/dev/fd/");
}

Result<std::unique_ptr<std::istream>> openToRead(const fs::path& path) {
    auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*file)
        return errorIn(pathText(path), "cannot be opened: " + std::generic_category().message(errno));
    return file;
}

FileStamp stampOfFile(const fs::path& path, std::error_code& error) {
    return {fs::file_size(path, error),
            static_cast<std::int64_t>(fs::last_write_time(path, error).time_since_epoch().count())};
}

bool mayWrite(const fs::path& path) {
    return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

std::FILE* createFile(const fs::path& path) {
    return std::fopen(path.c_str(), "wbx");
}

std::FILE* openToAppend(const fs::path& path) {
    return std::fopen(path.c_str(), "ab");
}

bool flushToDisk(std::FILE* file) {
    // Not every file system can do it.
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

tl::expected<void, ReplaceFailure> replaceFile(const fs::path& draft, const fs::path& target) {
    if (std::rename(draft.c_str(), target.c_str()) != 0)
        return tl::unexpected(ReplaceFailure{std::generic_category().message(errno)});
    return {};
}

void guardAgainstFailedWrites() {
    for (const int signal : {SIGPIPE, SIGXFSZ})
        std::signal(signal, SIG_IGN);
    // Each open takes the lowest free number. These are read-only, so that a write to a closed stream still fails.
    int spare = 0;
    while ((spare = ::open("/dev/null", O_RDONLY)) >= 0 && spare <= STDERR_FILENO) {
    }
    if (spare >= 0)
        close(spare);
}

std::vector<std::string> programArguments(int argc, char** argv) {
    return {argv + std::min(argc, 1), argv + argc};
}

bool isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

bool writeToStandardStream(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size();
}

void endIfReaderLeft(int failure) {
    if (failure != EPIPE)
        return;
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
}

} // namespace reeve

#endif
