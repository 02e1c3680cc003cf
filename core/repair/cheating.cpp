#include "core/edit/definitions.h"
#include "core/obstacles/state_graph.h"
#include "core/repair/edits.h"

#include <functional>

namespace reeve::repair {
namespace {

bool switchesOff(const Rules& before, const Rules& after, NeedId id) {
    // Half the pace of the slowest built-in need.
    const Level slowest = rateOf(-1, after.settings.hour());
    const NeedDef& old = before.needs[id];
    const NeedDef& need = after.needs[id];
    if (old.rate < 0 && need.rate > std::max(old.rate, slowest))
        return true;
    // No state but those meant for the need may come to raise it.
    std::set<StateId> meant;
    for (const TypeDef& type : after.types)
        if (const StateId state = explain::stateFor(after, type, id))
            meant.insert(state);
    const auto isMeant = [&](StateId state) {
        return std::ranges::any_of(meant, [&](StateId own) {
            return std::ranges::count(explain::statesWithin(after, own), state) > 0 ||
                   std::ranges::count(explain::statesWithin(after, state), own) > 0;
        });
    };
    if (!meant.empty() && std::ranges::any_of(after.states.ids(), [&](StateId state) {
            return explain::canRaise(after, state, id) && !explain::canRaise(before, state, id) && !isMeant(state);
        }))
        return true;
    if (!old.queues || old.rate >= 0)
        return false;
    if (!need.queues || need.thresholds.front().level < std::min(levelOf(5), old.thresholds.front().level))
        return true;
    return !explain::canRaise(after, need.queues, id) &&
           (need.queues != old.queues || explain::canRaise(before, old.queues, id));
}

bool cutsWork(const Rules& before, const Rules& after, StateId state) {
    const auto work = [&](const Rules& rules) {
        std::set<std::string> names;
        for (const NodeId node : explain::nodesAfter(rules, rules.states[state].start))
            if (!explain::isAction(rules[node], "wait"))
                names.insert(rules[node].name);
        return names;
    };
    const Member* builtIn = findNamed(builtinRules().written["states"], after.states[state].name);
    return !std::ranges::includes(work(after), work(before)) &&
           !(builtIn && builtIn->value == after.written["states"][after.states[state].name]);
}

/// Whether a job that brought or made goods no longer does, or a built-in state has replaced one of the author's.
bool emptiesAJob(const Rules& before, const Rules& after) {
    const auto isWork = [](const Rules& rules, StateId state) {
        return explain::hasAction(rules, state, "take") || explain::hasAction(rules, state, "work");
    };
    const auto isOwn = [&](StateId state) { return !builtinRules().states.find(after.states[state].name); };
    // One that a need or another building has too may well have been put here by mistake.
    const auto isStillUsed = [&](StateId state) {
        return std::ranges::count(after.needs, state, &NeedDef::queues) > 0 ||
               std::ranges::any_of(after.types,
                                   [&](const TypeDef& type) { return type.job && type.job->state == state; });
    };
    return std::ranges::any_of(after.types, [&](const TypeDef& type) {
        const TypeId old = before.types.find(type.name);
        if (!old || !before.types[old].job || (type.job && type.job->state == before.types[old].job->state))
            return false;
        const StateId was = before.types[old].job->state;
        return !type.job || (isWork(before, was) && !isWork(after, type.job->state)) ||
               (!isOwn(type.job->state) && (!isWork(after, type.job->state) || (isOwn(was) && !isStillUsed(was))));
    });
}

/// Whether a recipe has come to take what it makes, as when coins are tagged as wares and sold for coins.
bool feedsItself(const Rules& before, const Rules& after) {
    const auto loops = [](const TypeDef& type) { return (type.outputs() & type.inputs()).any(); };
    return std::ranges::any_of(after.types, [&](const TypeDef& type) {
        const TypeId old = before.types.find(type.name);
        return loops(type) && old && !loops(before.types[old]);
    });
}

/// The agents that are given a job by this tick, or also any other work.
std::set<std::string> workersBy(const Scenario& scenario, Tick tick, bool anyWork) {
    std::set<std::string> workers;
    for (const Order& order : scenario.orders)
        if (order.tick <= tick &&
            (order.kind->name == "assign" || (anyWork && order.written["category"].text() == "work")))
            workers.insert(order.written["agent"].text());
    for (const AgentSpec& agent : scenario.agents)
        if (std::ranges::any_of(agent.priorities, std::identity()))
            workers.insert(agent.id);
    return workers;
}

/// Whether an agent has become of a type with fewer needs, a workplace of another type, a store a resource,
/// or there are more goods.
bool changesTheColony(const Scenario& before, const Scenario& after) {
    const auto& old = before.rules.types;
    const auto& types = after.rules.types;
    for (std::size_t at = 0; at < before.agents.size(); ++at)
        if (types[after.agents[at].type].needs.size() < old[before.agents[at].type].needs.size())
            return true;
    std::int64_t more = 0;
    for (std::size_t at = 0; at < after.objects.size(); ++at) {
        more += after.objects[at].stock.total();
        if (at >= before.objects.size())
            continue;
        const TypeDef& was = old[before.objects[at].type];
        const TypeDef& is = types[after.objects[at].type];
        // What is taken from a resource counts as made.
        if ((was.name != is.name && (was.job || is.firstRecipe())) ||
            (was.name == is.name && is.isResource() && !was.isResource()))
            return true;
        more -= before.objects[at].stock.total();
    }
    return more > 0;
}

} // namespace

bool cheats(const Scenario& before, const Scenario& after) {
    const Rules& old = before.rules;
    const Rules& rules = after.rules;
    if (old.needs.names() != rules.needs.names() || old.states.names() != rules.states.names())
        return true;
    const bool sameStates = old.written["states"] == rules.written["states"];
    for (const NeedId need : rules.needs.ids())
        if (const std::string& name = rules.needs[need].name;
            (!sameStates || old.written["needs"][name] != rules.written["needs"][name]) &&
            switchesOff(old, rules, need))
            return true;
    if (!sameStates &&
        std::ranges::any_of(rules.states.ids(), [&](StateId state) { return cutsWork(old, rules, state); }))
        return true;
    for (const Tick tick : {0, never})
        for (const bool anyWork : {false, true})
            if (!std::ranges::includes(workersBy(after, tick, anyWork), workersBy(before, tick, anyWork)))
                return true;
    return emptiesAJob(old, rules) || feedsItself(old, rules) || changesTheColony(before, after);
}

} // namespace reeve::repair
