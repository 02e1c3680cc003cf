#include "core/import/conversion.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/edit/json_edit.h"
#include "core/import/shapes.h"
#include "core/import/tiled_document.h"
#include "core/scenario/terrain.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace reeve {
namespace {

using Kind = ImportTarget::Kind;
using Figure = ForeignMap::Figure;
using Decision = Mapping::Decision;

constexpr const char* unmapped = "no mapping";
constexpr const char* ignored = "ignored";
constexpr const char* offTheMap = "off the map";
constexpr const char* overruled = "the collision layer decides";
constexpr const char* markedPassable = "marked as passable";

/// Around a tile of a layer, whose own cell is (0, 0).
constexpr TileWindow aroundCell{-limits::mapSide, -limits::mapSide, 2 * limits::mapSide, 2 * limits::mapSide};
constexpr Pos fromAroundCell(aroundCell.left, aroundCell.top);

std::vector<Pos> tilesCovered(const TileWindow& window, std::span<const Figure> figures) {
    std::vector<Pos> tiles;
    for (const Figure& figure : figures)
        forEachCoveredTile(window, figure, [&](Pos tile) { tiles.push_back(tile); });
    std::sort(tiles.begin(), tiles.end());
    tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    return tiles;
}

/// A figure that is too small to cover a tile has the one that it stands on.
std::vector<Pos> tilesUnder(const TileWindow& window, const Figure& figure) {
    std::vector<Pos> tiles = tilesCovered(window, {&figure, 1});
    if (const std::optional<Pos> at = standingPlace(window, figure, 1, 1); tiles.empty() && at)
        tiles.push_back(*at);
    return tiles;
}

bool saysSolid(const MappingKeys& keys) {
    return std::ranges::any_of(keys, [](const std::string& key) { return saysBlocking(key) == true; });
}

/// The key by which a user would most likely map this.
std::string handiestKey(const MappingKeys& keys) {
    for (const std::string_view kind : {"class:", "property:reeve=", "terrain:", "tile:", "name:", "layer:"})
        for (const std::string& key : keys)
            if (key.starts_with(kind))
                return key;
    return keys.empty() ? std::string() : keys.front();
}

Value settingsFrom(const MappingKeys& keys, Kind kind) {
    const Value::Array& copied =
        importDefaults()[kind == Kind::Agent ? "agent_properties" : "object_properties"].items();
    Value settings = Value::object();
    for (const std::string& key : keys) {
        const auto [keyKind, property] = splitKey(key);
        const auto [name, written] = splitAt(property, '=');
        if (keyKind != "property" || written.empty())
            continue;
        const std::size_t dot = name.find('.');
        JsonPath path{foldedName(name.substr(0, dot))};
        if (std::ranges::count(copied, Value(path.front().key)) == 0)
            continue;
        if (dot != std::string_view::npos)
            path.emplace_back(name.substr(dot + 1));
        const std::optional<double> number = path.front().key == "note" ? std::nullopt : tiled::parseNumber(written);
        if (findAt(settings, path) == nullptr)
            setAt(settings, path, number ? Value(*number) : Value(written));
    }
    return settings;
}

class Converter {
public:
    Converter(const ForeignMap& map, const Mapping& mapping)
        : map_(map), mapping_(mapping), window_{map.left, map.top, map.width, map.height},
          taken_(static_cast<std::size_t>(map.width) * map.height) {
        result_.rows.assign(map_.height, std::string(map_.width, untouched));
        for (const ImportTarget& target : mapping_.targets())
            if (target.blocks && target.glyph != 0)
                blocking_ += target.glyph;
    }

    Conversion run() {
        solid_ = Converter(map_, mapping_).collisionLayers();
        for (const ForeignMap::Layer& layer : map_.layers)
            addLayer(layer);
        for (const ForeignMap::Object& object : map_.objects)
            addObject(object);
        const ImportTarget* empty = mapping_.decide({"empty"}).target;
        for (std::string& row : result_.rows)
            std::ranges::replace(row, untouched,
                                 empty != nullptr && empty->glyph != 0 ? empty->glyph : mapping_.floor().glyph);
        // A collision layer often covers the furniture too, which here blocks by itself.
        for (const DrawnThing& object : result_.objects)
            object.footprint().forEach([&](Pos tile) { clearUnder(tile); });
        listLeftOutAndGuesses();
        return std::move(result_);
    }

private:
    static constexpr char untouched = 0;

