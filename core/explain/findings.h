#pragma once

#include "core/explain/answer.h"

#include <map>

// What `report` and `check` say, by name and as plain values.

namespace reeve {

struct Problem {
    /// A failure's reason, `livelock`, `deadlock`, `thrashing`, `starved_entry`, `accident`, `death`, `never_allowed`,
    /// `dead_node` or `no_pause`.
    std::string kind;
    std::string text;
    std::vector<std::string> agents;
    std::vector<std::string> objects;
    std::string state;
    /// The nodes of a livelock's cycle, or those that a check is about.
    std::vector<std::string> nodes;
    /// In a run: when it began, and a tick at which the first of `agents` shows it.
    std::optional<Tick> tick;
    std::optional<Tick> seenAt;
    /// Agent-ticks.
    std::int64_t lost = 0;
    std::vector<Cause> causes;
};

/// Agent-ticks by reason.
using LostTime = std::map<std::string, std::int64_t>;

struct Report {
    Tick ticks = 0;
    /// Agent-ticks alive.
    std::int64_t total = 0;
    LostTime idle;
    LostTime stuck;
    /// Idle and stuck together. A building has the time of those whose job there was at stake.
    std::map<std::string, LostTime> byAgent;
    std::map<std::string, LostTime> byBuilding;
    /// Units of each good, in each stretch of `outputEvery` ticks.
    Tick outputEvery = ticksPerHour;
    std::map<std::string, std::vector<std::int64_t>> output;
    /// The most time lost first.
    std::vector<Problem> problems;
};

/// A reason or a problem's kind in a few plain words, for a heading or a table.
std::string labelOf(std::string_view kind);

/// Whether idling for this reason is time off or a lack of orders, rather than lost work.
bool isTimeOff(std::string_view reason);

Value toValue(const std::vector<Problem>& problems);
Value toValue(const Report& report);
std::string toText(const std::vector<Problem>& problems, const Clock& clock, Tick now);
std::string toText(const Report& report, const Clock& clock);
/// One table, with a heading: `section, name, what, tick, value, text`.
std::vector<std::vector<std::string>> toRows(const Value& report);

} // namespace reeve
