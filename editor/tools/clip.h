#pragma once

#include "core/edit/things.h"
#include "editor/document/tile_grid.h"

#include <set>

namespace reeve::editor {

class Document;

struct Selection {
    /// Its tiles move and are copied too, but for plain floor.
    std::optional<Rect> area;
    std::set<std::string> ids;

    bool empty() const { return !area && ids.empty(); }
    bool operator==(const Selection&) const = default;
};

/// A piece of a map, where it was taken from.
struct Clip {
    static Clip of(const Document& document, const Selection& selection);
    /// For the clipboard: the same, with its `users`.
    static Clip copied(const Document& document, const Selection& selection);
    /// From the clipboard's text.
    static std::optional<Clip> parse(const Document& document, const std::string& text);
    std::string text() const;
    std::vector<MapThing> things(const Rules& rules) const;
    /// Floor outside `area`.
    char glyphAt(Pos tile) const { return area && area->contains(tile) ? tiles.at(tile) : TileGrid::floor; }

    Rect bounds;
    TileGrid tiles;
    std::optional<Rect> area;
    Value::Array objects;
    Value::Array agents;
    /// The buildings at which each of those agents works, and after `copied` each worker of those objects too.
    Value jobs;
    /// The orders, goals and expectations that name those things, each with its list, its place there, and all the ids
    /// that it names. They come back when a thing that was cut is pasted.
    Value::Array users;
};

} // namespace reeve::editor
