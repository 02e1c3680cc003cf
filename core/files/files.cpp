#include "core/files/files.h"

#include "core/base/limits.h"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorybuffer.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <cerrno>

namespace reeve {
namespace fs = std::filesystem;
namespace {

using Form = Encoding::Form;

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

} // namespace

Result<std::string> readBytes(const fs::path& path) {
    const auto tooLarge = [&] {
        return errorIn(pathText(path),
                       fmt::format("the file is larger than the limit of {} MB", limits::fileBytes >> 20));
    };
    std::error_code unknown;
    if (fs::is_directory(path, unknown))
        return errorIn(pathText(path), "this is a folder, not a file");
    const Result<std::unique_ptr<std::istream>> opened = openToRead(path);
    if (!opened)
        return tl::unexpected(opened.error());
    std::istream& file = **opened;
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
        return errorIn(pathText(path), "cannot be read: " + lastSystemError());
    return bytes;
}

Encoding detectEncoding(std::string_view bytes) {
    // RapidJSON only looks at a text of four bytes or more.
    const std::string start = fmt::format("{}    ", bytes.substr(0, 4));
    rapidjson::MemoryStream memory(start.data(), start.size());
    const rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
    if (input.GetType() > rapidjson::kUTF16BE)
        return {};
    return {static_cast<Form>(input.GetType()), input.HasBOM()};
}

std::string decodeText(std::string bytes) {
    const Encoding encoding = detectEncoding(bytes);
    return decodeTextAs(std::move(bytes), encoding);
}

std::string decodeTextAs(std::string bytes, Encoding encoding) {
    bytes.erase(0, encodeText({}, encoding).size());
    if (encoding.form == Form::Utf8)
        return bytes;
    using namespace rapidjson;
    MemoryStream memory(bytes.data(), bytes.size());
    std::u16string units(bytes.size() / 2, u'\0');
    for (char16_t& unit : units)
        unit =
            encoding.form == Form::Utf16BigEndian ? UTF16BE<char16_t>::Take(memory) : UTF16LE<char16_t>::Take(memory);
    StringBuffer text;
    for (GenericStringStream<UTF16<char16_t>> input(units.c_str()); input.Tell() < units.size();) {
        const char16_t* const first = input.src_;
        // Half a surrogate pair becomes a byte that is not UTF-8, for the parser to report, and takes nothing with it.
        if (!Transcoder<UTF16<char16_t>, UTF8<>>::Transcode(input, text)) {
            text.Put('\xFF');
            input.src_ = first + 1;
        }
    }
    return {text.GetString(), text.GetSize()};
}

std::string encodeText(std::string text, Encoding encoding) {
    if (encoding.form == Form::Utf8)
        return encoding.hasBom ? "\xEF\xBB\xBF" + text : std::move(text);
    using namespace rapidjson;
    MemoryBuffer bytes;
    AutoUTFOutputStream<unsigned, MemoryBuffer> output(bytes, static_cast<UTFType>(encoding.form), encoding.hasBom);
    for (MemoryStream input(text.data(), text.size()); input.Tell() < text.size();)
        Transcoder<UTF8<>, AutoUTF<unsigned>>::Transcode(input, output);
    return {bytes.GetBuffer(), bytes.GetSize()};
}

Result<std::string> readText(const fs::path& path) {
    return readBytes(path).map(decodeText);
}

bool isPictureFile(std::string_view icon) {
    return icon.find_first_of("./\\") != std::string_view::npos;
}

fs::path linkedPath(const fs::path& file, std::string written) {
    std::ranges::replace(written, '\\', '/');
    // MinGW's `/` does not know that //server/share is absolute.
    return written.starts_with("//") ? utf8Path(written) : file.parent_path() / utf8Path(written);
}

Result<std::string> FileCache::text(const fs::path& path, FunctionRef<Result<std::string>()> read) {
    const std::scoped_lock lock(mutex_);
    const auto known = texts_.find(path);
    return known != texts_.end() ? known->second : texts_.emplace(path, read()).first->second;
}

} // namespace reeve
