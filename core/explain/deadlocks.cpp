#include "core/explain/deadlocks.h"

#include "core/explain/obstacle.h"

#include <map>

namespace reeve::explain {
namespace {

/// Those who hold all that the agent's last search wanted, if it has long held something itself.
std::vector<Waiting> awaitedBy(const SimView& sim, AgentId agent, Tick patience) {
    const Mind& mind = sim.mind(agent);
    const auto heldLong = [&](const Slot& slot) {
        return slot.claimed && std::ranges::any_of(sim.object(slot.ref.object()).claims, [&](const Claim& claim) {
                   return claim.agent == agent && sim.now() - claim.since >= patience;
               });
    };
    std::vector<Waiting> holders;
    if (mind.failures.empty() || !mind.failures.back().search || sim.now() - mind.failures.back().tick > patience ||
        std::ranges::none_of(mind.variables, heldLong))
        return holders;
    for (const Refused& each : candidatesOf(sim, agent, *mind.failures.back().search)) {
        if (!each.reason)
            return {};
        if (each.reason == reason::occupied || each.reason == reason::reserved)
            for (const Claim& claim : sim.object(each.ref.object()).claims)
                if (claim.agent != agent)
                    holders.push_back({agent, each.ref.object(), claim.agent});
    }
    return holders;
}

} // namespace

std::vector<std::vector<Waiting>> deadlocksIn(const SimView& sim, Tick patience) {
    std::map<AgentId, std::vector<Waiting>> waiting;
    for (std::size_t index = 0; index < sim.agentCount(); ++index)
        if (std::vector<Waiting> holders = awaitedBy(sim, AgentId(index), patience); !holders.empty())
            waiting[AgentId(index)] = std::move(holders);
    // Whoever waits for an agent that can still move on may yet be served.
    const auto canBeServed = [&](const auto& each) {
        return std::ranges::any_of(each.second, [&](const Waiting& one) { return !waiting.contains(one.holder); });
    };
    while (std::erase_if(waiting, canBeServed) > 0) {
    }
    std::vector<std::vector<Waiting>> rings;
    std::set<AgentId> seen;
    for (const auto& [first, holders] : waiting) {
        std::vector<Waiting> ring;
        AgentId next = first;
        for (; seen.insert(next).second; next = ring.back().holder)
            ring.push_back(waiting[next].front());
        ring.erase(ring.begin(), std::ranges::find(ring, next, &Waiting::agent));
        std::ranges::sort(ring, {}, &Waiting::agent);
        if (!ring.empty())
            rings.push_back(std::move(ring));
    }
    return rings;
}

} // namespace reeve::explain
