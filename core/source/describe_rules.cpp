#include "core/source/describe_rules.h"
#include "core/base/json.h"
#include "core/scenario/format.h"
#include "core/scenario/guard.h"
#include "core/scenario/scenario.h"

#include <set>

namespace reeve {
namespace {

std::string parametersOf(const Rules& rules, const Node& node) {
    std::string text = node.written["note"].text();
    for (const Member& member : node.written.members()) {
        const Param* param = findParam(node.kind ? node.kind->params : format::nestedState(), member.key);
        if (!param)
            continue;
        text += (text.empty() ? "" : "\n") + spoken(member.key) + ": " +
                (param->isLengthOfTime()   ? durationInWords(member.value, rules.settings.perMinute)
                 : member.value.isString() ? member.value.text()
                                           : toJson(member.value));
    }
    return text;
}

void addEdges(Graph& graph, const Rules& rules, const std::string& from, GraphEdge::On on,
              const std::vector<Edge>& edges, bool drawFallThrough) {
    const bool failed = on == GraphEdge::On::Fail;
    for (const Edge& edge : edges)
        graph.edges.push_back({from, edge.to ? rules[edge.to].name : std::string(), on, edge.label,
                               edge.guard ? edge.guard->text : std::string(),
                               !edge.to && !edge.succeeds.value_or(!failed)});
    if (drawFallThrough && std::ranges::all_of(edges, [](const Edge& edge) { return edge.guard != nullptr; }))
        graph.edges.push_back({.from = from, .on = on, .endsInFailure = failed});
}

std::vector<ScheduleSpan> spansOf(const Rules& rules, const Schedule& schedule) {
    std::vector<ScheduleSpan> spans;
    for (const Schedule::Span& span : schedule.spans) {
        if (!spans.empty())
            spans.back().to = span.from;
        ScheduleSpan& added = spans.emplace_back(ScheduleSpan{span.from, ticksPerDay});
        for (const Named& category : rules.categories)
            if (const CategoryId id = rules.categories.idOf(category);
                id != category::any && id != category::scared && (span.allowed & setOf(id)) != 0)
                added.allow.push_back(category.name);
    }
    return spans;
}

/// For a table, where a whole clause would not fit.
ByName<std::string> shortReasons(const Rules& rules) {
    ByName<std::string> labels{{"waiting_for_current", "goes next"}};
    for (const ReasonDef& reason : rules.reasons)
        if (!reason.label.empty())
            labels[reason.name] = reason.label;
    return labels;
}

std::vector<std::string> statesByUse(const Scenario& scenario) {
    const Rules& rules = scenario.rules;
    std::set<TypeId> placed;
    for (const AgentSpec& agent : scenario.agents)
        placed.insert(agent.type);
    for (const ObjectSpec& object : scenario.objects)
        placed.insert(object.type);
    // The states of needs come first, so that a new building leaves their colours alone.
    std::map<StateId, int> ranks;
    for (const TypeId id : placed) {
        const TypeDef& type = rules.types[id];
        for (const Trigger& trigger : type.triggers)
            ranks.try_emplace(trigger.state, -1);
        if (type.job)
            ranks[type.job->state] = -2;
        for (const NeedId need : type.needs)
            ranks[rules.needs[need].queues] = -3;
    }
    std::vector<std::pair<int, StateId>> ranked;
    for (const StateId state : rules.states.ids())
        ranked.emplace_back(ranks[state], state);
    std::ranges::sort(ranked);
    std::vector<std::string> names;
    names.reserve(ranked.size());
    for (const auto& [rank, state] : ranked)
        names.push_back(rules.states[state].name);
    return names;
}

} // namespace

std::string nodeSummary(const Rules& rules, const Value& node) {
    using K = ParamKind;
    constexpr std::array named{K::Types, K::Goods, K::Good, K::Need, K::Gauge, K::State};
    const ActionKind* action = rules.registry->findAction(node["do"].text());
    for (const Param& param : action ? action->params : format::nestedState()) {
        const Value::Array names = itemsOf(node[param.name]);
        if (std::ranges::count(named, param.kind) > 0 && !names.empty() && !names[0].text().starts_with('$'))
            return std::string(splitAt(action->name, '_').first) + ' ' + spoken(names[0].text()) +
                   (names.size() > 1 ? "…" : "");
        if (param.kind == K::Duration && action->params.front().name == param.name && node.has(param.name))
            return spoken(action->name) + ' ' + durationInWords(node[param.name], rules.settings.perMinute);
    }
    return {};
}

Graph graphOf(const Rules& rules, StateId state) {
    const StateDef& definition = rules.states[state];
    Graph graph{.name = definition.name};
    if (!definition.start.empty() && definition.start.back().to)
        graph.start = rules[definition.start.back().to].name;
    addEdges(graph, rules, {}, GraphEdge::On::Success, definition.start, false);
    for (const NodeId id : definition.nodes) {
        const Node& node = rules[id];
        GraphNode& drawn = graph.nodes.emplace_back();
        drawn.name = node.name;
        drawn.label = node.label;
        drawn.nested = static_cast<bool>(node.nested);
        drawn.does = node.nested ? rules.states[node.nested].name : node.written["do"].text();
        drawn.pausePoint = node.pause != Node::Pause::Never;
        drawn.detail = parametersOf(rules, node);
        drawn.summary = nodeSummary(rules, node.written);
        if (node.position)
            drawn.at = GraphPoint{(*node.position)[0], (*node.position)[1]};
        addEdges(graph, rules, node.name, GraphEdge::On::Success, node.onSuccess, true);
        addEdges(graph, rules, node.name, GraphEdge::On::Fail, node.onFailure,
                 node.kind && node.kind->name.starts_with("find"));
        if (node.onYield)
            graph.edges.push_back({node.name, rules[node.onYield].name, GraphEdge::On::Yield});
    }
    return graph;
}

Looks looksOf(const Rules& rules) {
    Looks looks;
    for (const TypeDef& type : rules.types)
        looks.types[type.name] = {type.icon, type.isAgent, type.size.x, type.size.y,
                                  type.job && type.job->state ? rules.states[type.job->state].name : std::string()};
    for (const GoodDef& good : rules.goods)
        looks.goods[good.name] = good.icon;
    return looks;
}

RunInfo infoOf(const Scenario& scenario) {
    const Rules& rules = scenario.rules;
    RunInfo info{.name = scenario.name, .clock = scenario.clock, .simulated = true, .looks = looksOf(rules)};
    info.looks.ground = scenario.ground;
    info.states = statesByUse(scenario);
    for (const StateDef& state : rules.states)
        info.graphs[state.name] = graphOf(rules, rules.states.idOf(state));
    for (const NeedDef& need : rules.needs) {
        NeedLine& line = info.needs.emplace_back(NeedLine{need.name});
        for (const NeedDef::Threshold& threshold : need.thresholds)
            line.thresholds.push_back({pointsOf(threshold.level), nameOf(threshold.rank.priority)});
    }
    info.priorities = priorityNames();
    info.categories = rules.categories.names();
    info.schedules = rules.schedules.names();
    for (const Schedule& schedule : rules.schedules)
        info.scheduleSpans[schedule.name] = spansOf(rules, schedule);
    info.reasons = shortReasons(scenario.rules);
    return info;
}

} // namespace reeve
