#include "editor/document/tile_grid.h"

#include "core/base/limits.h"

#include <algorithm>

namespace reeve::editor {
namespace {

template <class T>
T& unshared(std::shared_ptr<T>& part) {
    if (part.use_count() > 1)
        part = std::make_shared<T>(*part);
    return *part;
}

int widest(const std::vector<std::string>& rows) {
    std::size_t width = 0;
    for (const std::string& row : rows)
        width = std::max(width, row.size());
    return static_cast<int>(width);
}

} // namespace

TileGrid::TileGrid(int width, int height)
    : width_(std::clamp(width, 0, limits::mapSide)), height_(std::clamp(height, 0, limits::mapSide)) {
    const auto blank = std::make_shared<Block>();
    blank->fill(floor);
    bands_ = std::make_shared<std::vector<std::shared_ptr<Band>>>(
        (height_ + side - 1) / side, std::make_shared<Band>((width_ + side - 1) / side, blank));
}

TileGrid::TileGrid(const std::vector<std::string>& rows) : TileGrid(widest(rows), static_cast<int>(rows.size())) {
    for (int y = 0; y < height_; ++y) {
        const int length = std::min(width_, static_cast<int>(rows[y].size()));
        for (int x = 0; x < length; x += side) {
            Block& block = unshared(unshared((*bands_)[y / side])[x / side]);
            rows[y].copy(&block[cellOf({x, y})], std::min(side, length - x), x);
        }
    }
}

void TileGrid::set(Pos tile, char glyph) {
    if (contains(tile) && at(tile) != glyph)
        unshared(unshared(unshared(bands_)[tile.y / side])[tile.x / side])[cellOf(tile)] = glyph;
}

std::string TileGrid::row(int y) const {
    std::string glyphs;
    glyphs.reserve(width_);
    for (int x = 0; x < width_; x += side)
        glyphs.append(&(*(*(*bands_)[y / side])[x / side])[cellOf({x, y})], std::min(side, width_ - x));
    return glyphs;
}

int TileGrid::count(char glyph) const {
    std::ptrdiff_t found = 0;
    for (int y = 0; glyph != 0 && y < height_; ++y)
        found += std::ranges::count(row(y), glyph);
    return static_cast<int>(found);
}

} // namespace reeve::editor
