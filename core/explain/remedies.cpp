#include "core/explain/remedies.h"

#include "core/behavior/edits.h"
#include "core/behavior/recipes.h"
#include "core/explain/barriers.h"
#include "core/explain/causes.h"
#include "core/explain/deeds.h"
#include "core/explain/words.h"
#include "core/planning/building_agent.h"

#include <fmt/format.h>

namespace reeve::explain {
namespace {

using What = Change::What;

/// How far from where it is wanted something may be put.
constexpr int siteReach = 12;
/// For a store whose type says nothing of how much it should hold.
constexpr int usualStock = 50;
constexpr std::size_t mostConsidered = 32;
constexpr int longestChain = 4;

/// How much it would be in the way to block the area. Nothing if it could part its neighbours.
std::optional<int> nuisance(const World& world, Rect area) {
    const Rect ring = area.grown(1);
    std::vector<Pos> round;
    Pos at = ring.min;
    for (const Pos step : {Pos(1, 0), Pos(0, 1), Pos(-1, 0), Pos(0, -1)})
        for (; ring.contains(at + step); at = at + step)
            round.push_back(at);
    const auto open = [&](Pos tile) { return world.bounds().contains(tile) && !world[tile].blocked; };
    int stretches = 0;
    int crowding = 0;
    for (std::size_t i = 0; i < round.size(); ++i) {
        stretches += open(round[i]) && !open(round[(i + 1) % round.size()]) ? 1 : 0;
        if (world.bounds().contains(round[i]) && Place{area, Place::Reach::Beside}.contains(round[i]))
            crowding += world[round[i]].object || world[round[i]].terrain == Terrain::Door ? 1 : 0;
    }
    return stretches > 1 ? std::nullopt : std::optional(crowding);
}

class Adviser {
public:
    Adviser(const Stage& stage, const Obstacle& obstacle, int depth)
        : stage_(stage), world_(stage.world()), rules_(stage.rules), obstacle_(obstacle), agent_(obstacle.agent),
          mind_(stage.mind(agent_)), here_(stage.body(agent_).at), name_(called(stage, agent_)), depth_(depth) {}

