#pragma once

#include "app/cli/command.h"
#include "core/recording/recorded_source.h"

namespace reeve::cli {

/// `reeve why` on a recording.
[[nodiscard]] Result<Exit> explainRecording(const Arguments& arguments);

} // namespace reeve::cli
