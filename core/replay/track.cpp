#include "core/replay/track.h"

#include <algorithm>
#include <optional>

namespace reeve {

namespace {

/// Calls `visit` with the points of each stretch of `grain` ticks that has any.
template <class Visit>
void forEachBucket(std::span<const TrackPoint> points, Tick grain, const Visit& visit) {
    while (!points.empty()) {
        const std::int64_t end = (std::int64_t{points[0].tick} / grain + 1) * grain;
        std::size_t count = 1;
        while (count < points.size() && points[count].tick < end)
            ++count;
        visit(points.first(count));
        points = points.subspan(count);
    }
}

} // namespace

void Track::set(Tick tick, double value) {
    if (!points_.empty() && points_.back().tick == tick)
        points_.pop_back();
    if (points_.empty() || points_.back().value != value)
        add(tick, value);
}

void Track::cutAfter(Tick tick) {
    while (!points_.empty() && points_.back().tick > tick)
        points_.pop_back();
}

void Track::cutLineAt(Tick tick) {
    std::optional<TrackPoint> next;
    for (; !points_.empty() && points_.back().tick > tick; points_.pop_back())
        next = points_.back();
    if (!points_.empty() && points_.back().tick < tick)
        add(tick, next ? valueBetween(points_.back(), *next, tick) : last());
}

std::span<const TrackPoint> Track::within(Tick from, Tick to) const {
    const auto first = std::ranges::lower_bound(points_, from, {}, &TrackPoint::tick);
    return {first, std::ranges::upper_bound(first, points_.end(), to, {}, &TrackPoint::tick)};
}

std::span<const TrackPoint> Track::around(Tick from, Tick to) const {
    const auto first = std::ranges::lower_bound(points_, from, {}, &TrackPoint::tick);
    const auto end = std::ranges::upper_bound(first, points_.end(), to, {}, &TrackPoint::tick);
    return {first == points_.begin() ? first : first - 1, end == points_.end() ? end : end + 1};
}

void Track::coarsen(std::vector<TrackPoint> (*thin)(std::span<const TrackPoint>, Tick), Tick grain) {
    // The line of a need is drawn ahead from its last three points.
    constexpr std::size_t newest = 3;
    if (points_.size() > newest) {
        std::vector<TrackPoint> kept = thin(std::span(points_).first(points_.size() - newest), grain);
        kept.insert(kept.end(), points_.end() - newest, points_.end());
        points_ = std::move(kept);
    }
    points_.shrink_to_fit();
}

std::vector<TrackPoint> extremesOf(std::span<const TrackPoint> points, Tick grain) {
    std::vector<TrackPoint> kept;
    forEachBucket(points, grain, [&](std::span<const TrackPoint> bucket) {
        const auto [lowest, highest] = std::ranges::minmax_element(bucket, {}, &TrackPoint::value);
        for (auto point = bucket.begin(); point != bucket.end(); ++point)
            if (bucket.size() <= 3 || point == lowest || point == highest || point + 1 == bucket.end())
                kept.push_back(*point);
    });
    return kept;
}

std::vector<TrackPoint> longestOf(std::span<const TrackPoint> points, Tick grain) {
    std::vector<TrackPoint> kept;
    const auto keep = [&](Tick tick, double value) {
        if (kept.empty() || kept.back().value != value)
            kept.push_back({tick, value});
    };
    // Only the last point of a bucket can begin a long span, so it always stays.
    forEachBucket(points, grain, [&](std::span<const TrackPoint> bucket) {
        const auto length = [&](std::size_t at) { return bucket[at + 1].tick - bucket[at].tick; };
        std::size_t longest = 0;
        for (std::size_t at = 1; at + 1 < bucket.size(); ++at)
            if (length(at) > length(longest))
                longest = at;
        keep(bucket.front().tick, bucket[longest].value);
        keep(bucket.back().tick, bucket.back().value);
    });
    return kept;
}

std::vector<TrackPoint> highestOf(std::span<const TrackPoint> points, Tick grain) {
    std::vector<TrackPoint> kept;
    forEachBucket(points, grain, [&](std::span<const TrackPoint> bucket) {
        kept.push_back(*std::ranges::max_element(bucket, {}, &TrackPoint::value));
    });
    return kept;
}

double valueBetween(TrackPoint a, TrackPoint b, Tick tick) {
    if (a.tick == b.tick)
        return b.value;
    return a.value + (b.value - a.value) * (tick - a.tick) / (b.tick - a.tick);
}

} // namespace reeve
