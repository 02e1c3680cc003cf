#pragma once

#include "core/scenario/rules.h"

#include <vector>

namespace reeve {

class SimEditor;

/// The triggers that the state of the colony can rule out for everybody, such as `stored(food) < 20`. Such a one is
/// tested once when it is due, and agents are visited for it only if it may hold.
class SharedTriggers {
public:
    explicit SharedTriggers(const Rules& rules);

    /// The first tick after this one at which one is due.
    Tick nextAfter(Tick now) const;
    /// Call this before a tick's visits, and `wakeAgents` before the first and after each.
    void beginTick(Tick now);
    void wakeAgents(SimEditor& sim) {
        if (!due_.empty())
            testDue(sim);
    }

private:
    void testDue(SimEditor& sim);

    std::vector<std::pair<TypeId, const Trigger*>> all_;
    /// Those of this tick that have woken nobody yet.
    std::vector<std::pair<TypeId, const Trigger*>> due_;
};

} // namespace reeve
