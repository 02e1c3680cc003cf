#include "core/nav/block_table.h"

#include <algorithm>
#include <utility>

namespace reeve::nav {
namespace {

/// A table costs about as much as crossing its block this many times without it.
constexpr int crossingsPerTable = 6;
/// 130 MB, which covers 1,350 tiles each way.
constexpr std::size_t mostTables = 8192;

/// Within a block 16 bits will do: 239 / 169 is near enough to √2 for all that they can count.
using Short = std::int16_t;
constexpr Short straightShort = 169;
constexpr Short diagonalShort = 239;
constexpr Short noShort = 32'000;
using FieldOfPorts = BlockField<Short, portCount, straightShort, diagonalShort, noShort>;

void writeCrossings(const FieldOfPorts::Row& counts, int to, std::array<Crossings, portCount>& crossings) {
    std::array<std::uint8_t, portCount> straights;
    std::array<std::uint8_t, portCount> diagonals;
    for (int from = 0; from < portCount; ++from) {
        const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
        const std::uint16_t count = narrow(counts[from]);
        // 99 is the inverse of 239 modulo 169.
        const std::uint16_t slants = narrow(narrow(narrow(count % straightShort) * 99) % straightShort);
        straights[from] = static_cast<std::uint8_t>(narrow(count - slants * diagonalShort) / straightShort);
        diagonals[from] = static_cast<std::uint8_t>(count == noShort ? Crossings::none : slants);
    }
    for (int from = 0; from < portCount; ++from) {
        crossings[from].straights[to] = straights[from];
        crossings[from].diagonals[to] = diagonals[from];
    }
}

} // namespace

Length WalkTree::lengthTo(Pos at, const BlockTiles& tiles) const {
    Length length = 0;
    unsigned rank = stepTo(at);
    for (; rank < noStep; rank = stepTo(at)) {
        length += (rank < 4 ? straightLength : diagonalLength) << (tiles.isRough(at) ? 1 : 0);
        at = {at.x - stepOfRank[rank].x, at.y - stepOfRank[rank].y};
    }
    return rank == noStep ? length : noLength;
}

BlockTable::BlockTable(const BlockTiles& blockTiles) : tiles(blockTiles) {
    FieldOfPorts field(tiles);
    for (int port = 0; port < portCount; ++port)
        if (tiles.isOpen(tileOfPort(port)))
            field.lower(tileOfPort(port), port, 0);
    field.spread();
    for (int port = 0; port < portCount; ++port)
        writeCrossings(field[tileOfPort(port)], port, crossings);

    FieldOfPorts::Row longest{};
    FieldOfPorts::Row closed;
    closed.fill(unreached);
    for (int pair = 0; pair < std::ssize(trees[0].steps); ++pair) {
        const Pos left(2 * pair % blockSide, 2 * pair / blockSide);
        const Pos right = left + Pos(1, 0);
        const FieldOfPorts::Row low = tiles.isOpen(left) ? field.stepsTo(left, tiles) : closed;
        const FieldOfPorts::Row high = tiles.isOpen(right) ? field.stepsTo(right, tiles) : closed;
        std::array<std::uint8_t, portCount> both;
        for (int port = 0; port < portCount; ++port) {
            const auto reached = [&](Pos at) { return field[at][port] == noShort ? Short{0} : field[at][port]; };
            longest[port] = greater(longest[port], greater(reached(left), reached(right)));
            both[port] = static_cast<std::uint8_t>(low[port] | high[port] << 4);
        }
        for (int port = 0; port < portCount; ++port)
            trees[port].steps[pair] = both[port];
    }
    isUsable = std::ranges::max(longest) < noShort - 2 * diagonalShort;
}

const BlockTable* BlockTables::ask(int block, const BlockTiles& tiles, const BlockTables* other) {
    blocks_.resize(static_cast<std::size_t>(count()));
    if (const BlockTable* its = other ? other->find(block) : nullptr; its && its->tiles == tiles) {
        blocks_[block] = other->blocks_[block];
        ++held_;
    } else if (++blocks_[block].asked == crossingsPerTable) {
        make(block, tiles);
    }
    return find(block);
}

void BlockTables::make(int block, const BlockTiles& tiles) {
    blocks_.resize(static_cast<std::size_t>(count()));
    if (held_ >= mostTables || find(block))
        return;
    if (auto table = std::make_shared<const BlockTable>(tiles); table->isUsable) {
        blocks_[block] = {std::move(table), tiles.roughPorts};
        ++held_;
    }
}

void BlockTables::tileChanged(Pos at) {
    if (!blocks_.empty())
        forEachBlockAt(at, [&](int block) { held_ -= std::exchange(blocks_[block], {}).table ? 1 : 0; });
}

} // namespace reeve::nav
