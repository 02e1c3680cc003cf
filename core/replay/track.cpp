#include "core/replay/track.h"

#include <algorithm>
#include <optional>

namespace reeve {

namespace {

/// Calls `visit` with the knots of each stretch of `grain` ticks that has any.
template <class Visit>
void forEachBucket(std::span<const Knot> knots, Tick grain, const Visit& visit) {
    while (!knots.empty()) {
        const std::int64_t end = (std::int64_t{knots[0].tick} / grain + 1) * grain;
        std::size_t count = 1;
        while (count < knots.size() && knots[count].tick < end)
            ++count;
        visit(knots.first(count));
        knots = knots.subspan(count);
    }
}

} // namespace

void Track::set(Tick tick, std::int32_t value) {
    if (!knots_.empty() && knots_.back().tick == tick)
        knots_.pop_back();
    if (knots_.empty() || knots_.back().value != value)
        add(tick, value);
}

void Track::cutAfter(Tick tick) {
    while (!knots_.empty() && knots_.back().tick > tick)
        knots_.pop_back();
}

void Track::cutLineAt(Tick tick) {
    std::optional<Knot> next;
    for (; !knots_.empty() && knots_.back().tick > tick; knots_.pop_back())
        next = knots_.back();
    if (!knots_.empty() && knots_.back().tick < tick)
        add(tick, next ? valueBetween(knots_.back(), *next, tick) : last());
}

std::span<const Knot> Track::within(Tick from, Tick to) const {
    const auto first = std::ranges::lower_bound(knots_, from, {}, &Knot::tick);
    return {first, std::ranges::upper_bound(first, knots_.end(), to, {}, &Knot::tick)};
}

std::span<const Knot> Track::around(Tick from, Tick to) const {
    const auto first = std::ranges::lower_bound(knots_, from, {}, &Knot::tick);
    const auto end = std::ranges::upper_bound(first, knots_.end(), to, {}, &Knot::tick);
    return {first == knots_.begin() ? first : first - 1, end == knots_.end() ? end : end + 1};
}

void Track::coarsen(std::vector<Knot> (*thin)(std::span<const Knot>, Tick), Tick grain) {
    // The line of a need is drawn ahead from its last three knots.
    constexpr std::size_t newest = 3;
    if (knots_.size() > newest) {
        std::vector<Knot> kept = thin(std::span(knots_).first(knots_.size() - newest), grain);
        kept.insert(kept.end(), knots_.end() - newest, knots_.end());
        knots_ = std::move(kept);
    }
    knots_.shrink_to_fit();
}

std::vector<Knot> extremesOf(std::span<const Knot> knots, Tick grain) {
    std::vector<Knot> kept;
    forEachBucket(knots, grain, [&](std::span<const Knot> bucket) {
        const auto [lowest, highest] = std::ranges::minmax_element(bucket, {}, &Knot::value);
        for (auto knot = bucket.begin(); knot != bucket.end(); ++knot)
            if (bucket.size() <= 3 || knot == lowest || knot == highest || knot + 1 == bucket.end())
                kept.push_back(*knot);
    });
    return kept;
}

std::vector<Knot> longestOf(std::span<const Knot> knots, Tick grain) {
    std::vector<Knot> kept;
    const auto keep = [&](Tick tick, std::int32_t value) {
        if (kept.empty() || kept.back().value != value)
            kept.push_back({tick, value});
    };
    // Only the last knot of a bucket can begin a long span, so it always stays.
    forEachBucket(knots, grain, [&](std::span<const Knot> bucket) {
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

std::vector<Knot> highestOf(std::span<const Knot> knots, Tick grain) {
    std::vector<Knot> kept;
    forEachBucket(knots, grain, [&](std::span<const Knot> bucket) {
        kept.push_back(*std::ranges::max_element(bucket, {}, &Knot::value));
    });
    return kept;
}

std::int32_t valueBetween(Knot a, Knot b, Tick tick) {
    if (a.tick == b.tick)
        return b.value;
    return static_cast<std::int32_t>(a.value + (std::int64_t{b.value} - a.value) * (tick - a.tick) / (b.tick - a.tick));
}

} // namespace reeve
