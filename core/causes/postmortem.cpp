#include "core/causes/postmortem.h"

#include "core/causes/journal.h"
#include "core/causes/near_misses.h"
#include "core/causes/search_causes.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/where.h"
#include "core/wording/rule_causes.h"

namespace reeve::explain {
namespace {

std::vector<NeedId> fatalNeeds(const SimView& sim, AgentId agent) {
    std::vector<NeedId> needs;
    for (const NeedId need : sim.typeOf(agent).needs)
        if (sim.rules.needs[need].harm > 0 && sim.world().levelOf(agent, need, sim.rules) == 0)
            needs.push_back(need);
    std::ranges::sort(needs, {}, [&](NeedId need) { return std::pair(-sim.rules.needs[need].harm, need); });
    return needs;
}

/// "thirst", or the rules' own word: "starvation".
std::string deathBy(const Rules& rules, NeedId need) {
    const std::string& name = rules.needs[need].name;
    const std::string& own = rules.written["needs"][name]["at_zero"]["death"].text();
    return own.empty() ? name : own;
}

/// The blow or order that took the last of its health.
std::optional<Stamp> finalBlow(const SimView& sim, AgentId agent) {
    const Stamp hurt = sim.body(agent).hurt;
    return hurt.tick + 1 >= sim.mind(agent).since && hurt.by != Stamp::By::Setup ? std::optional(hurt) : std::nullopt;
}

/// For each type that has the killer for an enemy: what kept one of them from the fight, or the trigger by which none
/// of them has lately gone to one.
void addMissingDefence(const TracePoint& point, AgentId killer, Trail& trail) {
    const SimView& sim = point.sim;
    const Rules& rules = sim.rules;
    for (const TypeDef& type : rules.types) {
        const TypeId id = rules.types.idOf(type);
        if (!type.isAgent || sim.index().agents(id).empty() || killer.index >= sim.agentCount() ||
            std::ranges::count(rules[type.enemies].types, sim.body(killer).type) == 0)
            continue;
        for (const Trigger& trigger : type.triggers) {
            if (!hasAction(rules, trigger.state, "attack"))
                continue;
            const auto& defenders = sim.index().agents(id);
            const auto isKeptFromIt = [&](AgentId each) {
                const Entry* entry = entryOf(sim.mind(each), trigger.state);
                return entry && entry != sim.mind(each).runningEntry();
            };
            const auto hasRun = [&](AgentId each) {
                return std::ranges::any_of(point.replays.dayBefore(point.now).nodes(each, trigger.state),
                                           [&](const auto& node) {
                                               return node.second.entered[0] >=
                                                      RecentPast::startFor(point.now - 1, point.sim.clock.dayLength());
                                           });
            };
            if (const auto kept = std::ranges::find_if(defenders, isKeptFromIt); kept != defenders.end()) {
                const Entry& entry = *entryOf(sim.mind(*kept), trigger.state);
                Trail behind = trace(point, obstacleOf(sim, *kept, entry));
                if (!behind.causes.empty())
                    behind.causes.front().link =
                        say::sentences({say::inThePast(say::notDoing(thing(sim, *kept), task(sim, entry.state),
                                                                     verdictClause(sim, *kept, entry))),
                                        behind.causes.front().link});
                trail.causes.insert(trail.causes.end(), behind.causes.begin(), behind.causes.end());
                trail.through.insert(trail.through.end(), behind.through.begin(), behind.through.end());
            } else if (std::ranges::none_of(defenders, hasRun)) {
                trail.causes.push_back(ruleCause(
                    sim, {},
                    say::neverFought(type.name, rules.states[trigger.state].name, trigger.name, trigger.when->text),
                    where::trigger(rules, id, trigger)));
            }
        }
    }
}

/// Why the need went unmet, as a clause.
Fact unmetClause(const SimView& sim, AgentId agent, NeedId id, const Trail& trail, Facts& remarks) {
    const NeedDef& need = sim.rules.needs[id];
    const Mind& mind = sim.mind(agent);
    const StateId state = stateFor(sim.rules, sim.typeOf(agent), id);
    const Entry* entry = state ? entryOf(mind, state) : nullptr;
    if (!state || !canRaise(sim.rules, state, id))
        return say::nothingRestores(need.name);
    if (!entry)
        return {};
    const Fact work = task(sim, entry->state);
    Obstacle obstacle = obstacleOf(sim, agent, *entry);
    // The hours are not to blame for what could not have been done in any case.
    if (const Obstacle anyway = failureAtAnyHour(sim, obstacle); obstacle.reason == reason::offSchedule && anyway)
        obstacle = anyway;
    for (const NearMiss& miss : nearMisses(sim, obstacle))
        remarks.push_back(miss.cause.what);

    const Tick waited = sim.now() + 1 - entry->queued.tick;
    const Entry* running = mind.runningEntry();
    const auto blamesHours = [](const Cause& cause) {
        return cause.what.is(say::categoryOfThreshold) || cause.what.is(say::categoryOfTrigger);
    };
    if (obstacle && (obstacle.reason != reason::offSchedule || std::ranges::any_of(trail.causes, blamesHours)))
        return say::queuedBut(work, waited, clauseOf(sim, obstacle));
    if (!running || running == entry || std::ranges::count(trail.through, HoldUp{agent, running->state}) == 0)
        return say::notDoneInTime(work);
    return say::waitedBehind(work, waited, task(sim, running->state, running->target),
                             running->rank.priority > entry->rank.priority    ? say::higherPriority()
                             : running->rank.priority == entry->rank.priority ? say::asHighPriority()
                             : canPause(sim.rules, running->state)            ? say::reachedNoPause()
                                                                              : say::hasNoPause());
}

} // namespace

Death deathOf(const SimView& sim, AgentId agent) {
    // The colony loses no work when a threat to it dies.
    Death death{.losesWork = !sim.isThreat(agent), .wasThreat = sim.isThreat(agent)};
    if (const std::optional<Stamp> blow = finalBlow(sim, agent)) {
        const bool byAgent = blow->by == Stamp::By::Agent;
        if (byAgent && blow->index != agent.index && blow->index < sim.agentCount())
            death.killer = AgentId(blow->index);
        death.key = death.killer ? "killed" : byAgent ? "own_doing" : "order";
        death.manner = death.killer ? say::atTheHandsOf({thing(sim, death.killer)})
                       : byAgent    ? say::ownDoing()
                                    : say::byAnOrder();
        return death;
    }
    RuleNames causes;
    if (sim.mind(agent).endangered)
        causes.emplace_back(sim.world()[sim.body(agent).at].airless ? "lack_of_air" : "wounds");
    for (const NeedId need : fatalNeeds(sim, agent))
        causes.emplace_back(deathBy(sim.rules, need));
    for (const RuleName& cause : causes)
        death.key += (death.key.empty() ? "" : "_and_") + cause.name;
    death.manner = causes.empty() ? say::neverHadHealth() : say::diedOf(causes);
    return death;
}

Trail ranOut(const TracePoint& point, AgentId agent, NeedId need) {
    const SimView& sim = point.sim;
    const Gauge& gauge = *sim.world().gaugeOf(agent, need, sim.rules);
    const Tick empty = std::min(gauge.level == 0 ? gauge.since : gauge.reaches(0), point.now);
    Cause first =
        causeAt(sim, {empty, agent.index, Stamp::By::Agent}, Cause::Kind::Threshold, agent,
                (gauge.level == 0 ? say::wasAtZero : say::reachedZero)(thing(sim, agent), sim.rules.needs[need].name));
    first.need = sim.rules.needs[need].name;
    Trail trail = traceNeed(point, agent, need);
    for (Cause& cause : trail.causes) {
        ++cause.depth;
        // After a death or an accident, things are no longer as they were.
        if (point.now > sim.now() && cause.link)
            cause.link = say::inThePast(cause.link);
        if (point.now > sim.now() && cause.what.is(say::cannotDo))
            cause.what = say::inThePast(cause.what);
    }
    trail.causes.insert(trail.causes.begin(), first);
    putInOrderOfTime(trail.causes);
    return trail;
}

PostMortem postMortem(const SimView& after, Replays& replays, AgentId agent) {
    const Tick died = after.mind(agent).since;
    PostMortem found{.troubleBegan = std::max(0, died - 1)};
    std::vector<Cause>& causes = found.trail.causes;
    const std::optional<Stamp> blow = finalBlow(after, agent);
    if (blow || died == 0 || agent.index >= replays.runBefore(died).sim().agentCount()) {
        const bool struck = blow && blow->by == Stamp::By::Agent && blow->index < after.agentCount();
        const AgentId subject = struck ? AgentId(blow->index) : agent;
        causes.push_back(causeAt(after, blow.value_or(after.body(agent).hurt), Cause::Kind::Threat, subject,
                                 (struck ? say::lastBlow : say::healthZeroed)(thing(after, subject))));
        if (const Change* arrival =
                struck && subject != agent ? lastChange(after.world(), Change::What::Placed, subject) : nullptr)
            causes.emplace_back(causeOf(after, *arrival)).depth = 1;
        if (struck && subject != agent && died > 0)
            addMissingDefence({replays.runBefore(died).sim(), replays, died}, subject, found.trail);
        found.troubleBegan = struck ? std::max(0, died - ticksPerHour) : died;
        return found;
    }

    const SimView& sim = replays.runBefore(died).sim();
    if (const Pos at = sim.body(agent).at; sim.world()[at].dangerous()) {
        const Obstacle obstacle = obstacleOf(sim, agent);
        const bool isTrapped = obstacle.search() && obstacle.search()->safeTile;
        causes = isTrapped ? trapCauses(sim, agent) : dangerCauses(sim, at, {});
        found.clauses.push_back(isTrapped                    ? say::inThePast(clauseOf(sim, obstacle))
                                : sim.typeOf(agent).fearless ? say::doesNotFlee(sim.typeOf(agent).name)
                                                             : say::safetyTooFar());
        found.state = currentState(sim, agent);
        found.trail.through.push_back({agent, found.state});
        found.troubleBegan = std::min(found.troubleBegan, sim.body(agent).health.since);
    }
    for (const NeedId need : fatalNeeds(after, agent)) {
        const Trail trail = ranOut({sim, replays, died}, agent, need);
        causes.insert(causes.end(), trail.causes.begin(), trail.causes.end());
        found.trail.through.insert(found.trail.through.end(), trail.through.begin(), trail.through.end());
        found.clauses.push_back(unmetClause(sim, agent, need, trail, found.trail.remarks));
        const StateId state = stateFor(sim.rules, sim.typeOf(agent), need);
        if (const Entry* entry = state ? entryOf(sim.mind(agent), state) : nullptr; entry && !found.state) {
            found.state = state;
            found.troubleBegan = std::max(entry->queued.tick, entry->failures.empty() ? 0 : entry->failingSince);
        }
    }
    std::erase_if(found.trail.remarks,
                  [&](const Fact& remark) { return std::ranges::count(causes, remark, &Cause::what) > 0; });
    return found;
}

} // namespace reeve::explain
