#pragma once

#include "core/base/function_ref.h"
#include "core/base/small_vector.h"
#include "core/run/event.h"
#include "core/scenario/terrain.h"

#include <span>

namespace reeve {

class SimView;

struct AgentState {
    /// False before it appears and once it is removed. The dead are present.
    bool present = false;
    Status status = Status::Unknown;
    /// Why it is not busy, if that is known.
    ReasonId reason;
    /// The state that runs, or whose failure is the reason, or that starts next.
    StateId state;
    /// When the status began.
    Tick since = 0;
    TypeId type;
    TeamId team;
    std::optional<Pos> at;
    /// The tile being stepped onto, and the ticks at which that step began and will end.
    std::optional<Pos> next;
    Tick stepBegan = 0;
    Tick stepEnds = 0;

    bool alive() const { return present && status != Status::Dead; }
    bool isIdleOrStuck() const { return present && (status == Status::Idle || status == Status::Stuck); }
};

/// What an agent is working on and towards. It costs more to find than `AgentState`.
struct AgentPlan {
    std::string_view schedule;
    /// The building to which its idle time is charged.
    ObjectId workplace;
    Ref target;
    /// The tiles at which the rest of its walk turns, and its end.
    std::span<const Pos> route;
    /// Of its innermost node's timer, from 0 to 1.
    std::optional<double> progress;
    /// The state of an urgent need that waits behind something less urgent.
    StateId neglected;
};

struct ObjectState {
    bool present = false;
    TypeId type;
    TeamId team;
    std::optional<Rect> area;
    /// Negative for none.
    int radius = -1;
    int capacity = -1;
    /// Whether a recording has never said what it holds, as of a field that cannot run out.
    bool endless = false;
};

struct GoodAmount {
    GoodId good;
    double units = 0;

    bool operator==(const GoodAmount&) const = default;
};
using GoodAmounts = SmallVector<GoodAmount, 2>;

/// A need or health, in points. It moves evenly from a date, and while it moves stays between 0 and `most`.
struct NeedLevel {
    NeedId need;
    Tick since = 0;
    double level = 0;
    /// For each tick.
    double rate = 0;
    double most = 0;

    double at(Tick tick) const {
        return rate == 0 ? level : std::clamp(level + rate * (tick - since), std::min(0.0, level), most);
    }
    /// The first tick at which it is at `goal` or past it, moving as it does, or `never`.
    Tick reaches(double goal) const;
};

/// Why a queue entry runs or does not.
struct Verdict {
    enum class Kind : std::uint8_t {
        Running,
        /// `reason` is `scared`, `off_schedule`, a need's low reason, or a game's own word.
        NotAllowed,
        /// `reason` is its last failure's.
        Failed,
        Outranked,
        /// It goes next, at the running state's end or pause point.
        WaitingForCurrent,
        /// A recording lists the entry, and says no more.
        Unknown
    };

    Kind kind = Kind::Running;
    ReasonId reason;
    /// When not being allowed ends by itself, if that is known.
    std::optional<Tick> until;

    bool waitsItsTurn() const { return kind >= Kind::Outranked; }
};
/// As in `reeve why --json`: `running`, `depleted`, `off_schedule`…
std::string nameOf(const Verdict& verdict, const Rules& rules);

struct QueueEntry {
    StateId state;
    Ref target;
    Verdict verdict;
    std::string_view priority;
    std::string_view category;
    /// The need that calls for it, or else who queued it, in words.
    NeedId need;
    std::string queuedBy;
    std::optional<Tick> queuedAt;
    bool isJob = false;
    /// Whether it runs, but has so far only searched.
    bool onlyTrying = false;
    /// For a failed entry: when it last failed, and when it is tried again.
    Tick failedAt = 0;
    std::optional<Tick> retryAt;
    /// When its verdict may next change without an event.
    Tick staleAt = never;
};

/// One search for a target, and what it made of each candidate.
struct SearchRecord {
    struct Candidate {
        Ref ref;
        /// Nothing if it passed.
        ReasonId refusal;
    };

