#include "core/source/describe_rules.h"
#include "core/base/json.h"
#include "core/scenario/guard.h"
#include "core/scenario/scenario.h"

namespace reeve {
namespace {

std::string parametersOf(const Node& node) {
    std::string text = node.written["note"].text();
    for (const Member& member : node.written.members()) {
        if (node.kind ? !findParam(node.kind->params, member.key) : member.key != "target")
            continue;
        text += (text.empty() ? "" : "\n") + spoken(member.key) + ": " +
                (member.value.isString() ? member.value.text() : toJson(member.value));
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

} // namespace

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
        drawn.detail = parametersOf(node);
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
