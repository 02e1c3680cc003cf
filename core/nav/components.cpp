#include "core/nav/components.h"

#include "core/base/small_vector.h"

namespace reeve::nav {
namespace {

constexpr std::uint64_t leftColumn = 0x0101'0101'0101'0101;
constexpr std::uint64_t rightColumn = leftColumn << 7;

/// The tiles of a block that are connected to its first.
std::uint64_t firstPiece(std::uint64_t tiles) {
    if (~tiles == 0)
        return tiles;
    std::uint64_t piece = tiles & (~tiles + 1);
    for (std::uint64_t before = 0; piece != before;) {
        before = piece;
        piece = (piece | (piece << 1 & ~leftColumn) | (piece >> 1 & ~rightColumn)) & tiles;
        piece = (piece | piece << 8 | piece >> 8) & tiles;
    }
    return piece;
}

} // namespace

template <class Visit>
void Components::forEachTouching(Index block, std::uint64_t tiles, const Visit& visit) const {
    const auto across = [&](Index neighbour, std::uint64_t edge) {
        for (Index piece = edge == 0 ? 0 : neighbour; piece != 0; piece = pieces_[piece].next)
            if ((pieces_[piece].tiles & edge) != 0)
                visit(PieceInBlock{neighbour, piece});
    };
    across(block - stride_, tiles << 56);
    across(block - 1, (tiles & leftColumn) << 7);
    across(block + 1, (tiles & rightColumn) >> 7);
    across(block + stride_, tiles >> 56);
}

void Components::tileChanged(Pos at) {
    if (pieces_.empty())
        return;
    const Index block = blockAt(at);
    if (changed_.empty() || changed_.back() != block)
        changed_.push_back(block);
    if (changed_.size() > pieces_.size())
        pieces_.clear();
}

void Components::catchUp(const OpenTiles& open) {
    // Starting afresh bounds both the labels left behind by splits and the time that many changes can take.
    bool afresh = pieces_.empty() || parents_.size() > 4 * pieces_.size();
    searched_ = 0;
    // Tiles are opened before any are closed, so that no region is split only to be joined again.
    for (std::size_t i = 0; !afresh && i < changed_.size(); ++i) {
        const std::uint64_t known = knownIn(changed_[i]);
        if (const std::uint64_t either = known | openIn(changed_[i], open); either != known)
            rewrite(changed_[i], either);
    }
    for (std::size_t i = 0; !afresh && i < changed_.size(); ++i) {
        if (const std::uint64_t tiles = openIn(changed_[i], open); tiles != knownIn(changed_[i]))
            shrink(changed_[i], tiles);
        afresh = searched_ > 4 * pieces_.size();
    }
    if (afresh)
        rebuild(open);
    changed_.clear();
}

void Components::rebuild(const OpenTiles& open) {
    stride_ = static_cast<Index>((open.width + 7) / 8 + 1);
    pieces_.assign(static_cast<std::size_t>((open.height + 7) / 8 + 2) * stride_, {});
    unused_.clear();
    parents_.assign(1, none);
    for (int y = 0; y < open.height; y += 8)
        for (int x = 0; x < open.width; x += 8)
            rewrite(blockAt({x, y}), openIn(blockAt({x, y}), open));
}

std::uint64_t Components::openIn(Index block, const OpenTiles& open) const {
    const int x = static_cast<int>(block % stride_) * 8;
    const int y = static_cast<int>(block / stride_ - 1) * 8;
    std::uint64_t tiles = 0;
    for (int row = 0; row < std::min(8, open.height - y); ++row)
        tiles |= (open.rows.view().after(x, y + row) & 0xff) << (8 * row);
    return tiles;
}

std::uint64_t Components::knownIn(Index block) const {
    std::uint64_t tiles = 0;
    for (Index piece = block; piece != 0; piece = pieces_[piece].next)
        tiles |= pieces_[piece].tiles;
    return tiles;
}

Components::Label Components::newLabel() {
    parents_.push_back(static_cast<Label>(parents_.size()));
    return parents_.back();
}

Components::Label Components::unite(Label known, Label other) {
    other = root(other);
    if (known == none)
        return other;
    return parents_[std::max(known, other)] = std::min(known, other);
}

/// Cuts a block into pieces anew. Each takes the labels of all that it overlaps or touches.
void Components::rewrite(Index block, std::uint64_t tiles) {
    SmallVector<Piece, 32> old;
    for (Index piece = block; piece != 0; piece = pieces_[piece].next) {
        old.push_back(pieces_[piece]);
        if (piece != block)
            unused_.push_back(piece);
    }
    pieces_[block] = {};
    while (tiles != 0) {
        Piece piece{.tiles = firstPiece(tiles)};
        tiles &= ~piece.tiles;
        for (const Piece& before : old)
            if ((before.tiles & piece.tiles) != 0)
                piece.label = unite(piece.label, before.label);
        forEachTouching(block, piece.tiles,
                        [&](PieceInBlock other) { piece.label = unite(piece.label, pieces_[other.piece].label); });
        if (piece.label == none)
            piece.label = newLabel();
        if (pieces_[block].tiles == 0) {
            pieces_[block] = piece;
            continue;
        }
        if (unused_.empty()) {
            unused_.push_back(static_cast<Index>(pieces_.size()));
            pieces_.emplace_back();
        }
        piece.next = pieces_[block].next;
        pieces_[block].next = unused_.back();
        pieces_[unused_.back()] = piece;
        unused_.pop_back();
    }
}

void Components::shrink(Index block, std::uint64_t tiles) {
    std::uint64_t damaged = 0;
    for (Index piece = block; piece != 0; piece = pieces_[piece].next)
        if ((pieces_[piece].tiles & ~tiles) != 0)
            damaged |= pieces_[piece].tiles;
    rewrite(block, tiles);

    // Any part that was cut off includes a remnant of a changed piece, or a piece that touched a closed tile.
    SmallVector<PieceInBlock, 8> apart;
    const auto check = [&](PieceInBlock piece) {
        const Label label = root(pieces_[piece.piece].label);
        const auto same = std::find_if(apart.begin(), apart.end(),
                                       [&](PieceInBlock other) { return root(pieces_[other.piece].label) == label; });
        if (same == apart.end() || !joinedElseSplit(*same, piece))
            apart.push_back(piece);
    };
    for (Index piece = block; piece != 0; piece = pieces_[piece].next)
        if ((pieces_[piece].tiles & damaged) != 0)
            check({block, piece});
    forEachTouching(block, damaged & ~tiles, check);
}

/// Spreads from both pieces in turn until they meet, or one side is complete and gets a label of its own.
bool Components::joinedElseSplit(PieceInBlock a, PieceInBlock b) {
    if (a.piece == b.piece)
        return true;
    sideOf_.resize(pieces_.size());
    sides_[0].assign(1, a);
    sides_[1].assign(1, b);
    sideOf_[a.piece] = 1;
    sideOf_[b.piece] = 2;
    bool met = false;
    for (std::size_t turn = 0; !met; ++turn) {
        std::vector<PieceInBlock>& side = sides_[turn % 2];
        if (turn / 2 == side.size()) {
            const Label label = newLabel();
            for (const PieceInBlock member : side)
                pieces_[member.piece].label = label;
            break;
        }
        const PieceInBlock from = side[turn / 2];
        const auto mark = static_cast<std::uint8_t>(turn % 2 + 1);
        forEachTouching(from.block, pieces_[from.piece].tiles, [&](PieceInBlock next) {
            if (sideOf_[next.piece] == 0) {
                sideOf_[next.piece] = mark;
                side.push_back(next);
            }
            met = met || sideOf_[next.piece] != mark;
        });
    }
    for (const std::vector<PieceInBlock>& side : sides_) {
        searched_ += side.size();
        for (const PieceInBlock member : side)
            sideOf_[member.piece] = 0;
    }
    return met;
}

} // namespace reeve::nav
