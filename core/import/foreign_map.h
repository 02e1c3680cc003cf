#pragma once

#include "core/base/diagnostics.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace reeve {

/// The names by which a mapping can pick a thing out (`class:Tree`, `layer:Walls`), the most specific first.
using MappingKeys = std::vector<std::string>;

/// A map from another program, before any of its tiles has a meaning here. Places are counted in tiles.
struct ForeignMap {
    /// Where the artist's picture of a tile is. With no size, it is the whole file.
    struct Picture {
        std::filesystem::path file;
        int x = 0;
        int y = 0;
        int width = 0;
        int height = 0;
    };

    struct Tile {
        MappingKeys keys;
        Picture picture;
    };

    /// A rectangle of a layer. A cell is an index into `tiles`.
    struct Patch {
        int x = 0;
        int y = 0;
        int width = 0;
        std::vector<std::uint32_t> cells;
    };

    struct Layer {
        std::string name;
        /// Its keys, then those of the groups around it.
        MappingKeys keys;
        std::vector<Patch> patches;
        std::int64_t filled = 0;
        std::int64_t flipped = 0;
    };

    struct Point {
        double x = 0;
        double y = 0;
    };

    struct Object {
        /// A tile object has an outline, but stands on one tile.
        enum class Shape { Point, Line, Area, Tile };

        int number = 0;
        std::string name;
        /// Its keys, then those of its tile.
        MappingKeys keys;
        MappingKeys layerKeys;
        std::uint32_t tile = 0;
        Shape shape = Shape::Point;
        std::vector<Point> outline;
    };

    /// The file's own coordinates of the top left tile. Only an infinite map has others than 0.
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
    /// The tiles in use. The first stands for an empty cell.
    std::vector<Tile> tiles{1};
    /// The tile layers, from the bottom up.
    std::vector<Layer> layers;
    std::vector<Object> objects;
    /// What no mapping could bring in, such as `image layer "sky"`.
    std::vector<std::string> unusable;

    /// Calls `visit(x, y, tile)` for each cell that is not empty, in the file's own coordinates.
    template <class Visit>
    static void forEachCell(const Layer& layer, const Visit& visit) {
        for (const Patch& patch : layer.patches)
            for (std::size_t at = 0; at < patch.cells.size(); ++at)
                if (patch.cells[at] != 0)
                    visit(patch.x + static_cast<int>(at % patch.width), patch.y + static_cast<int>(at / patch.width),
                          patch.cells[at]);
    }
};

/// Gives the text of a file that a map refers to.
using TextReader = std::function<Result<std::string>(const std::filesystem::path&)>;

/// Tiled's XML or JSON, or a Moving AI grid: the content decides, not the file's name.
[[nodiscard]] Result<ForeignMap> parseForeignMap(std::string text, const std::filesystem::path& path,
                                                 const TextReader& readLinked);
[[nodiscard]] Result<ForeignMap> readForeignMap(const std::filesystem::path& path);

} // namespace reeve
