#pragma once

#include "core/obstacles/obstacle.h"
#include "core/wording/fact.h"

namespace reeve::explain {

/// The obstacle as a clause: "both trees within 8 tiles of camp are used up".
Fact clauseOf(const SimView& sim, const Obstacle& obstacle);
/// The same for a failure. `asRecorded` leaves out all that may have been otherwise at the time.
Fact failureClause(const SimView& sim, const Obstacle& obstacle, bool asRecorded);
/// A heading for it: "No wheat for kitchen". Nothing if the reason says it all.
Fact titleOf(const SimView& sim, const Obstacle& obstacle);
/// Why an entry runs or does not, as a clause that follows its name.
Fact verdictClause(const SimView& sim, AgentId agent, const Entry& entry);
/// The same for a state that is not in the queue.
Fact notQueuedClause(const SimView& sim, AgentId agent, StateId state);
/// What a living agent does, or why it does nothing.
Fact statusSentence(const SimView& sim, AgentId agent);
/// One of `obstaclesBehind(first)`.
Fact alsoSentence(const SimView& sim, const Obstacle& first, const Obstacle& next, bool isNearest);

} // namespace reeve::explain
