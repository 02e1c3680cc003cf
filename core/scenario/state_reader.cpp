#include "core/scenario/fields.h"
#include "core/scenario/format.h"
#include "core/scenario/guard.h"
#include "core/scenario/merge.h"
#include "core/scenario/rule_parts.h"

#include <fmt/format.h>

namespace reeve {
namespace {

ActivitySet declareActivity(const Value& name, Rules& rules, Sources& sources) {
    if (!name.isString() ||
        !(rules.activities.find(name.text()) ||
          withinLimit(rules.activities.size() + 1, limits::activities, "activities", name, sources)))
        return 0;
    return ActivitySet{1} << rules.activities.declare(name.text()).index;
}

void declareSlot(StateDef& state, const std::string& name, Offset at, Sources& sources) {
    const std::string folded = foldedName(name);
    if (folded == "job" || folded == "self")
        sources.error(at, fmt::format("{} cannot be changed; choose another name", inQuotes(name)));
    else if (std::ssize(state.variables) >= limits::variables)
        sources.error(at, fmt::format("a state has more variables than the limit of {}", limits::variables));
    else if (std::ranges::count(state.variables, folded) == 0)
        state.variables.push_back(folded);
}

void declareNode(const Member& written, StateId owner, Rules& rules, Sources& sources) {
    Node node{.name = written.key, .label = written.value["label"].text(), .owner = owner, .written = written.value};
    const std::string& doing = written.value["do"].text();
    node.kind = rules.registry->findAction(doing);
    node.nested = node.kind ? StateId() : rules.states.find(doing);
    node.activity = declareActivity(written.value["activity"], rules, sources);
    if (written.key.find('/') != std::string::npos)
        sources.error(written.begin, "a node's name cannot hold a \"/\", which separates the nodes of a path");
    if (node.kind)
        for (const Param& param : node.kind->params)
            if (const Value& name = written.value[param.name]; param.kind == ParamKind::NewSlot && name.isString())
                declareSlot(rules.states[owner], name.text(), name.begin, sources);
    rules.states[owner].nodes.emplace_back(rules.nodes.size());
    rules.nodes.push_back(std::move(node));
}

class StateReader {
public:
    StateReader(StateId id, Rules& rules, Sources& sources) : id_(id), rules_(rules), scope_{rules, sources, id} {}

    void read(const Value& record) {
        const std::string what = "the state " + inQuotes(state().name);
        checkRecord(record, format::state(), scope_, what);
        state().crossesDanger = record["crosses_danger"].flag();
        state().loops = record["loops"].flag();
        state().accepts = rules_.accept(record["accept"]);
        state().initial = assignments(record["variables"], false);
        state().start = edges(record["start"]);
        const std::vector<Edge>& start = state().start;
        if (record.isObject() && start.empty())
            scope_.sources.error(record, what + " needs the key \"start\", with its first node");
        else if (!start.empty() && (start.back().guard || std::ranges::any_of(itemsOf(record["start"]), endsState)))
            scope_.sources.error(record["start"], "every start must lead to a node, and the last must have no guard");
        for (const NodeId node : state().nodes)
            readNode(rules_.nodes[node.index]);
    }

private:
    StateDef& state() { return rules_.states[id_]; }
    static bool endsState(const Value& edge) { return edge.isObject() && !edge.has("to"); }

    std::vector<Assignment> assignments(const Value& table, bool adds) {
        std::vector<Assignment> all;
        for (const Member& each : table.members()) {
            const Assignment assignment{findSlot(rules_, id_, each.key), findSlot(rules_, id_, each.value.text()),
                                        each.value.integer(), adds};
            if (assignment.slot == slot::job || assignment.slot == slot::self)
                scope_.sources.error(each.begin, fmt::format("{} cannot be changed", inQuotes(each.key)));
            all.push_back(assignment);
        }
        return all;
    }

