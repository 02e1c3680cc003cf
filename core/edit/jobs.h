#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

#include <map>

// An agent's first jobs are the `assign` orders at tick 0.

namespace reeve {

/// For each agent that has any, the buildings at which it starts with a job, its first choice first.
using Jobs = std::map<std::string, std::vector<std::string>>;

Jobs jobsAtStart(const Value& root, const Clock& clock);
/// Rewrites the orders of the agents in `jobs`, and keeps what it can of them.
void setJobs(Value& root, const Clock& clock, const Jobs& jobs);

/// The tick at which an order applies, if that can be read.
std::optional<Tick> tickOf(const Value& order, const Clock& clock);

} // namespace reeve
