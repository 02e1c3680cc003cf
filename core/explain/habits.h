#pragma once

#include "core/behavior/event.h"

namespace reeve {

/// How long and how often something must go on to be a problem. The rules' `settings` can change each.
struct Patience {
    explicit Patience(const Rules& rules);

    Tick problemAfter;
    Tick starvedAfter;
    int livelockRounds;
    int thrashingStarts;
};

/// A spell in which an agent looks busy and gets nothing done.
struct Habit {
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

/// What the agent of a habit does, or with `past` did, after its name: `goes round in "pace" …`.
std::string habitText(const SimView& sim, const Habit& habit, bool past = false);

/// Finds livelocks and thrashing as a run goes on. A plain value.
class HabitWatch : public Listener {
public:
    explicit HabitWatch(const Rules& rules) : patience_(rules) {}

    EventKinds wanted() const override;
    /// Ticks that it has heard before are passed over, so it can listen to a run that is wound back and forth.
    void on(const Event& event, const SimView& sim) override;
    /// For a run whose future has changed.
    void forgetAfter(Tick tick);

    /// The oldest first.
    const std::vector<Habit>& of(AgentId agent) const;
    /// The one that had been noticed by then, and was still going on.
    const Habit* at(AgentId agent, Tick tick) const;

private:
    /// A node at one place in the nesting of states.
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
        /// A sum over what it has achieved, in which putting goods back cancels taking them.
        std::uint32_t gains = 0;
        bool progressed = false;
        bool movedGoods = false;
        bool achievedSinceStart = false;
        std::vector<Round> rounds;
        std::vector<std::pair<Tick, StateId>> falseStarts;
        std::vector<Habit> habits;
    };

    void entered(Agent& agent, const Event& event, const SimView& sim) const;
    void ended(Agent& agent, const Event& event, const SimView& sim) const;

    Patience patience_;
    std::vector<Agent> agents_;
    Tick latest_ = 0;
    /// Set on being wound back: the last tick that needs no hearing.
    Tick heard_ = -1;
};

} // namespace reeve
