#include "core/behavior/traffic.h"

#include <algorithm>

namespace reeve {
namespace {

using Tiles = SmallVector<Pos, 8>;

/// The tiles of an agent's route after the one that it is on or stepping onto: while they are narrow, and one more.
Tiles wayAhead(const SimView& sim, AgentId agent) {
    const Walk& walk = sim.mind(agent).walk;
    Tiles tiles;
    Pos at = sim.body(agent).next;
    for (std::size_t turn = walk.next; walk.planned && turn < walk.route.size(); ++turn) {
        while (at != walk.route[turn]) {
            tiles.push_back(at = at + directionTo(at, walk.route[turn]));
            if (!sim.world().isNarrow(at))
                return tiles;
        }
    }
    return tiles;
}

bool takesRoom(const SimView& sim, AgentId agent) {
    return sim.mind(agent).isRunning() && sim.mind(agent).status != Status::Idle;
}

/// Whether the other is on this stretch, and walks it backwards.
bool comesTowards(const SimView& sim, AgentId other, const Tiles& stretch) {
    const auto at = std::ranges::find(stretch, sim.body(other).next);
    if (at == stretch.end() || at == stretch.begin() || standsStill(sim, other) || !sim.world().isNarrow(*at))
        return false;
    const Tiles its = wayAhead(sim, other);
    return !its.empty() && its.front() == *std::prev(at);
}

} // namespace

bool standsStill(const SimView& sim, AgentId agent) {
    return sim.body(agent).next == sim.body(agent).at && !sim.mind(agent).walk.wait;
}

AgentId blockerOf(const SimView& sim, AgentId agent) {
    const std::optional<WaitForTurn>& wait = sim.mind(agent).walk.wait;
    if (!wait || !sim.world().isNarrow(wait->at))
        return {};
    const auto isOutside = [&](AgentId each) { return !sim.world().isNarrow(sim.body(each).at); };
    const bool enters = isOutside(agent);
    const Tiles stretch = enters ? wayAhead(sim, agent) : Tiles();
    AgentId holder;
    AgentId oncoming;
    std::pair first(wait->since, agent);
    for (AgentId other(0); other.index < sim.agentCount(); ++other.index) {
        if (other == agent || !takesRoom(sim, other))
            continue;
        const std::optional<WaitForTurn>& its = sim.mind(other).walk.wait;
        if (sim.body(other).next == wait->at) {
            holder = holder && !standsStill(sim, holder) ? holder : other;
        } else if (enters && !oncoming && comesTowards(sim, other, stretch)) {
            oncoming = other;
        } else if (enters && its && std::pair(its->since, other) < first && isOutside(other) &&
                   (its->at == wait->at || std::ranges::count(wayAhead(sim, other), wait->at) > 0)) {
            first = {its->since, other};
        }
    }
    // Squeezing past one who stands there is no way to jump the queue.
    const AgentId ahead = oncoming ? oncoming : first.second == agent ? AgentId() : first.second;
    return holder && !(ahead && standsStill(sim, holder) && sim.rules.settings.squeezePast) ? holder : ahead;
}

std::vector<AgentId> lineOf(const SimView& sim, AgentId agent) {
    std::vector<AgentId> line{agent};
    while (const AgentId next = blockerOf(sim, line.back())) {
        const bool isKnown = std::ranges::count(line, next) > 0;
        line.push_back(next);
        if (isKnown)
            break;
    }
    return line;
}

Turn takeTurn(SimEditor& sim, AgentId agent, Pos next) {
    std::optional<WaitForTurn>& wait = sim.editMind(agent).walk.wait;
    if (!wait || wait->at != next)
        wait = {next, sim.now()};
    const std::vector<AgentId> line = lineOf(sim, agent);
    wait->inRing = line.size() > 1 && line.back() == agent;
    const bool squeezes =
        line.size() > 1 && sim.rules.settings.squeezePast && (wait->inRing || standsStill(sim, line[1]));
    if (line.size() > 1 && !squeezes)
        return Turn::Wait;
    wait.reset();
    return squeezes ? Turn::Squeeze : Turn::Go;
}

} // namespace reeve