    Tick tick = 0;
    NodeId node;
    /// What it looked for.
    std::string type;
    Ref chosen;
    /// How many candidates were refused for each reason.
    std::vector<std::pair<ReasonId, double>> refused;
    std::vector<Candidate> candidates;
};

/// An object that an agent keeps others from using.
struct Hold {
    ObjectId object;
    Tick since = 0;
};

/// Whether a report sets idling for this reason apart from lost work.
bool isTimeOff(const Rules& rules, ReasonId reason);

struct TileState {
    Terrain terrain = Terrain::Floor;
    bool dangerous = false;
};

/// One moment of a run, read-only: a simulation's or a recording's. With the events it is all that an analysis sees,
/// which is why each is written once. Ids index `rules`, and are never reused within a run.
class RunView {
public:
    RunView(const Rules& rules, const Clock& clock) : rules(rules), clock(clock) {}

    const Rules& rules;
    const Clock& clock;

    virtual Tick now() const = 0;
    /// Null unless this is our own simulation, of which much more is known.
    virtual const SimView* sim() const { return nullptr; }

    /// Both count the removed too.
    virtual std::size_t agentCount() const = 0;
    virtual std::size_t objectCount() const = 0;
    /// An agent's or object's id, or `(x, y)` for a tile. Empty for nothing.
    virtual std::string nameOf(Ref ref) const = 0;
    /// What has this id now, if anything.
    virtual Ref find(const std::string& id) const = 0;
    /// Visits the objects or the living agents of a type.
    virtual void forEachOfType(TypeId type, FunctionRef<void(Ref)> visit) const = 0;

    virtual AgentState agentState(AgentId agent) const = 0;
    virtual AgentPlan plan(AgentId agent) const = 0;
    /// The nodes that it is in, the outermost first.
    virtual SmallVector<NodeId, 4> stack(AgentId agent) const = 0;
    /// In the order of choice.
    virtual std::vector<QueueEntry> queue(AgentId agent) const = 0;
    /// With health, if it has that.
    virtual SmallVector<NeedId, 8> needsOf(AgentId agent) const = 0;
    virtual std::optional<NeedLevel> need(AgentId agent, NeedId need) const = 0;
    virtual std::vector<Hold> holds(AgentId agent) const = 0;
    /// A simulation knows it only while it sends the `Search` event, or the `Failed` that follows.
    virtual std::optional<SearchRecord> lastSearch(AgentId agent) const = 0;
    /// Visits what has failed in this tick, and in the last try of each state that is still blocked.
    virtual void forEachFailure(AgentId agent, FunctionRef<void(NodeId, ReasonId)> visit) const = 0;

    virtual ObjectState objectState(ObjectId object) const = 0;
    /// What an object holds or an agent carries.
    virtual GoodAmounts goods(Ref holder) const = 0;

    /// In tiles. Zero for a recording without positions.
    virtual Pos mapSize() const = 0;
    virtual TileState tile(Pos at) const = 0;
    virtual std::vector<AgentId> agentsIn(Rect area) const = 0;
    /// The objects in an area, or with a `step` above 1 those on every `step`th tile.
    virtual std::vector<ObjectId> objectsIn(Rect area, int step) const = 0;

    /// Nothing for what is gone, or has no known place.
    std::optional<Rect> areaOf(Ref ref) const;
    /// `gather/go_to_resource/follow`. Empty when nothing runs.
    std::string pathOf(AgentId agent) const;
    /// Whether an object's goods count as the colony's, which those of a resource do not.
    bool isStore(const ObjectState& object) const { return object.present && !rules.types[object.type].isResource(); }

    /// Whether it is a danger to the colony, rather than one of it.
    bool isThreat(AgentId agent) const;
    /// Whether the rules accept that this entry waits for this reason.
    bool accepts(StateId state, Ref target, ReasonId why) const;
    /// Whether the agent is idle for a reason that the rules accept.
    bool waitsAsAccepted(AgentId agent) const;
    /// Whether it is idle or stuck, other than in its time off or in an accepted wait.
    bool losesTime(AgentId agent) const;

protected:
    ~RunView() = default;
};

} // namespace reeve
