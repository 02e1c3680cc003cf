#pragma once

#include "core/base/prefetch.h"
#include "core/base/time.h"

#include <algorithm>
#include <span>
#include <vector>

namespace reeve {

struct Knot {
    Tick tick = 0;
    std::int32_t value = 0;
};

/// Something that changes over a run, as knots in the order of time.
class Track {
public:
    /// For a value that holds until the next knot. Only the last of one tick counts.
    void set(Tick tick, std::int32_t value);
    void add(Tick tick, std::int32_t value) { knots_.push_back({tick, value}); }
    std::int32_t last(std::int32_t fallback = 0) const { return knots_.empty() ? fallback : knots_.back().value; }

    void prefetchEnd() const {
        if (const std::size_t newest = std::min<std::size_t>(knots_.size(), 3); newest > 0)
            prefetchBytes(&knots_[knots_.size() - newest], newest * sizeof(Knot));
    }
    void dropLast() { knots_.pop_back(); }
    void cutAfter(Tick tick);
    /// For a line through the knots, which then ends at `tick`.
    void cutLineAt(Tick tick);

    std::span<const Knot> within(Tick from, Tick to) const;
    /// With the knot before and the knot after.
    std::span<const Knot> around(Tick from, Tick to) const;

    /// Applies one of the functions below to all but the newest knots.
    void coarsen(std::vector<Knot> (*thin)(std::span<const Knot>, Tick), Tick grain);
    std::size_t bytes() const { return knots_.capacity() * sizeof(Knot); }

private:
    std::vector<Knot> knots_;
};

// Each of these leaves a few knots for every `grain` ticks.

/// The lowest, the highest and the last.
std::vector<Knot> extremesOf(std::span<const Knot> knots, Tick grain);
/// Spans of `grain` ticks or more stay exact. A run of shorter ones becomes the longest of them.
std::vector<Knot> longestOf(std::span<const Knot> knots, Tick grain);
std::vector<Knot> highestOf(std::span<const Knot> knots, Tick grain);

/// On the line from `a` to `b`.
std::int32_t valueBetween(Knot a, Knot b, Tick tick);

} // namespace reeve
