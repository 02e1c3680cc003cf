#pragma once

#include "core/run/event.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {

/// The centre of a node on the drawing, in pixels at actual size. A node is 108 by 42.
struct GraphPoint {
    double x = 0;
    double y = 0;

    bool operator==(const GraphPoint&) const = default;
};

struct GraphNode {
    std::string name;
    /// The action or state that it does.
    std::string does;
    /// Whether `does` is a state, whose graph can be opened.
    bool nested = false;
    bool pausePoint = false;
    /// Its parameters or note, in words.
    std::string detail;
    std::optional<GraphPoint> at;
    /// Drawn in place of the name.
    std::string label;
    /// "change hunger": what it does, and to what. Empty if it names nothing.
    std::string summary;

    bool operator==(const GraphNode&) const = default;
};

struct GraphEdge {
    enum class On { Success, Fail, Yield };

    /// A node, or empty for a way in.
    std::string from;
    /// A node, or empty where the state ends.
    std::string to;
    On on = On::Success;
    std::string label;
    /// As the author wrote it. Empty if the edge is always taken.
    std::string guard;
    /// Where `to` is empty: whether the state ends in failure.
    bool endsInFailure = false;

    bool operator==(const GraphEdge&) const = default;
};

/// A state, as it is drawn.
struct Graph {
    std::string name;
    /// The first node, unless an edge that is a way in says otherwise.
    std::string start;
    std::vector<GraphNode> nodes;
    /// Those of one node and result are in the order in which they are tried.
    std::vector<GraphEdge> edges;

    const GraphNode* node(std::string_view nodeName) const {
        for (const GraphNode& candidate : nodes)
            if (candidate.name == nodeName)
                return &candidate;
        return nullptr;
    }
    /// The index of the `nth` edge by which a node is left with this ending. The ways in leave the node "".
    std::optional<int> nthEdge(std::string_view from, Ending ending, int nth) const {
        const GraphEdge::On on = ending == Ending::Fail    ? GraphEdge::On::Fail
                                 : ending == Ending::Yield ? GraphEdge::On::Yield
                                                           : GraphEdge::On::Success;
        for (std::size_t i = 0; i < edges.size(); ++i)
            if (edges[i].on == on && edges[i].from == from && nth-- == 0)
                return static_cast<int>(i);
        return std::nullopt;
    }
    bool operator==(const Graph&) const = default;
};

} // namespace reeve
