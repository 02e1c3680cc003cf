// What is said of an agent's status, its queue and its death.

#include "core/behavior/viewpoint.h"
#include "core/scenario/guard.h"
#include "core/wording/causes.h"
#include "core/wording/obstacles.h"
#include "tests/audit/assertion.h"

namespace reeve::test {
namespace {

using Said = Assertion;

/// Also makes the facts inside be about that agent.
bool hasBeen(Said& a, Status status, Tick since) {
    const AgentId agent = a.agent = a.who(0);
    return a.throughout(since, [&](const State& state) { return state.minds[agent.index].status == status; }) &&
           a.mind(agent).since == since;
}

bool isRunning(const Said& a, AgentId agent, StateId state) {
    const Entry* running = a.mind(agent).runningEntry();
    return running && running->state == state;
}

bool hasPause(const Rules& rules, StateId state) {
    return std::ranges::any_of(rules.states[state].nodes, [&](NodeId id) {
        return rules[id].written.has("pause") || (rules[id].nested && hasPause(rules, rules[id].nested));
    });
}

/// How the priority of the task in a detail compares with that of the entry that is being spoken of.
int priorityLead(const Said& a, std::size_t index) {
    const Entry* own = a.entry(a.agent, a.state, a.target);
    int lead = -100;
    for (const Entry& other : a.mind(a.agent).queue)
        if (own && other.state == a.stateAt(index) && other.target == a.ref(index))
            lead = static_cast<int>(other.rank.priority) - static_cast<int>(own->rank.priority);
    return lead;
}

bool allowsAt(const Said& a, std::size_t schedule, std::size_t category, Tick tick) {
    const Schedule& hours = a.rules().schedules[a.rules().schedules.find(a.get<Verbatim>(schedule).text)];
    return (hours.allowedAt(a.run.scenario().clock.timeOfDay(tick)) &
            setOf(a.rules().categories.find(a.name(category)))) != 0;
}

bool allowsNone(const Said& a, Tick to) {
    for (Tick tick = a.tick; tick < to; ++tick)
        if (allowsAt(a, 0, 1, tick))
            return false;
    return true;
}

bool isAtLevel(const Said& a, const std::string& need, double points) {
    return a.anyAgent([&](AgentId agent) {
        const Gauge* gauge = a.world().gaugeOf(agent, a.rules().needs.find(need), a.rules());
        return gauge && std::abs(pointsOf(gauge->at(a.tick)) - points) < 0.06;
    });
}

bool triggerReads(const Said& a, bool holds) {
    const SimView& sim = a.run.view(a.tick);
    return a.anyAgent([&](AgentId agent) {
        return std::ranges::any_of(sim.typeOf(agent).triggers, [&](const Trigger& trigger) {
            return trigger.name == a.get<Verbatim>(0).text && trigger.when->holds(Viewpoint(sim, agent)) == holds;
        });
    });
}

bool aboutEntry(Said& a, std::size_t index) {
    a.state = a.stateAt(index);
    a.target = a.ref(index);
    return true;
}

bool hasNoJob(const Said& a, AgentId agent) {
    return std::ranges::none_of(a.mind(agent).queue, &Entry::isJob);
}

bool hadWaited(Said& a) {
    aboutEntry(a, 0);
    const Entry* entry = a.entry(a.agent, a.state);
    return entry && a.tick + 1 - entry->queued.tick == a.span(1);
}

} // namespace

Checks statusChecks() {
    return {
        {&say::idleSince, [](Said& a) { return hasBeen(a, Status::Idle, a.when(1)); }},
        {&say::offShift,
         [](Said& a) { return hasBeen(a, Status::Idle, a.when(1)) && !a.mind(a.agent).allows(category::work); }},
        {&say::idleAfterFright,
         [](Said& a) { return hasBeen(a, Status::Idle, a.when(1)) && a.mind(a.agent).scaredUntil == a.when(2); }},
        {&say::idleButStarting,
         [](Said& a) { return hasBeen(a, Status::Idle, a.when(1)) && a.entry(a.agent, a.stateAt(2), a.ref(2)); }},
        {&say::stuckIn,
         [](Said& a) { return hasBeen(a, Status::Stuck, a.when(2)) && isRunning(a, a.agent, a.stateAt(1)); }},
        {&say::aboutToStart, [](Said& a) { return !a.mind(a.who(0)).isRunning() && a.entry(a.who(0), a.stateAt(1)); }},
        {&say::finishing, [](Said& a) { return a.mind(a.who(0)).status == Status::Busy; }},
        {&say::busyWith,
         [](Said& a) {
             const Mind& mind = a.mind(a.who(0));
             return mind.status == Status::Busy && isRunning(a, a.who(0), a.stateAt(1)) &&
                    a.rules()[mind.stack[0].node].name == a.name(2);
         }},
        {&say::notDoing,
         [](Said& a) {
             a.agent = a.who(0);
             const Entry* running = a.mind(a.agent).runningEntry();
             return aboutEntry(a, 1) && (a.mind(a.agent).status == Status::Idle || !running ||
                                         running->state != a.state || running->target != a.target);
         }},
        {&say::cannotDo,
         [](Said& a) {
             a.agent = a.who(0);
             a.state = a.stateAt(1);
             a.target = {};
             return a.entry(a.agent, a.state) != nullptr;
         }},
        {&say::heldUpToo, [](Said& a) { return aboutEntry(a, 0) && a.entry(a.agent, a.state, a.target); }},
        {&say::keepsWhileStuck,
         [](Said& a) {
             a.agent = a.who(0);
             return a.mind(a.agent).status == Status::Stuck &&
                    std::ranges::count(a.world()[a.object(1)].claims, a.agent, &reeve::Claim::agent) > 0;
         }},
        {&say::urgent,
         [](Said& a) {
             return std::ranges::any_of(a.mind(a.agent).queue, [&](const Entry& entry) {
                 return a.rules().nameOf(entry.need) == a.name(0) && entry.rank.priority >= Priority::NeedUrgent;
             });
         }},

        {&say::runsNow,
         [](Said& a) { return a.mind(a.agent).status == Status::Busy && isRunning(a, a.agent, a.state); }},
        {&say::isBeingTried, [](Said& a) { return isRunning(a, a.agent, a.state) && !a.mind(a.agent).acted; }},
        {&say::runsStuck,
         [](Said& a) { return a.mind(a.agent).status == Status::Stuck && isRunning(a, a.agent, a.state); }},
        {&say::startsNextTick,
         [](Said& a) {
             return !a.mind(a.agent).isRunning() &&
                    (a.run.at(a.tick + 1).world[a.agent].dead ||
                     !a.run.heard(EventKind::Start, a.tick + 1, a.tick + 1, a.agent).empty() ||
                     !a.run.heard(EventKind::Allowed, a.tick + 1, a.tick + 1, a.agent).empty());
         }},
        {&say::nextButNoPause,
         [](Said& a) { return isRunning(a, a.agent, a.stateAt(0)) && !hasPause(a.rules(), a.stateAt(0)); }},
        {&say::nextAtPause,
         [](Said& a) { return isRunning(a, a.agent, a.stateAt(0)) && hasPause(a.rules(), a.stateAt(0)); }},
        {&say::nextWhenEnds, [](Said& a) { return isRunning(a, a.agent, a.stateAt(0)) && priorityLead(a, 0) >= 0; }},
        {&say::higherGoesFirst, [](Said& a) { return priorityLead(a, 0) > 0; }},
        {&say::olderGoesFirst, [](Said& a) { return priorityLead(a, 0) == 0; }},
        {&say::goesFirst, [](Said& a) { return a.entry(a.agent, a.stateAt(0)) != nullptr; }},

        {&say::noHourFor, [](Said& a) { return allowsNone(a, a.tick + a.clock().dayLength()); }},
        {&say::notUntil, [](Said& a) { return allowsNone(a, a.when(2)) && allowsAt(a, 0, 1, a.when(2)); }},
        {&say::onlyAfterFright, [](Said& a) { return a.name(0) == "scared"; }},
        {&say::scaredUntil, [](Said& a) { return a.mind(a.who(0)).scaredUntil == a.when(1); }},
        {&say::inDanger, [](Said& a) { return a.world()[a.world()[a.who(0)].at].dangerous(); }},
        {&say::needLow, [](Said& a) { return isAtLevel(a, a.name(0), a.number(1)) && a.number(1) <= a.number(3); }},
        {&say::needNotLowYet,
         [](Said& a) { return isAtLevel(a, a.name(0), a.number(1)) && a.number(1) >= a.number(2); }},
        {&say::needNotQueuedAgain,
         [](Said& a) { return isAtLevel(a, a.name(0), a.number(1)) && !a.entry(a.agent, a.state); }},
        {&say::triggerNotFired, [](Said& a) { return triggerReads(a, false); }},
        {&say::triggerNotTested, [](Said& a) { return triggerReads(a, true); }},
        {&say::notAssignedTo, [](Said& a) { return !a.entry(a.who(1), a.state); }},
        {&say::nothingAsks, [](Said& a) { return !a.entry(a.agent, a.state, a.target); }},
        {&say::jobStopped, [](Said& a) { return hasNoJob(a, a.agent); }},
        {&say::workplaceGone, [](Said& a) { return hasNoJob(a, a.who(1)) && !a.world().exists(a.ref(0)); }},
        {&say::noJobLeft, [](Said& a) { return hasNoJob(a, a.who(0)); }},
        {&say::noJobGiven,
         [](Said& a) {
             const AgentId agent = a.who(0);
             return a.throughout(0, [&](const State& state) {
                 return agent.index >= state.minds.size() ||
                        std::ranges::none_of(state.minds[agent.index].queue, &Entry::isJob);
             });
         }},
        {&say::looping,
         [](Said& a) {
             return a.anyAgent([&](AgentId agent) {
                 return a.mind(agent).status == Status::Stuck &&
                        a.run.heard(EventKind::Progress, a.tick + 1 - a.rules().settings.stuckAfter, a.tick, agent)
                            .empty();
             });
         }},
    };
}

Checks deathAndUsageChecks() {
    return {
        {&say::diedAt,
         [](Said& a) {
             a.agent = a.who(0);
             a.tick = std::max(0, a.when(2) - 1);
             return a.run.heard(EventKind::Death, a.when(2), a.when(2), a.agent).size() == 1;
         }},
        {&say::atTheHandsOf,
         [](Said& a) {
             return std::ranges::count(a.run.heard(EventKind::Hit, a.tick, a.tick + 1,
                                                   a.run.find(a.get<Things>(0).front(), a.tick).agent()),
                                       Ref(a.agent), &Event::subject) > 0;
         }},
        {&say::byAnOrder, [](Said& a) { return !a.run.heard(EventKind::Order, a.tick, a.tick + 1).empty(); }},
        {&say::ownDoing, [](Said& a) { return !a.run.heard(EventKind::Gauge, a.tick, a.tick + 1, a.agent).empty(); }},
        {&say::diedOf,
         [](Said& a) {
             return std::ranges::all_of(a.get<RuleNames>(0), [&](const RuleName& cause) {
                 const NeedId need = a.rules().needs.find(cause.name == "exhaustion" ? "energy" : cause.name);
                 return need ? a.world().gaugeOf(a.agent, need, a.rules())->at(a.tick + 1) == 0
                             : a.run.at(a.tick + 1).minds[a.agent.index].endangered;
             });
         }},
        {&say::doesNotFlee, [](Said& a) { return a.rules().types[a.rules().types.find(a.name(0))].fearless; }},
        {&say::safetyTooFar, [](Said& a) { return a.world()[a.world()[a.agent].at].dangerous(); }},
        {&say::queuedBut, hadWaited},
        {&say::waitedBehind,
         [](Said& a) {
             const Fact& why = a.get<Fact>(3);
             a.isLeaf = true;
             return hadWaited(a) && isRunning(a, a.agent, a.stateAt(2)) &&
                    (why.is(say::higherPriority)   ? priorityLead(a, 2) > 0
                     : why.is(say::asHighPriority) ? priorityLead(a, 2) == 0
                                                   : hasPause(a.rules(), a.stateAt(2)) == why.is(say::reachedNoPause));
         }},
        {&say::notDoneInTime, [](Said& a) { return a.entry(a.agent, a.stateAt(0)) != nullptr; }},

        {&say::usingIt, [](Said& a) { return isRunning(a, a.agent, a.stateAt(0)); }},
        {&say::wouldUse, [](Said& a) { return aboutEntry(a, 0); }},
        {&say::wouldUseBut, [](Said& a) { return aboutEntry(a, 0); }},
        {&say::cannotUse, [](Said& a) { return aboutEntry(a, 0); }},
        {&say::canFetch, [](Said& a) { return a.entry(a.agent, a.stateAt(0)) != nullptr; }},
        {&say::canPick, [](Said& a) { return isRunning(a, a.agent, a.stateAt(0)); }},
        {&say::otherIsNearer, [](Said& a) { return a.world().exists(a.ref(1)); }},
        {&say::choseOnce,
         [](Said& a) { return std::ranges::count(a.mind(a.agent).variables, a.ref(1), &Slot::ref) > 0; }},
        {&say::inUse,
         [](Said& a) {
             return std::ranges::all_of(a.get<Things>(1), [&](const Thing& user) {
                 return a.mind(a.run.find(user, a.tick).agent()).isRunning();
             });
         }},
        {&say::unusedBecause,
         [](Said& a) {
             a.agent = a.who(1);
             return true;
         }},
        {&say::nobodyAssignedTo,
         [](Said& a) {
             return !a.anyAgent(
                 [&](AgentId agent) { return std::ranges::count(a.mind(agent).queue, a.ref(0), &Entry::target) > 0; });
         }},
        {&say::nobodyLooksFor, [](Said& a) { return a.world()[a.object(0)].claims.empty(); }},
    };
}

} // namespace reeve::test
