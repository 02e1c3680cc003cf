#pragma once

#include "core/nav/bit_grid.h"

#include <array>
#include <cstdint>
#include <vector>

namespace reeve::nav {

/// Which open tiles can be walked between. As no corner may be cut, those are the ones joined by edges.
///
/// The map is cut into blocks of 8×8 tiles, and each block into its connected pieces, which carry labels. Opening a
/// tile unites labels. Closing one searches the pieces on both sides in turn, so it costs as much as the way round or
/// the smaller side. Nothing is done until `update`.
class Components {
public:
    using Label = std::uint32_t;
    static constexpr Label none = 0;

    void tileChanged(Pos at);
    void update(const OpenTiles& open) {
        if (pieces_.empty() || !changed_.empty())
            catchUp(open);
    }

    /// Equal for tiles that are connected, and `none` for a closed one. The tile must be on the map.
    Label label(Pos at) {
        const std::uint64_t tile = std::uint64_t{1} << ((at.y & 7) * 8 + (at.x & 7));
        for (Index piece = blockAt(at); piece != 0; piece = pieces_[piece].next)
            if ((pieces_[piece].tiles & tile) != 0)
                return root(pieces_[piece].label);
        return none;
    }

private:
    using Index = std::uint32_t;

    /// A block's first piece has the block's own index. Block 0 is in the margin, so 0 can end a list.
    struct Piece {
        std::uint64_t tiles = 0;
        Label label = none;
        Index next = 0;
    };
    struct PieceInBlock {
        Index block = 0;
        Index piece = 0;
    };

    Index blockAt(Pos at) const { return static_cast<Index>(at.y / 8 + 1) * stride_ + static_cast<Index>(at.x / 8); }
    Label root(Label label) {
        while (parents_[label] != label)
            label = parents_[label] = parents_[parents_[label]];
        return label;
    }

    void catchUp(const OpenTiles& open);
    void rebuild(const OpenTiles& open);
    std::uint64_t openIn(Index block, const OpenTiles& open) const;
    std::uint64_t knownIn(Index block) const;
    Label newLabel();
    Label unite(Label known, Label other);
    void rewrite(Index block, std::uint64_t tiles);
    void shrink(Index block, std::uint64_t tiles);
    bool joinedElseSplit(PieceInBlock a, PieceInBlock b);
    template <class Visit>
    void forEachTouching(Index block, std::uint64_t tiles, const Visit& visit) const;

    Index stride_ = 0;
    std::vector<Piece> pieces_;
    std::vector<Index> unused_;
    std::vector<Label> parents_;
    std::vector<Index> changed_;

    std::array<std::vector<PieceInBlock>, 2> sides_;
    std::vector<std::uint8_t> sideOf_;
    std::size_t searched_ = 0;
};

} // namespace reeve::nav
