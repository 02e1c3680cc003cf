#include "core/planning/site_yield.h"

#include "core/base/progress.h"

namespace reeve {
namespace {

/// The goods at each of a few walking distances from one spot, with the work that they would take.
struct DistanceBands {
    static constexpr int count = 16;

    void add(int band, std::int32_t walk, std::int64_t moreUnits, std::int64_t moreTicks, Tick labour) {
        if (ticks[band] >= labour)
            return;
        walks[band] = static_cast<std::int16_t>(units[band] == 0 ? walk : (walks[band] + walk) / 2);
        units[band] += static_cast<std::int32_t>(moreTicks > labour ? moreUnits * labour / moreTicks + 1 : moreUnits);
        ticks[band] += static_cast<Tick>(std::min<std::int64_t>(moreTicks, labour));
    }

    Yield yield(std::int64_t labour) const {
        std::int64_t total = 0;
        std::int64_t carried = 0;
        for (int band = 0; band < count && labour > 0; labour -= ticks[band++]) {
            const std::int64_t taken = ticks[band] <= labour ? units[band] : units[band] * labour / ticks[band];
            total += taken;
            carried += taken * walks[band];
        }
        return {static_cast<std::int32_t>(total),
                total == 0 ? 0 : SiteGrid::tilesOf(static_cast<std::int32_t>(carried / total))};
    }

