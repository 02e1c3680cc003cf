#include "core/import/key_uses.h"

#include "core/import/mapping.h"
#include "core/import/shapes.h"

#include <algorithm>
#include <array>
#include <set>

namespace reeve {
namespace {

/// Orders `tile:a/9` before `tile:a/10`.
auto sortKey(const KeyUse& use) {
    constexpr std::array<std::string_view, 11> kinds{"cell",  "layer",    "class",   "terrain", "property", "name",
                                                     "shape", "overhang", "tileset", "tile",    "empty"};
    const std::size_t digits = use.key.find_last_not_of("0123456789") + 1;
    return std::tuple(std::ranges::find(kinds, splitKey(use.key).first) - kinds.begin(),
                      std::string_view(use.key).substr(0, digits), use.key.size(), std::string_view(use.key));
}

} // namespace

std::map<std::uint32_t, std::int64_t> tileCounts(const ForeignMap::Layer& layer) {
    std::map<std::uint32_t, std::int64_t> counts;
    auto last = counts.end();
    ForeignMap::forEachCell(layer, [&](int, int, std::uint32_t tile) {
        if (last == counts.end() || last->first != tile)
            last = counts.try_emplace(tile).first;
        ++last->second;
    });
    return counts;
}

std::vector<KeyUse> keysInUse(const ForeignMap& map) {
    std::map<std::string, KeyUse> uses;
    const auto count = [&](const MappingKeys& keys, std::uint32_t tile, std::int64_t cells, std::int64_t objects) {
        for (const std::string& key : std::set(keys.begin(), keys.end())) {
            KeyUse& use = uses[key];
            use = {key, use.cells + cells, use.objects + objects, use.tile != 0 ? use.tile : tile};
        }
    };
    std::vector<bool> drawn(static_cast<std::size_t>(map.width) * map.height);
    for (const ForeignMap::Layer& layer : map.layers) {
        count(layer.keys, 0, layer.filled, 0);
        for (const auto& [tile, cells] : tileCounts(layer)) {
            count(map.tiles[tile].keys, tile, cells, 0);
            if (!map.tiles[tile].collision.empty())
                count({"shape"}, tile, cells, 0);
            if (boundingArea(map.tiles[tile].figure) > 1)
                count({"overhang"}, tile, cells, 0);
        }
        ForeignMap::forEachCell(layer, [&](int x, int y, std::uint32_t) {
            if (x >= map.left && y >= map.top && x - map.left < map.width && y - map.top < map.height)
                drawn[static_cast<std::size_t>(y - map.top) * map.width + (x - map.left)] = true;
        });
    }
    for (const ForeignMap::Object& object : map.objects) {
        count(object.layerKeys, 0, 0, 1);
        count(object.keys, object.tile, 0, 1);
        if (!object.collision.empty())
            count({"shape"}, object.tile, 0, 1);
    }
    if (const std::int64_t empty = std::count(drawn.begin(), drawn.end(), false); empty > 0)
        count({"empty"}, 0, empty, 0);
    std::vector<KeyUse> sorted;
    sorted.reserve(uses.size());
    for (auto& [key, use] : uses)
        sorted.push_back(std::move(use));
    std::ranges::sort(sorted, {}, sortKey);
    return sorted;
}

} // namespace reeve
