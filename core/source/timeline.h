#pragma once

#include "core/run/event.h"
#include "core/source/frame.h"

// What the timeline and the plots draw, as far as a history has reached.

namespace reeve {

class History;

/// What an agent did from `from` up to, but not including, `to`.
struct LaneSpan {
    Tick from = 0;
    Tick to = 0;
    /// `busy`, `idle`, `stuck` or `dead`.
    std::string status;
    /// The state while it is busy, otherwise the reason.
    std::string name;
    /// Follows from the status and the reason.
    Badge badge = Badge::None;

    bool operator==(const LaneSpan& other) const {
        return from == other.from && to == other.to && status == other.status && name == other.name;
    }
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
    /// The lanes on screen, in the order in which the agents appeared.
    int firstLane = 0;
    int lanes = 0;
};

struct Timeline {
    /// Of all agents, or all of one team, that the run has had so far.
    int laneCount = 0;
    std::vector<Lane> lanes;
    /// Those that concern no one agent's lane, or all: orders, and where breakpoints stopped the run.
    std::vector<TimelineMark> marks;
};

struct SeriesKey {
    enum class Kind { Need, Health, Stock, IdleCount };

    Kind kind = Kind::Need;
    /// The agent or object. Empty for the whole colony.
    std::string subject;
    /// The need or good.
    std::string name;

    bool operator==(const SeriesKey&) const = default;
};

struct SeriesPoint {
    Tick tick = 0;
    double value = 0;
};

/// With a team, only its agents have lanes, and only its agents and stores count in a sum.
Timeline timelineOf(History& history, const TimelineQuery& query, TeamId team = {});
/// Negative if it has no lane.
int laneOf(const History& history, const std::string& agent, TeamId team = {});
/// At most about `points` points, however long the span, with the extremes kept. A need is a line through its points;
/// a stock or count holds its value until the next. The idle count is of the idle and the stuck, or with the name
/// `lost` only of those who are losing work.
std::vector<SeriesPoint> seriesOf(History& history, const SeriesKey& key, Tick from, Tick to, int points,
                                  TeamId team = {});

} // namespace reeve
