#include "core/replay/activity.h"

#include "core/behavior/queue.h"

namespace reeve {

Activity Activity::of(const SimView& sim, AgentId agent) {
    if (sim.body(agent).removed)
        return {};
    const Mind& mind = sim.mind(agent);
    if (mind.status == Status::Busy)
        return {true, Status::Busy, currentState(sim, agent).index};
    return {true, mind.status, mind.reason.index};
}

Activity Activity::after(const Event& event, const SimView& sim) {
    if (event.kind == EventKind::Death)
        return {true, Status::Dead, reason::dead.index};
    if (event.kind == EventKind::Start && sim.mind(event.agent).status == Status::Busy)
        return {true, Status::Busy, event.state.index};
    return of(sim, event.agent);
}

std::string Activity::name(const Rules& rules) const {
    if (status == Status::Busy)
        return StateId(index) ? rules.states[StateId(index)].name : std::string();
    return ReasonId(index) ? rules.reasons[ReasonId(index)].name : std::string();
}

} // namespace reeve
