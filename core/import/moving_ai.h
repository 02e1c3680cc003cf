#pragma once

#include "core/base/diagnostics.h"
#include "core/base/geometry.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace reeve {

/// A grid of the Moving AI pathfinding benchmarks.
struct MovingAiMap {
    int width = 0;
    int height = 0;
    /// The file's own characters, row after row.
    std::string cells;

    char at(Pos tile) const { return cells[static_cast<std::size_t>(tile.y) * width + tile.x]; }
    bool isWater(Pos tile) const { return at(tile) == 'W'; }
    /// On foot, by the benchmarks' rules: ground and swamp are, and trees, water and what is out of bounds are not.
    bool passable(Pos tile) const { return at(tile) == '.' || at(tile) == 'G' || at(tile) == 'S'; }
};

/// One line of a `.scen` file.
struct MovingAiQuery {
    Pos start;
    Pos goal;
    /// As the file gives it, which is rounded.
    double optimalLength = 0;
};

/// Whether a text begins with the header of a `.map` file.
bool looksLikeMovingAiMap(std::string_view text);

[[nodiscard]] Result<MovingAiMap> parseMovingAiMap(std::string_view text, const std::string& name);
[[nodiscard]] Result<MovingAiMap> readMovingAiMap(const std::filesystem::path& path);

/// Every start and goal lies on `map`, though perhaps on a blocked cell.
[[nodiscard]] Result<std::vector<MovingAiQuery>> parseMovingAiQueries(std::string_view text, const std::string& name,
                                                                      const MovingAiMap& map);
[[nodiscard]] Result<std::vector<MovingAiQuery>> readMovingAiQueries(const std::filesystem::path& path,
                                                                     const MovingAiMap& map);

} // namespace reeve
