#pragma once

#include "core/recording/header.h"

#include <map>

namespace reeve::recording {

/// What holds for a whole recording: the header, and the names and graphs met so far. It turns the names of a line into
/// the ids of `Rules`. It only grows, so reading a line again gives the same ids.
class Catalog {
public:
    explicit Catalog(Header read = {});

    Names names;
    Header header;
    /// One past the furthest tile used.
    Pos extent;

    /// Declares all that a line names. The first reading of a line calls it.
    void learn(const Line& line);

    // Each gives nothing for no name.
    StateId state(Name name);
    ReasonId reason(Name name) { return idOf(header.rules.reasons, reasons_, name); }
    GoodId good(Name name) { return idOf(header.rules.goods, goods_, name); }
    TypeId type(Name name) { return idOf(header.rules.types, types_, name); }
    TeamId team(Name name) { return idOf(header.rules.teams, teams_, name); }
    NeedId need(Name name) { return names[name] == "health" ? healthGauge : idOf(header.rules.needs, needs_, name); }
    /// The nodes of a path, the outermost first. What the graphs lack is added to them.
    const std::vector<NodeId>& nodesOf(Name path);

    /// How a node was left for another, or for none where the state ends.
    struct Edge {
        Ending ending = Ending::Unknown;
        /// Among the node's edges for that ending, or -1 if it cannot be drawn.
        int nth = -1;
    };
    /// The edge is added if the graph has none.
    Edge edgeBetween(NodeId from, NodeId to, Ending ending);

    bool isIdleState(StateId id) const {
        return id && std::ranges::count(header.idleStates, header.rules.states[id].name) > 0;
    }
    /// When an agent or object first had this id.
    std::optional<Tick> firstSeen(Name id) const;
    /// The id that an agent had before it took this one, if it had another.
    Name earlierId(Name id) const { return id.index < things_.size() ? things_[id.index].was : Name(); }
    /// The first few thousand, for suggestions.
    std::vector<std::string> ids() const;
    bool isAgent(Name id) const { return id.index < things_.size() && things_[id.index].isAgent; }
    int agentCount() const { return agentCount_; }

private:
    struct Seen {
        Tick first = never;
        bool isAgent = false;
        /// The state that the agent last began.
        StateId state;
        Name was;
    };

    template <class IdType, class T>
    IdType idOf(NamedTable<IdType, T>& table, std::vector<IdType>& known, Name name) {
        if (name && name.index >= known.size())
            known.resize(name.index + 1);
        if (name && !known[name.index])
            known[name.index] = exactly(table, names[name]);
        return name ? known[name.index] : IdType();
    }
    StateId stateNamed(const std::string& name);
    NodeId addNode(const std::string& state, const std::string& name);
    Seen& see(Name id, Tick tick);

    // By name.
    std::vector<StateId> states_;
    std::vector<ReasonId> reasons_;
    std::vector<GoodId> goods_;
    std::vector<TypeId> types_;
    std::vector<TeamId> teams_;
    std::vector<NeedId> needs_;
    std::vector<Seen> things_;
    int agentCount_ = 0;
    std::map<std::pair<StateId, std::string>, NodeId> nodeIds_;
    std::unordered_map<std::uint32_t, std::vector<NodeId>> paths_;
    std::map<std::tuple<NodeId, NodeId, Ending>, Edge> edges_;
};

} // namespace reeve::recording
