#pragma once

#include "core/answers/answer.h"
#include "core/run/event.h"

#include <map>

// What `report` and `check` say, as plain values that outlive the run.

namespace reeve {

struct Problem {
    /// A reason, or the name of a `ProblemKind`.
    std::string kind;
    /// The kind in a few plain words, for a heading.
    std::string label;
    Fact what;
    std::vector<std::string> agents;
    std::vector<std::string> objects;
    std::string state;
    /// The nodes of a livelock's cycle, or those that a check is about.
    std::vector<std::string> nodes;
    /// For an order that cannot apply, its index.
    std::optional<std::size_t> order;
    /// In a run: when it began, and a tick at which the first of `agents` shows it.
    std::optional<Tick> tick;
    std::optional<Tick> seenAt;
    /// Agent-ticks.
    std::int64_t lost = 0;
    std::vector<Cause> causes;

    bool operator==(const Problem&) const = default;
};

/// An unbroken stretch in which an agent was idle, or stuck, for one reason.
struct IdleSpell {
    std::string agent;
    /// `to` is the first tick after it, or the run's last.
    Tick from = 0;
    Tick to = 0;
    /// A tick well inside it, at which to ask why.
    Tick seenAt = 0;
    Status status = Status::Idle;
    std::string reason;
    std::string label;

    bool operator==(const IdleSpell&) const = default;
};

/// Agent-ticks, by reason or by state.
using TimeTable = std::map<std::string, std::int64_t>;

/// What a run came to, by name, so that runs with different rules can be set side by side.
struct Summary {
    struct Reason {
        std::string label;
        /// Whether it is time off, or a normal lack of orders, rather than lost work.
        bool timeOff = false;
    };

    Clock clock;
    /// The first tick and the last.
    Tick from = 0;
    Tick ticks = 0;
    /// Agent-ticks alive.
    std::int64_t total = 0;
    TimeTable busy;
    TimeTable idle;
    TimeTable stuck;
    /// Idle and stuck together. A building has the time of those whose job there was at stake.
    std::map<std::string, TimeTable> byAgent;
    std::map<std::string, TimeTable> byBuilding;
    /// Every reason that the tables have. An unknown one is called `unknown`.
    std::map<std::string, Reason> reasons;

    /// Units of each good taken from resources or made by recipes. Moving goods between stores is no output.
    std::map<std::string, std::int64_t> output;
    /// The same, in each stretch of `outputEvery` ticks.
    std::map<std::string, std::vector<std::int64_t>> outputOverTime;
    Tick outputEvery = ticksPerHour;
    /// Units that agents put into their jobs' buildings.
    std::map<std::string, std::int64_t> delivered;

    /// The lowest level of each need, and of `health`, that any agent had.
    std::map<std::string, double> lowest;
    int accidents = 0;
    int deaths = 0;
};

struct Report : Summary {
    /// The most time lost first.
    std::vector<Problem> problems;
    /// The longest first.
    std::vector<IdleSpell> spells;

    /// A run of several days has no "today".
    Voice voice() const { return {clock, clock.day(ticks) > 1 ? ticks + ticksPerDay : ticks}; }
};

/// A reason in a few plain words, for a heading or a table.
std::string labelOf(const Rules& rules, ReasonId reason);

Value toValue(const std::vector<Problem>& problems, const Voice& voice);
Value toValue(const std::vector<IdleSpell>& spells);
Value toValue(const Report& report);
std::string toText(const std::vector<Problem>& problems, const Voice& voice);
std::string toText(std::span<const IdleSpell> spells, const Voice& voice);
std::string toText(const Report& report);
/// One table, with a heading: `section, name, what, tick, value, text`.
std::vector<std::vector<std::string>> toRows(const Report& report);

} // namespace reeve
