#include "core/fixes/remedies.h"

#include "core/behavior/edits.h"
#include "core/behavior/recipes.h"

#include "core/causes/causes.h"
#include "core/causes/journal.h"
#include "core/causes/search_causes.h"
#include "core/fixes/colony_remedies.h"
#include "core/fixes/placing.h"
#include "core/fixes/ways.h"
#include "core/obstacles/subjects.h"

#include <functional>

namespace reeve::explain {
namespace {

using What = Change::What;

constexpr std::size_t mostConsidered = 32;
constexpr int longestChain = 4;

class RemedyFinder {
public:
    RemedyFinder(const SimView& sim, const Obstacle& obstacle, int depth)
        : sim_(sim), world_(sim.world()), rules_(sim.rules), obstacle_(obstacle), agent_(obstacle.agent),
          mind_(sim.mind(agent_)), here_(sim.body(agent_).at), who_(thing(sim, agent_)), depth_(depth) {}

    std::vector<Remedy> remedies() {
        const ReasonId why = obstacle_.reason;
        if (const Search* search = obstacle_.search())
            forSearch(*search);
        else if (why == reason::targetLost && obstacle_.failure->subject.object())
            putBack(obstacle_.failure->subject.object(), {});
        else if (reason::isTraffic(why) && !obstacle_.failure)
            take(wideningWay(sim_, agent_));
        else if (why == reason::scared)
            take(liftingDangers(sim_, agent_, {mind_.frightenedAt}));
        else if (why == reason::offSchedule)
            reschedule();
        else if (const NeedId need = lowNeedOf(rules_, why))
            raise(need);
        else if (!obstacle_.failure)
            employ();
        const Entry* entry = entryOf(mind_, obstacle_.state, obstacle_.target);
        if (obstacle_.failure && entry && entry->isJob && depth_ == 0)
            for (const ObjectId building : workplaces(obstacle_.state, false, 1))
                assign(agent_, building).extends = false;
        return std::move(found_);
    }

private:
    Remedy& add(std::string kind, Fact change, std::vector<Value> orders) {
        return found_.emplace_back(Remedy{std::move(kind), std::move(change), std::move(orders)});
    }

    void take(std::vector<Remedy> remedies) { std::ranges::move(remedies, std::back_inserter(found_)); }

    Value setObject(ObjectId id, std::string_view key, Value value) const {
        return Value::object({{"do", "set"}, {"object", sim_.nameOf(id)}, {std::string(key), std::move(value)}});
    }

    Value setAgent(std::string_view key, Value value) const {
        return Value::object({{"do", "set"}, {"agent", sim_.nameOf(agent_)}, {std::string(key), std::move(value)}});
    }

    void forSearch(const Search& search) {
        const ReasonId why = obstacle_.reason;
        const std::vector<Refused> all = candidatesOf(sim_, agent_, search);
        std::vector<Ref> refused;
        for (const Refused& each : all)
            if (each.reason == why)
                refused.push_back(each.ref);
        const ObjectId first = refused.empty() ? ObjectId() : refused.front().object();

        if (why == reason::unreachable || why == reason::unsafe)
            take(openingWays(sim_, obstacle_, refused));
        if (!refused.empty())
            take(liftingRules(sim_, obstacle_, refused.front()));
        ShortJournal journal;
        for (const Change& lost : lostCandidates(sim_, journal, agent_, search))
            if (lost.what == What::Removed && lost.stamp.by == Stamp::By::Order && lost.subject.object() &&
                putBack(lost.subject.object(), search))
                break;
        if (search.types && search.centre.object() && search.radius < 0)
            reachFurther(search, all);
        if (why == reason::depleted)
            for (const ObjectId producer : producersFor(sim_, agent_, search))
                if (sim_.typeOf(producer).job && staff(producer))
                    break;
        if (first && (why == reason::depleted || why == reason::reserved))
            restock(restockable(search, refused), soughtGoods(sim_, agent_, search));
        if (first && why == reason::missingInputs)
            restock(first, missingInputs(sim_, first));
        if (first && why == reason::destinationFull)
            makeRoom(first);
        if (why == reason::nothingNeeded && search.job)
            makeRoom(search.job);
        if (search.types && why != reason::nothingNeeded && std::ranges::count(found_, "place", &Remedy::kind) == 0)
            placeAnother(search, why == reason::occupied || why == reason::owned ? first : ObjectId());
    }

    Passage passage() const { return sim_.typeOf(agent_).fearless ? Passage::Any : Passage::Safe; }

