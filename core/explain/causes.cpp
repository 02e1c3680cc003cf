#include "core/explain/causes.h"

#include "core/explain/deeds.h"
#include "core/explain/search_causes.h"
#include "core/explain/sentences.h"
#include "core/explain/words.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

using What = Change::What;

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
            std::ranges::for_each(
                dangerCauses(sim_, mind.frightenedAt, ", which frightened " + called(sim_, obstacle.agent)),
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
            return cause.order ? other.order == cause.order : other.text.ends_with(cause.text);
        };
        if (std::ranges::any_of(trail.causes, same))
            return;
        cause.depth += depth;
        cause.text.insert(0, std::exchange(link_, {}));
        trail.causes.push_back(std::move(cause));
    }

    /// Follows another obstacle. `link` says how it bears on the last, and opens the first cause found.
    void through(const std::string& link, const Obstacle& obstacle, int depth) {
        link_ = link + ' ';
        follow(obstacle, depth);
        if (!std::exchange(link_, {}).empty())
            trail.remarks.push_back(link);
    }

    Cause queuedCause(AgentId agent, const Entry& entry) const {
        const std::string name = called(sim_, agent);
        const std::string task = taskText(sim_, entry.state, entry.target);
        if (entry.isJob)
            return causeAt(sim_, entry.queued, "order", agent,
                           fmt::format("{} was assigned to {}", name, called(sim_, entry.target)));
        const std::string text =
            entry.need ? fmt::format("{}'s {} called for {}", name, spoken(rules_.needs[entry.need].name), task)
            : entry.trigger >= 0 ? fmt::format("{}'s trigger {} called for {}", name,
                                               inQuotes(sim_.typeOf(agent).triggers[entry.trigger].name), task)
                                 : fmt::format("{} was given the task {}", name, task);
        Cause cause = causeAt(sim_, entry.queued, "threshold", agent, text);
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
                causeAt(sim_, {}, {}, search ? search->centre : failure.subject, allAlong(clauseOf(sim_, obstacle)))};
        // Where the world was always so, what went wrong is that the agent was sent there.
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

    /// Other agents who could have kept the search from failing.
    void behindSearch(const Obstacle& obstacle, const Search& search, int depth) {
        const AgentId agent = obstacle.agent;
        if (obstacle.reason == reason::depleted) {
            const std::vector<ObjectId> producers = producersFor(sim_, agent, search);
            for (std::size_t i = 0; i < std::min<std::size_t>(producers.size(), 3); ++i)
                staffing(producers[i], agent,
                         fmt::format("The {} comes from work at {}",
                                     goodsText(rules_, soughtGoods(sim_, agent, search)), called(sim_, producers[i])),
                         depth);
        } else if (obstacle.reason == reason::missingInputs && search.only.object()) {
            staffing(search.only.object(), agent, calledFirst(sim_, search.only) + " has to be supplied", depth);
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
            through(fmt::format("{} keeps {} while stuck: {}.", called(sim_, agent), called(sim_, held),
                                clauseOf(sim_, obstacle)),
                    obstacle, depth);
    }

    void takers(ObjectId full, AgentId asker, int depth) {
        if (const ObjectId taker = takerFrom(sim_, full))
            return staffing(taker, asker,
                            fmt::format("Work at {} takes goods from {}", called(sim_, taker), called(sim_, full)),
                            depth);
        trail.remarks.push_back(fmt::format("No job takes goods away from {}.", called(sim_, full)));
    }

    /// Why the work at a building is not being done.
    void staffing(ObjectId building, AgentId asker, const std::string& role, int depth) {
        std::vector<AgentId> workers = workersOf(sim_, building);
        const auto jobOf = [&](AgentId worker) {
            return entryOf(sim_.mind(worker), sim_.typeOf(building).job->state, building);
        };
        if (workers.empty()) {
            link_ = role + ", but nobody works there. ";
            AgentId last;
            for (std::size_t index = 0; index < sim_.agentCount(); ++index)
                if (const Mind& mind = sim_.mind(AgentId(index));
                    mind.lastJob == building && (!last || mind.jobEnded.tick > sim_.mind(last).jobEnded.tick))
                    last = AgentId(index);
            add(last ? jobEndCause(last)
                     : causeAt(sim_, {}, {}, building, "nobody has been assigned to " + called(sim_, building)),
                depth);
            link_.clear();
            return;
        }
        for (const AgentId worker : workers)
            if (verdictOf(sim_, worker, *jobOf(worker)).kind == Verdict::Kind::Running &&
                sim_.mind(worker).status == Status::Busy)
                return trail.remarks.push_back(
                    fmt::format("{}, and {} is at it but has not kept up.", role, called(sim_, worker)));
        workers.resize(std::min<std::size_t>(workers.size(), 3));
        for (const AgentId worker : workers) {
            const Entry* other = sim_.mind(worker).status == Status::Busy ? sim_.mind(worker).runningEntry() : nullptr;
            if (worker != asker || !seen_.contains({worker, jobOf(worker)->state, building,
                                                    obstacleOf(sim_, worker, *jobOf(worker)).reason}))
                through(fmt::format("{}, but {}, who works there, is {}: {}.", role, called(sim_, worker),
                                    other ? "busy with " + taskText(sim_, other->state, other->target) : "idle",
                                    obstacleOf(sim_, worker, *jobOf(worker)) ? verdictText(sim_, worker, *jobOf(worker))
                                                                             : "the job waits its turn"),
                        obstacleOf(sim_, worker, *jobOf(worker)), depth);
        }
    }

    Cause jobEndCause(AgentId agent) const {
        const Mind& mind = sim_.mind(agent);
        const std::string name = called(sim_, agent);
        const std::string building = called(sim_, mind.lastJob);
        const Body& body = sim_.body(agent);
        if (!body.alive())
            return causeAt(sim_, mind.jobEnded, "death", agent,
                           fmt::format("{}, who worked at {}, {}", name, building, body.dead ? "died" : "was removed"));
        if (sim_.object(mind.lastJob).removed)
            return causeAt(sim_, mind.jobEnded, "took_last", mind.lastJob, building + " was removed");
        if (const Change* done = lastChange(world_, What::Transformed, mind.lastJob);
            done && done->stamp.tick == mind.jobEnded.tick)
            return causeOf(sim_, *done, ", which ended the job there");
        return causeAt(sim_, mind.jobEnded, "order", agent,
                       fmt::format("{} was taken off the job at {}", name, building));
    }

    void jobless(AgentId agent, int depth) {
        if (sim_.mind(agent).lastJob)
            return add(jobEndCause(agent), depth);
        if (const Change* arrival = lastChange(world_, What::Placed, agent))
            return add(causeOf(sim_, *arrival, ", with no job"), depth);
        add(causeAt(sim_, {}, {}, agent, called(sim_, agent) + " has had no job"), depth);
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
        const std::string name = called(sim_, obstacle.agent);
        const std::string what = spoken(rules_.categories[obstacle.category].name);
        if (ended)
            return add(causeAt(sim_, {*ended, obstacle.agent.index, Stamp::By::Agent}, "schedule", obstacle.agent,
                               fmt::format("{}'s hours for {} ended", name, what)),
                       depth);
        Cause cause = causeAt(sim_, {}, {}, obstacle.agent,
                              obstacle.until ? fmt::format("{} has been outside the hours for {}", name, what)
                                             : fmt::format("{}'s schedule has allowed no {}", name, what));
        cause.kind = obstacle.until ? "schedule" : cause.kind;
        add(cause, depth);
    }

    void low(AgentId agent, NeedId id, int depth) {
        const NeedDef& need = rules_.needs[id];
        const auto ofNeed = [&](const Change& change) { return change.detail == id.index; };
        const Change* fell = lastChange(world_, What::Low, agent, ofNeed);
        const Change* set = lastChange(world_, What::Need, agent, ofNeed);
        Cause cause = fell ? causeAt(sim_, {fell->stamp.tick, agent.index, Stamp::By::Agent}, "threshold", agent,
                                     deedText(sim_, *fell))
                           : causeAt(sim_, {}, {}, agent,
                                     fmt::format("{}'s {} has been low", called(sim_, agent), spoken(need.name)));
        cause.need = need.name;
        add(cause, depth);
        // An order that lowered it is to blame if it would not be low yet without.
        if (set && fell && set->before + std::int64_t{need.rate} * (sim_.now() - set->stamp.tick) >= need.low->begins &&
            set->after < set->before)
            add(causeOf(sim_, *set), depth + 1);
        const Entry* entry = need.queues ? entryOf(sim_.mind(agent), need.queues) : nullptr;
        if (const Obstacle obstacle = entry ? obstacleOf(sim_, agent, *entry) : Obstacle())
            through(fmt::format("{} cannot {}: {}.", called(sim_, agent), spoken(rules_.states[need.queues].name),
                                clauseOf(sim_, obstacle)),
                    obstacle, depth + 1);
    }

    const SimView& sim_;
    const World& world_;
    const Rules& rules_;
    std::set<std::tuple<AgentId, StateId, Ref, ReasonId>> seen_;
    std::string link_;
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
