#include "core/base/reasons.h"
#include "core/base/text.h"
#include "core/edit/state_edits.h"
#include "core/obstacles/state_graph.h"
#include "core/repair/edits.h"
#include "core/scenario/where.h"

namespace reeve::repair {
namespace {

class GraphEditor {
public:
    GraphEditor(Edits& edits, StateId id)
        : edits_(edits), rules_(edits.design.rules()), def_(rules_.states[id]), path_{"rules", "states", def_.name},
          state_(valueAt(edits.design.view(), path_)), reached_(explain::nodesAfter(rules_, def_.start)) {}

    void editAll(const std::set<std::string>& guards) {
        const Value* builtIn = findAt(builtInView(), path_);
        if (builtIn && *builtIn != state_)
            edits_.add(edits_.suspects.of(path_), say::backToBuiltIn(say::words(def_.name)), {{path_, *builtIn}});
        std::vector<Exit> exits;
        for (const NodeId id : def_.nodes) {
            const Coverage::NodeUse* use = edits_.suspects.useOf(pointerTo(path_ / "nodes" / rules_[id].name));
            if (!use)
                continue;
            if (exits.empty())
                exits.push_back({{}, "start", nullptr});
            if (use->success.count > 0)
                exits.push_back({id, "success", &use->success});
            if (use->failure.count > 0)
                exits.push_back({id, "fail", &use->failure});
            if ((use->failedFor & setOf(reason::outOfRange)) != 0)
                addWalkTo(rules_[id]);
        }
        for (const Exit& exit : exits) {
            redirect(exit);
            addEdges(exit, guards);
            rearrange(exit);
            if (exit.key != "fail")
                moveNodesTo(exit);
            if (exit.key == "success")
                addStepsAfter(exit);
        }
    }

private:
    /// One list of edges: a node's for one ending, or with no node the state's `start`.
    struct Exit {
        NodeId node;
        std::string key;
        const Coverage::Exits* use = nullptr;
    };

    std::string nameOf(const Exit& exit) const { return exit.node ? rules_[exit.node].name : std::string(); }
    JsonPath pathTo(const Exit& exit) const {
        return exit.node ? path_ / "nodes" / nameOf(exit) / exit.key : path_ / exit.key;
    }
    Value::Array edgesOf(const Exit& exit) const { return edgesAt(state_, nameOf(exit), exit.key); }

    void offer(const Exit& exit, double weight, const Fact& words, Value::Array edges) {
        if (weight < edits_.lightest)
            return;
        Value state = state_;
        setEdges(state, nameOf(exit), exit.key, std::move(edges));
        edits_.add(weight, within(edits_.design, path_, words), {{path_, state}}, pointerTo(pathTo(exit)));
    }

    /// Where an edge of this list might lead, as the edge's keys, each with a share that is larger for a likelier one.
    std::vector<std::pair<Value, double>> endsFor(const Exit& exit) const {
        std::vector<std::pair<Value, double>> ends;
        const auto own = std::ranges::find(def_.nodes, exit.node);
        for (const NodeId& id : def_.nodes) {
            const bool isNext = exit.node ? &id == std::to_address(own) + 1 : id == def_.nodes.front();
            const bool neverRan = !edits_.suspects.useOf(where::node(rules_, id));
            double share = !reached_.contains(id) ? 10 : neverRan ? 2 : 1;
            share *= (isNext && exit.key != "fail" ? 3 : 1) * (rules_[id].isFind() ? 2 : 1);
            ends.emplace_back(Value::object({{"to", rules_[id].name}}), id == exit.node ? 0.4 : share);
        }
        if (exit.node) {
            ends.emplace_back(Value::object({{"end", "success"}}), exit.key == "success" ? 1.5 : 0.3);
            ends.emplace_back(Value::object({{"end", "fail"}}), exit.key == "fail" ? 1.5 : 0.1);
        }
        const double scale = 2.0 / static_cast<double>(ends.size() + 6);
        for (auto& [end, share] : ends)
            share *= scale;
        return ends;
    }

    Fact leading(const Exit& exit, const Value& edge, const std::string& old) const {
        if (!exit.node)
            return say::startAt(edge["to"].text(), edge["if"].text(), old);
        return (edge.has("to") ? say::leadTo
                               : say::leadToEnd)(nameOf(exit), std::string(exit.key == "fail" ? "fails" : "succeeds"),
                                                 edge["if"].text(), edge[edge.has("to") ? "to" : "end"].text(), old);
    }

