#pragma once

#include "core/edit/state_edits.h"
#include "editor/authoring/param_form.h"
#include "editor/authoring/state_drawing.h"

// A node's record, with its keys in the order of its form.

namespace reeve::editor {

/// What it does, that action's parameters, then what every node has.
Params nodeParams(const Rules& rules, const Value& node);
/// With the parameters that what it now does requires, and without those that it does not know.
Value fittedNode(const Rules& rules, Value node, const NameSource& names);

/// A plain edge takes the place of the one without a guard, and a guarded one goes before it. Returns its index.
int addEdge(const Rules& rules, Value& state, const EdgePlace& place, const Value& edge);

/// Finds an object of the type, walks there, and fills the need.
Value stateThatMeets(const Rules& rules, const std::string& need, const std::string& type);

} // namespace reeve::editor
