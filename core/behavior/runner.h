#pragma once

#include "core/behavior/sim_editor.h"

/// Runs an agent's state graphs.
namespace reeve {

/// Starts an entry and enters its first node.
void startEntry(SimEditor& sim, AgentId agent, const Entry& entry);

/// Calls the running action if it is due, and follows its result to the next node or to the state's end.
void advance(SimEditor& sim, AgentId agent);

/// Leaves the running state at a pause point, by way of its `on_yield` nodes.
void yield(SimEditor& sim, AgentId agent);

/// The one way out of a state: releases its claims, keeps its goods, and settles its entry. It does nothing if no
/// state runs.
void endState(SimEditor& sim, AgentId agent, Ending ending);

} // namespace reeve
