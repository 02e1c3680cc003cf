#pragma once

#include "core/behavior/search.h"
#include "core/run/event.h"
#include "core/world/world.h"

namespace reeve {

struct Entry {
    StateId state;
    /// The rank in force: the higher of `asked` and the one that its need calls for.
    Rank rank;
    Ref target;
    /// Identifies the entry. It rises with each one queued, so the lower is the older; `promote` makes it negative.
    std::int32_t serial = 0;
    /// The rank that an order, a trigger or an action gave it.
    std::optional<Rank> asked;
    /// The need that calls for it now.
    NeedId need;
    /// The index among its type's triggers of the one that queued it, or -1.
    std::int16_t trigger = -1;
    bool isJob = false;
    /// For a job that it has by a kind of work, and not by assignment: that kind, and its priority.
    WorkId work;
    std::uint8_t level = 0;
    /// Whether its last try only searched. If so, repeating the searches in `failures` shows whether a retry can work.
    bool onlySearched = false;
    /// Failed tries in a row.
    std::uint8_t tries = 0;
    /// It is blocked before this tick.
    Tick retryAt = 0;
    /// When the first of those tries failed.
    Tick failingSince = 0;
    /// When it last stopped running. The hash leaves it out.
    Tick lastRan = 0;
    /// Who queued it and when. For a need or a trigger it is the agent itself.
    Stamp queued;
    /// What went wrong in its last try; the last one ended it. Cleared once a try gets anywhere.
    CompactVector<Failure> failures;

    Tick waitingSince() const { return std::max(queued.tick, lastRan); }
};

/// A state on an agent's stack.
struct StackFrame {
    NodeId node;
    /// The activities of this node and of the nodes that it is nested in. The next two flags are inherited likewise.
    ActivitySet activities = 0;
    /// Its state's variables begin here in `Mind::variables`.
    std::uint16_t firstSlot = 0;
    bool pausesAlways = false;
    bool crossesDanger = false;
    /// Whether the state is leaving through an `on_yield` node.
    bool yielding = false;
};

/// A walker's wait for its turn in a door or a corridor.
struct WaitForTurn {
    /// The tile that it wants to step onto.
    Pos at;
    Tick since = 0;
    /// Whether those that it waits for wait for it too.
    bool inRing = false;
};

struct Walk {
    Slot goal;
    /// If positive, the walk ends this many tiles from the goal, with the goal in sight.
    std::int16_t range = 0;
    /// False when the route must be planned again.
    bool planned = false;
    /// Where the goal was when the route was planned.
    Pos goalAt;
    /// `World::closings` when the route was last known to be open.
    std::uint32_t closings = 0;
    /// The next turn of `route`.
    std::uint32_t next = 0;
    Route route;
    std::optional<WaitForTurn> wait;

    std::span<const Pos> rest() const { return std::span(route.data(), route.size()).subspan(next); }
};

/// What an action may remember between ticks. The engine zeroes, copies and hashes it.
using Record = std::array<std::int32_t, 4>;

struct Mind {
    Status status = Status::Idle;
    /// Why it is idle, stuck or dead.
    ReasonId reason;
    /// The result of an action that ended in the tick in which it began. It is acted on in the next.
    std::optional<bool> heldResult;
    /// Whether the running entry has walked, worked or waited.
    bool acted = false;
    /// Whether the running entry has tested a guard whose value can change without an event.
    bool askedGuard = false;
    /// Whether it has acted since the last of `failures`.
    bool failuresStale = false;
    bool endangered = false;
    /// The last dangerous tile that it stood on. The hash leaves it out.
    Pos frightenedAt;
    /// When the status began.
    Tick since = 0;

    /// The serial of the entry that runs, or 0.
    std::int32_t running = 0;
    Tick enteredAt = 0;
    /// When the action is next called.
    Tick actionAt = never;
    /// The last tick at which it walked, moved goods or restored a need. In the future during a long action.
    Tick progressAt = 0;
    /// When needs, health, danger or the schedule must next be reviewed.
    Tick reviewAt = 0;
    Record record{};

    ScheduleId schedule;
    /// How its last job ended: `stopped`, `building_removed` or `no_orders`.
    ReasonId jobEnding = reason::noOrders;
    CategorySet allowed = 0;
    /// One bit for each need that is low, by its id.
    std::uint32_t lowNeeds = 0;
    /// The activities that its needs' rates were last set for.
    ActivitySet activities = 0;
    /// It is scared before this tick: `never` while in danger.
    Tick scaredUntil = 0;
    std::int32_t nextSerial = 1;

    /// The running state and those nested in it, the outermost first.
    SmallVector<StackFrame, 3> stack;
    /// In the order of choice: by priority, then by age. Tasks of kinds of work are ordered further by tasks.h.
    CompactVector<Entry> queue;
    Walk walk;
    SmallVector<Slot, 4> variables;
    /// The running entry's failures: one for each node, the latest last.
    CompactVector<Failure> failures;

    /// The building of its last job, and the event that ended it.
    ObjectId lastJob;
    Stamp jobEnded;
    /// Its priority for each kind of work, by `WorkId`.
    CompactVector<std::uint8_t> priorities;
    /// A task that rose by waiting keeps this priority until that tick, while it runs.
    std::uint8_t risenTo = 0;
    Tick risenUntil = 0;

    bool isRunning() const { return !stack.empty(); }
    const Entry* runningEntry() const;
    Entry* runningEntry();
    bool allows(CategoryId category) const { return (allowed & setOf(category)) != 0; }
    void hash(Hasher& hasher) const;
};

inline const Entry* Mind::runningEntry() const {
    for (const Entry& entry : queue)
        if (entry.serial == running)
            return &entry;
    return nullptr;
}

inline Entry* Mind::runningEntry() {
    return const_cast<Entry*>(std::as_const(*this).runningEntry());
}

} // namespace reeve
