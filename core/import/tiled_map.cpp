#include "core/import/tiled_map.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/files.h"
#include "core/import/shapes.h"
#include "core/import/tiled_cells.h"
#include "core/import/tiled_figures.h"
#include "core/import/tiled_tileset.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <deque>
#include <set>
#include <unordered_map>

namespace reeve::tiled {
namespace fs = std::filesystem;
namespace {

using Point = ForeignMap::Point;
using Figure = ForeignMap::Figure;

/// The largest offset of a chunk or a layer, in tiles.
constexpr int farthest = 100'000'000;
/// The most cells that all layers together hold or draw on. A small compressed file could otherwise ask for any amount
/// of memory and time.
constexpr std::int64_t mostCells = std::int64_t{8} * limits::mapSide * limits::mapSide;

/// Tilesets by the first global id that each answers to.
using TilesetRanges = std::map<std::uint32_t, const Tileset*>;

/// What a layer has from the groups around it.
struct GroupProperties {
    MappingKeys keys;
    Point offset;
    bool isHidden = false;
};

struct Template {
    Value object;
    TilesetRanges tilesets;
};

void overlay(Properties& properties, const Properties& newer) {
    std::erase_if(properties, [&](const auto& old) {
        return std::ranges::count(newer, old.first, &Properties::value_type::first) > 0;
    });
    properties.insert(properties.end(), newer.begin(), newer.end());
}

class MapReader {
public:
    MapReader(const fs::path& path, const TextReader& readLinked) : path_(path), readLinked_(readLinked) {}

    Result<ForeignMap> read(std::string text) {
        const std::optional<Value> root = parseDocument(std::move(text), pathText(path_), sources_);
        if (root && readHeader(*root)) {
            for (const Value& entry : fields_.list(*root, "tilesets"))
                addTileset(entry, path_, ranges_);
            // Without its tilesets, every tile of the map would be one more mistake.
            if (good())
                readLayers(*root, {});
            if (good() && infinite_)
                measure(*root);
        }
        if (!good())
            return tl::unexpected(sources_.diagnostics());
        return std::move(map_);
    }

private:
    bool good() const { return sources_.errorCount() == 0; }

    bool readHeader(const Value& root) {
        const std::string kind = foldedName(root["type"].text());
        if (kind == "tileset" || kind == "template" || kind == "world") {
            sources_.error(root, fmt::format("this is a Tiled {}; import a map that uses it", kind));
            return false;
        }
        if (kind != "map" && !(kind.empty() && root.has("layers"))) {
            sources_.error(root, root.has("reeve") ? "this is a scenario already, not a map to import"
                                                   : "this is not a Tiled map");
            return false;
        }
        const std::string orientation = fields_.text(root, "orientation");
        if (!orientation.empty() && foldedName(orientation) != "orthogonal") {
            sources_.error(root["orientation"], fmt::format("this map's orientation is {}; only orthogonal maps, "
                                                            "with square grids, can be imported",
                                                            inQuotes(orientation)));
            return false;
        }
        infinite_ = fields_.flag(root, "infinite");
        if (!infinite_) {
            map_.width = static_cast<int>(fields_.whole(root, "width", 1, limits::mapSide));
            map_.height = static_cast<int>(fields_.whole(root, "height", 1, limits::mapSide));
        }
        grid_ = {static_cast<double>(fields_.whole(root, "tilewidth", 1, farthest)),
                 static_cast<double>(fields_.whole(root, "tileheight", 1, farthest))};
        return good();
    }

    std::optional<Value> readLinked(const Value& link, const fs::path& file, std::string_view kind) {
        Result<std::string> text = readLinked_(file);
        if (!text) {
            sources_.error(link, fmt::format("the {} {}", kind, text.error().front().text()));
            return std::nullopt;
        }
        linkedBytes_ += text->size();
        if (linkedBytes_ > limits::fileBytes) {
            sources_.error(link, fmt::format("the map's tilesets and templates are larger than the limit of {} MB",
                                             limits::fileBytes >> 20));
            return std::nullopt;
        }
        std::optional<Value> document = parseDocument(std::move(*text), pathText(file), sources_);
        if (document && (!document->isObject() || (document->has("type") && (*document)["type"].text() != kind))) {
            sources_.error(link, fmt::format("{} is not a Tiled {}", inQuotes(link.text()), kind));
            return std::nullopt;
        }
        return document;
    }

    const Tileset* readTileset(const Value& document, const fs::path& file) {
        const std::string own = fields_.text(document, "name");
        std::string name = own;
        for (int& number = namesakes_[foldedName(own)]; !tilesetNames_.insert(foldedName(name)).second;)
            name = fmt::format("{}#{}", own, ++number + 1);
        if (name != own)
            map_.renamedTilesets[name] = own;
        return &tilesets_.emplace_back(document, file, name, fields_);
    }

