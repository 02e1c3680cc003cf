#pragma once

#include "core/base/function_ref.h"
#include "core/base/ids.h"
#include "core/base/time.h"

#include <set>
#include <span>
#include <vector>

namespace reeve {

/// When each agent must next be visited. A visit that comes early changes nothing, so this is only a cache.
class Alarms {
public:
    /// Makes the agent's alarm ring at `tick`, unless it rings sooner.
    void set(AgentId agent, Tick tick);

    Tick soonest() const { return soonest_; }

    /// Visits in file order those that are due. `visit` is also told who comes next, and returns the agent's next
    /// alarm. It may set others', which ring in this same tick if their turn is still to come.
    void ring(Tick now, FunctionRef<Tick(AgentId, std::span<const AgentId>)> visit);

private:
    static constexpr std::size_t block = 32;

    std::vector<Tick> at_;
    std::vector<Tick> soonestInBlock_;
    Tick soonest_ = never;

    Tick ringingAt_ = 0;
    AgentId visiting_;
    std::vector<AgentId> due_;
    std::set<AgentId> late_;
};

} // namespace reeve
