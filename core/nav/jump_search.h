#pragma once

#include "core/nav/bit_grid.h"
#include "core/nav/walk.h"

#include <array>
#include <span>
#include <vector>

namespace reeve::nav {

/// Jump point search, which takes all open tiles for floor: an A* over only the tiles at which a route may have to turn
/// round a corner. Rows and columns are scanned a word at a time.
class JumpSearch {
public:
    /// For one goal.
    std::optional<Walk> find(const OpenTiles& open, const Query& query);

private:
    using Index = std::uint32_t;

    struct Node {
        Cost cost = 0;
        /// The estimate for the whole route, or `infiniteCost` once a better way to the tile is known.
        Cost total = 0;
        Pos at;
        /// The node before it, from which the way is diagonal first, then straight. A start has none.
        Index parent = 0;
        Index nextInSlot = 0;
        Index nextInBucket = 0;
    };

    static constexpr std::size_t bucketCount = 1024;

    void begin(const OpenTiles& open, const Query& query);
    Index& slotFor(int x, int y);
    void clearSlots();
    void useAllSlots();
    void offer(int x, int y, Cost cost);
    void arrive(Pos at, Cost cost);
    bool comesBefore(Pos at, Index parent, Index other) const;
    void push(Index node);
    Index pop();
    void expand(const Node& node);
    template <bool Vertical, int Step>
    void scanLine(int x, int y, Cost cost);
    template <bool Vertical, int Step>
    void endLine(int x, int y, Cost cost, int steps, bool goesOn);
    template <int Dx, int Dy>
    void scanDiagonal(int x, int y, Cost cost);
    template <bool Vertical, int Step>
    void expandStraight(const Node& node);
    Walk trace() const;

    /// The rows or columns that may hold a tile of the goal.
    struct Band {
        bool contains(int line) const { return static_cast<unsigned>(line - first) < count; }

        int first = 0;
        unsigned count = 0;
    };

    BitGrid::View rows_;
    BitGrid::View columns_;
    Place goal_;
    Band goalRows_;
    Band goalColumns_;
    Estimate estimate_{Place{}};
    /// It has no parent until the goal is reached. Its cost is the most that is wanted.
    Node best_;
    /// The node being expanded, and its estimate for the whole route.
    Index from_ = 0;
    Cost total_ = 0;
    /// The most tiles in one scan, so that a short route on a large open map does not scan to its edge.
    int scanLimit_ = 0;

    /// Node 0 stands for none.
    std::vector<Node> nodes_;
    /// Chains of nodes, found by the low bits of their position, so that near tiles are near in memory.
    std::vector<Index> slots_;
    int slotBits_ = 0;
    int mostSlotBits_ = 0;
    /// The open nodes, in a ring of unsorted buckets by their totals.
    std::array<Index, bucketCount> buckets_{};
    std::array<std::uint64_t, bucketCount / 64> filled_{};
    Cost bucket_ = 0;
};

} // namespace reeve::nav