    void addTileset(const Value& entry, const fs::path& owner, TilesetRanges& ranges) {
        const auto first = static_cast<std::uint32_t>(fields_.whole(entry, "firstgid", 1, ~flip::all));
        const std::string source = fields_.text(entry, "source");
        // A source that begins with a colon is built into Tiled.
        if (source.empty() || source.starts_with(':')) {
            ranges[first] = readTileset(entry, owner);
            return;
        }
        const fs::path file = linkedPath(owner, source);
        const auto [known, isNew] = linkedTilesets_.try_emplace(file.lexically_normal());
        if (isNew)
            if (const std::optional<Value> document = readLinked(entry["source"], file, "tileset"))
                known->second = readTileset(*document, file);
        if (known->second != nullptr)
            ranges[first] = known->second;
    }

    /// The tileset of a global id and the tile's id in it; no tileset if none answers to it.
    static std::pair<const Tileset*, std::uint32_t> locate(std::uint32_t gid, const TilesetRanges& ranges) {
        auto range = ranges.upper_bound(gid);
        if (range == ranges.begin())
            return {nullptr, 0};
        --range;
        return {range->second, gid - range->first};
    }

    /// Moves a figure by some pixels, and then counts it in tiles.
    void toTiles(Figure& figure, Point by) const {
        // Rounded, so that a quarter turn leaves a corner on its grid line.
        const auto inTiles = [](double pixels, double grid) { return std::round(pixels / grid * 65536) / 65536; };
        for (Point& point : figure.outline)
            point = {inTiles(point.x + by.x, grid_.x), inTiles(point.y + by.y, grid_.y)};
    }

    /// A tile as a layer draws it, with its bottom left corner at that of the cell.
    ForeignMap::Tile tileInLayer(const Tileset& tileset, std::uint32_t id, std::uint32_t flips) const {
        const Point size = tileset.sizeInLayer(id, grid_);
        std::vector<Figure> figures = tileset.draw(id, flips, size);
        for (Figure& figure : figures)
            toTiles(figure, {0, grid_.y - size.y});
        const auto isCellCorner = [](Point at) { return (at.x == 0 || at.x == 1) && (at.y == 0 || at.y == 1); };
        if (std::ranges::all_of(figures.front().outline, isCellCorner))
            figures.front().outline.clear();
        // What ends on a grid line, or on another tile's centre, has not quite reached that tile.
        constexpr double inwards = 1e-3;
        for (Figure& figure : figures)
            for (Point& point : figure.outline)
                point = {point.x + std::clamp(0.5 - point.x, -inwards, inwards),
                         point.y + std::clamp(0.5 - point.y, -inwards, inwards)};
        ForeignMap::Tile tile = tileset.tile(id);
        tile.figure = figures.front();
        tile.collision.assign(figures.begin() + 1, figures.end());
        return tile;
    }

    /// A flipped tile is listed by itself only if the flip changes what it covers.
    std::uint32_t tileIndex(const Tileset& tileset, std::uint32_t id, std::uint32_t flips = 0) {
        auto& indices = tileIndices_[&tileset];
        if (const auto known = indices.find(id | flips); known != indices.end())
            return known->second;
        ForeignMap::Tile tile = tileInLayer(tileset, id, flips);
        if (flips != 0 && tile.figure.outline.empty() && tile.collision.empty())
            return indices[id | flips] = tileIndex(tileset, id);
        double area = boundingArea(tile.figure);
        for (const Figure& shape : tile.collision)
            area = std::max(area, boundingArea(shape));
        moreCells_.push_back(static_cast<std::int64_t>(std::min<double>(area, mostCells)) - 1);
        map_.tiles.push_back(std::move(tile));
        return indices[id | flips] = static_cast<std::uint32_t>(map_.tiles.size() - 1);
    }

    void readLayers(const Value& group, const GroupProperties& around) {
        for (const Value& layer : fields_.list(group, "layers")) {
            const std::string name = fields_.text(layer, "name");
            GroupProperties own{keysOf(fields_.text(layer, "class"), fields_.properties(layer)),
                                {around.offset.x + fields_.number(layer, "offsetx"),
                                 around.offset.y + fields_.number(layer, "offsety")}};
            own.isHidden = around.isHidden || layer["visible"] == Value(false) || layer["visible"] == Value("0");
            own.keys.push_back("layer:" + name);
            own.keys = inheriting(std::move(own.keys), around.keys);
            const std::string kind = foldedName(fields_.text(layer, "type"));
            if (kind == "group") {
                readLayers(layer, own);
            } else if (kind == "tilelayer") {
                readTileLayer(layer, name, own);
            } else if (kind == "objectgroup") {
                for (const Value& object : fields_.list(layer, "objects"))
                    readObject(object, own);
            } else if (kind == "imagelayer") {
                map_.unusable.push_back("image layer " + inQuotes(name));
            } else {
                sources_.error(layer, unknownNameError("kind of layer", kind,
                                                       {"tilelayer", "objectgroup", "imagelayer", "group"}));
            }
        }
    }

