#include "core/explain/goals.h"

#include "core/explain/deeds.h"
#include "core/planning/brain.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve::explain {

void addBrainAccount(const Simulation& run, AgentId agent, Answer& answer) {
    const SimView& sim = run.sim();
    const std::optional<BrainAccount> account = accountFor(sim, run.state().brain.get(), agent);
    const Entry* running = sim.mind(agent).runningEntry();
    // An agent that is eating or fleeing does so for reasons of its own.
    if (!account || (running && running->queued.by != Stamp::By::Planner))
        return;
    answer.text += ' ' + account->text;
    if (!account->order || !answer.hasCauses)
        return;
    const BrainOrder& order = *account->order;
    std::string deed = order.text;
    deed[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(deed[0])));
    const Cause cause = causeAt(sim, {order.tick, 0, Stamp::By::Planner}, {}, agent,
                                fmt::format("the brain {}, for the goal “{}”", deed, order.purpose.back()));
    const auto known = std::ranges::find_if(
        answer.causes, [&](const Cause& each) { return each.kind == cause.kind && each.tick == cause.tick; });
    if (known != answer.causes.end())
        known->text = cause.text;
    else if (running)
        answer.causes.push_back(cause);
}

} // namespace reeve::explain
