#pragma once

#include "core/behavior/sim_view.h"
#include "core/wording/fact.h"

namespace reeve::explain {

/// A failed search as a clause, with its counts and the names of the candidates that it refuses. `asRecorded`
/// gives the counts that it had then, and no names.
Fact searchClause(const SimView& sim, AgentId agent, const Failure& failure, bool asRecorded);

} // namespace reeve::explain
