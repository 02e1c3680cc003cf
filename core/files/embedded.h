#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace reeve {

/// A file of resources/ that is compiled into the library, such as `examples/demo.reeve.json`.
struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

const std::vector<EmbeddedFile>& embeddedFiles();

inline std::optional<std::string_view> embeddedText(std::string_view name) {
    const auto found = std::ranges::find(embeddedFiles(), name, &EmbeddedFile::name);
    return found == embeddedFiles().end() ? std::nullopt : std::optional(found->text);
}

} // namespace reeve
