#pragma once

#include "core/recording/player.h"

namespace reeve::recording {

GoodAmounts amountsOf(const std::vector<Count>& counts, Catalog& catalog);

/// Applies lines to the agent that they name, for a `Player`. agent_lines.cpp has what it is and has, and
/// agent_work.cpp what it does, and so why it is idle.
class AgentLines {
public:
    AgentLines(Player& player, AgentId id)
        : player_(player), catalog_(player.catalog()), id_(id), agent_(player.moment_.agents.edit(id.index)),
          now_(player.now()) {}

    void apply(const Line& line);
    /// For an `agent` line with `was`, before it is applied.
    static void rename(Player& player, const Line& line);
    /// At the end of a tick: works out the status and its reason, and sends an event if they have changed.
    void settle();

private:
    void describe(const Line& line);
    void move(const Line& line);
    void setNeed(const Line& line);
    void setQueue(const Line& line);
    void search(const Line& line);
    void declare(const Line& line, Status status);
    void remove();

    void start(StateId state, Ref target, const Line& line);
    void enter(const Line& line);
    void leave(const Line& line);
    void sendLeave(AgentRecord::Level& level, NodeId to, Ending ending, ReasonId reason);
    void fail(const Line& line);
    /// `line` is null where only the next state, or a status, shows that this one is over.
    void end(const Line* line);
    /// For the `end` of a state that comes just after the next one has begun.
    void endLate(const Line& line);
    void order(const Line& line);
    /// For a line that shows work: `takes` if it took goods, rather than giving or making them.
    void gain(bool takes, bool announces);
    /// Whether an order is so recent that what happens now follows from it.
    bool followsOrder() const;
    void noteTarget(Ref target);
    void noteIdleSearch();
    void setSetback();
    std::pair<Status, ReasonId> statusNow() const;
    ReasonId idleReason() const;

    Player& player_;
    Catalog& catalog_;
    AgentId id_;
    AgentRecord& agent_;
    Tick now_;
};

} // namespace reeve::recording
