#include "core/replay/chronicle.h"

namespace reeve {

namespace {

constexpr std::size_t allocationOverhead = 16;
constexpr std::size_t chronicleBatch = 128;

bool isLostWork(Activity activity) {
    if (!activity.isIdle())
        return false;
    const ReasonId why(activity.index);
    return why != reason::offSchedule && why != reason::noOrders && why != reason::stopped && why != reason::scared;
}

std::int32_t saturated(std::int64_t count) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(count, 0, std::numeric_limits<std::int32_t>::max()));
}

/// Draws the gauge from now to where it would come to rest.
void drawAhead(Track& line, Tick now, Level level, Level rate, Level most) {
    line.add(now, level);
    const Level rest = rate < 0 ? 0 : most;
    if (rate == 0 || level == rest)
        return;
    const Tick ticks = std::min((rest - level) / rate, never - 1 - now);
    if (ticks > 0)
        line.add(now + ticks, level + rate * ticks);
    line.add(now + ticks + 1, rest);
}

} // namespace

void Chronicle::resume(const SimView& sim) {
    const Tick now = sim.now();
    catchUp();
    if (now == 0)
        *this = {};
    agents_.resize(std::min(agents_.size(), sim.agentCount()));
    totals_.resize(sim.rules.goods.size());

    // Coarse tracks may be wrong at this very tick, so the sums are made anew from what the parts now say.
    int idle = 0;
    int lost = 0;
    for (AgentTracks& agent : agents_) {
        agent.lane.cutAfter(now);
        agent.marks.cutAfter(now);
        const Activity activity = Activity::unpacked(agent.lane.last(-1));
        idle += activity.isIdle() ? 1 : 0;
        lost += isLostWork(activity) ? 1 : 0;
    }
    const auto restart = [now](Track& track, std::int64_t value) {
        track.cutAfter(now);
        track.set(now, saturated(value));
    };
    restart(idle_, idle);
    restart(lost_, lost);

    std::erase_if(stores_, [&](const auto& store) { return store.first >= sim.world().objects.size(); });
    std::vector<std::int64_t> totals(totals_.size());
    for (auto& [index, stocks] : stores_) {
        for (auto& [good, track] : stocks) {
            track.cutAfter(now);
            totals[good.index] += track.last();
        }
    }
    for (std::size_t good = 0; good < totals.size(); ++good)
        restart(totals_[good], totals[good]);

    for (std::size_t agent = 0; agent < sim.agentCount(); ++agent)
        noteAgent(sim, AgentId(agent));
    for (std::size_t object = 0; object < sim.world().objects.size(); ++object)
        noteStore(sim, ObjectId(object));
    catchUp();
}

EventKinds Chronicle::wanted() const {
    return activityEvents |
           eventKinds(EventKind::End, EventKind::Gauge, EventKind::Accident, EventKind::Stock, EventKind::Change);
}

void Chronicle::on(const Event& event, const SimView& sim) {
    if (event.kind == EventKind::Stock) {
        if (!sim.typeOf(event.subject.object()).isResource())
            noteStore(sim, event.subject.object());
        return;
    }
    if (event.kind == EventKind::Change) {
        if (event.subject.object())
            noteStore(sim, event.subject.object());
        else if (event.subject.agent())
            noteAgent(sim, event.subject.agent());
        return;
    }

    if (event.agent.index >= agents_.size())
        noteAgent(sim, event.agent);
    Track& marks = agents_[event.agent.index].marks;
    switch (event.kind) {
    case EventKind::Gauge:
        return noteGauge(sim, event.agent, event.need);
    case EventKind::End:
        if (event.ending == Ending::Fail)
            marks.add(event.tick, Mishap{Mishap::Kind::Failure, event.state, event.reason.index}.packed());
        return;
    case EventKind::Accident:
        return marks.add(event.tick, Mishap{Mishap::Kind::Accident, {}, event.need.index}.packed());
    case EventKind::Death:
        marks.add(event.tick, Mishap{Mishap::Kind::Death, {}, 0}.packed());
        noteAgent(sim, event.agent);
        [[fallthrough]];
    default:
        noteActivity(sim, event.agent, Activity::after(event, sim));
    }
}

void Chronicle::noteAgent(const SimView& sim, AgentId agent) {
    while (agents_.size() <= agent.index) {
        const AgentId added(agents_.size());
        const std::size_t gauges = sim.typeOf(added).needs.size() + 1;
        agents_.push_back({sim.nameOf(added), sim.body(added).type, {}, {}, std::vector<Track>(gauges)});
    }
    noteActivity(sim, agent, Activity::of(sim, agent));
    for (const NeedId need : sim.typeOf(agent).needs)
        noteGauge(sim, agent, need);
    noteGauge(sim, agent, healthGauge);
}

void Chronicle::noteActivity(const SimView& sim, AgentId agent, Activity activity) {
    note({.agent = agent, .tick = sim.now(), .value = activity.packed()});
}

