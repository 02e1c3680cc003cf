#pragma once

#include "core/base/value.h"
#include "core/source/graph.h"

namespace reeve {
struct Rules;
}

namespace reeve::editor {

/// Where an edge is written: in the list `key` of a node, or with no node in the state's `start`.
struct EdgePlace {
    std::string node;
    std::string key;
    /// Negative for one that is implied, or is not in a list.
    int index = 0;

    bool operator==(const EdgePlace&) const = default;
};

/// A drawing of a state, whatever its mistakes, and the place of each of its edges.
std::pair<Graph, std::vector<EdgePlace>> drawingOf(const std::string& name, const Value& state, const Rules& rules);

} // namespace reeve::editor
