#pragma once

#include "core/base/diagnostics.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace reeve {

/// The names by which a mapping can pick a thing out (`class:Tree`, `layer:Walls`), the most specific first.
using MappingKeys = std::vector<std::string>;

/// `own`, then what it inherits: the keys of `outer`, without the properties that `own` gives another value.
MappingKeys inheriting(MappingKeys own, const MappingKeys& outer);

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

    struct Point {
        double x = 0;
        double y = 0;
    };

    /// Something drawn freely, off the grid.
    struct Figure {
        /// A tile's picture has an outline, but stands on one tile.
        enum class Shape { Point, Line, Area, Tile };

        Shape shape = Shape::Point;
        std::vector<Point> outline;
    };

    struct Tile {
        MappingKeys keys;
        Picture picture;
        /// For a tile of a layer, from the top left of its cell: where its picture is, and its collision shapes. A
        /// picture with no outline fills the cell.
        Figure figure;
        std::vector<Figure> collision;
    };

    /// A rectangle of a layer. A cell is an index into `tiles`.
    struct Patch {
        int x = 0;
        int y = 0;
        int width = 0;
        std::vector<std::uint32_t> cells;
        /// How each cell's picture is flipped, as the top bits of its id in Tiled. Empty if none is.
        std::vector<std::uint8_t> flips;
    };

    struct Layer {
        std::string name;
        /// Its keys, then those of the groups around it.
        MappingKeys keys;
        std::vector<Patch> patches;
        std::int64_t filled = 0;
        std::int64_t flipped = 0;
        /// It counts all the same, but is not drawn.
        bool isHidden = false;
    };

    struct Object {
        int number = 0;
        std::string name;
        /// Its keys, then those that it inherits from its tile.
        MappingKeys keys;
        MappingKeys layerKeys;
        std::uint32_t tile = 0;
        Figure figure;
        /// Its tile's collision shapes, where they are on the map.
        std::vector<Figure> collision;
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
    /// For a tileset whose name an earlier one has: the name that it goes by here (`tiles#2`), and its own.
    std::map<std::string, std::string> renamedTilesets;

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
