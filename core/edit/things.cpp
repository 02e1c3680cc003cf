#include "core/edit/things.h"

#include "core/base/limits.h"
#include "core/scenario/rules.h"

namespace reeve {
namespace {

constexpr int cellSide = 16;
constexpr int cellsAcross = limits::mapSide / cellSide;

Pos cellOf(Pos tile) {
    return {std::clamp(tile.x / cellSide, 0, cellsAcross - 1), std::clamp(tile.y / cellSide, 0, cellsAcross - 1)};
}

Rect cellsOf(Rect area) {
    return {cellOf(area.min), cellOf(area.max)};
}

} // namespace

MapThing::MapThing(Value written, bool agent, int place, const Rules& rules)
    : record(std::move(written)), isAgent(agent), index(place) {
    if (const TypeId id = rules.types.find(record["type"].text()))
        type = &rules.types[id];
    const Pos size = type && !isAgent ? type->size : Pos(1, 1);
    area = Rect::sized(record["at"].pos().value_or(Pos()), size.x, size.y);
}

int MapThing::radius() const {
    return std::min(record["radius"].integer(type ? type->radius : -1), limits::radius);
}

bool MapThing::blocks() const {
    return !isAgent && (!type || type->blocks);
}

MapThings::MapThings(const Value& root, const Rules& rules) {
    for (const bool agents : {false, true}) {
        const Value::Array& records = root[agents ? "agents" : "objects"].items();
        for (int at = 0; at < std::ssize(records); ++at)
            if (records[at].isObject())
                all_.emplace_back(records[at], agents, at, rules);
    }
    for (int at = 0; at < std::ssize(all_); ++at) {
        byId_.emplace(all_[at].id(), at);
        cellsOf(all_[at].area).forEach([&](Pos cell) { byCell_[cell.y * cellsAcross + cell.x].push_back(at); });
    }
}

const MapThing* MapThings::find(const std::string& id) const {
    const auto found = byId_.find(id);
    return found == byId_.end() ? nullptr : &all_[found->second];
}

const MapThing* MapThings::at(Pos tile) const {
    const MapThing* top = nullptr;
    forEachIn(Rect::at(tile), [&](const MapThing& thing) { top = &thing; });
    return top;
}

void MapThings::forEachIn(Rect area, FunctionRef<void(const MapThing&)> visit) const {
    cellsOf(area).forEach([&](Pos cell) {
        const auto found = byCell_.find(cell.y * cellsAcross + cell.x);
        if (found == byCell_.end())
            return;
        // One that lies in several cells is visited from the first.
        for (const int at : found->second)
            if (overlap(all_[at].area, area) && cellOf(all_[at].area.clipped(area).min) == cell)
                visit(all_[at]);
    });
}

} // namespace reeve
