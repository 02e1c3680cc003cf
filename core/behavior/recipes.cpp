#include "core/behavior/recipes.h"

#include "core/base/hash.h"
#include "core/behavior/edits.h"

namespace reeve {
namespace {

constexpr std::uint32_t recipeThrow = 1;

const Recipe* recipeOf(const Stage& stage, ObjectId id) {
    const std::optional<Recipe>& recipe = stage.typeOf(id).recipe;
    return recipe && !stage.object(id).removed ? &*recipe : nullptr;
}

} // namespace

bool hasInputs(const Stage& stage, ObjectId id) {
    const Recipe* recipe = recipeOf(stage, id);
    return recipe && std::ranges::all_of(recipe->inputs, [&](const Recipe::Input& input) {
               return stage.object(id).stock.count(input.goods) >= input.count;
           });
}

GoodSet missingInputs(const Stage& stage, ObjectId id) {
    GoodSet missing;
    if (const Recipe* recipe = recipeOf(stage, id))
        for (const Recipe::Input& input : recipe->inputs)
            if (stage.object(id).stock.count(input.goods) < input.count)
                missing |= input.goods;
    return missing;
}

int shortfall(const Stage& stage, ObjectId id, GoodId good) {
    if (const Recipe* recipe = recipeOf(stage, id))
        for (const Recipe::Input& input : recipe->inputs)
            if (input.goods[good.index])
                return static_cast<int>(std::clamp<std::int64_t>(std::int64_t{input.count} * recipe->batch -
                                                                     stage.object(id).stock.count(input.goods),
                                                                 0, limits::stock));
    return 0;
}

bool lacksRoomToWork(const Stage& stage, ObjectId id) {
    const Recipe* recipe = recipeOf(stage, id);
    if (!recipe)
        return false;
    std::int64_t growth = recipe->outputs.total();
    for (const Recipe::Input& input : recipe->inputs)
        growth -= input.count;
    return growth > stage.object(id).room();
}

Search roomSearch(const Stage& stage, ObjectId id) {
    const Recipe* recipe = recipeOf(stage, id);
    return {.only = id, .needsRoom = true, .needsRoomToWork = recipe && recipe->worked};
}

bool isFull(const Stage& stage, ObjectId id, const Search& search) {
    if (search.needsRoomToWork && hasInputs(stage, id))
        return lacksRoomToWork(stage, id);
    return search.needsRoom && stage.object(id).room() == 0;
}

void finishRecipe(Stage& stage, ObjectId id) {
    const Recipe& recipe = *recipeOf(stage, id);
    const auto change = [&](GoodId good, int amount) {
        addStock(stage, id, good, amount);
        book(stage, good, amount, id);
    };
    for (const Recipe::Input& input : recipe.inputs) {
        int owed = input.count;
        for (const GoodCount& held : Goods(stage.object(id).stock)) {
            const int used = input.goods[held.good.index] ? std::min(owed, held.count) : 0;
            change(held.good, -used);
            owed -= used;
        }
    }
    for (const GoodCount& output : recipe.outputs)
        change(output.good, output.count);
    if (recipe.becomes)
        transformObject(stage, id, recipe.becomes);
    if (stage.object(id).readyAt != never) {
        stage.recipeTimers.erase({stage.object(id).readyAt, id});
        stage.editObject(id).readyAt = never;
    }
    tendRecipe(stage, id);
}

void tendRecipe(Stage& stage, ObjectId id) {
    const Recipe* recipe = recipeOf(stage, id);
    const bool canRun = recipe && !recipe->worked && hasInputs(stage, id) && !lacksRoomToWork(stage, id);
    const Tick readyAt = stage.object(id).readyAt;
    if (canRun == (readyAt != never))
        return;
    stage.recipeTimers.erase({readyAt, id});
    stage.editObject(id).readyAt = never;
    if (canRun) {
        const auto [least, most] = recipe->ticks;
        const auto extra = chance(stage.scenario.seed, id.index, stage.now(), recipeThrow) % (most - least + 1);
        stage.editObject(id).readyAt = stage.now() + least + static_cast<Tick>(extra);
        stage.recipeTimers.emplace(stage.object(id).readyAt, id);
    }
}

void finishDueRecipes(Stage& stage) {
    while (!stage.recipeTimers.empty() && stage.recipeTimers.begin()->first <= stage.now()) {
        const ObjectId id = stage.recipeTimers.begin()->second;
        stage.actor = {stage.now(), id.index, Stamp::By::Recipe};
        finishRecipe(stage, id);
    }
}

} // namespace reeve
