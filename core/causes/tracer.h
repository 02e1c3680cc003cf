#pragma once

#include "core/causes/causes.h"
#include "core/causes/journal.h"
#include "core/obstacles/clauses.h"
#include "core/obstacles/subjects.h"
#include "core/scenario/where.h"
#include "core/wording/rule_causes.h"

namespace reeve::explain {

/// Builds one trail. Each method adds causes at a depth, and calls the others for what lies behind those.
class Tracer {
public:
    explicit Tracer(const TracePoint& point)
        : sim_(point.sim), world_(sim_.world()), rules_(sim_.rules), replays_(point.replays), now_(point.now),
          end_(std::max(0, now_ - 1)), start_(RecentPast::startFor(end_, sim_.clock.dayLength())) {}

    Trail finish();

    // causes.cpp: what keeps an entry from running.
    void follow(const Obstacle& obstacle, int depth);
    // queue_causes.cpp: what goes first, and why a need is not met.
    void unmet(AgentId agent, NeedId id, int depth);
    // graph_causes.cpp: what keeps an agent inside a state.
    void looping(AgentId agent, const Loop& loop, int depth);

private:
    /// Goods that somebody waits for to come into an object, or to leave it.
    struct Wanted {
        ObjectId store;
        GoodSet goods;
        bool inwards = true;
        /// The building whose work would bring that about, and a clause that says so.
        ObjectId building;
        Fact role;
    };
    /// An agent, and the entry in which it works for that.
    struct Worker {
        AgentId agent;
        StateId state;
        Ref target;
    };
    /// What an agent in a state does not get to.
    enum class Goal : std::uint8_t { WayOut, PausePoint };

    const RecentPast& past() const { return replays_.dayBefore(now_); }
    void add(Cause cause, int depth);
    /// `link` says how what `trace` finds bears on the cause before, and opens the first cause found. If there is none,
    /// the link is itself the cause.
    void through(const Fact& link, AgentId agent, StateId state, int depth, FunctionRef<void()> trace,
                 std::optional<ReasonId> failure = {});
    /// False if this was traced already, or lies too deep.
    bool isNew(AgentId agent, StateId state, Ref target, ReasonId reason, int depth);

    void failed(const Obstacle& recorded, int depth);
    bool wouldHaveServed(AgentId agent, const Search& search, const Change& removal) const;
    std::string askingRule(const Obstacle& obstacle) const;
    void behindSearch(const Obstacle& obstacle, const Search& search, int depth);
    void beyondRadius(const Obstacle& obstacle, const Search& search, int depth);
    void behindClaims(const Obstacle& obstacle, const Search& search, int depth);
    void lostTarget(const Obstacle& obstacle, const Change& loss, int depth);
    Cause jobEndCause(AgentId agent) const;
    void jobless(AgentId agent, int depth);
    void offShift(const Obstacle& obstacle, int depth);

    Cause queuedCause(AgentId agent, const Entry& entry, const Fact& effect = {}) const;
    Cause triggerCause(AgentId agent, const Trigger& trigger) const;
    void waits(const Obstacle& obstacle, int depth);
    void outranked(AgentId agent, StateId state, Ref target, Rank rank, const Entry& ahead, int depth);
    void low(AgentId agent, NeedId id, int depth);
    bool cannotRaise(AgentId agent, NeedId id, int depth);
    void needTakesLong(AgentId agent, const TimeSpent& spent, Tick from, int depth);
    bool drainsFast(AgentId agent, NeedId id, int depth);
    void outsideItsHours(const TimeSpent& spent, NeedId id, int depth);
    void hindered(AgentId agent, const TimeSpent& spent, Tick from, int depth);
    Fact hindrance(const TimeSpent& spent) const;

    // supply_causes.cpp: why goods do not come or go.
    void shortage(const Obstacle& obstacle, const Search& search, int depth);
    void greatDemand(const Obstacle& obstacle, int depth);
    void supplies(const Obstacle& obstacle, ObjectId workshop, int depth);
    void takers(const Obstacle& obstacle, ObjectId full, int depth);
    void workFor(const Obstacle& obstacle, const Wanted& wanted, int depth);
    std::vector<Worker> workersFor(const Obstacle& obstacle, const Wanted& wanted) const;
    Tick lastMoveOf(const Wanted& wanted) const;
    void unstaffed(const Obstacle& obstacle, const Wanted& wanted, int depth);
    Cause unstaffedCause(ObjectId building) const;
    bool blamesHours(const Obstacle& obstacle, const Wanted& wanted, const std::vector<Worker>& workers, int depth);
    bool isAtWork(const Worker& worker, const Wanted& wanted, Tick lastMoved, int depth);
    bool goesElsewhere(const Worker& worker, const Wanted& wanted, Tick lastMoved, int depth);
    void tooSlow(const Obstacle& obstacle, const Wanted& wanted, const std::vector<Worker>& workers, int depth);
    std::vector<Flow> flowsOf(ObjectId store, const GoodSet& goods, bool inwards) const;

    void keptIn(AgentId agent, StateId state, Ref target, Tick from, Goal goal, int depth);
    bool guardAt(const Worker& worker, NodeId id, bool onSuccess, Tick from, Goal goal, int depth);
    void behindGuard(const Worker& worker, const Guard& guard, NodeId id, const NodeRecord::Ending& ending, int depth);
    void failsAt(const Worker& worker, NodeId id, Tick from, bool blamesEdge, int depth);
    void triesAgain(const Worker& worker, NodeId id, Tick from, int depth);
    void givesUp(const Obstacle& obstacle, int depth);
    bool longStep(const Worker& worker, Tick from, int depth);
    void staysAtNode(AgentId agent, StateId state, Goal goal, int depth);
    void doesNotRaise(AgentId agent, const Loop& loop, int depth);
    void shuttles(const Loop& loop, int depth);
    void discards(AgentId agent, const Loop& loop, int depth);

    const SimView& sim_;
    const World& world_;
    const Rules& rules_;
    Replays& replays_;
    Tick now_;
    /// The last and the first tick of `past()`.
    Tick end_;
    Tick start_;
    Trail trail_;
    std::set<std::tuple<AgentId, StateId, Ref, ReasonId>> seen_;
    std::set<std::tuple<ObjectId, ObjectId, const Pattern*>> seenStores_;
    std::set<std::tuple<AgentId, StateId, Goal>> seenStates_;
    /// The links that wait for a cause to open.
    Facts links_;
};

} // namespace reeve::explain
