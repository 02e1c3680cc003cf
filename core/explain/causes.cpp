#include "core/explain/causes.h"

#include "core/behavior/recipes.h"
#include "core/explain/barriers.h"
#include "core/explain/deeds.h"
#include "core/explain/sentences.h"
#include "core/explain/words.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

using What = Change::What;

constexpr int deepest = 8;
/// Of candidates that agents emptied or hold, so many are named.
constexpr std::size_t mostAlike = 12;

bool isEvent(const Cause& cause) {
    return cause.kind != "setup";
}

std::string authorText(const Stage& stage, Stamp stamp) {
    if (stamp.by == Stamp::By::Agent && stamp.index < stage.agentCount())
        return called(stage, AgentId(stamp.index));
    if (stamp.by == Stamp::By::Recipe)
        return called(stage, ObjectId(stamp.index));
    return stamp.by == Stamp::By::Planner ? "the brain" : "an order";
}

Cause causeOf(const Stage& stage, const Change& change, const std::string& effect = {}, std::size_t tiles = 1) {
    const std::string_view kind = change.what == What::Death     ? "death"
                                  : change.what == What::Removed ? "took_last"
                                                                 : "recipe";
    if (change.what == What::Removed && change.stamp.by == Stamp::By::Agent)
        return causeAt(stage, change.stamp, kind, change.subject,
                       fmt::format("{} emptied {}", authorText(stage, change.stamp), called(stage, change.subject)));
    return causeAt(stage, change.stamp, kind, change.subject, deedText(stage, change, tiles) + effect);
}

/// An agent that is a danger walks about, so what counts is where it is now.
Cause threatCause(const Stage& stage, const Change& arrival, const std::string& effect) {
    const std::string where =
        fmt::format("{} {} at {}{}", called(stage, arrival.subject), arrival.subject.agent() ? "is" : "has stood",
                    placeText(stage.world().areaOf(arrival.subject).min), effect);
    if (arrival.stamp.by != Stamp::By::Setup)
        return causeOf(stage, arrival, effect);
    Cause cause = causeAt(stage, {}, {}, arrival.subject, where);
    if (arrival.subject.agent()) {
        cause.tick = stage.now();
        cause.kind = "threat";
        cause.text = where + '.';
    }
    return cause;
}

/// The causes of one failed search: for each refused candidate, the event that last changed the fact that refused it.
class SearchTracer {
public:
    SearchTracer(const Stage& stage, AgentId agent, const Search& search, ReasonId reason)
        : stage_(stage), world_(stage.world()), agent_(agent), search_(search), reason_(reason),
          sought_(soughtGoods(stage, agent, search)) {}

    std::vector<Cause> causes() {
        std::vector<Ref> cutOff;
        Passage passage = Passage::Any;
        for (const Refused& each : candidatesOf(stage_, agent_, search_)) {
            if (!each.reason)
                continue;
            if (each.reason == reason::unreachable || each.reason == reason::unsafe) {
                cutOff.push_back(each.ref);
                passage = each.reason == reason::unsafe ? Passage::Safe : passage;
            } else if (std::vector<Cause> own = causesOf(each); !own.empty() && matters(each, own.front())) {
                std::ranges::move(own, std::back_inserter(found_));
            }
        }
        if (!cutOff.empty())
            traceCut(cutOff, passage);
        for (const Change& change : lostCandidates(stage_, agent_, search_))
            found_.push_back(causeOf(stage_, change));
        return pruned();
    }

private:
    /// A candidate that an earlier filter refused matters only if nothing else would have refused it.
    bool matters(const Refused& each, const Cause& cause) const {
        if (!isEvent(cause))
            return each.reason == reason_ && std::ranges::all_of(found_, isEvent);
        return refusalsOf(stage_, agent_, search_, each.ref).size() == 1 || each.reason == reason_;
    }

    std::vector<Cause> pruned() {
        if (std::ranges::any_of(found_, isEvent))
            std::erase_if(found_, [](const Cause& cause) { return !isEvent(cause); });
        std::ranges::sort(found_, {}, [](const Cause& each) {
            return std::tuple(each.depth, -each.tick, -each.order.value_or(0), each.text);
        });
        std::vector<Cause> kept;
        std::size_t alike = 0;
        for (Cause& cause : found_) {
            const bool repeats =
                !kept.empty() && (cause.order ? kept.back().order == cause.order : kept.back().text == cause.text);
            if (!repeats && (cause.order || ++alike <= mostAlike))
                kept.push_back(std::move(cause));
        }
        if (alike > mostAlike)
            kept.back().text += fmt::format(" The same had happened to {} before.",
                                            counted(std::ssize(found_) - std::ssize(kept), "other"));
        return kept;
    }