    /// Null if there is no room for it.
    Remedy* putBack(ObjectId id, const Search& search) {
        const Object& gone = world_[id];
        if (!gone.removed)
            return nullptr;
        const bool fits = placingObstacle(sim_, gone.type, gone.area.min).empty();
        const std::optional<Pos> at = fits ? gone.area.min : spotFor(sim_, agent_, gone.type, gone.area);
        if (!at)
            return nullptr;
        const std::string& type = rules_.types[gone.type].name;
        auto [order, stock] = placing(sim_, gone.type, *at, soughtGoods(sim_, agent_, search), gone.radius);
        Remedy& remedy = add("place", (fits ? say::putBack : say::put)(type, *at, stock), {order});
        remedy.isGift = static_cast<bool>(stock);
        return &remedy;
    }

    void placeAnother(const Search& search, ObjectId beside) {
        const GoodSet goods = soughtGoods(sim_, agent_, search);
        TypeId type = beside ? world_[beside].type : TypeId();
        const auto plainness = [&](TypeId id) {
            return std::tuple(rules_.types[id].recipes.empty(), !rules_.types[id].job, id != rules_.settings.dropped);
        };
        if (!type)
            for (const TypeId id : rules_[search.types].types)
                if (const TypeDef& each = rules_.types[id]; !each.isAgent &&
                                                            (!search.offered || (each.offers & goods).any()) &&
                                                            (!type || plainness(id) > plainness(type)))
                    type = id;
        const int radius = radiusOf(sim_, search);
        const Rect anchor = world_.areaOf(radius >= 0 ? search.centre : beside ? Ref(beside) : Ref(agent_));
        const std::optional<Pos> at =
            type ? spotFor(sim_, agent_, type, anchor, radius >= 0 ? radius : siteReach) : std::nullopt;
        if (!at)
            return;

        auto [order, stock] = placing(sim_, type, *at, goods);
        const bool extends = found_.empty() || search.centre.object();
        Remedy& remedy =
            add("place", (beside ? say::addOneMore : say::add)(rules_.types[type].name, *at, stock), {order});
        remedy.extends = extends;
        remedy.isGift = stock || rules_.types[type].stock.count(goods) > 0;
    }

    /// A wider radius, or a better site, for the candidates that the radius alone keeps out.
    void reachFurther(const Search& search, const std::vector<Refused>& all) {
        const ObjectId centre = search.centre.object();
        const Search unbounded = *without(search, reason::outOfRadius);
        Ref usable;
        Ref cutOff;
        for (const Refused& each : all) {
            const ReasonId next = each.reason == reason::outOfRadius && !usable
                                      ? refusalOf(sim_, agent_, unbounded, each.ref)
                                      : reason::noneExist;
            usable = next ? usable : each.ref;
            cutOff = !cutOff && (next == reason::unreachable || next == reason::unsafe) ? each.ref : cutOff;
        }
        const Ref goal =
            usable || obstacle_.reason == reason::unreachable || obstacle_.reason == reason::unsafe ? usable : cutOff;
        if (!goal)
            return;

        const int radius = tilesBetween(world_[centre].area, world_.areaOf(goal));
        add("radius", say::widen(thing(sim_, centre), radius), {setObject(centre, "radius", radius)});
        if (!usable)
            return;
        const Change* moved = lastChange(world_, What::Moved, centre);
        const Pos was = moved ? movedTile(moved->before) : Pos();
        if (moved && obstacle_.reason == reason::outOfRadius &&
            placingObstacle(sim_, world_[centre].type, was, centre).empty())
            found_.insert(found_.end() - 1, moving(sim_, centre, was, say::moveBack));
        else if (const std::optional<Pos> site = siteFor(sim_, agent_, world_[centre].type, goal, centre))
            found_.push_back(moving(sim_, centre, *site, say::moveTo));
    }

    ObjectId restockable(const Search& search, const std::vector<Ref>& refused) const {
        for (const Ref each : refused)
            if (refusalsOf(sim_, agent_, search, each).size() == 1 && world_[each.object()].room() > 0)
                return each.object();
        return refused.front().object();
    }

    void restock(ObjectId id, const GoodSet& goods) {
        const Object& object = world_[id];
        const GoodCount portion = portionFor(rules_, object.type, goods, &object);
        const int more = static_cast<int>(std::min<std::int64_t>(portion.count, object.room()));
        if (more == 0)
            return;
        const std::string& good = rules_.goods[portion.good].name;
        add("restock", say::restock(thing(sim_, id), say::amount(more, good)),
            {setObject(id, "stock", Value::object({{good, object.stock.count(portion.good) + more}}))})
            .isGift = true;
    }

