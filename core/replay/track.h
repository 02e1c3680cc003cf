#pragma once

#include "core/base/prefetch.h"
#include "core/base/time.h"

#include <algorithm>
#include <span>
#include <vector>

namespace reeve {

struct TrackPoint {
    Tick tick = 0;
    double value = 0;
};

/// Something that changes over a run, as points in the order of time.
class Track {
public:
    /// For a value that holds until the next point. Only the last of one tick counts.
    void set(Tick tick, double value);
    void add(Tick tick, double value) { points_.push_back({tick, value}); }
    double last(double fallback = 0) const { return points_.empty() ? fallback : points_.back().value; }

    void prefetchEnd() const {
        if (const std::size_t newest = std::min<std::size_t>(points_.size(), 3); newest > 0)
            prefetchBytes(&points_[points_.size() - newest], newest * sizeof(TrackPoint));
    }
    void dropLast() { points_.pop_back(); }
    void cutAfter(Tick tick);
    /// For a line through the points, which then ends at `tick`.
    void cutLineAt(Tick tick);

    std::span<const TrackPoint> within(Tick from, Tick to) const;
    /// With the point before and the point after.
    std::span<const TrackPoint> around(Tick from, Tick to) const;

    /// Applies one of the functions below to all but the newest points.
    void coarsen(std::vector<TrackPoint> (*thin)(std::span<const TrackPoint>, Tick), Tick grain);
    std::size_t bytes() const { return points_.capacity() * sizeof(TrackPoint); }

private:
    std::vector<TrackPoint> points_;
};

// Each of these leaves a few points for every `grain` ticks.

/// The lowest, the highest and the last.
std::vector<TrackPoint> extremesOf(std::span<const TrackPoint> points, Tick grain);
/// Spans of `grain` ticks or more stay exact. A run of shorter ones becomes the longest of them.
std::vector<TrackPoint> longestOf(std::span<const TrackPoint> points, Tick grain);
std::vector<TrackPoint> highestOf(std::span<const TrackPoint> points, Tick grain);

/// On the line from `a` to `b`.
double valueBetween(TrackPoint a, TrackPoint b, Tick tick);

} // namespace reeve
