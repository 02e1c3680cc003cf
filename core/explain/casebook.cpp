#include "core/explain/casebook.h"

namespace reeve::explain {

std::size_t Casebook::open(const SimView& sim, const std::string& key, Problem problem, AgentId agent, Tick began) {
    const auto [found, isNew] = byKey_.try_emplace(key, cases_.size());
    if (isNew) {
        problem.tick = began;
        problem.seenAt = problem.seenAt.value_or(sim.now());
        cases_.push_back({std::move(problem)});
    }
    return join(found->second, agent, began);
}

std::size_t Casebook::join(std::size_t index, AgentId agent, Tick began) {
    Case& found = cases_[index];
    if (found.isAgent.insert(agent).second)
        found.agents.push_back(agent);
    found.problem.tick = std::min(*found.problem.tick, began);
    return index;
}

std::vector<Problem> Casebook::problems(const SimView& sim) const {
    std::vector<Problem> all;
    for (const Case& each : cases_) {
        Problem& problem = all.emplace_back(each.problem);
        for (const AgentId agent : each.agents)
            problem.agents.push_back(sim.nameOf(agent));
        for (const ObjectId object : each.objects)
            problem.objects.push_back(sim.nameOf(object));
        problem.text = listedBriefly(problem.agents) + ' ' + problem.text;
    }
    std::ranges::sort(all, {}, [](const Problem& each) { return std::tuple(-each.lost, each.tick, each.text); });
    return all;
}

} // namespace reeve::explain
