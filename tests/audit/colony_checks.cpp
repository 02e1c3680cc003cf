// What is said of kinds of work, stores, owners, locks and traffic, checked by the rules as docs/work.md has them.

#include "core/behavior/action.h"
#include "core/behavior/viewpoint.h"
#include "core/scenario/guard.h"
#include "core/wording/causes.h"
#include "core/wording/colony.h"
#include "tests/audit/assertion.h"

namespace reeve::test {
namespace {

using Held = Assertion;

StoreRule ruleIn(const World& world, const Rules& rules, ObjectId id, GoodId good) {
    const StoreRules& all =
        world[id].store == noIndex ? rules.types[world[id].type].store : world.stores[world[id].store];
    return all.empty() ? StoreRule() : all[good.index];
}

bool barsIn(const World& world, const Rules& rules, ObjectId id, AgentId walker) {
    return world[id].locked && !world[id].removed && world[id].owner != walker &&
           std::ranges::count(rules[rules.types[world[id].type].openTo].types, world[walker].type) == 0;
}

GoodId goodAt(const Held& a, std::size_t index) {
    return a.rules().goods.find(a.name(index));
}

WorkId kindAt(const Held& a, std::size_t index) {
    return a.rules().works.find(a.name(index));
}

WorkId kindOfBuilding(const Held& a, ObjectId id) {
    for (const WorkDef& kind : a.rules().works)
        if (!a.world()[id].removed && std::ranges::count(kind.at, a.world()[id].type) > 0)
            return a.rules().works.idOf(kind);
    return {};
}

/// Whether something became true of the object in the first detail.
bool objectBecame(const Held& a, FunctionRef<bool(const Object&)> holds) {
    const ObjectId id = a.object(0);
    return a.run.became(
        a.tick, [&](const State& state) { return id.index < state.world.objects.size() && holds(state.world[id]); });
}

/// The same for all the time since it appeared.
bool objectStayed(const Held& a, FunctionRef<bool(const World&)> holds) {
    const ObjectId id = a.object(0);
    return a.throughout(0, [&](const State& state) {
        return id.index >= state.world.objects.size() || a.who(1).index >= state.minds.size() || holds(state.world);
    });
}

bool spoiledIn(const Held& a, ObjectId id, GoodId good) {
    return std::ranges::any_of(a.run.heard(EventKind::Stock, a.tick, a.tick), [&](const Event& event) {
        return event.subject == id && (!good || event.good == good) && event.units < 0 && !event.agent &&
               a.rules().goods[event.good].spoilsAfter > 0;
    });
}

bool isOneWide(const Held& a, Pos at) {
    const auto isOpen = [&](Pos tile) { return a.world().bounds().contains(tile) && !a.world()[tile].blocked; };
    return a.rules().settings.bodiesBlock &&
           std::ranges::none_of(std::array{Pos(1, 1), Pos(-1, 1), Pos(1, -1), Pos(-1, -1)}, [&](Pos corner) {
               return isOpen(at + corner) && isOpen(at + Pos(corner.x, 0)) && isOpen(at + Pos(0, corner.y));
           });
}

bool waitsAt(const Held& a, AgentId walker, std::optional<Pos> place = {}) {
    const std::optional<WaitForTurn>& wait = a.mind(walker).walk.wait;
    return wait && wait->at == place.value_or(wait->at) && a.world()[walker].next == a.world()[walker].at;
}

/// Whether the other is on a narrow tile or stepping onto one, or has been waiting for at least as long.
bool mayHoldUp(const Held& a, AgentId other, AgentId walker) {
    return other != walker && a.mind(other).isRunning() && waitsAt(a, walker) &&
           (isOneWide(a, a.world()[other].next) ||
            (waitsAt(a, other) && a.mind(other).walk.wait->since <= a.mind(walker).walk.wait->since));
}

/// Whether the task in the first detail leads this one in the way that the second says.
bool leadsAsSaid(const Held& a, const Entry* own) {
    const Entry* ahead = a.entry(a.agent, a.stateAt(0), a.ref(0));

    if (!ahead || ahead == own || !ahead->work || !own->work)
        return false;
    const Fact& why = a.get<Fact>(1);
    const WorkDef& kind = a.rules().works[ahead->work];
    const int lead = a.mind(a.agent).priorities[own->work.index] - a.mind(a.agent).priorities[ahead->work.index];
    if (why.is(say::hasHigherPriority))
        return lead > 0 || kind.risesAfter > 0;
    if (why.is(say::hasWaitedLonger))
        return kind.risesAfter > 0 && a.rules().works[own->work].risesAfter > 0;
    if (why.is(say::isOfEarlierKind))
        return ahead->work < own->work && (lead == 0 || (lead < 0 ? kind : a.rules().works[own->work]).risesAfter > 0);
    const SimView& sim = a.run.view(a.tick);
    const auto merit = [&](const Entry& task) {
        const Search search{.job = task.target.object()};
        return std::pair(kind.rank ? kind.rank->value(Viewpoint(sim, a.agent, search, task.target)) : 0,
                         -distanceSquared(a.world().areaOf(a.agent), a.world().areaOf(task.target)));
    };
    const auto its = merit(*ahead);
    const auto mine = merit(*own);
    return ahead->work == own->work &&
           (why.is(say::ranksHigher) ? its.first > mine.first
            : why.is(say::isNearer)  ? its.first == mine.first && its > mine
                                     : its == mine && ahead->queued.tick <= own->queued.tick);
}

} // namespace

StoreRule Assertion::storeRule(ObjectId id, GoodId good) const {
    return ruleIn(world(), rules(), id, good);
}

bool Assertion::takesMore(ObjectId id, GoodId good) const {
    return world()[id].stock.count(good) < storeRule(id, good).upTo;
}

std::int64_t Assertion::stored(GoodId good) const {
    std::int64_t units = 0;
    for (ObjectId id(0); id.index < world().objects.size(); ++id.index)
        units += rules().types[world()[id].type].countsAsStored() ? world()[id].stock.count(good) : 0;
    return units;
}

AgentId Assertion::owner(ObjectId id) const {
    return world().exists(world()[id].owner) ? world()[id].owner : AgentId();
}

bool Assertion::isLockedAgainst(ObjectId id, AgentId walker) const {
    return barsIn(world(), rules(), id, walker);
}

bool Assertion::canReach(AgentId walker, Ref goal, bool mindsLocks) const {
    const Place place = run.view(tick).placeOf(goal);
    std::set<Pos> closed;
    for (ObjectId id(0); mindsLocks && id.index < world().objects.size(); ++id.index)
        if (isLockedAgainst(id, walker))
            world()[id].area.forEach([&](Pos at) { closed.insert(at); });
    for (std::vector<Pos> open{world()[walker].at}; !open.empty();) {
        const Pos at = open.back();
        open.pop_back();
        if (!world().bounds().contains(at) || world()[at].blocked || !closed.insert(at).second)
            continue;
        if (place.contains(at))
            return true;
        open.insert(open.end(), {at + Pos(1, 0), at + Pos(-1, 0), at + Pos(0, 1), at + Pos(0, -1)});
    }
    return false;
}

bool Assertion::worksAt(AgentId worker, Ref building) const {
    const Entry* running = mind(worker).runningEntry();
    return running && running->isJob && running->target == building;
}

int Assertion::placesAt(ObjectId building) const {
    const WorkId kind = kindOfBuilding(*this, building);
    if (kind && rules().works[kind].crew > 0)
        return rules().works[kind].crew;
    return kind && !rules().types[world()[building].type].recipes.empty() ? 1 : std::numeric_limits<int>::max();
}

bool Assertion::isRuledOut(AgentId seeker, Ref candidate,
                           FunctionRef<bool(const Guard&, const std::string&)> test) const {
    std::vector<const Guard*> guards;
    for (const Node& node : rules().nodes)
        guards.push_back(node.action ? node.action->condition() : nullptr);
    for (const TypeDef& type : rules().types)
        guards.push_back(type.job ? type.job->condition.get() : nullptr);
    for (const WorkDef& kind : rules().works)
        guards.push_back(kind.condition.get());
    const Search search;
    const Viewpoint view(run.view(tick), seeker, search, candidate);
    return std::ranges::any_of(
        guards, [&](const Guard* guard) { return guard && !guard->holds(view) && test(*guard, guard->explain(view)); });
}

Checks taskChecks() {
    return {
        {&say::noTaskAtAll,
         [](Held& a) {
             for (ObjectId id(0); id.index < a.world().objects.size(); ++id.index)
                 if (const WorkId kind = kindOfBuilding(a, id); kind && a.mind(a.who(0)).priorities[kind.index] > 0)
                     return false;
             return true;
         }},
        {&say::noOpenTask,
         [](Held& a) {
             const Mind& mind = a.mind(a.agent = a.who(0));
             return mind.status == Status::Idle && mind.since == a.when(1) &&
                    a.entry(a.agent, a.stateAt(2), a.ref(2)) &&
                    std::ranges::all_of(mind.queue, [&](const Entry& entry) {
                        return !entry.work || !entry.failures.empty() ||
                               (entry.serial == mind.running && !mind.failures.empty());
                    });
         }},
        {&say::notItsWork,
         [](Held& a) {
             return a.mind(a.who(1)).priorities[kindAt(a, 0).index] == 0 &&
                    std::ranges::any_of(a.rules().works[kindAt(a, 0)].at,
                                        [&](TypeId type) { return a.rules().types[type].job->state == a.state; });
         }},
        {&say::noWorkLeft, [](Held& a) { return std::ranges::none_of(a.mind(a.who(0)).priorities, std::identity()); }},
        {&say::staysAtTask,
         [](Held& a) {
             return a.anyAgent([&](AgentId agent) {
                 return std::ranges::count(a.mind(agent).queue, kindAt(a, 0), &Entry::work) > 1;
             });
         }},
        {&say::ownerDoesNot,
         [](Held& a) {
             return a.owner(a.object(0)) == a.who(1) && kindOfBuilding(a, a.object(0)) == kindAt(a, 2) &&
                    a.mind(a.who(1)).priorities[kindAt(a, 2).index] == 0;
         }},
        {&say::taskGoesFirst,
         [](Held& a) {
             a.isLeaf = true;
             return std::ranges::any_of(a.mind(a.agent).queue, [&](const Entry& own) {
                 return own.state == a.state && (!a.target || own.target == a.target) && leadsAsSaid(a, &own);
             });
         }},
        {&say::doesWork,
         [](Held& a) { return a.number(2) > 0 && a.mind(a.who(0)).priorities[kindAt(a, 1).index] == a.number(2); }},
        {&say::neverRises, [](Held& a) { return a.rules().works[kindAt(a, 0)].risesAfter == 0; }},
        {&say::nobodyDoes,
         [](Held& a) {
             a.agent = {};
             return kindOfBuilding(a, a.object(1)) == kindAt(a, 0) && !a.anyAgent([&](AgentId agent) {
                 return a.world()[agent].alive() && a.mind(agent).priorities[kindAt(a, 0).index] > 0;
             });
         }},
        {&say::crewOf,
         [](Held& a) {
             for (ObjectId id(0); id.index < a.world().objects.size(); ++id.index)
                 if (kindOfBuilding(a, id) == kindAt(a, 0) && a.placesAt(id) == a.get<Counted>(1).count)
                     return true;
             return false;
         }},
        {&say::isAtTask, [](Held& a) { return a.worksAt(a.who(0), a.ref(1)); }},
        {&say::prioritySet,
         [](Held& a) {
             const auto is = [&](const State& state, double priority) {
                 return a.who(0).index < state.minds.size() &&
                        state.minds[a.who(0).index].priorities[kindAt(a, 1).index] == priority;
             };
             return a.run.became(a.tick, [&](const State& state) { return is(state, a.number(3)); }) &&
                    a.run.became(a.tick, [&](const State& state) { return !is(state, a.number(2)); });
         }},
        {&say::picksByRank,
         [](Held& a) {
             const Value& node = a.rules()[a.nodes(0, a.stateAt(1)).at(0)].written;
             const std::string& rank = a.get<Verbatim>(2).text;
             return node.has("rank")
                        ? node["rank"].text() == rank
                        : node["for_job"].flag() && std::ranges::any_of(a.rules().types, [&](const TypeDef& type) {
                              return type.job && type.job->rank && type.job->rank->text == rank;
                          });
         }},
        {&say::weighsIt,
         [](Held& a) {
             return std::ranges::any_of(a.nodes(1), [&](NodeId node) { return a.rules()[node].isFind(); });
         }},
    };
}

Checks trafficChecks() {
    return {
        {&say::waitsItsTurn,
         [](Held& a) {
             return isOneWide(a, a.get<Pos>(0)) && waitsAt(a, a.who(1), a.get<Pos>(0)) &&
                    (a.get<Thing>(2).id.empty() || mayHoldUp(a, a.who(2), a.who(1)));
         }},
        {&say::waitInRing,
         [](Held& a) {
             const Things& ring = a.get<Things>(0);
             const auto member = [&](std::size_t index) {
                 return a.run.find(ring[index % ring.size()], a.tick).agent();
             };
             for (std::size_t index = 0; index < ring.size(); ++index)
                 if (!mayHoldUp(a, member(index + 1), member(index)))
                     return false;
             return isOneWide(a, a.get<Pos>(1)) && waitsAt(a, member(0), a.get<Pos>(1));
         }},
        {&say::beganToWait,
         [](Held& a) {
             Held before = a;
             --before.tick;
             return waitsAt(a, a.who(0), a.get<Pos>(1)) && !waitsAt(before, a.who(0), a.get<Pos>(1));
         }},
        {&say::waitsFor,
         [](Held& a) { return a.world()[a.who(0)].at == a.get<Pos>(1) && mayHoldUp(a, a.who(2), a.who(0)); }},
        {&say::standsInWay,
         [](Held& a) {
             const Body& body = a.world()[a.who(0)];
             const Entry* running = a.mind(a.who(0)).runningEntry();
             return body.at == a.get<Pos>(1) && body.next == body.at && isOneWide(a, body.at) && running &&
                    running->state == a.stateAt(2);
         }},
        {&say::oneAtATime,
         [](Held& a) {
             std::int64_t waiting = 0;
             for (AgentId id(0); id.index < a.world().bodies.size(); ++id.index)
                 waiting += waitsAt(a, id, a.get<Pos>(0)) ? 1 : 0;
             return isOneWide(a, a.get<Pos>(0)) && waiting == a.get<Counted>(1).count;
         }},
        {&say::noSqueezing, [](Held& a) { return !a.rules().settings.squeezePast; }},
    };
}

Checks colonyCauseChecks() {
    return {
        {&say::keepsReserve,
         [](Held& a) { return a.number(1) > 0 && a.storeRule(a.object(0), goodAt(a, 2)).keep == a.number(1); }},
        {&say::onlyUpwards,
         [](Held& a) {
             return a.storeRule(a.object(1), goodAt(a, 0)).priority == a.number(2) &&
                    a.storeRule(a.object(3), goodAt(a, 0)).priority == a.number(4) && a.number(2) >= a.number(4);
         }},
        {&say::refusesGood, [](Held& a) { return a.storeRule(a.object(0), goodAt(a, 1)).upTo == 0; }},
        {&say::takesUpTo,
         [](Held& a) {
             return a.storeRule(a.object(0), goodAt(a, 2)).upTo == a.number(1) &&
                    !a.takesMore(a.object(0), goodAt(a, 2));
         }},
        {&say::makesUntil,
         [](Held& a) {
             return static_cast<double>(a.stored(goodAt(a, 1))) >= a.number(2) &&
                    std::ranges::any_of(a.rules().types[a.world().typeOf(a.ref(0))].recipes, [&](const Recipe& recipe) {
                        return recipe.until == a.number(2) && recipe.outputs.count(goodAt(a, 1)) > 0;
                    });
         }},
        {&say::guardRefuses,
         [](Held& a) {
             return a.anyAgent([&](AgentId agent) {
                 return a.isRuledOut(agent, a.ref(0), [&](const Guard&, const std::string& readings) {
                     return readings == a.get<Verbatim>(1).text;
                 });
             });
         }},
        {&say::hasBelongedTo,
         [](Held& a) {
             return objectStayed(a, [&](const World& world) { return world[a.object(0)].owner == a.who(1); });
         }},
        {&say::hasBeenLocked,
         [](Held& a) {
             return objectStayed(a,
                                 [&](const World& world) { return barsIn(world, a.rules(), a.object(0), a.who(1)); });
         }},
        {&say::givenTo,
         [](Held& a) { return objectBecame(a, [&](const Object& it) { return it.owner == a.who(1); }); }},
        {&say::disowned, [](Held& a) { return objectBecame(a, [](const Object& it) { return !it.owner; }); }},
        {&say::wasLocked, [](Held& a) { return objectBecame(a, [](const Object& it) { return it.locked; }); }},
        {&say::wasUnlocked, [](Held& a) { return objectBecame(a, [](const Object& it) { return !it.locked; }); }},
        {&say::barsTheWay,
         [](Held& a) {
             return std::ranges::any_of(a.world().locks, [&](ObjectId id) { return a.world()[id].locked; });
         }},
        {&say::storeChanged,
         [](Held& a) {
             return std::ranges::any_of(a.rules().goods.ids(), [&](GoodId good) {
                 return a.run.became(a.tick, [&](const State& state) {
                     return a.object(0).index < state.world.objects.size() &&
                            ruleIn(state.world, a.rules(), a.object(0), good) == a.storeRule(a.object(0), good);
                 });
             });
         }},
        {&say::spoiled, [](Held& a) { return spoiledIn(a, a.object(1), goodAt(a, 0)); }},
        {&say::allSpoiled,
         [](Held& a) { return spoiledIn(a, a.object(0), {}) && a.world()[a.object(0)].stock.empty(); }},
        {&say::finishedSite,
         [](Held& a) {
             const Object& site = a.world()[a.object(1)];
             const Recipe* recipe = a.rules().types[site.type].firstRecipe();
             return site.removed && a.run.at(a.tick - 1).world.exists(a.ref(1)) && recipe &&
                    recipe->becomesTile == a.world()[site.area.min].terrain &&
                    (!a.who(0) || !a.run.heard(EventKind::Progress, a.tick, a.tick, a.who(0)).empty());
         }},
        {&say::shutItselfIn,
         [](Held& a) { return !a.run.heard(EventKind::Progress, a.tick, a.tick, a.who(0)).empty(); }},
    };
}

} // namespace reeve::test