    /// What a tile or an object becomes.
    struct Meaning : Decision {
        /// Whether it is a guess from the art, which a collision layer overrules.
        bool yields = false;
        /// Whether it only says that the tile is blocked, and so leaves water or a tree as it is.
        bool onlyBlocks = false;
        /// Whether it would have been guessed to be a wall, but for being marked as passable.
        bool passable = false;
    };

    /// What one tile of one layer does where it is drawn.
    struct Brush {
        Meaning meaning;
        /// Whether it only marks the cell as drawn, and lets the layers below show through.
        bool clear = true;
        /// Whether it makes a listed object or an agent, rather than glyphs.
        bool places = false;
        Value settings;
        /// From its own cell.
        std::vector<Pos> tiles;
        /// Whether it paints all that a large picture covers, which may be no more than a roof or a shadow.
        bool overhangs = false;
        std::int64_t used = 0;
        std::map<const char*, std::int64_t> unused;
    };

    std::size_t indexOf(Pos tile) const { return static_cast<std::size_t>(tile.y) * map_.width + tile.x; }
    char& glyphAt(Pos tile) { return result_.rows[tile.y][tile.x]; }
    const ImportTarget*& takenAt(Pos tile) { return taken_[indexOf(tile)]; }

    /// The name or class, of the layer or a group around it, that makes it one for collisions. Or no target.
    const Decision& collisionMarkOf(const MappingKeys& layerKeys) {
        const auto [known, isNew] = collisionMarks_.try_emplace(layerKeys);
        if (isNew && !saysPassable(layerKeys))
            for (const std::string& key : layerKeys)
                if (!key.starts_with("property:") && saysBlocking(key) == true &&
                    mapping_.decide({key}).target == &mapping_.wall())
                    return known->second = mapping_.decide({key});
        return known->second;
    }

    /// Which tiles the collision layers block. Empty if they block none.
    std::vector<bool> collisionLayers() {
        for (const ForeignMap::Layer& layer : map_.layers)
            if (collisionMarkOf(layer.keys).target != nullptr)
                addLayer(layer);
        for (const ForeignMap::Object& object : map_.objects)
            if (collisionMarkOf(object.layerKeys).target != nullptr)
                addObject(object);
        std::vector<bool> solid;
        if (std::ranges::any_of(result_.rows,
                                [&](const auto& row) { return row.find_first_of(blocking_) != row.npos; }))
            for (const std::string& row : result_.rows)
                for (const char glyph : row)
                    solid.push_back(blocking_.find(glyph) != std::string::npos);
        return solid;
    }

    /// Collision shapes decide what no key does, and what a key only guesses to be open ground.
    Meaning meaningOf(const MappingKeys& own, const MappingKeys& layerKeys, bool hasShapes) {
        Decision decision = mapping_.decide(inheriting(own, layerKeys));
        const auto isGround = [](const ImportTarget& target) {
            return target.glyph == glyphOf(Terrain::Floor) || target.glyph == glyphOf(Terrain::Rough);
        };
        const bool passable = saysPassable(own) || (saysPassable(layerKeys) && !saysSolid(own));
        hasShapes = hasShapes && !passable && mapping_.decide({"shape"}).target != nullptr;
        if (hasShapes && (decision.target == nullptr || (decision.isGuess() && isGround(*decision.target))))
            decision = mapping_.decide({"shape"});
        if (passable && decision.isGuess() && decision.target == &mapping_.wall())
            return {{}, false, false, true};
        return {decision, decision.isGuess() && !hasShapes && saysBlocking(decision.key) != true,
                decision.target != nullptr && decision.key == collisionMarkOf(layerKeys).key};
    }

    /// Returns whether it was painted.
    bool paint(Pos tile, const Meaning& meaning) {
        if (meaning.yields && !solid_.empty() && solid_[indexOf(tile)] != meaning.target->blocks)
            return false;
        if (!meaning.onlyBlocks || blocking_.find(glyphAt(tile)) == std::string::npos)
            glyphAt(tile) = meaning.target->glyph;
        return true;
    }