    std::vector<Edge> edges(const Value& written) {
        std::vector<Edge> all;
        bool lastWasUnguarded = false;
        for (const Value& each : itemsOf(written)) {
            if (std::exchange(lastWasUnguarded, !each.has("if")))
                scope_.sources.error(each, "this edge can never be taken, as the one before it has no guard");
            Edge edge{.to = rules_.findNode(id_, (each.isString() ? each : each["to"]).text()),
                      .label = each["label"].text(),
                      .assignments = assignments(each["set"], false)};
            std::ranges::copy(assignments(each["add"], true), std::back_inserter(edge.assignments));
            if (each["if"].isString())
                edge.guard = readGuard(each["if"], rules_, scope_);
            if (each.has("end"))
                edge.succeeds = foldedName(each["end"].text()) == "success";
            if (each.has("end") && each.has("to"))
                scope_.sources.error(each, "an edge has either \"to\" or \"end\"");
            all.push_back(std::move(edge));
        }
        return all;
    }

    void readNode(Node& node) {
        const Params& own = node.kind ? node.kind->params : format::nestedState();
        Value checked = node.written;
        if (!node.kind && !node.nested && checked.isObject())
            // What it does is unknown, so its other keys cannot be judged.
            std::erase_if(checked.editMembers(),
                          [](const Member& each) { return !findParam(format::node(), each.key); });
        const bool sound = checkRecord(checked, format::node(), scope_, "the node " + inQuotes(node.name), own);

        const Fields fields(node.written, format::node(), rules_);
        node.onSuccess = edges(fields["success"]);
        node.onFailure = edges(fields["fail"]);
        node.pause = fields.is("pause", "after")    ? Node::Pause::After
                     : fields.is("pause", "always") ? Node::Pause::Always
                                                    : Node::Pause::Never;
        node.onYield = rules_.findNode(id_, fields["on_yield"].text());
        if (const Value::Array& at = fields["position"].items(); at.size() == 2)
            node.position = {at[0].number(), at[1].number()};

        Args args(node.written, own, rules_, id_, scope_.sources);
        if (!own.empty() && own.front().kind == ParamKind::Slot)
            node.argument = args.slot(own.front().name);
        if (node.kind && sound)
            node.action = node.kind->make(args);
    }

    StateId id_;
    Rules& rules_;
    Scope scope_;
};

/// Walks nested states. It refuses cycles and great depth, and marks a state as needing a target if one inside it does.
class NestingCheck {
public:
    NestingCheck(Rules& rules, Sources& sources) : rules_(rules), sources_(sources), depths_(rules.states.size()) {}

    int depthOf(StateId id) {
        if (depths_[id.index] > 0)
            return depths_[id.index];
        path_.push_back(id);
        StateDef& state = rules_.states[id];
        int depth = 1;
        for (const NodeId nodeId : state.nodes) {
            const Node& node = rules_[nodeId];
            if (!node.nested || closesRing(node))
                continue;
            const int inner = std::ssize(path_) > limits::stateDepth ? limits::stateDepth : depthOf(node.nested);
            if (inner == limits::stateDepth)
                sources_.error(node.written["do"],
                               fmt::format("states are nested deeper than the limit of {}", limits::stateDepth));
            depth = std::max(depth, inner + 1);
        }
        settleTarget(state);
        path_.pop_back();
        return depths_[id.index] = depth;
    }

private:
    bool closesRing(const Node& node) {
        const auto first = std::ranges::find(path_, node.nested);
        if (first == path_.end())
            return false;
        std::string ring;
        for (auto each = first; each != path_.end(); ++each)
            ring += rules_.states[*each].name + " → ";
        sources_.error(node.written["do"], "a state cannot contain itself: " + ring + rules_.states[node.nested].name);
        return true;
    }

    void settleTarget(StateDef& state) const {
        bool usesTarget = false;
        for (const NodeId id : state.nodes) {
            const Node& node = rules_[id];
            const StateDef* inner = node.nested ? &rules_.states[node.nested] : nullptr;
            usesTarget = usesTarget || (node.argument == slot::target && (!inner || inner->readsTarget));
            state.needsTarget = state.needsTarget || (inner && inner->needsTarget && !inner->readsTarget);
        }
        state.readsTarget = usesTarget && !findsTarget(state);
        state.needsTarget = state.needsTarget || state.readsTarget;
    }

