#include "core/import/import.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/edit/json_edit.h"
#include "core/edit/references.h"
#include "core/files/files.h"
#include "core/scenario/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace reeve {
namespace fs = std::filesystem;
namespace {

JsonPath remembered(const char* key) {
    return {"meta", "import", key};
}

/// The key under which an imported thing keeps its `DrawnThing::origin`.
JsonPath originKey() {
    return {"meta", "from_map"};
}

/// The key under which an imported agent keeps its place on the map. A later import moves it only if that changed.
JsonPath drawnAtKey() {
    return {"meta", "drawn_at"};
}

/// The foreign map's coordinates of the scenario's top left tile.
std::optional<std::pair<int, int>> rememberedOrigin(const Value& scenario) {
    constexpr double farthest = 1e9;
    const Value::Array& origin = valueAt(scenario, remembered("origin")).items();
    if (origin.size() != 2 || std::abs(origin[0].number()) > farthest || std::abs(origin[1].number()) > farthest)
        return std::nullopt;
    return std::pair(origin[0].integer(), origin[1].integer());
}

void collectTexts(const Value& value, std::set<std::string>& texts) {
    if (value.isString())
        texts.insert(value.text());
    for (const Value& item : value.items())
        collectTexts(item, texts);
    for (const Member& member : value.members())
        collectTexts(member.value, texts);
}

/// Which tiles of the new map are blocked, by terrain or by an object that has found its place.
class FreeSpace {
public:
    FreeSpace(const std::vector<std::string>& rows, const Mapping& mapping)
        : bounds_(Rect::sized({0, 0}, static_cast<int>(rows.front().size()), static_cast<int>(rows.size()))) {
        std::string blocking;
        for (const ImportTarget& target : mapping.targets())
            if (target.glyph != 0 && (target.blocks || target.kind == ImportTarget::Kind::Object))
                blocking += target.glyph;
        for (const std::string& row : rows)
            for (const char glyph : row)
                blocked_.push_back(blocking.find(glyph) != std::string::npos);
    }

    void block(Rect area) {
        area.clipped(bounds_).forEach([&](Pos tile) { blocked_[index(tile)] = true; });
    }

    std::optional<Pos> nearestRoom(Pos wanted, int width, int height) {
        const Pos from(std::clamp<int>(wanted.x, 0, bounds_.max.x), std::clamp<int>(wanted.y, 0, bounds_.max.y));
        std::optional<std::pair<int, Pos>> best;
        const auto consider = [&](Pos tile) {
            const std::pair candidate(distanceSquared(Rect::at(from), Rect::at(tile)), tile);
            if ((!best || candidate.first < best->first || (candidate.first == best->first && tile < best->second)) &&
                isFree(Rect::sized(tile, width, height)))
                best = candidate;
        };
        const int rings = sizesWithNoRoom_.contains({width, height}) ? 0 : std::max(bounds_.width(), bounds_.height());
        for (int ring = 0; ring < rings && (!best || ring * ring <= best->first); ++ring)
            for (int along = -ring; along <= ring; ++along)
                for (const Pos step : {Pos(along, -ring), Pos(along, ring), Pos(-ring, along), Pos(ring, along)})
                    consider(from + step);
        if (best)
            return best->second;
        sizesWithNoRoom_.emplace(width, height);
        return std::nullopt;
    }

private:
    std::size_t index(Pos tile) const { return static_cast<std::size_t>(tile.y) * bounds_.width() + tile.x; }

    bool isFree(Rect area) const {
        bool free = bounds_.contains(area.min) && bounds_.contains(area.max);
        if (free)
            area.forEach([&](Pos tile) { free = free && !blocked_[index(tile)]; });
        return free;
    }

    Rect bounds_;
    std::vector<bool> blocked_;
    /// Sizes for which the whole map was searched in vain.
    std::set<std::pair<int, int>> sizesWithNoRoom_;
};

/// Brings the objects and agents into line with the map.
class Importer {
public:
    Importer(Value& scenario, const ForeignMap& map, const Mapping& mapping, const Conversion& conversion,
             const std::vector<std::string>& rows)
        : scenario_(scenario), map_(map), mapping_(mapping), conversion_(conversion), space_(rows, mapping) {}

    std::vector<std::string> run() {
        collectTexts(scenario_["orders"], ordered_);
        for (const char* list : {"objects", "agents"})
            for (const Value& thing : scenario_[list].items())
                ids_.insert(thing["id"].text());
        for (const Value& order : scenario_["orders"].items())
            for (const char* placed : {"object", "agent"})
                ids_.insert(order[placed]["id"].text());
        for (const DrawnThing& object : conversion_.objects)
            if (object.type->blocks)
                space_.block(object.footprint());
        merge("objects", conversion_.objects);
        merge("agents", conversion_.agents);
        return std::move(notes_);
    }

private:
    std::string freshId(const DrawnThing& thing) {
        std::string wanted = thing.name.empty() ? thing.type->name + '_' + thing.origin : thing.name;
        std::ranges::replace_if(
            wanted, [](char letter) { return letter == ',' || letter == '@' || (letter >= 0 && letter < ' '); }, '_');
        std::string id = wanted;
        int& copies = copies_.try_emplace(wanted, 1).first->second;
        while (!ids_.insert(id).second)
            id = fmt::format("{}_{}", wanted, ++copies);
        return id;
    }

