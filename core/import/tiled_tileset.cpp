#include "core/import/tiled_tileset.h"

#include "core/base/function_ref.h"
#include "core/base/text.h"
#include "core/files/files.h"
#include "core/import/mapping.h"
#include "core/import/tiled_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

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

int pixelsIn(const Value& owner, std::string_view key, const Fields& fields, int fallback = 0) {
    return static_cast<int>(fields.whole(owner, key, 0, mostPixels, fallback));
}

fs::path imageIn(const Value& owner, const fs::path& file, const Fields& fields) {
    const std::string written = fields.text(owner, "image");
    return written.empty() ? fs::path() : linkedPath(file, written);
}

/// The numbers of the terrains around a tile, with -1 for a gap. XML has them with commas between, or up to Tiled 1.4
/// as eight hexadecimal digits, the last first.
std::vector<int> terrainsAround(const Value& written) {
    std::vector<int> terrains;
    for (const Value& item : written.items())
        terrains.push_back(item.integer());
    const std::string& text = written.text();
    if (std::uint32_t digits = 0; text.starts_with("0x")) {
        std::from_chars(text.data() + 2, text.data() + text.size(), digits, 16);
        for (; digits != 0; digits >>= 4U)
            terrains.push_back(static_cast<int>(digits & 0xFU));
        return terrains;
    }
    for (std::string_view rest = text; !rest.empty(); rest = splitAt(rest, ',').second)
        terrains.push_back(toNumber<int>(trimmed(splitAt(rest, ',').first)).value_or(-1));
    return terrains;
}

