#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

#include <string>
#include <vector>

// A schedule is the file's list of blocks. Times are ticks after midnight.

namespace reeve {

/// The folded names of the categories that some block lists at that time, each once.
std::vector<std::string> allowedAt(const Value& schedule, Tick time);

/// Makes the time from `from` up to `to` allow just these categories. Blocks outside it stay as written.
Value paintedSchedule(Value schedule, Tick from, Tick to, const std::vector<std::string>& allow);

Value shiftedSchedule(Value schedule, Tick by);

} // namespace reeve
