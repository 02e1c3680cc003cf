#pragma once

#include "core/answers/answer.h"
#include "core/obstacles/obstacle.h"

/// The causes of a refusal by a store's rules, a standing order, a guard, an owner, a lock or a crew; and of a jam.
namespace reeve::explain {

/// Nothing for the other filters.
std::vector<Cause> ruleRefusalCauses(const SimView& sim, AgentId agent, const Search& search, const Refused& refused);
/// The locks that the agent cannot open on the shortest way to the goal.
std::vector<ObjectId> locksBefore(const SimView& sim, AgentId agent, Ref goal);
/// For an agent that waits its turn in a door or a corridor.
std::vector<Cause> trafficCauses(const SimView& sim, AgentId agent);
/// Whether the agent has less room around it than the goal has, so that it is the one that is shut in.
bool isShutIn(const SimView& sim, AgentId agent, Ref goal);
/// The fewest blocked tiles that must open for a narrow tile, and the corridor that it is part of, to be wide.
std::vector<Pos> wideningOf(const SimView& sim, Pos narrow);

/// The rule by which a standing order is met.
Cause orderCause(const SimView& sim, ObjectId id, const Recipe& recipe);
/// Why no living agent has a priority for a building's kind of work: the last order or death, or else the rules.
Cause undoneWorkCause(const SimView& sim, ObjectId building);

} // namespace reeve::explain
