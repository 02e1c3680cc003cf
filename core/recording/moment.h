#pragma once

#include "core/base/tables.h"
#include "core/recording/recording.h"
#include "core/run/run.h"

#include <set>

// What the lines up to some tick have said. Notes never change once made, so moments share them.

namespace reeve::recording {

/// What became of something that an agent wanted.
struct Loss {
    enum class Kind : std::uint8_t { Emptied, Filled, Removed, Died, Claimed };

    Kind kind = Kind::Emptied;
    Tick tick = 0;
    Ref thing;
    GoodId good;
    AgentId by;
    /// Of what was emptied: who last put that good there.
    AgentId supplier;
    /// Whether it is known only as what the agent last went for, and not as what refused it.
    bool wasTarget = false;
};

struct FailureNote {
    Tick tick = 0;
    StateId state;
    NodeId node;
    Name path;
    ReasonId reason;
    Ref target;
    Name group;
    std::string text;
    /// Those made in the node that failed, which found nothing.
    std::vector<SearchRecord> searches;
    /// As things stood then, the latest first.
    std::vector<Loss> losses;
    /// How many tries in a row have ended in this way, and when the first did.
    int tries = 1;
    Tick firstTry = 0;
    /// The target with which the state was started, which tells its entries apart.
    Ref entryTarget;
};

struct OrderNote {
    Tick tick = 0;
    std::optional<int> index;
    Name giver;
    Name command;
    Ref object;
    std::string text;
    bool refused = false;
};

/// How a state ended.
struct EndNote {
    Tick tick = 0;
    StateId state;
    /// When its last node began.
    Tick enteredAt = 0;
    Ending ending = Ending::Unknown;
    /// The line's own.
    ReasonId reason;
    std::string text;
    std::shared_ptr<const FailureNote> failure;
    /// The orders that began it and that ended it.
    std::shared_ptr<const OrderNote> startedBy;
    std::shared_ptr<const OrderNote> endedBy;
    std::vector<Loss> losses;
};

/// A status that a line has declared.
struct Declared {
    Status status = Status::Unknown;
    ReasonId reason;
    Tick tick = 0;
    std::optional<Tick> since;
    std::optional<Tick> until;
    std::string text;
    /// Of a death.
    AgentId killer;
    Name group;
    bool losesWork = false;
};

struct AgentRecord {
    struct Level {
        NodeId node;
        Ref target;
        Ending result = Ending::Unknown;
        /// Whether a `Leave` has been sent.
        bool left = false;
    };

    struct Target {
        Ref thing;
        StateId state;
        Tick since = 0;
    };

    Name name;
    /// Its status, reason and `since` are as of the last whole tick.
    AgentState state;
    Tick reasonSince = 0;
    Tick appearedAt = 0;
    Tick removedAt = 0;
    /// Whether an `agent` or `queue` line has shown that the game reports on it.
    bool introduced = false;
    Name schedule;
    std::vector<Pos> route;
    GoodAmounts carrying;
    std::vector<NeedLevel> needs;
    std::vector<Hold> holds;
    std::shared_ptr<const std::vector<QueueEntry>> queue;
    /// The state that an `idle` or `queue` line has named as the one that matters, and its place in the queue.
    std::optional<StateId> named;
    int current = -1;
    std::shared_ptr<const Declared> declared;

    // The state that runs.
    StateId running;
    Ref target;
    Name path;
    Tick startedAt = 0;
    Tick enteredAt = 0;
    SmallVector<Level, 3> stack;
    std::shared_ptr<const OrderNote> startedBy;
    std::shared_ptr<const FailureNote> failure;
    /// The last two things that each state went for since its last order, the latest first.
    SmallVector<Target, 4> targets;
    /// Failures in a row with nothing gained and no way made, and the tick at which they stop counting as being stuck.
    int failures = 0;
    Tick failingSince = 0;
    Tick stuckUntil = 0;
    /// Where it was when they began, or when it appeared.
    std::optional<Pos> anchor;

    // Its past.
    /// Every search of the last tick in which it made any.
    std::shared_ptr<const std::vector<SearchRecord>> searches;
    /// Its last look for work while idle, if that found nothing.
    std::shared_ptr<const FailureNote> idleSearch;
    /// The failure with which each state, or each of its queued entries, last ended. The latest comes first.
    std::vector<std::shared_ptr<const FailureNote>> endings;
    std::shared_ptr<const OrderNote> order;
    std::shared_ptr<const EndNote> last;
    /// The failure or order that ended its work, for as long as it has done nothing since but errands, such as the
    /// walk home. See `AgentLines::end`.
    std::shared_ptr<const EndNote> setback;
    std::vector<StateId> errands;
    Tick errandTicks = 0;
    /// In how many ticks the running state has gained something, the last of them, and whether an errand took goods.
    int errandGains = 0;
    Tick gainedAt = -1;
    bool errandTook = false;
    /// Whether it has moved or worked with no state that a line told of.
    bool actsUntold = false;

    /// That of the entry with this target, or else the state's latest.
    const FailureNote* endingOf(StateId of, Ref entryTarget = {}) const {
        const FailureNote* found = nullptr;
        for (const auto& each : endings)
            if (each->state == of && (!found || (entryTarget && each->entryTarget == entryTarget)))
                found = each.get();
        return found;
    }
};

struct ObjectRecord {
    /// The last `stock` line that changed one good.
    struct Change {
        GoodId good;
        AgentId by;
        Tick tick = 0;
        bool fell = false;
        /// Who last made it rise.
        AgentId supplier;
    };

    Name name;
    /// One that lines only mention is never present.
    ObjectState state{.type = TypeId(0), .endless = true};
    std::optional<Tick> removedAt;
    /// It keeps what it held when it is removed.
    GoodAmounts stock;
    /// The latest comes last.
    std::vector<Change> changes;
};

/// One value whose copies share what they have in common.
struct Moment : Snapshot {
    static constexpr std::uint8_t dangerBit = 0x80;

    Tick now = 0;
    /// After the last line that is part of it.
    Bookmark bookmark;
    ChunkedTable<AgentRecord, 0> agents;
    ChunkedTable<ObjectRecord, 4> objects;
    /// By `Name`. An agent that has changed its id is found under each.
    ChunkedTable<AgentId, 8> agentNamed;
    ChunkedTable<ObjectId, 8> objectNamed;
    /// A `Terrain`, and `dangerBit`. Row by row.
    ChunkedTable<std::uint8_t, 12> tiles;
    /// When an agent's status may change without a line.
    std::set<std::pair<Tick, AgentId>> timers;

    std::size_t bytesBeyond(const Snapshot* other) const override;
};

} // namespace reeve::recording
