#pragma once

#include "core/base/function_ref.h"
#include "core/base/progress.h"

#include <cstddef>

namespace reeve {

/// Calls `work` for each number below `count`, in no fixed order, until cancelled. 0 threads is one a core. An
/// exception cancels the rest, and is thrown again here.
void inParallel(std::size_t count, unsigned threads, Progress& progress, FunctionRef<void(std::size_t)> work);

} // namespace reeve
