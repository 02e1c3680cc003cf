#include "core/behavior/recipes.h"

#include "core/base/hash.h"
#include "core/behavior/edits.h"

#include <span>

namespace reeve {
namespace {

constexpr std::uint32_t recipeThrow = 1;

std::span<const Recipe> recipesOf(const SimView& sim, ObjectId id) {
    return sim.object(id).removed ? std::span<const Recipe>() : sim.typeOf(id).recipes;
}

/// Visits one recipe, or with a negative index each wanted one before the first that is ready.
template <class Visit>
void forEachUnready(const SimView& sim, ObjectId id, int index, const Visit& visit) {
    const std::span<const Recipe> recipes = recipesOf(sim, id);
    if (index >= 0 && index < std::ssize(recipes))
        return visit(recipes[index]);
    for (const Recipe& recipe : recipes) {
        if (!isWanted(sim, recipe))
            continue;
        // What is ready lacks nothing for a round, but may lack some for a batch.
        visit(recipe);
        if (hasInputs(sim, id, recipe))
            return;
    }
}

/// Puts the worker on the side of what it has built where there is the most room.
void stepOut(SimEditor& sim, AgentId agent, Rect built) {
    Navigator& navigator = sim.navigator(agent);
    const auto roomFrom = [&](Pos start) {
        int tiles = 0;
        navigator.flood(Place::tile(start), Passage::Any, [&](Pos /*at*/, Cost /*cost*/) { return ++tiles > 0; });
        return tiles;
    };
    Pos best = sim.body(agent).at;
    built.grown(1).clipped(sim.world().bounds()).forEach([&](Pos at) {
        if (Place{built, Place::Reach::Beside}.contains(at) && navigator.isOpen(at) &&
            !navigator.connected(best, Place::tile(at), Passage::Any) && roomFrom(at) > roomFrom(best))
            best = at;
    });
    if (best != sim.body(agent).at)
        putAgent(sim, agent, best);
}

} // namespace

bool isWanted(const SimView& sim, const Recipe& recipe) {
    return recipe.until == 0 || sim.index().stored(recipe.counted) < recipe.until;
}

bool hasMetOrders(const SimView& sim, ObjectId id) {
    const std::span<const Recipe> recipes = recipesOf(sim, id);
    return !recipes.empty() && std::ranges::none_of(recipes, [&](const Recipe& each) { return isWanted(sim, each); });
}

bool hasInputs(const SimView& sim, ObjectId id, const Recipe& recipe) {
    return std::ranges::all_of(recipe.inputs, [&](const Recipe::Input& input) {
        return sim.object(id).stock.count(input.goods) >= input.count;
    });
}

const Recipe* readyRecipe(const SimView& sim, ObjectId id) {
    for (const Recipe& recipe : recipesOf(sim, id))
        if (isWanted(sim, recipe) && hasInputs(sim, id, recipe))
            return &recipe;
    return nullptr;
}

GoodSet missingInputs(const SimView& sim, ObjectId id, int recipe) {
    GoodSet missing;
    forEachUnready(sim, id, recipe, [&](const Recipe& each) {
        for (const Recipe::Input& input : each.inputs)
            if (sim.object(id).stock.count(input.goods) < input.count)
                missing |= input.goods;
    });
    return missing;
}

int shortfall(const SimView& sim, ObjectId id, GoodId good, int recipe) {
    std::int64_t most = 0;
    forEachUnready(sim, id, recipe, [&](const Recipe& each) {
        for (const Recipe::Input& input : each.inputs)
            if (input.goods[good.index])
                most = std::max(most, std::int64_t{input.count} * each.batch - sim.object(id).stock.count(input.goods));
    });
    return static_cast<int>(std::min<std::int64_t>(most, limits::stock));
}

bool lacksRoomToWork(const SimView& sim, ObjectId id, const Recipe& recipe) {
    std::int64_t growth = recipe.outputs.total();
    for (const Recipe::Input& input : recipe.inputs)
        growth -= input.count;
    return growth > sim.object(id).room();
}

Search roomSearch(const SimView& sim, ObjectId id) {
    const std::span<const Recipe> recipes = recipesOf(sim, id);
    return {.only = id,
            .needsRoom = true,
            .needsRoomToWork = !recipes.empty() && recipes.front().worked,
            .needsOrder = sim.typeOf(id).hasStandingOrder(),
            .takesDeliveries = true};
}

bool isFull(const SimView& sim, ObjectId id, const Search& search) {
    if (const Recipe* ready = search.needsRoomToWork ? readyRecipe(sim, id) : nullptr)
        return lacksRoomToWork(sim, id, *ready);
    return search.needsRoom && sim.object(id).room() == 0;
}

void finishRecipe(SimEditor& sim, ObjectId id, const Recipe& recipe, FunctionRef<int(int)> made) {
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
    // There is room for what the recipe lists, but perhaps not for more.
    std::int64_t spare = std::max<std::int64_t>(0, sim.object(id).room() - recipe.outputs.total());
    for (const GoodCount& output : recipe.outputs) {
        const auto units = static_cast<int>(std::min<std::int64_t>(made(output.count), output.count + spare));
        spare -= units - output.count;
        change(output.good, units);
    }
    if (recipe.becomes)
        transformObject(sim, id, recipe.becomes);
    if (recipe.becomesTile)
        turnIntoTile(sim, id, *recipe.becomesTile);
    if (recipe.stepsOut && recipe.isFinal() && sim.actingAgent())
        stepOut(sim, sim.actingAgent(), sim.object(id).area);
    if (sim.object(id).readyAt != never) {
        sim.recipeTimers.erase({sim.object(id).readyAt, id});
        sim.editObject(id).readyAt = never;
    }
    updateRecipe(sim, id);
}

void updateRecipe(SimEditor& sim, ObjectId id) {
    const std::span<const Recipe> recipes = recipesOf(sim, id);
    const Tick readyAt = sim.object(id).readyAt;
    const auto isPossible = [&](const Recipe& each) {
        return !each.worked && hasInputs(sim, id, each) && !lacksRoomToWork(sim, id, each);
    };
    // A round that has begun is finished, even if there has come to be enough meanwhile.
    if (readyAt != never && sim.object(id).making < recipes.size() && isPossible(recipes[sim.object(id).making]))
        return;
    const Recipe* recipe = recipes.empty() || recipes.front().worked ? nullptr : readyRecipe(sim, id);
    const bool canRun = recipe && isPossible(*recipe);
    if (!canRun && readyAt == never)
        return;
    sim.recipeTimers.erase({readyAt, id});
    sim.editObject(id).readyAt = never;
    if (canRun) {
        sim.editObject(id).making = static_cast<std::uint8_t>(recipe - recipes.data());
        const auto [least, most] = recipe->ticks;
        const auto extra = chance(sim.scenario.seed, id.index, sim.now(), recipeThrow) % (most - least + 1);
        sim.editObject(id).readyAt = sim.now() + least + static_cast<Tick>(extra);
        sim.recipeTimers.emplace(sim.object(id).readyAt, id);
    }
}

void updateStandingOrders(SimEditor& sim) {
    for (const TypeDef& type : sim.rules.types)
        if (type.hasStandingOrder() && !type.firstRecipe()->worked)
            sim.index().forEachNear(sim.rules.types.idOf(type), sim.world().bounds(),
                                    [&](ObjectId id) { updateRecipe(sim, id); });
}

void finishDueRecipes(SimEditor& sim) {
    while (!sim.recipeTimers.empty() && sim.recipeTimers.begin()->first <= sim.now()) {
        const ObjectId id = sim.recipeTimers.begin()->second;
        sim.actor = {sim.now(), id.index, Stamp::By::Recipe};
        finishRecipe(sim, id, sim.typeOf(id).recipes[sim.object(id).making], [](int units) { return units; });
    }
}

} // namespace reeve