    std::vector<Remedy> remedies() {
        const ReasonId why = obstacle_.reason;
        if (const Search* search = obstacle_.search())
            forSearch(*search);
        else if (why == reason::targetLost && obstacle_.failure->subject.object())
            putBack(obstacle_.failure->subject.object(), {});
        else if (why == reason::scared)
            liftDangers({mind_.frightenedAt});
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
    Remedy& add(std::string kind, std::string text, std::vector<Value> orders) {
        return found_.emplace_back(Remedy{std::move(kind), std::move(text), std::move(orders)});
    }

    Value setObject(ObjectId id, std::string_view key, Value value) const {
        return Value::object({{"do", "set"}, {"object", stage_.nameOf(id)}, {std::string(key), std::move(value)}});
    }

    Value setAgent(std::string_view key, Value value) const {
        return Value::object({{"do", "set"}, {"agent", stage_.nameOf(agent_)}, {std::string(key), std::move(value)}});
    }

    void forSearch(const Search& search) {
        const ReasonId why = obstacle_.reason;
        const std::vector<Refused> all = candidatesOf(stage_, agent_, search);
        std::vector<Ref> refused;
        for (const Refused& each : all)
            if (each.reason == why)
                refused.push_back(each.ref);
        const ObjectId first = refused.empty() ? ObjectId() : refused.front().object();

        if (why == reason::unreachable || why == reason::unsafe)
            openWay(search, refused);
        for (const Change& lost : lostCandidates(stage_, agent_, search))
            if (lost.what == What::Removed && lost.stamp.by == Stamp::By::Order && lost.subject.object() && putBack(lost.subject.object(), search))
                break;
        if (search.types && search.centre.object() && search.radius < 0)
            reachFurther(search, all);
        if (why == reason::depleted)
            for (const ObjectId producer : producersFor(stage_, agent_, search))
                if (staff(producer))
                    break;
        if (first && (why == reason::depleted || why == reason::reserved))
            restock(restockable(search, refused), soughtGoods(stage_, agent_, search));
        if (first && why == reason::missingInputs)
            restock(first, missingInputs(stage_, first));
        if (first && why == reason::destinationFull)
            makeRoom(first);
        if (why == reason::nothingNeeded && search.job)
            makeRoom(search.job);
        if (search.types && why != reason::nothingNeeded && std::ranges::count(found_, "place", &Remedy::kind) == 0)
            placeAnother(search, why == reason::occupied ? first : ObjectId());
    }

    /// A free spot near the anchor that the agent can get to, and where the object would be in nobody's way.
    std::optional<Pos> spotFor(TypeId type, Rect anchor, int within = siteReach) const {
        const TypeDef& definition = rules_.types[type];
        std::optional<std::tuple<int, int, Pos>> best;
        anchor.grown(std::min(within, siteReach)).clipped(world_.bounds()).forEach([&](Pos at) {
            const Rect area = Rect::sized(at, definition.size.x, definition.size.y);
            if (area.clipped(world_.bounds()) != area || area.contains(here_) || !withinRadius(anchor, area, within))
                return;
            bool free = true;
            area.forEach([&](Pos tile) { free = free && !world_[tile].blocked && !world_[tile].dangerous() && world_[tile].terrain != Terrain::Door; });
            const std::optional<int> crowding = !free ? std::nullopt : definition.blocks ? nuisance(world_, area) : 0;
            if (const std::tuple score(crowding.value_or(0), distanceSquared(anchor, area), at);
                crowding && (!best || score < *best) && stage_.navigator().connected(here_, {area, Place::Reach::Beside}, passage()))
                best = score;
        });
        return best ? std::optional(std::get<Pos>(*best)) : std::nullopt;
    }

    Passage passage() const { return stage_.typeOf(agent_).fearless ? Passage::Any : Passage::Safe; }

    /// An id that nothing has had, and that no later order places.
    std::string freshId(const std::string& stem) const {
        std::set<std::string> taken;
        const auto note = [&](const std::string& id) {
            if (id.starts_with(stem))
                taken.insert(id);
        };
        for (std::size_t index = 0; index < world_.names.size(); ++index)
            note(world_.names[index]);
        for (const Order& order : stage_.scenario.orders)
            note(order.written[order.written.has("object") ? "object" : "agent"]["id"].text());
        for (int number = 2;; ++number)
            if (std::string id = fmt::format("{}_{}", stem, number); !taken.contains(id))
                return id;
    }

    GoodCount portionFor(TypeId type, const GoodSet& goods, const Object* like = nullptr) const {
        for (const GoodCount& each : rules_.types[type].stock)
            if (goods[each.good.index])
                return each;
        if (like)
            for (const Object::Emptying& each : like->emptied)
                if (goods[each.good.index])
                    return {each.good, usualStock};
        for (std::size_t good = 0; good < rules_.goods.size(); ++good)
            if (goods[good])
                return {GoodId(good), usualStock};
        return {};
    }

    /// The order that places an object, and the words for its stock.
    std::pair<Value, std::string> placing(const std::string& id, TypeId type, Pos at, const GoodSet& goods, int radius = -1) const {
        const TypeDef& definition = rules_.types[type];
        Value object = Value::object({{"id", id}, {"type", definition.name}, {"at", at}});
        if (radius >= 0 && radius != definition.radius)
            object.set("radius", radius);
        std::string words;
        if (const GoodCount portion = portionFor(type, goods); portion.count > 0 && definition.stock.count(goods) == 0) {
            const int count = definition.capacity < 0 ? portion.count : std::min(portion.count, definition.capacity);
            object.set("stock", Value::object({{rules_.goods[portion.good].name, count}}));
            words = fmt::format(", with {} {}", count, spoken(rules_.goods[portion.good].name));
        }
        return {Value::object({{"do", "place"}, {"object", object}}), words};
    }

    /// Null if there is no room for it.
    Remedy* putBack(ObjectId id, const Search& search) {
        const Object& gone = world_[id];
        if (!gone.removed)
            return nullptr;
        const bool fits = placingObstacle(stage_, gone.type, gone.area.min).empty();
        const std::optional<Pos> at = fits ? gone.area.min : spotFor(gone.type, gone.area);
        if (!at)
            return nullptr;
        const std::string& type = rules_.types[gone.type].name;
        auto [order, stock] = placing(freshId(type), gone.type, *at, soughtGoods(stage_, agent_, search), gone.radius);
        return &add("place", fmt::format("put {} {} {}{}", withArticle(spoken(type)), fits ? "back at" : "at", placeText(*at), stock), {order});
    }

    void placeAnother(const Search& search, ObjectId beside) {
        const GoodSet goods = soughtGoods(stage_, agent_, search);
        TypeId type = beside ? world_[beside].type : TypeId();
        const auto plainness = [&](TypeId id) { return std::tuple(!rules_.types[id].recipe, !rules_.types[id].job, id != rules_.settings.dropped); };
        if (!type)
            for (const TypeId id : rules_[search.types].types)
                if (const TypeDef& each = rules_.types[id];
                    !each.isAgent && (!search.offered || (each.offers & goods).any()) && (!type || plainness(id) > plainness(type)))
                    type = id;
        const int radius = radiusOf(stage_, search);
        const Rect anchor = world_.areaOf(radius >= 0 ? search.centre : beside ? Ref(beside) : Ref(agent_));
        const std::optional<Pos> at = type ? spotFor(type, anchor, radius >= 0 ? radius : siteReach) : std::nullopt;
        if (!at)
            return;
        const std::string noun = spoken(rules_.types[type].name);
        auto [order, stock] = placing(freshId(rules_.types[type].name), type, *at, goods);
        add("place", fmt::format("add {} at {}{}", beside ? "one more " + noun : withArticle(noun), placeText(*at), stock), {order})
            .extends = found_.empty() || search.centre.object();
    }

    /// A wider radius, or a better site, for the candidates that the radius alone keeps out.
    void reachFurther(const Search& search, const std::vector<Refused>& all) {
        const ObjectId centre = search.centre.object();
        const Search unbounded = *without(search, reason::outOfRadius);
        Ref usable;
        Ref cutOff;
        for (const Refused& each : all) {
            const ReasonId next = each.reason == reason::outOfRadius && !usable ? refusalOf(stage_, agent_, unbounded, each.ref) : reason::noneExist;
            usable = next ? usable : each.ref;
            cutOff = !cutOff && (next == reason::unreachable || next == reason::unsafe) ? each.ref : cutOff;
        }
        const Ref goal = usable || obstacle_.reason == reason::unreachable || obstacle_.reason == reason::unsafe ? usable : cutOff;
        if (!goal)
            return;
        const std::string name = called(stage_, centre);
        const int radius = tilesBetween(world_[centre].area, world_.areaOf(goal));
        add("radius", fmt::format("widen {}'s radius to {}", name, radius), {setObject(centre, "radius", radius)});
        if (!usable)
            return;
        std::optional<Pos> site = spotFor(world_[centre].type, world_.areaOf(goal), world_[centre].radius);
        const Rect around = world_.areaOf(goal).grown(std::min(world_[centre].radius, 2 * siteReach)).clipped(world_.bounds());
        for (const Site& best : scoreSites(stage_, {.type = world_[centre].type, .area = around, .moving = centre, .worker = agent_}).best(1))
            site = best.at;
        if (site)
            add("move", fmt::format("move {} to {}", name, placeText(*site)), {Value::object({{"do", "move"}, {"id", stage_.nameOf(centre)}, {"to", *site}})});
    }

    ObjectId restockable(const Search& search, const std::vector<Ref>& refused) const {
        for (const Ref each : refused)
            if (refusalsOf(stage_, agent_, search, each).size() == 1 && world_[each.object()].room() > 0)
                return each.object();
        return refused.front().object();
    }

    void restock(ObjectId id, const GoodSet& goods) {
        const Object& object = world_[id];
        const GoodCount portion = portionFor(object.type, goods, &object);
        const int more = static_cast<int>(std::min<std::int64_t>(portion.count, object.room()));
        if (more == 0)
            return;
        const std::string& good = rules_.goods[portion.good].name;
        add("restock", fmt::format("restock {} with {} {}", called(stage_, id), more, spoken(good)),
            {setObject(id, "stock", Value::object({{good, object.stock.count(portion.good) + more}}))});
    }

    void makeRoom(ObjectId id) {
        const Object& object = world_[id];
        if (object.capacity >= 0) {
            const Change* before = lastChange(world_, What::Capacity, id);
            const std::int64_t doubled = std::max<std::int64_t>(2 * object.stock.total(), object.stock.total() + stage_.typeOf(agent_).load);
            const auto capacity = std::min<std::int64_t>(std::max<std::int64_t>(doubled, before ? before->before : 0), limits::stock);
            add("capacity", fmt::format("raise {}'s capacity to {}", called(stage_, id), capacity), {setObject(id, "capacity", capacity)});
        }
        const std::optional<Recipe>& recipe = stage_.typeOf(id).recipe;
        Goods taken;
        Value stock = Value::object();
        for (const GoodCount& each : object.stock) {
            if (recipe && recipe->outputs.count(each.good) == 0)
                continue;
            taken.add(each.good, each.count);
            stock.set(rules_.goods[each.good].name, 0);
        }
        if (!taken.empty())
            add("empty", fmt::format("take the {} out of {}", stockText(rules_, taken), called(stage_, id)), {setObject(id, "stock", stock)});
    }

    void openWay(const Search& search, std::vector<Ref> goals) {
        if (goals.empty() && !search.safeTile)
            return;
        goals.resize(std::min(goals.size(), mostConsidered));
        const bool fearless = search.passage == Passage::Any;
        if (obstacle_.reason == reason::unsafe)
            if (const std::optional<Opening> way = cheapestOpening(stage_, here_, goals, {.walls = false}))
                liftDangers(way->dangers);
        std::optional<Opening> way = cheapestOpening(stage_, here_, goals, {.danger = false, .fearless = fearless});
        if (!way && obstacle_.reason == reason::unreachable)
            way = cheapestOpening(stage_, here_, goals, {.fearless = fearless});
        if (!way || way->blocked.empty())
            return;
        std::vector<Value> orders;
        std::vector<std::string> doors;
        std::vector<std::string> bridges;
        std::vector<std::string> removals;
        for (const Pos at : way->blocked) {
            if (const ObjectId object = world_[at].object) {
                if (std::ranges::count(removals, called(stage_, object)) == 0) {
                    removals.push_back(called(stage_, object));
                    orders.push_back(Value::object({{"do", "remove"}, {"id", stage_.nameOf(object)}}));
                }
                continue;
            }
            const bool isWall = world_[at].terrain == Terrain::Wall;
            (isWall ? doors : bridges).push_back(placeText(at));
            orders.push_back(Value::object({{"do", "paint"}, {"at", at}, {"tile", std::string(1, glyphOf(isWall ? Terrain::Door : Terrain::Floor))}}));
        }
        std::vector<std::string> parts;
        if (!doors.empty())
            parts.push_back((doors.size() == 1 ? "put a door at " : "put doors at ") + listedBriefly(doors));
        if (!bridges.empty())
            parts.push_back("bridge the water at " + listedBriefly(bridges));
        if (!removals.empty())
            parts.push_back("remove " + listedBriefly(removals));
        add("door", listed(parts), std::move(orders));
    }

    void liftDangers(const std::vector<Pos>& tiles) {
        std::vector<Value> orders;
        std::vector<std::string> parts;
        std::set<Ref> removed;
        for (const Pos at : tiles) {
            if (world_[at].airless) {
                parts.push_back("give the air back to the room at " + placeText(at));
                orders.push_back(Value::object({{"do", "air"}, {"at", at}, {"on", true}}));
            }
            for (const Ref threat : stage_.threatsAt(at)) {
                if (threat != Ref(agent_) && removed.insert(threat).second) {
                    parts.push_back("get rid of " + called(stage_, threat));
                    orders.push_back(Value::object({{"do", "remove"}, {"id", stage_.nameOf(threat)}}));
                }
            }
        }
        if (!orders.empty())
            add(removed.empty() ? "air" : "threat", listedBriefly(parts), std::move(orders));
    }

    void reschedule() {
        const Tick time = stage_.scenario.clock.timeOfDay(stage_.now());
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
                schedule.untilAllowed(obstacle_.category, time) == 0 && (!best || merit(id) > merit(best)))
                best = id;
        if (best)
            add("schedule", fmt::format("put {} on the schedule {}", name_, inQuotes(rules_.schedules[best].name)), {setAgent("schedule", rules_.schedules[best].name)});
        else if (mind_.schedule)
            add("schedule", fmt::format("take {} off the schedule, so that every hour allows {}", name_, spoken(rules_.categories[obstacle_.category].name)),
                {setAgent("schedule", {})});
    }

