#include "core/causes/causes.h"

#include "core/causes/journal.h"
#include "core/causes/search_causes.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"

namespace reeve::explain {
namespace {

using What = Change::What;
using Kind = Cause::Kind;

constexpr int deepest = 8;

class Tracer {
public:
    explicit Tracer(const SimView& sim) : sim_(sim), world_(sim.world()), rules_(sim.rules) {}

    Trail trail;

    void follow(const Obstacle& obstacle, int depth) {
        if (depth > deepest || !seen_.insert({obstacle.agent, obstacle.state, obstacle.target, obstacle.reason}).second)
            return;
        const Mind& mind = sim_.mind(obstacle.agent);
        const ReasonId why = obstacle.reason;
        if (obstacle.failure)
            failed(obstacle, depth);
        else if (!why)
            waits(obstacle, depth);
        else if (why == reason::offSchedule)
            offShift(obstacle, depth);
        else if (why == reason::scared)
            std::ranges::for_each(dangerCauses(sim_, mind.frightenedAt, say::frightened(thing(sim_, obstacle.agent))),
                                  [&](const Cause& cause) { add(cause, depth); });
        else if (const NeedId need = lowNeedOf(rules_, why))
            low(obstacle.agent, need, depth);
        else if (why == reason::looping && mind.runningEntry())
            add(queuedCause(obstacle.agent, *mind.runningEntry()), depth);
        else if (why != reason::dead)
            jobless(obstacle.agent, depth);
    }

private:
    void add(Cause cause, int depth) {
        const auto same = [&](const Cause& other) {
            return cause.order ? other.order == cause.order : other.what == cause.what;
        };
        if (std::ranges::any_of(trail.causes, same))
            return;
        cause.depth += depth;
        cause.link = std::exchange(link_, {});
        trail.causes.push_back(std::move(cause));
    }

    /// Follows another obstacle. `link` says how it bears on the last, and opens the first cause found.
    void through(const Fact& link, const Obstacle& obstacle, int depth) {
        link_ = link;
        follow(obstacle, depth);
        if (std::exchange(link_, {}))
            trail.remarks.push_back(link);
    }

    Cause queuedCause(AgentId agent, const Entry& entry) const {
        const Thing who = thing(sim_, agent);
        const Fact work = task(sim_, entry.state, entry.target);
        if (entry.isJob)
            return causeAt(sim_, entry.queued, Kind::Order, agent, say::assigned(who, thing(sim_, entry.target)));
        Cause cause = causeAt(sim_, entry.queued, Kind::Threshold, agent,
                              entry.need ? say::needCalled(who, rules_.needs[entry.need].name, work)
                              : entry.trigger >= 0
                                  ? say::triggerCalled(who, sim_.typeOf(agent).triggers[entry.trigger].name, work)
                                  : say::givenTask(who, work));
        cause.need = entry.need ? rules_.needs[entry.need].name : "";
        return cause;
    }

    void waits(const Obstacle& obstacle, int depth) {
        const Mind& mind = sim_.mind(obstacle.agent);
        const Entry* entry = entryOf(mind, obstacle.state, obstacle.target);
        const Entry* ahead = mind.isRunning() ? mind.runningEntry() : nextEntry(sim_, obstacle.agent);
        if (entry && ahead && ahead != entry)
            add(queuedCause(obstacle.agent, *ahead), depth);
        else if (!entry && mind.lastJob && sim_.typeOf(mind.lastJob).job &&
                 sim_.typeOf(mind.lastJob).job->state == obstacle.state)
            add(jobEndCause(obstacle.agent), depth);
    }

