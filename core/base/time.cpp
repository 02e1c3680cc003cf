#include "core/base/time.h"

#include "core/base/clockless.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <charconv>

namespace reeve {
namespace {

std::optional<int> wholeNumber(std::string_view digits, int most) {
    int number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size() || digits[0] == '-' || number > most)
        return std::nullopt;
    return number;
}

} // namespace

std::optional<Tick> parseTimeOfDay(std::string_view text) {
    text = trimmed(text);
    if (std::ranges::count(text, ':') == 2 && text.ends_with(":00"))
        text.remove_suffix(3);
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos || text.size() != colon + 3)
        return std::nullopt;
    const auto hours = wholeNumber(text.substr(0, colon), 24);
    const auto minutes = wholeNumber(text.substr(colon + 1), 59);
    if (!hours || !minutes || (*hours == 24 && *minutes > 0))
        return std::nullopt;
    return (*hours * ticksPerHour + *minutes * ticksPerMinute) % ticksPerDay;
}

std::string formatTimeOfDay(Tick afterMidnight) {
    return fmt::format("{:02}:{:02}", afterMidnight / ticksPerHour, afterMidnight % ticksPerHour / ticksPerMinute);
}

std::string formatDuration(std::int64_t ticks) {
    const auto pair = [](std::int64_t large, std::string_view unit, std::int64_t small, std::string_view smallUnit) {
        return fmt::format("{} {}", large, unit) + (small > 0 ? fmt::format(" {} {}", small, smallUnit) : "");
    };
    if (ticks < ticksPerMinute)
        return counted(ticks, "tick");
    if (ticks < ticksPerHour)
        return fmt::format("{} min", ticks / ticksPerMinute);
    if (ticks < 2 * ticksPerDay)
        return pair(ticks / ticksPerHour, "h", ticks % ticksPerHour / ticksPerMinute, "min");
    return pair(ticks / ticksPerDay, "days", ticks % ticksPerDay / ticksPerHour, "h");
}

std::string formatDuration(const Clock& clock, std::int64_t ticks) {
    return isClockless(clock) ? counted(ticks, "tick") : formatDuration(ticks);
}

std::string Clock::format(Tick tick) const {
    if (isClockless(*this))
        return std::to_string(tick);
    return fmt::format("{} {}", day(tick), formatTimeOfDay(timeOfDay(tick)));
}

std::string Clock::phrase(Tick tick, Tick now) const {
    if (isClockless(*this))
        return fmt::format("tick {}", tick);
    const std::string time = formatTimeOfDay(timeOfDay(tick));
    return day(tick) == day(now) ? time : fmt::format("{} on day {}", time, day(tick));
}

std::optional<Tick> Clock::parse(std::string_view when) const {
    when = trimmed(when);
    if (when.find(':') == std::string_view::npos || isClockless(*this))
        return wholeNumber(when, limits::ticks);
    const std::size_t space = when.find(' ');
    const auto time = parseTimeOfDay(space == std::string_view::npos ? when : when.substr(space));
    if (!time)
        return std::nullopt;
    if (space == std::string_view::npos)
        return (*time - start + ticksPerDay) % ticksPerDay;
    const auto onDay = wholeNumber(when.substr(0, space), limits::ticks / ticksPerDay - 1);
    if (!onDay)
        return std::nullopt;
    const bool endOfDay = trimmed(when.substr(space)).starts_with("24");
    const Tick tick = (*onDay - (endOfDay ? 0 : 1)) * ticksPerDay + *time - start;
    return tick >= 0 ? std::optional(tick) : std::nullopt;
}

} // namespace reeve
