#include "core/edit/state_edits.h"

#include "core/base/function_ref.h"
#include "core/base/text.h"
#include "core/edit/definitions.h"

namespace reeve {
namespace {

JsonPath pathOf(const std::string& node, const std::string& key) {
    return node.empty() ? JsonPath{key} : JsonPath{"nodes", node, key};
}

/// `to` gives each named node's new name, or an empty one to take away the edges that lead there.
void redirect(Value& state, FunctionRef<std::string(const std::string&)> to) {
    const auto inList = [&](const std::string& node, const std::string& key) {
        const Value::Array old = edgesAt(state, node, key);
        Value::Array edges;
        for (Value edge : old)
            if (!edge.has("to") || !to(edge["to"].text()).empty())
                edges.push_back(edge.has("to") ? edge.set("to", to(edge["to"].text())) : edge);
        if (edges != old)
            setEdges(state, node, key, edges);
    };
    inList({}, "start");
    const Value nodes = state["nodes"];
    for (const Member& node : nodes.members()) {
        inList(node.key, "success");
        inList(node.key, "fail");
        if (const Value& next = node.value["on_yield"]; next.isString() && to(next.text()).empty())
            removeAt(state, pathOf(node.key, "on_yield"));
        else if (next.isString())
            setAt(state, pathOf(node.key, "on_yield"), to(next.text()));
    }
}

} // namespace

Value::Array edgesAt(const Value& state, const std::string& node, const std::string& key) {
    Value::Array edges = itemsOf(valueAt(state, pathOf(node, key)));
    for (Value& edge : edges)
        if (!edge.isObject())
            edge = Value::object({{"to", edge}});
    return edges;
}

void setEdges(Value& state, const std::string& node, const std::string& key, Value::Array edges) {
    for (Value& edge : edges)
        if (edge.members().size() == 1 && edge.has("to"))
            edge = Value(edge["to"]);
    const JsonPath path = pathOf(node, key);
    if (edges.empty())
        return removeAt(state, path);
    const Value written = edges.size() == 1 ? edges[0] : Value(edges);
    // A reader looks for the start before the nodes.
    if (node.empty() && !state.has(key)) {
        Value::Members& members = state.editMembers();
        members.insert(std::ranges::find(members, "nodes", &Member::key), {key, written});
    }
    setAt(state, path, written);
}

std::string freeNodeName(const Value& state, const std::string& stem) {
    std::string name = stem;
    for (int number = 2; findNamed(state["nodes"], name); ++number)
        name = stem + '_' + std::to_string(number);
    return name;
}

void removeNodes(Value& state, const std::set<std::string>& names) {
    redirect(state, [&](const std::string& to) {
        const Member* node = findNamed(state["nodes"], to);
        return node && names.contains(node->key) ? std::string() : to;
    });
    for (const std::string& name : names)
        removeAt(state, {"nodes", name});
    Value::Array start = edgesAt(state, {}, "start");
    const Value::Members& left = state["nodes"].members();
    const auto first = std::ranges::find_if(left, [](const Member& node) { return !node.value.isNull(); });
    if (first != left.end() && (start.empty() || start.back().has("if"))) {
        start.push_back(Value::object({{"to", first->key}}));
        setEdges(state, {}, "start", start);
    }
}

void renameNode(Value& state, const std::string& from, const std::string& to) {
    if (renameAt(state, {"nodes", from}, to))
        redirect(state, [&](const std::string& name) { return foldedName(name) == foldedName(from) ? to : name; });
}

std::set<std::string> pasteNodes(Value& state, const Value& nodes, Pos by) {
    std::map<std::string, std::string> names;
    for (const Member& node : nodes.members()) {
        const std::string name = names[foldedName(node.key)] = freeNodeName(state, node.key);
        setAt(state, {"nodes", name}, Value::object());
    }
    Value piece = Value::object({{"nodes", nodes}});
    redirect(piece,
             [&](const std::string& to) { return names.contains(foldedName(to)) ? names.at(foldedName(to)) : ""; });
    std::set<std::string> pasted;
    for (const Member& member : piece["nodes"].members()) {
        Value node = member.value;
        if (const Value::Array at = node["position"].items(); at.size() == 2)
            node.set("position", Value::array({at[0].number() + by.x, at[1].number() + by.y}));
        setAt(state, {"nodes", *pasted.insert(names.at(foldedName(member.key))).first}, node);
    }
    if (!state.has("start") && !pasted.empty())
        setEdges(state, {}, "start", {names.at(foldedName(nodes.members()[0].key))});
    return pasted;
}

} // namespace reeve