    void makeRoom(ObjectId id) {
        const Object& object = world_[id];
        if (const ObjectId taker = takerFrom(sim_, id))
            staff(taker);
        if (object.capacity >= 0) {
            const Change* before = lastChange(world_, What::Capacity, id);
            const std::int64_t doubled =
                std::max<std::int64_t>(2 * object.stock.total(), object.stock.total() + sim_.typeOf(agent_).load);
            const auto capacity =
                std::min<std::int64_t>(std::max<std::int64_t>(doubled, before ? before->before : 0), limits::stock);
            add("capacity", say::raiseCapacity(thing(sim_, id), static_cast<double>(capacity)),
                {setObject(id, "capacity", capacity)});
            add("capacity", say::liftCapacity(thing(sim_, id)), {setObject(id, "capacity", {})}).extends = false;
        }
        const TypeDef& type = sim_.typeOf(id);
        Goods taken;
        Value stock = Value::object();
        for (const GoodCount& each : object.stock) {
            if (!type.recipes.empty() && !type.outputs()[each.good.index])
                continue;
            taken.add(each.good, each.count);
            stock.set(rules_.goods[each.good].name, 0);
        }
        if (!taken.empty())
            add("empty", say::takeOut(stockFact(rules_, taken), thing(sim_, id)), {setObject(id, "stock", stock)})
                .isGift = true;
    }

    void reschedule() {
        const Change* change = lastChange(world_, What::Schedule, agent_);
        ScheduleId best;
        // The one that it had before, or else the one with time for the most things.
        const auto merit = [&](ScheduleId id) {
            CategorySet ever = 0;
            for (const Schedule::Span& span : rules_.schedules[id].spans)
                ever |= span.allowed;
            return std::pair(change && change->before == id.index, std::popcount(ever));
        };
        for (const Schedule& schedule : rules_.schedules)
            if (const ScheduleId id = rules_.schedules.idOf(schedule);
                schedule.untilAllowed(obstacle_.category, sim_.clock, sim_.now()) == 0 &&
                (!best || merit(id) > merit(best)))
                best = id;
        // One that had none before an order gave it this one goes back to none.
        if (best && !(change && change->before < 0))
            add("schedule", say::putOnSchedule(who_, rules_.schedules[best].name),
                {setAgent("schedule", rules_.schedules[best].name)});
        else if (mind_.schedule)
            add("schedule", say::takeOffSchedule(who_), {setAgent("schedule", {})});
    }

    void raise(NeedId id) {
        const NeedDef& need = rules_.needs[id];
        const StateId state = stateFor(rules_, sim_.typeOf(agent_), id);
        if (const Entry* entry = state ? entryOf(mind_, state) : nullptr)
            if (const Obstacle behind = obstacleOf(sim_, agent_, *entry); behind.failure)
                borrow(behind);
        add("need", say::raiseNeed(who_, need.name, roundedPoints(need.low->ends)),
            {setAgent("needs", Value::object({{need.name, pointsOf(need.low->ends)}}))})
            .isGift = true;
    }

    /// Takes the best remedies of an obstacle that lies behind this one.
    bool borrow(const Obstacle& behind) {
        std::vector<Remedy> remedies =
            depth_ < longestChain ? RemedyFinder(sim_, behind, depth_ + 1).remedies() : std::vector<Remedy>();
        remedies.resize(std::min<std::size_t>(remedies.size(), 2));
        for (Remedy& remedy : remedies)
            found_.push_back({std::move(remedy.kind),
                              std::move(remedy.change),
                              std::move(remedy.orders),
                              {},
                              false,
                              true,
                              remedy.isGift});
        return !remedies.empty();
    }

    /// Has the nearest agent that takes tasks at all put this kind first.
    void putFirst(WorkId kind, ObjectId building) {
        std::optional<std::pair<int, AgentId>> nearest;
        for (AgentId other(0); other.index < sim_.agentCount(); ++other.index)
            if (const auto& priorities = sim_.mind(other).priorities; sim_.body(other).alive() &&
                                                                      priorities[kind.index] != 1 &&
                                                                      std::ranges::any_of(priorities, std::identity()))
                nearest = std::min(nearest.value_or(std::pair(std::numeric_limits<int>::max(), other)),
                                   {distanceSquared(world_.areaOf(other), world_[building].area), other});
        if (!nearest)
            return;
        Remedy& remedy = found_.emplace_back(givingWork(sim_, nearest->second, kind, 1));
        remedy.indirect = true;
        remedy.extends = false;
    }

