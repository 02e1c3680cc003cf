#pragma once

#include "app/cli/command.h"
#include "core/recording/recording_source.h"

namespace reeve::cli {

/// `reeve why` on a recording.
[[nodiscard]] Result<Exit> explainRecording(const Arguments& arguments);

struct RecordedReport {
    Report report;
    Clock clock;
};

/// `reeve report` on a recording: up to `--ticks`, or to its end.
[[nodiscard]] Result<RecordedReport> reportOnRecording(const Arguments& arguments);

} // namespace reeve::cli
