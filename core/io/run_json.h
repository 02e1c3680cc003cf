#pragma once

#include "core/behavior/stage.h"

namespace reeve {

// As `reeve run --json` prints them.
Value agentJson(const Stage& stage, AgentId agent);
Value objectJson(const Stage& stage, ObjectId id);

} // namespace reeve