    void raise(NeedId id) {
        const NeedDef& need = rules_.needs[id];
        if (const Entry* entry = need.queues ? entryOf(mind_, need.queues) : nullptr)
            if (const Obstacle behind = obstacleOf(stage_, agent_, *entry); behind.failure)
                borrow(behind);
        add("need", fmt::format("raise {}'s {} to {}", name_, spoken(need.name), pointsText(need.low->ends)),
            {setAgent("needs", Value::object({{need.name, pointsOf(need.low->ends)}}))});
    }

    /// Takes the best remedies of an obstacle that lies behind this one.
    bool borrow(const Obstacle& behind) {
        std::vector<Remedy> remedies = depth_ < longestChain ? Adviser(stage_, behind, depth_ + 1).remedies() : std::vector<Remedy>();
        remedies.resize(std::min<std::size_t>(remedies.size(), 2));
        for (Remedy& remedy : remedies)
            found_.push_back({std::move(remedy.kind), std::move(remedy.text), std::move(remedy.orders), {}, false, true});
        return !remedies.empty();
    }

    /// Gets the work at a building going again.
    bool staff(ObjectId building) {
        const std::vector<AgentId> workers = workersOf(stage_, building);
        for (const AgentId worker : workers)
            if (const Obstacle behind = obstacleOf(stage_, worker, *entryOf(stage_.mind(worker), stage_.typeOf(building).job->state, building)))
                return borrow(behind);
        if (!workers.empty())
            return false;
        std::optional<std::tuple<bool, int, AgentId>> best;
        for (std::size_t index = 0; index < stage_.agentCount(); ++index) {
            const AgentId other(index);
            const std::tuple merit(stage_.mind(other).lastJob != building, distanceSquared(world_.areaOf(other), world_[building].area), other);
            if (other != agent_ && stage_.body(other).alive() && !stage_.typeOf(other).danger && !firstJob(stage_.mind(other)) && (!best || merit < *best))
                best = merit;
        }
        Remedy& remedy = assign(best ? std::get<AgentId>(*best) : agent_, building);
        if (!best) {
            remedy.text += " as well";
            remedy.orders[0].set("add", true);
        }
        remedy.job = {};
        remedy.indirect = true;
        remedy.extends = false;
        return true;
    }