    void clearUnder(Pos tile) {
        const ImportTarget* below = mapping_.target(std::string_view(&glyphAt(tile), 1));
        if (below->blocks || below->kind == Kind::Object)
            glyphAt(tile) = mapping_.floor().glyph;
    }

    void leaveOut(const std::string& what, const char* why, std::int64_t cells, std::int64_t objects) {
        LeftOut& sum = leftOut_[{what, why}];
        sum = {what, sum.cells + cells, sum.objects + objects, why};
        if (why == overruled)
            sum.undo = what + '=' + mapping_.defaultFor(what)->name;
    }

    void countUse(const Decision& decision, std::int64_t cells, std::int64_t objects) {
        if (!decision.isGuess() || cells + objects == 0)
            return;
        Guess& sum = guesses_[{decision.key, decision.target->name}];
        sum = {decision.key, decision.target, sum.cells + cells, sum.objects + objects};
    }

    void listLeftOutAndGuesses() {
        for (const std::string& what : map_.unusable)
            result_.leftOut.push_back({what, 0, 0, "only a picture"});
        for (const auto& [cause, sum] : leftOut_)
            result_.leftOut.push_back(sum);
        std::ranges::sort(result_.leftOut, {}, [](const LeftOut& each) {
            return std::tuple(-each.cells - each.objects, std::string_view(each.what), std::string_view(each.why));
        });
        for (const auto& [key, sum] : guesses_)
            result_.guesses.push_back(sum);
        std::ranges::sort(result_.guesses, {}, [](const Guess& each) {
            return std::tuple(-each.cells - each.objects, std::string_view(each.key), each.target);
        });
    }

    static bool goesByShapes(const ForeignMap::Tile& tile, const Decision& decision, const std::vector<Pos>& shapes) {
        return decision.key == "shape" ||
               (!tile.figure.outline.empty() && decision.target->glyph == glyphOf(Terrain::Wall) && !shapes.empty());
    }

    /// The tiles that a tile of a layer paints, or the one on which it stands, from its own cell.
    static std::vector<Pos> tilesOf(const ForeignMap::Tile& tile, const Decision& decision, std::vector<Pos> shapes) {
        const ImportTarget& target = *decision.target;
        const bool fillsCell = tile.figure.outline.empty();
        std::vector<Pos> tiles;
        if (goesByShapes(tile, decision, shapes))
            tiles = std::move(shapes);
        else if (fillsCell)
            return {Pos()};
        else if (target.kind == Kind::Terrain)
            tiles = tilesUnder(aroundCell, tile.figure);
        else if (const std::optional<Pos> foot = standingPlace(aroundCell, tile.figure, target.width, target.height))
            tiles = {*foot};
        for (Pos& each : tiles)
            each = each + fromAroundCell;
        return tiles;
    }

    Brush brushFor(const ForeignMap::Layer& layer, const ForeignMap::Tile& tile, std::int64_t cells) {
        std::vector<Pos> shapes = tilesCovered(aroundCell, tile.collision);
        Meaning meaning = meaningOf(tile.keys, layer.keys, !shapes.empty());
        // On a collision layer a tile is only a mark, whatever it shows.
        if (const Decision& mark = collisionMarkOf(layer.keys);
            mark.target != nullptr && meaning.isGuess() &&
            !(meaning.target->blocks && std::ranges::count(layer.keys, meaning.key) > 0))
            meaning = {mark, false, true};
        if (meaning.target == nullptr || meaning.target->kind == Kind::Ignore) {
            leaveOut(meaning.target != nullptr ? meaning.key : handiestKey(tile.keys),
                     meaning.target != nullptr ? ignored
                     : meaning.passable        ? markedPassable
                                               : unmapped,
                     cells, 0);
            return {};
        }
        // A layer that merely happens to be called "Floor" does not wipe out the walls below it.
        const bool clear =
            meaning.target == &mapping_.floor() && !meaning.chosen && std::ranges::count(tile.keys, meaning.key) == 0;
        const Value settings = settingsFrom(tile.keys, meaning.target->kind);
        const bool places =
            meaning.target->kind != Kind::Terrain && (meaning.target->glyph == 0 || !settings.members().empty());
        const std::vector<Pos> tiles = tilesOf(tile, meaning, shapes);
        const bool overhangs = tiles.size() > 1 && !goesByShapes(tile, meaning, shapes);
        if (overhangs && mapping_.chosenFor("overhang") != nullptr)
            return {meaning, clear, places, settings, {Pos()}};
        return {meaning, clear, places, settings, tiles, overhangs};
    }

