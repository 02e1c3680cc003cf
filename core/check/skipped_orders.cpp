#include "core/check/skipped_orders.h"

#include "core/scenario/where.h"
#include "core/sim/order_text.h"
#include "core/sim/simulation.h"
#include "core/wording/obstacles.h"

namespace reeve {
namespace {

/// Ten agents for about 70 days, or a thousand for 17 hours.
constexpr std::int64_t mostAgentTicks = 10'000'000;
constexpr std::int64_t fewestAgentsCounted = 10;

class RefusalListener : public Listener {
public:
    EventKinds wanted() const override { return eventKinds(EventKind::Rejected); }
    void on(const Event& event, const RunView& /*view*/) override { refusals[event.amount] = event.text; }

    RefusedOrders refusals;
};

} // namespace

std::vector<Problem> skippedOrders(const Scenario& scenario, const RefusedOrders& suspects, const Progress* progress) {
    const std::int64_t reach =
        mostAgentTicks / std::max<std::int64_t>(std::ssize(scenario.agents), fewestAgentsCounted);
    Tick until = -1;
    for (const auto& [index, why] : suspects)
        if (const Tick tick = scenario.orders[index].tick; tick <= reach)
            until = std::max(until, tick);
    RefusalListener run;
    if (until >= 0) {
        // The pointer only borrows the scenario.
        Simulation simulation({std::shared_ptr<void>(), &scenario}, {&run});
        while (simulation.now() < until && !(progress && progress->cancelled()))
            simulation.runTo(std::min(until, simulation.now() + ticksPerHour));
    }
    std::vector<Problem> problems;
    for (const auto& [index, why] : suspects) {
        const Order& order = scenario.orders[index];
        const bool tried = order.tick <= until;
        if (tried && !run.refusals.contains(index))
            continue;
        problems.push_back({.kind = "skipped_order",
                            .label = "order skipped",
                            .what = (tried ? say::orderSkipped : say::orderMayBeSkipped)(
                                describeOrder(order.written), order.tick, tried ? run.refusals[index] : why),
                            .order = index,
                            .where = where::order(index)});
    }
    return problems;
}

} // namespace reeve
