#pragma once

#include "core/answers/answer.h"
#include "core/behavior/sim_view.h"

namespace reeve::explain {

/// Why each living agent does or does not use the object.
void explainUsage(const SimView& sim, ObjectId object, Answer& answer);

} // namespace reeve::explain