    /// Gets the work at a building going again.
    bool staff(ObjectId building) {
        const std::vector<AgentId> workers = workersOf(sim_, building);
        if (const WorkId kind = sim_.typeOf(building).work)
            putFirst(kind, building);
        for (const AgentId worker : workers)
            if (const Obstacle behind =
                    obstacleOf(sim_, worker, *entryOf(sim_.mind(worker), sim_.typeOf(building).job->state, building)))
                return borrow(behind);
        if (!workers.empty())
            return false;
        std::optional<std::tuple<bool, int, AgentId>> best;
        for (std::size_t index = 0; index < sim_.agentCount(); ++index) {
            const AgentId other(index);
            const std::tuple merit(sim_.mind(other).lastJob != building,
                                   distanceSquared(world_.areaOf(other), world_[building].area), other);
            if (other != agent_ && sim_.body(other).alive() && !sim_.typeOf(other).danger &&
                !firstJob(sim_.mind(other)) && (!best || merit < *best))
                best = merit;
        }
        Remedy& remedy = assign(best ? std::get<AgentId>(*best) : agent_, building);
        if (!best) {
            remedy.change = say::asWell(remedy.change);
            remedy.orders[0].set("add", true);
        }
        remedy.job = {};
        remedy.indirect = true;
        remedy.extends = false;
        return true;
    }

    Remedy& assign(AgentId agent, ObjectId building) {
        const Mind& mind = sim_.mind(agent);
        Remedy& remedy =
            add("job",
                (mind.lastJob == building ? say::assignAgain : say::assign)(thing(sim_, agent), thing(sim_, building)),
                {Value::object({{"do", "assign"}, {"agent", sim_.nameOf(agent)}, {"to", sim_.nameOf(building)}})});
        remedy.job = sim_.typeOf(building).job->state;
        return remedy;
    }

    /// Other buildings with a job that the agent could do now: its last one, then the nearest. With `orBlocked`, one
    /// at which it could not if there is no better.
    std::vector<ObjectId> workplaces(StateId state, bool orBlocked, std::size_t count) const {
        std::vector<std::tuple<bool, bool, int, ObjectId>> all;
        const TypeId usual = world_.typeOf(obstacle_.target.object() ? obstacle_.target : Ref(agent_));
        for (const TypeDef& type : rules_.types)
            if (type.job && (!state || type.job->state == state))
                sim_.index().forEachNear(rules_.types.idOf(type), world_.bounds(), [&](ObjectId id) {
                    if (Ref(id) != obstacle_.target)
                        all.emplace_back(id != mind_.lastJob, world_[id].type != usual,
                                         distanceSquared(Rect::at(here_), world_[id].area), id);
                });
        std::ranges::sort(all);
        std::vector<ObjectId> open;
        for (std::size_t i = 0; i < std::min(all.size(), mostConsidered) && open.size() < count; ++i)
            if (const auto id = std::get<ObjectId>(all[i]);
                forecast(sim_, agent_, sim_.typeOf(id).job->state, id).empty())
                open.push_back(id);
        if (open.empty() && orBlocked && !all.empty())
            open.push_back(std::get<ObjectId>(all.front()));
        return open;
    }

    void employAtNew(Remedy& remedy, TypeId type) const {
        remedy.change = say::andAssign(remedy.change, who_);
        remedy.orders.push_back(Value::object(
            {{"do", "assign"}, {"agent", sim_.nameOf(agent_)}, {"to", remedy.orders[0]["object"]["id"]}}));
        remedy.job = rules_.types[type].job->state;
    }

    void employ() {
        const StateId wanted = obstacle_.reason == reason::looping ? StateId() : obstacle_.state;
        const auto suits = [&](const TypeDef& type) { return type.job && (!wanted || type.job->state == wanted); };
        if (mind_.lastJob && suits(sim_.typeOf(mind_.lastJob)))
            if (Remedy* remedy = putBack(mind_.lastJob, {}))
                employAtNew(*remedy, world_[mind_.lastJob].type);
        for (const ObjectId building : workplaces(wanted, true, 2))
            assign(agent_, building);
        // With nowhere to work, a building goes beside the nearest thing that a job could be done from.
        for (const TypeDef& type : rules_.types) {
            if (!found_.empty() || !suits(type) || !type.job->from || type.radius < 0)
                continue;
            const Ref source = nearest(sim_, agent_,
                                       {.types = type.job->from,
                                        .holding = {GoodsChoice::Source::Listed, type.job->goods},
                                        .passage = passage()},
                                       agent_);
            const TypeId id = rules_.types.idOf(type);
            if (const std::optional<Pos> at = source ? siteFor(sim_, agent_, id, source) : std::nullopt)
                employAtNew(add("place", say::put(type.name, *at, {}), {placing(sim_, id, *at, {}).first}), id);
        }
    }

    const SimView& sim_;
    const World& world_;
    const Rules& rules_;
    const Obstacle& obstacle_;
    AgentId agent_;
    const Mind& mind_;
    Pos here_;
    Thing who_;
    int depth_;
    std::vector<Remedy> found_;
};

} // namespace

std::vector<Remedy> remediesFor(const SimView& sim, const Obstacle& obstacle) {
    return RemedyFinder(sim, obstacle, 0).remedies();
}

} // namespace reeve::explain