    void failed(const Obstacle& obstacle, int depth) {
        const Failure& failure = *obstacle.failure;
        const Search* search = obstacle.search();
        std::vector<Cause> causes;
        if (search && search->safeTile)
            causes = trapCauses(sim_, obstacle.agent);
        else if (failure.reason == reason::nothingNeeded && obstacle.target.object())
            causes = fillingCauses(sim_, obstacle.target.object());
        else if (search)
            causes = searchCauses(sim_, obstacle.agent, *search, failure.reason);
        else if (const Change* loss = lossOf(failure))
            causes = {causeOf(sim_, *loss)};
        // A search that would pass by now has nothing left to trace.
        if (causes.empty() && (!search || ask(sim_, obstacle.agent, *search)))
            causes = {
                setupCause(sim_, search ? search->centre : failure.subject, say::allAlong(clauseOf(sim_, obstacle)))};
        // If the world was always like this, the cause is the order that sent the agent there.
        const Entry* entry = entryOf(sim_.mind(obstacle.agent), obstacle.state, obstacle.target);
        if (entry && entry->asked && entry->trigger < 0 && entry->queued.tick > 0 &&
            std::ranges::none_of(causes, isEvent) && !causes.empty())
            causes.insert(causes.begin(), queuedCause(obstacle.agent, *entry));
        for (const Cause& cause : causes)
            add(cause, depth);
        if (search && !search->safeTile)
            behindSearch(obstacle, *search, depth + 1);
    }

    const Change* lossOf(const Failure& failure) const {
        if (failure.reason == reason::targetLost && failure.subject)
            for (const What what : {What::Removed, What::Death, What::Moved})
                if (const Change* change = lastChange(world_, what, failure.subject))
                    return change;
        return nullptr;
    }

    /// Follows the other agents whose work could have kept the search from failing.
    void behindSearch(const Obstacle& obstacle, const Search& search, int depth) {
        const AgentId agent = obstacle.agent;
        if (obstacle.reason == reason::depleted) {
            const std::vector<ObjectId> producers = producersFor(sim_, agent, search);
            for (std::size_t i = 0; i < std::min<std::size_t>(producers.size(), 3); ++i)
                staffing(producers[i], agent,
                         say::comesFrom(goodsFact(rules_, soughtGoods(sim_, agent, search)), thing(sim_, producers[i])),
                         depth);
        } else if (obstacle.reason == reason::missingInputs && search.only.object()) {
            staffing(search.only.object(), agent, say::mustBeSupplied(thing(sim_, search.only)), depth);
        } else if (obstacle.reason == reason::destinationFull && search.only.object()) {
            takers(search.only.object(), agent, depth);
        } else if (obstacle.reason == reason::occupied || obstacle.reason == reason::reserved) {
            for (const Refused& each : candidatesOf(sim_, agent, search))
                if (each.reason == obstacle.reason)
                    for (const Claim& claim : world_[each.ref.object()].claims)
                        if (claim.agent != agent && sim_.mind(claim.agent).status == Status::Stuck)
                            holder(claim.agent, each.ref, depth);
        }
    }

    void holder(AgentId agent, Ref held, int depth) {
        const Obstacle obstacle = obstacleOf(sim_, agent);
        if (!seen_.contains({agent, obstacle.state, obstacle.target, obstacle.reason}))
            through(say::keepsWhileStuck(thing(sim_, agent), thing(sim_, held), clauseOf(sim_, obstacle)), obstacle,
                    depth);
    }

    void takers(ObjectId full, AgentId asker, int depth) {
        if (const ObjectId taker = takerFrom(sim_, full))
            return staffing(taker, asker, say::takesFrom(thing(sim_, taker), thing(sim_, full)), depth);
        trail.remarks.push_back(say::noTaker(thing(sim_, full)));
    }

