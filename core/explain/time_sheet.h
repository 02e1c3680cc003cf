#pragma once

#include "core/behavior/sim_view.h"
#include "core/explain/findings.h"

namespace reeve::explain {

/// Accounts for the time that agents spend idle or stuck, by reason, agent and building.
class TimeSheet {
public:
    /// Books the time since the agent's last review, and notes how things stand now.
    void review(const SimView& sim, AgentId agent);
    /// As of each agent's last review.
    void writeTo(Report& report, const SimView& sim) const;

private:
    using Ticks = std::map<ReasonId, std::int64_t>;

    struct Row {
        bool alive = true;
        Status status = Status::Idle;
        ReasonId reason;
        ObjectId building;
        Tick since = 0;
        Ticks lost;
    };

    std::vector<Row> rows_;
    std::int64_t total_ = 0;
    Ticks idle_;
    Ticks stuck_;
    std::map<ObjectId, Ticks> byBuilding_;
};

} // namespace reeve::explain
