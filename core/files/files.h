#pragma once

#include "core/base/diagnostics.h"
#include "core/base/function_ref.h"
#include "core/files/platform.h"

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace reeve {

/// A whole file, refused at once if it is past the size limit.
[[nodiscard]] Result<std::string> readBytes(const std::filesystem::path& path);

struct Encoding {
    /// In the order of RapidJSON's `UTFType`.
    enum class Form { Utf8, Utf16LittleEndian, Utf16BigEndian };

    Form form = Form::Utf8;
    bool hasBom = false;
};

/// The encoding that a file's first four bytes show.
Encoding detectEncoding(std::string_view bytes);

/// Text as people save it (UTF-8 or UTF-16, with or without a BOM), as UTF-8 with no BOM. Line ends stay.
std::string decodeText(std::string bytes);
std::string decodeTextAs(std::string bytes, Encoding encoding);
std::string encodeText(std::string text, Encoding encoding);

/// `readBytes`, then `decodeText`.
[[nodiscard]] Result<std::string> readText(const std::filesystem::path& path);

/// Whether an `icon` names the user's own picture, rather than a built-in one.
bool isPictureFile(std::string_view icon);

/// The file that a path written in `file` names, with either kind of slash.
std::filesystem::path linkedPath(const std::filesystem::path& file, std::string written);

/// Reads each file once, so that a long command is not changed by a file that is saved meanwhile. Any thread may ask.
class FileCache {
public:
    /// What `read` gave the first time for this path.
    [[nodiscard]] Result<std::string> text(const std::filesystem::path& path, FunctionRef<Result<std::string>()> read);

private:
    std::mutex mutex_;
    std::map<std::filesystem::path, Result<std::string>> texts_;
};

} // namespace reeve
