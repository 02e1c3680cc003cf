#pragma once

#include "core/base/value.h"

#include <rapidcheck.h>

namespace reeve {

void showValue(const Value& value, std::ostream& out);

namespace test {

/// A small scenario with its own types, needs, schedules, triggers and state graphs, drawn from the whole rule
/// language. Its orders fall before `ticks`. It shrinks part by part. A few do not load.
rc::Gen<Value> randomScenario(int ticks);

} // namespace test
} // namespace reeve
