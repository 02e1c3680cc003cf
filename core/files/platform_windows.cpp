#include "core/files/platform.h"

#ifdef _WIN32

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <fstream>
#include <io.h>
#include <sys/stat.h>
#ifdef __GLIBCXX__
#include <ext/stdio_filebuf.h>
#endif

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <shellapi.h>

namespace reeve {
namespace fs = std::filesystem;
namespace {

std::wstring toUtf16(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

std::string toUtf8(std::wstring_view wide) {
    std::string text(wide.size() * 3, '\0');
    text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                    static_cast<int>(text.size()), nullptr, nullptr));
    return text;
}

/// For the functions that fill a buffer with a name, or return the size that they need.
template <class Fill>
std::wstring filledName(Fill fill) {
    std::wstring name(fill(nullptr, 0), L'\0');
    name.resize(std::min<std::size_t>(name.size(), fill(name.data(), static_cast<DWORD>(name.size()))));
    return name;
}

struct Closer {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Closer>;

/// Opens a file that exists, and forbids other programs nothing.
Handle openShared(const fs::path& path, DWORD access) {
    const HANDLE handle = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                      nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Windows' own messages are in the user's language and code page, so these are the C library's.
std::string causeOf(DWORD error) {
    if (error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION || error == ERROR_USER_MAPPED_FILE)
        return "another program holds it open";
    const std::error_condition known = std::system_category().default_error_condition(static_cast<int>(error));
    return known.category() == std::generic_category() ? known.message() : "Windows error " + std::to_string(error);
}

/// Virus scanners and indexers hold a file for a moment after each change, so this tries for half a second.
template <class Attempt>
bool patiently(Attempt attempt) {
    for (DWORD pause = 1; !attempt(); pause *= 2) {
        if (pause > 256 || (GetLastError() != ERROR_SHARING_VIOLATION && GetLastError() != ERROR_ACCESS_DENIED))
            return false;
        Sleep(pause);
    }
    return true;
}

/// A stream over a file that is already open, which each standard library offers in its own way.
class OpenedInput : public std::istream {
public:
    explicit OpenedInput(std::FILE* file) : std::istream(nullptr), file_(file, &std::fclose) { rdbuf(&buffer_); }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
#ifdef __GLIBCXX__
    __gnu_cxx::stdio_filebuf<char> buffer_{file_.get(), std::ios::in | std::ios::binary, 1 << 13};
#else
    std::filebuf buffer_{file_.get()};
#endif
};

tl::expected<void, ReplaceFailure> overwrite(const fs::path& draft, const fs::path& target) {
    const Handle from = openShared(draft, GENERIC_READ);
    // It asks to read too: if that is forbidden, `checkOutput` could not see what the file holds.
    const Handle to = from ? openShared(target, GENERIC_READ | GENERIC_WRITE) : nullptr;
    if (!to)
        return tl::unexpected(ReplaceFailure{causeOf(GetLastError())});
    std::string block(1 << 16, '\0');
    DWORD count = 0;
    bool touched = false;
    while (ReadFile(from.get(), block.data(), static_cast<DWORD>(block.size()), &count, nullptr)) {
        if (count == 0 && SetEndOfFile(to.get()) && FlushFileBuffers(to.get()))
            return {};
        if (count == 0 || !WriteFile(to.get(), block.data(), count, &count, nullptr))
            break;
        touched = true;
    }
    return tl::unexpected(ReplaceFailure{causeOf(GetLastError()), touched});
}

HANDLE handleOf(std::FILE* stream) {
    return GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

} // namespace

fs::path utf8Path(std::string_view text) {
    return toUtf16(text);
}

std::string pathText(const fs::path& path) {
    return toUtf8(path.native());
}

std::string slashedPathText(const fs::path& path) {
    std::string text = pathText(path);
    std::ranges::replace(text, '\\', '/');
    return text;
}

fs::path normalPath(const fs::path& path) {
    return slashedPathText(path).starts_with("//") ? wholePath(path) : path.lexically_normal();
}

fs::path wholePath(const fs::path& path) {
    return filledName([&](wchar_t* name, DWORD size) { return GetFullPathNameW(path.c_str(), size, name, nullptr); });
}

fs::path behindLinks(fs::path path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
        return path;
    const Handle file = openShared(path, 0);
    const std::wstring found =
        filledName([&](wchar_t* name, DWORD size) { return GetFinalPathNameByHandleW(file.get(), name, size, 0); });
    return found.empty() ? path : fs::path(found);
}

bool isStream(const fs::path& path) {
    // NUL, CON and named pipes all have a whole name of this form.
    return wholePath(path).native().starts_with(LR"(\\.\)");
}

Result<std::unique_ptr<std::istream>> openToRead(const fs::path& path) {
    Handle handle;
    if (!patiently([&] { return (handle = openShared(path, GENERIC_READ)) != nullptr; })) {
        const std::string cause = causeOf(GetLastError());
        return errorIn(pathText(path), "cannot be opened: " + cause);
    }
    const int number = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), _O_RDONLY | _O_BINARY);
    std::FILE* const file = number < 0 ? nullptr : _fdopen(number, "rb");
    if (file == nullptr)
        return errorIn(pathText(path), "cannot be opened: " + std::generic_category().message(EMFILE));
    return std::make_unique<OpenedInput>(file);
}

FileStamp stampOfFile(const fs::path& path, std::error_code& error) {
    // The folder's own record of a file, which `stat` reads, may be stale until the writer closes it.
    const Handle file = openShared(path, 0);
    FILE_BASIC_INFO times{};
    LARGE_INTEGER size{};
    const bool known = file && GetFileSizeEx(file.get(), &size) &&
                       GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times);
    error.assign(known ? 0 : static_cast<int>(GetLastError()), std::system_category());
    return {size.QuadPart, times.LastWriteTime.QuadPart};
}

