#include "core/check/rule_flaws.h"

#include "core/behavior/action.h"
#include "core/obstacles/state_graph.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/guard.h"
#include "core/scenario/where.h"
#include "core/wording/colony.h"

#include <ranges>

namespace reeve::explain {
namespace {

/// The nodes from which no way leads to a pause point or to the state's end.
std::vector<NodeId> trapsOf(const Rules& rules, const std::set<NodeId>& reached, bool byFailure) {
    std::set<NodeId> free;
    for (std::size_t before = noIndex; std::exchange(before, free.size()) != free.size();) {
        for (const NodeId id : reached) {
            const Node& node = rules[id];
            const auto frees = [&](const Edge& edge) { return free.contains(edge.to); };
            if (isPausePoint(rules, node) || canEnd(rules, node, byFailure) ||
                std::ranges::any_of(node.onSuccess, frees) || std::ranges::any_of(node.onFailure, frees))
                free.insert(id);
        }
    }
    std::vector<NodeId> traps;
    std::ranges::set_difference(reached, free, std::back_inserter(traps));
    return traps;
}

void checkGuard(const Guard* guard, const Fact& owner, const std::string& where, std::vector<Problem>& found) {
    if (const std::optional<bool> value = guard ? guard->foregone() : std::nullopt;
        value && std::ranges::count(found, where, &Problem::where) == 0)
        found.push_back({.kind = "fixed_guard",
                         .label = *value ? "guard always true" : "guard never true",
                         .what = (*value ? say::alwaysTrue : say::neverTrue)(owner, guard->text),
                         .where = where});
}

Problem needProblem(const SimView& sim, Problem problem, const std::vector<AgentId>& agents) {
    Things names;
    for (const AgentId agent : agents)
        problem.agents.push_back(names.emplace_back(thing(sim, agent)).id);
    problem.what = say::agentsDo(names, problem.what);
    return problem;
}

} // namespace

std::vector<Problem> flawsOfState(const Rules& rules, StateId state, const std::vector<std::string>& busyUsers) {
    const StateDef& def = rules.states[state];
    const std::set<NodeId> reached = nodesAfter(rules, def.start);
    std::vector<Problem> found;
    for (const NodeId node : def.nodes)
        if (!reached.contains(node))
            found.push_back({.kind = "dead_node",
                             .label = "node never reached",
                             .what = say::deadNode(rules[node].name, def.name),
                             .state = def.name,
                             .nodes = {rules[node].name},
                             .where = where::node(rules, node)});
    for (const NodeId node : reached) {
        if (rules[node].action)
            checkGuard(rules[node].action->condition(), say::aFindOf(rules[node].name, def.name),
                       where::node(rules, node, "if"), found);
        for (const bool onSuccess : {true, false}) {
            const std::vector<Edge>& edges = onSuccess ? rules[node].onSuccess : rules[node].onFailure;
            for (std::size_t index = 0; index < edges.size(); ++index)
                if (edges[index].guard)
                    checkGuard(edges[index].guard.get(), say::anEdgeOf(rules[node].name, def.name),
                               where::edge(rules, node, onSuccess, index), found);
        }
    }
    const std::vector<NodeId> traps = trapsOf(rules, reached, false);
    const bool endsByFailure = trapsOf(rules, reached, true).empty();
    // A round that ends only by failing harms only an agent that has other things to do.
    if (traps.empty() || (endsByFailure && busyUsers.empty()))
        return found;
    Problem problem{.kind = "no_pause",
                    .label = "no pause point",
                    .agents = busyUsers,
                    .state = def.name,
                    .where = where::node(rules, traps.front())};
    for (const NodeId node : traps)
        problem.nodes.push_back(rules[node].name);
    problem.what = traps.size() == reached.size()
                       ? (endsByFailure ? say::endsOnlyBadly : say::neverEnds)(def.name)
                       : say::roundIsATrap(def.name, {problem.nodes.begin(), problem.nodes.end()},
                                           endsByFailure ? say::shortOfFailure() : Fact());
    found.push_back(std::move(problem));
    return found;
}

std::vector<Problem> flawsOfGuards(const Rules& rules) {
    std::vector<Problem> found;
    for (const TypeDef& type : rules.types)
        for (const Trigger& trigger : type.triggers)
            checkGuard(trigger.when.get(), say::theTrigger(trigger.name),
                       where::trigger(rules, rules.types.idOf(type), trigger), found);
    for (const TypeDef& type : rules.types)
        if (type.job && type.job->condition)
            checkGuard(type.job->condition.get(), say::theJobOf(type.name),
                       where::type(rules, rules.types.idOf(type), "job") + "/if", found);
    for (const WorkDef& kind : rules.works)
        checkGuard(kind.condition.get(), say::theWork(kind.name), where::work(rules, rules.works.idOf(kind), "if"),
                   found);
    return found;
}

std::vector<Problem> flawsOfNeeds(const SimView& sim, const std::vector<CategorySet>& allowed) {
    const Rules& rules = sim.rules;
    std::vector<Problem> found;
    for (const NeedDef& need : rules.needs) {
        const NeedId id = rules.needs.idOf(need);
        std::vector<AgentId> agents;
        CategorySet anyAllowed = 0;
        for (AgentId agent(0); agent.index < allowed.size(); ++agent.index) {
            if (sim.world().gaugeOf(agent, id, rules)) {
                agents.push_back(agent);
                anyAllowed |= allowed[agent.index];
            }
        }
        if (agents.empty() || !need.queues || (need.rate >= 0 && need.during.empty()))
            continue;
        const std::string& state = rules.states[need.queues].name;
        if (!canRaise(rules, need.queues, id))
            found.push_back(needProblem(sim,
                                        {.kind = "never_raised",
                                         .label = "need never met",
                                         .what = say::neverRaised(need.name, state),
                                         .state = state,
                                         .where = whereRaised(rules, need.queues)},
                                        agents));
        std::set<CategoryId> told;
        for (const NeedDef::Threshold& threshold : need.thresholds | std::views::reverse) {
            // A higher threshold may be meant for some schedules only. Below the last there is nothing to fall back on.
            const CategorySet category = setOf(threshold.rank.category);
            const bool isLast = &threshold == &need.thresholds.back();
            std::vector<AgentId> barred;
            std::ranges::copy_if(agents, std::back_inserter(barred), [&](AgentId agent) {
                return ((isLast ? allowed[agent.index] : anyAllowed) & category) == 0;
            });
            if (!barred.empty() && told.insert(threshold.rank.category).second)
                found.push_back(
                    needProblem(sim,
                                {.kind = "never_allowed",
                                 .label = "never allowed",
                                 .what = say::thresholdNeverAllowed(state, need.name, roundedPoints(threshold.level),
                                                                    rules.categories[threshold.rank.category].name),
                                 .state = state,
                                 .where = where::threshold(rules, id, threshold, "category")},
                                barred));
        }
    }
    return found;
}

} // namespace reeve::explain