    /// `x` and `y` are the file's own coordinates. Returns why the tile is left out, or null.
    const char* stamp(const Brush& brush, int x, int y) {
        const char* why = offTheMap;
        for (const Pos step : brush.tiles) {
            const int column = x - map_.left + step.x;
            const int row = y - map_.top + step.y;
            if (column < 0 || row < 0 || column >= map_.width || row >= map_.height)
                continue;
            const Pos at(column, row);
            const ImportTarget* target = brush.meaning.target;
            // The other cells of a large object are not objects too.
            if (brush.places)
                return takenAt(at) == target ? nullptr
                                             : place({target, at, fmt::format("{},{}", x, y), {}, brush.settings});
            why = paint(at, brush.meaning) || why == nullptr ? nullptr : overruled;
        }
        return why;
    }

    void addLayer(const ForeignMap::Layer& layer) {
        if (mapping_.ignoresLayer(layer.keys)) {
            leaveOut("layer:" + layer.name, ignored, layer.filled, 0);
            return;
        }
        std::map<std::uint32_t, Brush> brushes;
        for (const auto& [tile, cells] : tileCounts(layer))
            brushes[tile] = brushFor(layer, map_.tiles[tile], cells);
        auto last = brushes.begin();
        std::int64_t outside = 0;
        ForeignMap::forEachCell(layer, [&](int x, int y, std::uint32_t tile) {
            if (x < map_.left || y < map_.top || x - map_.left >= map_.width || y - map_.top >= map_.height) {
                ++outside;
                return;
            }
            if (last->first != tile)
                last = brushes.find(tile);
            Brush& brush = last->second;
            if (char& own = glyphAt({x - map_.left, y - map_.top}); own == untouched)
                own = mapping_.floor().glyph;
            if (brush.clear)
                return;
            const char* why = stamp(brush, x, y);
            ++(why != nullptr ? brush.unused[why] : brush.used);
        });
        for (const auto& [tile, brush] : brushes) {
            countUse(brush.meaning, brush.used, 0);
            if (brush.overhangs)
                countUse({brush.meaning.target, "overhang"}, brush.used, 0);
            for (const auto& [why, cells] : brush.unused)
                leaveOut(brush.meaning.key, why, cells, 0);
        }
        if (outside > 0)
            leaveOut("layer:" + layer.name, offTheMap, outside, 0);
    }

    /// Returns why it cannot be placed, or null.
    const char* place(DrawnThing thing) {
        std::vector<DrawnThing>& list = thing.type->kind == Kind::Agent ? result_.agents : result_.objects;
        if (list.size() >= mostThings)
            return "past the limit of 200,000 agents or objects";
        if (thing.type->kind == Kind::Object) {
            const Rect footprint = thing.footprint();
            if (footprint.max.x >= map_.width || footprint.max.y >= map_.height)
                return offTheMap;
            bool free = true;
            footprint.forEach([&](Pos tile) { free = free && takenAt(tile) == nullptr; });
            if (!free)
                return "on another object";
            footprint.forEach([&](Pos tile) { takenAt(tile) = thing.type; });
        }
        list.push_back(std::move(thing));
        return nullptr;
    }

