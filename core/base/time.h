#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace reeve {

/// A tenth of a second.
using Tick = std::int32_t;

// These hold for a day of the usual length, and a time of day is always counted in them. `Clock` has a run's own.
inline constexpr Tick ticksPerMinute = 10;
inline constexpr Tick ticksPerHour = 600;
inline constexpr Tick ticksPerDay = 24 * ticksPerHour;
inline constexpr int minutesPerDay = 24 * 60;
inline constexpr Tick never = std::numeric_limits<Tick>::max();

/// `"8:00"` or `"08:00"` as ticks after midnight. `"24:00"` is midnight.
std::optional<Tick> parseTimeOfDay(std::string_view text);
/// `"08:00"`.
std::string formatTimeOfDay(Tick afterMidnight);
/// On the clock, for people: `"4 h 39 min"`.
std::string formatDuration(std::int64_t ticks, Tick perMinute = ticksPerMinute);
/// The same with nothing rounded away, for a form or a file: `"12 h"`, `"90 min"`, `"1.2 min"`.
std::string spellDuration(std::int64_t ticks, Tick perMinute = ticksPerMinute);
/// `"12 h"`, `"1.5 h"`, `"1 h 30 min"`, `"2 days"` or `"40 ticks"`, to the nearest tick.
std::optional<Tick> parseDuration(std::string_view text, Tick perMinute = ticksPerMinute);

/// Turns a run's ticks into the times that people read, and back.
struct Clock {
    enum class Kind : std::uint8_t {
        /// Days and times of day, as in a scenario.
        Days,
        /// Minutes and seconds of play: `15:49`.
        Seconds,
        /// Bare ticks, for a recording that does not say how long one is.
        Ticks
    };

    /// The time of day at tick 0, on day 1.
    Tick start = 8 * ticksPerHour;
    Kind kind = Kind::Days;
    /// Ticks in a second of play.
    double tickRate = 10;
    /// Ticks in a minute of the day, which sets how long a day is.
    Tick perMinute = ticksPerMinute;

    bool hasDays() const { return kind == Kind::Days; }
    Tick hour() const { return 60 * perMinute; }
    Tick dayLength() const { return minutesPerDay * perMinute; }
    Tick timeOfDay(Tick tick) const { return static_cast<Tick>((start + shownAt(tick)) % ticksPerDay); }
    int day(Tick tick) const { return static_cast<int>((start + shownAt(tick)) / ticksPerDay) + 1; }
    /// How far the time of day has moved on by this tick.
    std::int64_t shownAt(Tick tick) const { return std::int64_t{tick} * ticksPerMinute / perMinute; }
    /// The ticks from `now` until the time of day has moved on by `shown`.
    Tick ticksUntil(Tick now, Tick shown) const;
    /// The ticks in one minute as this clock shows it.
    double minute() const { return hasDays() ? perMinute : 60 * tickRate; }

    /// `"1 09:30"`, `"15:49"` or `"900"`, which `parse` reads back.
    std::string format(Tick tick) const;
    /// For a sentence spoken at `now`: `"09:30"` on the same day, otherwise `"09:30 on day 1"`.
    std::string phrase(Tick tick, Tick now) const;
    /// `"4 h 39 min"`, `"4 min 11 s"` or `"2790 ticks"`.
    std::string duration(std::int64_t ticks) const;
    /// A tick (`"900"`), the first such time in the run (`"14:30"`), or a day and a time (`"2 14:30"`).
    std::optional<Tick> parse(std::string_view when) const;
};

} // namespace reeve
