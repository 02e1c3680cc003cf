#include "core/behavior/recipes.h"
#include "core/causes/colony_causes.h"
#include "core/causes/near_misses.h"
#include "core/causes/search_causes.h"
#include "core/causes/tracer.h"
#include "core/scenario/guard.h"
#include "core/wording/colony.h"

#include <functional>

namespace reeve::explain {
namespace {

using What = Change::What;
using Kind = Cause::Kind;

constexpr int deepest = 12;

/// Whether all that a search looks at is as it was at the start, so that it has failed all along.
bool hasAlwaysFailed(const SimView& sim, const Search& search, ReasonId why) {
    if (why != reason::noneExist || !search.types)
        return false;
    const World& world = sim.world();
    for (std::size_t index = 0; index < world.journal.size(); ++index) {
        const Change& change = world.journal[index];
        const bool left = change.what == What::Removed || change.what == What::Transformed;
        if ((left || change.what == What::Death) &&
            std::ranges::count(sim.rules[search.types].types,
                               left ? TypeId(change.before) : world.typeOf(change.subject)) > 0)
            return false;
    }
    return true;
}

} // namespace

void Tracer::follow(const Obstacle& obstacle, int depth) {
    if (!isNew(obstacle.agent, obstacle.state, obstacle.target, obstacle.reason, depth))
        return;
    const Mind& mind = sim_.mind(obstacle.agent);
    const ReasonId why = obstacle.reason;
    const bool isStuck =
        mind.status == Status::Stuck && mind.runningEntry() == entryOf(mind, obstacle.state, obstacle.target);
    if (reason::isTraffic(why) && !obstacle.failure)
        std::ranges::for_each(trafficCauses(sim_, obstacle.agent), [&](const Cause& cause) { add(cause, depth); });
    else if (isStuck)
        keptIn(obstacle.agent, obstacle.state, obstacle.target, mind.progressAt, Goal::WayOut, depth);
    else if (obstacle.failure)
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
    else if (why != reason::dead && why != reason::looping)
        jobless(obstacle.agent, depth);
}

bool Tracer::isNew(AgentId agent, StateId state, Ref target, ReasonId reason, int depth) {
    return depth <= deepest && seen_.insert({agent, state, target, reason}).second;
}

void Tracer::add(Cause cause, int depth) {
    const auto same = [&](const Cause& other) {
        return cause.order ? other.order == cause.order : other.what == cause.what;
    };
    if (std::ranges::any_of(trail_.causes, same))
        return;
    cause.depth += depth;
    if (!links_.empty())
        cause.link = say::sentences(std::exchange(links_, {}));
    trail_.causes.push_back(std::move(cause));
}

void Tracer::through(const Fact& link, AgentId agent, StateId state, int depth, FunctionRef<void()> trace,
                     std::optional<ReasonId> failure) {
    if (agent)
        trail_.through.push_back({agent, state, failure});
    links_.push_back(link);
    trace();
    if (links_.empty())
        return;
    links_.pop_back();
    const Fact alone = say::sentences({link});
    if (std::ranges::count(trail_.causes, alone, &Cause::link) > 0)
        return;
    Cause cause = setupCause(sim_, agent, {});
    cause.tick = start_;
    cause.kind = Kind::Status;
    cause.what = link;
    add(cause, depth);
}

Trail Tracer::finish() {
    putInOrderOfTime(trail_.causes);
    return std::move(trail_);
}

void Tracer::failed(const Obstacle& recorded, int depth) {
    const Obstacle obstacle = recalled(sim_, recorded);
    const Failure& failure = *obstacle.failure;
    const Search* search = obstacle.search();
    const AgentId agent = obstacle.agent;
    if (const Change* loss = lossBehind(sim_, failure))
        return lostTarget(obstacle, *loss, depth);
    if (failure.reason == reason::gaveUp)
        return givesUp(obstacle, depth);
    std::vector<Cause> causes;
    if (search && search->safeTile)
        causes = trapCauses(sim_, agent);
    else if (failure.reason == reason::nothingNeeded && obstacle.target.object() && !isStale(sim_, obstacle))
        causes = fillingCauses(sim_, obstacle.target.object(), false);
    else if (search)
        causes = searchCauses(sim_, replays_.journal(), agent, *search, failure.reason,
                              [&](const Change& removal) { return wouldHaveServed(agent, *search, removal); });
    // The stock may have fallen again since, but the order is still why the work stopped.
    if (causes.empty() && failure.reason == reason::orderMet && search && search->only.object())
        for (const Recipe& recipe : sim_.typeOf(search->only.object()).recipes)
            if (recipe.until > 0)
                causes.push_back(orderCause(sim_, search->only.object(), recipe));
    if (causes.empty() && search && !isStale(sim_, obstacle) && hasAlwaysFailed(sim_, *search, failure.reason))
        causes = {setupCause(sim_, search->centre, say::allAlong(clauseOf(sim_, obstacle)))};
    if (causes.empty() && obstacle.isForecast) {
        causes = {setupCause(sim_, agent, {})};
        causes.front().kind = Kind::Failure;
        causes.front().what =
            say::wouldFail(thing(sim_, agent), failure.node ? rules_[failure.node].name : "", clauseOf(sim_, obstacle));
    }
    if (causes.empty())
        causes = {causeAt(sim_, {failure.tick, agent.index, Stamp::By::Agent}, Kind::Failure, agent,
                          say::stepFailedThen(thing(sim_, agent), failure.node ? rules_[failure.node].name : "",
                                              failureClause(sim_, obstacle, failure.tick + 1 < sim_.now())))};
    const bool neverWorked = std::ranges::all_of(
        causes, [](const Cause& cause) { return cause.kind == Kind::Setup || cause.kind == Kind::Failure; });
    if (neverWorked && causes.front().where.empty() && failure.node && failure.reason != reason::unreachable &&
        failure.reason != reason::unsafe && (!search || !search->holding || producersFor(sim_, agent, *search).empty()))
        causes.front().where = askingRule(obstacle);
    // If the world was always like this, the cause is the order that sent the agent there.
    const Entry* entry = entryOf(sim_.mind(agent), obstacle.state, obstacle.target);
    if (entry && entry->asked && !entry->need && entry->trigger < 0 && entry->queued.tick > 0 && neverWorked)
        causes.insert(causes.begin(), queuedCause(agent, *entry));
    for (const Cause& cause : causes)
        add(cause, depth);
    if (search && !search->safeTile)
        behindSearch(obstacle, *search, depth + 1);
    // One that goes straight back to the step that failed stays idle inside its state.
    if (const Mind& mind = sim_.mind(agent); mind.status == Status::Idle && entry && entry == mind.runningEntry() &&
                                             failure.node && sim_.now() - mind.progressAt >= ticksPerMinute)
        triesAgain({agent, obstacle.state, obstacle.target}, failure.node, mind.progressAt, depth);
}

/// Whether an object that an order removed while it had nothing to give would have had some of the goods since.
bool Tracer::wouldHaveServed(AgentId agent, const Search& search, const Change& removal) const {
    const GoodSet sought = soughtGoods(sim_, agent, search);
    const std::string question = std::to_string(removal.subject.bits()) + ' ' + sought.to_string();
    return removal.stamp.by != Stamp::By::Order ||
           replays_.holdsWithout(removal.stamp, sim_.now(), question, [&](const SimView& trial) {
               const Object& object = trial.object(removal.subject.object());
               return object.stock.count(sought) > 0 ||
                      std::ranges::any_of(object.emptied, [&](const Object::Emptying& each) {
                          return sought[each.good.index] && each.stamp.tick >= removal.stamp.tick;
                      });
           });
}

/// The node that made the search, or the job that tells it what to look for.
std::string Tracer::askingRule(const Obstacle& obstacle) const {
    const NodeId node = obstacle.failure->node;
    const Search* search = obstacle.search();
    const bool isJobs = search && search->job && rules_[node].written["for_job"].flag() &&
                        !rules_[node].written.has("type") && sim_.typeOf(search->job).job;
    if (!isJobs)
        return where::node(rules_, node);
    const bool byRecipe = search->holding.source == GoodsChoice::Source::Missing;
    const TypeId type = world_[search->job].type;
    return byRecipe ? where::recipe(rules_, type, "inputs") : where::type(rules_, type, "job");
}

void Tracer::lostTarget(const Obstacle& obstacle, const Change& loss, int depth) {
    const AgentId rival = loss.stamp.by == Stamp::By::Agent ? AgentId(loss.stamp.index) : AgentId();
    if (loss.what != What::Transformed || !rival || rival == obstacle.agent)
        return add(causeOf(sim_, loss), depth);
    add(causeAt(
            sim_, loss.stamp, Kind::Claimed, loss.subject,
            say::finishedFirst(thing(sim_, rival), thing(sim_, loss.subject), rules_.types[TypeId(loss.after)].name)),
        depth);
    const TypeId type(loss.before);
    for (const NodeSearch& search : searchesOf(sim_, obstacle.agent, obstacle.state, obstacle.target)) {
        if (!search.types || std::ranges::count(rules_[search.types].types, type) == 0)
            continue;
        const Node& node = rules_[search.node];
        if (!search.needsSeat)
            add(ruleCause(sim_, {}, say::claimsNothing(node.name, rules_.states[node.owner].name),
                          where::node(rules_, search.node, "claim")),
                depth + 1);
        if (rules_.types[type].users == 0)
            add(ruleCause(sim_, {}, say::anyNumberOfUsers(rules_.types[type].name), where::type(rules_, type, "users")),
                depth + 1);
    }
}

/// Follows the other agents whose work could have kept the search from failing.
void Tracer::behindSearch(const Obstacle& obstacle, const Search& search, int depth) {
    const ReasonId why = obstacle.reason;
    if (why == reason::depleted || why == reason::noneExist) {
        shortage(obstacle, search, depth);
        beyondRadius(obstacle, search, depth - 1);
    } else if (why == reason::keptBack && !producersFor(sim_, obstacle.agent, search).empty()) {
        shortage(obstacle, search, depth - 1);
    } else if (why == reason::missingInputs && search.only.object()) {
        supplies(obstacle, search.only.object(), depth);
    } else if (why == reason::occupied || why == reason::reserved) {
        behindClaims(obstacle, search, depth);
    } else if (why == reason::ruledOut &&
               std::ranges::count(search.condition->parts, "supplied", &Guard::Part::word) > 0) {
        for (const Refused& each : candidatesOf(sim_, obstacle.agent, search))
            if (const std::optional<Failure> lack =
                    each.reason == why && each.ref.object() && missingInputs(sim_, each.ref.object()).any()
                        ? ask(sim_, obstacle.agent, {.only = each.ref, .needsInputs = true, .walks = false})
                        : std::nullopt)
                return failed(boundToFail(obstacle, *lack), depth);
    } else if (why == reason::destinationFull) {
        for (const Refused& each : candidatesOf(sim_, obstacle.agent, search))
            if (each.ref.object() && (each.reason == why || search.only))
                return takers(obstacle, each.ref.object(), depth);
    }
}

/// For a search whose candidates have run out: the radius, if it alone keeps out one that has not.
void Tracer::beyondRadius(const Obstacle& obstacle, const Search& search, int depth) {
    const ObjectId centre = search.centre.object();
    if (!centre || radiusOf(sim_, search) < 0 || replays_.journal().last(world_, What::Radius, centre) ||
        isStale(sim_, obstacle))
        return;
    const Search unbounded = *without(search, reason::outOfRadius);
    const std::vector<ObjectId> regrowing = producersFor(sim_, obstacle.agent, unbounded);
    for (const Refused& each : candidatesOf(sim_, obstacle.agent, search)) {
        const ObjectId id = each.ref.object();
        if (each.reason != reason::outOfRadius || !id ||
            (refusalOf(sim_, obstacle.agent, unbounded, id) &&
             (sim_.typeOf(id).job || std::ranges::count(regrowing, id) == 0)))
            continue;
        return add(
            ruleCause(sim_, id,
                      say::beyondRadius(thing(sim_, id), {tilesBetween(world_[centre].area, world_[id].area), "tile"},
                                        thing(sim_, centre), radiusOf(sim_, search),
                                        refusalOf(sim_, obstacle.agent, unbounded, id) ? say::emptyForNow() : Fact()),
                      search.radius < 0
                          ? where::limit(sim_.scenario, sim_.nameOf(centre), world_[centre].type, "radius")
                          : where::node(rules_, obstacle.failure->node, "radius")),
            depth);
    }
}

void Tracer::behindClaims(const Obstacle& obstacle, const Search& search, int depth) {
    const std::vector<Refused> candidates = candidatesOf(sim_, obstacle.agent, search);
    TypeId crowded;
    bool anyStuck = false;
    for (const Refused& each : candidates) {
        if (each.reason != obstacle.reason)
            continue;
        crowded = crowded ? crowded : world_.typeOf(each.ref);
        for (const Claim& claim : world_[each.ref.object()].claims) {
            const Obstacle held = obstacleOf(sim_, claim.agent);
            const bool isStuck = claim.agent != obstacle.agent && sim_.mind(claim.agent).status == Status::Stuck;
            anyStuck = anyStuck || isStuck;
            // One who cannot get what it came for comes straight back.
            if (const Entry* running = sim_.mind(claim.agent).runningEntry();
                running && running->need && cannotRaise(claim.agent, running->need, depth)) {
                anyStuck = true;
                trail_.through.push_back({claim.agent, running->state});
            }
            if (isStuck && !seen_.contains({held.agent, held.state, held.target, held.reason}))
                through(say::keepsWhileStuck(thing(sim_, claim.agent), thing(sim_, each.ref), clauseOf(sim_, held)),
                        claim.agent, held.state, depth, [&] { follow(held, depth); });
        }
    }
    if (!crowded || anyStuck || obstacle.reason != reason::occupied)
        return;
    for (const Refused& each : candidates) {
        if (each.reason != reason::unreachable || refusalsOf(sim_, obstacle.agent, search, each.ref).size() > 1)
            continue;
        Search one = search;
        one.only = each.ref;
        one.types = {};
        through(say::freeButCutOff(thing(sim_, each.ref)), {}, {}, depth - 1, [&] {
            for (const Cause& cause : searchCauses(sim_, replays_.journal(), obstacle.agent, one, each.reason,
                                                   [](const Change&) { return false; }))
                add(cause, depth - 1);
        });
        break;
    }
    const TypeDef& type = rules_.types[crowded];
    add(ruleCause(sim_, {}, say::seatsEach(type.name, {type.users, "user"}), where::type(rules_, crowded, "users")),
        depth - 1);
}

Cause Tracer::jobEndCause(AgentId agent) const {
    const Mind& mind = sim_.mind(agent);
    const Thing who = thing(sim_, agent);
    const Thing building = thing(sim_, mind.lastJob);
    const Change* left = replays_.journal().last(world_, sim_.body(agent).dead ? What::Death : What::Removed, agent);
    if (const Body& body = sim_.body(agent); left && left->stamp.tick == mind.jobEnded.tick)
        return causeAt(sim_, mind.jobEnded, Kind::Death, agent,
                       (body.dead ? say::workerDied : say::workerRemoved)(who, building));
    if (const Change* gone = replays_.journal().last(world_, What::Removed, mind.lastJob);
        gone && gone->stamp.tick == mind.jobEnded.tick)
        return world_[mind.lastJob].finished
                   ? causeOf(sim_, *gone, say::endedTheJob())
                   : causeAt(sim_, gone->stamp, Kind::TookLast, mind.lastJob, say::removed(building));
    if (const Change* done = replays_.journal().last(world_, What::Transformed, mind.lastJob);
        done && done->stamp.tick == mind.jobEnded.tick)
        return causeOf(sim_, *done, say::endedTheJob());
    return causeAt(sim_, mind.jobEnded, Kind::Order, agent, say::takenOffJob(who, building));
}

void Tracer::jobless(AgentId agent, int depth) {
    if (const Change* set =
            replays_.journal().last(world_, What::Work, agent, [](const Change& change) { return change.after == 0; }))
        add(causeOf(sim_, *set), depth);
    if (sim_.mind(agent).lastJob)
        return add(jobEndCause(agent), depth);
    if (const Change* arrival = replays_.journal().last(world_, What::Placed, agent))
        return add(causeOf(sim_, *arrival, say::withNoJob()), depth);
    // It may have had tasks, of which nothing is left to tell.
    if (std::ranges::any_of(sim_.mind(agent).priorities, std::identity()))
        add(ruleCause(sim_, agent, say::sentences({say::asSentence(say::noTaskAtAll(thing(sim_, agent)))}),
                      where::priorities(sim_.scenario, sim_.nameOf(agent), sim_.body(agent).type)),
            depth);
    else if (!replays_.journal().last(world_, What::Work, agent))
        add(setupCause(sim_, agent, say::neverHadJob(thing(sim_, agent))), depth);
}

void Tracer::offShift(const Obstacle& obstacle, int depth) {
    const ScheduleId id = sim_.mind(obstacle.agent).schedule;
    if (!id || obstacle.category == category::scared) {
        if (const Entry* entry = entryOf(sim_.mind(obstacle.agent), obstacle.state, obstacle.target))
            add(queuedCause(obstacle.agent, *entry), depth);
        return;
    }
    const Schedule& schedule = rules_.schedules[id];
    const Clock& clock = sim_.scenario.clock;
    const auto allows = [&](const Schedule& which, Tick tick) {
        return (which.allowedAt(clock.timeOfDay(tick)) & setOf(obstacle.category)) != 0;
    };
    const Change* change = replays_.journal().last(world_, What::Schedule, obstacle.agent,
                                                   [](const Change& each) { return each.before != each.after; });
    if (change &&
        (change->before < 0 || allows(rules_.schedules[ScheduleId(change->before)], sim_.now()) ||
         (!obstacle.until && rules_.schedules[ScheduleId(change->before)].untilAllowed(obstacle.category, clock, 0))))
        return add(causeOf(sim_, *change), depth);
    std::optional<Tick> ended;
    const Change* arrival = replays_.journal().last(world_, What::Placed, obstacle.agent);
    const Tick since = change ? change->stamp.tick : arrival ? arrival->stamp.tick : 0;
    for (Tick tick = std::max(since, sim_.now() - clock.dayLength()); tick <= sim_.now();
         tick += schedule.untilChange(clock, tick))
        if (tick > since && allows(schedule, tick - 1) && !allows(schedule, tick))
            ended = tick;
    const Thing who = thing(sim_, obstacle.agent);
    const std::string& category = rules_.categories[obstacle.category].name;
    Cause cause = ended ? causeAt(sim_, {*ended, obstacle.agent.index, Stamp::By::Agent}, Kind::Schedule,
                                  obstacle.agent, say::hoursEnded(who, category))
                        : setupCause(sim_, obstacle.agent,
                                     (obstacle.until ? say::outsideHours : say::neverAllowed)(who, category));
    if (!ended && since > 0)
        cause.what = say::outsideHoursNow(who, category);
    cause.kind = obstacle.until ? Kind::Schedule : cause.kind;
    cause.where =
        where::schedule(sim_.scenario, id, obstacle.until ? std::optional(clock.timeOfDay(sim_.now())) : std::nullopt);
    add(cause, depth);
}

Trail trace(const TracePoint& point, const Obstacle& obstacle) {
    Tracer tracer(point);
    tracer.follow(obstacle, 0);
    Trail trail = tracer.finish();
    for (const NearMiss& miss : nearMisses(point.sim, obstacle))
        if (std::ranges::count(trail.causes, miss.cause.what, &Cause::what) == 0)
            trail.remarks.push_back(miss.cause.what);
    return trail;
}

Trail traceLoop(const TracePoint& point, AgentId agent, const Loop& loop) {
    Tracer tracer(point);
    tracer.looping(agent, loop, 0);
    return tracer.finish();
}

Trail traceNeed(const TracePoint& point, AgentId agent, NeedId need) {
    Tracer tracer(point);
    tracer.unmet(agent, need, 0);
    return tracer.finish();
}

void putInOrderOfTime(std::vector<Cause>& causes) {
    // Each cause's way down from the top, as indices. Sorting by it lists a tree in order.
    std::vector<std::vector<std::size_t>> paths;
    std::vector<std::size_t> written;
    for (std::size_t index = 0; index < causes.size(); ++index) {
        while (!written.empty() && causes[written.back()].depth >= causes[index].depth)
            written.pop_back();
        std::vector<std::size_t> path = written.empty() ? std::vector<std::size_t>() : paths[written.back()];
        while (!path.empty() && causes[path.back()].tick < causes[index].tick)
            path.pop_back();
        path.push_back(index);
        paths.push_back(std::move(path));
        written.push_back(index);
    }
    std::ranges::sort(paths);
    std::vector<Cause> ordered;
    ordered.reserve(causes.size());
    for (const std::vector<std::size_t>& path : paths)
        ordered.emplace_back(std::move(causes[path.back()])).depth = static_cast<int>(path.size()) - 1;
    causes = std::move(ordered);
}

} // namespace reeve::explain