    void addObject(const ForeignMap::Object& object) {
        if (mapping_.ignoresLayer(object.layerKeys)) {
            leaveOut(handiestKey(object.layerKeys), ignored, 0, 1);
            return;
        }
        std::vector<Pos> shapes = tilesCovered(window_, object.collision);
        Meaning meaning = meaningOf(object.keys, object.layerKeys, !shapes.empty());
        // What someone named or classed on this very object is no guess from the art.
        meaning.yields = meaning.yields && (object.tile != 0 || std::ranges::count(object.keys, meaning.key) == 0);
        // Spawn points and other markers often share the collision layer.
        const bool isMarker = meaning.onlyBlocks && meaning.isGuess() && object.figure.shape == Figure::Shape::Point;
        if (meaning.target == nullptr || isMarker)
            leaveOut(handiestKey(inheriting(object.keys, object.layerKeys)),
                     isMarker           ? "a point blocks nothing"
                     : meaning.passable ? markedPassable
                                        : unmapped,
                     0, 1);
        else if (const char* why =
                     meaning.target->kind == Kind::Ignore ? ignored : draw(object, meaning, std::move(shapes)))
            leaveOut(meaning.key, why, 0, 1);
        else
            countUse(meaning, 0, 1);
    }

    /// Returns why the object is left out, or null.
    const char* draw(const ForeignMap::Object& object, const Meaning& meaning, std::vector<Pos> shapes) {
        const ImportTarget& target = *meaning.target;
        const bool isDrawn = object.figure.shape == Figure::Shape::Area || object.figure.shape == Figure::Shape::Line;
        if (target.kind == Kind::Terrain || (target.glyph != 0 && isDrawn)) {
            const bool byShapes = !shapes.empty() && (meaning.key == "shape" || &target == &mapping_.wall());
            const std::vector<Pos> tiles = byShapes ? std::move(shapes) : tilesUnder(window_, object.figure);
            if (target.kind == Kind::Terrain || tiles.size() > 1) {
                const auto painted = std::ranges::count_if(tiles, [&](Pos tile) { return paint(tile, meaning); });
                return painted > 0 ? nullptr : tiles.empty() ? offTheMap : overruled;
            }
        }
        const std::optional<Pos> at = standingPlace(window_, object.figure, target.width, target.height);
        if (!at)
            return offTheMap;
        const Value settings = settingsFrom(object.keys, target.kind);
        if (target.glyph == 0 || !object.name.empty() || !settings.members().empty())
            return place({&target, *at, std::to_string(object.number), object.name, settings});
        glyphAt(*at) = target.glyph;
        return nullptr;
    }

    static constexpr std::size_t mostThings = 200'000;

    const ForeignMap& map_;
    const Mapping& mapping_;
    TileWindow window_;
    /// The glyphs that cannot be walked on.
    std::string blocking_;
    Conversion result_;
    /// The type of the listed object on each tile.
    std::vector<const ImportTarget*> taken_;
    /// Whether a collision layer blocks each tile. Empty if the map has none.
    std::vector<bool> solid_;
    /// By a layer's keys, since each of its objects asks.
    std::map<MappingKeys, Decision> collisionMarks_;
    std::map<std::pair<std::string, std::string>, LeftOut> leftOut_;
    std::map<std::pair<std::string, std::string>, Guess> guesses_;
};

} // namespace

std::string amountText(std::int64_t cells, std::int64_t objects) {
    std::vector<std::string> parts;
    if (cells > 0)
        parts.push_back(counted(cells, "cell"));
    if (objects > 0)
        parts.push_back(counted(objects, "object"));
    return listed(parts);
}

std::string layerNames(const ForeignMap& map) {
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> names;
    const auto add = [&](const MappingKeys& keys) {
        const auto own = std::ranges::find_if(keys, [](const std::string& key) { return key.starts_with("layer:"); });
        if (own != keys.end() && names.size() <= mostNamed && std::ranges::count(names, *own) == 0)
            names.push_back(names.size() < mostNamed ? *own : "more");
    };
    for (const ForeignMap::Layer& layer : map.layers)
        add(layer.keys);
    for (const ForeignMap::Object& object : map.objects)
        add(object.layerKeys);
    return listed(names);
}

bool Conversion::hasWalls() const {
    return std::ranges::any_of(rows,
                               [](const std::string& row) { return row.find(glyphOf(Terrain::Wall)) != row.npos; });
}

Conversion convert(const ForeignMap& map, const Mapping& mapping) {
    return Converter(map, mapping).run();
}

} // namespace reeve
