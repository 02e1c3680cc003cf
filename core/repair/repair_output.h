#pragma once

#include "core/repair/proof.h"

// The results of a search, as facts.

namespace reeve::repair {

/// The proof in words and as a patch. `original` is the base without edits.
Repair describe(const Proof& proof, const Base& original);
/// What is to be mended, or that nothing is.
Fact describeGoal(const Goal& goal, const RepairReport& report, bool isNarrow);
/// `triedIn` counts the edits by what they were in.
Fact describeTried(const std::map<std::string, int>& triedIn);
Fact describeNearest(const Attempt& nearest, const Miss& original);

} // namespace reeve::repair
