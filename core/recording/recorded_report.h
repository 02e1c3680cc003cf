#pragma once

#include "core/explain/findings.h"
#include "core/recording/recording.h"

namespace reeve::recording {

/// Up to `now`, which is where `moment` stands.
Report reportOf(Recording& recording, const Moment& moment, Tick now);

} // namespace reeve::recording