    std::vector<Cause> causesOf(const Refused& each) const {
        const ObjectId object = each.ref.object();
        if (each.reason == reason::outOfRadius)
            return {tooFar(each.ref)};
        if (each.reason == reason::outOfSight)
            return {
                causeAt(stage_, {}, {}, each.ref, fmt::format("a wall or door hides {}", called(stage_, each.ref)))};
        if (!object || each.reason == reason::noneExist)
            return {};
        if (each.reason == reason::depleted)
            return emptied(object, sought_);
        if (each.reason == reason::missingInputs)
            return emptied(object, missingInputs(stage_, object));
        if (each.reason == reason::destinationFull)
            return {filled(stage_, object)};
        std::vector<Cause> claims;
        for (const Claim& claim : world_[object].claims) {
            if (claim.agent == agent_ || (each.reason == reason::occupied ? !claim.seat : claim.reserved.count == 0))
                continue;
            const std::string what = each.reason == reason::occupied
                                         ? "took"
                                         : fmt::format("reserved {} {} in", claim.reserved.count,
                                                       spoken(stage_.rules.goods[claim.reserved.good].name));
            const Entry* running = stage_.mind(claim.agent).runningEntry();
            claims.push_back(
                causeAt(stage_, {claim.since, claim.agent.index, Stamp::By::Agent}, "claimed", object,
                        fmt::format("{} {} {}{}", called(stage_, claim.agent), what, called(stage_, object),
                                    running ? ", for " + taskText(stage_, running->state) : "")));
        }
        return claims;
    }

    Cause tooFar(Ref candidate) const {
        const Rect centre = world_.areaOf(search_.centre);
        const Rect area = world_.areaOf(candidate);
        const int radius = radiusOf(stage_, search_);
        const auto before = [](const Change& move, Rect now) {
            return Rect::sized(movedTile(move.before), now.width(), now.height());
        };
        const auto wasInside = [&](const Change& change) {
            if (change.subject == search_.centre && change.what == What::Radius)
                return search_.radius < 0 && (change.before < 0 || withinRadius(centre, area, change.before));
            return change.what == What::Moved && change.subject.object() &&
                   (change.subject == search_.centre
                        ? withinRadius(before(change, centre), area, radius)
                        : change.subject == candidate && withinRadius(centre, before(change, area), radius));
        };
        if (!rearrangements_) {
            rearrangements_.emplace();
            for (std::size_t index = world_.journal.size(); index-- > 0;)
                if (const Change& change = world_.journal[index];
                    change.what == What::Radius || (change.what == What::Moved && change.subject.object()))
                    rearrangements_->push_back(&change);
        }
        for (const Change* change : *rearrangements_)
            if (wasInside(*change))
                return causeOf(stage_, *change,
                               fmt::format(", which left {} out of reach", plural(candidateNoun(stage_, search_))));
        // Only the nearest of these is kept, so the others need no words.
        if (!std::ranges::all_of(found_, isEvent) || reason_ != reason::outOfRadius)
            return {.kind = "setup"};
        return causeAt(stage_, {}, {}, candidate,
                       fmt::format("the nearest {}, {}, has been {} from {}, whose radius is {}",
                                   candidateNoun(stage_, search_), stage_.nameOf(candidate),
                                   counted(tilesBetween(centre, area), "tile"), called(stage_, search_.centre),
                                   radius));
    }

    std::vector<Cause> emptied(ObjectId id, const GoodSet& goods) const {
        const Object& object = world_[id];
        const std::string name = called(stage_, id);
        const Object::Emptying* last = nullptr;
        for (const Object::Emptying& each : object.emptied)
            if (goods[each.good.index] && (!last || each.stamp.tick >= last->stamp.tick))
                last = &each;
        const auto lowered = [&](const Change& change) { return goods[change.detail] && change.after < change.before; };
        const Change* set =
            last ? lastChange(world_, What::Stock, id, [&](const Change& change) { return goods[change.detail]; })
                 : nullptr;
        if (!last)
            return {
                causeAt(stage_, {}, {}, id,
                        fmt::format("{} has {} {}", name, object.stock.count(goods) > 0 ? "had too little" : "held no",
                                    goodsText(stage_.rules, goods)))};
        if (set && set->stamp == last->stamp)
            return {causeOf(stage_, *set)};
        const bool usedItself = last->stamp.by == Stamp::By::Recipe;
        std::vector<Cause> causes{causeAt(
            stage_, last->stamp, "took_last", id,
            fmt::format("{} {} last {}{}", authorText(stage_, last->stamp), usedItself ? "used its" : "took the",
                        spoken(stage_.rules.goods[last->good].name), usedItself ? "" : " from " + name))};
        if (set && lowered(*set))
            causes.emplace_back(causeOf(stage_, *set)).depth = 1;
        return causes;
    }

