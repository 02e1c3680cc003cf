#pragma once

#include "core/behavior/stage.h"

/// An agent from its first tick to its last.
namespace reeve {

AgentId addAgent(Stage& stage, const AgentSpec& spec);
/// Its goods count as used.
void removeAgent(Stage& stage, AgentId agent);

/// Does all that is due for one agent in this tick, and returns when something next will be. An extra visit changes
/// nothing. With `thorough` it trusts no date, which tests compare with the usual way.
Tick visit(Stage& stage, AgentId agent, bool thorough);

/// Works out what a step or an order has left open: displaced agents, danger, lost targets, and who is now idle.
void settle(Stage& stage);

} // namespace reeve