    void redirect(const Exit& exit) {
        const Value::Array edges = edgesOf(exit);
        for (std::size_t at = 0; at < edges.size(); ++at) {
            if (exit.use && !exit.use->taken.contains(static_cast<int>(at)))
                continue;
            const double weight = edits_.suspects.of(edges.size() > 1 ? pathTo(exit) / at : pathTo(exit));
            for (const auto& [end, share] : endsFor(exit)) {
                Value::Array changed = edges;
                changed[at].erase(end.has("to") ? "end" : "to");
                changed[at].set(end.members()[0].key, end.members()[0].value);
                if (changed[at] == edges[at] || weight * share < edits_.lightest)
                    continue;
                const Fact words = leading(exit, changed[at], edges[at].has("to") ? edges[at]["to"].text() : "the end");
                // With no edge, a state ends as its node did.
                if (changed[at] == Value::object({{"end", exit.key}}) && at + 1 == edges.size())
                    changed.pop_back();
                offer(exit, weight * share, words, changed);
            }
        }
    }

    void addEdges(const Exit& exit, const std::set<std::string>& guards) {
        const Value::Array edges = edgesOf(exit);
        const double weight = edits_.suspects.of(pathTo(exit));
        for (const auto& [end, share] : endsFor(exit)) {
            if ((edges.empty() || edges.back().has("if")) && end["end"].text() != exit.key) {
                Value::Array more = edges;
                more.push_back(end);
                offer(exit, weight * share, leading(exit, end, {}), more);
            }
            // A guard cannot be invented, but one that the rules have elsewhere may be wanted here too.
            const double each = 0.4 * weight * share * std::min(share, 1.0) / static_cast<double>(guards.size());
            for (const std::string& guard : each < edits_.lightest * 5 ? std::set<std::string>() : guards) {
                Value::Array more{Value::object({{"if", guard}, end.members()[0]})};
                more.insert(more.end(), edges.begin(), edges.end());
                offer(exit, each, leading(exit, more[0], {}), more);
            }
        }
    }

    void rearrange(const Exit& exit) {
        const Value::Array edges = edgesOf(exit);
        const double weight = edits_.suspects.of(pathTo(exit));
        for (std::size_t at = 0; at < edges.size() && edges.size() > 1; ++at) {
            const Fact edge = say::theEdge(exit.key, exit.node ? say::words(nameOf(exit)) : Fact(),
                                           edges[at].has("to") ? edges[at]["to"].text() : "the end");
            Value::Array changed = edges;
            changed.erase(changed.begin() + static_cast<std::ptrdiff_t>(at));
            offer(exit, weight * (edges[at].has("if") ? 0.3 : 0.1), say::dropEdge(edge), changed);
            if (at > 0 && edges[at].has("if")) {
                changed.insert(changed.begin() + static_cast<std::ptrdiff_t>(at) - 1, edges[at]);
                offer(exit, weight * (edges[at - 1].has("if") ? 0.3 : 3), say::tryEdgeFirst(edge), changed);
            }
        }
    }

    /// Makes each edge that leads to one node lead to another.
    void relink(Value& state, const std::string& from, const Value& to, bool failuresToo) const {
        const auto inList = [&](const std::string& node, const std::string& key) {
            const Value::Array old = edgesAt(state, node, key);
            Value::Array edges;
            for (Value edge : old) {
                if (foldedName(edge["to"].text()) != foldedName(from))
                    edges.push_back(edge);
                else if (!to.isNull())
                    edges.push_back(edge.set("to", to));
            }
            if (edges != old)
                setEdges(state, node, key, edges);
        };
        inList({}, "start");
        for (const NodeId id : def_.nodes) {
            inList(rules_[id].name, "success");
            if (failuresToo)
                inList(rules_[id].name, "fail");
        }
    }

    /// Takes a node out of its chain, and puts it in at this exit.
    void moveNodesTo(const Exit& exit) {
        for (const NodeId id : def_.nodes) {
            const std::string& name = rules_[id].name;
            const Value::Array own = edgesAt(state_, name, "success");
            const double weight = (edits_.suspects.of(path_ / "nodes" / name) + edits_.suspects.of(pathTo(exit))) *
                                  0.25 / static_cast<double>(def_.nodes.size());
            if (id == exit.node || own.size() > 1 || (!own.empty() && own[0].members().size() > 1) ||
                weight < edits_.lightest * 5)
                continue;
            Value state = state_;
            relink(state, name, own.empty() ? Value() : own[0]["to"], false);
            const Value::Array onward = edgesAt(state, nameOf(exit), exit.key);
            setEdges(state, name, "success", onward);
            setEdges(state, nameOf(exit), exit.key, {name});
            if (state != state_)
                edits_.add(weight,
                           within(edits_.design, path_,
                                  exit.node ? say::moveNode(name, nameOf(exit)) : say::moveNodeToStart(name)),
                           {{path_, state}}, pointerTo(path_ / "nodes" / name));
        }
    }

