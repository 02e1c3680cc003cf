#include "core/behavior/sim_editor.h"

#include "core/behavior/queue.h"

namespace reeve {

SimEditor::SimEditor(const Scenario& scenario, World& world, std::vector<Mind>& minds)
    : SimView(scenario, world, minds, Index(world, scenario.rules), Navigator(1, 1)) {
    world.coasting = &coasting;
    for (const TypeDef& type : rules.types)
        for (const Recipe& recipe : type.recipes)
            if (recipe.until > 0 && !recipe.worked)
                countedByOrders.set(recipe.counted.index);
    dropCaches();
}

SimEditor::SimEditor(const SimEditor& other, World& world, std::vector<Mind>& minds)
    : SimView(other.scenario, world, minds, other.index_, other.navigator_), alarms(other.alarms),
      recipeTimers(other.recipeTimers), awaited(other.awaited), countedByOrders(other.countedByOrders) {
    world.coasting = &coasting;
}

void SimEditor::mapTile(Pos at) {
    const Tile& tile = world_[at];
    const Ground ground = tile.blocked                     ? Ground::Blocked
                          : tile.terrain == Terrain::Rough ? Ground::Rough
                                                           : Ground::Floor;
    if (navigator_.isOpen(at) && (tile.blocked || navigator_.isRough(at) != (ground == Ground::Rough)))
        coasting.stopWalksThrough(Rect::at(at));
    navigator_.setTile(at, ground, tile.dangerous());
    for (auto& [locks, navigator] : barredBy_)
        if (std::ranges::none_of(locks, [&](ObjectId lock) { return object(lock).area.contains(at); }))
            navigator.setTile(at, ground, tile.dangerous());
    memo_.mapChanged();
}

void SimEditor::resync(const World& old) {
    world_.coasting = &coasting;
    locksChanged();
    world_.tiles.forEachUnshared(old.tiles, [&](std::size_t at) {
        const Tile& now = world_.tiles[at];
        const Tile& before = old.tiles[at];
        if (now.blocked != before.blocked || now.terrain != before.terrain || now.dangerous() != before.dangerous())
            mapTile({static_cast<int>(at % world_.width), static_cast<int>(at / world_.width)});
    });
    index_ = Index(world_, rules);
    rebuildTimers();
}

void SimEditor::dropCaches() {
    locksChanged();
    navigator_ = Navigator(world_.width, world_.height);
    world_.bounds().forEach([&](Pos at) {
        if (const Tile& tile = world_[at]; tile.blocked || tile.terrain == Terrain::Rough || tile.dangerous())
            mapTile(at);
    });
    index_ = Index(world_, rules);
    rebuildTimers();
}

void SimEditor::rebuildTimers() {
    memo_ = {};
    resourceLists_ = {};
    roomsChanged();
    alarms = {};
    awaited.resize(minds_.size());
    for (std::size_t i = 0; i < minds_.size(); ++i) {
        alarms.set(AgentId(i), now() + 1);
        awaited[i] = awaitedNews(*this, AgentId(i));
    }
    recipeTimers.clear();
    for (std::size_t i = 0; i < world_.objects.size(); ++i)
        if (world_.objects[i].readyAt != never)
            recipeTimers.emplace(world_.objects[i].readyAt, ObjectId(i));
}

} // namespace reeve
