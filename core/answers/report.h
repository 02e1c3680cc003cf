#pragma once

#include "core/answers/answer.h"
#include "core/run/event.h"

#include <map>
#include <span>

// What `report` and `check` say, as plain values that outlive the run.

namespace reeve {

struct Problem {
    /// A reason, or the name of a `ProblemKind`.
    std::string kind;
    /// The kind in a few plain words.
    std::string label;
    /// What it is about, "no wheat for kitchen", if more can be said than the label.
    Fact title;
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
    /// Agent-ticks: its own, and those with all its effects.
    std::int64_t lost = 0;
    std::int64_t lostInAll = 0;
    std::vector<Cause> causes;
    /// The index of the earlier problem that it follows from.
    std::optional<std::size_t> causedBy;
    /// For a finding of `check`, the rule or order concerned, as a JSON Pointer. In a run, its causes have that.
    std::string where;
    /// The type of the building whose job is blocked, which could `accept` the wait.
    std::string workplaceType;

    /// What a list shows: a root with its effects, and an effect alone.
    std::int64_t lostAsListed() const { return causedBy ? lost : lostInAll; }
    /// Its title or its label, with a capital.
    std::string heading(const Voice& voice) const;
    /// Its own `where`, or else that of its deepest cause that lies in the rules or is an order.
    std::string place() const;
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

/// All the time that was lost, by reason or kind of problem, with each agent-tick once.
struct Losses {
    TimeTable byCause;
    std::map<std::string, TimeTable> byAgent;
    std::map<std::string, TimeTable> byBuilding;

    /// `building` may be empty.
    void add(const std::string& cause, const std::string& agent, const std::string& building, std::int64_t ticks);
};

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
    /// The part of `idle` that the rules accept.
    TimeTable accepted;
    /// The rest of `idle` and `stuck`, without time off. A report adds what problems cost the busy and the dead.
    Losses lost;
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
    /// Those of the colony's own, and not of its enemies.
    int deaths = 0;
};

struct Report : Summary {
    /// Each root is followed by its effects, and the roots that cost the most in all come first.
    std::vector<Problem> problems;
    /// The longest first.
    std::vector<IdleSpell> spells;

    /// The part of the time lost that belongs to no problem, as each wait was too short.
    std::int64_t lostInShortWaits() const;
    /// By reason: time off, and the accepted waits.
    TimeTable timeOff() const;
    /// A run of several days has no "today".
    Voice voice() const { return {clock, clock.day(ticks) > 1 ? ticks + clock.dayLength() : ticks}; }
};

/// A reason in a few plain words, for a heading or a table.
std::string labelOf(const Rules& rules, ReasonId reason);

/// How many problems lie between each and its root.
std::vector<int> depthsOf(const std::vector<Problem>& problems);

Value toValue(const std::vector<Problem>& problems, const Voice& voice);
Value toValue(const std::vector<IdleSpell>& spells);
Value toValue(const Report& report);
std::string toText(const std::vector<Problem>& problems, const Voice& voice);
std::string toText(std::span<const IdleSpell> spells, const Voice& voice);
std::string toText(const Report& report);
/// One table, with a heading: `section, name, what, tick, value, text`.
std::vector<std::vector<std::string>> toRows(const Report& report);

} // namespace reeve
