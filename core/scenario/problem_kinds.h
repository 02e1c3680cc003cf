#pragma once

#include <string>
#include <vector>

namespace reeve {

struct Rules;

/// What an expectation's `no_problem` may name.
std::vector<std::string> problemKinds(const Rules& rules);

} // namespace reeve