    void readTileLayer(const Value& source, const std::string& name, const GroupProperties& around) {
        ForeignMap::Layer layer{.name = name, .keys = around.keys, .isHidden = around.isHidden};
        const Value::Array& chunks = fields_.list(source, "chunks");
        // An infinite map's layer has no chunks until something is drawn on it.
        const bool blank = infinite_ && source["data"].items().empty() && trimmed(source["data"].text()).empty();
        if (chunks.empty() && !blank)
            readPatch(source, source, around.offset, layer);
        for (const Value& chunk : chunks)
            if (!readPatch(chunk, source, around.offset, layer))
                break;
        map_.layers.push_back(std::move(layer));
    }

    bool readPatch(const Value& source, const Value& format, Point offset, ForeignMap::Layer& layer) {
        const std::size_t errorsBefore = sources_.errorCount();
        const auto fail = [&](const std::string& cause) {
            sources_.error(source.has("data") ? source["data"] : source,
                           fmt::format("layer {}: {}", inQuotes(layer.name), cause));
            return false;
        };
        const auto place = [&](std::string_view key, double shift) {
            return static_cast<int>(fields_.whole(source, key, -farthest, farthest, 0) +
                                    std::lround(std::clamp<double>(shift, -farthest, farthest)));
        };
        const auto side = [&](std::string_view key, int ofMap) {
            return fields_.whole(source, key, 1, limits::mapSide,
                                 infinite_ ? std::nullopt : std::optional<std::int64_t>(ofMap));
        };
        ForeignMap::Patch patch{place("x", offset.x / grid_.x), place("y", offset.y / grid_.y),
                                static_cast<int>(side("width", map_.width))};
        const std::int64_t count = patch.width * side("height", map_.height);
        if (sources_.errorCount() > errorsBefore)
            return false;
        cells_ += count;
        const std::string tooMany = fmt::format("the layers together have more cells than the limit of {}", mostCells);
        if (cells_ > mostCells)
            return fail(tooMany);
        auto cells = decodeCells(source["data"], foldedName(fields_.text(format, "encoding")),
                                 foldedName(fields_.text(format, "compression")), count);
        if (!cells)
            return fail(cells.error());
        patch.cells = std::move(*cells);
        std::uint32_t lastCell = 0;
        std::uint32_t lastIndex = 0;
        for (std::uint32_t& cell : patch.cells) {
            const std::uint32_t gid = cell & ~flip::all;
            if (cell != lastCell) {
                const auto [tileset, id] = locate(gid, ranges_);
                if (gid != 0 && tileset == nullptr)
                    return fail(fmt::format("it uses tile {}, which is in none of the map's tilesets", gid));
                if (map_.tiles.size() > limits::definitions)
                    return fail(
                        fmt::format("the map uses more different tiles than the limit of {}", limits::definitions));
                lastCell = cell;
                lastIndex = gid == 0 ? 0 : tileIndex(*tileset, id, cell & flip::all);
            }
            cells_ += moreCells_[lastIndex];
            layer.filled += gid != 0 ? 1 : 0;
            if (gid != 0 && gid != cell) {
                ++layer.flipped;
                patch.flips.resize(patch.cells.size());
                patch.flips[&cell - patch.cells.data()] = static_cast<std::uint8_t>(cell >> 24);
            }
            cell = lastIndex;
        }
        layer.patches.push_back(std::move(patch));
        return cells_ <= mostCells || fail(tooMany);
    }

    const Template& templateOf(const Value& object) {
        const std::string written = fields_.text(object, "template");
        const fs::path file = written.empty() ? fs::path() : linkedPath(path_, written);
        const auto [known, isNew] = templates_.try_emplace(file.lexically_normal());
        if (isNew && !written.empty()) {
            if (const std::optional<Value> document = readLinked(object["template"], file, "template")) {
                known->second.object = (*document)["object"];
                if (document->has("tileset"))
                    addTileset((*document)["tileset"], file, known->second.tilesets);
            }
        }
        return known->second;
    }

