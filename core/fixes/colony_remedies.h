#pragma once

#include "core/fixes/remedies.h"

/// Remedies for what locks, owners, the rules of stores and kinds of work stand in the way of.
namespace reeve::explain {

/// For a candidate that the obstacle's search refused for the obstacle's reason.
std::vector<Remedy> liftingRules(const SimView& sim, const Obstacle& obstacle, Ref refused);
Remedy givingWork(const SimView& sim, AgentId agent, WorkId kind, int priority);
/// The way back from an order's change of an owner, a lock, a store's rules, a skill or a priority.
std::optional<Remedy> revertingRule(const SimView& sim, const Change& change);

} // namespace reeve::explain
