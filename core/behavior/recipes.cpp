#include "core/behavior/recipes.h"

#include "core/base/hash.h"
#include "core/behavior/edits.h"

namespace reeve {
namespace {

constexpr std::uint32_t recipeThrow = 1;

const Recipe* recipeOf(const SimView& sim, ObjectId id) {
    const std::optional<Recipe>& recipe = sim.typeOf(id).recipe;
    return recipe && !sim.object(id).removed ? &*recipe : nullptr;
}

} // namespace

bool hasInputs(const SimView& sim, ObjectId id) {
    const Recipe* recipe = recipeOf(sim, id);
    return recipe && std::ranges::all_of(recipe->inputs, [&](const Recipe::Input& input) {
               return sim.object(id).stock.count(input.goods) >= input.count;
           });
}

GoodSet missingInputs(const SimView& sim, ObjectId id) {
    GoodSet missing;
    if (const Recipe* recipe = recipeOf(sim, id))
        for (const Recipe::Input& input : recipe->inputs)
            if (sim.object(id).stock.count(input.goods) < input.count)
                missing |= input.goods;
    return missing;
}

int shortfall(const SimView& sim, ObjectId id, GoodId good) {
    if (const Recipe* recipe = recipeOf(sim, id))
        for (const Recipe::Input& input : recipe->inputs)
            if (input.goods[good.index])
                return static_cast<int>(std::clamp<std::int64_t>(std::int64_t{input.count} * recipe->batch -
                                                                     sim.object(id).stock.count(input.goods),
                                                                 0, limits::stock));
    return 0;
}

bool lacksRoomToWork(const SimView& sim, ObjectId id) {
    const Recipe* recipe = recipeOf(sim, id);
    if (!recipe)
        return false;
    std::int64_t growth = recipe->outputs.total();
    for (const Recipe::Input& input : recipe->inputs)
        growth -= input.count;
    return growth > sim.object(id).room();
}

Search roomSearch(const SimView& sim, ObjectId id) {
    const Recipe* recipe = recipeOf(sim, id);
    return {.only = id, .needsRoom = true, .needsRoomToWork = recipe && recipe->worked};
}

bool isFull(const SimView& sim, ObjectId id, const Search& search) {
    if (search.needsRoomToWork && hasInputs(sim, id))
        return lacksRoomToWork(sim, id);
    return search.needsRoom && sim.object(id).room() == 0;
}

void finishRecipe(SimEditor& sim, ObjectId id) {
    const Recipe& recipe = *recipeOf(sim, id);
    const auto change = [&](GoodId good, int amount) {
        addStock(sim, id, good, amount, StockCause::Recipe);
        book(sim, good, amount, id);
        if (amount > 0 && !sim.typeOf(id).isResource())
            sim.announceGoods(EventKind::Output, id, good, amount);
    };
    for (const Recipe::Input& input : recipe.inputs) {
        int owed = input.count;
        for (const GoodCount& held : Goods(sim.object(id).stock)) {
            const int used = input.goods[held.good.index] ? std::min(owed, held.count) : 0;
            change(held.good, -used);
            owed -= used;
        }
    }
    for (const GoodCount& output : recipe.outputs)
        change(output.good, output.count);
    if (recipe.becomes)
        transformObject(sim, id, recipe.becomes);
    if (sim.object(id).readyAt != never) {
        sim.recipeTimers.erase({sim.object(id).readyAt, id});
        sim.editObject(id).readyAt = never;
    }
    updateRecipe(sim, id);
}

void updateRecipe(SimEditor& sim, ObjectId id) {
    const Recipe* recipe = recipeOf(sim, id);
    const bool canRun = recipe && !recipe->worked && hasInputs(sim, id) && !lacksRoomToWork(sim, id);
    const Tick readyAt = sim.object(id).readyAt;
    if (canRun == (readyAt != never))
        return;
    sim.recipeTimers.erase({readyAt, id});
    sim.editObject(id).readyAt = never;
    if (canRun) {
        const auto [least, most] = recipe->ticks;
        const auto extra = chance(sim.scenario.seed, id.index, sim.now(), recipeThrow) % (most - least + 1);
        sim.editObject(id).readyAt = sim.now() + least + static_cast<Tick>(extra);
        sim.recipeTimers.emplace(sim.object(id).readyAt, id);
    }
}

void finishDueRecipes(SimEditor& sim) {
    while (!sim.recipeTimers.empty() && sim.recipeTimers.begin()->first <= sim.now()) {
        const ObjectId id = sim.recipeTimers.begin()->second;
        sim.actor = {sim.now(), id.index, Stamp::By::Recipe};
        finishRecipe(sim, id);
    }
}

} // namespace reeve
