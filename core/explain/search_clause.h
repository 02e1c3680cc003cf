#pragma once

#include "core/behavior/stage.h"

namespace reeve::explain {

/// Words a failed search, with the counts that it recorded and the names of the candidates that it refused.
std::string searchClause(const Stage& stage, AgentId agent, const Failure& failure);

} // namespace reeve::explain
