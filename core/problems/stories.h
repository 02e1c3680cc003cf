#pragma once

#include "core/problems/problem_list.h"

namespace reeve {

/// Makes one list of what the detectors found, whose `lost` is set: each root with its effects after it, and the roots
/// that cost the most in all first.
std::vector<Problem> storiesOf(std::vector<ProblemList::Item> items, const RunView& view);

} // namespace reeve
