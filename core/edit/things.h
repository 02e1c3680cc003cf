#pragma once

#include "core/base/function_ref.h"
#include "core/edit/json_edit.h"

#include <unordered_map>

namespace reeve {

struct Rules;
struct TypeDef;

/// An object or agent that the file lists.
struct MapThing {
    /// `rules` must outlive it.
    MapThing(Value written, bool agent, int place, const Rules& rules);

    const std::string& id() const { return record["id"].text(); }
    JsonPath path() const { return {isAgent ? "agents" : "objects", index}; }
    /// Negative for none.
    int radius() const;
    bool blocks() const;

    Value record;
    bool isAgent = false;
    int index = 0;
    /// Null if the type is unknown.
    const TypeDef* type = nullptr;
    Rect area;
};

/// Finds a file's objects and agents by id and by place, at a cost that does not grow with the map.
class MapThings {
public:
    MapThings(const Value& root, const Rules& rules);

    /// The objects, then the agents.
    const std::vector<MapThing>& all() const { return all_; }
    const MapThing* find(const std::string& id) const;
    /// The thing on a tile: an agent rather than an object.
    const MapThing* at(Pos tile) const;
    void forEachIn(Rect area, FunctionRef<void(const MapThing&)> visit) const;

private:
    std::vector<MapThing> all_;
    std::unordered_map<std::string_view, int> byId_;
    std::unordered_map<int, std::vector<int>> byCell_;
};

} // namespace reeve