    bool findsTarget(const StateDef& state) const {
        const auto sets = [](const std::vector<Assignment>& all) {
            return std::ranges::count(all, slot::target, &Assignment::slot) > 0;
        };
        const auto anySets = [&](const std::vector<Edge>& all) {
            return std::ranges::any_of(all, sets, &Edge::assignments);
        };
        return sets(state.initial) || anySets(state.start) || std::ranges::any_of(state.nodes, [&](NodeId id) {
                   const Node& node = rules_[id];
                   return anySets(node.onSuccess) || anySets(node.onFailure) ||
                          (node.kind && std::ranges::any_of(node.kind->params, [&](const Param& param) {
                               return param.kind == ParamKind::NewSlot &&
                                      Fields(node.written, node.kind->params, rules_).is(param.name, "target");
                           }));
               });
    }

    Rules& rules_;
    Sources& sources_;
    std::vector<int> depths_;
    std::vector<StateId> path_;
};

/// Checks that each `rest` can end: its need must rise during the activities of its node.
void checkRests(const Rules& rules, Sources& sources) {
    // A nested state may get its activity from any state around it.
    std::vector<bool> isNested(rules.states.size());
    for (const Node& node : rules.nodes)
        if (node.nested)
            isNested[node.nested.index] = true;
    for (const Node& node : rules.nodes) {
        const NeedId id =
            node.action && node.kind->name == "rest" ? rules.needs.find(node.written["need"].text()) : NeedId();
        if (!id)
            continue;
        const NeedDef& need = rules.needs[id];
        const ActivitySet own = node.activity | rules.states[node.owner].activity;
        const auto applies = std::ranges::find_if(need.during, [&](const NeedDef::During& each) {
            return (each.activity & own) != 0 || (isNested[node.owner.index] && each.rate > 0);
        });
        if ((applies == need.during.end() ? need.rate : applies->rate) <= 0)
            sources.error(node.written["need"],
                          fmt::format(R"({} never rises here, so this would not end; give this node an "activity", )"
                                      R"(and the need a positive rate "during" it)",
                                      inQuotes(need.name)));
    }
}

} // namespace

void declareStates(Rules& rules, Sources& sources) {
    const Value& table = rules.written["states"];
    if (!withinLimit(table.members().size(), limits::definitions, "states", table, sources))
        return;
    for (const Member& each : table.members()) {
        if (rules.states.find(each.key))
            sources.error(each.begin, fmt::format("the name {} is given twice", inQuotes(each.key)));
        else if (rules.registry->findAction(each.key) || trimmed(each.key).empty() ||
                 each.key.find('/') != std::string::npos)
            sources.error(each.begin, fmt::format("a state cannot be called {}: its name must not be empty, hold a "
                                                  "\"/\" or be an action's",
                                                  inQuotes(each.key)));
        rules.states.declare(each.key);
    }
    const Inheritance inheritance(table);
    for (const StateDef& declared : rules.states) {
        const StateId id = rules.states.idOf(declared);
        StateDef& state = rules.states[id];
        const Value record = inheritance.recordOf(state.name);
        if (inheritance.isEndless(state.name))
            sources.error(record["extends"], fmt::format("the state {} extends itself, or more than {} others",
                                                         inQuotes(state.name), Inheritance::deepest));
        state.activity = declareActivity(record["activity"], rules, sources);
        state.variables = {"target"};
        for (const Member& variable : record["variables"].members())
            declareSlot(state, variable.key, variable.begin, sources);
        if (withinLimit(record["nodes"].members().size(), limits::nodes, "nodes", record["nodes"], sources))
            for (const Member& node : record["nodes"].members())
                if (!node.value.isNull())
                    declareNode(node, id, rules, sources);
    }
}

void readStates(Rules& rules, Sources& sources) {
    const Inheritance inheritance(rules.written["states"]);
    for (const StateDef& state : rules.states)
        StateReader(rules.states.idOf(state), rules, sources).read(inheritance.recordOf(state.name));
    checkRests(rules, sources);
    NestingCheck nesting(rules, sources);
    for (const StateDef& state : rules.states)
        nesting.depthOf(rules.states.idOf(state));
    for (const Node& node : rules.nodes)
        if (node.kind && !node.argument)
            for (const Param& param : node.kind->params)
                if (param.kind == ParamKind::State)
                    requireNoTarget(rules, node.written[param.name], sources);
}

} // namespace reeve
