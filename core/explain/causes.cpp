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
    explicit Tracer(const Stage& stage) : stage_(stage), world_(stage.world()), rules_(stage.rules) {}

    Trail trail;

    void follow(const Obstacle& obstacle, int depth) {
        if (depth > deepest || !seen_.insert({obstacle.agent, obstacle.state, obstacle.target, obstacle.reason}).second)
            return;
        const Mind& mind = stage_.mind(obstacle.agent);
        const ReasonId why = obstacle.reason;
        if (obstacle.failure)
            failed(obstacle, depth);
        else if (!why)
            waits(obstacle, depth);
        else if (why == reason::offSchedule)
            offShift(obstacle, depth);
        else if (why == reason::scared)
            std::ranges::for_each(
                dangerCauses(stage_, mind.frightenedAt, ", which frightened " + called(stage_, obstacle.agent)),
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
        const std::string name = called(stage_, agent);
        const std::string task = taskText(stage_, entry.state, entry.target);
        if (entry.isJob)
            return causeAt(stage_, entry.queued, "order", agent,
                           fmt::format("{} was assigned to {}", name, called(stage_, entry.target)));
        const std::string text =
            entry.need ? fmt::format("{}'s {} called for {}", name, spoken(rules_.needs[entry.need].name), task)
            : entry.trigger >= 0 ? fmt::format("{}'s trigger {} called for {}", name,
                                               inQuotes(stage_.typeOf(agent).triggers[entry.trigger].name), task)
                                 : fmt::format("{} was given the task {}", name, task);
        Cause cause = causeAt(stage_, entry.queued, "threshold", agent, text);
        cause.need = entry.need ? rules_.needs[entry.need].name : "";
        return cause;
    }

    void waits(const Obstacle& obstacle, int depth) {
        const Mind& mind = stage_.mind(obstacle.agent);
        const Entry* entry = entryOf(mind, obstacle.state, obstacle.target);
        const Entry* ahead = mind.isRunning() ? mind.runningEntry() : nextEntry(stage_, obstacle.agent);
        if (entry && ahead && ahead != entry)
            add(queuedCause(obstacle.agent, *ahead), depth);
        else if (!entry && mind.lastJob && stage_.typeOf(mind.lastJob).job &&
                 stage_.typeOf(mind.lastJob).job->state == obstacle.state)
            add(jobEndCause(obstacle.agent), depth);
    }

    void failed(const Obstacle& obstacle, int depth) {
        const Failure& failure = *obstacle.failure;
        const Search* search = obstacle.search();
        std::vector<Cause> causes;
        if (search && search->safeTile)
            causes = trapCauses(stage_, obstacle.agent);
        else if (failure.reason == reason::nothingNeeded && obstacle.target.object())
            causes = fillingCauses(stage_, obstacle.target.object());
        else if (search)
            causes = searchCauses(stage_, obstacle.agent, *search, failure.reason);
        else if (const Change* loss = lossOf(failure))
            causes = {causeOf(stage_, *loss)};
        // A search that would pass by now has nothing left to trace.
        if (causes.empty() && (!search || ask(stage_, obstacle.agent, *search)))
            causes = {causeAt(stage_, {}, {}, search ? search->centre : failure.subject,
                              allAlong(clauseOf(stage_, obstacle)))};
        // Where the world was always so, what went wrong is that the agent was sent there.
        const Entry* entry = entryOf(stage_.mind(obstacle.agent), obstacle.state, obstacle.target);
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
            const std::vector<ObjectId> producers = producersFor(stage_, agent, search);
            for (std::size_t i = 0; i < std::min<std::size_t>(producers.size(), 3); ++i)
                staffing(producers[i], agent,
                         fmt::format("The {} comes from work at {}",
                                     goodsText(rules_, soughtGoods(stage_, agent, search)),
                                     called(stage_, producers[i])),
                         depth);
        } else if (obstacle.reason == reason::missingInputs && search.only.object()) {
            staffing(search.only.object(), agent, calledFirst(stage_, search.only) + " has to be supplied", depth);
        } else if (obstacle.reason == reason::destinationFull && search.only.object()) {
            takers(search.only.object(), agent, depth);
        } else if (obstacle.reason == reason::occupied || obstacle.reason == reason::reserved) {
            for (const Refused& each : candidatesOf(stage_, agent, search))
                if (each.reason == obstacle.reason)
                    for (const Claim& claim : world_[each.ref.object()].claims)
                        if (claim.agent != agent && stage_.mind(claim.agent).status == Status::Stuck)
                            holder(claim.agent, each.ref, depth);
        }
    }

    void holder(AgentId agent, Ref held, int depth) {
        const Obstacle obstacle = obstacleOf(stage_, agent);
        if (!seen_.contains({agent, obstacle.state, obstacle.target, obstacle.reason}))
            through(fmt::format("{} keeps {} while stuck: {}.", called(stage_, agent), called(stage_, held),
                                clauseOf(stage_, obstacle)),
                    obstacle, depth);
    }

    void takers(ObjectId full, AgentId asker, int depth) {
        if (const ObjectId taker = takerFrom(stage_, full))
            return staffing(taker, asker,
                            fmt::format("Work at {} takes goods from {}", called(stage_, taker), called(stage_, full)),
                            depth);
        trail.remarks.push_back(fmt::format("No job takes goods away from {}.", called(stage_, full)));
    }

    /// Why the work at a building is not being done.
    void staffing(ObjectId building, AgentId asker, const std::string& role, int depth) {
        std::vector<AgentId> workers = workersOf(stage_, building);
        const auto jobOf = [&](AgentId worker) {
            return entryOf(stage_.mind(worker), stage_.typeOf(building).job->state, building);
        };
        if (workers.empty()) {
            link_ = role + ", but nobody works there. ";
            AgentId last;
            for (std::size_t index = 0; index < stage_.agentCount(); ++index)
                if (const Mind& mind = stage_.mind(AgentId(index));
                    mind.lastJob == building && (!last || mind.jobEnded.tick > stage_.mind(last).jobEnded.tick))
                    last = AgentId(index);
            add(last ? jobEndCause(last)
                     : causeAt(stage_, {}, {}, building, "nobody has been assigned to " + called(stage_, building)),
                depth);
            link_.clear();
            return;
        }
        for (const AgentId worker : workers)
            if (verdictOf(stage_, worker, *jobOf(worker)).kind == Verdict::Kind::Running &&
                stage_.mind(worker).status == Status::Busy)
                return trail.remarks.push_back(
                    fmt::format("{}, and {} is at it but has not kept up.", role, called(stage_, worker)));
        workers.resize(std::min<std::size_t>(workers.size(), 3));
        for (const AgentId worker : workers) {
            const Entry* other =
                stage_.mind(worker).status == Status::Busy ? stage_.mind(worker).runningEntry() : nullptr;
            if (worker != asker || !seen_.contains({worker, jobOf(worker)->state, building,
                                                    obstacleOf(stage_, worker, *jobOf(worker)).reason}))
                through(fmt::format("{}, but {}, who works there, is {}: {}.", role, called(stage_, worker),
                                    other ? "busy with " + taskText(stage_, other->state, other->target) : "idle",
                                    obstacleOf(stage_, worker, *jobOf(worker))
                                        ? verdictText(stage_, worker, *jobOf(worker))
                                        : "the job waits its turn"),
                        obstacleOf(stage_, worker, *jobOf(worker)), depth);
        }
    }

    Cause jobEndCause(AgentId agent) const {
        const Mind& mind = stage_.mind(agent);
        const std::string name = called(stage_, agent);
        const std::string building = called(stage_, mind.lastJob);
        const Body& body = stage_.body(agent);
        if (!body.alive())
            return causeAt(stage_, mind.jobEnded, "death", agent,
                           fmt::format("{}, who worked at {}, {}", name, building, body.dead ? "died" : "was removed"));
        if (stage_.object(mind.lastJob).removed)
            return causeAt(stage_, mind.jobEnded, "took_last", mind.lastJob, building + " was removed");
        if (const Change* done = lastChange(world_, What::Transformed, mind.lastJob);
            done && done->stamp.tick == mind.jobEnded.tick)
            return causeOf(stage_, *done, ", which ended the job there");
        return causeAt(stage_, mind.jobEnded, "order", agent,
                       fmt::format("{} was taken off the job at {}", name, building));
    }

    void jobless(AgentId agent, int depth) {
        if (stage_.mind(agent).lastJob)
            return add(jobEndCause(agent), depth);
        if (const Change* arrival = lastChange(world_, What::Placed, agent))
            return add(causeOf(stage_, *arrival, ", with no job"), depth);
        add(causeAt(stage_, {}, {}, agent, called(stage_, agent) + " has had no job"), depth);
    }

    void offShift(const Obstacle& obstacle, int depth) {
        const ScheduleId id = stage_.mind(obstacle.agent).schedule;
        if (!id)
            return;
        const Schedule& schedule = rules_.schedules[id];
        const Clock& clock = stage_.scenario.clock;
        const auto allows = [&](const Schedule& which, Tick tick) {
            return (which.allowedAt(clock.timeOfDay(tick)) & setOf(obstacle.category)) != 0;
        };
        const Change* change = lastChange(world_, What::Schedule, obstacle.agent,
                                          [](const Change& each) { return each.before != each.after; });
        if (change && (change->before < 0 || allows(rules_.schedules[ScheduleId(change->before)], stage_.now()) ||
                       !obstacle.until))
            return add(causeOf(stage_, *change), depth);
        std::optional<Tick> ended;
        for (Tick tick = std::max(0, stage_.now() - ticksPerDay); tick <= stage_.now();
             tick += schedule.untilChange(clock.timeOfDay(tick)))
            if (tick > 0 && allows(schedule, tick - 1) && !allows(schedule, tick))
                ended = tick;
        const std::string name = called(stage_, obstacle.agent);
        const std::string what = spoken(rules_.categories[obstacle.category].name);
        if (ended)
            return add(causeAt(stage_, {*ended, obstacle.agent.index, Stamp::By::Agent}, "schedule", obstacle.agent,
                               fmt::format("{}'s hours for {} ended", name, what)),
                       depth);
        Cause cause = causeAt(stage_, {}, {}, obstacle.agent,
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
        Cause cause = fell ? causeAt(stage_, {fell->stamp.tick, agent.index, Stamp::By::Agent}, "threshold", agent,
                                     deedText(stage_, *fell))
                           : causeAt(stage_, {}, {}, agent,
                                     fmt::format("{}'s {} has been low", called(stage_, agent), spoken(need.name)));
        cause.need = need.name;
        add(cause, depth);
        // An order that lowered it is to blame if it would not be low yet without.
        if (set && fell &&
            set->before + std::int64_t{need.rate} * (stage_.now() - set->stamp.tick) >= need.low->begins &&
            set->after < set->before)
            add(causeOf(stage_, *set), depth + 1);
        const Entry* entry = need.queues ? entryOf(stage_.mind(agent), need.queues) : nullptr;
        if (const Obstacle obstacle = entry ? obstacleOf(stage_, agent, *entry) : Obstacle())
            through(fmt::format("{} cannot {}: {}.", called(stage_, agent), spoken(rules_.states[need.queues].name),
                                clauseOf(stage_, obstacle)),
                    obstacle, depth + 1);
    }

    const Stage& stage_;
    const World& world_;
    const Rules& rules_;
    std::set<std::tuple<AgentId, StateId, Ref, ReasonId>> seen_;
    std::string link_;
};

} // namespace

