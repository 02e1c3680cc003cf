#pragma once

#include "core/base/diagnostics.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <istream>
#include <memory>

// All that differs between operating systems. It is in platform_posix.cpp and platform_windows.cpp.

namespace reeve {

#ifdef _WIN32
inline constexpr bool onWindows = true;
#else
inline constexpr bool onWindows = false;
#endif

// Paths. Reeve's texts are UTF-8, but on Windows `std::filesystem` takes a `std::string` to be in the program's code
// page, or throws on a stray byte. MinGW's also turns \\server\share into \server\share.

std::filesystem::path utf8Path(std::string_view text);
inline std::vector<std::filesystem::path> utf8Paths(const std::vector<std::string>& texts) {
    std::vector<std::filesystem::path> paths(texts.size());
    std::ranges::transform(texts, paths.begin(), utf8Path);
    return paths;
}
std::string pathText(const std::filesystem::path& path);
/// With forward slashes, as scenarios name files.
std::string slashedPathText(const std::filesystem::path& path);
/// `lexically_normal`.
std::filesystem::path normalPath(const std::filesystem::path& path);
/// Absolute and normal.
std::filesystem::path wholePath(const std::filesystem::path& path);
/// The file that a link leads to. Any other path comes back as it is.
std::filesystem::path behindLinks(std::filesystem::path path);
/// A device, a pipe, or a name such as /dev/stdout for a stream that the shell has opened.
bool isStream(const std::filesystem::path& path);

// Files.

/// Other programs can still write, rename and delete the file.
[[nodiscard]] Result<std::unique_ptr<std::istream>> openToRead(const std::filesystem::path& path);
/// The size and the time of the last write, which are up to date even while the writer holds the file open.
using FileStamp = std::pair<std::uintmax_t, std::int64_t>;
FileStamp stampOfFile(const std::filesystem::path& path, std::error_code& error);
bool mayWrite(const std::filesystem::path& path);

// These three set `errno` if they fail. `createFile` fails if the file exists.
std::FILE* createFile(const std::filesystem::path& path);
std::FILE* openToAppend(const std::filesystem::path& path);
bool flushToDisk(std::FILE* file);

struct ReplaceFailure {
    std::string cause;
    /// The target was left half written, so the draft is the only whole copy.
    bool keepDraft = false;
};
/// Puts `draft` in the place of `target`, in one step. Windows forbids that while another program holds the target
/// open, so there the target is then overwritten, if that program allows it.
[[nodiscard]] tl::expected<void, ReplaceFailure> replaceFile(const std::filesystem::path& draft,
                                                             const std::filesystem::path& target);

// The program and its terminal.

/// For the start of `main`. A write that fails then gives an error rather than ending the program, and messages for a
/// closed standard stream cannot end up in the next file that is opened.
void guardAgainstFailedWrites();
/// The arguments after the program's name, as UTF-8.
std::vector<std::string> programArguments(int argc, char** argv);
/// Whether `stream` is a terminal that understands escape sequences.
bool isTerminal(std::FILE* stream);
/// Writes UTF-8 to `stdout` or `stderr`. Sets `errno` if it fails.
bool writeToStandardStream(std::FILE* stream, std::string_view text);
/// Ends the program as others end, if `failure`, the `errno` of a write to `stdout`, means that its reader has gone.
void endIfReaderLeft(int failure);

} // namespace reeve
