#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/explain/answer.h"

namespace reeve {

class Simulation;

/// Ask one of `agent`, `agent` with `state`, or `object`.
struct Question {
    std::string agent;
    /// Why is it not doing this?
    std::string state;
    /// Which of several entries of that state is meant. The first if empty.
    std::string target;
    /// Why does nobody use this?
    std::string object;
    /// Without these two, an answer about an agent is cheap enough for every frame.
    bool causes = true;
    bool fixes = true;
};

/// Explains the run as it is now, and leaves it as it is. Fails only for a name that means nothing. Fixes are tried on
/// copies of the run; if cancelled, the answer has those proven so far.
[[nodiscard]] Result<Answer> why(const Simulation& run, const Question& question, Progress* progress = nullptr);

} // namespace reeve
