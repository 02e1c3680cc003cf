#include "core/source/timeline.h"

#include "core/replay/history.h"
#include "core/source/describe_moment.h"

#include <cmath>

namespace reeve {

namespace {

/// The history's own tracks, or if those have grown too coarse for `grain`, tracks of these ticks alone in `spare`.
const Tracks& tracksFor(History& history, Tick from, Tick to, Tick grain, Tracks& spare) {
    if (history.tracks().grain() <= grain || !history.isCheap(from, to))
        return history.tracks();
    Progress progress;
    history.watch(from - 1, to, spare, progress);
    spare.flush(history.view().rules);
    return spare;
}

std::vector<LaneSpan> laneSpans(const Track& lane, const Rules& rules, Tick from, Tick to, Tick grain) {
    const std::vector<TrackPoint> points = longestOf(lane.around(from, to), grain);
    std::vector<LaneSpan> spans;
    for (std::size_t at = 0; at < points.size(); ++at) {
        const Activity activity = Activity::unpacked(points[at].value);
        const Tick end = at + 1 < points.size() ? points[at + 1].tick : to + 1;
        if (activity.status != Status::Unknown && end > from && points[at].tick <= to)
            spans.push_back({points[at].tick, end, std::string(nameOf(activity.status)), activity.name(rules),
                             badgeOf(activity.status, ReasonId(activity.index), rules)});
    }
    return spans;
}

TimelineMark markOf(TrackPoint point, const Rules& rules) {
    const LaneMark mark = LaneMark::unpacked(point.value);
    const auto aside = [](const std::string& name) { return name.empty() ? name : " (" + spoken(name) + ")"; };
    if (mark.kind == LaneMark::Kind::Order)
        return {point.tick, TimelineMark::Kind::Order, "is given an order"};
    if (mark.kind == LaneMark::Kind::Death)
        return {point.tick, TimelineMark::Kind::Death, "dies"};
    if (mark.kind == LaneMark::Kind::Accident)
        return {point.tick, TimelineMark::Kind::Accident, "has an accident" + aside(rules.nameOf(NeedId(mark.cause)))};
    return {point.tick, TimelineMark::Kind::Failure,
            (mark.state ? "fails to " + spoken(rules.states[mark.state].name) : "fails") +
                aside(rules.reasons.nameOf(ReasonId(mark.cause)))};
}

/// From exactly `from` to exactly `to`, where the track has a value there.
std::vector<TrackPoint> pointsBetween(const Track& track, Tick from, Tick to, Tick grain, bool isLine) {
    const std::span<const TrackPoint> all = track.around(from, to);
    const auto valueAt = [&](Tick tick, double before) {
        const auto next = std::ranges::upper_bound(all, tick, {}, &TrackPoint::tick);
        if (next == all.begin())
            return before;
        return isLine && next != all.end() ? valueBetween(*(next - 1), *next, tick) : (next - 1)->value;
    };
    if (isLine && (all.empty() || all.front().tick > to))
        return {};
    std::vector<TrackPoint> points = extremesOf(track.within(from, to), grain);
    if ((points.empty() || points.front().tick > from) && (!isLine || all.front().tick <= from))
        points.insert(points.begin(), {from, valueAt(from, 0)});
    if (points.back().tick < to)
        points.push_back({to, valueAt(to, 0)});
    return points;
}

const Track* needTrack(const Tracks& tracks, const SeriesKey& key, const Rules& rules) {
    const NeedId wanted = key.kind == SeriesKey::Kind::Health ? healthGauge : rules.needs.find(key.name);
    if (const AgentId id = tracks.findAgent(key.subject))
        for (const auto& [need, track] : tracks.agents()[id.index].needs)
            if (need == wanted)
                return &track;
    return nullptr;
}

/// Resources are too many, and change too often, to have tracks.
Track sampledStock(History& history, ObjectId object, GoodId good, Tick from, Tick to, Tick grain) {
    Track track;
    const auto note = [&](const RunView& view, Tick) {
        const GoodAmounts held = object.index < view.objectCount() ? view.goods(object) : GoodAmounts();
        const auto found = std::ranges::find(held, good, &GoodAmount::good);
        track.set(view.now(), found == held.end() ? 0 : found->units);
    };
    history.sample(from, to, grain, note);
    history.sample(to, to, 1, note);
    return track;
}

} // namespace

Timeline timelineOf(History& history, const TimelineQuery& query, TeamId team) {
    const Tick grain = std::max(1, query.grain);
    const Rules& rules = history.view().rules;
    const Tick from = std::max(history.first(), query.from);
    const Tick to = std::min(query.to, history.reached());
    Timeline timeline;
    for (const TrackPoint point : highestOf(history.tracks().orders().within(from, to), grain))
        timeline.marks.push_back({point.tick, TimelineMark::Kind::Order, "Order"});
    Tracks spare;
    const Tracks& tracks = from <= to ? tracksFor(history, from, to, grain, spare) : spare;
    const std::vector<Tracks::OfAgent>& everyone = history.tracks().agents();
    for (std::size_t at = 0; at < everyone.size(); ++at) {
        if (team && everyone[at].team != team)
            continue;
        if (const int row = timeline.laneCount++; row < query.firstLane || row - query.firstLane >= query.lanes)
            continue;
        Lane& lane = timeline.lanes.emplace_back(Lane{everyone[at].names.back(), {}, {}});
        if (at >= tracks.agents().size())
            continue;
        lane.spans = laneSpans(tracks.agents()[at].lane, rules, from, to, grain);
        for (const TrackPoint point : highestOf(tracks.agents()[at].marks.within(from, to), grain))
            lane.marks.push_back(markOf(point, rules));
    }
    return timeline;
}

int laneOf(const History& history, const std::string& agent, TeamId team) {
    const std::vector<Tracks::OfAgent>& all = history.tracks().agents();
    const AgentId id = history.tracks().findAgent(agent);
    const auto hasLane = [&](const Tracks::OfAgent& each) { return !team || each.team == team; };
    return id && hasLane(all[id.index]) ? static_cast<int>(std::count_if(all.begin(), all.begin() + id.index, hasLane))
                                        : -1;
}

std::vector<SeriesPoint> seriesOf(History& history, const SeriesKey& key, Tick from, Tick to, int points, TeamId team) {
    const RunView& view = history.view();
    from = std::max(history.first(), from);
    to = std::min(to, history.reached());
    if (from > to)
        return {};
    // Thinning leaves up to three points a grain.
    const Tick grain = (to - from) / std::max(1, points / 3) + 1;
    const bool isLine = key.kind == SeriesKey::Kind::Need || key.kind == SeriesKey::Kind::Health;

    Tracks spare;
    Track sampled;
    const Track* track = nullptr;
    if (isLine) {
        track = needTrack(tracksFor(history, from, to, grain, spare), key, view.rules);
        if (!track)
            return {};
    } else if (key.kind == SeriesKey::Kind::IdleCount) {
        track = tracksFor(history, from, to, grain, spare)
                    .total(key.name == "lost" ? Tracks::Total::Losing : Tracks::Total::Idle, team);
    } else {
        const ObjectId object = key.subject.empty() ? ObjectId() : view.find(key.subject).object();
        const GoodId good = view.rules.goods.find(key.name);
        if (!good || (!object && !key.subject.empty()))
            return {};
        if (object && !view.isStore(view.objectState(object)))
            sampled = sampledStock(history, object, good, from, to, grain);
        else if (const Tracks& tracks = tracksFor(history, from, to, grain, spare); object)
            track = tracks.stock(object, good);
        else
            track = tracks.total(Tracks::Total::Stock, team, good);
    }

    std::vector<SeriesPoint> series;
    for (const TrackPoint point : pointsBetween(track ? *track : sampled, from, to, grain, isLine))
        series.push_back({point.tick, isLine ? std::round(point.value * 1000) / 1000 : point.value});
    return series;
}

} // namespace reeve
