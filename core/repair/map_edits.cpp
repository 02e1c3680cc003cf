#include "core/fixes/placing.h"
#include "core/repair/edits.h"
#include "core/sim/simulation.h"

#include <fmt/format.h>

namespace reeve::repair {
namespace {

/// Up to `count` new objects of a type, beside those that there are or else beside the agent.
Value::Array newObjects(const Design& design, TypeId type, AgentId agent, int count) {
    Simulation start(design.scenario());
    const SimView& sim = start.sim();
    const std::string& name = sim.rules.types[type].name;
    Value::Array objects;
    if (agent.index >= sim.agentCount())
        agent = AgentId(0);
    Rect anchor = Rect::at(sim.agentCount() > 0 ? sim.body(agent).at : Pos());
    sim.forEachOfType(type, [&](Ref each) { anchor = sim.world().areaOf(each); });
    for (int number = 1; std::ssize(objects) < count && sim.agentCount() > 0; ++number) {
        const std::string id = fmt::format("{}_{}", name, number);
        if (!design.named(ParamKind::Entity, id).empty())
            continue;
        const std::optional<Pos> at = explain::spotFor(sim, agent, type, anchor);
        const Value object = Value::object({{"id", id}, {"type", name}, {"at", at.value_or(Pos())}});
        if (!at || !start.give({0, sim.rules.registry->findOrder("place"),
                                Value::object({{"do", "place"}, {"object", object}})}))
            break;
        // An order pushes an agent aside, but in the file nobody may start inside an object.
        const Rect area = sim.world().areaOf(sim.find(id));
        if (std::ranges::none_of(design.scenario()->agents,
                                 [&](const AgentSpec& each) { return area.contains(each.at); }))
            objects.push_back(object);
    }
    return objects;
}

void addObjects(Edits& edits, TypeId type, AgentId agent, double weight) {
    const Design& design = edits.design;
    const auto most = static_cast<int>(std::min<std::size_t>(design.scenario()->agents.size(), 12));
    const Value::Array objects = newObjects(design, type, agent, most);
    const auto adding = [objects, first = design.view()["objects"].items().size()](double count) {
        Edit edit{.bluntness = 0.3 * count - Dial::bluntness};
        Facts places;
        for (const Value& object : std::span(objects).first(static_cast<std::size_t>(count))) {
            edit.changes.push_back({{"objects", first + places.size()}, object});
            places.push_back(say::place(edit.tiles.emplace_back(*object["at"].pos())));
        }
        edit.words = say::addObjects({std::ssize(places), objects[0]["type"].text()}, places);
        return edit;
    };
    const auto dial = std::make_shared<const Dial>(Dial{0, Dial::Steps::Count, false, adding});
    edits.add(weight, dial, static_cast<double>(objects.size()));
    edits.add(weight / 4, dial, objects.size() > 2 ? 2 : 0);
}

void openWay(Edits& edits, const std::vector<Pos>& tiles) {
    const Design& design = edits.design;
    const Scenario& scenario = *design.scenario();
    Value::Array rows = itemsOf(design.view()["map"]["rows"]);
    Edit edit{.weight = 0.7 / static_cast<double>(tiles.size() * tiles.size()), .where = "/map", .tiles = tiles};
    Facts doors;
    Facts floors;
    for (const Pos at : tiles) {
        const std::optional<Terrain> terrain = terrainOfGlyph(scenario.glyphAt(at));
        // What blocks it is then an object, or was made by an order.
        if (terrain && !blocksWalking(*terrain))
            return;
        std::string row = rows[at.y].text();
        row[at.x] = glyphOf(terrain == Terrain::Wall ? Terrain::Door : Terrain::Floor);
        rows[at.y] = row;
        (terrain == Terrain::Wall ? doors : floors).push_back(say::place(at));
    }
    edit.changes.push_back({{"map", "rows"}, rows});
    edit.words =
        say::allOf({doors.empty() ? Fact() : say::addDoors(doors), floors.empty() ? Fact() : say::addFloor(floors)});
    edits.all.push_back(std::move(edit));
}

/// For a listed object that stands in the only way.
void clearWay(Edits& edits, Pos tile) {
    const Design& design = edits.design;
    const std::vector<ObjectSpec>& objects = design.scenario()->objects;
    const auto blocker = std::ranges::find(objects, tile, &ObjectSpec::at);
    const Simulation start(design.scenario());
    if (blocker == objects.end() || start.sim().agentCount() == 0)
        return;
    if (const std::optional<Pos> to = explain::spotFor(start.sim(), AgentId(0), blocker->type, Rect::at(tile)))
        edits.all.push_back({.weight = 1,
                             .changes = {{{"objects", blocker - objects.begin(), "at"}, *to}},
                             .words = say::moveObject(blocker->id, *to),
                             .tiles = {tile, *to}});
}

} // namespace

void addMapEdits(Edits& edits) {
    const Rules& rules = edits.design.rules();
    const Coverage& coverage = edits.diagnosis.coverage;
    const auto suspicionOf = [&](TypeId type) {
        // Being built in says nothing of whether there are enough.
        double most = 0.1;
        for (std::size_t index = 0; const ObjectSpec& object : edits.design.scenario()->objects) {
            most = std::max(most, object.type == type ? edits.suspects.of({"objects", index}) : 0);
            ++index;
        }
        return most;
    };
    for (const Coverage::Shortage& seats : coverage.seats)
        if (const TypeDef& type = rules.types[seats.type]; type.stock.empty())
            addObjects(edits, seats.type, seats.agent,
                       coverage.types.contains(seats.type) ? suspicionOf(seats.type) : 0.15);
    // More of what works by itself, such as a planter or a well.
    for (const TypeId id : coverage.types)
        if (const TypeDef& type = rules.types[id]; type.firstRecipe() && !type.firstRecipe()->worked && !type.job &&
                                                   type.stock.empty() && suspicionOf(id) > 0.1)
            addObjects(edits, id, AgentId(0), 0.05 * suspicionOf(id));
    for (const std::vector<Pos>& tiles : coverage.barriers) {
        openWay(edits, tiles);
        clearWay(edits, tiles.front());
    }
}

} // namespace reeve::repair
