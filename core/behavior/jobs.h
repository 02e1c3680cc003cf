#pragma once

#include "core/behavior/sim_editor.h"

namespace reeve {

/// Gives a building's job, after the agent's others or in their place.
void assignJob(SimEditor& sim, AgentId agent, ObjectId building, Priority priority, bool adds);

/// Ends the agent's job at a building, or with none given all of them. Returns how many it had. The tasks of its kinds
/// of work stay.
int endJobs(SimEditor& sim, AgentId agent, ObjectId building, ReasonId why);

/// After objects were removed or became something else: ends the jobs there, and drops the entries that lost their
/// target.
void forgetTargets(SimEditor& sim, std::vector<Ref> things);

} // namespace reeve
