#include "editor/tools/clip.h"

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/edit/jobs.h"
#include "core/edit/references.h"
#include "editor/document/document.h"

namespace reeve::editor {
namespace {

Clip withBounds(Clip clip, const Rules& rules) {
    std::optional<Rect> bounds = clip.area;
    for (const MapThing& thing : clip.things(rules)) {
        const Rect old = bounds.value_or(thing.area);
        bounds = Rect{Rect::spanning(old.min, thing.area.min).min, Rect::spanning(old.max, thing.area.max).max};
    }
    clip.bounds = bounds.value_or(Rect());
    return clip;
}

} // namespace

Clip Clip::of(const Document& document, const Selection& selection) {
    Clip clip;
    clip.tiles = document.tiles();
    clip.area = selection.area;
    std::vector<const MapThing*> things;
    for (const std::string& id : selection.ids)
        if (const MapThing* thing = document.things().find(id))
            things.push_back(thing);
    std::ranges::sort(things);
    const Jobs jobs = things.empty() ? Jobs() : jobsAtStart(document.root(), document.clock());
    for (const MapThing* thing : things) {
        (thing->isAgent ? clip.agents : clip.objects).push_back(thing->record);
        if (const auto own = jobs.find(thing->id()); own != jobs.end())
            clip.jobs.editMembers().push_back({own->first, Value::Array(own->second.begin(), own->second.end())});
    }
    return withBounds(std::move(clip), document.rules());
}

Clip Clip::copied(const Document& document, const Selection& selection) {
    Clip clip = of(document, selection);
    const Value& root = document.root();
    const auto isSelected = [&](const std::string& id) { return selection.ids.contains(id); };
    for (const auto& [worker, buildings] : jobsAtStart(root, document.clock()))
        if (!isSelected(worker) && std::ranges::any_of(buildings, isSelected))
            clip.jobs.editMembers().push_back({worker, Value::Array(buildings.begin(), buildings.end())});

    const std::vector<std::string> ids = document.names(ParamKind::Entity);
    std::map<std::pair<std::string, int>, std::set<std::string>> named;
    for (const Use& use : usesOf(root, document.rules(), {ParamKind::Entity, {ids.begin(), ids.end()}, {}}))
        if (use.dependant.size() == 2 && use.dependant[1].isIndex())
            named[{use.dependant[0].key, use.dependant[1].index}].insert(
                valueAt(root, use.path).text().substr(use.begin, use.length));
    for (const auto& [place, names] : named)
        if (std::ranges::any_of(names, isSelected))
            clip.users.push_back(Value::object({{"list", place.first},
                                                {"index", place.second},
                                                {"names", Value::Array(names.begin(), names.end())},
                                                {"record", valueAt(root, {place.first, place.second})}}));
    return clip;
}

std::vector<MapThing> Clip::things(const Rules& rules) const {
    std::vector<MapThing> found;
    for (const bool ofAgents : {false, true})
        for (const Value& record : ofAgents ? agents : objects)
            found.emplace_back(record, ofAgents, 0, rules);
    return found;
}

std::string Clip::text() const {
    Value piece = Value::object({{"objects", objects}, {"agents", agents}, {"jobs", jobs}, {"users", users}});
    if (area) {
        Value::Array rows;
        for (int y = area->min.y; y <= area->max.y; ++y) {
            std::string row = tiles.row(y).substr(area->min.x, area->width());
            std::ranges::replace_if(
                row, [](char glyph) { return (glyph & 0x80) != 0; }, TileGrid::floor);
            rows.emplace_back(std::move(row));
        }
        piece.set("at", area->min).set("rows", rows);
    }
    return toIndentedJson(piece);
}

std::optional<Clip> Clip::parse(const Document& document, const std::string& text) {
    const Value piece = parseJson(text).value_or(Value());
    Clip clip;
    for (const bool agents : {false, true})
        for (const Value& record : piece[agents ? "agents" : "objects"].items())
            if (record["at"].pos())
                (agents ? clip.agents : clip.objects).push_back(record);
    clip.jobs = piece["jobs"];
    clip.users = piece["users"].items();
    const Value::Array& rows = piece["rows"].items();
    const Pos corner = piece["at"].pos().value_or(Pos(-1, -1));
    clip.tiles = TileGrid(limits::mapSide, limits::mapSide);
    if (!rows.empty() && !rows[0].text().empty() && clip.tiles.contains(corner)) {
        const auto side = [](std::size_t size) {
            return static_cast<int>(std::min<std::size_t>(size, limits::mapSide));
        };
        clip.area = Rect::sized(corner, side(rows[0].text().size()), side(rows.size())).clipped(clip.tiles.bounds());
        clip.area->forEach([&](Pos tile) {
            if (const std::string& row = rows[tile.y - corner.y].text(); tile.x - corner.x < std::ssize(row))
                clip.tiles.set(tile, row[tile.x - corner.x]);
        });
    }
    if (!clip.area && clip.objects.empty() && clip.agents.empty())
        return std::nullopt;
    return withBounds(std::move(clip), document.rules());
}

} // namespace reeve::editor