    void follow(Value& record, const DrawnThing& thing) const {
        const bool isAgent = thing.type->kind == ImportTarget::Kind::Agent;
        const Value drawnAt = Value::array({thing.at.x + map_.left, thing.at.y + map_.top});
        if (!isAgent || !record.has("type"))
            setAt(record, {"type"}, thing.type->name);
        if (!isAgent || !(valueAt(record, drawnAtKey()) == drawnAt))
            setAt(record, {"at"}, thing.at);
        if (!isAgent || !record.has("meta"))
            for (const Member& setting : thing.settings.members())
                setAt(record, {setting.key}, setting.value);
        setAt(record, originKey(), thing.origin);
        if (isAgent)
            setAt(record, drawnAtKey(), drawnAt);
    }

    void tellChanges(const Value& before, const Value& after) {
        const std::string& id = after["id"].text();
        for (const Member& member : after.members()) {
            const Value& old = before[member.key];
            if (member.key == "meta" || old == member.value)
                continue;
            notes_.push_back(member.key == "at"
                                 ? fmt::format("{} moved from {} to {}, where the map has it.", id, toJson(old),
                                               toJson(member.value))
                                 : fmt::format("The {} of {} is now {}, as on the map{}.", member.key, id,
                                               toJson(member.value), old.isNull() ? "" : ", and was " + toJson(old)));
        }
    }

    void stepAside(Value& record) {
        const ImportTarget* type = mapping_.target(record["type"].text());
        const std::optional<Pos> at = record["at"].pos();
        if (type == nullptr || !at)
            return;
        const std::optional<Pos> room = space_.nearestRoom(*at, type->width, type->height);
        if (!room)
            return;
        if (*room != *at) {
            setAt(record, {"at"}, *room);
            notes_.push_back(fmt::format("{} moved from {} to {}, the nearest free place.", record["id"].text(),
                                         toJson(*at), toJson(*room)));
        }
        if (type->blocks)
            space_.block(Rect::sized(*room, type->width, type->height));
    }

    void merge(const std::string& list, const std::vector<DrawnThing>& drawn) {
        const bool ofAgents = list == "agents";
        // Agents drawn as tiles on several layers can share an origin, and are matched in order.
        std::multimap<std::string, const DrawnThing*> unmatched;
        std::set<std::string> origins;
        for (const DrawnThing& thing : drawn) {
            unmatched.emplace(thing.origin, &thing);
            origins.insert(thing.origin);
        }
        std::set<const DrawnThing*> matched;
        Value::Array records;
        for (Value record : scenario_[list].items()) {
            const std::string origin = valueAt(record, originKey()).text();
            const auto found = unmatched.lower_bound(origin);
            const bool onMap = found != unmatched.end() && found->first == origin;
            if (onMap) {
                const Value before = record;
                follow(record, *found->second);
                tellChanges(before, record);
                matched.insert(found->second);
                unmatched.erase(found);
            } else if (origins.contains(origin)) {
                // A copy of an imported thing is the user's own.
                removeAt(record, originKey());
            } else if (!origin.empty() && ofAgents) {
                notes_.push_back(
                    fmt::format("{} is no longer on the map, but stays: delete it in Reeve.", record["id"].text()));
            } else if (!origin.empty()) {
                const bool needed = ordered_.contains(record["id"].text());
                notes_.push_back(fmt::format("{} is no longer on the map, {}.", record["id"].text(),
                                             needed ? "but stays because an order names it" : "and was removed"));
                if (!needed)
                    continue;
            }
            if (!onMap || ofAgents)
                stepAside(record);
            records.push_back(std::move(record));
        }
        std::vector<std::string> added;
        for (const DrawnThing& thing : drawn) {
            if (matched.contains(&thing))
                continue;
            Value record = Value::object({{"id", added.emplace_back(freshId(thing))}});
            follow(record, thing);
            if (ofAgents)
                stepAside(record);
            records.push_back(inFixedOrder(std::move(record), {list, 0}));
        }
        // A thing that was deleted in Reeve comes back this way too.
        if (constexpr std::size_t mostNamed = 8; !added.empty() && rememberedOrigin(scenario_))
            notes_.push_back(fmt::format("Added from the map: {}.", listedFirst(added, mostNamed, added.size())));
        if (!records.empty() || scenario_.has(list))
            setAt(scenario_, {list}, records);
    }

    Value& scenario_;
    const ForeignMap& map_;
    const Mapping& mapping_;
    const Conversion& conversion_;
    FreeSpace space_;
    std::set<std::string> ids_;
    /// The last number that was put after each wanted id.
    std::map<std::string, int> copies_;
    /// Every text in the orders, and so every id that they name.
    std::set<std::string> ordered_;
    std::vector<std::string> notes_;
};

} // namespace

