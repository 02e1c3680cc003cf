#include "core/files/file_kind.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/files/files.h"

namespace reeve {
namespace fs = std::filesystem;
namespace {

/// Empty for a pipe or a device, since reading would take its content away.
std::string beginningOf(const fs::path& path) {
    if (std::error_code unknown; !fs::is_regular_file(path, unknown))
        return {};
    const Result<std::unique_ptr<std::istream>> file = openToRead(path);
    std::string bytes(1 << 16, '\0');
    bytes.resize(file ? (*file)->read(bytes.data(), std::ssize(bytes)).gcount() : 0);
    return std::string(trimmed(decodeText(std::move(bytes))));
}

bool beginsWithEvent(std::string_view text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.find("\"event\"") == std::string_view::npos)
        return false;
    // A header may be longer than what was read.
    const Result<Value> value = parseJson(std::string(line));
    return value ? value->has("event") : line.substr(0, 40).find("\"header\"") != std::string_view::npos;
}

bool isNamedAsRecording(const fs::path& path) {
    const std::string extension = foldedName(pathText(path.extension()));
    return extension.ends_with("jsonl") || extension.ends_with("ndjson");
}

} // namespace

FileKind kindOfFile(const fs::path& path) {
    const std::string text = beginningOf(path);
    if (text.empty())
        return FileKind::Other;
    if (beginsWithEvent(text))
        return FileKind::Recording;
    const bool namedAsScenario = foldedName(pathText(path.filename())).ends_with(".reeve.json");
    if (text.starts_with('{') || text.starts_with('[') || text.starts_with('/')) {
        const Result<Value> root = readText(path).and_then([](std::string all) { return parseJson(std::move(all)); });
        if (root ? root->has("map") || root->has("agents") || root->has("objects") : namedAsScenario)
            return FileKind::Scenario;
        return !root && isNamedAsRecording(path) ? FileKind::Recording : FileKind::Json;
    }
    if (text.starts_with("type octile") || (text.starts_with('<') && text.find(" tilewidth=") != std::string::npos))
        return FileKind::Map;
    return namedAsScenario ? FileKind::Scenario : FileKind::Other;
}

bool isRecording(const fs::path& path) {
    return isNamedAsRecording(path) || beginsWithEvent(beginningOf(path));
}

} // namespace reeve
