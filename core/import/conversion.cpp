#include "core/import/conversion.h"

#include "core/base/text.h"
#include "core/edit/json_edit.h"
#include "core/import/shapes.h"
#include "core/import/tiled_document.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace reeve {
namespace {

using Kind = ImportTarget::Kind;
using Shape = ForeignMap::Object::Shape;

constexpr const char* unmapped = "no mapping";
constexpr const char* ignored = "ignored";
constexpr const char* offTheMap = "off the map";

MappingKeys joined(MappingKeys keys, const MappingKeys& more) {
    keys.insert(keys.end(), more.begin(), more.end());
    return keys;
}

/// How many cells of a layer each tile fills, for the tiles that it uses.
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
    Converter(const ForeignMap& map, const Mapping& mapping) : map_(map), mapping_(mapping) {}

    Conversion run() {
        result_.rows.assign(map_.height, std::string(map_.width, untouched));
        taken_.assign(static_cast<std::size_t>(map_.width) * map_.height, nullptr);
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
        for (const std::string& what : map_.unusable)
            result_.leftOut.push_back({what, 0, 0, "only a picture"});
        for (const auto& [cause, amount] : leftOut_)
            result_.leftOut.push_back({cause.first, amount.first, amount.second, cause.second});
        std::ranges::sort(result_.leftOut, {}, [](const LeftOut& each) {
            return std::tuple(-each.cells - each.objects, std::string_view(each.what), std::string_view(each.why));
        });
        return std::move(result_);
    }

private:
    static constexpr char untouched = 0;

    /// What one tile of one layer does to a cell.
    struct Brush {
        const ImportTarget* target = nullptr;
        /// Whether it only marks the cell as drawn, and lets the layers below show through.
        bool clear = true;
        std::string key;
        Value settings;
    };

    char& glyphAt(Pos tile) { return result_.rows[tile.y][tile.x]; }
    const ImportTarget*& takenAt(Pos tile) { return taken_[static_cast<std::size_t>(tile.y) * map_.width + tile.x]; }

    void clearUnder(Pos tile) {
        const ImportTarget* below = mapping_.target(std::string_view(&glyphAt(tile), 1));
        if (below->blocks || below->kind == Kind::Object)
            glyphAt(tile) = mapping_.floor().glyph;
    }

    void leaveOut(const std::string& what, const char* why, std::int64_t cells, std::int64_t objects) {
        auto& amount = leftOut_[{what, why}];
        amount.first += cells;
        amount.second += objects;
    }

    Brush brushFor(const ForeignMap::Layer& layer, std::uint32_t tile, std::int64_t cells) {
        const MappingKeys& own = map_.tiles[tile].keys;
        const Mapping::Decision decision = mapping_.decide(joined(own, layer.keys));
        if (decision.target == nullptr || decision.target->kind == Kind::Ignore) {
            leaveOut(decision.target != nullptr ? decision.key : handiestKey(own),
                     decision.target != nullptr ? ignored : unmapped, cells, 0);
            return {};
        }
        // A layer that merely happens to be called "Floor" does not wipe out the walls below it.
        const bool clear =
            decision.target == &mapping_.floor() && !decision.chosen && std::ranges::count(own, decision.key) == 0;
        return {decision.target, clear, decision.key, settingsFrom(own, decision.target->kind)};
    }

