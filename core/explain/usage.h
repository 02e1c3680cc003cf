#pragma once

#include "core/behavior/sim_view.h"
#include "core/explain/answer.h"

namespace reeve::explain {

/// Why each living agent does or does not use the object.
Answer usageOf(const SimView& sim, ObjectId object);

} // namespace reeve::explain
