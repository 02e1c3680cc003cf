#pragma once

#include "core/recording/recording.h"

namespace reeve::recording {

/// Where a breakpoint is met.
struct Match {
    Tick tick = 0;
    Halt halt;
};

/// Why a breakpoint can never be met in this recording, or nothing.
std::string whyNeverMet(const Breakpoint& breakpoint, const Recording& recording);

/// Finds the matches of some breakpoints in either direction, by reading from checkpoints.
class Watcher {
public:
    Watcher() = default;
    explicit Watcher(const std::vector<Breakpoint>& breakpoints);

    std::vector<Breakpoint> breakpoints() const;
    /// The first on the way from `now`, where the cursor is, to `to`. One at `now` does not count.
    std::optional<Match> next(Recording& recording, const Playhead& cursor, Tick now, Tick to, Progress& progress);

private:
    struct Watch {
        Breakpoint breakpoint;
        /// Matches before this tick come before its `fromHit`.
        Tick armedAt = never;
        std::int64_t counted = 0;
        Tick countedTo = -1;
    };

    void arm(Watch& watch, Recording& recording, Progress& progress);
    std::vector<Match> between(Recording& recording, Playhead playhead, Tick after, Tick to) const;

    std::vector<Watch> watches_;
};

} // namespace reeve::recording
