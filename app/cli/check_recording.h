#pragma once

#include "app/cli/long_run.h"

namespace reeve::cli {

/// `reeve check` on a recording: what was skipped and why, and what to write next. Fails if a line is at fault.
Exit checkRecording(const RunFile& file, bool asJson);

} // namespace reeve::cli
