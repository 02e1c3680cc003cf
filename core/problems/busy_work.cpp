#include "core/problems/busy_work.h"

#include <numeric>

namespace reeve {
namespace {

constexpr std::size_t longestRing = 4;

/// Loads further apart than this belong to different stories.
Tick memoryOf(const RunView& view) {
    return 6 * view.rules.settings.problemAfter;
}

double unitsIn(const std::deque<std::pair<Tick, double>>& loads) {
    return std::transform_reduce(loads.begin(), loads.end(), 0.0, std::plus(),
                                 [](const auto& load) { return load.second; });
}

Loop busyLoop(Loop::Kind kind, const Event& start, Spans wasted, const RunView& view) {
    const Tick from = wasted.ticks() > 0 ? wasted.begin()->from : view.now();
    return {.kind = kind,
            .from = from,
            .noticed = view.now(),
            .until = view.now() + view.rules.settings.problemAfter,
            .state = start.state,
            .target = start.subject,
            .wasted = std::move(wasted)};
}

/// Whether some building on the map has the job of fetching from such piles.
bool isCollected(TypeId pile, const RunView& view) {
    bool collected = false;
    for (const TypeDef& type : view.rules.types)
        if (type.job && type.job->from != offeringTypes &&
            std::ranges::count(view.rules[type.job->from].types, pile) > 0)
            view.forEachOfType(view.rules.types.idOf(type), [&](Ref) { collected = true; });
    return collected;
}

} // namespace

void BusyWork::on(const Event& event, const RunView& view, Seen seen) {
    Agent& agent = itemFor(agents_, event.agent);
    if (event.kind == EventKind::Start) {
        if (const std::optional<Loop> loop = started(agent, event, view))
            seen(event.agent, *loop);
    } else if (event.kind == EventKind::End) {
        if (event.ending == Ending::Success && !agent.worked && event.state)
            agent.repeats[event.state].last = {agent.start.tick, event.tick};
        else if (event.ending != Ending::Yield || agent.worked)
            agent.repeats.erase(event.state);
        else if (const auto found = agent.repeats.find(event.state); found != agent.repeats.end())
            found->second.wasPaused = true;
    } else if (event.kind != EventKind::Stock) {
        agent.worked = true;
        if (event.kind == EventKind::Load) {
            agent.loadChanged = event.tick;
            agent.source = agent.took.tick == event.tick ? agent.took.subject.object() : agent.source;
        }
    } else if (event.units < 0) {
        agent.took = event;
    } else if (agent.loadChanged == event.tick && event.subject.object() && agent.start.state) {
        if (event.subject.object().index >= objectsKnown_)
            dropped(agent, event, view, seen);
        else if (const std::optional<Loop> loop = carried(agent, event, view))
            seen(event.agent, *loop);
        agent.tripBegan = event.tick;
    }
}

std::optional<Loop> BusyWork::started(Agent& agent, const Event& event, const RunView& view) {
    agent.start = event;
    agent.worked = false;
    agent.tripBegan = event.tick;
    const auto found = agent.repeats.find(event.state);
    if (found == agent.repeats.end() || view.rules.states[event.state].loops ||
        std::exchange(found->second.wasPaused, false))
        return std::nullopt;
    Repeats& repeats = found->second;
    const Spans::Span last = repeats.last;
    const std::vector<QueueEntry> queue = view.queue(event.agent);
    const auto entry = std::ranges::find(queue, event.state, &QueueEntry::state);
    // It counts if it was called for again in less time than it had taken. Sleep is called for all day, so for a need
    // it must also have begun by then.
    const bool atOnce = entry != queue.end() && !entry->isJob && entry->queuedAt >= last.to &&
                        (entry->need ? event.tick : *entry->queuedAt) - last.to <=
                            std::max<double>(last.to - last.from, 2 * view.clock.minute());
    const std::optional<NeedLevel> need = atOnce && entry->need ? view.need(event.agent, entry->need) : std::nullopt;
    const std::optional<double> level = need ? std::optional(need->at(event.tick)) : std::nullopt;
    const bool inVain = need ? !repeats.level || level <= repeats.level
                             : atOnce && std::ranges::any_of(queue, [&](const QueueEntry& other) {
                                   return other.isJob && other.verdict.waitsItsTurn();
                               });
    if (!inVain) {
        agent.repeats.erase(found);
        return std::nullopt;
    }
    repeats.level = level;
    repeats.since = repeats.count++ == 0 ? last.from : repeats.since;
    repeats.wasted.add(last.from, last.to);
    const Settings& settings = view.rules.settings;
    if (repeats.count < (need ? settings.livelockRounds : settings.thrashingStarts) ||
        event.tick - repeats.since < settings.problemAfter)
        return std::nullopt;
    Loop loop = busyLoop(Loop::Kind::Repeating, event, std::exchange(repeats.wasted, {}), view);
    loop.need = entry->need;
    return loop;
}

void BusyWork::dropped(const Agent& agent, const Event& event, const RunView& view, Seen seen) {
    const auto wasFetched = [&](const std::pair<ObjectId, double>& pile) {
        const GoodAmounts left = view.objectState(pile.first).present ? view.goods(pile.first) : GoodAmounts();
        return left.empty() || left.front().units < pile.second;
    };
    // The dead drop their loads too.
    if (view.agentState(event.agent).state != agent.start.state)
        return;
    const Settings& settings = view.rules.settings;
    Drops& drops = drops_[{agent.start.state, event.good}];
    if (drops.piles.empty() || event.tick - drops.last > settings.starvedAfter ||
        std::ranges::any_of(drops.piles, wasFetched))
        drops = {.first = event.tick};
    const ObjectId pile = event.subject.object();
    if (std::ssize(drops.piles) < settings.thrashingStarts)
        drops.piles.emplace_back(pile, event.units);
    drops.last = event.tick;
    drops.trips[event.agent].add(std::min(agent.tripBegan, event.tick - 1), event.tick);
    if (std::ssize(drops.piles) < settings.thrashingStarts || event.tick - drops.first < settings.problemAfter ||
        isCollected(view.objectState(pile).type, view))
        return;
    Loop loop = busyLoop(Loop::Kind::Discarding, agent.start, drops.trips.extract(event.agent).mapped(), view);
    loop.good = event.good;
    if (const SmallVector<NodeId, 4> stack = view.stack(event.agent); !stack.empty())
        loop.cycle = {stack.front()};
    seen(event.agent, loop);
    // The others who have done so have their part in it, though they may have stopped.
    for (const auto& [other, trips] : std::exchange(drops.trips, {})) {
        loop.from = trips.begin()->from;
        loop.until = event.tick;
        loop.wasted = trips;
        seen(other, loop);
    }
}

std::optional<Loop> BusyWork::carried(Agent& agent, const Event& event, const RunView& view) {
    const ObjectId store = event.subject.object();
    const ObjectState source = agent.source ? view.objectState(agent.source) : ObjectState();
    if (agent.source == store || !view.isStore(source))
        return std::nullopt;
    const Settings& settings = view.rules.settings;
    Route& route = routes_[{event.good, agent.source, store}];
    if (route.loads.empty() || event.tick - route.loads.back().first > memoryOf(view))
        route = {.since = event.tick};
    route.loads.emplace_back(event.tick, event.units);
    if (std::ssize(route.loads) > settings.livelockRounds)
        route.loads.pop_front();
    std::vector<ObjectId> stops{agent.source, store};
    Tick since = route.since;
    if (std::ssize(route.loads) < settings.livelockRounds ||
        !leadsBack(event.good, unitsIn(route.loads), stops, since, view))
        return std::nullopt;
    agent.shuttled = agent.shuttled.without({0, since});
    agent.shuttled.add(agent.tripBegan, event.tick);
    if (event.tick - since < settings.problemAfter)
        return std::nullopt;
    Loop loop = busyLoop(Loop::Kind::Shuttling, agent.start, std::exchange(agent.shuttled, {}), view);
    loop.good = event.good;
    std::ranges::rotate(stops, std::ranges::min_element(stops));
    loop.stops = std::move(stops);
    return loop;
}

bool BusyWork::leadsBack(GoodId good, double units, std::vector<ObjectId>& stops, Tick& since,
                         const RunView& view) const {
    const ObjectId last = stops.back();
    for (auto next = routes_.lower_bound({good, last, ObjectId(0)});
         next != routes_.end() && std::get<0>(next->first) == good && std::get<1>(next->first) == last; ++next) {
        const ObjectId store = std::get<2>(next->first);
        const auto& [loads, began] = next->second;
        if (std::ssize(loads) < view.rules.settings.livelockRounds ||
            view.now() - loads.front().first > memoryOf(view) || unitsIn(loads) * 2 < units ||
            unitsIn(loads) > units * 2)
            continue;
        if (store != stops.front()) {
            if (stops.size() == longestRing || std::ranges::count(stops, store) > 0)
                continue;
            stops.push_back(store);
            if (!leadsBack(good, units, stops, since, view)) {
                stops.pop_back();
                continue;
            }
        }
        since = std::max(since, began);
        return true;
    }
    return false;
}

} // namespace reeve
