#pragma once

#include "core/replay/breakpoint.h"
#include "core/replay/comparison.h"
#include "core/source/run_source.h"

namespace reeve {

/// What an agent did from `from` up to, but not including, `to`.
struct LaneSpan {
    Tick from = 0;
    Tick to = 0;
    /// `busy`, `idle`, `stuck` or `dead`.
    std::string status;
    /// The state while it is busy, otherwise the reason.
    std::string name;

    bool operator==(const LaneSpan&) const = default;
};

struct TimelineMark {
    enum class Kind { Order, GivenOrder, Failure, Accident, Death, Breakpoint };

    Tick tick = 0;
    Kind kind = Kind::Order;
    std::string text;
};

struct Lane {
    std::string agent;
    /// In order. There are gaps where the agent did not exist.
    std::vector<LaneSpan> spans;
    std::vector<TimelineMark> marks;
};

struct TimelineQuery {
    /// Both included.
    Tick from = 0;
    Tick to = 0;
    /// Ticks to a pixel. Spans shorter than this may be merged, and marks nearer than this left out.
    Tick grain = 1;
    /// The lanes on screen, in the order of the file.
    int firstLane = 0;
    int lanes = 0;
};

struct Timeline {
    /// Of all agents that the run has had so far.
    int laneCount = 0;
    std::vector<Lane> lanes;
    /// Those that concern no one agent's lane, or all: orders, and where breakpoints stopped the run.
    std::vector<TimelineMark> marks;
};

/// Enough to compute the same moment elsewhere.
struct RunRecord {
    /// The included rule files merged with the scenario's own `rules`.
    Value rules;
    std::vector<Value> orders;
    Tick tick = 0;
    std::uint64_t hash = 0;
};

/// The part of a `RunSource` that the timeline, breakpoints and stepping commands use. `RunSource::runTo` stops at the
/// breakpoints set here, in both directions.
class Stepper {
public:
    virtual ~Stepper() = default;

    virtual Timeline timeline(const TimelineQuery& query) = 0;
    /// Negative if it has no lane.
    virtual int laneOf(const std::string& agent) = 0;

    /// Returns, for each, nothing or a sentence on why it can never be hit in this run.
    virtual std::vector<std::string> setBreakpoints(const std::vector<Breakpoint>& breakpoints) = 0;
    /// Moves the cursor to the next or previous hit of `goal`, past any breakpoint. With none, it stays.
    virtual bool stepTo(const Breakpoint& goal, bool forwards, Progress& progress) = 0;

    // The rest is for a live run only.

    /// The orders given, each with its `tick`.
    virtual RunRecord record() { return {}; }
    virtual std::vector<Value> givenOrders() { return {}; }
    /// Computes the run anew with these in their place. Returns why any could not be read; those are left out.
    virtual Diagnostics setGivenOrders(const std::vector<Value>& /*orders*/, Progress&) { return {}; }

    /// Keeps the run as it is now, with its rules and orders, or lets go of it.
    virtual void pinBaseline(bool /*pinned*/) {}
    virtual bool hasBaseline() const { return false; }
    /// As `RunSource::series`. Empty without a baseline.
    virtual std::vector<SeriesPoint> baselineSeries(const SeriesKey&, Tick /*from*/, Tick /*to*/, int /*points*/) {
        return {};
    }
    /// The baseline and then this run, each from the start to the cursor.
    virtual Deferred<Comparison> compareWithBaseline() { return {}; }

    /// For a reload, before the first seek: takes on the orders, breakpoints and baseline of the run that it replaces.
    virtual void inherit(Stepper& /*old*/) {}
};

} // namespace reeve
