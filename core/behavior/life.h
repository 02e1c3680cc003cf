#pragma once

#include "core/behavior/sim_editor.h"

/// An agent from its first tick to its last.
namespace reeve {

AgentId addAgent(SimEditor& sim, const AgentSpec& spec);
/// Removes an agent, and books its goods as used.
void removeAgent(SimEditor& sim, AgentId agent);

/// Does all that is due for one agent in this tick, and returns when to visit it next. An extra visit changes nothing.
/// `thorough` rechecks even what is not due, so that tests can compare the two.
Tick visit(SimEditor& sim, AgentId agent, bool thorough);

/// Does the work that a step or an order has put off: displaced agents, danger, lost targets and statuses.
void settle(SimEditor& sim);

} // namespace reeve
