#include "core/behavior/jobs.h"

#include "core/behavior/edits.h"
#include "core/behavior/queue.h"
#include "core/behavior/runner.h"

namespace reeve {
namespace {

int dropEntries(Stage& stage, AgentId agent, ReasonId why, FunctionRef<bool(const Entry&)> matches) {
    Mind& mind = stage.editMind(agent);
    int dropped = 0;
    for (;; ++dropped) {
        const auto entry = std::find_if(mind.queue.begin(), mind.queue.end(), matches);
        if (entry == mind.queue.end())
            return dropped;
        if (entry->isJob) {
            mind.jobEnding = why;
            mind.lastJob = entry->target.object();
            mind.jobEnded = stage.actor;
        }
        const std::int32_t serial = entry->serial;
        if (serial == mind.running)
            endState(stage, agent, Ending::Interrupt);
        dequeue(stage, agent, serial);
        touch(stage, agent);
    }
}

} // namespace

void assignJob(Stage& stage, AgentId agent, ObjectId building, Priority priority, bool adds) {
    if (!adds)
        dropEntries(stage, agent, reason::noOrders,
                    [&](const Entry& entry) { return entry.isJob && entry.target != building; });
    const Rank rank{priority, category::work};
    // Unlike queueing, assigning again may also lower the priority.
    for (Entry& entry : stage.editMind(agent).queue)
        if (entry.isJob && entry.target == building) {
            entry.asked = entry.rank = rank;
            // An order takes over a job that the brain gave.
            if (entry.queued.by == Stamp::By::Planner)
                entry.queued = stage.actor;
        }
    enqueue(stage, agent, stage.typeOf(building).job->state, building, rank).isJob = true;
    stage.editMind(agent).jobEnding = reason::noOrders;
    touch(stage, agent);
}

int endJobs(Stage& stage, AgentId agent, ObjectId building, ReasonId why) {
    return dropEntries(stage, agent, why,
                       [&](const Entry& entry) { return entry.isJob && (!building || entry.target == building); });
}

void forgetTargets(Stage& stage, std::vector<Ref> things) {
    std::ranges::sort(things);
    const auto isAmong = [&](Ref ref) { return std::ranges::binary_search(things, ref); };
    for (std::size_t i = 0; i < stage.agentCount(); ++i) {
        const AgentId agent(i);
        dropEntries(stage, agent, reason::buildingRemoved,
                    [&](const Entry& entry) { return isAmong(entry.target) && !stage.world().exists(entry.target); });
        dropEntries(stage, agent, reason::noOrders, [&](const Entry& entry) {
            if (!entry.isJob || !isAmong(entry.target))
                return false;
            const std::optional<JobDef>& job = stage.typeOf(entry.target.object()).job;
            return !job || job->state != entry.state;
        });
        if (std::ranges::any_of(stage.mind(agent).variables, isAmong, &Slot::ref))
            nudge(stage, agent);
    }
}

} // namespace reeve
