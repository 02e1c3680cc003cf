#include "core/edit/map_generator.h"

#include "core/base/geometry.h"
#include "core/base/limits.h"
#include "core/scenario/terrain.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace reeve {
namespace {

constexpr char floorGlyph = glyphOf(Terrain::Floor);
/// Floor that no later layer may cover.
constexpr char reserved = '\0';
constexpr int levels = 4096;

/// SplitMix64's finaliser. The standard library's distributions differ between systems.
std::uint64_t scrambled(std::uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

int levelAt(std::uint64_t seed, int x, int y) {
    return static_cast<int>(scrambled(seed ^ (static_cast<std::uint64_t>(y) << 32 | static_cast<unsigned>(x))) %
                            levels);
}

/// Adds one row of smooth noise, with features about `cell` tiles across.
void addNoise(std::vector<int>& row, std::uint64_t seed, int y, int cell, int weight) {
    const auto eased = [&](int step) {
        const std::int64_t part = step * 256 / cell;
        return static_cast<int>(part * part * (768 - 2 * part) >> 16);
    };
    const int down = eased(y % cell);
    const auto post = [&](int column) {
        return (levelAt(seed, column, y / cell) * (256 - down) + levelAt(seed, column, y / cell + 1) * down) >> 8;
    };
    int right = post(0);
    for (int x = 0, column = 1; x < std::ssize(row); ++column) {
        const int left = std::exchange(right, post(column));
        for (int step = 0; step < cell && x < std::ssize(row); ++step, ++x)
            row[x] += weight * ((left * (256 - eased(step)) + right * eased(step)) >> 8);
    }
}

class Generator {
public:
    explicit Generator(const MapRecipe& recipe)
        : width_(std::clamp(recipe.width, 1, limits::mapSide)), height_(std::clamp(recipe.height, 1, limits::mapSide)),
          seed_(scrambled(recipe.seed)), rows_(height_, std::string(width_, floorGlyph)) {}

    void clearMiddle() {
        const Rect middle = Rect::at({width_ / 2, height_ / 2});
        const int radius = std::min(5, std::min(width_, height_) / 6);
        middle.grown(radius).clipped(bounds()).forEach([&](Pos tile) {
            if (withinRadius(middle, Rect::at(tile), radius))
                at(tile) = reserved;
        });
    }

    /// Covers the free tiles where the noise is highest, so that the share comes out as asked.
    void cover(const MapRecipe::Patches& patches) {
        const auto wanted = std::llround(std::clamp(patches.share, 0.0, 100.0) * width_ * height_ / 100);
        if (wanted == 0)
            return;
        // By glyph, so that changing one layer leaves the shapes of the others.
        const std::uint64_t seed = scrambled(seed_ + static_cast<unsigned char>(patches.glyph));
        const int cell = std::clamp(patches.size, 2, limits::mapSide);
        std::vector<std::int16_t> heights(static_cast<std::size_t>(width_) * height_, -1);
        std::array<int, levels> counts{};
        for (int y = 0; y < height_; ++y) {
            std::vector<int> row(width_);
            addNoise(row, seed, y, cell, 3);
            addNoise(row, scrambled(seed), y, std::max(2, cell * 2 / 5), 1);
            for (int x = 0; x < width_; ++x) {
                if (rows_[y][x] != floorGlyph || levelAt(~seed, x, y) * 100 >= patches.density * levels)
                    continue;
                heights[y * width_ + x] = static_cast<std::int16_t>(row[x] / 4);
                ++counts[row[x] / 4];
            }
        }
        int lowest = levels;
        for (std::int64_t covered = 0; covered < wanted && lowest > 0;)
            covered += counts[--lowest];
        bounds().forEach([&](Pos tile) {
            if (heights[tile.y * width_ + tile.x] >= lowest)
                at(tile) = patches.glyph;
        });
    }

    void buildHouse() {
        constexpr int attempts = 30;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            const int rooms = between(1, 3);
            const int roomWidth = between(4, 6);
            const int width = rooms * roomWidth + 1;
            const int height = between(5, 8);
            if (width + 2 > width_ || height + 2 > height_)
                continue;
            const int x = between(1, width_ - width - 1);
            const Rect house = Rect::sized({x, between(1, height_ - height - 1)}, width, height);
            bool free = true;
            house.grown(1).forEach([&](Pos tile) { free = free && at(tile) == floorGlyph; });
            if (free)
                return raise(house, roomWidth);
        }
    }

    std::vector<std::string> rows() && {
        for (std::string& row : rows_)
            std::ranges::replace(row, reserved, floorGlyph);
        return std::move(rows_);
    }

private:
    Rect bounds() const { return Rect::sized({0, 0}, width_, height_); }
    char& at(Pos tile) { return rows_[tile.y][tile.x]; }
    int between(int low, int high) { return low + static_cast<int>(scrambled(seed_ ^ ++draws_) % (high - low + 1)); }

    void raise(Rect house, int roomWidth) {
        house.grown(1).forEach([&](Pos tile) { at(tile) = reserved; });
        house.forEach([&](Pos tile) {
            if (tile.y == house.min.y || tile.y == house.max.y || (tile.x - house.min.x) % roomWidth == 0)
                at(tile) = glyphOf(Terrain::Wall);
        });
        for (int x = house.min.x + roomWidth; x < house.max.x; x += roomWidth)
            at({x, between(house.min.y + 1, house.max.y - 1)}) = glyphOf(Terrain::Door);
        // The front door faces the middle of the map.
        at({house.min.x + between(1, roomWidth - 1), house.min.y > height_ / 2 ? house.min.y : house.max.y}) =
            glyphOf(Terrain::Door);
    }

    int width_;
    int height_;
    std::uint64_t seed_;
    std::uint64_t draws_ = 0;
    std::vector<std::string> rows_;
};

} // namespace

std::vector<std::string> generateMap(const MapRecipe& recipe) {
    Generator generator(recipe);
    generator.clearMiddle();
    generator.cover(
        {glyphOf(Terrain::Water), recipe.lakes, std::clamp(std::min(recipe.width, recipe.height) / 3, 6, 40), 100});
    for (int house = 0; house < recipe.houses; ++house)
        generator.buildHouse();
    for (const MapRecipe::Patches& patches : recipe.resources)
        generator.cover(patches);
    generator.cover({glyphOf(Terrain::Rough), recipe.rough, 9, 90});
    return std::move(generator).rows();
}

} // namespace reeve