bool mayWrite(const fs::path& path) {
    return openShared(path, GENERIC_WRITE) || GetLastError() != ERROR_ACCESS_DENIED;
}

std::FILE* createFile(const fs::path& path) {
    // The C library that MinGW uses has no "x" mode.
    const int number = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IWRITE);
    return number < 0 ? nullptr : _fdopen(number, "wb");
}

std::FILE* openToAppend(const fs::path& path) {
    const int number = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_APPEND | _O_BINARY | _O_NOINHERIT, _S_IWRITE);
    return number < 0 ? nullptr : _fdopen(number, "ab");
}

bool flushToDisk(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}

tl::expected<void, ReplaceFailure> replaceFile(const fs::path& draft, const fs::path& target) {
    if (patiently([&] { return MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0; }))
        return {};
    if (const DWORD error = GetLastError(); error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED)
        return tl::unexpected(ReplaceFailure{causeOf(error)});
    return overwrite(draft, target).map([&] { DeleteFileW(draft.c_str()); });
}

void guardAgainstFailedWrites() {
    // A program with a window starts without a console. If it was started from one, its messages belong there.
    if (handleOf(stderr) == nullptr)
        AttachConsole(ATTACH_PARENT_PROCESS);
    // Output has the same bytes on every system.
    for (std::FILE* stream : {stdout, stderr})
        if (_fileno(stream) >= 0)
            _setmode(_fileno(stream), _O_BINARY);
}

std::vector<std::string> programArguments(int, char**) {
    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i)
        arguments.push_back(toUtf8(wide[i]));
    LocalFree(wide);
    return arguments;
}

bool isTerminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode) &&
           SetConsoleMode(handleOf(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool writeToStandardStream(std::FILE* stream, std::string_view text) {
    DWORD unused = 0;
    if (!GetConsoleMode(handleOf(stream), &unused))
        return std::fwrite(text.data(), 1, text.size(), stream) == text.size();
    // A console would read bytes in its own code page.
    const std::wstring wide = toUtf16(text);
    errno = EIO;
    return wide.empty() ||
           WriteConsoleW(handleOf(stream), wide.data(), static_cast<DWORD>(wide.size()), &unused, nullptr);
}

void endIfReaderLeft(int failure) {
    constexpr int asShellsReportIt = 141;
    if (failure != 0 && GetFileType(handleOf(stdout)) == FILE_TYPE_PIPE)
        std::_Exit(asShellsReportIt);
}

} // namespace reeve

#endif
