#pragma once

#include "core/base/spans.h"
#include "core/run/event.h"

namespace reeve {

/// A stretch of time in which an agent looks busy and gets nothing done.
struct Loop {
    enum class Kind : std::uint8_t {
        /// Going round the nodes of one state.
        Livelock,
        /// Starting a state and dropping it, again and again.
        Thrashing,
        /// Finishing a state that is queued again at once, by a trigger or by a need that it does not raise.
        Repeating,
        /// Carrying goods that are then carried back.
        Shuttling,
        /// Putting loads on the ground, where nobody fetches them.
        Discarding
    };

    Kind kind = Kind::Livelock;
    Tick from = 0;
    Tick noticed = 0;
    /// In the future while it seems to go on.
    Tick until = 0;
    StateId state;
    Ref target;
    /// A livelock's nodes, in their order, and the failure among them if there is one. For discarding, the node that
    /// does it.
    std::vector<NodeId> cycle;
    ReasonId failure;
    /// Whether a livelock is one step that fails and is tried again at once.
    bool everyTick = false;
    /// What a thrashing state last gave way to, if anything.
    StateId rival;
    /// What calls for a repeated state, unless a trigger does.
    NeedId need;
    /// What is carried, and the objects that it goes round.
    GoodId good;
    std::vector<ObjectId> stops;
    /// The ticks that it cost, where the agent may have done useful things in between. Otherwise it cost them all.
    std::optional<Spans> wasted;
};

} // namespace reeve
