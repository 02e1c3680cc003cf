#include "core/import/tiled_tileset.h"

#include "core/base/text.h"
#include "core/files/files.h"

#include <fmt/format.h>

#include <algorithm>

namespace reeve::tiled {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t mostPixels = 1 << 20;
constexpr std::int64_t lastTileId = 0x0FFFFFFF;

ForeignMap::Point anchorOf(const std::string& alignment) {
    if (alignment.empty() || alignment == "unspecified")
        return {0, 1};
    const auto fraction = [](bool start, bool end) { return start ? 0 : (end ? 1 : 0.5); };
    return {fraction(alignment.ends_with("left"), alignment.ends_with("right")),
            fraction(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

/// The terrain at each corner and edge of a tile, counted from 1.
std::vector<int> terrainsAround(const Value& wangId) {
    std::vector<int> terrains;
    for (const Value& item : wangId.items())
        terrains.push_back(item.integer());
    for (std::string_view rest = wangId.text(); !rest.empty(); rest = splitAt(rest, ',').second)
        terrains.push_back(
            static_cast<int>(std::clamp(parseNumber(splitAt(rest, ',').first).value_or(0), 0.0, 1000.0)));
    return terrains;
}

} // namespace

MappingKeys keysOf(const std::string& className, const Properties& properties) {
    MappingKeys keys;
    if (!className.empty())
        keys.push_back("class:" + className);
    for (const auto& [name, value] : properties) {
        const bool meantForUs = foldedName(name) == "reeve";
        keys.insert(meantForUs ? keys.begin() : keys.end(), fmt::format("property:{}={}", name, trimmed(value)));
    }
    return keys;
}

Tileset::Tileset(const Value& document, const fs::path& file, const Fields& fields)
    : name_(fields.text(document, "name")), anchor_(anchorOf(fields.text(document, "objectalignment"))) {
    const auto pixels = [&](std::string_view key) {
        return static_cast<int>(fields.whole(document, key, 0, mostPixels, 0));
    };
    const auto imageOf = [&](const Value& owner) {
        const std::string written = fields.text(owner, "image");
        return written.empty() ? fs::path() : linkedPath(file, written);
    };
    sheet_ = {imageOf(document), pixels("margin"), pixels("margin"), pixels("tilewidth"), pixels("tileheight")};
    spacing_ = pixels("spacing");
    columns_ = pixels("columns");
    if (columns_ == 0 && sheet_.width > 0)
        columns_ = (pixels("imagewidth") - sheet_.x + spacing_) / (sheet_.width + spacing_);
    for (const Value& tile : fields.list(document, "tiles"))
        details_[static_cast<std::uint32_t>(fields.whole(tile, "id", 0, lastTileId))] = {
            fields.className(tile), fields.properties(tile), {}, imageOf(tile)};
    for (const Value& set : fields.list(document, "wangsets"))
        readTerrains(set, fields);
}

void Tileset::readTerrains(const Value& set, const Fields& fields) {
    const Value::Array& colours = fields.list(set, "colors");
    for (const Value& tile : fields.list(set, "wangtiles")) {
        std::map<int, int> votes;
        for (const int terrain : terrainsAround(tile["wangid"]))
            if (terrain >= 1 && terrain <= std::ssize(colours))
                ++votes[terrain];
        if (votes.empty())
            continue;
        const int most = std::ranges::max_element(votes, {}, &std::pair<const int, int>::second)->first;
        details_[static_cast<std::uint32_t>(fields.whole(tile, "tileid", 0, lastTileId))].terrains.push_back(
            fields.text(colours[most - 1], "name"));
    }
}

ForeignMap::Tile Tileset::tile(std::uint32_t id) const {
    ForeignMap::Tile tile;
    const std::int64_t row = columns_ > 0 ? id / columns_ : mostPixels;
    const std::int64_t x = columns_ > 0 ? std::int64_t{id % columns_} * (sheet_.width + spacing_) : 0;
    const std::int64_t y = row * (sheet_.height + spacing_);
    if (columns_ > 0 && std::max(x, y) < mostPixels) {
        tile.picture = sheet_;
        tile.picture.x += static_cast<int>(x);
        tile.picture.y += static_cast<int>(y);
    }
    if (const auto found = details_.find(id); found != details_.end()) {
        const Details& details = found->second;
        tile.keys = keysOf(details.className, details.properties);
        for (const std::string& terrain : details.terrains)
            if (!terrain.empty())
                tile.keys.push_back("terrain:" + terrain);
        if (!details.image.empty())
            tile.picture = {details.image};
    }
    tile.keys.insert(tile.keys.begin(), fmt::format("tile:{}/{}", name_, id));
    tile.keys.push_back("tileset:" + name_);
    return tile;
}

} // namespace reeve::tiled