    /// Why the work at a building is not being done.
    void staffing(ObjectId building, AgentId asker, const Fact& role, int depth) {
        std::vector<AgentId> workers = workersOf(sim_, building);
        const auto jobOf = [&](AgentId worker) {
            return entryOf(sim_.mind(worker), sim_.typeOf(building).job->state, building);
        };
        if (workers.empty()) {
            link_ = say::nobodyWorksThere(role);
            AgentId last;
            for (std::size_t index = 0; index < sim_.agentCount(); ++index)
                if (const Mind& mind = sim_.mind(AgentId(index));
                    mind.lastJob == building && (!last || mind.jobEnded.tick > sim_.mind(last).jobEnded.tick))
                    last = AgentId(index);
            add(last ? jobEndCause(last) : setupCause(sim_, building, say::neverAssigned(thing(sim_, building))),
                depth);
            link_ = {};
            return;
        }
        for (const AgentId worker : workers)
            if (verdictOf(sim_, worker, *jobOf(worker)).kind == Verdict::Kind::Running &&
                sim_.mind(worker).status == Status::Busy)
                return trail.remarks.push_back(say::notKeptUp(role, thing(sim_, worker)));
        workers.resize(std::min<std::size_t>(workers.size(), 3));
        for (const AgentId worker : workers) {
            const Entry* other = sim_.mind(worker).status == Status::Busy ? sim_.mind(worker).runningEntry() : nullptr;
            const Obstacle obstacle = obstacleOf(sim_, worker, *jobOf(worker));
            if (worker == asker && seen_.contains({worker, obstacle.state, building, obstacle.reason}))
                continue;
            const Fact why = obstacle ? clauseOf(sim_, obstacle) : say::waitsItsTurn();
            through(other ? say::workerBusy(role, thing(sim_, worker), task(sim_, other->state, other->target), why)
                          : say::workerIdle(role, thing(sim_, worker), why),
                    obstacle, depth);
        }
    }

    Cause jobEndCause(AgentId agent) const {
        const Mind& mind = sim_.mind(agent);
        const Thing who = thing(sim_, agent);
        const Thing building = thing(sim_, mind.lastJob);
        if (const Body& body = sim_.body(agent); !body.alive())
            return causeAt(sim_, mind.jobEnded, Kind::Death, agent,
                           (body.dead ? say::workerDied : say::workerRemoved)(who, building));
        if (sim_.object(mind.lastJob).removed)
            return causeAt(sim_, mind.jobEnded, Kind::TookLast, mind.lastJob, say::removed(building));
        if (const Change* done = lastChange(world_, What::Transformed, mind.lastJob);
            done && done->stamp.tick == mind.jobEnded.tick)
            return causeOf(sim_, *done, say::endedTheJob());
        return causeAt(sim_, mind.jobEnded, Kind::Order, agent, say::takenOffJob(who, building));
    }

    void jobless(AgentId agent, int depth) {
        if (sim_.mind(agent).lastJob)
            return add(jobEndCause(agent), depth);
        if (const Change* arrival = lastChange(world_, What::Placed, agent))
            return add(causeOf(sim_, *arrival, say::withNoJob()), depth);
        add(setupCause(sim_, agent, say::neverHadJob(thing(sim_, agent))), depth);
    }

    void offShift(const Obstacle& obstacle, int depth) {
        const ScheduleId id = sim_.mind(obstacle.agent).schedule;
        if (!id)
            return;
        const Schedule& schedule = rules_.schedules[id];
        const Clock& clock = sim_.scenario.clock;
        const auto allows = [&](const Schedule& which, Tick tick) {
            return (which.allowedAt(clock.timeOfDay(tick)) & setOf(obstacle.category)) != 0;
        };
        const Change* change = lastChange(world_, What::Schedule, obstacle.agent,
                                          [](const Change& each) { return each.before != each.after; });
        if (change &&
            (change->before < 0 || allows(rules_.schedules[ScheduleId(change->before)], sim_.now()) || !obstacle.until))
            return add(causeOf(sim_, *change), depth);
        std::optional<Tick> ended;
        for (Tick tick = std::max(0, sim_.now() - ticksPerDay); tick <= sim_.now();
             tick += schedule.untilChange(clock.timeOfDay(tick)))
            if (tick > 0 && allows(schedule, tick - 1) && !allows(schedule, tick))
                ended = tick;
        const Thing who = thing(sim_, obstacle.agent);
        const std::string& category = rules_.categories[obstacle.category].name;
        Cause cause = ended ? causeAt(sim_, {*ended, obstacle.agent.index, Stamp::By::Agent}, Kind::Schedule,
                                      obstacle.agent, say::hoursEnded(who, category))
                            : setupCause(sim_, obstacle.agent,
                                         (obstacle.until ? say::outsideHours : say::neverAllowed)(who, category));
        cause.kind = obstacle.until ? Kind::Schedule : cause.kind;
        add(cause, depth);
    }

