#include "core/source/sim_history.h"

namespace reeve {
namespace {

/// The earliest tick at which runs with these two lists of orders can differ.
Tick firstDifference(const std::vector<Order>& a, const std::vector<Order>& b) {
    const auto [restOfA, restOfB] = std::ranges::mismatch(
        a, b, [](const Order& x, const Order& y) { return x.tick == y.tick && x.written == y.written; });
    Tick first = never;
    const auto note = [&](const Order& order) { first = std::min(first, order.tick); };
    std::for_each(restOfA, a.end(), note);
    std::for_each(restOfB, b.end(), note);
    return first;
}

} // namespace

Applied SimHistory::give(const std::vector<Order>& orders) {
    // Trying them on a copy first spares the future if one is refused.
    Simulation trial = simulation();
    for (const Order& order : orders)
        if (Applied applied = trial.give(order); !applied)
            return applied;
    Progress progress;
    setGivenOrders(trial.givenOrders(), progress);
    return {};
}

void SimHistory::setGivenOrders(std::vector<Order> orders, Progress& progress) {
    const Tick differs = firstDifference(givenOrders(), orders);
    if (differs == never)
        return;
    const Tick cursor = now();
    if (differs <= 0) {
        restart(std::make_unique<SimRun>(simulation().sharedScenario(), std::move(orders)));
    } else {
        static_cast<SimRun&>(editRun()).simulation().setGivenOrders(std::move(orders));
        changeFrom(differs);
    }
    seek(cursor, progress);
}

} // namespace reeve
