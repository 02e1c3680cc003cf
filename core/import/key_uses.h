#pragma once

#include "core/import/foreign_map.h"

namespace reeve {

/// How much of a foreign map has one key.
struct KeyUse {
    std::string key;
    std::int64_t cells = 0;
    std::int64_t objects = 0;
    /// The first tile that has it, for a picture; 0 for none.
    std::uint32_t tile = 0;
};

/// Every key in use, broad kinds first, and within a kind in the order of their names and numbers.
std::vector<KeyUse> keysInUse(const ForeignMap& map);

/// How many cells of a layer each tile fills, for the tiles that it uses.
std::map<std::uint32_t, std::int64_t> tileCounts(const ForeignMap::Layer& layer);

} // namespace reeve
