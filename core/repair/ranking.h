#pragma once

#include "core/repair/proof.h"

// Which of the edits that meet the goal is most likely the repair. A score is the logarithm of odds: the odds of the
// edit, less something for all that is still wrong after it. `original` is the run without edits.

namespace reeve::repair {

double scoreOf(const Attempt& cure, const TrialResult& original);
double scoreOf(const Proof& proof, const TrialResult& original);
/// What only the proof has shown to be wrong: problems, and misses in the longer run or on other seeds.
double flawsOf(const Proof& proof, const TrialResult& original);
/// Among thousands of combinations, one that meets the goal on a single seed is likely to do so by chance.
bool isLuck(const Proof& proof);
/// Whether the longer run misses the goal as the original did, only later.
bool onlyPutsOff(const Proof& proof, const TrialResult& original);

/// For an attempt that misses the goal: how much nearer it came than its base, from 0 to 1.
double gainOf(const Attempt& attempt, Tick span);

} // namespace reeve::repair
