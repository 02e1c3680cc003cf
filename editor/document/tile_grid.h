#pragma once

#include "core/base/geometry.h"

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace reeve::editor {

/// A map's glyphs. A copy costs nothing and a change copies one small block, so that every undo step can hold a grid.
class TileGrid {
public:
    static constexpr char floor = '.';

    TileGrid() = default;
    /// All floor.
    TileGrid(int width, int height);
    /// Short rows are filled up with floor.
    explicit TileGrid(const std::vector<std::string>& rows);

    int width() const { return width_; }
    int height() const { return height_; }
    Rect bounds() const { return Rect::sized({0, 0}, width_, height_); }
    bool contains(Pos tile) const { return bounds().contains(tile); }

    /// The tile must be on the map.
    char at(Pos tile) const { return (*(*(*bands_)[tile.y / side])[tile.x / side])[cellOf(tile)]; }
    /// Does nothing off the map.
    void set(Pos tile, char glyph);
    std::string row(int y) const;
    int count(char glyph) const;

    /// Whether one is an unchanged copy of the other.
    bool sameAs(const TileGrid& other) const { return bands_ == other.bands_; }

private:
    static constexpr int side = 64;
    using Block = std::array<char, std::size_t{side} * side>;
    using Band = std::vector<std::shared_ptr<Block>>;

    static int cellOf(Pos tile) { return tile.y % side * side + tile.x % side; }

    int width_ = 0;
    int height_ = 0;
    std::shared_ptr<std::vector<std::shared_ptr<Band>>> bands_;
};

} // namespace reeve::editor
