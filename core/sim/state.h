#pragma once

#include "core/behavior/mind.h"
#include "core/world/world.h"

namespace reeve {

struct BrainState;

/// The whole simulation at one tick, as one copyable value. Copies share the big tables until they differ.
struct State {
    World world;
    /// In the order of `World::bodies`.
    std::vector<Mind> minds;
    /// Null in a scenario without goals.
    std::shared_ptr<const BrainState> brain;

    /// Field by field, without stamps, names or future orders.
    std::uint64_t hash() const;
    /// About how much memory this holds that `other` does not share. Pass an empty state for all of it.
    std::size_t bytesBeyond(const State& other) const;
};

} // namespace reeve
