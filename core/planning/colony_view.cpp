#include "core/planning/colony_view.h"

namespace reeve {

ColonyView::ColonyView(const SimView& sim, AgentId only) : sim_(sim) {
    for (std::size_t index = 0; index < sim.agentCount(); ++index) {
        const AgentId agent(index);
        const Body& body = sim.body(agent);
        if (!body.alive() || (only ? agent != only : !plans()[body.type].commanded))
            continue;
        agents_.push_back(agent);
        if (sim.rules[sim.typeOf(agent).enemies].types.empty())
            workers_.push_back(agent);
    }
    for (const AgentId agent : workers_.empty() ? agents_ : workers_) {
        const Pos at = sim.body(agent).at;
        for (const Passage passage : {Passage::Safe, Passage::Any}) {
            std::vector<Pos>& known = regionTiles_[static_cast<std::size_t>(passage)];
            const auto joins = [&](Pos other) { return sim.navigator().connected(other, Place::tile(at), passage); };
            if (joins(at) && std::ranges::none_of(known, joins))
                known.push_back(at);
        }
    }
}

const TypeDef* ColonyView::workerType() const {
    if (!workers_.empty())
        return &sim_.typeOf(workers_.front());
    for (const TypeDef& type : sim_.rules.types)
        if (plans()[sim_.rules.types.idOf(type)].commanded)
            return &type;
    return nullptr;
}

bool ColonyView::reaches(Ref ref, Passage passage) const {
    const Place place = sim_.placeOf(ref);
    return agents_.empty() || std::ranges::any_of(regionTiles_[static_cast<std::size_t>(passage)], [&](Pos from) {
               return sim_.navigator().connected(from, place, passage);
           });
}

std::vector<ObjectId> ColonyView::objectsOf(const std::vector<TypeId>& types, std::optional<Rect> touching) const {
    const Rect area = touching.value_or(sim_.world().bounds()).clipped(sim_.world().bounds());
    std::vector<ObjectId> objects;
    for (const TypeId type : types)
        sim_.index().forEachNear(type, area, [&](ObjectId id) {
            if (overlap(sim_.object(id).area, area))
                objects.push_back(id);
        });
    std::ranges::sort(objects);
    return objects;
}

std::vector<ObjectId> ColonyView::sourcesAround(TypeId type, Rect area, int radius) const {
    if (radius < 0)
        return objectsOf(plans()[type].sources);
    std::vector<ObjectId> sources = objectsOf(plans()[type].sources, area.grown(radius));
    std::erase_if(sources, [&](ObjectId id) { return !withinRadius(area, sim_.object(id).area, radius); });
    return sources;
}

std::int64_t ColonyView::unitsIn(ObjectId source, const GoodSet& goods) const {
    const Recipe* recipe = sim_.typeOf(source).firstRecipe();
    const bool grows = recipe && !recipe->worked && recipe->inputs.empty() && !recipe->becomes;
    return sim_.object(source).stock.count(goods) +
           (grows ? recipe->outputs.count(goods) * std::max(1, sim_.clock.dayLength() / recipe->ticks.most) : 0);
}

ColonyView::Supply ColonyView::supplyOf(ObjectId building, const GoodSet& goods) const {
    const Object& object = sim_.object(building);
    const TypeDef* worker = workerType();
    Supply supply;
    std::int64_t trips = 0;
    int count = 0;
    for (const ObjectId source : sourcesAround(object.type, object.area, object.radius)) {
        const std::int64_t units = unitsIn(source, goods);
        supply.all += units;
        if (units == 0 || !reaches(source, Passage::Any))
            continue;
        supply.reachable += units;
        if (reaches(source, Passage::Safe))
            supply.safe += units;
        if (worker) {
            const Cost walk = leastCost(sim_.placeOf(building), sim_.placeOf(source));
            trips += std::int64_t{worker->load} * sim_.typeOf(source).ticksPerUnit +
                     2 * (walk / straightCost + 1) * worker->stepTicks[0];
            ++count;
        }
    }
    supply.tripTicks = static_cast<Tick>(std::clamp<std::int64_t>(trips / std::max(count, 1), 1, limits::ticks));
    return supply;
}

std::string oneOf(std::string_view name) {
    const bool vowel = !name.empty() && std::string_view("aeiouAEIOU").find(name[0]) != std::string_view::npos;
    return (vowel ? "an " : "a ") + spoken(name);
}

std::string namesOf(const GoodSet& goods, const Rules& rules) {
    std::vector<std::string> names;
    for (const GoodDef& good : rules.goods)
        if (goods[rules.goods.idOf(good).index])
            names.push_back(spoken(good.name));
    return listed(names, "or");
}

} // namespace reeve
