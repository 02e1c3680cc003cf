// What is said of a failed search or step, checked by looking at every object.

#include "core/scenario/guard.h"
#include "core/wording/causes.h"
#include "core/wording/colony.h"
#include "core/wording/obstacles.h"
#include "tests/audit/assertion.h"

namespace reeve::test {
namespace {

using A = Assertion;

/// What a phrase such as "both trees within 8 tiles of camp" can refer to.
struct Candidates {
    std::vector<Ref> pool;
    std::int64_t count = 1;
    /// Whether the phrase says that there are just so many.
    bool isAll = false;
};

bool isWithin(const A& a, const Fact& radius, Ref thing) {
    const A within = a.about(radius);
    return !radius || withinRadius(a.world().areaOf(within.ref(1)), a.world().areaOf(thing),
                                   static_cast<int>(within.get<Counted>(0).count));
}

std::vector<Ref> thingsCalled(const World& world, const Rules& rules, std::string noun) {
    noun = noun.starts_with("other_") ? noun.substr(6) : noun;
    const std::vector<TypeId> types = rules.typesNamed(noun);
    std::vector<Ref> found;
    const auto consider = [&](Ref ref) {
        if (world.exists(ref) && (types.empty() || std::ranges::count(types, world.typeOf(ref)) > 0))
            found.push_back(ref);
    };
    for (std::size_t index = 0; index < world.objects.size(); ++index)
        consider(ObjectId(index));
    for (std::size_t index = 0; index < world.bodies.size(); ++index)
        consider(AgentId(index));
    return found;
}

Candidates candidatesAt(const A& a, std::size_t index) {
    const Fact& phrase = a.get<Fact>(index);
    if (phrase.is(say::thing))
        return {{a.ref(index)}};
    const A it = a.about(phrase);
    const bool isNamed = phrase.is(say::namedOnly) || phrase.is(say::namedOnlyAside);
    const bool isCounted = !isNamed && !phrase.is(say::theOnly) && !phrase.is(say::both);
    const std::string noun = isCounted ? it.get<Counted>(0).noun : it.name(isNamed ? 1 : 0);
    const A qualities = a.about(it.get<Fact>(isNamed ? 2 : 1));
    Candidates found{thingsCalled(a.world(), a.rules(), noun), isCounted              ? it.get<Counted>(0).count
                                                               : phrase.is(say::both) ? 2
                                                                                      : 1};
    std::erase_if(found.pool, [&](Ref each) { return !isWithin(a, qualities.get<Fact>(3), each); });
    found.isAll = !noun.starts_with("other_") && !a.rules().typesNamed(noun).empty() &&
                  std::ranges::none_of(std::array{0, 1, 2, 4, 5, 6},
                                       [&](int each) { return static_cast<bool>(qualities.get<Fact>(each)); });
    if (isNamed && (!found.isAll || found.pool.size() == 1))
        found.pool = {it.ref(0)};
    return found;
}

/// A clause that was recorded must match a failure of that time.
bool failedSo(const A& a, ReasonId why, std::int64_t count = 0) {
    if (count <= 1 &&
        std::ranges::count(a.run.heard(EventKind::Queued, a.from, a.tick, a.agent), why, &Event::reason) > 0)
        return true;
    return std::ranges::any_of(
        a.run.heard(EventKind::Failed, a.from, a.tick, a.agent),
        [&](const Witness::Heard& event) { return event.reason == why && (count <= 1 || event.refused == count); });
}

/// Whether as many candidates as the phrase says are refused in this way, for some agent.
bool areRefused(A& a, std::size_t index, ReasonId why, FunctionRef<bool(AgentId, Ref)> refused) {
    a.isLeaf = true;
    const Candidates candidates = candidatesAt(a, index);
    if (a.tense == A::Tense::Recorded)
        return failedSo(a, why, candidates.count);
    return (!candidates.isAll || std::ssize(candidates.pool) == candidates.count) && a.anyAgent([&](AgentId agent) {
        return std::ranges::count_if(candidates.pool, [&](Ref each) { return refused(agent, each); }) >=
               candidates.count;
    });
}

bool areRefusedObjects(A& a, std::size_t index, ReasonId why,
                       FunctionRef<bool(const Object&, const TypeDef&)> refused) {
    return areRefused(a, index, why, [&](AgentId, Ref each) {
        return each.object() && refused(a.world()[each.object()], a.rules().types[a.world().typeOf(each)]);
    });
}

bool isCutOff(const A& a, AgentId agent, Ref goal, Passage passage) {
    const SimView& sim = a.run.view(a.tick);
    return !sim.navigator().connected(sim.body(agent).at, sim.placeOf(goal), passage);
}

bool lacks(const Object& object, const Recipe::Input& input) {
    return object.stock.count(input.goods) < input.count;
}

/// Whether each recipe that is wanted lacks an input, and one of them lacks one of `goods`, if any are given.
bool lacksInputs(const A& a, const Object& object, const GoodSet& goods) {
    bool isNamed = false;
    for (const Recipe& recipe : a.rules().types[object.type].recipes) {
        if (recipe.until > 0 && a.stored(recipe.counted) >= recipe.until)
            continue;
        bool isShort = false;
        for (const Recipe::Input& input : recipe.inputs) {
            isShort = isShort || lacks(object, input);
            isNamed = isNamed || (lacks(object, input) && (goods.none() || (goods & input.goods).any()));
        }
        if (!isShort)
            return false;
    }
    return isNamed;
}

bool areHolders(const A& a, std::size_t index, const Object& object) {
    return std::ranges::all_of(a.get<Things>(index), [&](const Thing& holder) {
        return std::ranges::count(object.claims, a.run.find(holder, a.tick).agent(), &reeve::Claim::agent) > 0;
    });
}

/// For "there is no …": at that tick, or at every tick so far.
bool isNone(A& a, ReasonId why, FunctionRef<bool(const World&)> none) {
    a.isLeaf = true;
    if (a.tense == A::Tense::Recorded)
        return failedSo(a, why);
    return a.throughout(a.tense == A::Tense::Always ? -1 : a.tick,
                        [&](const State& state) { return none(state.world); });
}

std::int64_t offering(const A& a, const World& world, const GoodSet& goods) {
    return std::ranges::count_if(thingsCalled(world, a.rules(), ""),
                                 [&](Ref each) { return (a.rules().types[world.typeOf(each)].offers & goods).any(); });
}

template <const ReasonId& Why>
bool isFailure(A& a) {
    a.isLeaf = true;
    a.from = a.tense == A::Tense::Recorded ? a.from : 0;
    return failedSo(a, Why);
}

} // namespace

Checks searchChecks() {
    return {
        {&say::atLastTry,
         [](A& a) {
             a.tense = A::Tense::Recorded;
             a.from = a.tick = a.when(1);
             return true;
         }},
        {&say::allAlong,
         [](A& a) {
             a.tense = A::Tense::Always;
             return true;
         }},
        {&say::noneOnMap,
         [](A& a) {
             const RuleNames& nouns = a.get<RuleNames>(0);
             return isNone(a, reason::noneExist, [&](const World& world) {
                 return std::ranges::all_of(nouns, [&](const RuleName& noun) {
                     const bool isOther = nouns.front().name.starts_with("other_");
                     const std::vector<Ref> all = thingsCalled(world, a.rules(), noun.name);
                     return all.size() <= (isOther ? 1U : 0U) || noun.name == "target" || noun.name == "source";
                 });
             });
         }},
        {&say::nothingOffers,
         [](A& a) {
             return isNone(a, reason::noneExist,
                           [&](const World& world) { return offering(a, world, a.goods(0)) == 0; });
         }},
        {&say::nothingElseOffers,
         [](A& a) {
             return isNone(a, reason::noneExist,
                           [&](const World& world) { return offering(a, world, a.goods(0)) <= 1; });
         }},
        {&say::gone,
         [](A& a) {
             a.isLeaf = true;
             return !a.run.at(a.tick).world.exists(a.ref(0));
         }},
        {&say::notWithin,
         [](A& a) {
             return isNone(a, reason::outOfRadius,
                           [&](const World&) { return !isWithin(a, a.get<Fact>(1), a.ref(0)); });
         }},
        {&say::noneWithin,
         [](A& a) {
             return isNone(a, reason::outOfRadius, [&](const World& world) {
                 const auto nearby = std::ranges::count_if(thingsCalled(world, a.rules(), a.name(0)),
                                                           [&](Ref each) { return isWithin(a, a.get<Fact>(1), each); });
                 return nearby <= (a.name(0).starts_with("other_") ? 1 : 0) || a.name(0).ends_with("source") ||
                        a.name(0).ends_with("target");
             });
         }},
        {&say::nearestIs,
         [](A& a) {
             const A none = a.about(a.get<Fact>(0));
             const Rect centre = a.world().areaOf(a.about(none.get<Fact>(1)).ref(1));
             const auto tiles = static_cast<int>(a.get<Counted>(1).count);
             return std::ranges::any_of(thingsCalled(a.world(), a.rules(), none.name(0)), [&](Ref each) {
                 return withinRadius(centre, a.world().areaOf(each), tiles) &&
                        !withinRadius(centre, a.world().areaOf(each), tiles - 1);
             });
         }},
        {&say::outOfSight,
         [](A& a) {
             return areRefused(a, 0, reason::outOfSight, [&](AgentId agent, Ref each) {
                 return !a.world().inSight(a.world()[agent].at, a.world().areaOf(each).min);
             });
         }},
        {&say::nothingToFetch,
         [](A& a) {
             // Which types it may fetch from is not said, so this holds it to a search that finds none.
             return isNone(a, reason::depleted, [&](const World& world) {
                 return std::ranges::any_of(thingsCalled(world, a.rules(), ""), [&](Ref each) {
                     return each.object() && world[each.object()].stock.count(
                                                 a.goods(0) & a.rules().types[world.typeOf(each)].offers) == 0;
                 });
             });
         }},
        {&say::usedUp,
         [](A& a) {
             return areRefusedObjects(a, 0, reason::depleted,
                                      [](const Object& object, const TypeDef&) { return object.stock.empty(); });
         }},
        {&say::outOf,
         [](A& a) {
             return areRefusedObjects(a, 0, reason::depleted, [&](const Object& object, const TypeDef&) {
                 return object.stock.count(a.goods(1)) == 0;
             });
         }},
        {&say::full,
         [](A& a) {
             return areRefusedObjects(a, 0, reason::destinationFull, [&](const Object& object, const TypeDef&) {
                 return object.room() == 0 && a.isStock(1, object.stock);
             });
         }},
        {&say::noRoomToWork,
         [](A& a) {
             return areRefusedObjects(a, 0, reason::destinationFull, [&](const Object& object, const TypeDef& type) {
                 const auto overflows = [&](const Recipe& recipe) { return recipe.outputs.total() > object.room(); };
                 return std::ranges::any_of(type.recipes, overflows) && a.isStock(1, object.stock) &&
                        object.capacity == a.number(2);
             });
         }},
    };
}

Checks ruleRefusalChecks() {
    return {
        {&say::keptFrom,
         [](A& a) {
             const ObjectId job = a.object(0);
             return areRefused(a, 1, reason::keptBack, [&](AgentId, Ref each) {
                 return each.object() && std::ranges::any_of(a.world()[each.object()].stock, [&](GoodCount held) {
                            const StoreRule rule = a.storeRule(each.object(), held.good);
                            return held.count <= rule.keep || !a.takesMore(job, held.good) ||
                                   (rule.priority > 0 && rule.priority >= a.storeRule(job, held.good).priority);
                        });
             });
         }},
        {&say::enoughMade,
         [](A& a) {
             const auto isMet = [&](const Recipe& each) {
                 return each.until > 0 && a.stored(each.counted) >= each.until;
             };
             const auto isCounted = [&](const Fact& count) {
                 const A it = a.about(count);
                 return static_cast<double>(a.stored(a.rules().goods.find(it.name(1)))) == it.number(0) &&
                        it.number(0) >= it.number(2);
             };
             return std::ranges::all_of(a.get<Facts>(1), isCounted) &&
                    areRefusedObjects(a, 0, reason::orderMet, [&](const Object&, const TypeDef& type) {
                        return !type.recipes.empty() && std::ranges::all_of(type.recipes, isMet);
                    });
         }},
        {&say::notTaking,
         [](A& a) {
             return areRefused(a, 0, reason::notAccepted, [&](AgentId, Ref each) {
                 const TypeDef& type = a.rules().types[a.world().typeOf(each)];
                 const GoodSet goods = !a.get<Fact>(1).is(say::moreGoods) ? a.goods(1)
                                       : !type.recipes.empty()            ? type.inputs()
                                       : type.job                         ? a.rules()[type.job->goods]
                                                                          : a.rules()[allGoods];
                 return each.object() && std::ranges::none_of(a.rules().goods.ids(), [&](GoodId good) {
                            return goods[good.index] && a.takesMore(each.object(), good);
                        });
             });
         }},
        {&say::ruledOut,
         [](A& a) {
             return areRefused(a, 0, reason::ruledOut, [&](AgentId agent, Ref each) {
                 return a.isRuledOut(agent, each, [&](const Guard& guard, const std::string&) {
                     return guard.text == a.get<Verbatim>(1).text;
                 });
             });
         }},
        {&say::ownedBy,
         [](A& a) {
             return areRefused(a, 0, reason::owned, [&](AgentId agent, Ref each) {
                 const AgentId owner = each.object() ? a.owner(each.object()) : AgentId();
                 return owner && owner != agent && (a.get<Fact>(1).is(say::others) || a.who(1) == owner);
             });
         }},
        {&say::everyWayLocked,
         [](A& a) {
             return areRefused(a, 0, reason::locked, [&](AgentId agent, Ref each) {
                 return a.canReach(agent, each, false) && !a.canReach(agent, each, true);
             });
         }},
        {&say::taskTaken,
         [](A& a) {
             return areRefused(a, 0, reason::taskTaken, [&](AgentId agent, Ref each) {
                 int others = 0;
                 for (AgentId id(0); id.index < a.world().bodies.size(); ++id.index)
                     others += id != agent && a.worksAt(id, each) ? 1 : 0;
                 return others >= a.placesAt(each.object()) &&
                        std::ranges::all_of(a.get<Things>(1), [&](const Thing& worker) {
                            return a.worksAt(a.run.find(worker, a.tick).agent(), each);
                        });
             });
         }},
        {&say::hadNoneInHand,
         [](A& a) {
             a.isLeaf = true;
             return std::ranges::any_of(a.run.heard(EventKind::Failed, 0, a.tick, a.who(0)), [&](const Event& event) {
                 const Body& body = a.run.at(event.tick).world[event.agent];
                 const auto isSought = [&](GoodId good) { return good && a.goods(1)[good.index]; };
                 return event.reason == reason::depleted && !isSought(body.load.good) && !isSought(body.tool);
             });
         }},
    };
}

bool isLoad(A& a) {
    const GoodCount load = a.world()[a.who(0)].load;
    Goods carried;
    carried.add(load.good, load.count);
    return a.isStock(1, carried);
}

Checks failureChecks() {
    return {
        {&say::shortOf,
         [](A& a) {
             return areRefusedObjects(a, 0, reason::missingInputs, [&](const Object& object, const TypeDef&) {
                 return lacksInputs(a, object, a.goods(1));
             });
         }},
        {&say::noWayTo,
         [](A& a) {
             return areRefused(a, 0, reason::unreachable,
                               [&](AgentId agent, Ref each) { return isCutOff(a, agent, each, Passage::Any); });
         }},
        {&say::everyWayUnsafe,
         [](A& a) {
             return areRefused(a, 0, reason::unsafe, [&](AgentId agent, Ref each) {
                 return isCutOff(a, agent, each, Passage::Safe) && !isCutOff(a, agent, each, Passage::Any);
             });
         }},
        {&say::taken,
         [](A& a) {
             return areRefusedObjects(a, 0, reason::occupied, [&](const Object& object, const TypeDef& type) {
                 return std::ranges::count(object.claims, true, &reeve::Claim::seat) >= type.users &&
                        areHolders(a, 1, object);
             });
         }},
        {&say::allReserved,
         [](A& a) {
             return areRefusedObjects(a, 1, reason::reserved, [&](const Object& object, const TypeDef&) {
                 return !object.claims.empty() && areHolders(a, 2, object);
             });
         }},
        {&say::noWayOut, isFailure<reason::unreachable>},
        {&say::noTarget, isFailure<reason::targetLost>},
        {&say::notBeside, isFailure<reason::targetLost>},
        {&say::noAgent, [](A& a) { return !a.ref(0).agent() && isFailure<reason::targetLost>(a); }},
        {&say::hasMoved,
         [](A& a) {
             const Ref it = a.ref(0);
             const Pos at = a.world().areaOf(it).min;
             return !a.throughout(-1, [&](const State& state) {
                 return (it.agent() ? it.agent().index >= state.world.bodies.size()
                                    : it.object().index >= state.world.objects.size()) ||
                        state.world.areaOf(it).min == at;
             }) || !a.run.heard(EventKind::Order, 0, a.tick).empty();
         }},
        {&say::hasBecome,
         [](A& a) {
             return !a.throughout(0, [&](const State& state) {
                 return a.object(0).index >= state.world.objects.size() ||
                        a.rules().types[state.world[a.object(0)].type].name != a.name(1);
             });
         }},
        {&say::beganTooFar,
         [](A& a) {
             const std::vector<NodeId> nodes = a.about(a.get<Fact>(0)).nodes(0);
             return isFailure<reason::outOfRange>(a) && std::ranges::any_of(nodes, [&](NodeId node) {
                        return !a.rules()[node].written.has("give_up_after");
                    });
         }},
        {&say::walkTooLong,
         [](A& a) {
             return std::ranges::any_of(a.run.heard(EventKind::Failed, 0, a.tick, a.agent), [&](const Event& event) {
                 return event.reason == reason::outOfRange && a.rules()[event.node].written.has("give_up_after");
             });
         }},
        {&say::carriesOther,
         [](A& a) {
             a.isLeaf = true;
             const auto holdsOther = [&](Ref each) {
                 return each.object() && std::ranges::any_of(a.world()[each.object()].stock, [&](GoodCount held) {
                            return a.goods(2).none() ? held.good != a.world()[a.who(0)].load.good
                                                     : a.goods(2)[held.good.index];
                        });
             };
             return isLoad(a) && !a.goods(2)[a.world()[a.who(0)].load.good.index] &&
                    std::ranges::any_of(thingsCalled(a.world(), a.rules(), ""), holdsOther);
         }},
        {&say::handsFull, [](A& a) { return isLoad(a) && isFailure<reason::handsFull>(a); }},
        {&say::needsNothing,
         [](A& a) {
             return isNone(a, reason::nothingNeeded,
                           [&](const World& world) { return !lacksInputs(a, world[a.object(0)], {}); });
         }},
        {&say::noRoute, isFailure<reason::noRoute>},
        {&say::noRecipe, isFailure<reason::noRecipe>},
        {&say::edgeGaveUp, isFailure<reason::gaveUp>},
        {&say::holdsUntagged,
         [](A& a) {
             const Goods& stock = a.world()[a.object(0)].stock;
             return a.isStock(1, stock) && stock.count(a.goods(2)) == 0;
         }},
        {&say::holdsOther,
         [](A& a) {
             const Goods& stock = a.world()[a.object(0)].stock;
             return a.isStock(1, stock) && stock.count(a.goods(2)) == 0;
         }},
        {&say::holdsUnoffered,
         [](A& a) {
             const Object& object = a.world()[a.object(0)];
             const TypeDef& type = a.rules().types[object.type];
             return type.name == a.name(3) &&
                    (a.goods(2).none() || (object.stock.count(a.goods(2)) == a.number(1) &&
                                           object.stock.count(a.goods(2) & type.offers) == 0));
         }},
        {&say::holdsButOtherType,
         [](A& a) {
             const Object& object = a.world()[a.object(0)];
             return (a.goods(2).none() || object.stock.count(a.goods(2)) == a.number(1)) &&
                    std::ranges::none_of(a.get<RuleNames>(4), [&](const RuleName& noun) {
                        return std::ranges::count(a.rules().typesNamed(noun.name), object.type) > 0;
                    });
         }},
    };
}

} // namespace reeve::test
