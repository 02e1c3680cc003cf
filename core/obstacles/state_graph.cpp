#include "core/obstacles/state_graph.h"

#include "core/behavior/action.h"
#include "core/scenario/guard.h"
#include "core/scenario/registry.h"
#include "core/scenario/where.h"

namespace reeve::explain {
namespace {

void reachFrom(const Rules& rules, NodeId id, std::set<NodeId>& reached) {
    for (std::vector<NodeId> open{id}; !open.empty();) {
        const Node& node = rules[open.back()];
        open.pop_back();
        const auto reach = [&](NodeId next) {
            if (next && reached.insert(next).second)
                open.push_back(next);
        };
        for (const std::vector<Edge>* edges : {&node.onSuccess, &node.onFailure})
            for (const Edge& edge : *edges)
                reach(edge.to);
        reach(node.onYield);
    }
}

} // namespace

std::vector<StateId> statesWithin(const Rules& rules, StateId state) {
    std::vector<StateId> states{state};
    for (std::size_t next = 0; next < states.size(); ++next)
        for (const NodeId node : rules.states[states[next]].nodes)
            if (const StateId nested = rules[node].nested; nested && std::ranges::count(states, nested) == 0)
                states.push_back(nested);
    return states;
}

bool anyNodeWithin(const Rules& rules, StateId state, FunctionRef<bool(const Node&)> test) {
    return std::ranges::any_of(statesWithin(rules, state), [&](StateId within) {
        return std::ranges::any_of(rules.states[within].nodes, [&](NodeId node) { return test(rules[node]); });
    });
}

std::set<NodeId> nodesAfter(const Rules& rules, const std::vector<Edge>& edges) {
    std::set<NodeId> reached;
    for (const Edge& edge : edges)
        if (edge.to && reached.insert(edge.to).second)
            reachFrom(rules, edge.to, reached);
    return reached;
}

std::set<NodeId> nodesAfter(const Rules& rules, NodeId node) {
    std::set<NodeId> reached;
    reachFrom(rules, node, reached);
    return reached;
}

const Edge* unguarded(const std::vector<Edge>& edges) {
    const auto found = std::ranges::find_if(edges, [](const Edge& edge) { return !edge.guard; });
    return found == edges.end() ? nullptr : &*found;
}

bool isAction(const Node& node, std::string_view name) {
    return node.kind && node.kind->name == name;
}

bool hasAction(const Rules& rules, StateId state, std::string_view name) {
    return anyNodeWithin(rules, state, [&](const Node& node) { return isAction(node, name); });
}

bool canPause(const Rules& rules, StateId state) {
    return anyNodeWithin(rules, state, [](const Node& node) { return node.pause != Node::Pause::Never; });
}

bool isPausePoint(const Rules& rules, const Node& node) {
    return node.pause != Node::Pause::Never || (node.nested && canPause(rules, node.nested));
}

bool isSkilled(const Rules& rules, const TypeDef& building) {
    return building.work && (rules.works[building.work].speed || rules.works[building.work].yield);
}

bool canEnd(const Rules& rules, const Node& node, bool byFailure) {
    const auto ends = [](const Edge& edge) { return !edge.to; };
    const bool mayFail = node.argument || !isAction(node, "wait");
    const bool succeeds =
        !node.nested || std::ranges::any_of(nodesAfter(rules, rules.states[node.nested].start),
                                            [&](NodeId inner) { return canEnd(rules, rules[inner], false); });
    return (succeeds && (!unguarded(node.onSuccess) || std::ranges::any_of(node.onSuccess, ends))) ||
           (mayFail && (std::ranges::any_of(node.onFailure, ends) || (byFailure && !unguarded(node.onFailure))));
}

bool canRaise(const Rules& rules, StateId state, NeedId need) {
    const NeedDef& def = rules.needs[need];
    ActivitySet raising = 0;
    for (const NeedDef::During& during : def.during)
        raising |= during.rate > 0 ? during.activity : 0;
    std::vector<StateId> states{state};
    const auto raises = [&](const Node& node) {
        if (const StateId queued = node.action ? node.action->queues() : StateId();
            queued && std::ranges::count(states, queued) == 0)
            states.push_back(queued);
        return ((node.activity | rules.states[node.owner].activity) & raising) != 0 ||
               (node.action && node.action->mayRaise(need));
    };
    // The list grows as states that others queue are found.
    for (std::size_t next = 0; next < states.size();)
        if (anyNodeWithin(rules, states[next++], raises))
            return true;
    return def.rate > 0;
}

const Trigger* triggerFor(const Rules& rules, const TypeDef& type, NeedId need) {
    const Trigger* found = nullptr;
    if (rules.needs[need].queues)
        return found;
    for (const Trigger& trigger : type.triggers) {
        const auto namesIt = [&](const Guard::Mention& mention) {
            return rules.needs.find(trigger.when->text.substr(mention.begin, mention.length)) == need;
        };
        if (std::ranges::any_of(trigger.when->mentions, namesIt) && (!found || !canRaise(rules, found->state, need)))
            found = &trigger;
    }
    return found;
}

StateId stateFor(const Rules& rules, const TypeDef& type, NeedId need) {
    const Trigger* trigger = triggerFor(rules, type, need);
    return trigger ? trigger->state : rules.needs[need].queues;
}

std::string whereRaised(const Rules& rules, StateId state) {
    const std::set<NodeId> nodes = nodesAfter(rules, rules.states[state].start);
    const auto found = std::ranges::find_if(nodes, [&](NodeId node) { return rules[node].written.has("need"); });
    return found == nodes.end() ? where::state(rules, state) : where::node(rules, *found);
}

} // namespace reeve::explain
