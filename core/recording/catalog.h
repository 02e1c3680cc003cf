#pragma once

#include "core/base/clockless.h"
#include "core/base/value.h"
#include "core/recording/line.h"
#include "core/source/frame.h"
#include "core/source/run_info.h"

#include <cmath>
#include <set>

namespace reeve::recording {

/// Numbers some of the names densely, in the order first seen.
class Roster {
public:
    std::size_t add(Name name);
    std::optional<std::size_t> find(Name name) const;
    const std::vector<Name>& names() const { return names_; }

private:
    std::vector<Name> names_;
    std::vector<std::int32_t> places_;
};

/// What the header says.
struct Header {
    RunInfo info{.clock = clockless};
    /// Whether only `busy`, `idle`, `stuck` and `death` change an agent's status.
    bool explicitStatus = false;
    Grid grid;
    int width = 0;
    int height = 0;
    /// Until the first moment is made from them.
    std::vector<std::string> rows;
    ByName<std::vector<ScheduleSpan>> schedules;
    /// Each reason as a clause for a sentence.
    ByName<std::string> phrases;
    /// The types whose stock is not the colony's, and which are spent when empty.
    std::set<std::string, std::less<>> resources;
};

/// Reads what it can, and adds what it cannot to `mistakes`.
Header readHeader(const Value& line, std::vector<std::string>& mistakes);

/// What holds for the whole recording: the header, and the names and graphs met so far. It only grows, so reading a
/// line again gives the same numbers.
class Catalog {
public:
    struct Edge {
        /// Nothing where the state ends.
        NodeId to;
        bool failed = false;
        /// Into the edges of the state's `Graph`, or -1.
        int drawn = -1;
    };
    struct Node {
        Name state;
        Name name;
        std::vector<Edge> edges;
    };

    Names names;
    Header header;
    Roster agents;
    Roster objects;
    Roster needs;
    Roster goods;
    /// One past the furthest tile used.
    Pos extent;

    /// The nodes of a path, the outermost first. What the graphs lack is added to them.
    const std::vector<NodeId>& nodesOf(Name path);
    const Node& operator[](NodeId id) const { return nodes_[id.index]; }
    /// The edge between two nodes, which is added if the graph has none. -1 if it cannot be drawn.
    int edgeBetween(NodeId from, NodeId to, bool failed);
    /// The `nth` of a node's edges for one result.
    int nthEdge(NodeId from, bool failed, int nth) const;
    const Graph& graphOf(NodeId node) const { return header.info.graphs.find(names[(*this)[node].state])->second; }
    /// A minute of play, which is an hour on our own clock.
    Tick minute() const { return static_cast<Tick>(std::ceil(60 * header.info.tickRate)); }
    bool isResource(Name type) const { return header.resources.contains(names[type]); }
    void reach(Pos tile) { extent = {std::max<int>(extent.x, tile.x + 1), std::max<int>(extent.y, tile.y + 1)}; }

private:
    NodeId addNode(const std::string& state, std::string_view name);

    std::vector<Node> nodes_;
    std::map<std::pair<Name, Name>, NodeId> nodeIds_;
    std::unordered_map<std::uint32_t, std::vector<NodeId>> paths_;
};

} // namespace reeve::recording
