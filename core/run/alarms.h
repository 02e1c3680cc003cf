#pragma once

#include "core/base/function_ref.h"
#include "core/base/ids.h"
#include "core/base/time.h"

#include <array>
#include <set>
#include <span>
#include <vector>

namespace reeve {

/// When each agent must next be visited. A visit that comes early changes nothing, so this is only a cache.
///
/// The near future is a wheel with a bit for each agent and tick, which gives those who are due in file order with no
/// sorting. Later alarms join it as it turns.
class Alarms {
public:
    /// Makes the agent's alarm ring at `tick`, unless it rings sooner.
    void set(AgentId agent, Tick tick);

    /// No alarm rings before this.
    Tick soonest() const;

    /// Visits in file order those that are due. `visit` is also told who comes next, and returns the agent's next
    /// alarm. It may set others', which ring in this same tick if their turn is still to come.
    void ring(Tick now, FunctionRef<Tick(AgentId, std::span<const AgentId>)> visit);

private:
    static constexpr int slotCount = 64;

    void enter(std::size_t agent);
    void turnTo(Tick now);

    std::vector<Tick> at_;
    /// The wheel holds the alarms of the ticks from `first_` to before `end_`, and some that were since moved.
    std::array<std::vector<std::uint64_t>, slotCount> wheel_;
    std::uint64_t usedSlots_ = 0;
    Tick first_ = 0;
    Tick end_ = 0;

    Tick ringingAt_ = 0;
    AgentId visiting_;
    std::vector<AgentId> due_;
    std::set<AgentId> late_;
};

} // namespace reeve
