#pragma once

#include "core/base/time.h"
#include "core/base/value.h"

namespace reeve::test {

/// A random colony that works, and the same colony with one known fault.
struct Planted {
    /// Both have the same harmless orders, many of which look like faults.
    Value healthy;
    Value faulty;
    std::string kind;
    /// The indices of the fault's orders in `faulty`, and the tick of the last of them.
    std::vector<int> orders;
    Tick tick = 0;
    /// How it shows: this agent, or else any, has this verdict on this state, or with no state this reason.
    std::string agent;
    std::string state;
    std::string symptom;
};

std::size_t faultKinds();
/// The kinds of fault take turns, by the seed.
Planted plantFault(std::uint64_t seed);

} // namespace reeve::test
