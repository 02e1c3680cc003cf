#pragma once

#include "core/base/time.h"

namespace reeve {

/// The clock of a run whose ticks map to no time of day, as in most recordings of a game. It reads and writes ticks.
inline constexpr Clock clockless{ticksPerDay};

inline bool isClockless(const Clock& clock) {
    return clock.start == clockless.start;
}

/// `"4 h 39 min"`, or without a clock `"2790 ticks"`.
std::string formatDuration(const Clock& clock, std::int64_t ticks);

} // namespace reeve
