#pragma once

#include "core/answers/evidence.h"
#include "core/base/diagnostics.h"

namespace reeve {

class Simulation;

/// Explains a run of any kind as it is now, and leaves it as it is. Fails only for a name that means nothing. `loop` is
/// the one that the agent is in, which only a `LoopFinder` that has listened to the run can tell. If cancelled, the
/// answer has the fixes proven so far.
[[nodiscard]] Result<Answer> why(const RunView& view, const Evidence& evidence, const Question& question,
                                 const Loop* loop = nullptr, Progress* progress = nullptr);
[[nodiscard]] Result<Answer> why(const Simulation& run, const Question& question, Progress* progress = nullptr);

/// Why no agent, or no object, has this id now.
std::string unknownId(const RunView& view, const Evidence& evidence, const std::string& id, bool wantsAgent);

} // namespace reeve
