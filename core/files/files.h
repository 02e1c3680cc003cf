#pragma once

#include "core/base/diagnostics.h"

#include <filesystem>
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

/// The file that a path written in `file` names, with either kind of slash.
std::filesystem::path linkedPath(const std::filesystem::path& file, std::string written);

/// Replaces the file whole or not at all.
[[nodiscard]] Result<void> writeAtomically(const std::filesystem::path& path, std::string_view bytes);

} // namespace reeve