    void addLayer(const ForeignMap::Layer& layer) {
        if (mapping_.ignoresLayer(layer.keys)) {
            leaveOut("layer:" + layer.name, ignored, layer.filled, 0);
            return;
        }
        std::map<std::uint32_t, Brush> brushes;
        for (const auto& [tile, cells] : tileCounts(layer))
            brushes[tile] = brushFor(layer, tile, cells);
        auto last = brushes.begin();
        std::int64_t outside = 0;
        ForeignMap::forEachCell(layer, [&](int x, int y, std::uint32_t tile) {
            if (x < map_.left || y < map_.top || x - map_.left >= map_.width || y - map_.top >= map_.height) {
                ++outside;
                return;
            }
            if (last->first != tile)
                last = brushes.find(tile);
            const Brush& brush = last->second;
            const Pos at(x - map_.left, y - map_.top);
            if (glyphAt(at) == untouched)
                glyphAt(at) = mapping_.floor().glyph;
            if (brush.clear)
                return;
            if (brush.target->kind == Kind::Terrain || (brush.target->glyph != 0 && brush.settings.members().empty()))
                glyphAt(at) = brush.target->glyph;
            else if (takenAt(at) != brush.target) // The other cells of a large object are not objects too.
                if (const char* why = place({brush.target, at, fmt::format("{},{}", x, y), {}, brush.settings}))
                    leaveOut(brush.key, why, 1, 0);
        });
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
        const MappingKeys keys = joined(object.keys, object.layerKeys);
        if (mapping_.ignoresLayer(object.layerKeys)) {
            leaveOut(handiestKey(object.layerKeys), ignored, 0, 1);
            return;
        }
        const Mapping::Decision decision = mapping_.decide(keys);
        if (decision.target == nullptr)
            leaveOut(handiestKey(keys), unmapped, 0, 1);
        else if (const char* why = decision.target->kind == Kind::Ignore ? ignored : draw(object, *decision.target))
            leaveOut(decision.key, why, 0, 1);
    }

    const char* draw(const ForeignMap::Object& object, const ImportTarget& target) {
        const Value settings = settingsFrom(object.keys, target.kind);
        std::int64_t covered = 0;
        if (target.kind == Kind::Terrain ||
            (target.glyph != 0 && (object.shape == Shape::Area || object.shape == Shape::Line))) {
            std::optional<Pos> first;
            bool many = target.kind == Kind::Terrain;
            forEachCoveredTile(map_, object, [&](Pos tile) {
                ++covered;
                many = many || (first && *first != tile);
                first = tile;
            });
            if (many) {
                forEachCoveredTile(map_, object, [&](Pos tile) { glyphAt(tile) = target.glyph; });
                return covered > 0 ? nullptr : offTheMap;
            }
        }
        const std::optional<Pos> at = standingPlace(map_, object, target.width, target.height);
        if (!at)
            return offTheMap;
        if (target.glyph == 0 || !object.name.empty() || !settings.members().empty())
            return place({&target, *at, std::to_string(object.number), object.name, settings});
        glyphAt(*at) = target.glyph;
        return nullptr;
    }

    static constexpr std::size_t mostThings = 200'000;

    const ForeignMap& map_;
    const Mapping& mapping_;
    Conversion result_;
    /// The type of the listed object on each tile.
    std::vector<const ImportTarget*> taken_;
    std::map<std::pair<std::string, std::string>, std::pair<std::int64_t, std::int64_t>> leftOut_;
};

/// Orders `tile:a/9` before `tile:a/10`.
auto sortKey(const KeyUse& use) {
    constexpr std::array<std::string_view, 9> kinds{"cell", "layer",   "class", "terrain", "property",
                                                    "name", "tileset", "tile",  "empty"};
    const std::size_t digits = use.key.find_last_not_of("0123456789") + 1;
    return std::tuple(std::ranges::find(kinds, splitKey(use.key).first) - kinds.begin(),
                      std::string_view(use.key).substr(0, digits), use.key.size(), std::string_view(use.key));
}

} // namespace

std::string LeftOut::amount() const {
    std::vector<std::string> parts;
    if (cells > 0)
        parts.push_back(counted(cells, "cell"));
    if (objects > 0)
        parts.push_back(counted(objects, "object"));
    return listed(parts);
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
        for (const auto& [tile, cells] : tileCounts(layer))
            count(map.tiles[tile].keys, tile, cells, 0);
        ForeignMap::forEachCell(layer, [&](int x, int y, std::uint32_t) {
            if (x >= map.left && y >= map.top && x - map.left < map.width && y - map.top < map.height)
                drawn[static_cast<std::size_t>(y - map.top) * map.width + (x - map.left)] = true;
        });
    }
    for (const ForeignMap::Object& object : map.objects) {
        count(object.layerKeys, 0, 0, 1);
        count(object.keys, object.tile, 0, 1);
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

Conversion convert(const ForeignMap& map, const Mapping& mapping) {
    return Converter(map, mapping).run();
}

} // namespace reeve
