#pragma once

#include "core/nav/bit_grid.h"
#include "core/nav/walk.h"

#include <array>

namespace reeve::nav {

/// For long routes the map is cut into blocks of 16×16 tiles. Neighbours share the row or column between them, so every
/// step lies within a block.
inline constexpr int blockSide = 16;
inline constexpr int blockPitch = blockSide - 1;
/// A port is a tile of a block's border: 16 each at the top, left, right and bottom. A corner is two ports.
inline constexpr int portCount = 4 * blockSide;

constexpr Pos tileOfPort(int port) {
    const int side = port / blockSide;
    const int along = port % blockSide;
    return side == 0 ? Pos(along, 0) : side == 3 ? Pos(along, blockPitch) : Pos(side == 1 ? 0 : blockPitch, along);
}

/// A cost in 32 bits, so that the processor can handle several at once. Below `longestLength` any two compare as their
/// `Cost`s do, since 19601 / 13860 is a best approximation of √2.
using Length = std::int32_t;
inline constexpr Length straightLength = 13'860;
inline constexpr Length diagonalLength = 19'601;
inline constexpr Length longestLength = straightLength * diagonalLength - 1;
inline constexpr Length noLength = 600'000'000;

/// In place of the rank of a step.
inline constexpr unsigned unreached = 15;

/// What a block holds, as a bit for each tile of each row.
struct BlockTiles {
    BlockTiles(const OpenTiles& openTiles, const BitGrid& roughTiles, Pos corner) {
        for (int y = 0; y < std::min(blockSide, openTiles.height - corner.y); ++y) {
            open[y] = static_cast<std::uint16_t>(openTiles.rows.view().after(corner.x, corner.y + y));
            if (roughTiles.allocated())
                rough[y] = static_cast<std::uint16_t>(roughTiles.view().after(corner.x, corner.y + y));
            roughPorts[1] |= static_cast<std::uint16_t>((rough[y] & 1) << y);
            roughPorts[2] |= static_cast<std::uint16_t>(rough[y] >> blockPitch << y);
        }
        roughPorts[0] = rough.front();
        roughPorts[3] = rough.back();
    }
    bool operator==(const BlockTiles&) const = default;

    bool isOpen(Pos at) const { return (open[at.y] >> at.x & 1) != 0; }
    bool isRough(Pos at) const { return (rough[at.y] >> at.x & 1) != 0; }

    std::array<std::uint16_t, blockSide> open{};
    std::array<std::uint16_t, blockSide> rough{};
    /// By side.
    std::array<std::uint16_t, 4> roughPorts{};
};

/// The length of the shortest walk to every tile of a block, from the lengths given for some of them. It does several
/// such sums at once, each in one lane of the processor's vectors.
template <class Count, std::size_t Lanes, Count Straight, Count Diagonal, Count None>
class BlockField {
public:
    using Row = std::array<Count, Lanes>;

    explicit BlockField(const BlockTiles& tiles) {
        for (Row& row : counts_)
            row.fill(None);
        std::size_t count = 0;
        for (int y = 0; y < blockSide; ++y) {
            const unsigned above = y > 0 ? tiles.open[y - 1] : 0;
            const unsigned below = y < blockPitch ? tiles.open[y + 1] : 0;
            const unsigned onRight = tiles.open[y] >> 1U;
            const unsigned onLeft = unsigned{tiles.open[y]} << 1U;
            firstOfRow_[y] = static_cast<std::uint16_t>(count);
            for (unsigned left = tiles.open[y]; left != 0; left &= left - 1) {
                const int x = std::countr_zero(left);
                const int index = indexOf({x, y});
                // A step that would cut a corner comes from a tile of the margin instead.
                const auto from = [&](unsigned sides, int offset) {
                    return static_cast<std::uint16_t>((sides >> x & 1) * (index + offset));
                };
                open_[count++] = {{from(onRight & below, stride + 1), from(onLeft & below, stride - 1),
                                   from(onRight & above, 1 - stride), from(onLeft & above, -1 - stride)},
                                  static_cast<std::uint16_t>(index),
                                  static_cast<std::uint16_t>(tiles.rough[y] >> x & 1)};
            }
        }
        firstOfRow_.back() = static_cast<std::uint16_t>(count);
    }

    void lower(Pos at, std::size_t lane, Count to) {
        if (Count& count = counts_[indexOf(at)][lane]; to < count) {
            count = to;
            rowChanged(at.y);
        }
    }
    const Row& operator[](Pos at) const { return counts_[indexOf(at)]; }

