#pragma once

#include "core/load/load.h"
#include "core/recording/recording.h"
#include "core/run/run.h"

namespace reeve {

/// A scenario or a recording, which can be played from its start any number of times.
struct RunFile {
    std::string path;
    /// One of these two is null.
    std::shared_ptr<const Scenario> scenario;
    std::shared_ptr<recording::Recording> recording;
    TeamId team;

    const Clock& clock() const { return scenario ? scenario->clock : recording->catalog().header.info.clock; }
    std::unique_ptr<Run> start() const;
};

/// With a `team`, its runs have only that team's agents.
[[nodiscard]] Result<RunFile> openRunFile(const std::string& path, const std::string& team, Progress& progress,
                                          const LoadOptions& options = {});

} // namespace reeve
