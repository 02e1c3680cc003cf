#pragma once

#include "core/world/world.h"

namespace reeve {

/// Finds objects and agents by type, place and id. A cache: the order in which it visits must never matter.
class Index {
public:
    /// Enough of an object to pass it over without loading it, which is what costs time in a large world.
    struct Listing {
        ObjectId id;
        Pos at;
        bool empty = false;
    };

    Index(const World& world, const Rules& rules);

    void add(ObjectId id, const Object& object);
    void remove(ObjectId id, const Object& object);
    void stockEmptiedOrBegun(ObjectId id, const Object& object);
    void add(AgentId id, TypeId type) { types_[type.index].agents.push_back(id); }
    void name(const std::string& id, Ref ref);

    /// What has this id now, dead or alive, but not once removed.
    Ref find(const std::string& id, const World& world, const Rules& rules) const;

    int objectCount(TypeId type) const { return types_[type.index].count; }
    /// The dead and the removed too.
    const std::vector<AgentId>& agents(TypeId type) const { return types_[type.index].agents; }

    /// Visits at least the objects of the type that touch `area`, which must lie on the map.
    template <class Visit>
    void forEachNear(TypeId type, Rect area, const Visit& visit) const {
        forEachListingNear(type, area, [&](const Listing& each) { visit(each.id); });
    }

    template <class Visit>
    void forEachListingNear(TypeId type, Rect area, const Visit& visit) const {
        const OfType& all = types_[type.index];
        if (all.count == 0)
            return;
        const Rect cells{{std::max(0, area.min.x - all.size.x + 1) >> cellBits,
                          std::max(0, area.min.y - all.size.y + 1) >> cellBits},
                         {area.max.x >> cellBits, area.max.y >> cellBits}};
        const auto visitCell = [&](Pos cell) {
            if (const std::uint32_t list = all.listOfCell[cell.y * cellsAcross_ + cell.x]; list != noIndex)
                for (const Listing& each : all.lists[list].objects)
                    visit(each);
        };
        if (std::ssize(all.lists) > cells.width() * cells.height())
            return cells.forEach(visitCell);
        for (const List& list : all.lists)
            if (cells.contains(list.cell))
                visitCell(list.cell);
    }

private:
    static constexpr int cellBits = 3;

    struct List {
        Pos cell;
        std::vector<Listing> objects;
    };
    struct OfType {
        Pos size;
        int count = 0;
        std::vector<std::uint32_t> listOfCell;
        std::vector<List> lists;
        std::vector<AgentId> agents;
    };

    std::vector<Listing>& listOf(const Object& object);

    int cellsAcross_ = 0;
    int cellsDown_ = 0;
    std::vector<OfType> types_;
    /// Filled at the first question, as most copies of a run are never asked.
    mutable std::optional<std::unordered_map<std::string, Ref>> byName_;
};

} // namespace reeve
