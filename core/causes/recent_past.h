#pragma once

#include "core/obstacles/obstacle.h"
#include "core/run/listener.h"
#include "core/scenario/guard.h"

#include <deque>

namespace reeve::explain {

/// What a queue entry was doing for a while.
struct EntryStatus {
    enum class Kind : std::uint8_t {
        Absent,
        Running,
        Stuck,
        Failed,
        NotAllowed,
        /// Behind an entry that ranks as high or higher.
        Outranked,
        /// Behind one that would give way to it at a pause point.
        AwaitsPause
    };

    Kind kind = Kind::Absent;
    Rank rank;
    ReasonId reason;
    /// The state that ran in its place.
    StateId behind;
    /// What its recipe lacked.
    GoodId lacking;

    bool operator==(const EntryStatus&) const = default;
};

/// The time that an entry spent on one status, with the details of the last time.
struct TimeSpent {
    EntryStatus status;
    Tick ticks = 0;
    Obstacle obstacle;
    /// The entry that ran in its place.
    Entry ahead;
    /// When the last spell of it ended.
    Tick until = 0;
};

/// How an agent last went through one node.
struct NodeRecord {
    /// The last time that the node ended in one way.
    struct Ending {
        Tick tick = -1;
        /// When each edge was last taken. One more, at the end, stands for taking none.
        SmallVector<Tick, 3> taken;
        /// What each guard read.
        std::vector<Guard::Readings> readings;
        /// What the state's variables held.
        SmallVector<Ref, 4> variables;
    };

    /// The latest first.
    std::array<Tick, 3> entered{-1, -1, -1};
    Ending success;
    Ending failure;
    std::optional<Failure> lastFailure;
};

/// The goods of one kind that went into or out of one object, by one agent or by its own recipe.
struct Flow {
    ObjectId object;
    GoodId good;
    AgentId agent;
    bool inwards = false;
    std::int64_t units = 0;
    /// The last time: when, in which entry, and at which node.
    Tick tick = 0;
    StateId state;
    Ref target;
    NodeId node;
};

/// What agents did and where goods went in the last day of a run. Stamps tell only of the last change of a value, and
/// this tells of spans: how a worker spent a shortage, which edges a loop never took, how fast a mill grinds.
class RecentPast : public AgentListener {
public:
    /// The first tick that it tells of at this one: a day earlier, on the hour.
    static Tick startFor(Tick now, Tick day) { return std::max(0, now - day) / ticksPerHour * ticksPerHour; }

    explicit RecentPast(Tick day) : day_(day) {}

    EventKinds wanted() const override;
    void on(const Event& event, const RunView& view) override;

    /// From a tick up to `now`, the longest first.
    std::vector<TimeSpent> timeSpent(AgentId agent, StateId state, Ref target, Tick from, Tick now) const;
    /// The ticks for which all agents together had such an entry blocked by a failure.
    std::int64_t ticksBlocked(StateId state, Ref target, Tick now) const;
    /// The nodes that the agent went through while it ran this state, nested ones too.
    const std::map<NodeId, NodeRecord>& nodes(AgentId agent, StateId state) const;
    /// Those that `accept` takes, which sees all but their `units`. With an object, only those of that object.
    std::vector<Flow> flows(Tick now, FunctionRef<bool(const Flow&)> accept, ObjectId only = {}) const;

private:
    struct EntryRecord {
        StateId state;
        Ref target;
        /// Each lasts until the next.
        std::deque<std::pair<Tick, EntryStatus>> spells;
        std::vector<TimeSpent> details;
    };
    struct AgentRecord {
        std::vector<EntryRecord> entries;
        std::map<StateId, std::map<NodeId, NodeRecord>> nodes;
    };
    struct FlowRecord {
        Flow last;
        /// The units of each hour that had any.
        std::vector<std::pair<Tick, std::int64_t>> hours;
    };

    Tick look(AgentId agent, const RunView& view) override;
    void noteNode(const Event& event, const SimView& sim);
    void noteStock(const Event& event, const SimView& sim);

    Tick day_;
    std::vector<AgentRecord> agents_;
    std::map<std::tuple<ObjectId, GoodId, AgentId, bool>, FlowRecord> flows_;
};

} // namespace reeve::explain
