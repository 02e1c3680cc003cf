#pragma once

#include "core/nav/block.h"

#include <array>
#include <memory>
#include <vector>

namespace reeve::nav {

/// The shortest walks within a block from one source, as the rank of the last step to each tile.
struct WalkTree {
    unsigned stepTo(Pos at) const { return steps[(at.y * blockSide + at.x) / 2] >> (at.x % 2 * 4) & 15U; }
    /// `noLength` if there is no walk.
    Length lengthTo(Pos at, const BlockTiles& tiles) const;

    std::array<std::uint8_t, blockSide * blockSide / 2> steps;
};

/// The lengths from one port to each. They are kept as two bytes, since a search is bound by how much it must read.
struct alignas(128) Crossings {
    static constexpr std::uint8_t none = 255;

    /// Above `noLength` if there is no walk.
    Length to(int port) const {
        const auto slants = static_cast<std::int16_t>(diagonals[port] | (diagonals[port] == none ? 0x7f00 : 0));
        return std::int16_t{straights[port]} * straightLength + slants * diagonalLength;
    }

    /// A step onto rough ground counts twice.
    std::array<std::uint8_t, portCount> straights;
    std::array<std::uint8_t, portCount> diagonals;
};

/// The shortest walks within a block from each of its ports. It takes 16 KB.
struct BlockTable {
    explicit BlockTable(const BlockTiles& blockTiles);

    std::array<Crossings, portCount> crossings;
    std::array<WalkTree, portCount> trees;
    BlockTiles tiles;
    /// False for a maze of rough ground whose walks are too long to be measured.
    bool isUsable;
};

/// The tables of one passage's blocks. A block gets one when searches have crossed it often enough to pay for that, and
/// loses it when a tile of its own changes. Copies share them.
class BlockTables {
public:
    explicit BlockTables(Rect map) : across_(map.max.x / blockPitch + 1), down_(map.max.y / blockPitch + 1) {}

    int across() const { return across_; }
    int count() const { return across_ * down_; }
    Pos cornerOf(int block) const { return {block % across_ * blockPitch, block / across_ * blockPitch}; }
    int blockAt(Pos at) const { return at.y / blockPitch * across_ + at.x / blockPitch; }
    /// Visits the one, two or four blocks that hold a tile.
    template <class Visit>
    void forEachBlockAt(Pos at, const Visit& visit) const {
        for (int y = std::max(at.y - 1, 0) / blockPitch; y <= at.y / blockPitch; ++y)
            for (int x = std::max(at.x - 1, 0) / blockPitch; x <= at.x / blockPitch; ++x)
                visit(y * across_ + x);
    }

    const BlockTable* find(int block) const { return blocks_.empty() ? nullptr : blocks_[block].table.get(); }
    /// For a block that has a table. It is kept here, as the table is seldom in the processor's cache.
    const std::array<std::uint16_t, 4>& roughPorts(int block) const { return blocks_[block].roughPorts; }
    /// For a search that is to cross a block that has none. It may be the other passage's, if that has the same tiles.
    const BlockTable* ask(int block, const BlockTiles& tiles, const BlockTables* other);
    void make(int block, const BlockTiles& tiles);
    void tileChanged(Pos at);

private:
    struct Block {
        std::shared_ptr<const BlockTable> table;
        std::array<std::uint16_t, 4> roughPorts{};
        int asked = 0;
    };

    int across_;
    int down_;
    std::vector<Block> blocks_;
    std::size_t held_ = 0;
};

} // namespace reeve::nav
