#include "core/edit/definitions.h"
#include "core/obstacles/state_graph.h"
#include "core/repair/edits.h"

namespace reeve::repair {
namespace {

bool switchesOff(const Rules& before, const Rules& after, NeedId id) {
    // Half the pace of the slowest built-in need.
    const Level slowest = rateOf(-1);
    const NeedDef& old = before.needs[id];
    const NeedDef& need = after.needs[id];
    if (old.rate < 0 && need.rate > std::max(old.rate, slowest))
        return true;
    if (!old.thresholds.empty() && (need.thresholds.empty() || need.thresholds.front().level < levelOf(5)))
        return need.thresholds.size() != old.thresholds.size() || need.thresholds[0].level < old.thresholds[0].level;
    // No state but the need's own may come to raise it.
    const std::vector<StateId> own = need.queues ? explain::statesWithin(after, need.queues) : std::vector<StateId>();
    for (StateId state(0); need.queues && old.rate < 0 && state.index < after.states.size(); ++state.index)
        if (std::ranges::count(own, state) == 0 && explain::canRaise(after, state, id) &&
            !explain::canRaise(before, state, id) &&
            std::ranges::count(explain::statesWithin(after, state), need.queues) == 0)
            return true;
    return false;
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

/// The states of the author's own that are some building's job.
std::set<std::string> ownJobs(const Rules& rules) {
    std::set<std::string> names;
    for (const TypeDef& type : rules.types)
        if (type.job && !builtinRules().states.find(rules.states[type.job->state].name))
            names.insert(rules.states[type.job->state].name);
    return names;
}

std::set<std::string> workersAtStart(const Scenario& scenario) {
    std::set<std::string> workers;
    for (const Order& order : scenario.orders)
        if (order.tick == 0 && (order.kind->name == "assign" || order.written["category"].text() == "work"))
            workers.insert(order.written["agent"].text());
    return workers;
}

} // namespace

bool cheats(const Scenario& before, const Scenario& after) {
    const Rules& old = before.rules;
    const Rules& rules = after.rules;
    const bool sameStates = old.written["states"] == rules.written["states"];
    if (old.needs.names() != rules.needs.names() || old.states.names() != rules.states.names())
        return true;
    for (NeedId need(0); need.index < rules.needs.size(); ++need.index)
        if (const std::string& name = rules.needs[need].name;
            (!sameStates || old.written["needs"][name] != rules.written["needs"][name]) &&
            switchesOff(old, rules, need))
            return true;
    for (StateId state(0); !sameStates && state.index < rules.states.size(); ++state.index)
        if (cutsWork(old, rules, state))
            return true;
    // One of the author's states in place of another may be the repair, but not a built-in one in its place.
    const auto isQueued = [&](const std::string& name) {
        return std::ranges::count(rules.needs, rules.states.find(name), &NeedDef::queues) > 0;
    };
    const std::set<std::string> jobs = ownJobs(rules);
    const std::set<std::string> oldJobs = ownJobs(old);
    const bool losesAJob = jobs.size() < oldJobs.size() && std::ranges::none_of(oldJobs, isQueued);
    if (losesAJob || !std::ranges::includes(workersAtStart(after), workersAtStart(before)))
        return true;
    // An agent or object that becomes of another type may lose needs, or bring goods with it.
    for (std::size_t at = 0; at < before.agents.size(); ++at)
        if (rules.types[after.agents[at].type].needs.size() < old.types[before.agents[at].type].needs.size())
            return true;
    const auto stockOf = [](const Scenario& scenario) {
        std::int64_t units = 0;
        for (const ObjectSpec& object : scenario.objects)
            units += object.stock.total();
        return units;
    };
    return stockOf(after) > stockOf(before);
}

} // namespace reeve::repair
