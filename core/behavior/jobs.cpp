#include "core/behavior/jobs.h"

#include "core/behavior/edits.h"
#include "core/behavior/queue.h"
#include "core/behavior/runner.h"
#include "core/behavior/tasks.h"

#include <bitset>

namespace reeve {
namespace {

int dropEntries(SimEditor& sim, AgentId agent, ReasonId why, FunctionRef<bool(const Entry&)> matches) {
    Mind& mind = sim.editMind(agent);
    int dropped = 0;
    for (;; ++dropped) {
        const auto entry = std::find_if(mind.queue.begin(), mind.queue.end(), matches);
        if (entry == mind.queue.end())
            return dropped;
        // Tasks come and go, so the end of one is not why an agent has nothing to do.
        if (entry->isJob && !entry->work) {
            mind.jobEnding =
                why == reason::buildingRemoved && sim.object(entry->target.object()).finished ? reason::noOrders : why;
            mind.lastJob = entry->target.object();
            mind.jobEnded = sim.actor;
        }
        const std::int32_t serial = entry->serial;
        if (serial == mind.running)
            endState(sim, agent, Ending::Interrupt);
        dequeue(sim, agent, serial);
        touch(sim, agent);
    }
}

} // namespace

void assignJob(SimEditor& sim, AgentId agent, ObjectId building, Priority priority, bool adds) {
    if (!adds)
        dropEntries(sim, agent, reason::noOrders,
                    [&](const Entry& entry) { return entry.isJob && !entry.work && entry.target != building; });
    const Rank rank{priority, category::work};
    // Unlike queueing, assigning again may also lower the priority.
    for (Entry& entry : sim.editMind(agent).queue)
        if (entry.isJob && entry.target == building) {
            entry.asked = entry.rank = rank;
            // An order takes over a job that the brain gave.
            if (entry.queued.by == Stamp::By::Planner)
                entry.queued = sim.actor;
        }
    enqueue(sim, agent, sim.typeOf(building).job->state, building, rank).isJob = true;
    sim.editMind(agent).jobEnding = reason::noOrders;
    updateTasks(sim, agent);
    touch(sim, agent);
}

int endJobs(SimEditor& sim, AgentId agent, ObjectId building, ReasonId why) {
    const int ended = dropEntries(sim, agent, why, [&](const Entry& entry) {
        return entry.isJob && (!entry.work || why != reason::stopped) && (!building || entry.target == building);
    });
    updateTasks(sim, agent);
    return ended;
}

void forgetTargets(SimEditor& sim, std::vector<Ref> things) {
    std::ranges::sort(things);
    // Few agents have to do with any of them, so most targets are ruled out by one bit.
    std::bitset<1024> hints;
    for (const Ref thing : things)
        hints.set(thing.bits() % hints.size());
    const auto isAmong = [&](Ref ref) {
        return hints[ref.bits() % hints.size()] && std::ranges::binary_search(things, ref);
    };
    for (std::size_t i = 0; i < sim.agentCount(); ++i) {
        const AgentId agent(i);
        if (const Mind& mind = sim.intent(agent); std::ranges::none_of(mind.queue, isAmong, &Entry::target) &&
                                                  std::ranges::none_of(mind.variables, isAmong, &Slot::ref))
            continue;
        dropEntries(sim, agent, reason::buildingRemoved,
                    [&](const Entry& entry) { return isAmong(entry.target) && !sim.world().exists(entry.target); });
        dropEntries(sim, agent, reason::noOrders, [&](const Entry& entry) {
            if (!entry.isJob || !isAmong(entry.target))
                return false;
            const std::optional<JobDef>& job = sim.typeOf(entry.target.object()).job;
            return !job || job->state != entry.state;
        });
        if (std::ranges::any_of(sim.mind(agent).variables, isAmong, &Slot::ref))
            wake(sim, agent);
    }
}

} // namespace reeve
