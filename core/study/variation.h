#pragma once

#include "core/base/value.h"

#include <tl/expected.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace reeve {

struct Rules;

/// One thing that a sweep varies.
struct SweepAxis {
    /// Keys, ids and indices joined by dots: `camp.radius`, `schedules.night.0.from`, `rules.needs.hunger.rate`.
    /// `*` is every item of a list, and `NAME.count` is how many there are of that agent, object or type of object.
    std::string path;
    std::vector<Value> values;
};

inline constexpr std::size_t mostSweepRuns = 1'000'000;

/// Values and ranges between commas: `4,8`, `4..16`, `0.5..2/0.25`, `06:00..09:00/0:30`, `[1,2],[3,4]`, `night`.
[[nodiscard]] tl::expected<std::vector<Value>, std::string> parseSweepValues(std::string_view text);

/// `PATH=VALUES`.
[[nodiscard]] tl::expected<SweepAxis, std::string> parseSweepAxis(std::string_view text);

/// As it would be typed.
std::string sweepValueText(const Value& value);

/// Whether the path sets a number of agents or objects. Such a change goes last, so that the copies have the other
/// changes too.
bool setsCount(std::string_view path);

/// Sets the value at a path. A rule that the scenario only inherits is first copied into it from `rules`. Whether the
/// new key and value make sense is for the loader to say.
[[nodiscard]] tl::expected<void, std::string> vary(Value& scenario, const Rules& rules, std::string_view path,
                                                   const Value& value);

} // namespace reeve
