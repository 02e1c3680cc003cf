#pragma once

#include "core/base/diagnostics.h"
#include "core/breakpoints/breakpoint.h"

namespace reeve {

/// Enough to compute the same moment elsewhere.
struct RunRecord {
    /// The included rule files merged with the scenario's own `rules`.
    Value rules;
    std::vector<Value> orders;
    Tick tick = 0;
    std::uint64_t hash = 0;
};

/// A bug report is an ordinary scenario, so every command reads it. This much stands under its `meta.bug_report`.
struct BugReport {
    Tick tick = 0;
    std::string selection;
    std::vector<Breakpoint> breakpoints;
    /// As `reeve run` prints it.
    std::string hash;
    /// Of the Reeve that wrote it.
    std::string version;
};

/// The scenario's text with its included rules in place, the orders given after its own, and the report.
[[nodiscard]] Result<std::string> bugReportText(const std::string& scenario, const RunRecord& run,
                                                const BugReport& report);
/// Nothing if the scenario is not a bug report.
std::optional<BugReport> readBugReport(const std::string& scenario);

} // namespace reeve
