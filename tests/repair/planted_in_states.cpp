#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/repair/planting.h"

#include <algorithm>

namespace reeve::test::planting {
namespace {

using Texts = std::vector<std::string>;

constexpr std::array outcomes{"success", "fail"};

struct NodeAt {
    std::string state;
    std::string name;
    Value node;
    /// All the nodes of its state.
    Value siblings;
};

std::vector<NodeAt> nodesOf(const Colony& colony) {
    std::vector<NodeAt> found;
    for (const std::string& state : colony.states) {
        const Value& nodes = colony.rule("states", state)["nodes"];
        for (const Member& node : nodes.members())
            if (node.value.isObject())
                found.push_back({state, node.key, node.value, nodes});
    }
    return found;
}

/// Adds the mistake of another value for a node's key. A null or an empty list leaves the key out.
void addKey(const Colony& colony, Mistakes& out, const NodeAt& at, const char* key, const Value& value) {
    const Value& before = at.node[key];
    const bool isLost = listOf(value).empty();
    if (before != value)
        Fault(colony)
            .setNode(at.state, at.name, isLost ? without(at.node, key) : with(at.node, key, value))
            .addTo(out, "Changed {}.{}.{} from {} to {}.", at.state, at.name, key,
                   before.isNull() ? "nothing" : toJson(before), isLost ? "nothing" : toJson(value));
}

const std::string& endOf(const Value& edge) {
    return edge.isObject() ? edge["to"].text() : edge.text();
}

Value leadingTo(const Value& edge, const std::string& node) {
    return edge.isObject() ? with(edge, "to", node) : Value(node);
}

/// Gives every edge the forms that `change` makes of it. A null one is no edge.
template <class Change>
void changeEdges(const Colony& colony, Mistakes& out, Change change) {
    for (const NodeAt& at : nodesOf(colony))
        for (const char* outcome : outcomes) {
            const Value::Array edges = listOf(at.node[outcome]);
            for (std::size_t i = 0; i < edges.size(); ++i)
                for (const Value& edge : change(at, edges[i]))
                    addKey(colony, out, at, outcome,
                           edge.isNull() ? withoutItem(edges, i) : withItem(at.node[outcome], i, edge));
        }
}

void pauseDropped(const Colony& colony, Mistakes& out) {
    for (const NodeAt& at : nodesOf(colony))
        if (at.node.has("pause"))
            Fault(colony)
                .setNode(at.state, at.name, without(without(at.node, "pause"), "on_yield"))
                .addTo(out, "Took the pause from {}.{}.", at.state, at.name);
}

void edgeLost(const Colony& colony, Mistakes& out) {
    changeEdges(colony, out, [](const NodeAt&, const Value&) { return Value::Array(1); });
}

void edgeAdded(const Colony& colony, Mistakes& out) {
    for (const NodeAt& at : nodesOf(colony))
        for (const Member& other : at.siblings.members())
            if (!at.node.has("success"))
                addKey(colony, out, at, "success", other.key);
            else if (other.key == at.name && at.node["do"].text() == "find" && !at.node.has("fail"))
                addKey(colony, out, at, "fail", other.key);
}

void edgeWrongNode(const Colony& colony, Mistakes& out) {
    changeEdges(colony, out, [](const NodeAt& at, const Value& edge) {
        Value::Array forms;
        // Most failures never happen, and their edges would hide the mistake.
        const Value::Array usual = listOf(at.node["success"]);
        if (!endOf(edge).empty() && std::find(usual.begin(), usual.end(), edge) != usual.end())
            for (const Member& other : at.siblings.members())
                forms.push_back(leadingTo(edge, other.key));
        return forms;
    });
}

/// The guard with one occurrence of one of the first words replaced by the second, in every way.
Texts replacedOnce(const std::string& guard, std::initializer_list<std::pair<std::string_view, const char*>> words) {
    Texts forms;
    for (const auto& [from, to] : words)
        for (std::size_t at = guard.find(from); at != std::string::npos; at = guard.find(from, at + 1))
            forms.push_back(std::string(guard).replace(at, from.size(), to));
    return forms;
}

Texts flipped(const std::string& guard) {
    return replacedOnce(guard, {{"<", ">"}, {">", "<"}, {"==", "!="}, {"!=", "=="}});
}

Texts rejoined(const std::string& guard) {
    return replacedOnce(guard, {{" and ", " or "}, {" or ", " and "}});
}

Texts negated(const std::string& guard) {
    Texts forms = replacedOnce(guard, {{"not ", ""}});
    if (forms.empty() && guard.find(' ') == std::string::npos)
        forms.push_back("not " + guard);
    return forms;
}

/// The guard with the number or time on the right of one comparison far out.
Texts misnumbered(const std::string& guard) {
    Texts forms;
    for (std::size_t at = guard.find_first_of("<>="); at != std::string::npos; at = guard.find_first_of("<>=", at)) {
        at = guard.find_first_not_of("<>= ", at);
        const std::string word = guard.substr(at, guard.find_first_not_of("0123456789.:", at) - at);
        const auto add = [&](const std::string& other) {
            forms.push_back(std::string(guard).replace(at, word.size(), other));
        };
        if (word.find(':') != std::string::npos) {
            add(timeOf(minutesOf(word) + 12 * 60));
        } else if (const std::optional<int> number = toNumber<int>(word)) {
            add(std::to_string(std::max(1, *number) * 10));
            if (*number >= 10)
                add(std::to_string(*number / 10));
        }
    }
    return forms;
}

/// Gives the guard of every edge, also those at a state's start, the forms that `change` makes of it.
template <Texts (*change)(const std::string&)>
void changeGuards(const Colony& colony, Mistakes& out) {
    changeEdges(colony, out, [](const NodeAt&, const Value& edge) {
        Value::Array forms;
        if (edge.has("if"))
            for (const std::string& guard : change(edge["if"].text()))
                forms.push_back(with(edge, "if", guard));
        return forms;
    });
    for (const std::string& name : colony.states) {
        const Value& state = colony.rule("states", name);
        const Value::Array& edges = state["start"].items();
        for (std::size_t i = 0; i < edges.size(); ++i)
            if (edges[i].has("if"))
                for (const std::string& guard : change(edges[i]["if"].text()))
                    Fault(colony)
                        .setState(name, with(state, "start", withItem(edges, i, with(edges[i], "if", guard))))
                        .addTo(out, R"(At the start of {}, "{}" became "{}".)", name, edges[i]["if"].text(), guard);
    }
}

void claimOff(const Colony& colony, Mistakes& out) {
    // A claim matters only where seats are limited.
    Names seats;
    for (const Member& type : colony.given("users")) {
        seats.insert(type.key);
        for (const Value& tag : listOf(colony.inherited(type.key, "tags")))
            seats.insert(tag.text());
    }
    const auto namesSeat = [&](const Value& types) {
        return std::any_of(seats.begin(), seats.end(), [&](const std::string& seat) { return mentions(types, seat); });
    };
    Names worksAtSeat;
    for (const Member& job : colony.given("job")) {
        if (namesSeat(job.value["from"]))
            worksAtSeat.insert(job.value["state"].text());
        if (job.value["reserve"].flag())
            Fault(colony)
                .set("types", job.key, "job", without(job.value, "reserve"))
                .addTo(out, "The workers of a {} no longer reserve.", job.key);
    }
    for (const NodeAt& at : nodesOf(colony)) {
        if (namesSeat(at.node["type"]) || (at.node["for_job"].flag() && worksAtSeat.contains(at.state)))
            addKey(colony, out, at, "claim", false);
        if (at.node["reserve"].flag())
            addKey(colony, out, at, "reserve", {});
    }
}

/// Gives a key of each node that has it every other one of the names.
void changeNames(const Colony& colony, Mistakes& out, const char* key, const Names& names) {
    for (const NodeAt& at : nodesOf(colony))
        for (const std::string& name : names)
            if (at.node.has(key) && !at.node[key].text().starts_with('$') && !mentions(at.node[key], name))
                addKey(colony, out, at, key, name);
}

void actionWrongType(const Colony& colony, Mistakes& out) {
    changeNames(colony, out, "type", colony.objectTypes);
}

void actionWrongGood(const Colony& colony, Mistakes& out) {
    for (const char* key : {"holding", "uses", "goods"})
        changeNames(colony, out, key, colony.goods);
}

void actionWrongNeed(const Colony& colony, Mistakes& out) {
    // The loader itself refuses a `rest` for a need that does not rise.
    for (const NodeAt& at : nodesOf(colony))
        for (const std::string& need : colony.needs)
            if (at.node["do"].text() == "change_need")
                addKey(colony, out, at, "need", need);
}

void actionNumberFarOut(const Colony& colony, Mistakes& out) {
    for (const NodeAt& at : nodesOf(colony)) {
        if (at.node.has("ticks"))
            addKey(colony, out, at, "ticks", timesTen(at.node["ticks"]));
        if (at.node.has("by"))
            addKey(colony, out, at, "by", -at.node["by"].number());
        for (const char* key : {"until", "count", "radius"})
            if (at.node.has(key))
                addKey(colony, out, at, key, tenth(at.node[key]));
    }
}

/// The state with every edge that led to one node leading to another.
Value redirected(Value state, const std::string& from, const std::string& to) {
    const auto redirect = [&](Value& record, const char* key) {
        const Value::Array edges = listOf(record[key]);
        for (std::size_t i = 0; i < edges.size(); ++i)
            if (endOf(edges[i]) == from)
                record.set(key, withItem(record[key], i, leadingTo(edges[i], to)));
    };
    redirect(state, "start");
    Value nodes = state["nodes"];
    for (Member& node : nodes.editMembers())
        for (const char* key : {"success", "fail", "on_yield"})
            redirect(node.value, key);
    return with(state, "nodes", nodes);
}

/// Where a node goes on success if no guard holds. Empty if that is no other node.
std::string nextOf(const NodeAt& at) {
    const Value::Array edges = listOf(at.node["success"]);
    return edges.empty() || endOf(edges.back()) == at.name ? std::string() : endOf(edges.back());
}

void nodeRemoved(const Colony& colony, Mistakes& out) {
    for (const NodeAt& at : nodesOf(colony))
        if (const std::string next = nextOf(at); !next.empty()) {
            const Value state = redirected(colony.rule("states", at.state), at.name, next);
            Fault(colony)
                .setState(at.state, with(state, "nodes", without(state["nodes"], at.name)))
                .addTo(out, "Removed {}.{}, and led its edges on to {}.", at.state, at.name, next);
        }
}

void nodesSwapped(const Colony& colony, Mistakes& out) {
    for (const NodeAt& at : nodesOf(colony)) {
        const std::string next = nextOf(at);
        if (!at.node["success"].isString() || !at.siblings.has(next))
            continue;
        const Value state = redirected(colony.rule("states", at.state), at.name, next);
        Value nodes = state["nodes"];
        const Value second = nodes[next];
        nodes.set(at.name, second.has("success") ? with(nodes[at.name], "success", second["success"])
                                                 : without(nodes[at.name], "success"));
        nodes.set(next, with(second, "success", at.name));
        Fault(colony)
            .setState(at.state, with(state, "nodes", nodes))
            .addTo(out, "In {}, {} now comes before {}.", at.state, next, at.name);
    }
}

void outcomesSwapped(const Colony& colony, Mistakes& out) {
    for (const NodeAt& at : nodesOf(colony)) {
        Value node = at.node;
        for (Member& member : node.editMembers())
            if (member.key == "success" || member.key == "fail")
                member.key = member.key == "fail" ? "success" : "fail";
        if (at.node["success"] != at.node["fail"])
            Fault(colony)
                .setNode(at.state, at.name, node)
                .addTo(out, "Swapped success and fail at {}.{}.", at.state, at.name);
    }
}

/// The states that need no target, and so can be a trigger's.
Names errands(const Colony& colony) {
    Names found;
    for (const StateDef& state : colony.scenario->rules.states)
        if (!state.needsTarget && !state.readsTarget && (colony.states.contains(state.name) || state.name == "roam"))
            found.insert(state.name);
    return found;
}

/// Gives whichever of the keys a trigger has the values that `change` makes of it.
template <class Change>
void changeTriggers(const Colony& colony, Mistakes& out, std::initializer_list<const char*> keys, Change change) {
    for (const auto& [type, name] : colony.triggers) {
        const Value& trigger = colony.rule("types", type)["triggers"][name];
        for (const char* key : keys)
            for (const std::string& value : trigger.has(key) ? change(trigger[key].text()) : Texts())
                if (value != trigger[key].text())
                    Fault(colony)
                        .setTrigger(type, name, with(trigger, key, value))
                        .addTo(out, R"(In the trigger {} of {}, "{}" became "{}".)", name, type, trigger[key].text(),
                               value);
    }
}

void triggerWrongGuard(const Colony& colony, Mistakes& out) {
    for (const auto change : {flipped, rejoined, negated, misnumbered})
        changeTriggers(colony, out, {"when"}, change);
}

void triggerWrongState(const Colony& colony, Mistakes& out) {
    const Names states = errands(colony);
    changeTriggers(colony, out, {"start", "queue"},
                   [&](const std::string&) { return Texts(states.begin(), states.end()); });
}

void triggerWrongPriority(const Colony& colony, Mistakes& out) {
    changeTriggers(colony, out, {"priority"}, [](const std::string&) {
        return Texts{"lowest", "want_normal", "highest"};
    });
}

void triggerStray(const Colony& colony, Mistakes& out) {
    constexpr std::array guards{"load > 0", "clock >= 10:00", "health > 50", "allowed(work)"};
    std::size_t turn = 0;
    for (const std::string& type : colony.agentTypes)
        for (const std::string& state : errands(colony)) {
            const char* guard = guards[turn++ % guards.size()];
            const Value trigger = Value::object(
                {{"when", guard}, {turn % 3 == 0 ? "start" : "queue", state}, {"priority", "job_urgent"}});
            Fault(colony)
                .setTrigger(type, "habit", trigger)
                .addTo(out, "Gave {} the trigger {}.", type, toJson(trigger));
        }
}

} // namespace

std::vector<Kind> stateKinds() {
    return {{"pause_dropped", pauseDropped},
            {"edge_lost", edgeLost},
            {"edge_added", edgeAdded},
            {"edge_wrong_node", edgeWrongNode},
            {"comparison_flipped", changeGuards<flipped>},
            {"comparison_off", changeGuards<misnumbered>},
            {"and_or_swapped", changeGuards<rejoined>},
            {"claim_off", claimOff},
            {"action_wrong_type", actionWrongType},
            {"action_wrong_good", actionWrongGood},
            {"action_wrong_need", actionWrongNeed},
            {"action_number_far_out", actionNumberFarOut},
            {"node_removed", nodeRemoved},
            {"nodes_swapped", nodesSwapped},
            {"outcomes_swapped", outcomesSwapped},
            {"trigger_wrong_guard", triggerWrongGuard},
            {"trigger_wrong_state", triggerWrongState},
            {"trigger_wrong_priority", triggerWrongPriority},
            {"trigger_stray", triggerStray}};
}

} // namespace reeve::test::planting
