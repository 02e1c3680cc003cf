#include "core/behavior/stage.h"

#include "core/behavior/queue.h"
#include "core/behavior/recipes.h"

namespace reeve {

Stage::Stage(const Scenario& scenario, World& world, std::vector<Mind>& minds)
    : scenario(scenario), rules(scenario.rules), world_(world), minds_(minds), index_(world, rules), navigator_(1, 1) {
    dropCaches();
}

Stage::Stage(const Stage& other, World& world, std::vector<Mind>& minds)
    : scenario(other.scenario), rules(other.rules), alarms(other.alarms), recipeTimers(other.recipeTimers),
      awaited(other.awaited), world_(world), minds_(minds), index_(other.index_), navigator_(other.navigator_) {}

GoodSet Stage::goodsOf(GoodsChoice choice, ObjectId job) const {
    if (choice.source == GoodsChoice::Source::Listed)
        return rules[choice.listed];
    if (!choice || !job)
        return {};
    if (choice.source == GoodsChoice::Source::Missing)
        return missingInputs(*this, job);
    const std::optional<JobDef>& definition = typeOf(job).job;
    return definition ? rules[definition->goods] : GoodSet();
}

TypeSetId Stage::typesOf(TypesChoice choice, ObjectId job, AgentId agent) const {
    if (choice.source == TypesChoice::Source::Listed)
        return choice.listed;
    if (choice.source == TypesChoice::Source::Enemies)
        return typeOf(agent).enemies;
    return choice && job && typeOf(job).job ? typeOf(job).job->from : noTypes;
}

Rect Stage::threatenedArea(Ref source) const {
    const int radius = source.object() ? object(source.object()).radius : typeOf(source.agent()).radius;
    return world_.areaOf(source).grown(std::clamp(radius, 0, limits::sight)).clipped(world_.bounds());
}

void Stage::mapTile(Pos at) {
    const Tile& tile = world_[at];
    const Ground ground = tile.blocked                     ? Ground::Blocked
                          : tile.terrain == Terrain::Rough ? Ground::Rough
                                                           : Ground::Floor;
    navigator_.setTile(at, ground, tile.dangerous());
    memo_.mapChanged();
}

void Stage::resync(const World& old) {
    world_.tiles.forEachUnshared(old.tiles, [&](std::size_t at) {
        const Tile& now = world_.tiles[at];
        const Tile& before = old.tiles[at];
        if (now.blocked != before.blocked || now.terrain != before.terrain || now.dangerous() != before.dangerous())
            mapTile({static_cast<int>(at % world_.width), static_cast<int>(at / world_.width)});
    });
    index_ = Index(world_, rules);
    rebuildTimers();
}

void Stage::dropCaches() {
    navigator_ = Navigator(world_.width, world_.height);
    world_.bounds().forEach([&](Pos at) {
        if (const Tile& tile = world_[at]; tile.blocked || tile.terrain == Terrain::Rough || tile.dangerous())
            mapTile(at);
    });
    index_ = Index(world_, rules);
    rebuildTimers();
}

void Stage::rebuildTimers() {
    memo_ = {};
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

void Stage::addListener(Listener& listener) {
    wanted_ |= listeners_.emplace_back(&listener, listener.wanted()).second;
}

void Stage::removeListener(Listener& listener) {
    std::erase_if(listeners_, [&](const auto& each) { return each.first == &listener; });
    wanted_ = 0;
    for (const auto& each : listeners_)
        wanted_ |= each.second;
}

void Stage::send(const Event& event) const {
    for (const auto& [listener, kinds] : listeners_)
        if ((kinds & eventKinds(event.kind)) != 0)
            listener->on(event, *this);
}

} // namespace reeve
