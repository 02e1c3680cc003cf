#include "core/import/foreign_map.h"

#include "core/base/text.h"
#include "core/files/files.h"
#include "core/import/moving_ai.h"
#include "core/import/tiled_map.h"

#include <array>
#include <set>

namespace reeve {
namespace fs = std::filesystem;
namespace {

ForeignMap fromMovingAi(const MovingAiMap& grid) {
    ForeignMap map{.width = grid.width, .height = grid.height};
    ForeignMap::Patch patch{.width = grid.width};
    patch.cells.reserve(grid.cells.size());
    std::array<std::uint32_t, 256> tileOf{};
    for (const char cell : grid.cells) {
        std::uint32_t& tile = tileOf[static_cast<unsigned char>(cell)];
        if (tile == 0) {
            tile = static_cast<std::uint32_t>(map.tiles.size());
            map.tiles.push_back({{std::string("cell:") + cell}});
        }
        patch.cells.push_back(tile);
    }
    map.layers.push_back({.filled = std::ssize(grid.cells)});
    map.layers.back().patches.push_back(std::move(patch));
    return map;
}

/// A map must not make us wait on a pipe or a device.
Result<std::string> readOrdinaryFile(const fs::path& path) {
    std::error_code unknown;
    if (fs::is_other(path, unknown))
        return errorIn(pathText(path), "this is not an ordinary file");
    return readText(path);
}

} // namespace

MappingKeys inheriting(MappingKeys own, const MappingKeys& outer) {
    std::set<std::string> overridden;
    for (const std::string& key : own)
        if (key.starts_with("property:"))
            overridden.emplace(splitAt(key, '=').first);
    for (const std::string& key : outer)
        if (!overridden.contains(std::string(splitAt(key, '=').first)))
            own.push_back(key);
    return own;
}

Result<ForeignMap> parseForeignMap(std::string text, const fs::path& path, const TextReader& readLinked) {
    const std::string_view content = trimmed(text);
    if (content.empty())
        return errorIn(pathText(path), "the file is empty");
    if (content.front() == '<' || content.front() == '{' || content.front() == '/')
        return tiled::parseMap(std::move(text), path, readLinked);
    if (looksLikeMovingAiMap(text))
        return parseMovingAiMap(text, pathText(path)).map(fromMovingAi);
    return errorIn(pathText(path), "this is neither a Tiled map (.tmx, .tmj) nor a Moving AI map (.map)");
}

Result<ForeignMap> readForeignMap(const fs::path& path) {
    return readText(path).and_then(
        [&](std::string text) { return parseForeignMap(std::move(text), path, readOrdinaryFile); });
}

} // namespace reeve
