#pragma once

#include "core/recording/player.h"
#include "core/source/run_source.h"

#include <filesystem>

// A recording of someone's game or of our own run, in the format of docs/recording-format.md.

namespace reeve {

enum class Following {
    No,
    /// `poll` reads what is added to the file, and reads it anew if it is cut short or replaced. It may be empty so
    /// far.
    Yes
};

/// Bad lines are skipped; it fails if there is no good one, or for a newer format.
[[nodiscard]] Result<std::shared_ptr<recording::Recording>>
readRecording(const std::filesystem::path& path, Progress& progress, Following following = Following::No);
[[nodiscard]] Result<std::shared_ptr<recording::Recording>> readRecordingBytes(std::string bytes,
                                                                               std::string name = "recording");

/// It plays the whole recording once, and leaves the cursor at the first tick.
std::unique_ptr<RunSource> makeRecordingSource(std::shared_ptr<recording::Recording> recording, Progress& progress,
                                               Following following = Following::No);

} // namespace reeve