    /// The states that only take an agent to their target, or do a little there.
    std::vector<std::string> errands() const {
        std::vector<std::string> names;
        for (const StateDef& state : rules_.states)
            if (state.readsTarget && &state != &def_ && state.nodes.size() <= 2 &&
                std::ranges::any_of(rules_.nodes, [&](const Node& node) {
                    return node.nested == rules_.states.idOf(state) &&
                           edits_.suspects.isInUse(where::state(rules_, node.owner));
                }))
                names.push_back(state.name);
        return names;
    }

    Value stepDoing(const std::string& doing, const Node& beside) const {
        Value step = Value::object({{"do", doing}});
        if (beside.position)
            step.set("position", Value::array({(*beside.position)[0] + 60, (*beside.position)[1] + 70}));
        return step;
    }

    /// For a node that failed because the agent was not at its target.
    void addWalkTo(const Node& node) {
        const std::string slot = node.argument == slot::job ? "job"
                                 : node.argument && node.argument.index < def_.variables.size()
                                     ? def_.variables[node.argument.index]
                                     : "target";
        for (const std::string& errand : errands()) {
            Value state = state_;
            const std::string name = freeNodeName(state, errand);
            Value step = stepDoing(errand, node);
            if (slot != "target")
                step.set("target", slot);
            relink(state, node.name, name, true);
            setAt(state, {"nodes", name}, step.set("success", node.name));
            const bool onlyWalks = !explain::anyNodeWithin(
                rules_, rules_.states.find(errand), [](const Node& inner) { return static_cast<bool>(inner.nested); });
            edits_.add(edits_.suspects.of(path_ / "nodes" / node.name) * (onlyWalks ? 2 : 0.1),
                       within(edits_.design, path_,
                              say::addStepBefore(say::newStep(errand, step["target"].text(), {}), node.name)),
                       {{path_, state}}, pointerTo(path_ / "nodes" / node.name));
        }
    }

    /// Any action that needs no keys, and any errand, may be a step that was left out.
    void addStepsAfter(const Exit& exit) {
        const double weight = 0.01 * edits_.suspects.of(pathTo(exit));
        if (weight < edits_.lightest * 5)
            return;
        std::vector<Value> steps;
        for (const ActionKind& action : rules_.registry->actions)
            if (!action.params.empty() && action.params[0].kind == ParamKind::Slot &&
                std::ranges::none_of(action.params, &Param::isRequired))
                steps.push_back(stepDoing(action.name, rules_[exit.node]));
        for (const std::string& errand : errands()) {
            steps.push_back(stepDoing(errand, rules_[exit.node]));
            if (def_.needsTarget)
                steps.push_back(Value(steps.back()).set("target", "job"));
        }
        for (Value& step : steps) {
            if (def_.needsTarget && !explain::canPause(rules_, rules_.states.idOf(def_)))
                step.set("pause", "after");
            const Fact doing = say::newStep(step["do"].text(), step["target"].text(), step["pause"].text());
            const Value::Array edges = edgesOf(exit);
            for (std::size_t at = 0; at < std::max<std::size_t>(edges.size(), 1); ++at) {
                const Value edge = edges.empty() ? Value::object() : edges[at];
                if (edge.has("end") || (!edges.empty() && !exit.use->taken.contains(static_cast<int>(at))))
                    continue;
                Value state = state_;
                const std::string name = freeNodeName(state, step["do"].text());
                setAt(state, {"nodes", name}, edge.has("to") ? Value(step).set("success", edge["to"]) : step);
                Value::Array changed = edges.empty() ? Value::Array{edge} : edges;
                changed[at].set("to", name);
                setEdges(state, nameOf(exit), exit.key, changed);
                edits_.add(weight,
                           within(edits_.design, path_, say::addStepAfter(doing, nameOf(exit), edge["if"].text())),
                           {{path_, state}}, pointerTo(pathTo(exit)));
            }
        }
    }

    Edits& edits_;
    const Rules& rules_;
    const StateDef& def_;
    JsonPath path_;
    const Value& state_;
    std::set<NodeId> reached_;
};

} // namespace

void addGraphEdits(Edits& edits) {
    const Rules& rules = edits.design.rules();
    std::set<std::string> guards;
    for (const Node& node : rules.nodes)
        for (const std::vector<Edge>* edges : {&node.onSuccess, &node.onFailure})
            for (const Edge& edge : *edges)
                if (edge.guard)
                    guards.insert(edge.guard->text);
    for (const StateId state : rules.states.ids())
        if (edits.suspects.isInUse(where::state(rules, state)))
            GraphEditor(edits, state).editAll(guards);
}

} // namespace reeve::repair
