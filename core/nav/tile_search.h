#pragma once

#include "core/nav/bit_grid.h"
#include "core/nav/walk.h"

#include <array>
#include <span>
#include <vector>

namespace reeve::nav {

/// Searches tile by tile, which rough ground calls for. A step's cost is bounded, so the open tiles are kept in a ring
/// of buckets and not in a heap.
class TileSearch {
public:
    /// A*. It gives up rather than look at more tiles than `mostWork`.
    Found find(const OpenTiles& open, const BitGrid& rough, const Query& query, std::size_t mostWork);

    /// Dijkstra's search, with ties in reading order.
    void flood(const OpenTiles& open, const BitGrid& rough, std::span<const Pos> starts,
               FunctionRef<bool(Pos, Cost)> visit);

private:
    /// From the highest bits: a number that falls with each search, the cost, and the rank of the last step. So a
    /// cell of an earlier search loses every comparison, and nothing needs clearing.
    using Cell = std::uint64_t;

    struct Entry {
        Cell value = 0;
        Pos at;
        std::uint32_t cell = 0;
    };

    class Stepper;

    static constexpr std::size_t bucketCount = 32;

    void begin(const OpenTiles& open);
    std::uint32_t cellAt(int x, int y);
    std::uint32_t addPage(std::uint32_t page);
    Entry startAt(Pos at);
    void append(std::size_t bucket, Cell value, Pos at, std::uint32_t cell);
    Cost costOf(Cell value) const;
    Walk trace(Entry end);

    /// Cells are handed out in pages of 16×16 tiles, so memory follows the size of a search and not of the map.
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> firstCellOf_;
    std::vector<std::uint32_t> usedPages_;
    std::uint32_t pagesAcross_ = 0;
    Cell base_ = 0;
    /// The ends of the query under way.
    BitGrid ends_;
    std::array<std::vector<Entry>, bucketCount> buckets_;
};

} // namespace reeve::nav
