#pragma once

#include "core/explain/casebook.h"
#include "core/explain/habits.h"

namespace reeve::explain {

/// Follows every queue entry, and opens a case for one that is blocked, or kept waiting, for too long.
class WaitWatch {
public:
    explicit WaitWatch(const Rules& rules) : patience_(rules) {}

    /// For an event that concerns `agent`.
    void on(const Event& event, const SimView& sim, AgentId agent, Casebook& cases);
    /// Ends the agent's waits, as at the end of the run.
    void close(const SimView& sim, AgentId agent, Casebook& cases);

private:
    /// What has become of one queue entry since it last got anywhere.
    struct Wait {
        enum class Kind : std::uint8_t { Neither, Blocked, Queued };

        StateId state;
        Ref target;
        Kind kind = Kind::Neither;
        Tick since = 0;
        Tick began = 0;
        /// Ticks blocked with `failure`, and the case that it is part of once that is long enough.
        Tick blocked = 0;
        std::optional<Failure> failure;
        std::optional<std::size_t> blockedCase;
        /// Ticks waiting its turn, those of them as an urgent need, and what ran meanwhile.
        Tick queued = 0;
        Tick urgent = 0;
        bool isUrgent = false;
        StateId behind;
    };

    struct Agent {
        Tick startedAt = 0;
        std::vector<Wait> waits;

        Wait* waitOf(StateId state, Ref target);
    };

    Agent& agentOf(AgentId agent);
    void review(const SimView& sim, AgentId agent, Casebook& cases);
    void follow(const SimView& sim, AgentId agent, const Entry& entry, Wait& wait, Casebook& cases);
    void noteBlocked(const SimView& sim, AgentId agent, Wait& wait, Casebook& cases);
    void unblock(const SimView& sim, AgentId agent, Wait& wait, Casebook& cases);
    void takeTurn(const SimView& sim, AgentId agent, Wait& wait, Casebook& cases) const;

    Patience patience_;
    std::vector<Agent> agents_;
    /// By what a search asked: where it was last asked from, and its case.
    std::map<std::string, std::pair<Pos, std::size_t>> lastAsked_;
};

} // namespace reeve::explain
