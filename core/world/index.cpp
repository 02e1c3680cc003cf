#include "core/world/index.h"

#include "core/scenario/scenario.h"

namespace reeve {

Index::Index(const World& world, const Rules& rules)
    : cellsAcross_((world.width >> cellBits) + 1), cellsDown_((world.height >> cellBits) + 1),
      types_(rules.types.size()) {
    for (const TypeDef& type : rules.types)
        types_[rules.types.idOf(type).index].size = type.size;
    for (std::size_t i = 0; i < world.objects.size(); ++i)
        if (!world.objects[i].removed)
            add(ObjectId(i), world.objects[i]);
    for (std::size_t i = 0; i < world.bodies.size(); ++i)
        add(AgentId(i), world.bodies[i].type);
}

std::vector<Index::Listing>& Index::listOf(const Object& object) {
    OfType& all = types_[object.type.index];
    all.listOfCell.resize(static_cast<std::size_t>(cellsAcross_) * cellsDown_, noIndex);
    const Pos cell(object.area.min.x >> cellBits, object.area.min.y >> cellBits);
    std::uint32_t& list = all.listOfCell[cell.y * cellsAcross_ + cell.x];
    if (list == noIndex) {
        list = static_cast<std::uint32_t>(all.lists.size());
        all.lists.push_back({cell});
    }
    return all.lists[list].objects;
}

void Index::add(ObjectId id, const Object& object) {
    listOf(object).push_back({id, object.area.min, object.stock.empty()});
    ++types_[object.type.index].count;
}

void Index::remove(ObjectId id, const Object& object) {
    std::erase_if(listOf(object), [&](const Listing& each) { return each.id == id; });
    --types_[object.type.index].count;
}

void Index::stockEmptiedOrBegun(ObjectId id, const Object& object) {
    std::ranges::find(listOf(object), id, &Listing::id)->empty = object.stock.empty();
}

void Index::name(const std::string& id, Ref ref) {
    if (byName_)
        (*byName_)[id] = ref;
}

Ref Index::find(const std::string& id, const World& world, const Rules& rules) const {
    if (!byName_) {
        byName_.emplace();
        for (std::size_t i = 0; i < world.objects.size(); ++i)
            if (const Object& object = world.objects[i]; !object.removed && object.name != noIndex)
                (*byName_)[world.names[object.name]] = ObjectId(i);
        for (std::size_t i = 0; i < world.bodies.size(); ++i)
            if (!world.bodies[i].removed)
                (*byName_)[world.names[world.bodies[i].name]] = AgentId(i);
    }
    if (const auto found = byName_->find(id); found != byName_->end()) {
        const Ref ref = found->second;
        if (!(ref.agent() ? world[ref.agent()].removed : world[ref.object()].removed))
            return ref;
    }
    const auto named = parseGlyphObjectName(rules, id);
    if (!named || !world.bounds().contains(named->second))
        return {};
    const ObjectId there = world[named->second].object;
    return there && world[there].name == noIndex && world[there].type == named->first ? there : ObjectId();
}

} // namespace reeve
