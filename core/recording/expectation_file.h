#pragma once

#include "core/recording/recording.h"
#include "core/scenario/expectation.h"

#include <filesystem>

// A game writes its recording anew on each run, so what is expected of it stands in a file beside it.

namespace reeve {

/// `game.expect.json` for `game.trace.jsonl`.
std::filesystem::path expectationFileFor(const std::filesystem::path& recording);

/// From `{"expect": [...]}`, or the list alone. They can be checked only on this very `Recording`.
[[nodiscard]] Result<std::vector<Expectation>> readExpectations(std::string text, std::string name,
                                                                recording::Recording& recording);
[[nodiscard]] Result<std::vector<Expectation>> readExpectationFile(const std::filesystem::path& path,
                                                                   recording::Recording& recording);

} // namespace reeve
