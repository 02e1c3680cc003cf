#pragma once

#include "core/nav/bit_grid.h"
#include "core/nav/walk.h"

#include <span>
#include <vector>

namespace reeve::nav {

/// Jump point search, which takes all open tiles for floor: an A* over only the tiles at which a route may have to turn
/// round a corner. Rows and columns are scanned a word at a time.
class JumpSearch {
public:
    /// One of the starts must be connected to the goal, and none may be in it.
    Walk find(const OpenTiles& open, std::span<const Pos> starts, Place goal);

private:
    struct Node {
        Cost cost = 0;
        Pos at;
        /// The way from it is diagonal first, then straight. A start is its own parent.
        Pos parent;
    };
    struct Slot {
        Node node;
        std::uint32_t search = 0;
    };
    struct Entry {
        Cost total = 0;
        Pos at;
        /// The low bits of the node's cost, which tell whether a better way to it was found since.
        std::uint32_t stamp = 0;
    };

    Slot& slotFor(Pos at);
    void growTable();
    void offer(int x, int y, Cost cost);
    void push(Entry entry);
    Entry pop();
    void expand(const Node& node);
    template <bool Vertical, int Step>
    void scanLine(int x, int y, Cost cost);
    template <int Dx, int Dy>
    void scanDiagonal(int x, int y, Cost cost);
    template <bool Vertical, int Step>
    void expandStraight(const Node& node);
    Walk trace();

    const OpenTiles* open_ = nullptr;
    Place goal_;
    Estimate estimate_{Place{}};
    Node best_;
    /// The node being expanded, and its estimate for the whole route.
    Pos from_;
    Cost total_ = 0;

    /// A hash table of the nodes. Slots of earlier searches count as empty.
    std::vector<Slot> table_;
    std::uint32_t mask_ = 0;
    std::uint32_t nodeCount_ = 0;
    std::uint32_t search_ = 0;
    std::vector<Entry> heap_;
    /// Entries as good as the node being expanded, which need no sorting.
    std::vector<Entry> ready_;
};

} // namespace reeve::nav
