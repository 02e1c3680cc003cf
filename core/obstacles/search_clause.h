#pragma once

#include "core/behavior/sim_view.h"
#include "core/wording/fact.h"

namespace reeve::explain {

/// A failed search as a clause, with the counts that it recorded and the names of the candidates that it refused.
Fact searchClause(const SimView& sim, AgentId agent, const Failure& failure);

} // namespace reeve::explain
