#pragma once

#include "core/explain/sim_run.h"
#include "core/replay/history.h"

namespace reeve {

/// The history of a simulation, whose orders can be changed.
class SimHistory : public History {
public:
    explicit SimHistory(std::shared_ptr<const Scenario> scenario, HistoryOptions options = {})
        : History(std::make_unique<SimRun>(std::move(scenario)), options) {}

    /// At the cursor, until the orders next change.
    const Simulation& simulation() const { return static_cast<const SimRun&>(run()).simulation(); }
    const std::vector<Order>& givenOrders() const { return simulation().givenOrders(); }

    /// Gives orders stamped now. All apply, or none and nothing changes. Those given for later ticks stay.
    Applied give(const std::vector<Order>& orders);
    /// Replaces all that were given, and plays the run anew up to the cursor.
    void setGivenOrders(std::vector<Order> orders, Progress& progress);
};

} // namespace reeve
