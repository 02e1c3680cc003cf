#include "core/behavior/stores.h"

#include "core/behavior/edits.h"

#include <algorithm>

namespace reeve {
namespace {

Tick spoilingTick(const Rules& rules, const Object::Age& age) {
    return age.grows ? age.since + rules.goods[age.good].spoilsAfter - age.age : never;
}

void spoil(SimEditor& sim, ObjectId id, GoodId good) {
    const int units = sim.object(id).stock.count(good);
    const Stamp stocked = sim.object(id).stocked;
    sim.actor = {sim.now(), id.index, Stamp::By::Spoilage};
    addStock(sim, id, good, -units, StockCause::Spoiled);
    book(sim, good, -units, id);
    if (const GoodId left = sim.rules.goods[good].spoilsInto) {
        addStock(sim, id, left, units, StockCause::Spoiled);
        book(sim, left, units, id);
        sim.announceGoods(EventKind::Output, id, left, units, StockCause::Spoiled);
        // It is no fuller than it was.
        sim.editObject(id).stocked = stocked;
    }
    vanishIfEmpty(sim, id);
}

} // namespace

Withheld withheld(const SimView& sim, const Search& search, ObjectId from, GoodId good) {
    if (!search.job || search.ignoresStores)
        return Withheld::No;
    const StoreRule source = sim.storeRule(from, good);
    if (search.holding.source == GoodsChoice::Source::Job && from != search.job) {
        if (sim.stillTakes(search.job, good) == 0)
            return Withheld::NotTaken;
        if (source.priority > 0 && source.priority >= sim.storeRule(search.job, good).priority)
            return Withheld::Priority;
    }
    return source.keep > 0 && sim.object(from).stock.count(good) <= source.keep ? Withheld::Reserve : Withheld::No;
}

int spareOf(const SimView& sim, const Search& search, ObjectId from, GoodId good, int units) {
    if (!hasStoreRules(sim) || !search.job || search.ignoresStores)
        return units;
    return withheld(sim, search, from, good) == Withheld::No ? std::max(0, units - sim.storeRule(from, good).keep) : 0;
}

GoodSet refusedGoods(const SimView& sim, const Search& search, ObjectId into) {
    if (sim.storeRules(into).empty())
        return {};
    const GoodSet goods =
        search.toPut ? GoodSet().set(search.toPut.index) : sim.goodsOf({GoodsChoice::Source::Job}, into);
    for (const GoodId good : sim.rules.goods.ids())
        if (goods[good.index] && sim.stillTakes(into, good) > 0)
            return {};
    return goods;
}

void setStoreRules(SimEditor& sim, ObjectId id, const StoreRules& rules) {
    sim.coasting.stopAll();
    World& world = sim.editWorld();
    sim.editObject(id).store = static_cast<std::uint32_t>(world.stores.size());
    world.stores.push(rules);
    for (const GoodCount& each : Goods(sim.object(id).stock))
        noteAge(sim, id, each.good);
}

Tick ageOf(const SimView& sim, ObjectId id, GoodId good) {
    const CompactVector<Object::Age>& ages = sim.object(id).ages;
    const auto found = std::ranges::find(ages, good, &Object::Age::good);
    return found == ages.end() ? 0 : found->at(sim.now());
}

void noteAge(SimEditor& sim, ObjectId id, GoodId good, int added, Tick age) {
    if (sim.rules.goods[good].spoilsAfter == 0)
        return;
    const std::int64_t before = ageOf(sim, id, good);
    Object& object = sim.editObject(id);
    const int held = object.stock.count(good);
    eraseIf(object.ages, [&](const Object::Age& each) { return each.good == good; });
    if (held == 0 || sim.typeOf(id).isResource())
        return;
    const auto mean = static_cast<Tick>((before * (held - added) + std::int64_t{age} * added) / held);
    object.ages.push_back({good, !sim.storeRule(id, good).keepsFresh, mean, sim.now()});
    Tick& next = sim.editWorld().spoilsAt;
    next = std::min(next, spoilingTick(sim.rules, object.ages.back()));
}

void spoilDueGoods(SimEditor& sim) {
    World& world = sim.editWorld();
    if (world.spoilsAt > sim.now())
        return;
    world.spoilsAt = never;
    for (ObjectId id(0); id.index < world.objects.size(); ++id.index) {
        if (world[id].ages.empty() || world[id].removed)
            continue;
        const auto isDue = [&](const Object::Age& each) { return spoilingTick(sim.rules, each) <= sim.now(); };
        for (auto due = std::ranges::find_if(world[id].ages, isDue); due != world[id].ages.end();
             due = std::ranges::find_if(world[id].ages, isDue))
            spoil(sim, id, due->good);
        for (const Object::Age& each : world[id].ages)
            world.spoilsAt = std::min(world.spoilsAt, spoilingTick(sim.rules, each));
    }
}

} // namespace reeve