void Chronicle::noteGauge(const SimView& sim, AgentId agent, NeedId need) {
    const TypeDef& type = sim.typeOf(agent);
    const Body& body = sim.body(agent);
    const auto at = static_cast<std::size_t>(std::ranges::find(type.needs, need) - type.needs.begin());
    const Gauge& gauge = at < body.needs.size() ? body.needs[at] : body.health;
    const Level most = at < body.needs.size() ? fullNeed : type.health;
    note({agent, static_cast<int>(at), sim.now(), gauge.at(sim.now(), most), body.alive() ? gauge.rate : 0, most});
}

void Chronicle::note(const Note& note) {
    notes_.push_back(note);
    if (notes_.size() == chronicleBatch)
        catchUp();
}

Track& Chronicle::trackOf(const Note& note) {
    AgentTracks& tracks = agents_[note.agent.index];
    return note.gauge < 0 ? tracks.lane : tracks.gauges[static_cast<std::size_t>(note.gauge)];
}

void Chronicle::catchUp() {
    for (const Note& each : notes_)
        prefetchBytes(&agents_[each.agent.index], sizeof(AgentTracks));
    for (const Note& each : notes_)
        prefetchBytes(&trackOf(each), sizeof(Track));
    for (const Note& each : notes_)
        trackOf(each).prefetchEnd();
    for (const Note& each : notes_)
        each.gauge < 0 ? drawActivity(each) : drawGauge(each);
    notes_.clear();
}

void Chronicle::drawActivity(const Note& note) {
    Track& lane = trackOf(note);
    if (lane.last(-1) == note.value)
        return;
    const Activity before = Activity::unpacked(lane.last(-1));
    const Activity activity = Activity::unpacked(note.value);
    lane.set(note.tick, note.value);
    if (activity.isIdle() != before.isIdle())
        idle_.set(note.tick, idle_.last() + (activity.isIdle() ? 1 : -1));
    if (isLostWork(activity) != isLostWork(before))
        lost_.set(note.tick, lost_.last() + (isLostWork(activity) ? 1 : -1));
}

void Chronicle::drawGauge(const Note& note) {
    Track& line = trackOf(note);
    line.cutLineAt(note.tick);
    if (line.last(-1) == note.value)
        line.dropLast();
    drawAhead(line, note.tick, note.value, note.rate, note.most);
}

void Chronicle::noteStore(const SimView& sim, ObjectId id) {
    const Object& object = sim.object(id);
    const bool counts = !object.removed && !sim.typeOf(id).isResource();
    if ((!counts || object.stock.empty()) && !stores_.contains(id.index))
        return;
    Stocks& stocks = stores_[id.index];
    for (const GoodCount& held : object.stock)
        if (std::ranges::find(stocks, held.good, &Stocks::value_type::first) == stocks.end())
            stocks.emplace_back(held.good, Track());
    for (auto& [good, track] : stocks) {
        const int count = counts ? object.stock.count(good) : 0;
        if (count == track.last())
            continue;
        Track& total = totals_[good.index];
        total.set(sim.now(), saturated(std::int64_t{total.last()} + count - track.last()));
        track.set(sim.now(), count);
    }
}

void Chronicle::fit(std::size_t limit, Tick reached) {
    catchUp();
    if (bytes() <= limit || grain_ > reached)
        return;
    // Well below the limit, so that this is seldom needed.
    coarsen();
    while (bytes() > limit / 2 && grain_ <= reached && grain_ <= never / 2) {
        grain_ *= 2;
        coarsen();
    }
}

void Chronicle::coarsen() {
    for (AgentTracks& agent : agents_) {
        agent.lane.coarsen(longestOf, grain_);
        agent.marks.coarsen(highestOf, grain_);
        for (Track& line : agent.gauges)
            line.coarsen(extremesOf, grain_);
    }
    for (auto& [index, stocks] : stores_)
        for (auto& [good, track] : stocks)
            track.coarsen(extremesOf, grain_);
    for (Track& total : totals_)
        total.coarsen(extremesOf, grain_);
    idle_.coarsen(extremesOf, grain_);
    lost_.coarsen(extremesOf, grain_);
}

std::size_t Chronicle::bytes() const {
    std::size_t sum = agents_.capacity() * sizeof(AgentTracks);
    const auto count = [&](const Track& track) { sum += sizeof(Track) + allocationOverhead + track.bytes(); };
    for (const AgentTracks& agent : agents_) {
        count(agent.lane);
        count(agent.marks);
        std::ranges::for_each(agent.gauges, count);
    }
    for (const auto& store : stores_) {
        sum += sizeof(store) + 4 * allocationOverhead;
        for (const auto& [good, track] : store.second)
            count(track);
    }
    std::ranges::for_each(totals_, count);
    count(idle_);
    count(lost_);
    return sum;
}

AgentId Chronicle::findAgent(std::string_view name) const {
    for (std::size_t at = agents_.size(); at-- > 0;)
        if (agents_[at].name == name)
            return AgentId(at);
    return {};
}

const Track* Chronicle::stock(ObjectId store, GoodId good) const {
    if (!store)
        return good.index < totals_.size() ? &totals_[good.index] : nullptr;
    if (const auto found = stores_.find(store.index); found != stores_.end())
        for (const auto& [held, track] : found->second)
            if (held == good)
                return &track;
    return nullptr;
}

} // namespace reeve
