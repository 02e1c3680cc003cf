#include "core/planning/colony_view.h"

namespace reeve {
namespace {

const Recipe* growthOf(const TypeDef& source) {
    const Recipe* recipe = source.firstRecipe();
    return recipe && !recipe->worked && recipe->inputs.empty() && !recipe->becomes ? recipe : nullptr;
}

} // namespace

ColonyView::ColonyView(const SimView& sim, AgentId only) : sim_(sim) {
    agents_.reserve(only ? 1 : sim.agentCount());
    workers_.reserve(agents_.capacity());
    for (std::size_t index = 0; index < sim.agentCount(); ++index) {
        const AgentId agent(index);
        if (only && agent != only)
            continue;
        const Body& body = sim.body(agent);
        if (!body.alive() || (!only && !plans()[body.type].commanded))
            continue;
        agents_.push_back(agent);
        if (sim.rules[sim.rules.types[body.type].enemies].types.empty())
            workers_.push_back(agent);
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

bool ColonyView::reaches(Place place, Passage passage) const {
    Navigator& navigator = sim_.navigator();
    Regions& regions = regions_[static_cast<std::size_t>(passage)];
    const auto joins = [&](Pos from) { return navigator.connected(from, place, passage); };
    if (agents_.empty() || std::ranges::any_of(regions.tiles, joins))
        return true;
    const std::vector<AgentId>& walkers = workers_.empty() ? agents_ : workers_;
    while (regions.agentsRead < walkers.size()) {
        const Pos at = sim_.body(walkers[regions.agentsRead++]).at;
        const std::uint32_t label = navigator.region(at, passage);
        if (label == 0 || std::ranges::find(regions.labels, label) != regions.labels.end())
            continue;
        regions.labels.push_back(label);
        regions.tiles.push_back(at);
        if (joins(at))
            return true;
    }
    return false;
}

std::vector<ObjectId> ColonyView::objectsOf(const std::vector<TypeId>& types, std::optional<Rect> touching) const {
    const Rect area = touching.value_or(sim_.world().bounds()).clipped(sim_.world().bounds());
    std::vector<ObjectId> objects;
    for (const TypeId type : types)
        sim_.index().forEachListingNear(type, area, [&](const Index::Listing& each) {
            if (const Pos size = sim_.rules.types[type].size; overlap(Rect::sized(each.at, size.x, size.y), area))
                objects.push_back(each.id);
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

template <class Visit>
void ColonyView::forEachSource(TypeId type, Rect touching, const Visit& visit) const {
    const TypeDef& source = sim_.rules.types[type];
    const bool grows = growthOf(source) != nullptr;
    sim_.index().forEachListingNear(type, touching.clipped(sim_.world().bounds()), [&](const Index::Listing& each) {
        if (const Rect area = Rect::sized(each.at, source.size.x, source.size.y);
            (grows || !each.empty) && overlap(area, touching))
            visit(each.id, area);
    });
}

std::int64_t ColonyView::unitsIn(ObjectId source, const GoodSet& goods) const {
    const Recipe* growth = growthOf(sim_.typeOf(source));
    return sim_.object(source).stock.count(goods) +
           (growth ? growth->outputs.count(goods) * std::max(1, sim_.clock.dayLength() / growth->ticks.most) : 0);
}

std::int64_t ColonyView::unitsLeft(const std::vector<TypeId>& sources, const GoodSet& goods,
                                   std::int64_t enough) const {
    std::int64_t units = 0;
    for (const TypeId type : sources)
        forEachSource(type, sim_.world().bounds(),
                      [&](ObjectId id, Rect /*area*/) { units += units < enough ? unitsIn(id, goods) : 0; });
    return units;
}

ColonyView::Supply ColonyView::supplyOf(ObjectId building, const GoodSet& goods) const {
    const Object& object = sim_.object(building);
    const Place home = sim_.placeOf(building);
    const Rect around = object.radius < 0 ? sim_.world().bounds() : object.area.grown(object.radius);
    const TypeDef* worker = workerType();
    Supply supply;
    std::int64_t trips = 0;
    int count = 0;
    for (const TypeId type : plans()[object.type].sources) {
        forEachSource(type, around, [&](ObjectId source, Rect area) {
            if (object.radius >= 0 && !withinRadius(object.area, area, object.radius))
                return;
            const std::int64_t units = unitsIn(source, goods);
            if (units == 0)
                return;
            supply.all += units;
            const Place place = sim_.placeOf(source);
            const bool safe = reaches(place, Passage::Safe);
            if (!safe && !reaches(place, Passage::Any))
                return;
            supply.reachable += units;
            supply.safe += safe ? units : 0;
            if (worker) {
                trips += std::int64_t{worker->load} * sim_.rules.types[type].ticksPerUnit +
                         2 * (leastCost(home, place) / straightCost + 1) * worker->stepTicks[0];
                ++count;
            }
        });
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
