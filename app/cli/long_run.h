#pragma once

#include "core/base/diagnostics.h"
#include "core/sim/simulation.h"

#include <functional>

namespace reeve::cli {

/// Reads a WHEN: a tick, a time, or a day and a time. `option` names it in the error.
[[nodiscard]] Result<Tick> readWhen(const Clock& clock, const std::string& option, const std::string& text);

enum class Next { Go, Stop };

/// Runs to a tick, or until `afterTick` says so, with progress on a terminal. Returns false if Ctrl+C stopped it
/// sooner, between two ticks.
[[nodiscard]] bool runShowingProgress(Simulation& simulation, Tick until, const std::function<Next()>& afterTick = {});

} // namespace reeve::cli
