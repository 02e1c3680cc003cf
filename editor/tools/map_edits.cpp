#include "editor/tools/map_edits.h"

#include "core/base/text.h"
#include "core/edit/jobs.h"
#include "core/edit/references.h"
#include "core/edit/things.h"
#include "core/import/import.h"
#include "core/scenario/rules.h"
#include "core/scenario/terrain.h"
#include "editor/document/document.h"
#include "editor/document/place_words.h"
#include "editor/widgets/words.h"

namespace reeve::editor {
namespace {

/// A fill that strays must not bury the file in objects.
constexpr std::size_t mostAtOnce = 10000;

bool isBlocked(char glyph) {
    const std::optional<Terrain> terrain = terrainOfGlyph(glyph);
    return !terrain || blocksWalking(*terrain);
}

Rect shifted(Rect area, Pos by) {
    return {area.min + by, area.max + by};
}

Pos opposite(Pos by) {
    return {-by.x, -by.y};
}

Value shifted(Value record, Pos by, Rect map) {
    setAt(record, {"at"}, record["at"].pos().value_or(Pos()) + by);
    const Value::Array route = record["route"].items();
    for (std::size_t at = 0; at < route.size(); ++at)
        if (const std::optional<Pos> waypoint = route[at].pos(); waypoint && map.contains(*waypoint + by))
            setAt(record, {"route", at}, *waypoint + by);
    return record;
}

} // namespace

QString glyphName(const Document& document, char glyph) {
    if (const std::optional<Terrain> terrain = terrainOfGlyph(glyph))
        return terrainName(*terrain);
    const TypeId type = document.rules().typeOfGlyph(glyph);
    return type ? spokenName(document.rules().types[type].name) : "unknown glyph";
}

Rect footprint(const TypeDef& type, Pos at) {
    return type.isAgent ? Rect::at(at) : Rect::sized(at, type.size.x, type.size.y);
}

MapEdit::MapEdit(const Document& document) : document_(document), content_(document.content()) {}

template <class GlyphAt>
QString MapEdit::obstacle(Rect area, bool agent, bool blocks, const GlyphAt& glyphAt, const Selection& lifted) const {
    if (area.clipped(content_.tiles.bounds()) != area)
        return "off the map";
    QString found;
    area.forEach([&](Pos tile) {
        if (isBlocked(glyphAt(tile)))
            found = glyphName(document_, glyphAt(tile));
        else if (covered_.contains(tile))
            found = "another";
    });
    document_.things().forEachIn(area, [&](const MapThing& other) {
        if ((blocks || other.blocks() || agent == other.isAgent) && !lifted.ids.contains(other.id()))
            found = qt(other.id());
    });
    return found.isEmpty() ? found : found + " is in the way";
}

QString MapEdit::obstacle(const Swatch& swatch, Pos tile) const {
    if (swatch.glyph != 0) {
        const MapThing* thing = isBlocked(swatch.glyph) ? document_.things().at(tile) : nullptr;
        return thing ? qt(thing->id()) + " is in the way" : QString();
    }
    const TypeId id = document_.rules().types.find(swatch.type);
    if (!id)
        return "pick something in the palette";
    const TypeDef& type = document_.rules().types[id];
    const auto glyphAt = [&](Pos at) { return content_.tiles.at(at); };
    return obstacle(footprint(type, tile), type.isAgent, !type.isAgent && type.blocks, glyphAt, {});
}

void MapEdit::put(const Swatch& swatch, Pos tile) {
    if (swatch.glyph != 0) {
        if (!isBlocked(swatch.glyph) || !document_.things().at(tile))
            content_.tiles.set(tile, swatch.glyph);
        return;
    }
    overflowed_ = newIds_.size() >= mostAtOnce;
    if (overflowed_ || !obstacle(swatch, tile).isEmpty())
        return;
    const TypeDef& type = document_.rules().types[document_.rules().types.find(swatch.type)];
    footprint(type, tile).forEach([&](Pos at) { covered_.insert(at); });
    const std::string& id = *placed_.insert(freeId(type.name + "_1")).first;
    insertAt(content_.root, {type.isAgent ? "agents" : "objects"},
             Value::object({{"id", id}, {"type", type.name}, {"at", tile}}));
}

std::string MapEdit::freeId(std::string id) {
    if (newIds_.empty())
        for (const Value& order : content_.root["orders"].items())
            for (const char* placed : {"object", "agent"})
                if (order[placed].has("id"))
                    newIds_.insert(order[placed]["id"].text());
    std::string stem = id.substr(0, id.find_last_not_of("0123456789") + 1);
    if (stem == id)
        stem += '_';
    // Going on from the last number keeps a large batch from trying the same ones again and again.
    constexpr int smallBatch = 100;
    int number = nextNumber_ > smallBatch ? nextNumber_ : 1;
    while (document_.things().find(id) || !newIds_.insert(id).second)
        id = stem + std::to_string(++number);
    nextNumber_ = number;
    return id;
}

void MapEdit::erase(Pos tile) {
    bool any = false;
    document_.things().forEachIn(Rect::at(tile), [&](const MapThing& thing) {
        removed_.insert(thing.id());
        any = true;
    });
    if (!any)
        content_.tiles.set(tile, TileGrid::floor);
}

void MapEdit::clear(const Selection& selection) {
    if (selection.area)
        selection.area->forEach([&](Pos tile) { content_.tiles.set(tile, TileGrid::floor); });
}

void MapEdit::erase(const Selection& selection) {
    clear(selection);
    removed_.insert(selection.ids.begin(), selection.ids.end());
}

QString MapEdit::obstacle(const Clip& clip, Pos by, const Selection& lifted) const {
    const auto carried = [&](Pos tile) { return clip.glyphAt(tile + opposite(by)); };
    const auto glyphAt = [&](Pos tile) {
        const bool replaced = carried(tile) != TileGrid::floor || (lifted.area && lifted.area->contains(tile));
        return replaced ? carried(tile) : content_.tiles.at(tile);
    };
    if (lifted.area && shifted(*lifted.area, by).clipped(content_.tiles.bounds()) != shifted(*lifted.area, by))
        return "off the map";
    QString found;
    for (const MapThing& thing : clip.things(document_.rules()))
        if (found.isEmpty())
            found = obstacle(shifted(thing.area, by), thing.isAgent, thing.blocks(), glyphAt, lifted);
    if (clip.area && found.isEmpty())
        document_.things().forEachIn(shifted(*clip.area, by), [&](const MapThing& other) {
            other.area.forEach([&](Pos tile) {
                if (isBlocked(carried(tile)) && !lifted.ids.contains(other.id()))
                    found = qt(other.id()) + " is in the way";
            });
        });
    return found;
}

void MapEdit::stamp(const Clip& clip, Pos by) {
    if (clip.area)
        clip.area->forEach([&](Pos tile) {
            if (const char glyph = clip.tiles.at(tile); glyph != TileGrid::floor)
                content_.tiles.set(tile + by, glyph);
        });
}

Selection MapEdit::move(const Selection& selection, Pos by) {
    clear(selection);
    stamp({.tiles = document_.tiles(), .area = selection.area}, by);
    for (const std::string& id : selection.ids)
        if (const MapThing* thing = document_.things().find(id))
            setAt(content_.root, thing->path(), shifted(thing->record, by, content_.tiles.bounds()));
    return {selection.area ? std::optional(shifted(*selection.area, by)) : std::nullopt, selection.ids};
}

Selection MapEdit::paste(const Clip& clip, Pos by) {
    stamp(clip, by);
    Selection pasted;
    if (clip.area && overlap(shifted(*clip.area, by), content_.tiles.bounds()))
        pasted.area = shifted(*clip.area, by).clipped(content_.tiles.bounds());
    std::map<std::string, std::string> copies;
    for (const MapThing& thing : clip.things(document_.rules())) {
        const std::string id = copies[thing.id()] = freeId(thing.id());
        insertAt(content_.root, {thing.isAgent ? "agents" : "objects"},
                 shifted(thing.record, by, content_.tiles.bounds()).set("id", id));
        pasted.ids.insert(id);
    }
    restoreUsers(clip, copies);
    restoreJobs(clip, copies);
    return pasted;
}

void MapEdit::restoreUsers(const Clip& clip, const std::map<std::string, std::string>& copies) {
    const std::vector<std::string> known = document_.names(ParamKind::Entity);
    const auto isBack = [&](const Value& id) {
        return copies.contains(id.text()) && copies.at(id.text()) == id.text();
    };
    const auto exists = [&](const Value& id) { return isBack(id) || std::ranges::count(known, id.text()) > 0; };
    for (const Value& user : clip.users) {
        const std::string& list = user["list"].text();
        const Value::Array& names = user["names"].items();
        Value record = user["record"];
        if ((list != "orders" && list != "goals" && list != "expect") || !std::ranges::any_of(names, isBack) ||
            !std::ranges::all_of(names, exists))
            continue;
        const Value::Array& present = content_.root[list].items();
        int index = std::clamp<int>(user["index"].integer(), 0, static_cast<int>(present.size()));
        const auto setsFirstJob = [&](const Value& order) {
            return foldedName(order["do"].text()) == "assign" && order["agent"] == record["agent"] &&
                   tickOf(order, document_.clock()) == 0;
        };
        if (setsFirstJob(record)) {
            if (std::ranges::count(clip.jobs[record["agent"].text()].items(), record["to"]) == 0)
                continue;
            // It joins the worker's other jobs from behind, so that none ends another. `restoreJobs` ranks them.
            record.set("add", true);
            index = std::max<int>(index, present.rend() - std::find_if(present.rbegin(), present.rend(), setsFirstJob));
        }
        insertAt(content_.root, {list}, record, index);
    }
}

void MapEdit::restoreJobs(const Clip& clip, const std::map<std::string, std::string>& copies) {
    Jobs present = jobsAtStart(document_.root(), document_.clock());
    Jobs jobs;
    for (const Member& worker : clip.jobs.members()) {
        const auto pasted = copies.find(worker.key);
        const Value::Array& buildings = worker.value.items();
        for (std::size_t rank = 0; rank < buildings.size(); ++rank) {
            const std::string& building = buildings[rank].text();
            const auto copy = copies.find(building);
            if (pasted != copies.end() && (copy != copies.end() || document_.things().find(building))) {
                // A pasted worker works at the copy of its building, or else at the same one.
                jobs[pasted->second].push_back(copy != copies.end() ? copy->second : building);
            } else if (copy != copies.end() && copy->second == building && document_.things().find(worker.key)) {
                // A building that was cut gets back the workers that stayed behind.
                std::vector<std::string>& own = jobs.try_emplace(worker.key, present[worker.key]).first->second;
                own.insert(own.begin() + static_cast<std::ptrdiff_t>(std::min(rank, own.size())), building);
            }
        }
    }
    if (!jobs.empty())
        setJobs(content_.root, document_.clock(), jobs);
}

void MapEdit::resize(int width, int height, Pos offset) {
    const TileGrid& old = document_.tiles();
    std::vector<std::string> rows(height, std::string(width, TileGrid::floor));
    const Rect kept = shifted(old.bounds(), offset).clipped(Rect::sized({}, width, height));
    for (int y = kept.min.y; y <= kept.max.y && kept.width() > 0; ++y)
        rows[y].replace(kept.min.x, kept.width(), old.row(y - offset.y), kept.min.x - offset.x, kept.width());
    content_.tiles = TileGrid(rows);
    for (const MapThing& thing : document_.things().all())
        if (const Rect area = shifted(thing.area, offset); area.clipped(content_.tiles.bounds()) != area)
            removed_.insert(thing.id());
    if (offset == Pos())
        return;
    content_.relabel({.shift = offset}, document_.rules());
    shiftImportOrigin(content_.root, offset);
}

std::vector<std::string> MapEdit::dependants() const {
    if (removed_.empty())
        return {};
    return usersInWords(content_.root, usesOf(content_.root, document_.rules(), {ParamKind::Entity, removed_, {}}));
}

Content MapEdit::content() && {
    if (removed_.empty())
        return std::move(content_);
    // One whose first job goes keeps its others in their ranks.
    Jobs jobs = jobsAtStart(content_.root, document_.clock());
    for (auto worker = jobs.begin(); worker != jobs.end();) {
        const auto lost = std::erase_if(worker->second, [&](const std::string& id) { return removed_.contains(id); });
        worker = lost > 0 ? std::next(worker) : jobs.erase(worker);
    }
    if (!jobs.empty())
        setJobs(content_.root, document_.clock(), jobs);
    removeUses(content_.root, document_.rules(), {ParamKind::Entity, removed_, {}});
    for (const char* list : {"objects", "agents"}) {
        Value records = content_.root[list];
        if (std::erase_if(records.editItems(),
                          [&](const Value& record) { return removed_.contains(record["id"].text()); }) > 0)
            setAt(content_.root, {list}, records);
    }
    return std::move(content_);
}

} // namespace reeve::editor
