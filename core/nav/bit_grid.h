#pragma once

#include "core/base/geometry.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace reeve::nav {

static_assert(std::endian::native == std::endian::little, "BitGrid reads several bytes as one word");

/// One bit a tile, inside a margin of zeros so that a scan needs no bounds check.
class BitGrid {
public:
    /// How many tiles past the first are sure to be in the word from `after` or `before`.
    static constexpr int span = 56;

    BitGrid() = default;
    BitGrid(int width, int height, bool filled)
        : stride_(margin + (width + 7) / 8), bytes_(static_cast<std::size_t>((height + 2) * stride_ + 2 * margin)) {
        for (int y = 0; filled && y < height; ++y) {
            std::memset(&bytes_[offset(0, y)], 0xff, static_cast<std::size_t>(width / 8));
            bytes_[offset(width, y)] = static_cast<std::uint8_t>((1U << (width % 8)) - 1);
        }
    }

    bool allocated() const { return !bytes_.empty(); }
    bool test(int x, int y) const { return ((bytes_[offset(x, y)] >> (x & 7)) & 1) != 0; }
    void flip(int x, int y) { bytes_[offset(x, y)] ^= static_cast<std::uint8_t>(1U << (x & 7)); }

    /// For inner loops: a local copy stays in registers.
    struct View {
        bool test(int x, int y) const { return ((origin[y * stride + (x >> 3)] >> (x & 7)) & 1) != 0; }
        /// Tile x in the lowest bit, and those to its right above it.
        std::uint64_t after(int x, int y) const { return word(y * stride + (x >> 3)) >> (x & 7); }
        /// Tile x in the highest bit, and those to its left below it.
        std::uint64_t before(int x, int y) const { return word(y * stride + (x >> 3) - 7) << (7 - (x & 7)); }

        /// The nine tiles around one, in reading order from the lowest bit, and from bit 16 those of another grid of
        /// the same size.
        unsigned aroundWith(View other, int x, int y) const {
            const std::ptrdiff_t at = y * stride + ((x - 1) >> 3);
            const auto row = [&](std::ptrdiff_t byte) {
                std::uint16_t ours = 0;
                std::uint16_t theirs = 0;
                std::memcpy(&ours, origin + byte, sizeof ours);
                std::memcpy(&theirs, other.origin + byte, sizeof theirs);
                return (ours | unsigned{theirs} << 16) >> ((x - 1) & 7) & 0x7'0007;
            };
            return row(at - stride) | row(at) << 3 | row(at + stride) << 6;
        }

        std::uint64_t word(std::ptrdiff_t byte) const {
            std::uint64_t bits = 0;
            std::memcpy(&bits, origin + byte, sizeof bits);
            return bits;
        }

        const std::uint8_t* origin = nullptr;
        std::ptrdiff_t stride = 0;
    };
    View view() const { return {bytes_.data() + offset(0, 0), stride_}; }

private:
    static constexpr std::ptrdiff_t margin = 8;

    std::size_t offset(int x, int y) const { return static_cast<std::size_t>((y + 1) * stride_ + margin + (x >> 3)); }

    std::ptrdiff_t stride_ = 0;
    std::vector<std::uint8_t> bytes_;
};

/// The tiles that a walk may use, also transposed so that a column is scanned as fast as a row.
struct OpenTiles {
    OpenTiles(int columnCount, int rowCount)
        : width(columnCount), height(rowCount), count(width * height), rows(width, height, true),
          columns(height, width, true) {}

    Rect bounds() const { return Rect::sized({0, 0}, width, height); }
    /// Also for a tile off the map.
    bool contains(Pos at) const { return bounds().contains(at) && rows.test(at.x, at.y); }
    bool canStep(int x, int y, int dx, int dy) const {
        return rows.test(x + dx, y + dy) && rows.test(x + dx, y) && rows.test(x, y + dy);
    }

    void flip(Pos at) {
        count += rows.test(at.x, at.y) ? -1 : 1;
        rows.flip(at.x, at.y);
        columns.flip(at.y, at.x);
    }

    int width;
    int height;
    int count;
    BitGrid rows;
    BitGrid columns;
};

} // namespace reeve::nav
