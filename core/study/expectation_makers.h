#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

#include <optional>

namespace reeve {

struct Breakpoint;
struct Problem;

/// An `expect` record that fails where the breakpoint would stop a run, looking at least as far as `now`. One on a
/// rising level is a goal, to be met by `now`. Nothing if no guard can say it.
std::optional<Value> expectationFor(const Breakpoint& breakpoint, const Clock& clock, Tick now);

/// The same for a problem of a report.
Value expectationForProblem(const Problem& problem, const Clock& clock, Tick now);

} // namespace reeve
