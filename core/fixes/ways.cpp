#include "core/fixes/ways.h"

#include "core/causes/barriers.h"
#include "core/causes/colony_causes.h"
#include "core/causes/journal.h"
#include "core/fixes/placing.h"
#include "core/obstacles/subjects.h"
#include "core/wording/colony.h"

namespace reeve::explain {
namespace {

constexpr std::size_t mostGoals = 32;

Remedy clearing(const SimView& sim, const std::vector<Pos>& tiles) {
    Remedy remedy{"door"};
    Facts doors;
    Facts bridges;
    Things removals;
    for (const Pos at : tiles) {
        const Tile& tile = sim.world()[at];
        if (!tile.object) {
            const bool isWall = tile.terrain == Terrain::Wall;
            (isWall ? doors : bridges).push_back(say::place(at));
            remedy.orders.push_back(
                Value::object({{"do", "paint"},
                               {"at", at},
                               {"tile", std::string(1, glyphOf(isWall ? Terrain::Door : Terrain::Floor))}}));
        } else if (std::ranges::count(removals, thing(sim, tile.object)) == 0) {
            removals.push_back(thing(sim, tile.object));
            remedy.orders.push_back(Value::object({{"do", "remove"}, {"id", sim.nameOf(tile.object)}}));
        }
    }
    remedy.change = say::allOf({doors.empty() ? Fact() : (doors.size() == 1 ? say::putDoor : say::putDoors)(doors),
                                bridges.empty() ? Fact() : say::bridge(bridges),
                                removals.empty() ? Fact() : say::clearAway(removals)});
    return remedy;
}

} // namespace

std::vector<Remedy> openingWays(const SimView& sim, const Obstacle& obstacle, std::vector<Ref> goals) {
    const Search& search = *obstacle.search();
    const Pos here = sim.body(obstacle.agent).at;
    std::vector<Remedy> remedies;
    if (goals.empty() && !search.safeTile)
        return remedies;
    goals.resize(std::min(goals.size(), mostGoals));
    if (obstacle.reason == reason::unsafe)
        if (const std::optional<Opening> way = cheapestOpening(sim, here, goals, {.walls = false}))
            remedies = liftingDangers(sim, obstacle.agent, way->dangers);
    // With the danger gone there is nothing to flee from, so the proof is that the agent gets back to its job.
    if (const Entry* job = firstJob(sim.mind(obstacle.agent)); search.safeTile && job) {
        remedies = liftingDangers(sim, obstacle.agent, {here});
        for (Remedy& remedy : remedies)
            remedy.job = job->state;
    }

    Crossing crossing{.danger = false, .fearless = search.passage == Passage::Any};
    if (!goals.empty())
        for (const Closing& closing : closingsBetween(sim, here, goals, search.passage))
            crossing.closedLately.insert(closing.blocked.begin(), closing.blocked.end());
    std::optional<Opening> way = cheapestOpening(sim, here, goals, crossing);
    crossing.danger = true;
    if (!way && obstacle.reason == reason::unreachable)
        way = cheapestOpening(sim, here, goals, crossing);
    if (way && !way->blocked.empty())
        remedies.push_back(clearing(sim, way->blocked));

    if (const Change* moved = lastChange(sim.world(), Change::What::Moved, obstacle.agent)) {
        const Pos was = movedTile(moved->before);
        const auto isReached = [&](Ref goal) {
            return sim.navigator().connected(was, sim.placeOf(goal), search.passage);
        };
        if (std::ranges::any_of(goals, isReached))
            remedies.push_back(moving(sim, obstacle.agent, was, say::moveBack));
    }
    return remedies;
}

std::vector<Remedy> wideningWay(const SimView& sim, AgentId agent) {
    const std::optional<WaitForTurn>& wait = sim.mind(agent).walk.wait;
    const std::vector<Pos> tiles = wait ? wideningOf(sim, wait->at) : std::vector<Pos>();
    if (tiles.empty())
        return {};
    Remedy remedy = clearing(sim, tiles);
    remedy.change = say::widenWay(remedy.change);
    return {remedy};
}

std::vector<Remedy> liftingDangers(const SimView& sim, AgentId agent, const std::vector<Pos>& tiles) {
    std::vector<Value> orders;
    Facts parts;
    std::set<Ref> removed;
    for (const Pos at : tiles) {
        if (sim.world()[at].airless) {
            parts.push_back(say::giveAir(at));
            orders.push_back(Value::object({{"do", "air"}, {"at", at}, {"on", true}}));
        }
        for (const Ref threat : sim.threatsAt(at)) {
            if (threat != Ref(agent) && removed.insert(threat).second) {
                parts.push_back(say::getRidOf(thing(sim, threat)));
                orders.push_back(Value::object({{"do", "remove"}, {"id", sim.nameOf(threat)}}));
            }
        }
    }
    if (orders.empty())
        return {};
    return {Remedy{removed.empty() ? "air" : "threat", say::fewOf(parts), std::move(orders)}};
}

} // namespace reeve::explain
