#pragma once

#include "core/base/value.h"

namespace reeve {

class Stage;

/// The first line of a recording that begins now.
Value traceHeader(const Stage& stage);

} // namespace reeve
