#pragma once

#include "core/base/value.h"

#include <set>

// Edits of a state's graph. `state` is its record, with all that it inherits.

namespace reeve {

/// The edges in the list `key` of a node, or with no node of the state itself, each as a record.
Value::Array edgesAt(const Value& state, const std::string& node, const std::string& key);
/// Writes them in their shortest form.
void setEdges(Value& state, const std::string& node, const std::string& key, Value::Array edges);

std::string freeNodeName(const Value& state, const std::string& stem);
/// Also removes the edges that lead to them. If the start is removed, the first node left takes its place.
void removeNodes(Value& state, const std::set<std::string>& names);
/// Also changes the edges that lead to it.
void renameNode(Value& state, const std::string& from, const std::string& to);
/// Adds nodes under free names, with the edges among them, and returns those names.
std::set<std::string> pasteNodes(Value& state, const Value& nodes, Pos by);

} // namespace reeve
