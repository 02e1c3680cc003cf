#pragma once

#include "core/base/value.h"
#include "core/source/graph.h"

#include <set>

namespace reeve {
struct Rules;
}

// A state is its record in the file, with all that it inherits.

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

/// Always as records.
Value::Array edgesAt(const Value& state, const std::string& node, const std::string& key);
/// In the shortest way to write them.
void setEdges(Value& state, const std::string& node, const std::string& key, Value::Array edges);

std::string freeNodeName(const Value& state, const std::string& stem);
/// Also the edges that lead to them. Where the start goes, the first node left takes its place.
void removeNodes(Value& state, const std::set<std::string>& names);
/// The edges follow.
void renameNode(Value& state, const std::string& from, const std::string& to);
/// Adds nodes under free names, with the edges among them, and returns those names.
std::set<std::string> pasteNodes(Value& state, const Value& nodes, GraphPoint by);

} // namespace reeve::editor
