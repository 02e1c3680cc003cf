#pragma once

#include "core/base/time.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace reeve {

struct Summary;

struct ComparisonRow {
    enum class Better { Neither, Higher, Lower };

    /// For scripts: `output.wood`, `delivered.wood`,  `busy.gather`, `idle.depleted`, `stuck.looping`, `lowest.hunger`,
    /// `accidents`, `deaths`.
    std::string key;
    /// For people, with the unit: "Output a day", "Time by activity, %".
    std::string group;
    std::string label;
    Better better = Better::Neither;
    /// One for each run. Nothing where a run has no such need.
    std::vector<std::optional<double>> values;
};

struct Comparison {
    /// How long each run was.
    std::vector<Tick> ticks;
    /// Those of a group are together.
    std::vector<ComparisonRow> rows;
    /// Of two recordings: the first tick at which they differ, and what only the one and only the other has there.
    std::optional<Tick> partsAt;
    std::array<std::vector<std::string>, 2> onlyIn;
};

/// The rate of output, each activity's share of the agents' time, lowest needs, accidents and deaths, for any number of
/// runs.
Comparison compare(const std::vector<Summary>& runs);

} // namespace reeve
