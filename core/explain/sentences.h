#pragma once

#include "core/explain/obstacle.h"

namespace reeve::explain {

/// The obstacle as a clause: "both trees within 8 tiles of camp are used up".
std::string clauseOf(const SimView& sim, const Obstacle& obstacle);
/// Why an entry runs or does not, as a clause that follows its name.
std::string verdictText(const SimView& sim, AgentId agent, const Entry& entry);
/// The same for a state that is not in the queue.
std::string notQueuedText(const SimView& sim, AgentId agent, StateId state);
/// What a living agent does, or why it does nothing.
std::string statusSentence(const SimView& sim, AgentId agent);
/// One of `obstaclesBehind(first)`.
std::string alsoSentence(const SimView& sim, const Obstacle& first, const Obstacle& next, bool isNearest);
/// What is nearly what the obstacle's search wants.
std::vector<std::string> nearMisses(const SimView& sim, const Obstacle& obstacle);

} // namespace reeve::explain
