#pragma once

#include "core/behavior/sim_editor.h"

/// An agent from its first tick to its last.
namespace reeve {

AgentId addAgent(SimEditor& sim, const AgentSpec& spec);
/// Its goods count as used.
void removeAgent(SimEditor& sim, AgentId agent);

/// Does all that is due for one agent in this tick, and returns when something next will be. An extra visit changes
/// nothing. With `thorough` it trusts no date, which tests compare with the usual way.
Tick visit(SimEditor& sim, AgentId agent, bool thorough);

/// Works out what a step or an order has left open: displaced agents, danger, lost targets, and who is now idle.
void settle(SimEditor& sim);

} // namespace reeve