    void traceCut(const std::vector<Ref>& goals, Passage passage) {
        const Pos from = stage_.body(agent_).at;
        const std::vector<Closing> closings = closingsBetween(stage_, from, goals, passage);
        for (const Closing& closing : closings) {
            const bool isLast = &closing == &closings.back();
            const std::string effect = fmt::format(
                ", which {}",
                closing.blocked.empty() ? (isLast ? "made the last way dangerous" : "made one way dangerous")
                : closings.size() == 1  ? (passage == Passage::Safe ? "cut the only safe route" : "cut the only route")
                : isLast                ? "cut the last route"
                                        : "closed one way");
            const bool isThreat = !closing.endangered.empty() && closing.change.what != What::Air;
            found_.push_back(isThreat ? threatCause(stage_, closing.change, ", which makes the way dangerous")
                                      : causeOf(stage_, closing.change, effect, closing.blocked.size()));
        }
        if (closings.empty() && !traceMoves(goals) && reason_ == reason::unreachable) {
            const std::optional<Opening> opening = cheapestOpening(stage_, from, goals, {.fearless = true});
            const Ref goal = opening ? opening->goal : goals.front();
            const bool known = opening && !opening->blocked.empty();
            found_.push_back(causeAt(stage_, {}, {}, known ? Ref(opening->blocked.front()) : goal,
                                     fmt::format("{} has stood between {} and {}",
                                                 known ? blockerText(stage_, opening->blocked.front()) : "something",
                                                 called(stage_, agent_), called(stage_, goal))));
        }
    }

