#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

namespace reeve {

/// A copy of the order, with this tick in place of any time that it has.
Value stampedOrder(const Value& order, Tick tick);
/// An order in a few words: "assign ada to camp".
std::string describeOrder(const Value& order);

} // namespace reeve