    /// Goes over the tiles forwards and backwards in turn until nothing changes.
    void spread() {
        while ((staleRows_[0] | staleRows_[1]) != 0) {
            sweep<1>();
            sweep<-1>();
        }
    }

    /// For an open tile: the rank of the first step by which a shortest walk reaches it, `noStep` at a start, or
    /// `unreached`.
    Row stepsTo(Pos at, const BlockTiles& tiles) const {
        const Tile tile = open_[firstOfRow_[at.y] + std::popcount(tiles.open[at.y] & ((1U << at.x) - 1))];
        const auto straight = static_cast<Count>(Straight << tile.doubled);
        const auto diagonal = static_cast<Count>(Diagonal << tile.doubled);
        Row steps;
        for (std::size_t lane = 0; lane < Lanes; ++lane) {
            const Count own = counts_[tile.index][lane];
            const auto rank = [&](int from, Count step, Count itsRank) {
                return static_cast<Count>(static_cast<Count>(counts_[from][lane] + step) == own ? itsRank : unreached);
            };
            const Count across = lesser(rank(tile.index + 1, straight, 0), rank(tile.index - 1, straight, 1));
            const Count down = lesser(rank(tile.index + stride, straight, 2), rank(tile.index - stride, straight, 3));
            const Count rising = lesser(rank(tile.corners[0], diagonal, 4), rank(tile.corners[1], diagonal, 5));
            const Count falling = lesser(rank(tile.corners[2], diagonal, 6), rank(tile.corners[3], diagonal, 7));
            steps[lane] = lesser(lesser(lesser(across, down), lesser(rising, falling)),
                                 static_cast<Count>(own == 0 ? noStep : unreached));
        }
        return steps;
    }

private:
    /// The block has a margin of one closed tile.
    static constexpr int stride = blockSide + 2;

    struct Tile {
        /// The tiles that its diagonal steps come from, by rank.
        std::array<std::uint16_t, 4> corners;
        std::uint16_t index;
        std::uint16_t doubled;
    };

    static int indexOf(Pos at) { return (at.y + 1) * stride + at.x + 1; }

    void rowChanged(int y) {
        staleRows_[0] |= static_cast<std::uint16_t>(3U << y);
        staleRows_[1] |= static_cast<std::uint16_t>(3U << y >> 1);
    }

    template <int By>
    void sweep() {
        for (std::uint16_t& stale = staleRows_[By > 0 ? 0 : 1]; stale != 0;) {
            const int y = By > 0 ? std::countr_zero(stale) : blockPitch - std::countl_zero(stale);
            if (sweepRow<By>(y))
                rowChanged(y);
            stale &= static_cast<std::uint16_t>(~(1U << y));
        }
    }

    /// Takes the steps that come from the tile before and from the row before. Returns whether any was a gain.
    template <int By>
    bool sweepRow(int y) {
        Row changes{};
        for (int i = 0; i < firstOfRow_[y + 1] - firstOfRow_[y]; ++i) {
            const Tile& tile = open_[By > 0 ? firstOfRow_[y] + i : firstOfRow_[y + 1] - 1 - i];
            const Row& beside = counts_[tile.index - By];
            const Row& behind = counts_[tile.index - By * stride];
            const Row& one = counts_[tile.corners[By > 0 ? 2 : 0]];
            const Row& other = counts_[tile.corners[By > 0 ? 3 : 1]];
            const Row& own = counts_[tile.index];
            const auto straight = static_cast<Count>(Straight << tile.doubled);
            const auto diagonal = static_cast<Count>(Diagonal << tile.doubled);
            Row least;
            for (std::size_t lane = 0; lane < Lanes; ++lane) {
                least[lane] = lesser(static_cast<Count>(lesser(beside[lane], behind[lane]) + straight),
                                     lesser(static_cast<Count>(lesser(one[lane], other[lane]) + diagonal), own[lane]));
                changes[lane] = static_cast<Count>(changes[lane] | (least[lane] ^ own[lane]));
            }
            counts_[tile.index] = least;
        }
        return changes != Row{};
    }

    alignas(16) std::array<Row, std::size_t{stride} * stride> counts_;
    std::array<Tile, std::size_t{blockSide} * blockSide> open_;
    std::array<std::uint16_t, blockSide + 1> firstOfRow_;
    /// A bit for each row in which the next sweep forwards, and the next backwards, may gain something.
    std::array<std::uint16_t, 2> staleRows_{};
};

} // namespace reeve::nav
