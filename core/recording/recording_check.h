#pragma once

#include "core/recording/player.h"

namespace reeve::recording {

/// Something that a game could add to its recording, and how much that would explain.
struct Gap {
    /// The event to write, or to add a key to.
    std::string event;
    std::string advice;
    /// The agent-ticks that it leaves unexplained, and where that is first seen.
    std::int64_t ticks = 0;
    std::string agent;
    Tick tick = 0;
};

/// Plays a recording, and finds what keeps Reeve from explaining it. The largest comes first.
std::vector<Gap> gapsIn(const std::shared_ptr<Recording>& recording, Progress& progress);

} // namespace reeve::recording
