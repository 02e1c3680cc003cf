// Why goods do not come or go: what those who make, bring or take them did over the whole shortage.

#include "core/base/to_front.h"
#include "core/behavior/recipes.h"
#include "core/behavior/tasks.h"
#include "core/causes/colony_causes.h"
#include "core/causes/near_misses.h"
#include "core/causes/search_causes.h"
#include "core/causes/tracer.h"
#include "core/scenario/guard.h"
#include "core/scenario/registry.h"
#include "core/wording/colony.h"

#include <cmath>
#include <numeric>

namespace reeve::explain {
namespace {

constexpr std::size_t mostFollowed = 3;

std::int64_t unitsOf(const std::vector<Flow>& flows) {
    return std::transform_reduce(flows.begin(), flows.end(), std::int64_t{0}, std::plus(),
                                 [](const Flow& flow) { return flow.units; });
}

bool isOffShift(const TimeSpent& spent) {
    return spent.status.reason == reason::offSchedule;
}

Tick ticksOf(const std::vector<TimeSpent>& spent, bool (*counts)(const TimeSpent&)) {
    Tick ticks = 0;
    for (const TimeSpent& each : spent)
        ticks += counts(each) ? each.ticks : 0;
    return ticks;
}

Tick ticksRunning(const std::vector<TimeSpent>& spent) {
    return ticksOf(spent, [](const TimeSpent& each) { return each.status.kind == EntryStatus::Kind::Running; });
}

/// The time behind one state is kept apart by why it went first, and told as one.
Tick ticksLike(const TimeSpent& one, const std::vector<TimeSpent>& all) {
    Tick ticks = 0;
    for (const TimeSpent& each : all)
        ticks += &each == &one || (one.status.behind && each.status.behind == one.status.behind) ? each.ticks : 0;
    return ticks;
}

/// To two digits, or to a whole number, rounded so that "at most" or "at least" stays true.
double shortRate(double rate, bool upwards) {
    const double scale = rate >= 10 || rate <= 0 ? 1 : std::pow(10, 1 - std::floor(std::log10(rate)));
    return (upwards ? std::ceil(rate * scale - 1e-9) : std::floor(rate * scale + 1e-9)) / scale;
}

/// What all who have the need behind a state use in a day, if each unit fills it. That is only a floor, so it is
/// told only if it is more than the `supply` of a day.
Fact demandFor(const SimView& sim, StateId state, double supply) {
    for (const NeedDef& need : sim.rules.needs) {
        Level slowest = need.rate;
        for (const NeedDef::During& during : need.during)
            slowest = std::max(slowest, during.rate);
        if (need.queues != state || slowest >= 0)
            continue;
        std::int64_t agents = 0;
        for (AgentId id(0); id.index < sim.agentCount(); ++id.index)
            agents += sim.body(id).alive() && sim.world().gaugeOf(id, sim.rules.needs.idOf(need), sim.rules) ? 1 : 0;
        const double demand =
            -static_cast<double>(slowest) * sim.clock.dayLength() / fullNeed * static_cast<double>(agents);
        return demand > supply ? say::needUses(need.name, {agents, "agent"}, shortRate(demand, false)) : Fact();
    }
    return {};
}

} // namespace

std::vector<Flow> Tracer::flowsOf(ObjectId store, const GoodSet& goods, bool inwards) const {
    const auto fits = [&](const Flow& flow) { return flow.inwards == inwards && goods[flow.good.index]; };
    return store ? past().flows(end_, fits, store) : std::vector<Flow>();
}

void Tracer::shortage(const Obstacle& obstacle, const Search& search, int depth) {
    const GoodSet sought = soughtGoods(sim_, obstacle.agent, search);
    const std::vector<NearMiss> misses = nearMisses(sim_, obstacle);
    const bool hasRunOut = std::ranges::any_of(trail_.causes, [&](const Cause& cause) {
        return cause.depth == depth - 1 && (cause.order || cause.kind == Cause::Kind::TookLast);
    });
    if (hasRunOut)
        greatDemand(obstacle, depth);
    for (const NearMiss& miss : misses)
        if ((miss.wouldDo && search.offered) || (miss.cause.what.is(say::holdsUntagged) && !hasRunOut))
            add(miss.cause, depth);
    std::vector<ObjectId> producers = producersFor(sim_, obstacle.agent, search);
    // One that is worked at says more than one that is not, and one field says as much as ten.
    moveToFront(producers, [&](ObjectId id) { return !sim_.typeOf(id).job || !workersOf(sim_, id).empty(); });
    std::set<TypeId> unattended;
    std::erase_if(producers, [&](ObjectId id) {
        const bool isAlike = !sim_.typeOf(id).job || (sim_.typeOf(id).work && workersOf(sim_, id).empty());
        return isAlike && !unattended.insert(world_[id].type).second;
    });
    producers.resize(std::min(producers.size(), mostFollowed));
    for (const ObjectId id : producers) {
        const GoodSet made = madeAt(sim_, id, sought);
        const Fact role =
            (sim_.typeOf(id).job ? say::comesFrom : say::growsAt)(goodsFact(rules_, made), thing(sim_, id));
        workFor(obstacle, {id, made, true, id, role}, depth);
    }
    if (!producers.empty())
        return;

    for (const TypeDef& type : rules_.types) {
        if (obstacle.reason != reason::noneExist || !search.types || !type.firstRecipe() || !type.job ||
            std::ranges::count(rules_[search.types].types, type.firstRecipe()->becomes) == 0)
            continue;
        sim_.index().forEachNear(rules_.types.idOf(type), world_.bounds(), [&](ObjectId site) {
            if (!producers.empty())
                return;
            producers.push_back(site);
            workFor(obstacle,
                    {site,
                     {},
                     true,
                     site,
                     say::becomesOne(thing(sim_, site), rules_.types[type.firstRecipe()->becomes].name)},
                    depth);
        });
    }
    for (const NearMiss& miss : misses)
        if (producers.empty() && miss.wouldDo && !hasRunOut)
            add(miss.cause, depth);
}

/// For goods that a need uses up: blames what makes it ask for them unusually often.
void Tracer::greatDemand(const Obstacle& obstacle, int depth) {
    const Entry* entry = entryOf(sim_.mind(obstacle.agent), obstacle.state, obstacle.target);
    for (const NeedId need : sim_.typeOf(obstacle.agent).needs) {
        if (rules_.needs[need].queues != obstacle.state)
            continue;
        drainsFast(obstacle.agent, need, depth);
        if (entry && entry->trigger >= 0)
            add(queuedCause(obstacle.agent, *entry), depth);
    }
}

void Tracer::supplies(const Obstacle& obstacle, ObjectId workshop, int depth) {
    const GoodSet lacking = hasInputs(sim_, workshop) ? sim_.typeOf(workshop).inputs() : missingInputs(sim_, workshop);
    bool isRobbed = false;
    for (const Flow& flow : flowsOf(workshop, lacking, false)) {
        if (!flow.node || flow.agent == obstacle.agent || flow.target == Ref(workshop) ||
            isAction(rules_[flow.node], "work"))
            continue;
        isRobbed = true;
        trail_.through.push_back({flow.agent, flow.state});
        Cause cause = ruleCause(sim_, workshop,
                                say::carriedOff(start_, end_, thing(sim_, flow.agent), static_cast<double>(flow.units),
                                                rules_.goods[flow.good].name, thing(sim_, workshop),
                                                rules_[flow.node].name, rules_.states[flow.state].name),
                                where::node(rules_, flow.node));
        cause.agent = sim_.nameOf(flow.agent);
        add(cause, depth);
    }
    const Wanted wanted{workshop, lacking, true, workshop, say::mustBeSupplied(thing(sim_, workshop))};
    if (isRobbed)
        return;
    if (!workersFor(obstacle, wanted).empty())
        return workFor(obstacle, wanted, depth);
    const auto fetches = [](const Search& search) { return static_cast<bool>(search.holding); };
    // What its state would do does not matter while a task may not be begun.
    const Entry* entry = entryOf(sim_.mind(obstacle.agent), obstacle.state, obstacle.target);
    const Entry task{.target = workshop, .work = sim_.typeOf(workshop).work};
    if (task.work && obstacle.target == task.target && (!entry || entry->work) &&
        reeve::obstacleOf(sim_, obstacle.agent, taskSearch(sim_, task)) == reason::ruledOut)
        return;
    if (obstacle.state && !hasAction(rules_, obstacle.state, "take") &&
        std::ranges::none_of(searchesOf(sim_, obstacle.agent, obstacle.state, obstacle.target), fetches))
        add(ruleCause(sim_, workshop,
                      say::fetchesNothing(rules_.states[obstacle.state].name, goodsFact(rules_, lacking),
                                          thing(sim_, workshop)),
                      where::state(rules_, obstacle.state)),
            depth);
}

void Tracer::takers(const Obstacle& obstacle, ObjectId full, int depth) {
    ObjectId taker = takerFrom(sim_, full);
    // Of several, the one that has lately taken the most.
    std::map<ObjectId, std::int64_t> taken;
    for (const Flow& flow : flowsOf(full, rules_[allGoods], false))
        if (const ObjectId building = flow.target.object(); building && building != full && !world_[building].removed &&
                                                            sim_.typeOf(building).job &&
                                                            sim_.typeOf(building).job->state == flow.state)
            taken[building] += flow.units;
    if (taker && !taken.empty())
        taker = std::ranges::max_element(taken, {}, [](const auto& each) { return each.second; })->first;
    // A job's own graph may fetch from anywhere, which shows in the store's having run out before.
    if (!taker && world_[full].stock.count(sim_.typeOf(full).inputs()) == 0 && world_[full].emptied.empty())
        trail_.remarks.push_back(say::noTaker(thing(sim_, full)));
    if (!taker)
        return;
    const GoodSet held = world_[full].stock.kinds() & ~sim_.typeOf(full).inputs();
    if (held.any())
        workFor(obstacle, {full, held, false, taker, say::takesFrom(thing(sim_, taker), thing(sim_, full))}, depth);
}

/// Those with a job at the building, and for inputs whoever has brought some lately.
std::vector<Tracer::Worker> Tracer::workersFor(const Obstacle& obstacle, const Wanted& wanted) const {
    std::vector<Worker> workers;
    for (const AgentId agent : workersOf(sim_, wanted.building))
        workers.push_back({agent, sim_.typeOf(wanted.building).job->state, wanted.building});
    if (wanted.role.is(say::mustBeSupplied)) {
        // Whoever waits there for the same inputs does not bring them.
        std::erase_if(workers, [&](const Worker& each) {
            return each.state == obstacle.state && each.target == obstacle.target;
        });
        for (const Flow& flow : flowsOf(wanted.store, wanted.goods, true))
            if (flow.state && flow.agent != obstacle.agent && sim_.body(flow.agent).alive() &&
                std::ranges::count(workers, flow.agent, &Worker::agent) == 0)
                workers.push_back({flow.agent, flow.state, flow.target});
    }
    return workers;
}

/// Why the work at a building has not given what is wanted.
void Tracer::workFor(const Obstacle& obstacle, const Wanted& wanted, int depth) {
    const ObjectId building = wanted.building;
    const TypeDef& type = sim_.typeOf(building);
    if (!seenStores_.emplace(wanted.store, building, wanted.role.kind).second) {
        for (const AgentId agent : workersOf(sim_, building))
            trail_.through.push_back({agent, type.job->state});
        return;
    }
    const auto isOver = [&](const Recipe& recipe) {
        return (recipe.outputs.kinds() & wanted.goods).none() || !isWanted(sim_, recipe);
    };
    if (const Recipe* recipe = type.recipeFor(wanted.goods);
        wanted.inwards && (type.outputs() & wanted.goods).any() && std::ranges::all_of(type.recipes, isOver))
        return add(orderCause(sim_, building, *recipe), depth);
    std::vector<Worker> workers = workersFor(obstacle, wanted);
    const auto levelOf = [&](const Worker& worker) {
        const Entry* entry = entryOf(sim_.mind(worker.agent), worker.state, worker.target);
        return entry ? entry->level : 0;
    };
    const bool runsAlone =
        type.firstRecipe() && !type.firstRecipe()->worked && wanted.inwards && !wanted.role.is(say::mustBeSupplied);
    if (runsAlone && hasInputs(sim_, building))
        return tooSlow(obstacle, wanted, {}, depth);
    if (workers.empty() && !type.job) {
        if (runsAlone)
            through(say::butWhy(wanted.role, say::shortOf(say::thing(thing(sim_, building)),
                                                          goodsFact(rules_, missingInputs(sim_, building)))),
                    {}, {}, depth, [&] { supplies({obstacle.agent}, building, depth); });
        return;
    }
    if (workers.empty())
        return unstaffed(obstacle, wanted, depth);
    const Tick lastMoved = lastMoveOf(wanted);
    // Of many who may take a task, those who put it first say the most.
    const int first = levelOf(std::ranges::min(workers, {}, levelOf));
    std::erase_if(workers, [&](const Worker& worker) { return levelOf(worker) > first; });
    std::vector<Worker> atWork;
    for (const Worker& worker : std::span(workers).first(std::min(workers.size(), mostFollowed)))
        if (isAtWork(worker, wanted, lastMoved, depth))
            atWork.push_back(worker);
    if (!atWork.empty() && !blamesHours(obstacle, wanted, workers, depth))
        tooSlow(obstacle, wanted, atWork, depth);
}

Tick Tracer::lastMoveOf(const Wanted& wanted) const {
    Tick last = start_;
    for (const Flow& flow : flowsOf(wanted.store, wanted.goods, wanted.inwards))
        last = std::max(last, flow.tick);
    return last;
}

void Tracer::unstaffed(const Obstacle& obstacle, const Wanted& wanted, int depth) {
    const ObjectId building = wanted.building;
    AgentId last;
    for (AgentId agent(0); agent.index < sim_.agentCount(); ++agent.index)
        if (const Mind& mind = sim_.mind(agent);
            mind.lastJob == building && (!last || mind.jobEnded.tick > sim_.mind(last).jobEnded.tick))
            last = agent;
    // If the goods had stopped coming long before the last worker left, there is an older cause.
    const Tick aWhile = rules_.settings.problemAfter;
    const Tick left = last ? sim_.mind(last).jobEnded.tick : 0;
    if (left > start_ + aWhile && left > lastMoveOf(wanted) + aWhile) {
        if (const Worker worker{last, sim_.typeOf(building).job->state, building};
            isAtWork(worker, wanted, lastMoveOf(wanted), depth) && sim_.body(last).dead)
            tooSlow(obstacle, wanted, {worker}, depth);
    }
    const Cause cause = last ? jobEndCause(last) : unstaffedCause(building);
    const AgentId dead = cause.kind != Cause::Kind::Death ? AgentId() : last ? last : sim_.find(cause.agent).agent();
    through(say::nobodyWorksThere(wanted.role), dead, {}, depth, [&] { add(cause, depth); });
}

Cause Tracer::unstaffedCause(ObjectId building) const {
    if (sim_.typeOf(building).work)
        return undoneWorkCause(sim_, building);
    // An agent remembers only the last job that it lost, so an earlier worker may have been forgotten.
    const std::string name = sim_.nameOf(building);
    const auto assigns = [&](const Order& order) {
        return order.tick <= sim_.now() && order.kind->name == "assign" && order.written["to"].text() == name;
    };
    if (!sim_.scenario.goals && std::ranges::none_of(sim_.scenario.orders, assigns) &&
        std::ranges::none_of(replays_.run().givenOrders(), assigns))
        return setupCause(sim_, building, say::neverAssigned(thing(sim_, building)));
    Cause cause = ruleCause(sim_, building, say::hasNoWorker(thing(sim_, building)), {});
    cause.kind = Cause::Kind::Status;
    return cause;
}

/// Traces what kept one worker from the work. Returns whether it mostly got on with it, so that it is merely slow.
bool Tracer::isAtWork(const Worker& worker, const Wanted& wanted, Tick lastMoved, int depth) {
    const Tick aWhile = rules_.settings.problemAfter;
    const auto onDuty = [](const TimeSpent& each) { return !isOffShift(each); };
    Tick from = lastMoved;
    std::vector<TimeSpent> spent = past().timeSpent(worker.agent, worker.state, worker.target, from, end_);
    // A short gap, or one in the night, says nothing of how the work goes.
    if (ticksOf(spent, onDuty) < aWhile / 2)
        spent = past().timeSpent(worker.agent, worker.state, worker.target, from = start_, end_);
    // That the store was once too full of the goods is not why it has none now.
    const auto wasBeforeItRanOut = [&](const TimeSpent& each) {
        const Search* search = each.obstacle.search();
        const bool wasFull =
            each.status.reason == reason::nothingNeeded
                ? worker.target == Ref(wanted.store)
                : each.status.reason == reason::destinationFull && search && search->only == Ref(wanted.store);
        return wanted.inwards && wasFull && each.obstacle.failure &&
               std::ranges::any_of(world_[wanted.store].emptied, [&](const Object::Emptying& emptying) {
                   return wanted.goods[emptying.good.index] && emptying.stamp.tick > each.obstacle.failure->tick;
               });
    };
    if (std::erase_if(spent, wasBeforeItRanOut) > 0 && spent.empty())
        return true;
    const Tick duty = ticksOf(spent, onDuty);
    const Tick running = ticksRunning(spent);
    const auto tell = [&](Tick ticks, const Fact& how, std::optional<ReasonId> failure, FunctionRef<void()> trace) {
        through(say::spentSoLong(wanted.role, from, end_, thing(sim_, worker.agent), ticks, how), worker.agent,
                worker.state, depth, trace, failure);
    };
    auto worst = std::ranges::find_if(spent, [&](const TimeSpent& each) {
        return each.status.kind != EntryStatus::Kind::Running && (onDuty(each) || duty == 0);
    });
    // A worker is at a later job only because this one failed.
    if (const auto failure =
            std::ranges::find_if(spent, [](const TimeSpent& each) { return each.obstacle.failure.has_value(); });
        failure != spent.end() && worst != spent.end() && worst->status.kind == EntryStatus::Kind::AwaitsPause &&
        worst->ahead.isJob)
        worst = failure;
    if (worst != spent.end() && (worst->ticks * 4 >= duty || running * 2 < duty)) {
        // If the job could not have been done in any case, the hours are not to blame.
        if (const Obstacle next = duty == 0 ? failureAtAnyHour(sim_, worst->obstacle) : Obstacle())
            through(say::butWhy(wanted.role, clauseOf(sim_, next)), worker.agent, worker.state, depth,
                    [&] { follow(next, depth); });
        else
            tell(ticksLike(*worst, spent), hindrance(*worst),
                 worst->status.kind == EntryStatus::Kind::Stuck ? std::nullopt : std::optional(worst->status.reason),
                 [&] { hindered(worker.agent, *worst, from, depth); });
    }
    if (running * 2 < duty || duty == 0)
        return false;
    if (from != lastMoved || goesElsewhere(worker, wanted, lastMoved, depth))
        return from != lastMoved;
    const auto repeats = [&](const auto& node) { return node.second.entered.back() > from; };
    const auto movedGoods = [&](const Flow& flow) {
        return flow.agent == worker.agent && flow.inwards && flow.tick > from && flow.object == wanted.building;
    };
    // One that does not even walk is seen to get nowhere sooner.
    const bool standsStill = sim_.now() - sim_.mind(worker.agent).progressAt >= aWhile / 2;
    if (running < (standsStill ? aWhile / 2 : 2 * aWhile) ||
        std::ranges::none_of(past().nodes(worker.agent, worker.state), repeats) ||
        !past().flows(end_, movedGoods).empty())
        return true;
    tell(running, say::gettingNowhere(), std::nullopt,
         [&] { keptIn(worker.agent, worker.state, worker.target, from, Goal::WayOut, depth); });
    return false;
}

/// For a store that is not emptied: whether the worker gets the same goods from another.
bool Tracer::goesElsewhere(const Worker& worker, const Wanted& wanted, Tick lastMoved, int depth) {
    const std::vector<Flow> others = past().flows(end_, [&](const Flow& flow) {
        return flow.agent == worker.agent && flow.target == worker.target && !flow.inwards && flow.tick > lastMoved &&
               wanted.goods[flow.good.index] && flow.object != wanted.building;
    });
    if (wanted.inwards || others.empty())
        return false;
    const ObjectId other = std::ranges::max(others, {}, &Flow::units).object;
    Cause cause = ruleCause(sim_, other, {}, {});
    Fact why;
    for (const NodeSearch& search : searchesOf(sim_, worker.agent, worker.state, worker.target)) {
        const Node& node = rules_[search.node];
        if (search.types && considers(sim_, search, other) && node.written["pick"].text() != "random" &&
            !refusalOf(sim_, worker.agent, search, wanted.store)) {
            const Guard* jobs = node.written["for_job"].flag() && search.job && sim_.typeOf(search.job).job
                                    ? sim_.typeOf(search.job).job->rank.get()
                                    : nullptr;
            const std::string rank = node.written.has("rank") || !jobs ? node.written["rank"].text() : jobs->text;
            why = rank.empty() ? say::picksNearest(node.name, rules_.states[node.owner].name)
                               : say::picksByRank(node.name, rules_.states[node.owner].name, rank);
            cause.where = where::node(rules_, search.node);
        }
    }
    cause.kind = why ? Cause::Kind::Rule : Cause::Kind::Status;
    cause.agent = sim_.nameOf(worker.agent);
    cause.what = say::tookElsewhere(wanted.role, thing(sim_, worker.agent), thing(sim_, wanted.store), lastMoved,
                                    thing(sim_, other), why);
    add(cause, depth);
    return true;
}

/// Blames the workers' schedules if all are off shift or hardly ever on it, and the last day goes much better without
/// them.
bool Tracer::blamesHours(const Obstacle& obstacle, const Wanted& wanted, const std::vector<Worker>& workers,
                         int depth) {
    std::vector<Value> orders;
    Things names;
    Obstacle first;
    for (const Worker& worker : workers) {
        const Entry* entry = entryOf(sim_.mind(worker.agent), worker.state, worker.target);
        const Obstacle off = entry ? obstacleOf(sim_, worker.agent, *entry) : Obstacle();
        const std::vector<TimeSpent> day = past().timeSpent(worker.agent, worker.state, worker.target, start_, end_);
        if (off.reason != reason::offSchedule && 4 * ticksOf(day, isOffShift) < 3 * sim_.clock.dayLength())
            return false;
        first = first ? first : off.reason == reason::offSchedule ? off : first;
        names.push_back(thing(sim_, worker.agent));
        orders.push_back(Value::object({{"do", "set"}, {"agent", names.back().id}, {"schedule", {}}}));
    }
    const std::int64_t blocked = past().ticksBlocked(obstacle.state, obstacle.target, end_);
    if (blocked == 0 ||
        2 * replays_.dayBeforeWith(now_, orders).ticksBlocked(obstacle.state, obstacle.target, end_) >= blocked)
        return false;
    through(say::offShiftThen(wanted.role, names), {}, {}, depth, [&] {
        if (first)
            follow(first, depth);
    });
    if (const ScheduleId schedule = sim_.mind(workers.front().agent).schedule; !first && schedule) {
        trail_.causes.back().kind = Cause::Kind::Schedule;
        trail_.causes.back().where = where::schedule(sim_.scenario, schedule);
    }
    return true;
}

void Tracer::tooSlow(const Obstacle& obstacle, const Wanted& wanted, const std::vector<Worker>& workers, int depth) {
    const TypeId typeId = world_[wanted.building].type;
    const Recipe* recipe = rules_.types[typeId].recipeFor(wanted.goods);
    Cause cause = ruleCause(sim_, wanted.building, {}, {});
    cause.kind = Cause::Kind::Rate;
    cause.tick = start_;
    Facts rates;
    Tick worked = 0;
    for (const Worker& worker : workers) {
        const Tick ticks = ticksRunning(past().timeSpent(worker.agent, worker.state, worker.target, start_, end_));
        trail_.through.push_back({worker.agent, worker.state, ReasonId()});
        rates.push_back(say::workedFor(thing(sim_, worker.agent), ticks));
        worked += ticks;
    }
    if (recipe && !recipe->outputs.empty() && !isSkilled(rules_, rules_.types[typeId]) &&
        !wanted.role.is(say::mustBeSupplied)) {
        const auto sought =
            std::ranges::find_if(recipe->outputs, [&](GoodCount each) { return wanted.goods[each.good.index]; });
        const GoodCount made = sought == recipe->outputs.end() ? *recipe->outputs.begin() : *sought;
        const std::int64_t rounds =
            unitsOf(flowsOf(wanted.building, GoodSet().set(made.good.index), true)) / made.count;
        // The recipe sets the pace if its rounds take most of the time, rather than the walking.
        const auto begunRounds = std::ranges::count_if(workers, [&](const Worker& worker) {
            // With no step begun in a whole day, it has been in one long round.
            const std::map<NodeId, NodeRecord>& nodes = past().nodes(worker.agent, worker.state);
            return nodes.empty() || std::ranges::any_of(nodes, [&](const auto& node) {
                       return isAction(rules_[node.first], "work") && !node.second.lastFailure;
                   });
        });
        if (recipe->worked ? 2 * (rounds + begunRounds) * recipe->ticks.most >= std::max(1, worked)
                           : rounds > 0 || hasInputs(sim_, wanted.building)) {
            rates.push_back(say::roundTakes(
                thing(sim_, wanted.building), recipe->ticks.least,
                shortRate(static_cast<double>(made.count) * sim_.clock.dayLength() / recipe->ticks.least, true),
                rules_.goods[made.good].name,
                recipe->worked && workersOf(sim_, wanted.building).size() > 1 ? say::forEachWorker() : Fact()));
            cause.kind = Cause::Kind::Rule;
            cause.where = where::recipe(rules_, typeId, *recipe, "ticks");
        }
    }
    const auto cameIn = static_cast<double>(unitsOf(flowsOf(wanted.store, wanted.goods, true)));
    if (wanted.inwards)
        rates.push_back(demandFor(sim_, obstacle.state, cameIn * sim_.clock.dayLength() / std::max(1, end_ - start_)));
    cause.what =
        wanted.goods.none()
            ? say::underWay(wanted.role, start_, end_, rates)
            : say::cameAndWent(wanted.role, start_, end_, cameIn, goodsFact(rules_, wanted.goods),
                               thing(sim_, wanted.store),
                               static_cast<double>(unitsOf(flowsOf(wanted.store, wanted.goods, false))), rates);
    add(cause, depth);
    for (const Worker& worker : workers)
        longStep(worker, start_, depth + 1);
    // If a day's supply is enough for hardly a round, the fault may as well be with what a round uses.
    const ObjectId workshop = obstacle.target.object();
    if (!wanted.inwards || !workshop || sim_.typeOf(workshop).recipes.size() != 1 || end_ < sim_.clock.dayLength())
        return;
    for (const Recipe::Input& input : sim_.typeOf(workshop).firstRecipe()->inputs)
        if (input.count > 1 && (input.goods & wanted.goods).any() &&
            unitsOf(flowsOf(workshop, input.goods, true)) < std::int64_t{4} * input.count)
            add(ruleCause(sim_, workshop, say::roundUses(thing(sim_, workshop), input.count, input.name),
                          where::recipe(rules_, world_[workshop].type, "inputs")),
                depth);
}

} // namespace reeve::explain
