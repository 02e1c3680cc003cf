#pragma once

#include "core/base/diagnostics.h"
#include "core/scenario/registry.h"
#include "reeve/action.h"

namespace reeve {

/// The built-in registry with a host's actions and their reasons added.
[[nodiscard]] Result<std::shared_ptr<const Registry>> registryWith(const std::vector<HostAction>& actions);

} // namespace reeve
