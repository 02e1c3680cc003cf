#include "core/recording/catalog.h"

namespace reeve::recording {

Catalog::Catalog(Header read) : header(std::move(read)), extent(header.size) {
    for (const StateDef& state : header.rules.states)
        header.rules.states[header.rules.states.idOf(state)].showsProgress = header.explicitProgress;
    header.rules.settings.showsProgress = header.explicitProgress;
    for (const auto& [name, graph] : ByName<Graph>(header.info.graphs))
        for (const GraphNode& node : graph.nodes)
            addNode(name, node.name);
}

StateId Catalog::stateNamed(const std::string& name) {
    const std::size_t before = header.rules.states.size();
    const StateId id = exactly(header.rules.states, name);
    if (id.index == before)
        header.rules.states[id].showsProgress = header.explicitProgress;
    return id;
}

StateId Catalog::state(Name name) {
    if (name && (name.index >= states_.size() || !states_[name.index]))
        stateNamed(names[name]);
    return idOf(header.rules.states, states_, name);
}

Catalog::Seen& Catalog::see(Name id, Tick tick) {
    if (id.index >= things_.size())
        things_.resize(id.index + 1);
    things_[id.index].first = std::min(things_[id.index].first, tick);
    return things_[id.index];
}

std::optional<Tick> Catalog::firstSeen(Name id) const {
    return id.index < things_.size() && things_[id.index].first != never ? std::optional(things_[id.index].first)
                                                                         : std::nullopt;
}

std::vector<std::string> Catalog::ids() const {
    constexpr std::size_t worthComparing = 5000;
    std::vector<std::string> all;
    for (Name id(0); id.index < things_.size() && all.size() < worthComparing; ++id.index)
        if (firstSeen(id))
            all.push_back(names[id]);
    return all;
}

void Catalog::learn(const Line& line) {
    using enum LineKind;
    const StateId begun = line.kind == Enter ? header.rules[nodesOf(line.path).front()].owner : state(line.state);
    reason(line.reason);
    good(line.good);
    team(line.team);
    need(line.need);
    // An expectation can name a type of agent.
    if (const TypeId named = line.kind == Search ? TypeId() : type(line.type); named && line.kind == Agent)
        header.rules.types[named].isAgent = true;
    for (const Count& count : line.counts ? std::span(*line.counts) : std::span<const Count>())
        line.kind == Search ? void(reason(count.name)) : void(good(count.name));
    for (const Refused& candidate : line.candidates)
        reason(candidate.reason);
    for (const Queued& entry : line.entries) {
        state(entry.state);
        reason(entry.verdict);
    }
    if (line.schedule.value_or(Name()))
        header.noteSchedules();
    if (line.inSeconds && header.info.clock.kind == Clock::Kind::Ticks)
        header.info.clock.kind = Clock::Kind::Seconds;
    for (const std::optional<Pos>& at : {line.at, line.to})
        if (const Pos size = line.size.value_or(
                header.rules.types[line.kind == Object && line.type ? type(line.type) : TypeId(0)].size);
            at && line.kind != Tile)
            extent = {std::clamp<int>(at->x + size.x, extent.x, std::max<int>(extent.x, limits::mapSide)),
                      std::clamp<int>(at->y + (header.units.flipWithin > 0 ? 1 : size.y), extent.y,
                                      std::max<int>(extent.y, limits::mapSide))};

    if (line.object && (line.kind == Object || line.kind == Stock))
        see(line.object, line.tick);
    if (!line.agent)
        return;
    // Only a new id can follow an old one, so the chain of earlier ids always ends.
    const bool isRenamed = line.was && !isAgent(line.agent) && isAgent(line.was);
    Seen& agent = see(line.agent, line.tick);
    agent.was = isRenamed ? line.was : agent.was;
    agentCount_ += std::exchange(agent.isAgent, true) || isRenamed ? 0 : 1;
    agent.state = line.kind == Enter || line.kind == Start ? begun : agent.state;
    if (agent.state && (line.kind == Progress || line.kind == Output || line.kind == Stock))
        header.rules.settings.showsProgress = header.rules.states[agent.state].showsProgress = true;
}

NodeId Catalog::addNode(const std::string& state, const std::string& name) {
    Rules& rules = header.rules;
    const StateId owner = stateNamed(state);
    const auto [found, added] = nodeIds_.try_emplace({owner, name}, NodeId(rules.nodes.size()));
    if (added) {
        rules.nodes.push_back({.name = name, .owner = owner});
        rules.states[owner].nodes.push_back(found->second);
        Graph& graph = header.info.graphs[state];
        graph.name = state;
        if (graph.nodes.empty() && graph.start.empty())
            graph.start = name;
        if (std::ssize(graph.nodes) < limits::nodes && !graph.node(name))
            graph.nodes.push_back({name});
    }
    return found->second;
}

const std::vector<NodeId>& Catalog::nodesOf(Name path) {
    const auto [found, added] = paths_.try_emplace(path.index);
    std::vector<NodeId>& ids = found->second;
    if (!added)
        return ids;
    std::vector<std::string_view> parts;
    for (std::string_view rest = names[path]; !rest.empty() && std::ssize(parts) <= limits::stateDepth;) {
        const std::size_t slash = std::min(rest.find('/'), rest.size());
        if (const std::string_view part = trimmed(rest.substr(0, slash)); !part.empty())
            parts.push_back(part);
        rest.remove_prefix(std::min(slash + 1, rest.size()));
    }
    if (parts.empty())
        parts.emplace_back(names[path]);
    // A state that names no node is its own only node.
    if (parts.size() == 1)
        parts.push_back(parts.front());
    std::string state(parts.front());
    for (std::size_t level = 1; level < parts.size(); ++level) {
        ids.push_back(addNode(state, std::string(parts[level])));
        if (level + 1 == parts.size())
            break;
        std::vector<GraphNode>& drawn = header.info.graphs[state].nodes;
        state.append("/").append(parts[level]);
        if (const auto node = std::ranges::find(drawn, parts[level], &GraphNode::name); node != drawn.end()) {
            if (!std::exchange(node->nested, true) && !header.info.graphs.contains(node->does))
                node->does = state;
            state = node->does.empty() ? state : node->does;
        }
    }
    return ids;
}

Catalog::Edge Catalog::edgeBetween(NodeId from, NodeId to, Ending ending) {
    const auto [known, isNew] = edges_.try_emplace({from, to, ending}, Edge{ending});
    const Rules& rules = header.rules;
    Graph& graph = header.info.graphs[rules.states[rules[from].owner].name];
    if (!isNew)
        return known->second;
    const bool failed = ending == Ending::Fail;
    const GraphEdge wanted{.from = rules[from].name,
                           .to = to ? rules[to].name : std::string(),
                           .on = failed ? GraphEdge::On::Fail : GraphEdge::On::Success,
                           .endsInFailure = !to && failed};
    // A game that does not say how a node ended may have taken any edge that leads there.
    auto drawn = std::ranges::find_if(graph.edges, [&](const GraphEdge& edge) {
        return edge.from == wanted.from && edge.to == wanted.to && (edge.on == wanted.on || (to && !failed));
    });
    if (drawn == graph.edges.end()) {
        if (!graph.node(wanted.from) || (to && !graph.node(wanted.to)) || std::ssize(graph.edges) >= 10 * limits::nodes)
            return known->second;
        drawn = graph.edges.insert(drawn, wanted);
    }
    const auto isBefore = [&](const GraphEdge& edge) { return edge.from == drawn->from && edge.on == drawn->on; };
    return known->second = {drawn->on == GraphEdge::On::Fail    ? Ending::Fail
                            : drawn->on == GraphEdge::On::Yield ? Ending::Yield
                            : ending == Ending::Success         ? ending
                                                                : Ending::Unknown,
                            static_cast<int>(std::count_if(graph.edges.begin(), drawn, isBefore))};
}

} // namespace reeve::recording
