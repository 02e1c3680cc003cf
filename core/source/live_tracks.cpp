#include "core/source/live_tracks.h"

#include "core/replay/chronicle.h"
#include "core/source/live_stepper.h"

namespace reeve {

namespace {

/// The history's own chronicle, or if that has grown too coarse for `grain`, one of these ticks alone in `spare`.
const Chronicle& chronicleFor(History& history, Tick from, Tick to, Tick grain, Chronicle& spare) {
    if (history.chronicle().grain() <= grain || !history.isCheap(from, to))
        return history.chronicle();
    Progress progress;
    history.replay(
        from - 1, to, spare, [&](const SimView& sim) { spare.resume(sim); }, [](const SimView&) { return true; },
        progress);
    spare.catchUp();
    return spare;
}

std::vector<LaneSpan> spansOf(const Track& lane, const Rules& rules, Tick from, Tick to, Tick grain) {
    const std::vector<Knot> knots = longestOf(lane.around(from, to), grain);
    std::vector<LaneSpan> spans;
    for (std::size_t at = 0; at < knots.size(); ++at) {
        const Activity activity = Activity::unpacked(knots[at].value);
        const Tick end = at + 1 < knots.size() ? knots[at + 1].tick : to + 1;
        if (activity.present && end > from && knots[at].tick <= to)
            spans.push_back({knots[at].tick, end, std::string(nameOf(activity.status)), activity.name(rules)});
    }
    return spans;
}

TimelineMark markOf(Knot knot, const Rules& rules) {
    const Mishap mishap = Mishap::unpacked(knot.value);
    if (mishap.kind == Mishap::Kind::Death)
        return {knot.tick, TimelineMark::Kind::Death, "dies"};
    if (mishap.kind == Mishap::Kind::Accident)
        return {knot.tick, TimelineMark::Kind::Accident,
                "has an accident (" + spoken(rules.needs[NeedId(mishap.cause)].name) + ")"};
    return {knot.tick, TimelineMark::Kind::Failure,
            "fails to " + spoken(rules.states[mishap.state].name) + " (" +
                spoken(rules.reasons[ReasonId(mishap.cause)].name) + ")"};
}

/// One for each pixel that has any, and kind.
std::vector<TimelineMark> orderMarks(const Simulation& run, const TimelineQuery& query) {
    std::map<std::pair<Tick, bool>, std::pair<std::size_t, int>> firstAndCount;
    for (std::size_t index = 0; index < run.orderCount(); ++index)
        if (const Tick tick = run.order(index).tick; tick >= query.from && tick <= query.to)
            ++firstAndCount.try_emplace({tick / query.grain, index >= run.scenario().orders.size()}, index, 0)
                  .first->second.second;
    std::vector<TimelineMark> marks;
    for (const auto& [place, found] : firstAndCount) {
        const auto [first, count] = found;
        marks.push_back(
            {run.order(first).tick, place.second ? TimelineMark::Kind::GivenOrder : TimelineMark::Kind::Order,
             describeOrder(run.order(first).written) + (count > 1 ? " and " + counted(count - 1, "more order") : "")});
    }
    return marks;
}

/// From exactly `from` to exactly `to`, where the track has a value there.
std::vector<Knot> clipped(const Track& track, Tick from, Tick to, Tick grain, bool isLine) {
    const std::span<const Knot> all = track.around(from, to);
    const auto valueAt = [&](Tick tick, std::int32_t before) {
        const auto next = std::ranges::upper_bound(all, tick, {}, &Knot::tick);
        if (next == all.begin())
            return before;
        return isLine && next != all.end() ? valueBetween(*(next - 1), *next, tick) : (next - 1)->value;
    };
    if (isLine && (all.empty() || all.front().tick > to))
        return {};
    std::vector<Knot> knots = extremesOf(track.within(from, to), grain);
    if ((knots.empty() || knots.front().tick > from) && (!isLine || all.front().tick <= from))
        knots.insert(knots.begin(), {from, valueAt(from, 0)});
    if (knots.back().tick < to)
        knots.push_back({to, valueAt(to, 0)});
    return knots;
}

const Track* gaugeOf(const Chronicle& chronicle, const SeriesKey& key, const Rules& rules) {
    const AgentId id = chronicle.findAgent(key.subject);
    if (!id)
        return nullptr;
    const Chronicle::AgentTracks& agent = chronicle.agents()[id.index];
    if (key.kind == SeriesKey::Kind::Health)
        return &agent.gauges.back();
    const std::vector<NeedId>& needs = rules.types[agent.type].needs;
    const auto found = std::ranges::find(needs, rules.needs.find(key.name));
    return found == needs.end() ? nullptr : &agent.gauges[found - needs.begin()];
}

/// Resources are too many, and change too often, for the chronicle.
Track sampledStock(History& history, ObjectId object, GoodId good, Tick from, Tick to, Tick grain) {
    Track track;
    const auto note = [&](const State& state, Tick) {
        track.set(state.world.now,
                  object.index < state.world.objects.size() ? state.world[object].stock.count(good) : 0);
    };
    history.sample(from, to, grain, note);
    history.sample(to, to, 1, note);
    return track;
}

} // namespace

Timeline timelineOf(History& history, const TimelineQuery& asked) {
    TimelineQuery query = asked;
    query.grain = std::max(1, query.grain);
    const Rules& rules = history.simulation().scenario().rules;
    const Tick from = std::max(0, query.from);
    const Tick to = std::min(query.to, history.reached());
    const std::vector<Chronicle::AgentTracks>& everyone = history.chronicle().agents();
    Timeline timeline{static_cast<int>(everyone.size()), {}, orderMarks(history.simulation(), query)};

    Chronicle spare;
    const Chronicle& chronicle = from <= to ? chronicleFor(history, from, to, query.grain, spare) : spare;
    for (int at = std::max(0, query.firstLane); at < std::min(timeline.laneCount, query.firstLane + query.lanes);
         ++at) {
        Lane& lane = timeline.lanes.emplace_back(Lane{everyone[at].name, {}, {}});
        if (at >= std::ssize(chronicle.agents()))
            continue;
        const Chronicle::AgentTracks& agent = chronicle.agents()[at];
        lane.spans = spansOf(agent.lane, rules, from, to, query.grain);
        for (const Knot knot : highestOf(agent.marks.within(from, to), query.grain))
            lane.marks.push_back(markOf(knot, rules));
    }
    return timeline;
}

std::vector<SeriesPoint> seriesOf(History& history, const SeriesKey& key, Tick from, Tick to, int points) {
    const SimView& sim = history.simulation().sim();
    from = std::max(0, from);
    to = std::min(to, history.reached());
    if (from > to)
        return {};
    // Thinning leaves up to three points a grain.
    const Tick grain = (to - from) / std::max(1, points / 3) + 1;
    const bool isLine = key.kind == SeriesKey::Kind::Need || key.kind == SeriesKey::Kind::Health;

    Chronicle spare;
    Track sampled;
    const Track* track = nullptr;
    if (isLine) {
        track = gaugeOf(chronicleFor(history, from, to, grain, spare), key, sim.rules);
    } else if (key.kind == SeriesKey::Kind::IdleCount) {
        track = &chronicleFor(history, from, to, grain, spare).idleCount(key.name == "lost");
    } else {
        const ObjectId object = key.subject.empty() ? ObjectId() : sim.find(key.subject).object();
        const GoodId good = sim.rules.goods.find(key.name);
        if (!good || (!object && !key.subject.empty()))
            return {};
        if (object && sim.typeOf(object).isResource())
            sampled = sampledStock(history, object, good, from, to, grain);
        else
            track = chronicleFor(history, from, to, grain, spare).stock(object, good);
        track = track ? track : &sampled;
    }

    std::vector<SeriesPoint> series;
    if (track)
        for (const Knot knot : clipped(*track, from, to, grain, isLine))
            series.push_back({knot.tick, isLine ? pointsOf(knot.value) : knot.value});
    return series;
}

} // namespace reeve