    void low(AgentId agent, NeedId id, int depth) {
        const NeedDef& need = rules_.needs[id];
        const auto ofNeed = [&](const Change& change) { return change.detail == id.index; };
        const Change* fell = lastChange(world_, What::Low, agent, ofNeed);
        const Change* set = lastChange(world_, What::Need, agent, ofNeed);
        Cause cause = fell ? causeAt(sim_, {fell->stamp.tick, agent.index, Stamp::By::Agent}, Kind::Threshold, agent,
                                     changeFact(sim_, *fell))
                           : setupCause(sim_, agent, say::alwaysLow(thing(sim_, agent), need.name));
        cause.need = need.name;
        add(cause, depth);
        // An order that lowered the need is to blame only if the need would not be low yet without it.
        if (set && fell && set->before + std::int64_t{need.rate} * (sim_.now() - set->stamp.tick) >= need.low->begins &&
            set->after < set->before)
            add(causeOf(sim_, *set), depth + 1);
        const Entry* entry = need.queues ? entryOf(sim_.mind(agent), need.queues) : nullptr;
        if (const Obstacle obstacle = entry ? obstacleOf(sim_, agent, *entry) : Obstacle())
            through(say::cannotDo(thing(sim_, agent), rules_.states[need.queues].name, clauseOf(sim_, obstacle)),
                    obstacle, depth + 1);
    }

    const SimView& sim_;
    const World& world_;
    const Rules& rules_;
    std::set<std::tuple<AgentId, StateId, Ref, ReasonId>> seen_;
    Fact link_;
};

} // namespace

Trail trace(const SimView& sim, const Obstacle& obstacle) {
    Tracer tracer(sim);
    tracer.follow(obstacle, 0);
    return std::move(tracer.trail);
}

std::vector<AgentId> workersOf(const SimView& sim, ObjectId building) {
    std::vector<AgentId> workers;
    for (std::size_t index = 0; index < sim.agentCount(); ++index)
        if (std::ranges::any_of(sim.mind(AgentId(index)).queue,
                                [&](const Entry& entry) { return entry.isJob && entry.target == Ref(building); }))
            workers.emplace_back(index);
    return workers;
}

std::vector<ObjectId> producersFor(const SimView& sim, AgentId agent, const Search& search) {
    const GoodSet sought = soughtGoods(sim, agent, search);
    std::vector<ObjectId> producers;
    for (const Refused& each : candidatesOf(sim, agent, search)) {
        if (each.reason != reason::depleted || !sim.typeOf(each.ref.object()).job)
            continue;
        const TypeDef& type = sim.typeOf(each.ref.object());
        const bool makes =
            type.recipe ? type.recipe->outputs.count(sought) > 0 : (sim.rules[type.job->goods] & sought).any();
        // A store that takes anything is a producer only of what it has held.
        const bool takesAnything = !type.recipe && sim.rules[type.job->goods].count() >= sim.rules.goods.size();
        if (makes && (!takesAnything || !sim.object(each.ref.object()).emptied.empty()))
            producers.push_back(each.ref.object());
    }
    return producers;
}

ObjectId takerFrom(const SimView& sim, ObjectId store) {
    const Object& held = sim.object(store);
    ObjectId best;
    const auto merit = [&](ObjectId id) {
        return std::tuple(workersOf(sim, id).empty(), distanceSquared(held.area, sim.object(id).area), id);
    };
    for (const TypeDef& type : sim.rules.types) {
        if (!type.job)
            continue;
        const bool offers = !type.job->from || type.job->from == offeringTypes;
        GoodSet wanted = type.recipe ? GoodSet() : sim.rules[type.job->goods];
        if (type.recipe)
            for (const Recipe::Input& input : type.recipe->inputs)
                wanted |= input.goods;
        if (offers
                ? !type.recipe || held.stock.count(wanted & sim.typeOf(store).offers) == 0
                : std::ranges::count(sim.rules[type.job->from].types, held.type) == 0 || held.stock.count(wanted) == 0)
            continue;
        sim.index().forEachNear(sim.rules.types.idOf(type), sim.world().bounds(), [&](ObjectId id) {
            if (id != store && (!best || merit(id) < merit(best)))
                best = id;
        });
    }
    return best;
}

} // namespace reeve::explain
