#pragma once

#include "core/base/value.h"

namespace reeve {

class SimView;

/// The first line of a recording that begins now.
Value traceHeader(const SimView& sim);

} // namespace reeve
