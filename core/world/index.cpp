#include "core/world/index.h"

#include "core/scenario/scenario.h"

namespace reeve {
namespace {

void setBit(std::uint64_t& bits, const Object& object, bool value) {
    const std::uint64_t bit = std::uint64_t{1} << ((object.area.min.y & 7) * 8 + (object.area.min.x & 7));
    bits = value ? bits | bit : bits & ~bit;
}

const std::string& givenName(Ref ref, const World& world) {
    return world.names[ref.agent() ? world[ref.agent()].name : world[ref.object()].name];
}

} // namespace

Index::Index(const World& world, const Rules& rules)
    : agentGrid(world.bounds()), cellsAcross_((world.width >> cellBits) + 1),
      cellsDown_((world.height >> cellBits) + 1), types_(rules.types.size()), stored_(rules.goods.size()) {
    for (const TypeDef& type : rules.types)
        types_[rules.types.idOf(type).index] = {type.size, type.countsAsStored(), type.users};
    for (std::size_t i = 0; i < world.objects.size(); ++i)
        if (!world.objects[i].removed)
            add(ObjectId(i), world.objects[i]);
    for (std::size_t i = 0; i < world.bodies.size(); ++i)
        add(AgentId(i), world.bodies[i]);
}

void Index::add(AgentId id, const Body& body) {
    types_[body.type.index].agents.push_back(id);
    types_[body.type.index].living += body.alive() ? 1 : 0;
    agentGrid.list(id, body.type, body.at);
}

std::vector<AgentId> Index::agentsIn(Rect area, const World& world) const {
    std::vector<AgentId> found;
    for (std::size_t type = 0; type < types_.size(); ++type)
        forEachAgentIn(TypeId(type), area, world, [&](AgentId agent, const Body&) { found.push_back(agent); });
    return found;
}

void Index::holdersChanged(OfType& all, GoodId good, int by) {
    all.holders.resize(stored_.size());
    all.held[good.index] = (all.holders[good.index] += by) > 0;
}

Index::List& Index::listOf(const Object& object) {
    OfType& all = types_[object.type.index];
    all.listOfCell.resize(static_cast<std::size_t>(cellsAcross_) * cellsDown_, noIndex);
    const Pos cell(object.area.min.x >> cellBits, object.area.min.y >> cellBits);
    std::uint32_t& list = all.listOfCell[cell.y * cellsAcross_ + cell.x];
    if (list == noIndex) {
        list = static_cast<std::uint32_t>(all.lists.size());
        all.lists.push_back({cell});
    }
    return all.lists[list];
}

void Index::add(ObjectId id, const Object& object) {
    List& list = listOf(object);
    list.objects.push_back({id, object.area.min});
    setBit(list.corners, object, true);
    update(id, object);
    ++types_[object.type.index].count;
    ++types_[object.type.index].versions.places;
    for (const GoodCount& each : object.stock)
        stockChanged(object.type, each.good, 0, each.count);
}

void Index::remove(ObjectId id, const Object& object) {
    List& list = listOf(object);
    const auto listing = std::ranges::find(list.objects, id, &Listing::id);
    types_[object.type.index].taken -= listing->isTaken ? 1 : 0;
    list.objects.erase(listing);
    setBit(list.corners, object, false);
    setBit(list.stocked, object, false);
    --types_[object.type.index].count;
    ++types_[object.type.index].versions.places;
    for (const GoodCount& each : object.stock)
        stockChanged(object.type, each.good, each.count, -each.count);
}

void Index::update(ObjectId id, const Object& object) {
    if (object.removed)
        return;
    List& list = listOf(object);
    OfType& all = types_[object.type.index];
    Listing& listing = *std::ranges::find(list.objects.rbegin(), list.objects.rend(), id, &Listing::id);
    const bool isTaken = all.seats > 0 && std::ranges::count_if(object.claims, &Claim::seat) >= all.seats;
    all.versions.restocked += listing.empty && !object.stock.empty() ? 1 : 0;
    all.taken += static_cast<int>(isTaken) - static_cast<int>(listing.isTaken);
    listing.empty = object.stock.empty();
    listing.isTaken = isTaken;
    setBit(list.stocked, object, !listing.empty);
    setBit(list.taken, object, listing.isTaken);
}

void Index::enterName(Ref ref, const World& world) const {
    std::size_t place = std::hash<std::string>()(givenName(ref, world));
    while (byName_[place % byName_.size()])
        ++place;
    byName_[place % byName_.size()] = ref;
}

void Index::name(Ref ref, const World& world) {
    if (4 * byName_.size() < 5 * world.names.size())
        byName_.clear();
    else
        enterName(ref, world);
}

Ref Index::find(const std::string& id, const World& world, const Rules& rules) const {
    if (byName_.empty()) {
        byName_.resize(world.names.size() * 8 / 5 + 2);
        for (std::size_t i = 0; i < world.objects.size(); ++i)
            if (const Object& object = world.objects[i]; !object.removed && object.name != noIndex)
                enterName(ObjectId(i), world);
        for (std::size_t i = 0; i < world.bodies.size(); ++i)
            if (!world.bodies[i].removed)
                enterName(AgentId(i), world);
    }
    for (std::size_t place = std::hash<std::string>()(id); byName_[place % byName_.size()]; ++place)
        if (const Ref ref = byName_[place % byName_.size()];
            givenName(ref, world) == id && !(ref.agent() ? world[ref.agent()].removed : world[ref.object()].removed))
            return ref;
    const auto named = parseGlyphObjectName(rules, id);
    if (!named || !world.bounds().contains(named->second))
        return {};
    const ObjectId there = world[named->second].object;
    return there && world[there].name == noIndex && world[there].type == named->first ? there : ObjectId();
}

} // namespace reeve
