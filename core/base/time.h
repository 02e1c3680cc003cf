#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace reeve {

/// A tenth of a second.
using Tick = std::int32_t;

inline constexpr Tick ticksPerMinute = 10;
inline constexpr Tick ticksPerHour = 600;
inline constexpr Tick ticksPerDay = 24 * ticksPerHour;
inline constexpr Tick never = std::numeric_limits<Tick>::max();

/// `"8:00"` or `"08:00"` as ticks after midnight. `"24:00"` is midnight.
std::optional<Tick> parseTimeOfDay(std::string_view text);
/// `"08:00"`.
std::string formatTimeOfDay(Tick afterMidnight);
/// On the clock, for people: `"4 h 39 min"`.
std::string formatDuration(std::int64_t ticks);

/// Maps a run's ticks to the clock on the wall.
struct Clock {
    /// The time of day at tick 0, on day 1.
    Tick start = 8 * ticksPerHour;

    Tick timeOfDay(Tick tick) const { return (start + tick) % ticksPerDay; }
    int day(Tick tick) const { return (start + tick) / ticksPerDay + 1; }
    /// `"1 09:30"`, which `parse` reads back.
    std::string format(Tick tick) const;
    /// For a sentence spoken at `now`: `"09:30"` on the same day, otherwise `"09:30 on day 1"`.
    std::string phrase(Tick tick, Tick now) const;
    /// A tick (`"900"`), the first such time in the run (`"14:30"`), or a day and a time (`"2 14:30"`).
    std::optional<Tick> parse(std::string_view when) const;
};

} // namespace reeve
