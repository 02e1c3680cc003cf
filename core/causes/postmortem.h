#pragma once

#include "core/causes/causes.h"

namespace reeve::explain {

/// What killed the agent, from what its body still shows: "of thirst", "for lack of air".
Death deathOf(const SimView& sim, AgentId agent);

struct PostMortem {
    /// Why it could not help itself.
    Facts clauses;
    Trail trail;
    /// The state that would have saved it, if any, and when that was first wanted in vain.
    StateId state;
    Tick troubleBegan = 0;
};

/// Of an agent that is dead in `after`. Death clears the queue, so this looks at the run in the tick before.
PostMortem postMortem(const SimView& after, Replays& replays, AgentId agent);
/// The causes of a need's being at 0, or of its getting there in the next tick.
Trail ranOut(const TracePoint& point, AgentId agent, NeedId need);

} // namespace reeve::explain