    void readObject(const Value& instance, const GroupProperties& around) {
        const Template& base = templateOf(instance);
        Value source = instance;
        for (const Member& member : base.object.members())
            if (!instance.has(member.key) && member.key != "id")
                source.set(member.key, member.value);

        ForeignMap::Object object{
            .number = static_cast<int>(fields_.whole(source, "id", 0, INT_MAX, std::ssize(map_.objects) + 1)),
            .name = fields_.text(source, "name"),
            .layerKeys = around.keys};
        const auto flipped = static_cast<std::uint32_t>(fields_.whole(source, "gid", 0, UINT32_MAX, 0));
        const std::uint32_t gid = flipped & ~flip::all;
        const auto [tileset, id] = locate(gid, instance.has("gid") ? ranges_ : base.tilesets);
        if (tileset != nullptr) {
            object.tile = tileIndex(*tileset, id);
        } else if (gid != 0) {
            sources_.error(source["gid"], fmt::format("tile {} is in none of the tilesets", gid));
        }
        Properties own = fields_.properties(base.object);
        overlay(own, fields_.properties(instance));

        std::string className = fields_.className(instance);
        if (className.empty())
            className = fields_.className(base.object);
        object.keys = keysOf(className, own);
        if (!object.name.empty())
            object.keys.insert(object.keys.begin(), "name:" + object.name);
        MappingKeys ofTile = map_.tiles[object.tile].keys;
        std::erase_if(ofTile, [&](const std::string& key) { return !className.empty() && key.starts_with("class:"); });
        object.keys = inheriting(std::move(object.keys), ofTile);

        std::vector<Figure> figures =
            tileset != nullptr ? tileObject(source, *tileset, id, flipped) : std::vector{figureOf(source, fields_)};
        for (Figure& figure : figures) {
            placeFigure(figure, source, fields_);
            toTiles(figure, around.offset);
        }
        object.figure = figures.front();
        object.collision.assign(figures.begin() + 1, figures.end());
        map_.objects.push_back(std::move(object));
    }

    /// Its picture and collision shapes, in pixels from its position and before its rotation.
    std::vector<Figure> tileObject(const Value& source, const Tileset& tileset, std::uint32_t id,
                                   std::uint32_t flips) const {
        const Point given{fields_.number(source, "width"), fields_.number(source, "height")};
        const Point size{given.x != 0 ? given.x : tileset.sizeOf(id).x, given.y != 0 ? given.y : tileset.sizeOf(id).y};
        std::vector<Figure> figures = tileset.draw(id, flips, size);
        for (Figure& figure : figures)
            for (Point& point : figure.outline)
                point = {point.x - tileset.anchor().x * size.x, point.y - tileset.anchor().y * size.y};
        return figures;
    }

    /// An infinite map is as large as its tiles reach.
    void measure(const Value& root) {
        int left = INT_MAX;
        int top = INT_MAX;
        int right = INT_MIN;
        int bottom = INT_MIN;
        for (const ForeignMap::Layer& layer : map_.layers) {
            ForeignMap::forEachCell(layer, [&](int x, int y, std::uint32_t) {
                left = std::min(left, x);
                top = std::min(top, y);
                right = std::max(right, x);
                bottom = std::max(bottom, y);
            });
        }
        if (left > right) {
            sources_.error(root["infinite"], "this infinite map has no tiles, and so no size");
            return;
        }
        map_.left = left;
        map_.top = top;
        map_.width = right - left + 1;
        map_.height = bottom - top + 1;
        if (std::max(map_.width, map_.height) > limits::mapSide)
            sources_.error(root["infinite"],
                           fmt::format("this map's tiles span {} × {}, more than the limit of {} × {}", map_.width,
                                       map_.height, limits::mapSide, limits::mapSide));
    }

    const fs::path& path_;
    const TextReader& readLinked_;
    Sources sources_;
    Fields fields_{sources_};
    ForeignMap map_;
    bool infinite_ = false;
    /// A tile's size in pixels.
    Point grid_;
    std::int64_t cells_ = 0;
    /// For each of the map's tiles, how many cells it is drawn on besides its own.
    std::vector<std::int64_t> moreCells_{0};
    std::set<std::string> tilesetNames_;
    std::map<std::string, int> namesakes_;
    std::size_t linkedBytes_ = 0;
    std::deque<Tileset> tilesets_;
    TilesetRanges ranges_;
    std::map<fs::path, const Tileset*> linkedTilesets_;
    std::map<fs::path, Template> templates_;
    std::unordered_map<const Tileset*, std::unordered_map<std::uint32_t, std::uint32_t>> tileIndices_;
};

} // namespace

Result<ForeignMap> parseMap(std::string text, const std::filesystem::path& path, const TextReader& readLinked) {
    return MapReader(path, readLinked).read(std::move(text));
}

} // namespace reeve::tiled
