#include "core/explain/time_sheet.h"

#include "core/explain/obstacle.h"

namespace reeve::explain {

void TimeSheet::review(const SimView& sim, AgentId agent) {
    // Those of the file are there before the first event.
    while (rows_.size() <= agent.index)
        rows_.push_back(
            {.reason = reason::noOrders, .since = rows_.size() < sim.scenario.agents.size() ? 0 : sim.now()});
    Row& row = rows_[agent.index];
    const Mind& mind = sim.mind(agent);
    const Tick elapsed = sim.now() - std::exchange(row.since, sim.now());
    total_ += row.alive ? elapsed : 0;
    if (row.alive && row.status != Status::Busy && row.reason && elapsed > 0) {
        (row.status == Status::Idle ? idle_ : stuck_)[row.reason] += elapsed;
        row.lost[row.reason] += elapsed;
        if (row.building)
            byBuilding_[row.building][row.reason] += elapsed;
    }
    row.alive = sim.body(agent).alive();
    row.status = mind.status;
    row.reason = mind.reason;
    const Entry* blocked = blockedEntryOf(sim, agent);
    const Entry* job = blocked && blocked->isJob ? blocked : firstJob(mind);
    row.building = job ? job->target.object() : mind.reason == reason::noOrders ? ObjectId() : mind.lastJob;
}

void TimeSheet::writeTo(Report& report, const SimView& sim) const {
    const auto named = [&](const Ticks& lost) {
        LostTime byName;
        for (const auto& [reason, ticks] : lost)
            byName[sim.rules.reasons[reason].name] = ticks;
        return byName;
    };
    for (std::size_t index = 0; index < rows_.size(); ++index)
        for (const auto& [reason, ticks] : named(rows_[index].lost))
            report.byAgent[sim.nameOf(AgentId(index))][reason] += ticks;
    for (const auto& [building, lost] : byBuilding_)
        report.byBuilding[sim.nameOf(building)] = named(lost);
    report.total = total_;
    report.idle = named(idle_);
    report.stuck = named(stuck_);
}

} // namespace reeve::explain
