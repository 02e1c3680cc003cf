#pragma once

#include "core/behavior/stage.h"
#include "core/explain/answer.h"

namespace reeve::explain {

/// Why each living agent does or does not use the object.
Answer usageOf(const Stage& stage, ObjectId object);

} // namespace reeve::explain