Value scenarioForMap(const fs::path& mapFile) {
    return Value::object({{"reeve", format::version}, {"name", pathText(mapFile.stem())}});
}

std::vector<std::string> recallMapping(const Value& scenario, const ForeignMap& map, Mapping& mapping) {
    // A scenario with no copy of its terrain is from a Reeve in which a key stood for all tilesets of one name.
    const bool sharesNames = valueAt(scenario, remembered("terrain")).isNull();
    std::vector<std::string> dropped;
    for (const Member& choice : valueAt(scenario, remembered("mapping")).members()) {
        if (const auto chosen = mapping.choose(choice.key, choice.value.text()); !chosen)
            dropped.push_back(fmt::format("The earlier choice for {} was dropped: {}", choice.key, chosen.error()));
        const auto [kind, rest] = splitKey(choice.key);
        const std::string_view tileset = foldedName(kind) == "tile" ? rest.substr(0, rest.rfind('/')) : rest;
        for (const auto& [name, own] : map.renamedTilesets)
            if (sharesNames && foldedName(kind).starts_with("tile") && foldedName(tileset) == foldedName(own))
                std::ignore = mapping.choose(fmt::format("{}:{}{}", kind, name, rest.substr(tileset.size())),
                                             choice.value.text());
    }
    return dropped;
}

fs::path recalledMapFile(const Value& scenario, const fs::path& scenarioFile) {
    const std::string& written = valueAt(scenario, remembered("file")).text();
    return written.empty() ? fs::path() : normalPath(linkedPath(scenarioFile, written));
}

void rememberMapFile(Value& scenario, const fs::path& mapFile, const fs::path& scenarioFile) {
    fs::path file = wholePath(mapFile);
    if (!scenarioFile.empty())
        file = file.lexically_proximate(wholePath(scenarioFile).parent_path());
    setAt(scenario, remembered("file"), slashedPathText(file));
}

void followLinkedFiles(Value& scenario, const fs::path& from, const fs::path& to) {
    const fs::path folder = wholePath(to).parent_path();
    const bool staysBeside = wholePath(linkedPath(from, pathText(to.filename()))) == wholePath(to);
    // A scenario with no file yet can only name others by their whole paths.
    const auto follow = [&](const JsonPath& at) {
        const std::string file = valueAt(scenario, at).text();
        if (!file.empty() && (!utf8Path(file).has_root_directory() ? !staysBeside : from.empty()))
            setAt(scenario, at, slashedPathText(wholePath(linkedPath(from, file)).lexically_proximate(folder)));
    };
    for (std::size_t at = 0; at < itemsOf(scenario["include"]).size(); ++at)
        follow(scenario["include"].isArray() ? JsonPath{"include", at} : JsonPath{"include"});
    for (const char* table : {"types", "goods"})
        for (const Value definitions = scenario["rules"][table]; const Member& each : definitions.members())
            if (isPictureFile(each.value["icon"].text()))
                follow({"rules", table, each.key, "icon"});
    if (const fs::path map = recalledMapFile(scenario, from); !map.empty() && from != to)
        rememberMapFile(scenario, map, to);
}

void shiftImportOrigin(Value& scenario, Pos by) {
    if (const auto origin = rememberedOrigin(scenario))
        setAt(scenario, remembered("origin"), Value::array({origin->first - by.x, origin->second - by.y}));
}

ImportChanges importInto(Value& scenario, const Rules& rules, const ForeignMap& map, const Mapping& mapping,
                         const Conversion& conversion, PaintedTiles painted) {
    ImportChanges changes;
    // An infinite map that grows to the left or up moves everything that was on it.
    const auto [left, top] = rememberedOrigin(scenario).value_or(std::pair(map.left, map.top));
    if (std::max(std::abs(left - map.left), std::abs(top - map.top)) <= 2 * limits::mapSide)
        changes.shift = {left - map.left, top - map.top};
    if (changes.shift != Pos()) {
        shiftPositions(scenario, rules, changes.shift);
        changes.notes.push_back(
            fmt::format("The map's top left corner has moved, so all positions moved by {}.", toJson(changes.shift)));
    }

    PlacedRows present{{}, left, top};
    for (const Value& row : itemsOf(scenario["map"]["rows"]))
        present.rows.push_back(row.text());
    PlacedRows imported{conversion.rows, map.left, map.top};
    const Value packed = packTerrain(imported);
    changes.losesPaint = carryOverPaint(present, unpackTerrain(valueAt(scenario, remembered("terrain"))), imported,
                                        conversion.objects, painted, changes.notes);
    setAt(scenario, {"map", "rows"}, Value::Array(imported.rows.begin(), imported.rows.end()));
    std::ranges::move(Importer(scenario, map, mapping, conversion, imported.rows).run(),
                      std::back_inserter(changes.notes));

    setAt(scenario, remembered("origin"), Value::array({map.left, map.top}));
    if (mapping.choices().members().empty())
        removeAt(scenario, remembered("mapping"));
    else
        setAt(scenario, remembered("mapping"), mapping.choices());
    setAt(scenario, remembered("terrain"), packed);
    return changes;
}

} // namespace reeve
