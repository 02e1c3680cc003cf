#pragma once

#include "core/behavior/sim_view.h"

namespace reeve::explain {

/// Words a failed search, with the counts that it recorded and the names of the candidates that it refused.
std::string searchClause(const SimView& sim, AgentId agent, const Failure& failure);

} // namespace reeve::explain
