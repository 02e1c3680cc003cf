#pragma once

#include "core/import/key_uses.h"
#include "core/import/mapping.h"

namespace reeve {

/// `12 cells and 1 object`; empty if neither is counted.
std::string amountText(std::int64_t cells, std::int64_t objects);

/// `layer:Ground and layer:Cliffs`, for the first few layers.
std::string layerNames(const ForeignMap& map);

struct LeftOut {
    /// A key that would bring it in, or a description.
    std::string what;
    std::int64_t cells = 0;
    std::int64_t objects = 0;
    std::string why;
    /// The choice that brings it in, where one is known: `layer:Walls=wall`.
    std::string undo;

    std::string amount() const { return amountText(cells, objects); }
};

/// What a key was taken to mean, with nothing to go by but its name.
struct Guess {
    std::string key;
    const ImportTarget* target = nullptr;
    std::int64_t cells = 0;
    std::int64_t objects = 0;

    std::string amount() const { return amountText(cells, objects); }
    /// The choice that takes it back: `layer:Walls=none`.
    std::string undo() const { return key + '=' + std::string(Mapping::none); }
};

/// An object or agent that a map asks for.
struct DrawnThing {
    const ImportTarget* type = nullptr;
    Pos at;
    /// An identity that lasts from one import to the next: the object's number, or the file's coordinates of its cell.
    std::string origin;
    /// Its name on the map, if any.
    std::string name;
    /// Keys of the scenario, from its custom properties.
    Value settings;

    Rect footprint() const { return Rect::sized(at, type->width, type->height); }
};

/// A foreign map in our terms. It points into the mapping that it was made with.
struct Conversion {
    std::vector<std::string> rows;
    std::vector<DrawnThing> objects;
    std::vector<DrawnThing> agents;
    /// Both have the largest first.
    std::vector<LeftOut> leftOut;
    std::vector<Guess> guesses;

    bool hasWalls() const;
};

Conversion convert(const ForeignMap& map, const Mapping& mapping);

} // namespace reeve
