#pragma once

#include "core/breakpoints/breakpoint.h"
#include "core/replay/history.h"

namespace reeve {

/// Where a breakpoint stopped the run.
struct Stop {
    Tick tick = 0;
    Breakpoint breakpoint;
    /// "ada goes idle (depleted)".
    std::string text;
    /// The agent or object, if it is of one.
    std::string subject;
};

/// Moves a history's cursor from one hit of a breakpoint to the next, in either direction.
class Debugger {
public:
    explicit Debugger(History& history);
    ~Debugger();

    /// Returns, for each, nothing or why it can never be hit.
    std::vector<std::string> setBreakpoints(const std::vector<Breakpoint>& breakpoints);
    const std::vector<Breakpoint>& breakpoints() const { return breakpoints_; }

    /// Stops at the first hit on the way, but never at the tick that it starts from.
    std::optional<Stop> runTo(Tick to, Progress& progress);
    /// The latest stops that still hold.
    const std::vector<Stop>& stops();

private:
    struct Watch;
    class Scan;

    void catchUp();
    void countHits(Progress& progress);
    std::optional<Stop> runForwards(Tick to, Progress& progress);
    std::optional<Stop> runBackwards(Tick to, Progress& progress);

    History& history_;
    int revision_;
    std::vector<Breakpoint> breakpoints_;
    std::vector<Watch> watches_;
    /// The scan of the last run forwards. The next run continues it if the cursor has not moved.
    std::unique_ptr<Scan> scan_;
    std::vector<Stop> stops_;
};

} // namespace reeve
