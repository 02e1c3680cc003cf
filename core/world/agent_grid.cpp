#include "core/world/agent_grid.h"

#include <algorithm>
#include <cstdlib>

namespace reeve {

void AgentGrid::listAnew(AgentId agent, TypeId type, Pos at, std::span<const Pos> turns, Rect cells) {
    listings_.resize(std::max<std::size_t>(listings_.size(), agent.index + 1));
    byType_.resize(std::max<std::size_t>(byType_.size(), type.index + 1));
    std::vector<CompactVector<Entry>>& lists = byType_[type.index];
    lists.resize(indexOf(cells_.max) + 1);
    Listing& listing = listings_[agent.index];
    ++listing.serial;
    const auto enter = [&](Pos cell) {
        CompactVector<Entry>& list = lists[indexOf(cell)];
        if (!list.empty() && list.back().agent == agent && isCurrent(list.back()))
            return;
        if (list.size() == list.capacity()) {
            eraseIf(list, [&](Entry entry) { return !isCurrent(entry); });
            list.reserve(list.size() + list.size() / 2);
        }
        list.push_back({agent, listing.serial});
    };
    // Workers who stay near their camp are so listed once for many walks.
    if (cells.width() <= 2 && cells.height() <= 2)
        return (listing.cells = cells).forEach(enter);
    for (const Pos turn : turns) {
        for (const Pos step = directionTo(at, turn); at != turn;) {
            const int steps = std::min(std::max(std::abs(turn.x - at.x), std::abs(turn.y - at.y)), 1 << cellBits);
            const Pos next = at + Pos(step.x * steps, step.y * steps);
            cellsOf(Rect::spanning(at, next)).forEach(enter);
            at = next;
        }
    }
    listing.cells = cellsOf(Rect::at(at));
}

} // namespace reeve
