#pragma once

#include "core/answers/answer.h"
#include "core/obstacles/obstacle.h"

/// The events behind one fact about the world, the latest first. causes.h follows them further, across agents.
namespace reeve::explain {

class ShortJournal;

/// For each candidate that the failed search refuses, the event that last changed the fact that refuses it.
std::vector<Cause> searchCauses(const SimView& sim, ShortJournal& journal, AgentId agent, const Search& search,
                                ReasonId reason, FunctionRef<bool(const Change&)> wouldHaveServed);
/// Why an object is full.
std::vector<Cause> fillingCauses(const SimView& sim, ObjectId id, bool lacksRoom = true);
/// Why a tile is dangerous. `effect` ends each sentence.
std::vector<Cause> dangerCauses(const SimView& sim, Pos at, const Fact& effect);
/// Why an agent is in danger with no way out.
std::vector<Cause> trapCauses(const SimView& sim, AgentId agent);

/// Those of the search's candidates that were removed, and would pass if they were still there.
std::vector<Change> lostCandidates(const SimView& sim, ShortJournal& journal, AgentId agent, const Search& search);

} // namespace reeve::explain
