#include "core/behavior/coasting.h"

#include "core/behavior/sim_editor.h"
#include "core/world/news.h"

#include <algorithm>

namespace reeve {

Coasting::Coast& Coasting::begin(AgentId agent, Tick until) {
    if (agent.index >= coasts_.size())
        coasts_.resize(minds_.size());
    ++count_;
    return coasts_[agent.index] = {until};
}

Object& Coasting::watch(std::uint32_t place, ObjectId id) {
    Object& object = world_.objects.edit(id.index);
    watchAt(place) = {id, noIndex, object.watcher};
    if (object.watcher != noIndex)
        watchAt(object.watcher).previous = place;
    object.watcher = place;
    return object;
}

void Coasting::unwatch(std::uint32_t place) {
    const Watch watch = watchAt(place);
    if (!watch.object)
        return;
    if (watch.next != noIndex)
        watchAt(watch.next).previous = watch.previous;
    if (watch.previous != noIndex)
        return void(watchAt(watch.previous).next = watch.next);
    Object& object = world_.objects.edit(watch.object.index);
    object.watcher = watch.next;
    object.hasFussyWatcher = object.hasFussyWatcher && watch.next != noIndex;
}

Tick Coasting::ticksForLeg(const Body& body, Pos from, Pos to) const {
    const Tick step = sim_.rules.types[body.type].ticksToStep(directionTo(from, to), false);
    return static_cast<Tick>(
        std::min<std::int64_t>(limits::ticks, std::int64_t{step} * sim_.navigator().weightOfLeg(from, to)));
}

void Coasting::walk(AgentId agent, Tick atMost, ObjectId job) {
    Body& body = world_.bodies[agent.index];
    const Walk& walk = minds_[agent.index].walk;
    Tick ends = body.stepEnds;
    for (Pos at = body.next; const Pos turn : walk.rest())
        ends = std::min(ends + ticksForLeg(body, std::exchange(at, turn), turn), limits::ticks + 1);
    if (std::min(ends, atMost) <= body.stepEnds)
        return;
    begin(agent, std::min(ends, atMost)).arrives = ends <= std::min(atMost, limits::ticks);
    body.behindFrom = body.stepEnds;
    sim_.editIndex().agentGrid.list(agent, body.type, body.at, walk.rest());
    if (const ObjectId goal = walk.goal.ref.object())
        watch(2 * agent.index, goal).hasFussyWatcher |= walk.goal.wanted && !sim_.storeRules(goal).empty();
    if (job)
        watch(2 * agent.index + 1, job).hasFussyWatcher = true;
}

void Coasting::load(AgentId agent, ObjectId from, GoodId good, int units) {
    const Record& timer = minds_[agent.index].record;
    const Object& source = world_[from];
    units = std::min(units, source.stock.count(good) - source.promised - 1);
    units = std::min(units, (limits::ticks - timer[1]) / (timer[1] - timer[0]));
    if (units <= 0)
        return;
    begin(agent, timer[1] + units * (timer[1] - timer[0])).good = good;
    Object& object = watch(2 * agent.index, from);
    object.promised += units;
    object.behindFrom = std::min(object.behindFrom, timer[1]);
    world_.bodies[agent.index].behindFrom = timer[1];
    loadNews_ |= news::drained(object.type);
}

void Coasting::playSteps(AgentId agent, Tick before) {
    Body& body = world_.bodies[agent.index];
    Mind& mind = minds_[agent.index];
    Walk& walk = mind.walk;
    const Navigator& navigator = sim_.navigator();
    const TypeDef& type = sim_.rules.types[body.type];
    // Puts it in the last step of a leg.
    const auto skipTo = [&](std::uint32_t turn, Pos from, Tick ends) {
        const Pos back = directionTo(walk.route[turn], from);
        walk.next = turn;
        body.next = walk.route[turn];
        body.at = body.next + back;
        body.stepEnds = ends;
        body.stepBegan = ends - type.ticksToStep(back, navigator.isRough(body.next));
    };
    if (const Coast& coast = coasts_[agent.index]; coast.arrives && before == coast.until) {
        const auto last = static_cast<std::uint32_t>(walk.route.size() - 1);
        skipTo(last, last > walk.next ? walk.route[last - 1] : body.at, coast.until);
    }
    while (body.stepEnds < before) {
        walk.next += body.next == walk.route[walk.next] ? 1 : 0;
        const Pos turn = walk.route[walk.next];
        if (const Tick ends = body.stepEnds + ticksForLeg(body, body.next, turn); ends < before) {
            skipTo(walk.next, body.next, ends);
            continue;
        }
        for (const Pos step = directionTo(body.next, turn); body.stepEnds < before;) {
            body.at = std::exchange(body.next, body.next + step);
            body.stepBegan = body.stepEnds;
            body.stepEnds += type.ticksToStep(step, navigator.isRough(body.next));
        }
    }
    mind.progressAt = body.stepBegan;
    mind.actionAt = body.behindFrom = body.stepEnds;
}

void Coasting::playUnits(AgentId agent, Tick before) {
    Body& body = world_.bodies[agent.index];
    Mind& mind = minds_[agent.index];
    const Coast& coast = coasts_[agent.index];
    Object& object = world_.objects.edit(coast.watches[0].object.index);
    const Tick pace = mind.record[1] - mind.record[0];
    const int units = (before - 1 - mind.record[0]) / pace;
    const Tick last = mind.record[0] + units * pace;
    mind.record = {last, last + pace, mind.record[2] + units};
    mind.progressAt = last;
    mind.actionAt = body.behindFrom = last + pace;
    body.load = {coast.good, body.load.count + units};
    object.stock.add(coast.good, -units);
    object.promised -= units;
    // Those who share a resource catch up in any order.
    if (object.stocked.by != Stamp::By::Agent ||
        std::pair(object.stocked.tick, object.stocked.index) < std::pair(last, agent.index))
        object.stocked = {last, agent.index, Stamp::By::Agent};
    if (last >= newsReadAt_)
        world_.news |= news::drained(object.type);
}

void Coasting::play(AgentId agent, Tick before) {
    const Coast& coast = coasts_[agent.index];
    before = std::min(before, coast.until);
    if (world_.bodies[agent.index].behindFrom < before)
        coast.good ? playUnits(agent, before) : playSteps(agent, before);
}

bool Coasting::playsOn(AgentId agent) {
    if (!isOn(agent))
        return false;
    if (world_.now < endOf(agent))
        play(agent, world_.now + 1);
    else
        end(agent);
    return isOn(agent);
}

void Coasting::catchUp(AgentId agent) {
    play(agent, turnOf(agent));
}

void Coasting::catchUp(ObjectId id) {
    Object& object = world_.objects.edit(id.index);
    object.behindFrom = never;
    for (std::uint32_t place = object.watcher; place != noIndex; place = watchAt(place).next) {
        const AgentId agent(place / 2);
        if (!coasts_[agent.index].good)
            continue;
        catchUp(agent);
        if (const Tick next = world_.bodies[agent.index].behindFrom; next < endOf(agent))
            object.behindFrom = std::min(object.behindFrom, next);
    }
}

void Coasting::catchUpAll() {
    for (AgentId agent(0); count_ > 0 && agent.index < minds_.size(); ++agent.index)
        if (isOn(agent))
            catchUp(agent);
}

void Coasting::bringNews(std::uint64_t awaited) {
    const auto mayLackNews = [&] { return (loadNews_ & ~world_.news & (world_.news == 0 ? loadNews_ : awaited)) != 0; };
    for (AgentId agent(0); mayLackNews() && agent.index < coasts_.size(); ++agent.index)
        if (coasts_[agent.index].good)
            catchUp(agent);
    newsReadAt_ = world_.now;
}

void Coasting::end(AgentId agent) {
    catchUp(agent);
    Coast& coast = coasts_[agent.index];
    const Mind& mind = minds_[agent.index];
    if (std::exchange(coast.good, {})) {
        Object& object = world_.objects.edit(coast.watches[0].object.index);
        object.promised -= (coast.until - mind.record[1]) / (mind.record[1] - mind.record[0]);
        object.behindFrom = object.promised == 0 ? never : object.behindFrom;
    }
    unwatch(2 * agent.index);
    unwatch(2 * agent.index + 1);
    world_.bodies[agent.index].behindFrom = never;
    --count_;
    sim_.alarms.set(agent, mind.actionAt);
}

void Coasting::stopAll() {
    for (AgentId agent(0); count_ > 0; ++agent.index)
        stop(agent);
}

void Coasting::stockChanged(ObjectId id, const Object& object, GoodId good, int amount) {
    if (object.watcher == noIndex)
        return;
    const bool isHarmless =
        amount > 0 ? object.promised == 0 : object.stock.count(good) > object.promised && !object.hasReservations();
    if (!isHarmless || object.hasFussyWatcher)
        stopAt(id);
}

void Coasting::stopWalksThrough(Rect area) {
    if (count_ == 0)
        return;
    sim_.index().agentGrid.forEachListed(area, [&](AgentId agent, Rect /*cell*/) {
        if (!isOn(agent) || coasts_[agent.index].good)
            return;
        Pos from = world_[agent].at;
        const auto crosses = [&](Pos turn) { return overlap(Rect::spanning(std::exchange(from, turn), turn), area); };
        if (std::ranges::any_of(minds_[agent.index].walk.rest(), crosses))
            end(agent);
    });
}

} // namespace reeve
