#pragma once

#include "core/base/prefetch.h"
#include "core/sim/state.h"

#include <span>

namespace reeve {

/// A large colony does not fit in the processor's cache, so what the next visits read is loaded while this one runs.
/// Each stage follows the pointers that the one before has loaded.
inline void prefetchVisits(const State& state, std::span<const AgentId> next) {
    constexpr std::size_t sim = 3;
    // The fields that most visits read come first.
    constexpr std::size_t mindBytes = sizeof(Mind) - 32;
    constexpr std::size_t bodyBytes = 32;
    constexpr std::size_t objectBytes = 76;
    if (next.size() <= 3 * sim)
        return;
    prefetchBytes(&state.minds[next[3 * sim].index], mindBytes);
    prefetchBytes(&state.world[next[3 * sim]], bodyBytes);

    const auto prefetchObject = [&](Ref ref, std::size_t bytes) {
        if (ref.object())
            prefetchBytes(&state.world[ref.object()], bytes);
    };
    const Mind& later = state.minds[next[2 * sim].index];
    if (!later.queue.empty())
        prefetchBytes(later.queue.data(), later.queue.size() * sizeof(Entry));
    prefetchObject(later.walk.goal.ref, objectBytes);
    if (const Body& body = state.world[next[2 * sim]]; later.reviewAt <= state.world.now && !body.needs.empty()) {
        prefetchBytes(body.needs.data(), body.needs.size() * sizeof(Gauge));
        prefetchBytes(&state.world[body.at], 1);
    }

    if (const Entry* running = state.minds[next[sim].index].runningEntry())
        prefetchObject(running->target, 1);
}

} // namespace reeve
