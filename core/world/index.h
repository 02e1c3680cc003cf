#pragma once

#include "core/world/agent_grid.h"
#include "core/world/world.h"

#include <bit>

namespace reeve {

/// Finds objects and agents by type, place and id. A cache: the order in which it visits must never matter.
class Index {
public:
    /// A few fields of an object, so that a search can skip it without a cache miss on the object itself.
    struct Listing {
        ObjectId id;
        Pos at;
        bool empty = false;
        bool isTaken = false;
    };

    /// For one type: how often an object has come or gone, and how often an empty one has gained goods.
    struct Versions {
        std::uint64_t places = 0;
        std::uint64_t restocked = 0;
    };

    Index(const World& world, const Rules& rules);

    AgentGrid agentGrid;

    void add(ObjectId id, const Object& object);
    void remove(ObjectId id, const Object& object);
    /// Call this when its stock has run out or begun, or its seats have changed.
    void update(ObjectId id, const Object& object);
    /// The object had `before` of the good.
    void stockChanged(TypeId type, GoodId good, int before, int by) {
        OfType& all = types_[type.index];
        stored_[good.index] += all.isStore ? by : 0;
        if (before == 0 || before + by == 0)
            holdersChanged(all, good, before == 0 ? 1 : -1);
    }
    void add(AgentId id, const Body& body);
    void agentDeparted(TypeId type) { --types_[type.index].living; }
    /// Makes an agent or object findable by id. Call it after the world has given it one.
    void name(Ref ref, const World& world);

    /// What has this id now, dead or alive, but not once removed.
    Ref find(const std::string& id, const World& world, const Rules& rules) const;

    /// The units in all objects that count as stores.
    std::int64_t stored(GoodId good) const { return stored_[good.index]; }
    int objectCount(TypeId type) const { return types_[type.index].count; }
    /// How many objects of the type have a seat to spare, or no limit on their users.
    int freeCount(TypeId type) const { return types_[type.index].count - types_[type.index].taken; }
    /// The goods that any object of the type holds.
    const GoodSet& goodsHeld(TypeId type) const { return types_[type.index].held; }
    /// For a type that blocks, of the object whose top left tile this is.
    bool isStocked(TypeId type, Pos at) const {
        const OfType& all = types_[type.index];
        const std::uint32_t list = all.listOfCell[(at.y >> cellBits) * cellsAcross_ + (at.x >> cellBits)];
        return (all.lists[list].stocked >> ((at.y & 7) * 8 + (at.x & 7)) & 1) != 0;
    }
    Versions versionsOf(TypeId type) const { return types_[type.index].versions; }
    int livingCount(TypeId type) const { return types_[type.index].living; }
    /// The agents of a type, including the dead and the removed.
    const std::vector<AgentId>& agents(TypeId type) const { return types_[type.index].agents; }

    /// Visits the agents of the type that stand in the area, including the dead and the removed.
    template <class Visit>
    void forEachAgentIn(TypeId type, Rect area, const World& world, const Visit& visit) const {
        const auto visitIn = [&](AgentId agent, Rect part) {
            if (const Body& body = world[agent]; part.contains(body.at) && area.contains(body.at))
                visit(agent, body);
        };
        if (AgentGrid::cellCount(area) < std::ssize(agents(type)))
            return agentGrid.forEachListed(type, area, visitIn);
        for (const AgentId agent : agents(type))
            visitIn(agent, area);
    }
    /// The same for all types, in no order.
    std::vector<AgentId> agentsIn(Rect area, const World& world) const;

    /// Visits at least the objects of the type that touch `area`, which must lie on the map.
    template <class Visit>
    void forEachNear(TypeId type, Rect area, const Visit& visit) const {
        forEachListingNear(type, area, [&](const Listing& each) { visit(each.id); });
    }

    template <class Visit>
    void forEachListingNear(TypeId type, Rect area, const Visit& visit) const {
        forEachList(types_[type.index], cornersTouching(type, area), [&](const List& list) {
            for (const Listing& each : list.objects)
                visit(each);
        });
    }

    /// Visits the top left tiles of the objects that touch `area`. It loads no listing, but is only for a type that
    /// blocks, as no two of those share a tile.
    template <class Visit>
    void forEachCornerNear(TypeId type, Rect area, bool onlyStocked, bool onlyFree, const Visit& visit) const {
        const Rect corners = cornersTouching(type, area);
        forEachList(types_[type.index], corners, [&](const List& list) {
            const int left = list.cell.x << cellBits;
            const int top = list.cell.y << cellBits;
            const std::uint64_t row = bitsBetween(std::max(corners.min.x - left, 0), std::min(corners.max.x - left, 7));
            const std::uint64_t rows =
                bitsBetween(8 * std::max(corners.min.y - top, 0), 8 * std::min(corners.max.y - top, 7) + 7);
            const std::uint64_t wanted = (onlyStocked ? list.stocked : list.corners) & ~(onlyFree ? list.taken : 0);
            for (std::uint64_t bits = wanted & rows & row * 0x0101'0101'0101'0101; bits != 0; bits &= bits - 1)
                visit(Pos(left + (std::countr_zero(bits) & 7), top + (std::countr_zero(bits) >> 3)));
        });
    }

private:
    static constexpr int cellBits = 3;

    struct List {
        Pos cell;
        /// A bit for each tile of the cell: an object's corner is there, it holds something, and its seats are taken.
        std::uint64_t corners = 0;
        std::uint64_t stocked = 0;
        std::uint64_t taken = 0;
        std::vector<Listing> objects;
    };
    struct OfType {
        Pos size;
        bool isStore = false;
        int seats = 0;
        int count = 0;
        int taken = 0;
        int living = 0;
        Versions versions;
        GoodSet held;
        /// How many objects hold each good.
        std::vector<int> holders;
        std::vector<std::uint32_t> listOfCell;
        std::vector<List> lists;
        std::vector<AgentId> agents;
    };

    static constexpr std::uint64_t bitsBetween(int first, int last) {
        return ~std::uint64_t{0} << first & ~std::uint64_t{0} >> (63 - last);
    }

    Rect cornersTouching(TypeId type, Rect area) const {
        const Pos size = types_[type.index].size;
        return {{std::max(0, area.min.x - size.x + 1), std::max(0, area.min.y - size.y + 1)}, area.max};
    }

    template <class Visit>
    void forEachList(const OfType& all, Rect corners, const Visit& visit) const {
        if (all.count == 0)
            return;
        const Rect cells{{corners.min.x >> cellBits, corners.min.y >> cellBits},
                         {corners.max.x >> cellBits, corners.max.y >> cellBits}};
        if (std::ssize(all.lists) > cells.width() * cells.height())
            return cells.forEach([&](Pos cell) {
                if (const std::uint32_t list = all.listOfCell[cell.y * cellsAcross_ + cell.x]; list != noIndex)
                    visit(all.lists[list]);
            });
        for (const List& list : all.lists)
            if (cells.contains(list.cell))
                visit(list);
    }

    void holdersChanged(OfType& all, GoodId good, int by);
    List& listOf(const Object& object);
    void enterName(Ref ref, const World& world) const;

    int cellsAcross_ = 0;
    int cellsDown_ = 0;
    std::vector<OfType> types_;
    std::vector<std::int64_t> stored_;
    /// An open-addressing hash table whose keys are the world's names: a map with its own strings would take ten times
    /// the memory. It is filled by the first `find`, as most copies of a run never call that.
    mutable std::vector<Ref> byName_;
};

} // namespace reeve
