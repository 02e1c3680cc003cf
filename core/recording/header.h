#pragma once

#include "core/base/reasons.h"
#include "core/recording/line.h"
#include "core/source/run_info.h"

namespace reeve::recording {

/// The reason after the engine's own, which only recordings have: its last task ended well, and it has no other.
inline constexpr ReasonId finishedReason{reason::dead.index + 1};

/// What the header says, or for a recording without one, what holds by default.
struct Header {
    Header();

    /// It gains the graphs, needs, goods and teams that the lines name.
    RunInfo info;
    /// Likewise. The built-in reasons keep their ids, and the type with no name comes first.
    Rules rules;
    /// Whether only `busy`, `idle`, `stuck` and `death` change an agent's status.
    bool explicitStatus = false;
    /// Whether only `progress` lines tell of progress.
    bool explicitProgress = false;
    std::vector<std::string> idleStates;
    Units units;
    Pos size;
    std::vector<std::string> rows;

    /// In a game with schedules it is normal for an agent to have no orders. In any other, that is lost work.
    void noteSchedules();
};

/// Reads what it can, and adds what it cannot to `mistakes`.
Header readHeader(const Value& line, std::vector<std::string>& mistakes);

/// The id of the definition with exactly this name. Names beyond the limit all share the last id.
template <class IdType, class T>
IdType exactly(NamedTable<IdType, T>& table, const std::string& name) {
    const IdType known = table.find(name);
    if (known && table[known].name == name)
        return known;
    if (const auto twin = known ? std::ranges::find(table, name, &T::name) : table.end(); twin != table.end())
        return table.idOf(*twin);
    return std::ssize(table) < limits::definitions ? table.add(name) : table.declare("(others)");
}

} // namespace reeve::recording
