#include "core/behavior/sim_view.h"

#include "core/behavior/recipes.h"

namespace reeve {

GoodSet SimView::goodsOf(GoodsChoice choice, ObjectId job) const {
    if (choice.source == GoodsChoice::Source::Listed)
        return rules[choice.listed];
    if (!choice || !job)
        return {};
    if (choice.source == GoodsChoice::Source::Missing)
        return missingInputs(*this, job, choice.recipe);
    const std::optional<JobDef>& definition = typeOf(job).job;
    return definition ? rules[definition->goods] : GoodSet();
}

TypeSetId SimView::typesOf(TypesChoice choice, ObjectId job, AgentId agent) const {
    if (choice.source == TypesChoice::Source::Listed)
        return choice.listed;
    if (choice.source == TypesChoice::Source::Enemies)
        return typeOf(agent).enemies;
    return choice && job && typeOf(job).job ? typeOf(job).job->from : noTypes;
}

bool SimView::canUnlock(AgentId agent, ObjectId lock) const {
    return object(lock).owner == agent ||
           std::ranges::binary_search(rules[typeOf(lock).openTo].types, body(agent).type);
}

Navigator& SimView::navigatorWithLocks(AgentId agent) const {
    navigatorOf_.resize(std::max<std::size_t>(navigatorOf_.size(), agent.index + 1));
    Navigator*& own = navigatorOf_[agent.index];
    if (own)
        return *own;
    std::vector<ObjectId> locks = world_.locks;
    std::erase_if(locks, [&](ObjectId lock) { return canUnlock(agent, lock); });
    if (locks.empty())
        return *(own = &navigator_);
    const auto [found, isNew] = barredBy_.try_emplace(locks, navigator_);
    own = &found->second;
    for (const ObjectId lock : isNew ? locks : std::vector<ObjectId>())
        object(lock).area.forEach([&](Pos at) { own->setTile(at, Ground::Blocked, false); });
    return *own;
}

Rect SimView::threatenedArea(Ref source) const {
    const int radius = source.object() ? object(source.object()).radius : typeOf(source.agent()).radius;
    return world_.areaOf(source).grown(std::clamp(radius, 0, limits::sight)).clipped(world_.bounds());
}

} // namespace reeve