    std::array<std::int32_t, count> units{};
    std::array<Tick, count> ticks{};
    std::array<std::int16_t, count> walks{};
    bool used = false;
};

std::vector<Pos> tilesBeside(Rect area) {
    std::vector<Pos> tiles;
    SiteGrid::forEachBeside(area, [&](Pos at) { tiles.push_back(at); });
    return tiles;
}

/// Marks the sources that a building, or the site of one, can draw on and does.
void markServed(const ColonyView& colony, SiteGrid& grid, ObjectId building, TypeId type, const GoodSet& goods,
                std::vector<bool>& served) {
    const SimView& sim = colony.sim();
    const Object& object = sim.object(building);
    const bool finished = object.type == type;
    if (!colony.reaches(building, Passage::Safe) ||
        (finished && (object.room() == 0 || colony.supplyOf(building, goods).safe == 0)))
        return;
    const int radius = finished ? object.radius : sim.rules.types[type].radius;
    const int look = lookOf(radius);
    std::vector<ObjectId> sources = colony.sourcesAround(type, object.area, radius < 0 ? look : radius);
    std::erase_if(sources, [&](ObjectId id) { return served[id.index] || colony.unitsIn(id, goods) == 0; });
    // The shorter walk, which costs a tenth as much, reaches all that is not behind an obstacle.
    for (const int tiles : {look + look / 4 + 1, 4 * (look + 1)}) {
        if (sources.empty())
            return;
        grid.walkFrom(tilesBeside(object.area), SiteGrid::clearable, tiles * SiteGrid::perTile);
        std::erase_if(sources, [&](ObjectId source) {
            const Rect area = sim.object(source).area;
            bool reached = !withinRadius(area, object.area, look);
            SiteGrid::forEachBeside(area, [&](Pos at) { reached = reached || grid.walkTo(at) != SiteGrid::unreached; });
            served[source.index] = reached;
            return reached;
        });
    }
}

/// In the order of their top rows.
std::vector<ObjectId> unservedSources(const ColonyView& colony, SiteGrid& grid, const SiteQuery& query, Rect area) {
    const SimView& sim = colony.sim();
    const TypePlan& plan = colony.plans()[query.type];
    std::vector<ObjectId> sources = colony.objectsOf(plan.sources, area);
    std::erase_if(sources, [&](ObjectId id) { return colony.unitsIn(id, plan.gathers) == 0; });
    if (sources.empty())
        return sources;
    for (const ObjectId id : sources)
        if (sim.typeOf(id).whenEmpty != TypeDef::WhenEmpty::Stay)
            sim.object(id).area.forEach([&](Pos at) { grid.set(at, SiteGrid::clearable); });

    std::vector<bool> served(sim.world().objects.size());
    for (const TypeDef& type : sim.rules.types) {
        const TypeId rival = sim.rules.types.idOf(type);
        const TypePlan& rivalPlan = colony.plans()[rival];
        if ((rivalPlan.gathers & plan.gathers).none())
            continue;
        std::vector<TypeId> stages = {rival};
        if (rivalPlan.builtFrom)
            stages.push_back(rivalPlan.builtFrom);
        for (const ObjectId building : colony.objectsOf(stages))
            if (building != query.moving)
                markServed(colony, grid, building, rival, plan.gathers, served);
    }
    std::erase_if(sources, [&](ObjectId id) { return served[id.index]; });
    std::ranges::sort(sources, {}, [&](ObjectId id) { return std::pair(sim.object(id).area.min, id); });
    return sources;
}

} // namespace

std::vector<Yield> yieldsOf(const ColonyView& colony, SiteGrid& grid, const SiteQuery& query, const SiteMap& map,
                            Progress& progress) {
    const SimView& sim = colony.sim();
    const TypePlan& plan = colony.plans()[query.type];
    const int radius = query.moving ? sim.object(query.moving).radius : sim.rules.types[query.type].radius;
    const int look = lookOf(radius);
    const int longestWalk = 2 * look * SiteGrid::perTile + 10;
    const SiteGrid::Flags over = SiteGrid::clearable | (plan.site.safe ? SiteGrid::safe : 0);
    const TypeDef* worker = colony.workerType();
    const int load = worker ? worker->load : 1;
    const std::int64_t stepTicks = worker ? worker->stepTicks[0] : sim.rules.settings.straightStep;

    std::vector<Yield> yields(map.verdicts.size());
    const Rect covered{map.area.min, map.area.max + map.size + Pos(-1, -1)};
    const std::vector<ObjectId> sources = unservedSources(colony, grid, query, covered.grown(look));
    if (sources.empty())
        return yields;

    // One walk from each source serves every spot around it. Only the rows that sources can still reach are kept.
    int tallest = 1;
    for (const TypeId type : plan.sources)
        tallest = std::max<int>(tallest, sim.rules.types[type].size.y);
    const int rows = std::min(map.area.height(), 2 * look + map.size.y + tallest);
    std::vector<DistanceBands> bands(static_cast<std::size_t>(rows) * map.area.width());
    const auto bandsAt = [&](Pos at) -> DistanceBands& {
        return bands[static_cast<std::size_t>(at.y % rows) * map.area.width() + (at.x - map.area.min.x)];
    };
    // The spots of each kept row that some source reaches. Where sources are few, most spots have none.
    std::vector<std::vector<Pos>> begun(static_cast<std::size_t>(rows));
    int nextRow = map.area.min.y;
    const auto finishRowsBefore = [&](int row) {
        for (; nextRow < row; ++nextRow) {
            for (const Pos at : begun[nextRow % rows])
                yields[map.indexOf(at)] = std::exchange(bandsAt(at), {}).yield(plan.site.labour);
            begun[nextRow % rows].clear();
        }
    };

    for (const ObjectId source : sources) {
        if (progress.cancelled())
            break;
        const Rect area = sim.object(source).area;
        const Rect corners =
            Rect{area.min + Pos(1 - map.size.x, 1 - map.size.y), area.max}.grown(look).clipped(map.area);
        finishRowsBefore(corners.min.y);
        progress.report(static_cast<double>(nextRow - map.area.min.y) / map.area.height());
        const std::int64_t units = std::min<std::int64_t>(colony.unitsIn(source, plan.gathers), plan.site.labour);
        const std::int64_t taking = units * sim.typeOf(source).ticksPerUnit;
        const std::int64_t trips = (units + load - 1) / load;
        grid.walkFrom(tilesBeside(area), over, longestWalk);
        corners.forEach([&](Pos at) {
            const Rect building = Rect::sized(at, map.size.x, map.size.y);
            if (map.verdicts[map.indexOf(at)] != Requirement::AllMet || !withinRadius(building, area, look))
                return;
            const std::int32_t walk = grid.walkBeside(building);
            if (walk == SiteGrid::unreached)
                return;
            if (!std::exchange(bandsAt(at).used, true))
                begun[at.y % rows].push_back(at);
            bandsAt(at).add(walk * DistanceBands::count / (longestWalk + 1), walk, units,
                            taking + trips * (2 * walk * stepTicks / SiteGrid::perTile + stepTicks), plan.site.labour);
        });
    }
    finishRowsBefore(map.area.max.y + 1);
    return yields;
}

} // namespace reeve
