#include "editor/authoring/node_records.h"

#include "core/edit/json_edit.h"
#include "core/scenario/format.h"
#include "core/scenario/registry.h"

namespace reeve::editor {
namespace {

/// The state that the rules have for walking to a target, which plans again when the way is blocked.
std::string walkingState(const Rules& rules) {
    for (const Member& state : rules.written["states"].members())
        if (state.value["nodes"][state.value["start"].text()]["do"] == "plan_route")
            return state.key;
    return {};
}

} // namespace

Params nodeParams(const Rules& rules, const Value& node) {
    const ActionKind* action = rules.registry->findAction(node["do"].text());
    const Params& own = action ? action->params : format::nestedState();
    Params params = format::node();
    params.insert(params.begin() + 1, own.begin(), own.end());
    return withNote(params);
}

Value fittedNode(const Rules& rules, Value node, const NameSource& names) {
    const Params params = nodeParams(rules, node);
    std::erase_if(node.editMembers(),
                  [&](const Member& member) { return !findParam(params, member.key) && member.key != "meta"; });
    const Value required = startingRecord(params, names);
    for (const Member& member : required.members())
        // The first need or state of the rules is unlikely to be the one that was meant.
        if (!node.has(member.key) && !isChosen(*findParam(params, member.key)))
            node = withKey(node, params, member.key, member.value);
    return node;
}

int addEdge(const Rules& rules, Value& state, const EdgePlace& place, const Value& edge) {
    Value::Array edges = edgesAt(state, place.node, place.key);
    const bool first = edges.empty();
    auto plain = std::ranges::find_if(edges, [](const Value& other) { return !other.has("if"); });
    if (edge.has("if") || plain == edges.end()) {
        plain = edges.insert(plain, edge);
    } else {
        plain->erase(edge.has("to") ? "end" : "to");
        plain->set(edge.members()[0].key, edge.members()[0].value);
    }
    const int index = static_cast<int>(plain - edges.begin());
    setEdges(state, place.node, place.key, edges);
    if (first && !place.node.empty()) {
        Value node = state["nodes"][place.node];
        const Value written = node[place.key];
        node.erase(place.key);
        setAt(state, {"nodes", place.node}, withKey(node, nodeParams(rules, node), place.key, written));
    }
    return index;
}

Value stateThatMeets(const Rules& rules, const std::string& need, const std::string& type) {
    const auto at = [](int x) { return Value::array({x, 0}); };
    const Value find = Value::object({{"do", "find"}, {"type", type}, {"success", "go_there"}, {"position", at(0)}});
    const Value go =
        Value::object({{"do", walkingState(rules)}, {"success", "use"}, {"fail", "search"}, {"position", at(170)}});
    const Value use = Value::object({{"do", "change_need"},
                                     {"at", "target"},
                                     {"need", need},
                                     {"ticks", spellDuration(10 * ticksPerMinute)},
                                     {"fail", "search"},
                                     {"position", at(340)}});
    return Value::object(
        {{"start", "search"}, {"nodes", Value::object({{"search", find}, {"go_there", go}, {"use", use}})}});
}

} // namespace reeve::editor
