#pragma once

#include "core/behavior/sim_view.h"

namespace reeve::explain {

struct Waiting {
    AgentId agent;
    ObjectId wanted;
    AgentId holder;
};

/// The rings of agents, each in file order, in which each has held something for `patience` ticks and keeps failing
/// on what the next one holds.
std::vector<std::vector<Waiting>> deadlocksIn(const SimView& sim, Tick patience);

} // namespace reeve::explain
