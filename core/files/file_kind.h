#pragma once

#include <filesystem>
#include <string_view>

namespace reeve {

/// What a file holds, as far as it is somebody's work that an output must not replace.
enum class FileKind {
    /// A table, a picture, a test report, an empty file or none.
    Other,
    Scenario,
    /// Any other JSON, such as a rule file or a recording's expectations.
    Json,
    Recording,
    /// A map or tileset of Tiled or Moving AI.
    Map
};

/// Goes by the content. The name decides only if that is damaged.
FileKind kindOfFile(const std::filesystem::path& path);

/// Whether a file is to be read as a recording: by its extension, or else by its first line.
bool isRecording(const std::filesystem::path& path);

} // namespace reeve
