#pragma once

#include "core/base/compact_vector.h"
#include "core/base/geometry.h"
#include "core/base/ids.h"

#include <span>
#include <vector>

namespace reeve {

/// Finds the agents in an area. Each is listed in the cell where it stands, or in all the cells of the route that it
/// walks, so that its steps need no update.
class AgentGrid {
public:
    explicit AgentGrid(Rect map) : cells_(cellsOf(map)) {}

    /// Lists the agent at a tile and along a route from there. It may stay listed elsewhere too.
    void list(AgentId agent, TypeId type, Pos at, std::span<const Pos> turns = {}) {
        Rect area = Rect::at(at);
        for (const Pos turn : turns)
            area = area.joined(Rect::at(turn));
        const Rect cells = cellsOf(area);
        if (agent.index >= listings_.size() ||
            listings_[agent.index].cells.joined(cells) != listings_[agent.index].cells)
            listAnew(agent, type, at, turns, cells);
    }

    static int cellCount(Rect area) { return cellsOf(area).width() * cellsOf(area).height(); }

    /// Visits the agents that are listed in the area's cells, once for each, with the tiles of that cell.
    template <class Visit>
    void forEachListed(TypeId type, Rect area, const Visit& visit) const {
        if (type.index >= byType_.size() || byType_[type.index].empty())
            return;
        cellsOf(area).clipped(cells_).forEach([&](Pos cell) {
            const Rect tiles = Rect::sized({cell.x << cellBits, cell.y << cellBits}, 1 << cellBits, 1 << cellBits);
            for (const Entry entry : byType_[type.index][indexOf(cell)])
                if (isCurrent(entry))
                    visit(entry.agent, tiles);
        });
    }
    template <class Visit>
    void forEachListed(Rect area, const Visit& visit) const {
        for (std::size_t type = 0; type < byType_.size(); ++type)
            forEachListed(TypeId(type), area, visit);
    }

private:
    static constexpr int cellBits = 4;

    /// An entry is not taken out when its agent is listed anew, but goes stale.
    struct Entry {
        AgentId agent;
        std::uint32_t serial = 0;
    };
    struct Listing {
        std::uint32_t serial = 0;
        /// It is listed in all of these, if not only in these.
        Rect cells;
    };

    static Rect cellsOf(Rect area) {
        return {{area.min.x >> cellBits, area.min.y >> cellBits}, {area.max.x >> cellBits, area.max.y >> cellBits}};
    }
    std::size_t indexOf(Pos cell) const { return static_cast<std::size_t>(cell.y) * cells_.width() + cell.x; }
    bool isCurrent(Entry entry) const { return entry.serial == listings_[entry.agent.index].serial; }
    void listAnew(AgentId agent, TypeId type, Pos at, std::span<const Pos> turns, Rect cells);

    Rect cells_;
    std::vector<Listing> listings_;
    std::vector<std::vector<CompactVector<Entry>>> byType_;
};

} // namespace reeve
