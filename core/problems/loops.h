#pragma once

#include "core/problems/busy_work.h"
#include "core/wording/fact.h"

namespace reeve {

/// What follows the agent's name: `goes round in "pace" …`.
Fact loopFact(const RunView& view, const Loop& loop);
/// A heading: "Wood carried to and fro".
Fact loopTitle(const Rules& rules, const Loop& loop);

/// Finds every kind of loop. A livelock is a node that is entered again and again while the agent's gains, a checksum
/// of what it has achieved, stay the same.
class LoopFinder : public Listener {
public:
    EventKinds wanted() const override;
    /// Ticks that it has heard before are passed over, so it can listen to a run that is wound back and forth.
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;
    /// What `endTick` does, for a caller that may call it more than once in a tick.
    void noteObjects(const RunView& view) { busyWork_.endTick(view); }
    /// For a run whose future has changed.
    void forgetAfter(Tick tick);

    /// The loops that have been noticed since the last call, each as an agent and an index among its loops.
    std::vector<std::pair<AgentId, std::size_t>> takeNew() { return std::exchange(new_, {}); }
    /// The oldest first.
    std::span<const Loop> of(AgentId agent) const;
    /// The last that had been noticed by now and still goes on.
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

    Loop& add(AgentId agent, Loop loop);
    void extend(AgentId agent, const Loop& seen);
    void entered(Agent& agent, const Event& event, const RunView& view);
    void ended(Agent& agent, const Event& event, const RunView& view);

    std::vector<Agent> agents_;
    BusyWork busyWork_;
    std::vector<std::pair<AgentId, std::size_t>> new_;
    /// The last whole tick heard.
    Tick heard_ = -1;
};

} // namespace reeve