/// The terrain that most of a tile has. `tableAt` gives the terrains for a place around it, which count from `first`.
std::string mainTerrain(const Value& written, int first, FunctionRef<const Value::Array&(std::size_t)> tableAt) {
    const std::vector<int> around = terrainsAround(written);
    std::map<std::pair<int, std::string>, int> votes;
    for (std::size_t at = 0; at < around.size(); ++at)
        if (const Value::Array& table = tableAt(at); around[at] >= first && around[at] - first < std::ssize(table))
            ++votes[{around[at], std::string(trimmed(table[around[at] - first]["name"].text()))}];
    const auto most = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    return most == votes.end() ? std::string() : most->first.second;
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

Tileset::Tileset(const Value& document, const fs::path& file, std::string name, const Fields& fields)
    : name_(std::move(name)),
      anchor_(anchorOf(fields.text(document, "objectalignment"))), offset_{fields.number(document["tileoffset"], "x"),
                                                                           fields.number(document["tileoffset"], "y")},
      fitsGrid_(fields.text(document, "tilerendersize") == "grid"),
      keepsAspect_(fields.text(document, "fillmode") == "preserve-aspect-fit") {
    const auto pixels = [&](std::string_view key) { return pixelsIn(document, key, fields); };
    sheet_ = {imageIn(document, file, fields), pixels("margin"), pixels("margin"), pixels("tilewidth"),
              pixels("tileheight")};
    spacing_ = pixels("spacing");
    columns_ = pixels("columns");
    if (columns_ == 0 && sheet_.width > 0)
        columns_ = (pixels("imagewidth") - sheet_.x + spacing_) / (sheet_.width + spacing_);

    // Before Tiled 1.2, JSON had two tables by id in place of the list.
    const auto detailsOf = [&](const Member& entry) -> Details& {
        Value id = entry.key;
        id.begin = entry.begin;
        return details_[static_cast<std::uint32_t>(fields.whole(Value::object({{"id", id}}), "id", 0, lastTileId))];
    };
    for (const Member& entry : document["tiles"].members())
        readTile(entry.value, detailsOf(entry), document, file, fields);
    for (const Member& entry : document["tileproperties"].members())
        detailsOf(entry).properties = fields.properties(Value::object({{"properties", entry.value}}));
    if (!document["tiles"].isObject())
        for (const Value& tile : fields.list(document, "tiles"))
            readTile(tile, details_[static_cast<std::uint32_t>(fields.whole(tile, "id", 0, lastTileId))], document,
                     file, fields);
    for (const Value& set : fields.list(document, "wangsets"))
        readWangSet(set, fields);
}

void Tileset::readTile(const Value& tile, Details& details, const Value& document, const fs::path& file,
                       const Fields& fields) {
    details.className = fields.className(tile);
    details.properties = fields.properties(tile);
    details.picture = {imageIn(tile, file, fields), pixelsIn(tile, "x", fields), pixelsIn(tile, "y", fields),
                       pixelsIn(tile, "width", fields, pixelsIn(tile, "imagewidth", fields)),
                       pixelsIn(tile, "height", fields, pixelsIn(tile, "imageheight", fields))};
    // Before Tiled 1.5, a tile named the terrains of its corners itself.
    details.terrains = {mainTerrain(tile["terrain"], 0,
                                    [&](std::size_t) -> const Value::Array& { return document["terrains"].items(); })};
    for (const Value& object : fields.list(tile["objectgroup"], "objects")) {
        ForeignMap::Figure figure = figureOf(object, fields);
        placeFigure(figure, object, fields);
        if (figure.shape != ForeignMap::Figure::Shape::Point &&
            !saysPassable(keysOf(fields.className(object), fields.properties(object))))
            details.collision.push_back(std::move(figure));
    }
}

void Tileset::readWangSet(const Value& set, const Fields& fields) {
    // Edges and corners take turns around a tile. Before Tiled 1.5 each had terrains of their own.
    const auto tableAt = [&](std::size_t place) -> const Value::Array& {
        return set[set.has("colors") ? "colors" : place % 2 == 0 ? "edgecolors" : "cornercolors"].items();
    };
    for (const Value& tile : fields.list(set, "wangtiles"))
        details_[static_cast<std::uint32_t>(fields.whole(tile, "tileid", 0, lastTileId))].terrains.push_back(
            mainTerrain(tile["wangid"], 1, tableAt));
}

ForeignMap::Point Tileset::sizeOf(std::uint32_t id) const {
    const auto found = details_.find(id);
    const ForeignMap::Picture& picture =
        found != details_.end() && found->second.picture.width > 0 ? found->second.picture : sheet_;
    return {static_cast<double>(picture.width), static_cast<double>(picture.height)};
}

ForeignMap::Point Tileset::sizeInLayer(std::uint32_t id, Point grid) const {
    const Point own = sizeOf(id);
    return fitsGrid_ || own.x == 0 || own.y == 0 ? grid : own;
}

std::vector<ForeignMap::Figure> Tileset::draw(std::uint32_t id, std::uint32_t flips, Point size) const {
    const Point own = sizeOf(id).x > 0 && sizeOf(id).y > 0 ? sizeOf(id) : size;
    Point scale{own.x != 0 ? size.x / own.x : 1, own.y != 0 ? size.y / own.y : 1};
    if (keepsAspect_)
        scale.x = scale.y = std::min(scale.x, scale.y);
    // A diagonal flip swaps the sides of the box, and keeps its bottom left corner.
    const bool swapped = (flips & flip::diagonal) != 0;
    const double turn = swapped ? (size.y - size.x) / 2 : 0;
    const Point centre{size.x / 2 + offset_.x * scale.x + turn, size.y / 2 + offset_.y * scale.y + turn};

    std::vector<ForeignMap::Figure> figures{{ForeignMap::Figure::Shape::Tile, {{0, 0}, {own.x, 0}, own, {0, own.y}}}};
    if (const auto found = details_.find(id); found != details_.end())
        std::ranges::copy(found->second.collision, std::back_inserter(figures));
    for (ForeignMap::Figure& figure : figures)
        for (Point& point : figure.outline) {
            Point from{(point.x - own.x / 2) * scale.x, (point.y - own.y / 2) * scale.y};
            if (swapped)
                std::swap(from.x, from.y);
            point = {centre.x + ((flips & flip::horizontal) != 0 ? -from.x : from.x),
                     centre.y + ((flips & flip::vertical) != 0 ? -from.y : from.y)};
        }
    return figures;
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
        if (!details.picture.file.empty())
            tile.picture = details.picture;
    }
    tile.keys.insert(tile.keys.begin(), fmt::format("tile:{}/{}", name_, id));
    tile.keys.push_back("tileset:" + name_);
    return tile;
}

} // namespace reeve::tiled
