#pragma once

#include "core/base/diagnostics.h"
#include "core/scenario/rules.h"

namespace reeve {

/// The built-in rules are sound, so a mistake that shows in them is moved to the user's definition that broke them.
/// That one is found by bisection: the rules are read again with only the first so many of the user's definitions.
void blameTheUsersRules(Sources& sources, const Value& builtin, const std::vector<Value>& userLayers,
                        const std::shared_ptr<const Registry>& registry);

} // namespace reeve
