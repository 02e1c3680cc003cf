#pragma once

#include "core/base/ids.h"
#include "core/base/time.h"

#include <algorithm>
#include <vector>

namespace reeve {

/// When each agent must next be visited. A visit that comes early changes nothing, so this is only a cache.
class Alarms {
public:
    /// Makes the agent's alarm ring at `tick`, unless it rings sooner.
    void set(AgentId agent, Tick tick) {
        if (agent.index >= at_.size()) {
            at_.resize((agent.index / block + 1) * block, never);
            soonestInBlock_.resize(at_.size() / block, never);
        }
        for (Tick* alarm : {&at_[agent.index], &soonestInBlock_[agent.index / block], &soonest_})
            *alarm = std::min(*alarm, tick);
    }

    Tick soonest() const { return soonest_; }

    /// Visits in file order those that are due. `visit` returns the agent's next alarm, and may set others', which
    /// ring in this same tick if their turn is still to come.
    template <class Visit>
    void ring(Tick now, const Visit& visit) {
        if (soonest_ > now)
            return;
        for (std::size_t first = 0; first < at_.size(); first += block) {
            if (soonestInBlock_[first / block] > now)
                continue;
            for (std::size_t agent = first; agent < first + block; ++agent) {
                if (at_[agent] <= now) {
                    const Tick next = visit(AgentId(agent));
                    at_[agent] = next;
                }
            }
            soonestInBlock_[first / block] = *std::min_element(&at_[first], &at_[first] + block);
        }
        soonest_ = *std::ranges::min_element(soonestInBlock_);
    }

private:
    static constexpr std::size_t block = 16;

    std::vector<Tick> at_;
    std::vector<Tick> soonestInBlock_;
    Tick soonest_ = never;
};

} // namespace reeve