    /// No tile closed, but the agent or its goal may have been carried across.
    bool traceMoves(const std::vector<Ref>& goals) {
        Navigator& navigator = stage_.navigator();
        for (std::size_t index = world_.journal.size(); index-- > 0;) {
            const Change& change = world_.journal[index];
            if (change.what != What::Moved)
                continue;
            const Pos was = movedTile(change.before);
            const auto reachedFromThere = [&](Ref goal) {
                return navigator.connected(was, stage_.placeOf(goal), Passage::Any);
            };
            if (change.subject == agent_
                    ? std::ranges::any_of(goals, reachedFromThere)
                    : std::ranges::count(goals, change.subject) > 0 &&
                          navigator.connected(stage_.body(agent_).at, {Rect::at(was), Place::Reach::OnOrBeside},
                                              Passage::Any)) {
                found_.push_back(causeOf(stage_, change, ", and no route leads back"));
                return true;
            }
        }
        return false;
    }

public:
    static Cause filled(const Stage& stage, ObjectId id) {
        const Object& object = stage.object(id);
        const auto hadRoom = [&](const Change& change) {
            return change.before < 0 || change.before > object.stock.total();
        };
        if (const Change* shrunk = lastChange(stage.world(), What::Capacity, id, hadRoom);
            shrunk && object.capacity >= 0)
            return causeOf(stage, *shrunk);
        const std::string name = called(stage, id);
        if (object.stocked.by == Stamp::By::Setup)
            return causeAt(stage, {}, {}, id,
                           fmt::format("{} has held {}", name, stockText(stage.rules, object.stock)));
        if (object.stocked.by == Stamp::By::Recipe)
            return causeAt(stage, object.stocked, "filled", id, name + " filled up with what it makes");
        return causeAt(stage, object.stocked, "filled", id,
                       fmt::format("{} filled {}{}", authorText(stage, object.stocked), name,
                                   object.capacity < 0 ? "" : fmt::format(", which holds {}", object.capacity)));
    }

private:
    const Stage& stage_;
    const World& world_;
    AgentId agent_;
    const Search& search_;
    ReasonId reason_;
    GoodSet sought_;
    std::vector<Cause> found_;
    /// The latest first.
    mutable std::optional<std::vector<const Change*>> rearrangements_;
};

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
        const std::string asker =
            entry.need ? fmt::format("{}'s {}", name, spoken(rules_.needs[entry.need].name))
            : entry.trigger >= 0
                ? fmt::format("{}'s trigger {}", name, inQuotes(stage_.typeOf(agent).triggers[entry.trigger].name))
                : authorText(stage_, entry.queued);
        Cause cause = causeAt(stage_, entry.queued, "threshold", agent, fmt::format("{} called for {}", asker, task));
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
            causes = dangerCauses(stage_, stage_.body(obstacle.agent).at, "");
        else if (failure.reason == reason::nothingNeeded && obstacle.target.object())
            causes = {SearchTracer::filled(stage_, obstacle.target.object())};
        else if (search)
            causes = SearchTracer(stage_, obstacle.agent, *search, failure.reason).causes();
        else if (const Change* loss = lossOf(failure))
            causes = {causeOf(stage_, *loss)};
        // A search that would pass by now has nothing left to trace.
        if (causes.empty() && (!search || ask(stage_, obstacle.agent, *search)))
            causes = {causeAt(stage_, {}, {}, search ? search->centre : failure.subject, clauseOf(stage_, obstacle))};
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
                         fmt::format("{} gets its {} by work", calledFirst(stage_, producers[i]),
                                     goodsText(rules_, soughtGoods(stage_, agent, search))),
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
        std::set<Ref> asked;
        for (std::size_t index = 0; index < stage_.agentCount(); ++index) {
            for (const Entry& entry : stage_.mind(AgentId(index)).queue) {
                if (!entry.isJob || !asked.insert(entry.target).second)
                    continue;
                for (const Search& search : searchesOf(stage_, AgentId(index), entry.state, entry.target))
                    if (search.holding && considers(stage_, search, full) &&
                        refusalOf(stage_, AgentId(index), search, full) != reason::depleted)
                        return staffing(entry.target.object(), asker,
                                        fmt::format("{} takes goods from {}", calledFirst(stage_, entry.target),
                                                    called(stage_, full)),
                                        depth);
            }
        }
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
                through(fmt::format("{}, but {} is {}: {}.", role, called(stage_, worker),
                                    other ? "busy with " + taskText(stage_, other->state, other->target) : "idle",
                                    verdictText(stage_, worker, *jobOf(worker))),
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
        add(causeAt(stage_, {}, {}, agent, called(stage_, agent) + " has been assigned to no building"), depth);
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
        Cause cause =
            causeAt(stage_, {}, {}, obstacle.agent, fmt::format("{}'s schedule has allowed no {}", name, what));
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

std::vector<Cause> dangerCauses(const Stage& stage, Pos at, const std::string& effect) {
    const World& world = stage.world();
    std::vector<Cause> causes;
    const std::vector<Ref> threats = stage.threatsAt(at);
    const Change* vented =
        lastChange(world, What::Air, Ref(at), [](const Change& change) { return change.after == 1; });
    if (vented && (world[at].airless || threats.empty()))
        causes.push_back(causeOf(stage, *vented, effect));
    for (const Ref source : threats) {
        const Change* arrival = lastChange(world, What::Moved, source);
        arrival = arrival ? arrival : lastChange(world, What::Placed, source);
        causes.push_back(threatCause(stage, arrival ? *arrival : Change{.subject = source}, effect));
    }
    if (causes.empty())
        causes.push_back({.tick = stage.now(),
                          .kind = "threat",
                          .text = fmt::format("A threat passed by {}{}.", placeText(at), effect),
                          .at = at});
    return causes;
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

std::vector<Change> lostCandidates(const Stage& stage, AgentId agent, const Search& search) {
    const World& world = stage.world();
    const GoodSet sought = soughtGoods(stage, agent, search);
    const int radius = radiusOf(stage, search);
    const auto isCandidate = [&](const Change& change, TypeId type) {
        if (search.only || !search.types)
            return change.subject == search.only;
        return std::ranges::count(stage.rules[search.types].types, type) > 0 &&
               (!search.offered || (stage.rules.types[type].offers & sought).any());
    };
    std::vector<Change> lost;
    for (std::size_t index = world.journal.size(); index-- > 0;) {
        const Change& change = world.journal[index];
        const bool left = change.what == What::Removed || change.what == What::Transformed;
        if ((!left && change.what != What::Death) ||
            !isCandidate(change, left ? TypeId(change.before) : world.typeOf(change.subject)))
            continue;
        if (change.what == What::Transformed &&
            (!world.exists(change.subject) || isCandidate(change, world.typeOf(change.subject))))
            continue;
        const Rect area = world.areaOf(change.subject);
        const ObjectId object = change.subject.object();
        // What vanishes when it is emptied held goods until then, and what has a job would have been refilled.
        const bool hadGoods = !search.holding || change.what != What::Removed || change.stamp.by == Stamp::By::Agent ||
                              (change.after > 0 &&
                               (sought[change.detail] || stage.typeOf(object).whenEmpty == TypeDef::WhenEmpty::Stay)) ||
                              (object && stage.typeOf(object).job);
        if (hadGoods && (radius < 0 || withinRadius(world.areaOf(search.centre), area, radius)) &&
            (!search.walks ||
             stage.navigator().connected(stage.body(agent).at, {area, Place::Reach::OnOrBeside}, search.passage)))
            lost.push_back(change);
    }
    return lost;
}

} // namespace reeve::explain
