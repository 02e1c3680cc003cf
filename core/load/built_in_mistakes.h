#pragma once

#include "core/base/diagnostics.h"

namespace reeve {

/// The mistakes of `sources`. The built-in rules are sound, so one that shows in them is moved to the user's definition
/// that most likely broke them. `layers` are the user's rules.
Diagnostics blamingTheUsersRules(Sources& sources, const Sources::Text& builtinText, const Value& builtin,
                                 const std::vector<Value>& layers);

} // namespace reeve
