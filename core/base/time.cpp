#include "core/base/time.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>

namespace reeve {
namespace {

std::optional<int> wholeNumber(std::string_view digits, int most) {
    int number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size() || digits[0] == '-' || number > most)
        return std::nullopt;
    return number;
}

std::string twoUnits(std::int64_t large, std::string_view unit, std::int64_t small, std::string_view smallUnit) {
    return fmt::format("{} {}", large, unit) + (small > 0 ? fmt::format(" {} {}", small, smallUnit) : "");
}

std::int64_t wholeSeconds(std::int64_t ticks, double tickRate) {
    return static_cast<std::int64_t>(static_cast<double>(ticks) / tickRate + 1e-6);
}

/// `15:49` or `1:15:49`, as the first tick of that second.
std::optional<Tick> parsePlayTime(std::string_view when, double tickRate) {
    double seconds = 0;
    for (int part = 0, most = limits::ticks;; ++part, most = 59) {
        const std::size_t colon = when.find(':');
        const std::optional<int> number = wholeNumber(when.substr(0, colon), most);
        if (!number || part == 3)
            return std::nullopt;
        seconds = seconds * 60 + *number;
        if (colon == std::string_view::npos)
            break;
        when.remove_prefix(colon + 1);
    }
    const double tick = std::ceil(seconds * tickRate - 1e-6);
    return tick <= limits::ticks ? std::optional(static_cast<Tick>(tick)) : std::nullopt;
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
    if (ticks < ticksPerMinute)
        return spellDuration(static_cast<Tick>(ticks));
    if (ticks < ticksPerHour)
        return fmt::format("{} min", ticks / ticksPerMinute);
    if (ticks < 2 * ticksPerDay)
        return twoUnits(ticks / ticksPerHour, "h", ticks % ticksPerHour / ticksPerMinute, "min");
    return twoUnits(ticks / ticksPerDay, "days", ticks % ticksPerDay / ticksPerHour, "h");
}

std::string spellDuration(Tick ticks) {
    if (ticks >= 2 * ticksPerDay && ticks % ticksPerDay == 0)
        return fmt::format("{} days", ticks / ticksPerDay);
    std::string minutes = fmt::format("{} min", static_cast<double>(ticks % ticksPerHour) / ticksPerMinute);
    if (ticks < ticksPerHour)
        return minutes;
    if (ticks % ticksPerHour == 0)
        return fmt::format("{} h", ticks / ticksPerHour);
    return ticks < 2 * ticksPerHour ? fmt::format("{} min", static_cast<double>(ticks) / ticksPerMinute)
                                    : fmt::format("{} h {}", ticks / ticksPerHour, minutes);
}

std::optional<Tick> parseDuration(std::string_view text) {
    static const std::map<std::string, Tick, std::less<>> units{{"tick", 1},
                                                                {"ticks", 1},
                                                                {"min", ticksPerMinute},
                                                                {"minute", ticksPerMinute},
                                                                {"minutes", ticksPerMinute},
                                                                {"h", ticksPerHour},
                                                                {"hour", ticksPerHour},
                                                                {"hours", ticksPerHour},
                                                                {"d", ticksPerDay},
                                                                {"day", ticksPerDay},
                                                                {"days", ticksPerDay}};
    constexpr std::string_view digits = "0123456789.";
    const auto takeUpTo = [&](std::size_t end) {
        const std::string_view part = text.substr(0, end);
        text.remove_prefix(part.size());
        return trimmed(part);
    };
    double ticks = 0;
    text = trimmed(text);
    do {
        const std::optional<double> count = toNumber<double>(takeUpTo(text.find_first_not_of(digits)));
        const auto unit = units.find(foldedName(takeUpTo(text.find_first_of(digits))));
        if (!count || unit == units.end())
            return std::nullopt;
        ticks += *count * unit->second;
    } while (!text.empty());
    return ticks <= limits::ticks ? std::optional(static_cast<Tick>(std::lround(ticks))) : std::nullopt;
}

std::string Clock::duration(std::int64_t ticks) const {
    if (kind != Kind::Seconds)
        return hasDays() ? formatDuration(ticks) : counted(ticks, "tick");
    const std::int64_t seconds = wholeSeconds(ticks, tickRate);
    if (seconds < 10)
        return fmt::format("{:.2g} s", static_cast<double>(ticks) / tickRate);
    if (seconds < 60)
        return fmt::format("{} s", seconds);
    return seconds < 3600 ? twoUnits(seconds / 60, "min", seconds % 60, "s")
                          : twoUnits(seconds / 3600, "h", seconds % 3600 / 60, "min");
}

std::string Clock::format(Tick tick) const {
    if (kind != Kind::Seconds)
        return hasDays() ? fmt::format("{} {}", day(tick), formatTimeOfDay(timeOfDay(tick))) : std::to_string(tick);
    const std::int64_t seconds = wholeSeconds(tick, tickRate);
    return seconds < 3600 ? fmt::format("{}:{:02}", seconds / 60, seconds % 60)
                          : fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds % 3600 / 60, seconds % 60);
}

std::string Clock::phrase(Tick tick, Tick now) const {
    if (!hasDays())
        return (kind == Kind::Ticks ? "tick " : "") + format(tick);
    const std::string time = formatTimeOfDay(timeOfDay(tick));
    return day(tick) == day(now) ? time : fmt::format("{} on day {}", time, day(tick));
}

std::optional<Tick> Clock::parse(std::string_view when) const {
    when = trimmed(when);
    if (when.find(':') == std::string_view::npos || kind == Kind::Ticks)
        return wholeNumber(when, limits::ticks);
    if (kind == Kind::Seconds)
        return parsePlayTime(when, tickRate);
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
