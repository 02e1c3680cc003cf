#include "core/problems/spells.h"

namespace reeve {

Tick SpellFinder::look(AgentId id, const RunView& view) {
    if (!only_.empty() && id != found_ && view.find(only_) != id)
        return never;
    found_ = id;
    const AgentState agent = view.agentState(id);
    const Status status = view.losesTime(id) ? agent.status : Status::Busy;
    Spell& spell = itemFor(current_, id);
    if (spell.status == status && spell.reason == agent.reason)
        return never;
    if (spell.status != Status::Busy && spell.from < view.now())
        ended_.emplace_back(spell).to = view.now();
    if (ended_.size() > 2 * most_)
        keepLongest(ended_);
    spell = {id, status, agent.reason, view.now()};
    return never;
}

void SpellFinder::keepLongest(std::vector<Spell>& spells) const {
    std::ranges::sort(spells, {},
                      [](const Spell& each) { return std::tuple(each.from - each.to, each.from, each.agent); });
    spells.resize(std::min(spells.size(), most_));
}

std::vector<IdleSpell> SpellFinder::longest(const RunView& view) const {
    std::vector<Spell> all = ended_;
    for (const Spell& spell : current_)
        if (spell.status != Status::Busy && spell.from < view.now())
            all.emplace_back(spell).to = view.now();
    keepLongest(all);
    std::vector<IdleSpell> spells;
    spells.reserve(all.size());
    for (const auto& [agent, status, reason, from, to] : all)
        spells.push_back({view.nameOf(agent), from, to,
                          from + std::min((to - from) / 2, view.rules.settings.problemAfter), status,
                          reason ? view.rules.reasons[reason].name : "unknown", labelOf(view.rules, reason)});
    return spells;
}

} // namespace reeve
