#pragma once

#include "core/behavior/sim_editor.h"

/// With `bodies_block`, a narrow tile (`World::isNarrow`) holds one agent. Walkers queue for it in the order in which
/// they came, and do not enter a corridor while somebody in it comes the other way. Open floor is shared as ever, and
/// an agent with nothing to do makes way.

namespace reeve {

/// The one that a walker which waits its turn is waiting for. Nothing if the way has just become free.
AgentId blockerOf(const SimView& sim, AgentId agent);
/// The agent, the one that it waits for, and so on. It ends with one that does not wait, or that is in it already.
std::vector<AgentId> lineOf(const SimView& sim, AgentId agent);
/// Whether the agent is at something other than walking.
bool standsStill(const SimView& sim, AgentId agent);

enum class Turn : std::uint8_t { Go, Squeeze, Wait };
/// Whether a walker may step onto the next tile of its route. It keeps `Walk::wait` up to date.
Turn takeTurn(SimEditor& sim, AgentId agent, Pos next);

} // namespace reeve
