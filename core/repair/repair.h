#pragma once

#include "core/answers/report.h"
#include "core/base/limits.h"
#include "core/base/progress.h"
#include "core/load/load.h"

#include <functional>

// Finds the mistake in a scenario's rules, schedules or orders. search.cpp explains how.

namespace reeve {

/// What one run came to.
struct Figures {
    Tick ticks = 0;
    int deaths = 0;
    /// Agent-ticks idle, stuck or dead, without time off and accepted waits.
    std::int64_t lost = 0;
    /// Units a day, by good.
    std::map<std::string, double> output;
    /// The names of the expectations that failed.
    std::vector<std::string> failed;
    std::vector<Problem> problems;
    /// The ticks in a day.
    Tick day = ticksPerDay;
};

/// An edit of the scenario that has met the goal in a run from tick 0.
struct Repair {
    /// "In dig, let tip pause."
    Fact change;
    /// "Nobody dies (was 3); wood 940 a day (was 445)."
    Fact gains;
    /// What gets worse or is still wrong, if anything.
    Fact drawbacks;
    /// How long and on which seeds it was tried, and with what result.
    Fact proof;
    /// Whether it missed the goal in the longer run, or on another seed.
    bool isFragile = false;
    /// A JSON Patch for the scenario as it is written.
    Value patch;
    /// What it changes, as in a cause.
    std::vector<std::string> where;
    /// The tiles that it changes or builds on.
    std::vector<Pos> tiles;
    /// Whether it overrides a rule of an included file.
    bool overridesInclude = false;
    Figures after;

    /// The four facts as one.
    Fact whole() const;
};

struct RepairReport {
    Clock clock;
    Figures before;
    bool isWrong = false;
    /// What is wrong, or that nothing is.
    Fact goal;
    /// The best first.
    std::vector<Repair> repairs;
    /// With no repair: what was tried, and what came nearest.
    Fact tried;
    Fact nearest;
    int runs = 0;
    bool wasStopped = false;

    /// Every time has its day.
    Voice voice() const { return {clock, limits::ticks}; }
};

struct RepairRequest {
    static constexpr int usualRuns = 2000;

    Value root;
    /// Locates the included files.
    std::filesystem::path path;
    /// Orders that follow the file's own, and stay as they are.
    std::vector<Value> given;
    /// How long a run lasts, if the expectations do not ask for longer. With neither, a little over a day.
    std::optional<Tick> until;
    /// A tick that the run gets to in any case.
    Tick reach = 0;
    /// The goal is that these go, in place of all that is wrong: the problems like this one, or those of this agent.
    std::optional<Problem> problem;
    std::string agent;
    /// The search ends once it has made about this many runs.
    int runs = usualRuns;
    /// 0 is one a core. The result is the same with any number.
    unsigned threads = 0;
    /// Called on the searching thread whenever the repairs or the count of runs have changed.
    std::function<void(const RepairReport&)> onNews;

    bool isNarrow() const { return problem || !agent.empty(); }
};

/// Fails if the scenario does not load. If cancelled, the report has the repairs proven so far.
[[nodiscard]] Result<RepairReport> findRepairs(const RepairRequest& request, Progress& progress);

/// As `reeve repair` prints it.
Value toValue(const RepairReport& report);
std::string toText(const RepairReport& report);

} // namespace reeve
