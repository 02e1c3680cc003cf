// What is said to have happened, checked against the states before and after.

#include "core/wording/causes.h"
#include "core/wording/rule_causes.h"
#include "tests/audit/assertion.h"

namespace reeve::test {
namespace {

using Told = Assertion;

bool has(const World& world, Ref ref) {
    return ref.agent() ? ref.agent().index < world.bodies.size() : ref.object().index < world.objects.size();
}

/// Whether something became true of the thing in a detail.
bool became(const Told& a, std::size_t index, FunctionRef<bool(const World&, Ref)> holds) {
    const Ref it = a.ref(index);
    return a.run.became(a.tick, [&](const State& state) { return has(state.world, it) && holds(state.world, it); });
}

bool mindBecame(const Told& a, FunctionRef<bool(const Mind&)> holds) {
    const AgentId agent = a.who(0);
    return a.run.became(a.tick, [&](const State& state) {
        return agent.index < state.minds.size() && holds(state.minds[agent.index]);
    });
}

template <Terrain Kind, std::size_t Index = 0>
bool painted(Told& a) {
    return a.run.became(a.tick, [&](const State& state) { return state.world[a.get<Pos>(Index)].terrain == Kind; });
}

bool appeared(Told& a) {
    return became(a, 0, [](const World&, Ref) { return true; });
}

bool limitBecame(const Told& a, double value) {
    return became(a, 0, [&](const World& world, Ref it) {
        return (a.name(1) == "radius" ? world[it.object()].radius : world[it.object()].capacity) == value;
    });
}

/// Whether the agent or recipe in a detail changed an object's stock in this tick.
bool changedStock(const Told& a, std::size_t who, ObjectId object, const GoodSet& goods, double sign) {
    return std::ranges::any_of(a.run.heard(EventKind::Stock, a.tick, a.tick, a.who(who)), [&](const Event& event) {
        return event.subject == object && (goods.none() || goods[event.good.index]) && event.units * sign >= 0;
    });
}

bool hasJobAt(const Mind& mind, Ref building) {
    return std::ranges::any_of(mind.queue, [&](const Entry& entry) { return entry.isJob && entry.target == building; });
}

bool lostJob(Told& a) {
    return mindBecame(a, [&](const Mind& mind) { return !hasJobAt(mind, a.ref(1)); });
}

bool nobodyWorksAt(const Told& a, Ref building, Tick first) {
    return a.throughout(first, [&](const State& state) {
        return std::ranges::none_of(state.minds, [&](const Mind& mind) { return hasJobAt(mind, building); });
    });
}

bool wasQueued(const Told& a, std::size_t task) {
    return std::ranges::count(a.run.heard(EventKind::Queued, a.tick, a.tick, a.who(0)), a.stateAt(task),
                              &Event::state) > 0;
}

bool claimed(Told& a, std::size_t object) {
    a.isLeaf = true;
    return std::ranges::count(a.run.heard(EventKind::Claim, a.tick, a.tick, a.who(0)), a.ref(object), &Event::subject) >
           0;
}

bool alwaysOf(const Told& a, std::size_t index, FunctionRef<bool(const World&, Ref)> holds) {
    const Ref it = a.ref(index);
    return a.throughout(0, [&](const State& state) { return !has(state.world, it) || holds(state.world, it); });
}

bool alwaysInMind(const Told& a, FunctionRef<bool(const Mind&)> holds) {
    const AgentId agent = a.who(0);
    return a.throughout(
        0, [&](const State& state) { return agent.index >= state.minds.size() || holds(state.minds[agent.index]); });
}

bool isOffDuty(const Told& a, Tick tick) {
    const std::vector<Mind>& minds = a.run.at(tick).minds;
    return a.who(0).index >= minds.size() ||
           (minds[a.who(0).index].schedule &&
            (a.rules().schedules[minds[a.who(0).index].schedule].allowedAt(a.run.scenario().clock.timeOfDay(tick)) &
             setOf(a.rules().categories.find(a.name(1)))) == 0);
}

bool neverOnDuty(Told& a) {
    for (Tick tick = 0; tick < a.tick; tick += ticksPerMinute)
        if (!isOffDuty(a, tick))
            return false;
    return isOffDuty(a, a.tick);
}

double levelAt(const Told& a, Tick tick, Tick stateTick) {
    const World& world = a.run.at(stateTick).world;
    return has(world, a.ref(0))
               ? pointsOf(world.gaugeOf(a.who(0), a.rules().needs.find(a.name(1)), a.rules())->at(tick))
               : 100;
}

} // namespace

Checks changeChecks() {
    return {
        {&say::at,
         [](Told& a) {
             const bool isPast = a.when(0) <= a.tick + 1;
             a.tick = a.when(0);
             a.tense = Told::Tense::Event;
             return isPast;
         }},
        {&say::fromTheStart,
         [](Told& a) {
             a.tense = Told::Tense::Always;
             return true;
         }},
        {&say::flooded, painted<Terrain::Water>},
        {&say::manyFlooded, painted<Terrain::Water, 1>},
        {&say::wallBuilt, painted<Terrain::Wall>},
        {&say::longWallBuilt, painted<Terrain::Wall, 1>},
        {&say::doorPut, painted<Terrain::Door>},
        {&say::airLetOut,
         [](Told& a) {
             return a.run.became(a.tick, [&](const State& state) { return state.world[a.get<Pos>(0)].airless; });
         }},
        {&say::arrived, appeared},
        {&say::placed,
         [](Told& a) {
             return became(a, 0, [&](const World& world, Ref it) { return world.areaOf(it).min == a.get<Pos>(2); });
         }},
        {&say::onePlaced,
         [](Told& a) {
             return a.run.became(a.tick, [&](const State& state) {
                 return state.world[a.get<Pos>(1)].object == a.world()[a.get<Pos>(1)].object;
             });
         }},
        {&say::removed,
         [](Told& a) {
             return became(a, 0, [](const World& world, Ref it) {
                 return it.agent() ? world[it.agent()].removed : !world.exists(it);
             });
         }},
        {&say::died, [](Told& a) { return !a.run.heard(EventKind::Death, a.tick, a.tick, a.who(0)).empty(); }},
        {&say::moved,
         [](Told& a) {
             return became(a, 0, [&](const World& world, Ref it) { return world.areaOf(it).min == a.get<Pos>(2); });
         }},
        {&say::became,
         [](Told& a) {
             return became(
                 a, 0, [&](const World& world, Ref it) { return a.rules().types[world.typeOf(it)].name == a.name(1); });
         }},
        {&say::finishedFirst,
         [](Told& a) {
             return became(a, 1,
                           [&](const World& world, Ref it) {
                               return a.rules().types[world.typeOf(it)].name == a.name(2);
                           }) &&
                    !a.run.heard(EventKind::Progress, a.tick, a.tick, a.who(0)).empty();
         }},
        {&say::grewBack,
         [](Told& a) {
             return became(a, 0, [](const World& world, Ref it) { return !world[it.object()].stock.empty(); });
         }},
        {&say::limited, [](Told& a) { return limitBecame(a, a.number(2)); }},
        {&say::limitChanged, [](Told& a) { return limitBecame(a, a.number(3)); }},
        {&say::stockSet,
         [](Told& a) {
             return became(a, 1, [&](const World& world, Ref it) {
                 return world[it.object()].stock.count(a.goods(0)) == a.number(3);
             });
         }},
        {&say::onTheSchedule,
         [](Told& a) {
             return mindBecame(a, [&](const Mind& mind) {
                 return a.rules().schedules.nameOf(mind.schedule) == a.get<Verbatim>(1).text;
             });
         }},
        {&say::needSet,
         [](Told& a) {
             return !a.run.heard(EventKind::Order, a.tick, a.tick, a.who(0)).empty() && a.number(3) < a.number(2);
         }},
        {&say::needFell,
         [](Told& a) {
             return levelAt(a, a.tick, a.tick) <= a.number(2) &&
                    !a.run.heard(EventKind::Low, a.tick, a.tick, a.who(0)).empty();
         }},
        {&say::reachedZero,
         [](Told& a) {
             return (levelAt(a, a.tick, a.tick - 1) == 0 && levelAt(a, a.tick - 1, a.tick - 1) < 1) ||
                    !a.run.heard(EventKind::Accident, a.tick, a.tick, a.who(0)).empty();
         }},
        {&say::wasAtZero, [](Told& a) { return a.tense == Told::Tense::Always || levelAt(a, a.tick, a.tick) == 0; }},
        {&say::healthZeroed, [](Told& a) { return a.world()[a.who(0)].health.at(a.tick) == 0; }},
        {&say::lastBlow,
         [](Told& a) {
             return !a.run.heard(EventKind::Gauge, a.tick, a.tick).empty() &&
                    (a.who(0) == a.agent || !a.run.heard(EventKind::Hit, a.tick, a.tick, a.who(0)).empty() || !a.agent);
         }},
    };
}

Checks deedChecks() {
    return {
        {&say::emptied,
         [](Told& a) { return changedStock(a, 0, a.object(1), {}, -1) && a.world()[a.object(1)].removed; }},
        {&say::tookLast,
         [](Told& a) {
             const Object& source = a.world()[a.object(2)];
             return changedStock(a, 0, a.object(2), a.goods(1), -1) &&
                    (source.stock.count(a.goods(1)) == 0 || changedStock(a, 2, a.object(2), a.goods(1), 1));
         }},
        {&say::leftShort, [](Told& a) { return changedStock(a, 0, a.object(1), a.goods(2), -1); }},
        {&say::filledItself, [](Told& a) { return a.world()[a.object(0)].room() == 0; }},
        {&say::roundLeft, [](Told& a) { return a.isStock(1, a.world()[a.object(0)].stock); }},
        {&say::usedOwnInput,
         [](Told& a) {
             return a.rules().types[a.world()[a.object(0)].type].inputs().test(a.rules().goods.find(a.name(1)).index);
         }},
        {&say::filled, [](Told& a) { return changedStock(a, 0, a.object(1), {}, 1); }},
        {&say::filledToCapacity,
         [](Told& a) {
             return changedStock(a, 0, a.object(1), {}, 1) && a.world()[a.object(1)].stock.total() >= a.number(2);
         }},
        {&say::changedStock,
         [](Told& a) { return changedStock(a, 0, a.object(1), {}, 0) && a.isStock(2, a.world()[a.object(1)].stock); }},
        {&say::seatTaken, [](Told& a) { return claimed(a, 1); }},
        {&say::goodsReserved, [](Told& a) { return claimed(a, 2); }},
        {&say::assigned,
         [](Told& a) {
             return hasJobAt(a.mind(a.who(0)), a.ref(1)) &&
                    !a.run.heard(EventKind::Order, a.tick, a.tick, a.who(0)).empty();
         }},
        {&say::needCalled, [](Told& a) { return wasQueued(a, 2); }},
        {&say::givenTask, [](Told& a) { return wasQueued(a, 1); }},
        {&say::takenOffJob, lostJob},
        {&say::workerDied, [](Told& a) { return lostJob(a) && a.world()[a.who(0)].dead; }},
        {&say::workerRemoved, [](Told& a) { return lostJob(a) && a.world()[a.who(0)].removed; }},
        {&say::hoursEnded,
         [](Told& a) {
             const Schedule& hours = a.rules().schedules[a.mind(a.who(0)).schedule];
             const CategorySet category = setOf(a.rules().categories.find(a.name(1)));
             const Clock& clock = a.run.scenario().clock;
             return a.mind(a.who(0)).schedule && (hours.allowedAt(clock.timeOfDay(a.tick - 1)) &
                                                  ~hours.allowedAt(clock.timeOfDay(a.tick)) & category) != 0;
         }},
        {&say::beganStep,
         [](Told& a) {
             return std::ranges::any_of(a.run.heard(EventKind::Enter, a.tick, a.tick, a.who(0)),
                                        [&](const Event& event) { return a.rules()[event.node].name == a.name(1); });
         }},
        {&say::stepFailedThen,
         [](Told& a) {
             a.agent = a.who(0);
             a.from = a.tick;
             a.tense = Told::Tense::Recorded;
             return a.name(1).empty() || !a.run.heard(EventKind::Failed, a.tick, a.tick, a.agent).empty();
         }},
        {&say::wouldFail, [](Told& a) { return static_cast<bool>(a.agent = a.who(0)); }},
        {&say::threatIsAt, [](Told& a) { return a.world()[a.who(0)].at == a.get<Pos>(1); }},
        {&say::threatPassed,
         [](Told& a) {
             return !a.throughout(0, [&](const State& state) { return !state.world[a.get<Pos>(0)].dangerous(); }) ||
                    !a.run.heard(EventKind::Tile, 0, a.tick).empty();
         }},
    };
}

Checks setupChecks() {
    return {
        {&say::hasStoodAt,
         [](Told& a) {
             return alwaysOf(a, 0, [&](const World& world, Ref it) { return world.areaOf(it).min == a.get<Pos>(1); });
         }},
        {&say::neverHeld,
         [](Told& a) {
             return alwaysOf(
                 a, 0, [&](const World& world, Ref it) { return world[it.object()].stock.count(a.goods(1)) == 0; });
         }},
        {&say::alwaysTooLittle,
         [](Told& a) {
             return alwaysOf(a, 0, [&](const World& world, Ref it) {
                 return std::ranges::any_of(a.rules().types[world.typeOf(it)].recipes, [&](const Recipe& recipe) {
                     return std::ranges::any_of(recipe.inputs, [&](const Recipe::Input& input) {
                         return world[it.object()].stock.count(input.goods) < input.count;
                     });
                 });
             });
         }},
        {&say::alwaysHeld,
         [](Told& a) {
             return alwaysOf(a, 0, [&](const World& world, Ref it) { return a.isStock(1, world[it.object()].stock); });
         }},
        {&say::alwaysOutside,
         [](Told& a) {
             return alwaysOf(a, 2, [&](const World& world, Ref centre) {
                 const int radius = world[centre.object()].radius;
                 return a.where.find("/nodes/") != std::string::npos ||
                        !withinRadius(world.areaOf(centre), Rect::at(a.get<Pos>(1)), radius);
             });
         }},
        {&say::stoodBetween,
         [](Told& a) {
             a.isLeaf = true;
             const SimView& sim = a.run.view(a.tick);
             const Fact& blocker = a.get<Fact>(0);
             const bool isTerrain = blocker.is(say::wallAt) || blocker.is(say::waterAt);
             return !sim.navigator().connected(sim.body(a.who(1)).at, sim.placeOf(a.ref(2)), Passage::Any) &&
                    (!isTerrain || a.throughout(0, [&](const State& state) {
                        return state.world[a.about(blocker).get<Pos>(0)].blocked;
                    }));
         }},
        {&say::neverAssigned, [](Told& a) { return nobodyWorksAt(a, a.ref(0), 0); }},
        {&say::hasNoWorker, [](Told& a) { return nobodyWorksAt(a, a.ref(0), a.tick); }},
        {&say::nobodyWorksThere,
         [](Told& a) {
             const Fact& role = a.get<Fact>(0);
             return nobodyWorksAt(a, a.about(role).ref(role.is(say::comesFrom) ? 1 : 0), a.tick);
         }},
        {&say::neverHadJob,
         [](Told& a) {
             return alwaysInMind(a, [](const Mind& mind) { return std::ranges::none_of(mind.queue, &Entry::isJob); });
         }},
        {&say::outsideHours, neverOnDuty},
        {&say::outsideHoursNow, [](Told& a) { return isOffDuty(a, a.tick); }},
        {&say::neverAllowed, neverOnDuty},
        {&say::alwaysLow, [](Told& a) { return alwaysInMind(a, [](const Mind& mind) { return mind.lowNeeds != 0; }); }},
    };
}

} // namespace reeve::test
