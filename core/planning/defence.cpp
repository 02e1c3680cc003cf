#include "core/planning/plan.h"

#include <fmt/format.h>

#include <span>

namespace reeve {
namespace {

constexpr Priority sortiePriority = Priority::JobUrgent;

bool fights(const SimView& sim, TypeId type, TypeId enemy) {
    return std::ranges::count(sim.rules[sim.rules.types[type].enemies].types, enemy) > 0;
}

/// A building of the colony that is near the enemy, or else a worker.
Ref victimOf(const ColonyView& colony, const std::vector<TypeId>& buildings, AgentId enemy) {
    const SimView& sim = colony.sim();
    const int radius = colony.plans().alertRadius;
    const Rect tile = Rect::at(sim.body(enemy).at);
    const Rect around = tile.grown(radius).clipped(sim.world().bounds());
    for (const ObjectId building : colony.objectsOf(buildings, around))
        if (withinRadius(sim.object(building).area, tile, radius))
            return building;
    for (const AgentId agent : sim.agentsIn(around))
        if (std::ranges::binary_search(colony.workers(), agent) &&
            withinRadius(Rect::at(sim.body(agent).at), tile, radius))
            return agent;
    return {};
}

/// Adds a step for each enemy that is near the colony, or that a soldier is still after.
void listThreats(const ColonyView& colony, const BrainState& brain, Plan& plan) {
    const SimView& sim = colony.sim();
    std::vector<TypeId> ours;
    std::vector<TypeId> others;
    std::vector<TypeId> buildings;
    for (const TypeDef& type : sim.rules.types) {
        const TypeId id = sim.rules.types.idOf(type);
        if (type.isAgent)
            (colony.plans()[id].commanded ? ours : others).push_back(id);
        else if (!colony.plans()[id].isSource && !type.danger)
            buildings.push_back(id);
    }
    std::vector<AgentId> enemies;
    for (const TypeId other : others)
        if (std::ranges::any_of(ours, [&](TypeId own) { return fights(sim, own, other) || fights(sim, other, own); }))
            std::ranges::copy_if(sim.index().agents(other), std::back_inserter(enemies),
                                 [&](AgentId agent) { return sim.body(agent).alive(); });
    std::ranges::sort(enemies);
    const auto root = static_cast<std::int32_t>(plan.steps.size());
    for (const AgentId enemy : enemies) {
        const Ref victim = victimOf(colony, buildings, enemy);
        if (!victim && std::ranges::count(brain.sorties, enemy, &BrainState::Sortie::enemy) == 0)
            continue;
        if (std::ssize(plan.steps) == root)
            plan.steps.push_back({.goal = defenceGoal, .title = "Defend the colony"});
        plan.steps.push_back({.parent = root,
                              .goal = defenceGoal,
                              .title = "Drive off " + sim.nameOf(enemy),
                              .detail = victim ? "near " + sim.nameOf(victim) : "in pursuit",
                              .subject = enemy});
    }
}

} // namespace

void defend(const ColonyView& colony, BrainState& brain, Plan& plan, Command command) {
    const SimView& sim = colony.sim();
    const StateId state = colony.plans().sortie;
    if (!state)
        return;
    std::erase_if(brain.sorties, [&](const BrainState::Sortie& sortie) {
        return !sim.body(sortie.soldier).alive() || !sim.body(sortie.enemy).alive() ||
               std::ranges::none_of(sim.mind(sortie.soldier).queue, [&](const Entry& entry) {
                   return entry.state == state && entry.target == Ref(sortie.enemy);
               });
    });
    const std::size_t root = plan.steps.size();
    listThreats(colony, brain, plan);
    if (plan.steps.size() == root)
        return;
    const std::span<PlanStep> threats = std::span(plan.steps).subspan(root + 1);
    std::vector<AgentId> free;
    std::vector<AgentId> soldiers;
    std::ranges::set_difference(colony.agents(), colony.workers(), std::back_inserter(soldiers));
    for (const AgentId agent : soldiers) {
        const auto sortie = std::ranges::find(brain.sorties, agent, &BrainState::Sortie::soldier);
        if (sortie != brain.sorties.end())
            std::ranges::find(threats, Ref(sortie->enemy), &PlanStep::subject)->agents.push_back(agent);
        else if (!assignedByUser(sim, agent))
            free.push_back(agent);
    }
    const auto canFace = [&](AgentId soldier, const PlanStep& threat) {
        const Body& enemy = sim.body(threat.subject.agent());
        return fights(sim, sim.body(soldier).type, enemy.type) &&
               sim.navigator().connected(sim.body(soldier).at, Place::tile(enemy.at), Passage::Any);
    };
    for (const AgentId soldier : free) {
        // One that is fighting or recovering has reasons of its own.
        if (const Entry* running = sim.mind(soldier).runningEntry(); running && running->rank.priority > sortiePriority)
            continue;
        PlanStep& threat = *std::ranges::min_element(threats, {}, [&](const PlanStep& each) {
            return std::tuple(!canFace(soldier, each), each.agents.size(),
                              distanceSquared(Rect::at(sim.body(soldier).at), sim.world().areaOf(each.subject)));
        });
        const std::string name = sim.nameOf(soldier);
        const std::string enemy = sim.nameOf(threat.subject);
        if (canFace(soldier, threat) && command(Value::object({{"do", "queue"},
                                                               {"agent", name},
                                                               {"state", sim.rules.states[state].name},
                                                               {"priority", nameOf(sortiePriority)},
                                                               {"category", sim.rules.categories[category::any].name},
                                                               {"target", enemy}}),
                                                fmt::format("Sent {} against {}", name, enemy),
                                                static_cast<std::int32_t>(&threat - plan.steps.data()), soldier)) {
            brain.sorties.push_back({soldier, threat.subject.agent()});
            threat.agents.push_back(soldier);
        }
    }
    plan.steps[root].detail = counted(std::ssize(threats), "threat");
    for (PlanStep& threat : threats) {
        if (!threat.agents.empty()) {
            threat.status = GoalStatus::Working;
        } else if (brain.sorties.empty() &&
                   std::ranges::none_of(free, [&](AgentId soldier) { return canFace(soldier, threat); })) {
            threat.status = GoalStatus::Impossible;
            threat.detail = soldiers.empty() ? "there is no soldier"
                            : free.empty()   ? "every soldier has a job that you gave it"
                                             : "no soldier can get at it";
        }
    }
}

} // namespace reeve
