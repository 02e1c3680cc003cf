#pragma once

#include "core/fixes/remedies.h"

/// Remedies for a way that is blocked or dangerous.
namespace reeve::explain {

/// For a search that failed as `unreachable` or `unsafe`. `goals` are its refused candidates, the nearest first.
std::vector<Remedy> openingWays(const SimView& sim, const Obstacle& obstacle, std::vector<Ref> goals);
/// For an agent that waits its turn in a door or a corridor.
std::vector<Remedy> wideningWay(const SimView& sim, AgentId agent);
/// One that makes the tiles safe, if any of them is not.
std::vector<Remedy> liftingDangers(const SimView& sim, AgentId agent, const std::vector<Pos>& tiles);

} // namespace reeve::explain
