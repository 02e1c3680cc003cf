#include "editor/authoring/state_drawing.h"

#include "core/base/text.h"
#include "core/edit/definitions.h"
#include "core/edit/state_edits.h"
#include "core/scenario/registry.h"
#include "core/source/describe_rules.h"

namespace reeve::editor {

std::pair<Graph, std::vector<EdgePlace>> drawingOf(const std::string& name, const Value& state, const Rules& rules) {
    Graph graph{.name = name};
    std::vector<EdgePlace> places;
    const auto nodeNamed = [&](const Value& written) {
        const Member* node = findNamed(state["nodes"], written.text());
        return node && !node->value.isNull() ? node->key : std::string();
    };
    const auto addEdges = [&](const std::string& from, const std::string& key, GraphEdge::On on) {
        const Value::Array edges = edgesAt(state, from, key);
        for (int at = 0; at < std::ssize(edges); ++at) {
            const Value& edge = edges[at];
            const std::string to = nodeNamed(edge["to"]);
            if (from.empty() && !edge.has("if")) {
                graph.start = to;
            } else if (!to.empty() || (!edge.has("to") && !from.empty())) {
                const bool fails =
                    edge.has("end") ? foldedName(edge["end"].text()) == "fail" : on == GraphEdge::On::Fail;
                graph.edges.push_back({from, to, on, edge["label"].text(), edge["if"].text(), fails});
                places.push_back({from, key, at});
            }
        }
        return edges.empty() || edges.back().has("if");
    };
    addEdges({}, "start", GraphEdge::On::Success);
    for (const auto& [key, node, offset] : state["nodes"].members()) {
        if (node.isNull())
            continue;
        GraphNode& drawn = graph.nodes.emplace_back(GraphNode{.name = key, .does = node["do"].text()});
        drawn.nested = !rules.registry->findAction(drawn.does) && rules.states.find(drawn.does);
        drawn.pausePoint = node.has("pause") && foldedName(node["pause"].text()) != "never";
        drawn.detail = node["note"].text();
        drawn.label = node["label"].text();
        drawn.summary = nodeSummary(rules, node);
        if (const Value::Array& at = node["position"].items(); at.size() == 2)
            drawn.at = GraphPoint{at[0].number(), at[1].number()};
        if (addEdges(key, "success", GraphEdge::On::Success)) {
            graph.edges.push_back({.from = key});
            places.push_back({key, "success", -1});
        }
        addEdges(key, "fail", GraphEdge::On::Fail);
        if (const std::string next = nodeNamed(node["on_yield"]); !next.empty()) {
            graph.edges.push_back({key, next, GraphEdge::On::Yield});
            places.push_back({key, "on_yield", -1});
        }
    }
    return {graph, places};
}

} // namespace reeve::editor
