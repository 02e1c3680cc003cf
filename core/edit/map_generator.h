#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace reeve {

/// What a generated map holds. Shares are of the whole map, in percent.
struct MapRecipe {
    /// Clumps of one resource: wide, loose ones make forests, and small, tight ones ore.
    struct Patches {
        char glyph = '.';
        double share = 0;
        /// About how many tiles across a clump is.
        int size = 12;
        /// How much of a clump is filled, in percent.
        int density = 70;
    };

    int width = 64;
    int height = 48;
    std::uint64_t seed = 1;
    double lakes = 6;
    double rough = 8;
    /// Walled houses of one to three rooms, each with a way out. A crowded map gets fewer.
    int houses = 2;
    std::vector<Patches> resources;
};

/// Rows of glyphs, with a clearing in the middle to settle in. The same recipe always gives the same map.
std::vector<std::string> generateMap(const MapRecipe& recipe);

} // namespace reeve
