#pragma once

#include "core/nav/block_table.h"

#include <vector>

namespace reeve::nav {

/// A* that crosses a block at a time: by its table, or else by working out the lengths of all its tiles.
class BlockSearch {
public:
    struct Map {
        const OpenTiles& open;
        const BitGrid& rough;
        BlockTables& blocks;
        /// Those of the other passage, if there is one.
        const BlockTables* others;
        /// A short search gains too little from tables to be worth their memory.
        bool asksForTables;
    };

    /// It gives up on a walk above `longestLength`.
    Found find(const Map& map, const Query& query);

private:
    using Ports = std::array<Length, portCount>;
    using Field = BlockField<Length, 1, straightLength, diagonalLength, noLength>;
    static constexpr int nowhere = -1;

    struct WorkedOut {
        explicit WorkedOut(const BlockTiles& blockTiles) : tiles(blockTiles), field(blockTiles) {}

        BlockTiles tiles;
        Field field;
    };

    /// What this search knows of a block.
    struct Visited {
        explicit Visited(Pos at) : corner(at) { lengths.fill(noLength); }

        /// The shortest length yet to each port, and the estimate of the rest from there.
        alignas(64) Ports lengths;
        Ports rest;
        /// It has one of these two.
        const BlockTable* table = nullptr;
        std::unique_ptr<WorkedOut> workedOut;
        /// The ports whose walks have been followed.
        std::uint64_t used = 0;
        Pos corner;

        const BlockTiles& tiles() const { return table ? table->tiles : workedOut->tiles; }
        Pos within(Pos at) const { return {at.x - corner.x, at.y - corner.y}; }
    };
    struct Mark {
        int visited = nowhere;
        /// The lowest total with which it is in the queue.
        Length queued = noLength;
        /// A bit for each side whose neighbour has shorter lengths.
        std::uint8_t news = 0;
        std::uint8_t ends = 0;
        bool isListed = false;
    };

    void begin(const Map& map, const Query& query);
    Mark& mark(int block);
    Visited& visit(int block, bool holdsStart);
    void estimateRest(Visited& block) const;
    int neighbour(int block, int side) const;
    void enqueue(int block, Length total);
    std::uint64_t hearNews(int block, Visited& visited);
    void expand(int block, Visited& visited);
    void workOut(int block, Visited& visited);
    void improve(int block, Visited& visited, const Ports& lengths);
    template <class LengthTo>
    void reachEnds(int block, const Visited& visited, const LengthTo& lengthTo);
    Walk trace() const;

    const Map* map_ = nullptr;
    const BlockTables* blocks_ = nullptr;
    const Query* query_ = nullptr;
    std::vector<Mark> marks_;
    std::vector<int> marked_;
    std::vector<Visited> visited_;
    /// A heap of totals, each above its block.
    std::vector<std::uint64_t> queue_;
    /// The most that is wanted, and the index of the end that was reached for that, if any was.
    Length limit_ = 0;
    std::size_t end_ = 0;
};

} // namespace reeve::nav
