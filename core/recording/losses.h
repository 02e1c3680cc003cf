#pragma once

#include "core/recording/player.h"

namespace reeve::recording {

/// What has become of the things that an agent wanted, the latest first: the candidates and the target of a failure if
/// one is given, and what its state last went for.
std::vector<Loss> lossesBehind(const Player& player, AgentId id, const FailureNote* failure);

} // namespace reeve::recording
