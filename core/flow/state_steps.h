#pragma once

#include "core/scenario/rules.h"

#include <set>

namespace reeve::flow {

/// Objects of one type, with the goods that a step would take from them.
struct Source {
    TypeId type;
    GoodSet goods;
};

/// What a state does with goods, needs and seats, read from its graph. It goes by types, and ignores guards.
struct StateSteps {
    struct Take {
        Source from;
        /// The shortest time for one unit, or if not `isOneByOne` for a load.
        Tick ticks = 1;
        bool isOneByOne = false;
        /// Whether it takes only what the job's recipe lacks.
        bool isOfShortfall = false;
        /// Whether it takes the job's goods, to which the priorities of stores apply.
        bool isHauled = false;
        bool isOfTool = false;
    };
    /// A `change_need`.
    struct NeedChange {
        NeedId need;
        Level level = 0;
        bool adds = false;
        Tick ticks = 1;
        /// What it uses one unit of, as written, and where.
        std::string goodName;
        GoodSet goods;
        std::vector<Source> from;
        /// The name by which the state looks for those objects.
        std::string storeName;
        bool retains = false;
        /// Whether it uses what the agent carries, which may come from anywhere.
        bool isFromHand = false;
        /// Whether one run of the state can come to it again, and whether it ends the state.
        bool repeats = false;
        bool isLast = false;
    };
    struct Rest {
        NeedId need;
        Level until = 0;
        ActivitySet activities = 0;
        /// Whether the schedule can end it.
        bool yields = false;
    };

    std::vector<Take> takes;
    std::set<TypeId> putsInto;
    bool putsTool = false;
    std::set<TypeId> works;
    std::vector<NeedChange> changes;
    std::vector<Rest> rests;
    std::set<TypeId> returnsTo;
    std::set<TypeId> seats;
    ActivitySet activities = 0;
    /// The nodes that take a set time.
    std::set<NodeId> timed;
    /// The mean time of those on the way that it takes when all goes well.
    Tick usualTicks = 0;
    /// Whether it can yield after each round and each load, and so stops soon after its hours end.
    bool keepsHours = true;
};

/// `target` is the type of its queue entry's target, if it has one.
StateSteps stepsOf(const Rules& rules, StateId state, TypeId target);

} // namespace reeve::flow
