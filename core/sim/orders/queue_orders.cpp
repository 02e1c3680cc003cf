#include "core/behavior/edits.h"
#include "core/behavior/queue.h"
#include "core/behavior/runner.h"
#include "core/sim/orders/orders.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using K = ParamKind;

Applied queueOrStart(SimEditor& sim, const Fields& order, bool starts) {
    const Found<AgentId> agent = livingAgentOf(sim, order, "agent");
    const Found<Ref> target = order.has("target") ? thingOf(sim, order, "target") : Ref();
    if (!agent || !target)
        return tl::unexpected(agent ? target.error() : agent.error());
    if (*target && !sim.world().exists(*target))
        return tl::unexpected(sim.nameOf(*target) + " is dead");
    if (starts)
        endState(sim, *agent, Ending::Interrupt);
    const Rank rank = starts ? Rank{Priority::Highest, category::any} : order.rank();
    Entry& entry = enqueue(sim, *agent, order.state("state"), *target, rank);
    if (starts) {
        // An entry that was already the highest may be of a category that is not allowed.
        entry.asked = entry.rank = rank;
        promote(sim, *agent, entry.serial);
    }
    touch(sim, *agent);
    return {};
}

Applied checkTarget(const Fields& order) {
    const StateDef& state = order.rules().states[order.state("state")];
    if (state.needsTarget && !order.has("target"))
        return tl::unexpected(fmt::format("the state {} needs a \"target\"", inQuotes(state.name)));
    return {};
}

} // namespace

OrderKind queueOrder() {
    return {"queue",
            "Puts a state in an agent's queue. It never interrupts.",
            {Param("agent", K::Agent, "Whose queue.").required(), Param("state", K::State, "The state.").required(),
             Param("priority", K::Priority, "The entry's priority.").required(),
             Param("category", K::Category, "The entry's category.").required(),
             Param("target", K::Entity, "What the state acts on, if it needs something.")},
            [](SimEditor& sim, const Fields& order) { return queueOrStart(sim, order, false); },
            checkTarget};
}

OrderKind startOrder() {
    return {"start",
            "Interrupts an agent, and runs a state with the highest priority.",
            {Param("agent", K::Agent, "Who.").required(), Param("state", K::State, "The state.").required(),
             Param("target", K::Entity, "What the state acts on, if it needs something.")},
            [](SimEditor& sim, const Fields& order) { return queueOrStart(sim, order, true); },
            checkTarget};
}

} // namespace reeve
