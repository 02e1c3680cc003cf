#pragma once

#include "core/answers/game_trials.h"
#include "core/link/game_driver.h"

namespace reeve {

/// Tries orders in the game itself, as fixes for the agent and the tick that `trials` names. With none given, it asks
/// the game for its options.
///
/// The game is replayed to the tick and runs on for `span` with no order: the control. Then it is replayed once for
/// each order. Every replay must match the recording up to the order. At the end the game is taken back to where it
/// was.
GameTrials tryInGame(GameDriver& driver, GameTrials trials, std::vector<Value> orders, Tick span,
                     const std::function<void(const GameTrials&)>& found, Progress& progress);

/// Takes a game that is on a replay to where its recording ends. If that fails, it is tried when the game is next
/// needed.
void bringGameBack(GameDriver& driver, const Clock& clock, Progress& progress);

} // namespace reeve
