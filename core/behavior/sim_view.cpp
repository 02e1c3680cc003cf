#include "core/behavior/sim_view.h"

#include "core/behavior/recipes.h"

namespace reeve {

GoodSet SimView::goodsOf(GoodsChoice choice, ObjectId job) const {
    if (choice.source == GoodsChoice::Source::Listed)
        return rules[choice.listed];
    if (!choice || !job)
        return {};
    if (choice.source == GoodsChoice::Source::Missing)
        return missingInputs(*this, job);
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

Rect SimView::threatenedArea(Ref source) const {
    const int radius = source.object() ? object(source.object()).radius : typeOf(source.agent()).radius;
    return world_.areaOf(source).grown(std::clamp(radius, 0, limits::sight)).clipped(world_.bounds());
}

} // namespace reeve
