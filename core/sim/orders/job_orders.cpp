#include "core/behavior/jobs.h"
#include "core/sim/orders/orders.h"

#include <fmt/format.h>

namespace reeve {
namespace {

using K = ParamKind;

Applied assign(SimEditor& sim, const Fields& order) {
    const Found<AgentId> agent = livingAgentOf(sim, order, "agent");
    const Found<ObjectId> building = objectOf(sim, order, "to");
    if (!agent || !building)
        return tl::unexpected(agent ? building.error() : agent.error());
    if (!sim.typeOf(*building).job)
        return tl::unexpected(
            fmt::format("{} is a {}, which has no job", sim.nameOf(*building), spoken(sim.typeOf(*building).name)));
    assignJob(sim, *agent, *building, order.rank().priority, order["add"].flag());
    return {};
}

Applied stop(SimEditor& sim, const Fields& order) {
    const Found<AgentId> agent = livingAgentOf(sim, order, "agent");
    const Found<ObjectId> building = order.has("to") ? objectOf(sim, order, "to") : ObjectId();
    if (!agent || !building)
        return tl::unexpected(agent ? building.error() : agent.error());
    if (endJobs(sim, *agent, *building, reason::stopped) == 0 && *building)
        return tl::unexpected(fmt::format("{} has no job at {}", sim.nameOf(*agent), sim.nameOf(*building)));
    return {};
}

} // namespace

OrderKind assignOrder() {
    return {"assign",
            "Gives an agent a building's job, in place of any other, which it interrupts.",
            {Param("agent", K::Agent, "The worker.").required(), Param("to", K::Object, "The building.").required(),
             Param("priority", K::Priority, "The job's priority.").orElse("job_normal"),
             Param("add", K::Flag, "Keeps the other jobs, and ranks this one after them.")},
            assign};
}

OrderKind stopOrder() {
    return {
        "stop",
        "Ends the jobs that an agent was assigned, at once. Its kinds of work stay.",
        {Param("agent", K::Agent, "The worker.").required(), Param("to", K::Object, "Only the job at this building.")},
        stop};
}

} // namespace reeve