    Remedy& assign(AgentId agent, ObjectId building) {
        const Mind& mind = stage_.mind(agent);
        Remedy& remedy = add("job", fmt::format("assign {} to {}{}", called(stage_, agent), called(stage_, building), mind.lastJob == building ? " again" : ""),
                             {Value::object({{"do", "assign"}, {"agent", stage_.nameOf(agent)}, {"to", stage_.nameOf(building)}})});
        remedy.job = stage_.typeOf(building).job->state;
        return remedy;
    }

    /// Other buildings with a job that the agent could do now: its last one, then the nearest. With `orBlocked`, one
    /// at which it could not if there is no better.
    std::vector<ObjectId> workplaces(StateId state, bool orBlocked, std::size_t count) const {
        std::vector<std::tuple<bool, bool, int, ObjectId>> all;
        const TypeId usual = world_.typeOf(obstacle_.target.object() ? obstacle_.target : Ref(agent_));
        for (const TypeDef& type : rules_.types)
            if (type.job && (!state || type.job->state == state))
                stage_.index().forEachNear(rules_.types.idOf(type), world_.bounds(), [&](ObjectId id) {
                    if (Ref(id) != obstacle_.target)
                        all.emplace_back(id != mind_.lastJob, world_[id].type != usual, distanceSquared(Rect::at(here_), world_[id].area), id);
                });
        std::ranges::sort(all);
        std::vector<ObjectId> open;
        for (std::size_t i = 0; i < std::min(all.size(), mostConsidered) && open.size() < count; ++i)
            if (const auto id = std::get<ObjectId>(all[i]); forecast(stage_, agent_, stage_.typeOf(id).job->state, id).empty())
                open.push_back(id);
        if (open.empty() && orBlocked && !all.empty())
            open.push_back(std::get<ObjectId>(all.front()));
        return open;
    }

