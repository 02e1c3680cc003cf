#pragma once

#include "core/source/run_source.h"

namespace reeve {

class History;

/// The events of a run in words, found by replaying it. In a large run, only as far back as is quick.
std::vector<LogEntry> logOf(History& history, const LogQuery& query);

} // namespace reeve
