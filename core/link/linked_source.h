#pragma once

#include "core/link/game_link.h"
#include "core/source/run_source.h"

namespace reeve {

/// The source for a game that has sent its header. If the game can pause it is left paused, with the cursor where it
/// stands. The link closes with the source.
[[nodiscard]] Result<std::unique_ptr<RunSource>> openLinkedSource(const std::shared_ptr<GameLink>& link,
                                                                  Progress& progress);

} // namespace reeve