Trail trace(const Stage& stage, const Obstacle& obstacle) {
    Tracer tracer(stage);
    tracer.follow(obstacle, 0);
    return std::move(tracer.trail);
}

std::vector<AgentId> workersOf(const Stage& stage, ObjectId building) {
    std::vector<AgentId> workers;
    for (std::size_t index = 0; index < stage.agentCount(); ++index)
        if (std::ranges::any_of(stage.mind(AgentId(index)).queue,
                                [&](const Entry& entry) { return entry.isJob && entry.target == Ref(building); }))
            workers.emplace_back(index);
    return workers;
}

std::vector<ObjectId> producersFor(const Stage& stage, AgentId agent, const Search& search) {
    const GoodSet sought = soughtGoods(stage, agent, search);
    std::vector<ObjectId> producers;
    for (const Refused& each : candidatesOf(stage, agent, search)) {
        if (each.reason != reason::depleted || !stage.typeOf(each.ref.object()).job)
            continue;
        const TypeDef& type = stage.typeOf(each.ref.object());
        const bool makes =
            type.recipe ? type.recipe->outputs.count(sought) > 0 : (stage.rules[type.job->goods] & sought).any();
        // A store that takes anything is a producer only of what it has held.
        const bool takesAnything = !type.recipe && stage.rules[type.job->goods].count() >= stage.rules.goods.size();
        if (makes && (!takesAnything || !stage.object(each.ref.object()).emptied.empty()))
            producers.push_back(each.ref.object());
    }
    return producers;
}

ObjectId takerFrom(const Stage& stage, ObjectId store) {
    const Object& held = stage.object(store);
    ObjectId best;
    const auto merit = [&](ObjectId id) {
        return std::tuple(workersOf(stage, id).empty(), distanceSquared(held.area, stage.object(id).area), id);
    };
    for (const TypeDef& type : stage.rules.types) {
        if (!type.job)
            continue;
        const bool offers = !type.job->from || type.job->from == offeringTypes;
        GoodSet wanted = type.recipe ? GoodSet() : stage.rules[type.job->goods];
        if (type.recipe)
            for (const Recipe::Input& input : type.recipe->inputs)
                wanted |= input.goods;
        if (offers ? !type.recipe || held.stock.count(wanted & stage.typeOf(store).offers) == 0
                   : std::ranges::count(stage.rules[type.job->from].types, held.type) == 0 ||
                         held.stock.count(wanted) == 0)
            continue;
        stage.index().forEachNear(stage.rules.types.idOf(type), stage.world().bounds(), [&](ObjectId id) {
            if (id != store && (!best || merit(id) < merit(best)))
                best = id;
        });
    }
    return best;
}

} // namespace reeve::explain
