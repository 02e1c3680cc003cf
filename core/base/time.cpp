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

std::string twoUnits(std::int64_t large, std::string_view unit, std::int64_t rest, std::string_view smallUnit) {
    return fmt::format("{} {}", large, unit) + (rest > 0 ? fmt::format(" {} {}", rest, smallUnit) : "");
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

std::string formatDuration(std::int64_t ticks, Tick perMinute) {
    const std::int64_t minutes = ticks / perMinute;
    if (minutes < 1)
        return spellDuration(ticks, perMinute);
    if (minutes < 60)
        return fmt::format("{} min", minutes);
    if (minutes < std::int64_t{2} * minutesPerDay)
        return twoUnits(minutes / 60, "h", minutes % 60, "min");
    return twoUnits(minutes / minutesPerDay, "days", minutes % minutesPerDay / 60, "h");
}

std::string spellDuration(std::int64_t ticks, Tick perMinute) {
    const std::int64_t hour = std::int64_t{60} * perMinute;
    const std::int64_t day = 24 * hour;
    // Three decimals tell any two ticks apart.
    const auto minutes = [&](std::int64_t part) {
        return fmt::format("{} min", std::round(1000.0 * static_cast<double>(part) / perMinute) / 1000);
    };
    if (ticks >= 2 * day && ticks % day == 0)
        return fmt::format("{} days", ticks / day);
    if (ticks >= hour && ticks % hour == 0)
        return fmt::format("{} h", ticks / hour);
    return ticks < 2 * hour ? minutes(ticks) : fmt::format("{} h {}", ticks / hour, minutes(ticks % hour));
}

std::optional<Tick> parseDuration(std::string_view text, Tick perMinute) {
    // In minutes, and 0 for a tick.
    static const std::map<std::string, int, std::less<>> units{
        {"tick", 0},  {"ticks", 0},  {"min", 1},           {"minute", 1},          {"minutes", 1},         {"h", 60},
        {"hour", 60}, {"hours", 60}, {"d", minutesPerDay}, {"day", minutesPerDay}, {"days", minutesPerDay}};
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
        ticks += *count * std::max(1, unit->second * perMinute);
    } while (!text.empty());
    return ticks <= limits::ticks ? std::optional(static_cast<Tick>(std::lround(ticks))) : std::nullopt;
}

Tick Clock::ticksUntil(Tick now, Tick shown) const {
    const std::int64_t then = ((shownAt(now) + shown) * perMinute + ticksPerMinute - 1) / ticksPerMinute;
    return static_cast<Tick>(std::max<std::int64_t>(then - now, 0));
}

std::string Clock::duration(std::int64_t ticks) const {
    if (kind != Kind::Seconds)
        return hasDays() ? formatDuration(ticks, perMinute) : counted(ticks, "tick");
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
        return ticksUntil(0, (*time - start + ticksPerDay) % ticksPerDay);
    const auto onDay = wholeNumber(when.substr(0, space), limits::ticks / std::max(ticksPerDay, dayLength()) - 1);
    if (!onDay)
        return std::nullopt;
    const bool endOfDay = trimmed(when.substr(space)).starts_with("24");
    const Tick shown = (*onDay - (endOfDay ? 0 : 1)) * ticksPerDay + *time - start;
    return shown >= 0 ? std::optional(ticksUntil(0, shown)) : std::nullopt;
}

} // namespace reeve
