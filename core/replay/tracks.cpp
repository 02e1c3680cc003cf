#include "core/replay/tracks.h"

#include "core/base/reasons.h"

#include <cmath>

namespace reeve {
namespace {

constexpr std::size_t allocationOverhead = 16;
constexpr std::size_t updateBatch = 128;

/// Draws a need from now to where it would come to rest.
void drawAhead(Track& line, Tick now, const NeedLevel& course) {
    const double level = course.at(now);
    line.cutLineAt(now);
    if (std::abs(line.last(NAN) - level) < 1e-9)
        line.dropLast();
    line.add(now, level);
    const double rest = course.rate < 0 ? std::min(0.0, course.level) : course.most;
    if (course.rate == 0 || level == rest)
        return;
    const Tick rests = std::clamp(course.reaches(rest), now + 1, never - 1);
    if (rests - 1 > now)
        line.add(rests - 1, course.at(rests - 1));
    line.add(rests, course.at(rests));
}

} // namespace

bool losesWork(const Rules& rules, ReasonId reason) {
    return rules.weightOf(reason) <= ReasonDef::Weight::Delay && reason != reason::scared;
}

/// Calls `visit` with each track, and the function that makes that kind of track coarser.
template <class Self, class Visit>
void Tracks::forEachTrack(Self& self, const Visit& visit) {
    for (auto& agent : self.agents_) {
        visit(agent.lane, longestOf);
        visit(agent.marks, highestOf);
        for (auto& [need, line] : agent.needs)
            visit(line, extremesOf);
    }
    for (auto& [index, store] : self.stores_)
        for (auto& [good, track] : store.stocks)
            visit(track, extremesOf);
    for (auto& [key, track] : self.totals_)
        visit(track, extremesOf);
    visit(self.orders_, highestOf);
}

void Tracks::resume(const RunView& view) {
    const Tick now = view.now();
    flush(view.rules);
    agents_.resize(std::min(agents_.size(), view.agentCount()));
    std::erase_if(stores_, [&](const auto& store) { return store.first >= view.objectCount(); });
    orders_.cutAfter(now);
    // Coarse tracks may be wrong at this very tick, so the totals are made anew from what the parts now say.
    for (auto& [key, track] : totals_) {
        track.cutAfter(now);
        track.set(now, 0);
    }
    for (OfAgent& agent : agents_) {
        agent.lane.cutAfter(now);
        agent.marks.cutAfter(now);
        std::erase_if(agent.needs, [&](auto& each) { return each.second.within(0, now).empty(); });
        countAgent(agent, now, 1, view.rules);
    }
    for (auto& [index, store] : stores_) {
        for (auto& [good, track] : store.stocks) {
            track.cutAfter(now);
            addToTotal(Total::Stock, store.team, good, now, track.last());
        }
    }
    introduce(view, *this);
    flush(view.rules);
}

EventKinds Tracks::wanted() const {
    using enum EventKind;
    return statusEvents | eventKinds(End, Gauge, Accident, Stock, Order);
}

void Tracks::on(const Event& event, const RunView& view) {
    using Mark = LaneMark::Kind;
    if (event.kind == EventKind::Stock || (event.kind == EventKind::Change && !event.agent))
        return noteStore(view, event.subject.object());
    if (event.kind == EventKind::Order && (!event.agent || event.amount >= 0))
        return orders_.add(event.tick, 0);
    if (event.kind == EventKind::Change || event.kind == EventKind::Death || event.agent.index >= agents_.size())
        noteAgent(view, event.agent);
    Track& marks = agents_[event.agent.index].marks;
    switch (event.kind) {
    case EventKind::Gauge:
        return noteNeed(view, event.agent, event.need);
    case EventKind::Order:
        return marks.add(event.tick, LaneMark{Mark::Order}.packed());
    case EventKind::End:
        if (event.ending == Ending::Fail)
            marks.add(event.tick, LaneMark{Mark::Failure, event.state, event.reason.index}.packed());
        return;
    case EventKind::Accident:
        return marks.add(event.tick, LaneMark{Mark::Accident, {}, event.need.index}.packed());
    case EventKind::Death:
        return marks.add(event.tick, LaneMark{Mark::Death}.packed());
    default:
        noteActivity(view, event.agent, event.state);
    }
}

void Tracks::noteAgent(const RunView& view, AgentId id) {
    OfAgent& agent = itemFor(agents_, id);
    if (std::string name = view.nameOf(id); agent.names.empty() || agent.names.back() != name) {
        std::erase(agent.names, name);
        agent.names.push_back(std::move(name));
    }
    if (const TeamId team = view.agentState(id).team; team != agent.team) {
        flush(view.rules);
        countAgent(agent, view.now(), -1, view.rules);
        agent.team = team;
        countAgent(agent, view.now(), 1, view.rules);
    }
    noteActivity(view, id);
    for (const NeedId need : view.needsOf(id))
        noteNeed(view, id, need);
}

void Tracks::noteActivity(const RunView& view, AgentId id, StateId starts) {
    const AgentState agent = view.agentState(id);
    const Activity activity =
        !agent.present || agent.status == Status::Unknown
            ? Activity()
            : Activity{agent.status,
                       agent.status != Status::Busy ? agent.reason.index : (starts ? starts : agent.state).index};
    note({id, view.now(), {.level = activity.packed()}}, view.rules);
}

void Tracks::noteNeed(const RunView& view, AgentId id, NeedId need) {
    NeedLevel course = *view.need(id, need);
    if (course.rate != 0 && !view.agentState(id).alive())
        course = {need, view.now(), course.at(view.now())};
    note({id, view.now(), course}, view.rules);
}

void Tracks::note(const Update& update, const Rules& rules) {
    updates_.push_back(update);
    if (updates_.size() == updateBatch)
        flush(rules);
}

Track& Tracks::trackOf(const Update& update) {
    OfAgent& agent = agents_[update.agent.index];
    if (!update.course.need)
        return agent.lane;
    const auto found = std::ranges::find(agent.needs, update.course.need, &std::pair<NeedId, Track>::first);
    return (found == agent.needs.end() ? agent.needs.emplace_back(update.course.need, Track()) : *found).second;
}

void Tracks::flush(const Rules& rules) {
    for (const Update& each : updates_)
        prefetchBytes(&agents_[each.agent.index], sizeof(OfAgent));
    for (const Update& each : updates_)
        if (const auto& needs = agents_[each.agent.index].needs; each.course.need && !needs.empty())
            prefetchBytes(needs.data(), needs.size() * sizeof(needs[0]));
    for (const Update& each : updates_)
        trackOf(each).prefetchEnd();
    for (const Update& each : updates_)
        each.course.need ? drawAhead(trackOf(each), each.tick, each.course) : drawActivity(each, rules);
    updates_.clear();
}

void Tracks::drawActivity(const Update& update, const Rules& rules) {
    OfAgent& agent = agents_[update.agent.index];
    if (agent.lane.last(Activity::none) == update.course.level)
        return;
    countAgent(agent, update.tick, -1, rules);
    agent.lane.set(update.tick, update.course.level);
    countAgent(agent, update.tick, 1, rules);
}

void Tracks::countAgent(const OfAgent& agent, Tick tick, int sign, const Rules& rules) {
    const Activity activity = Activity::unpacked(agent.lane.last(Activity::none));
    if (activity.status != Status::Idle && activity.status != Status::Stuck)
        return;
    addToTotal(Total::Idle, agent.team, {}, tick, sign);
    if (losesWork(rules, ReasonId(activity.index)))
        addToTotal(Total::Losing, agent.team, {}, tick, sign);
}

void Tracks::addToTotal(Total what, TeamId team, GoodId good, Tick tick, double change) {
    Track& track = totals_[{what, team, good}];
    track.set(tick, track.last() + change);
    if (team)
        addToTotal(what, {}, good, tick, change);
}

void Tracks::noteStore(const RunView& view, ObjectId id) {
    const ObjectState object = view.objectState(id);
    const GoodAmounts held = view.isStore(object) ? view.goods(id) : GoodAmounts();
    if (held.empty() && !stores_.contains(id.index))
        return;
    Store& store = stores_[id.index];
    for (const GoodAmount& each : held)
        if (std::ranges::count(store.stocks, each.good, &std::pair<GoodId, Track>::first) == 0)
            store.stocks.emplace_back(each.good, Track());
    for (auto& [good, track] : store.stocks) {
        const auto found = std::ranges::find(held, good, &GoodAmount::good);
        const double units = found == held.end() ? 0 : found->units;
        if (units == track.last() && store.team == object.team)
            continue;
        addToTotal(Total::Stock, store.team, good, view.now(), -track.last());
        addToTotal(Total::Stock, object.team, good, view.now(), units);
        track.set(view.now(), units);
    }
    store.team = object.team;
}

void Tracks::fit(std::size_t limit, Tick reached) {
    if (bytes() <= limit || grain_ > reached)
        return;
    const auto coarsen = [this] {
        forEachTrack(*this, [this](Track& track, auto thin) { track.coarsen(thin, grain_); });
    };
    // Well below the limit, so that this is seldom needed.
    for (coarsen(); bytes() > limit / 2 && grain_ <= reached && grain_ <= never / 2; coarsen())
        grain_ *= 2;
}

std::size_t Tracks::bytes() const {
    std::size_t sum = agents_.capacity() * (sizeof(OfAgent) + sizeof(std::string)) +
                      stores_.size() * (sizeof(Store) + 4 * allocationOverhead);
    forEachTrack(*this,
                 [&](const Track& track, auto /*thin*/) { sum += sizeof(Track) + allocationOverhead + track.bytes(); });
    return sum;
}

AgentId Tracks::findAgent(std::string_view name) const {
    for (std::size_t at = agents_.size(); at-- > 0;)
        if (std::ranges::count(agents_[at].names, name) > 0)
            return AgentId(at);
    return {};
}

const Track* Tracks::stock(ObjectId store, GoodId good) const {
    if (const auto found = stores_.find(store.index); found != stores_.end())
        for (const auto& [held, track] : found->second.stocks)
            if (held == good)
                return &track;
    return nullptr;
}

const Track* Tracks::total(Total what, TeamId team, GoodId good) const {
    const auto found = totals_.find({what, team, good});
    return found == totals_.end() ? nullptr : &found->second;
}

} // namespace reeve
