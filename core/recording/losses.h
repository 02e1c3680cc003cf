#pragma once

#include "core/recording/player.h"

namespace reeve::recording {

/// What a game's reason says was wrong with a thing. It keeps a change that has no bearing on it from being blamed.
struct Lack {
    enum class Kind : std::uint8_t { Unknown, Goods, Room, Turn, Way };
    Kind kind = Kind::Unknown;
    GoodId good;
};

Lack lackOf(const Rules& rules, ReasonId reason, const std::string& text = {});

/// What has become of the things that an agent wanted, the latest first: the candidates and the target of a failure if
/// one is given, and what its state last went for.
std::vector<Loss> lossesBehind(const Player& player, AgentId id, const FailureNote* failure);

} // namespace reeve::recording
