#include "core/behavior/alarms.h"

#include <algorithm>

namespace reeve {

void Alarms::set(AgentId agent, Tick tick) {
    if (agent.index >= at_.size()) {
        at_.resize((agent.index / block + 1) * block, never);
        soonestInBlock_.resize(at_.size() / block, never);
        due_.resize(at_.size() + 1);
    }
    if (visiting_ && agent > visiting_ && tick <= ringingAt_ && at_[agent.index] > ringingAt_)
        late_.insert(agent);
    for (Tick* alarm : {&at_[agent.index], &soonestInBlock_[agent.index / block], &soonest_})
        *alarm = std::min(*alarm, tick);
}

void Alarms::ring(Tick now, FunctionRef<Tick(AgentId, std::span<const AgentId>)> visit) {
    if (soonest_ > now)
        return;
    std::size_t count = 0;
    for (std::size_t first = 0; first < at_.size(); first += block) {
        if (soonestInBlock_[first / block] > now)
            continue;
        // Without branches, as who is due cannot be predicted.
        Tick soonest = never;
        for (std::size_t agent = first; agent < first + block; ++agent) {
            const bool isDue = at_[agent] <= now;
            due_[count] = AgentId(agent);
            count += isDue ? 1 : 0;
            soonest = std::min(soonest, at_[agent] | (isDue ? never : 0));
        }
        soonestInBlock_[first / block] = soonest;
    }

    ringingAt_ = now;
    for (std::size_t next = 0; next < count || !late_.empty();) {
        const bool isLate = !late_.empty() && (next == count || *late_.begin() < due_[next]);
        visiting_ = isLate ? late_.extract(late_.begin()).value() : due_[next++];
        const Tick alarm = visit(visiting_, {due_.data() + next, count - next});
        at_[visiting_.index] = alarm;
        soonestInBlock_[visiting_.index / block] = std::min(soonestInBlock_[visiting_.index / block], alarm);
    }
    visiting_ = {};
    soonest_ = *std::ranges::min_element(soonestInBlock_);
}

} // namespace reeve
