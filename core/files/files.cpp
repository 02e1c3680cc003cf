#include "core/files/files.h"

#include "core/base/limits.h"

#include <fmt/format.h>
#include <rapidjson/encodings.h>
#include <rapidjson/stringbuffer.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace reeve {
namespace fs = std::filesystem;
namespace {

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
    const auto unit = [&](std::size_t at) -> unsigned {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return bigEndian ? first << 8 | second : second << 8 | first;
    };
    rapidjson::StringBuffer text;
    for (std::size_t at = unit(0) == 0xFEFF ? 2 : 0; at + 1 < bytes.size(); at += 2) {
        unsigned code = unit(at);
        if ((code & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
        }
        rapidjson::UTF8<>::Encode(text, code);
    }
    return {text.GetString(), text.GetSize()};
}

} // namespace

Result<std::string> readBytes(const fs::path& path) {
    const auto tooLarge = [&] {
        return errorIn(path.string(),
                       fmt::format("the file is larger than the limit of {} MB", limits::fileBytes >> 20));
    };
    std::error_code unknown;
    if (fs::is_directory(path, unknown))
        return errorIn(path.string(), "this is a folder, not a file");
    std::ifstream file(path, std::ios::binary);
    if (!file)
        return errorIn(path.string(), "cannot be opened: " + lastSystemError());
    std::string bytes;
    // A pipe has no size, so the limit is also checked while reading.
    if (const std::uintmax_t size = fs::file_size(path, unknown); !unknown) {
        if (size > limits::fileBytes)
            return tooLarge();
        bytes.reserve(size);
    }
    std::string block(1 << 16, '\0');
    while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0) {
        bytes.append(block, 0, file.gcount());
        if (bytes.size() > limits::fileBytes)
            return tooLarge();
    }
    if (file.bad())
        return errorIn(path.string(), "cannot be read: " + lastSystemError());
    return bytes;
}

Encoding detectEncoding(std::string_view bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF"))
        return Encoding::Utf8WithBom;
    // Every format we read starts with an ASCII character, so a zero byte beside it means UTF-16.
    if (bytes.starts_with("\xFF\xFE") || (bytes.size() >= 2 && bytes[0] != 0 && bytes[1] == 0))
        return Encoding::Utf16LittleEndian;
    if (bytes.starts_with("\xFE\xFF") || (bytes.size() >= 2 && bytes[0] == 0 && bytes[1] != 0))
        return Encoding::Utf16BigEndian;
    return Encoding::Utf8;
}

std::string decodeText(std::string bytes) {
    const Encoding encoding = detectEncoding(bytes);
    if (encoding == Encoding::Utf8WithBom)
        bytes.erase(0, 3);
    else if (encoding != Encoding::Utf8)
        return fromUtf16(bytes, encoding == Encoding::Utf16BigEndian);
    return bytes;
}

Result<std::string> readText(const fs::path& path) {
    return readBytes(path).map(decodeText);
}

Result<void> writeAtomically(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    // A device or a pipe is written to, never replaced; a link keeps pointing at its file.
    const bool inPlace = fs::exists(old) && !fs::is_regular_file(old);
    const fs::path target = fs::is_regular_file(old) ? fs::canonical(path, error) : path;
    const fs::path draft = inPlace ? target : fs::path(target) += fmt::format(".{:08x}.tmp", std::random_device()());

    std::ofstream file(draft, std::ios::binary);
    if (file << bytes)
        file.close();
    std::string failure = file ? "" : lastSystemError();
    if (!inPlace) {
        if (failure.empty()) {
            if (fs::exists(old))
                fs::permissions(draft, old.permissions(), error);
            fs::rename(draft, target, error);
            failure = error ? error.message() : "";
        }
        fs::remove(draft, error);
    }
    if (!failure.empty())
        return errorIn(path.string(), "cannot be written: " + failure);
    return {};
}

} // namespace reeve