    void employAtNew(Remedy& remedy, TypeId type) const {
        remedy.text += fmt::format(" and assign {} to it", name_);
        remedy.orders.push_back(Value::object({{"do", "assign"}, {"agent", stage_.nameOf(agent_)}, {"to", remedy.orders[0]["object"]["id"]}}));
        remedy.job = rules_.types[type].job->state;
    }

    void employ() {
        const StateId wanted = obstacle_.reason == reason::looping ? StateId() : obstacle_.state;
        const auto suits = [&](const TypeDef& type) { return type.job && (!wanted || type.job->state == wanted); };
        if (mind_.lastJob && suits(stage_.typeOf(mind_.lastJob)))
            if (Remedy* remedy = putBack(mind_.lastJob, {}))
                employAtNew(*remedy, world_[mind_.lastJob].type);
        for (const ObjectId building : workplaces(wanted, true, 2))
            assign(agent_, building);
        // With nowhere to work, a building goes beside the nearest thing that a job could be done from.
        for (const TypeDef& type : rules_.types) {
            if (!found_.empty() || !suits(type) || !type.job->from || type.radius < 0)
                continue;
            const Ref source = nearest(stage_, agent_, {.types = type.job->from, .holding = {GoodsChoice::Source::Listed, type.job->goods}, .passage = passage()}, agent_);
            const TypeId id = rules_.types.idOf(type);
            if (const std::optional<Pos> at = source ? spotFor(id, world_.areaOf(source), type.radius) : std::nullopt)
                employAtNew(add("place", fmt::format("put {} at {}", withArticle(spoken(type.name)), placeText(*at)), {placing(freshId(type.name), id, *at, {}).first}), id);
        }
    }

    const Stage& stage_;
    const World& world_;
    const Rules& rules_;
    const Obstacle& obstacle_;
    AgentId agent_;
    const Mind& mind_;
    Pos here_;
    std::string name_;
    int depth_;
    std::vector<Remedy> found_;
};

} // namespace

std::vector<Remedy> remediesFor(const Stage& stage, const Obstacle& obstacle) {
    return Adviser(stage, obstacle, 0).remedies();
}

} // namespace reeve::explain
