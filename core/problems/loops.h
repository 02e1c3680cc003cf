#pragma once

#include "core/run/listener.h"
#include "core/wording/fact.h"

namespace reeve {

/// A stretch of time in which an agent looks busy and gets nothing done.
struct Loop {
    /// Going round the nodes of one state, or starting a state and dropping it again and again.
    enum class Kind : std::uint8_t { Livelock, Thrashing };

    Kind kind = Kind::Livelock;
    Tick from = 0;
    Tick noticed = 0;
    /// In the future while it seems to go on.
    Tick until = 0;
    StateId state;
    Ref target;
    /// A livelock's nodes, in their order, and the failure among them if there is one.
    std::vector<NodeId> cycle;
    ReasonId failure;
    /// What a thrashing state last gave way to, if anything.
    StateId rival;
};

/// What follows the agent's name: `goes round in "pace" …`.
Fact loopFact(const Rules& rules, const Loop& loop);

/// Finds livelocks and thrashing. A livelock is a node that is entered again and again while the agent's gains, a
/// checksum of what it has achieved, stay the same.
class LoopFinder : public Listener {
public:
    EventKinds wanted() const override;
    /// Ticks that it has heard before are passed over, so it can listen to a run that is wound back and forth.
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;
    /// For a run whose future has changed.
    void forgetAfter(Tick tick);

    /// The oldest first.
    std::span<const Loop> of(AgentId agent) const;
    /// The one that had been noticed by now and still goes on.
    const Loop* current(AgentId agent, const RunView& view) const;

private:
    /// The entries into one node, at one place in the nesting of states.
    struct Round {
        std::uint32_t path = 0;
        /// `Agent::gains` at each of the last `returns` + 1 entries, the first of which was at `since`.
        std::uint32_t gains = 0;
        Tick since = 0;
        Tick last = 0;
        std::int32_t returns = 0;
        NodeId node;
        std::int32_t depth = 0;
    };
    struct Agent {
        /// A checksum in which putting goods back cancels taking them.
        std::uint32_t gains = 0;
        bool progressed = false;
        bool movedGoods = false;
        bool achievedSinceStart = false;
        ReasonId failure;
        Tick failedAt = -1;
        Ref target;
        std::vector<Round> rounds;
        std::vector<std::pair<Tick, StateId>> falseStarts;
        std::vector<Loop> loops;
    };

    static void entered(Agent& agent, const Event& event, const RunView& view);
    static void ended(Agent& agent, const Event& event, const RunView& view);

    std::vector<Agent> agents_;
    /// The last whole tick heard.
    Tick heard_ = -1;
};

} // namespace reeve
