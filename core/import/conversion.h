#pragma once

#include "core/import/mapping.h"

namespace reeve {

/// How much of a foreign map has one key.
struct KeyUse {
    std::string key;
    std::int64_t cells = 0;
    std::int64_t objects = 0;
    /// The first tile that has it, for a picture; 0 for none.
    std::uint32_t tile = 0;
};

/// Every key in use, broad kinds first, and within a kind in the order of their names and numbers.
std::vector<KeyUse> keysInUse(const ForeignMap& map);

struct LeftOut {
    /// A key that would bring it in, or a description.
    std::string what;
    std::int64_t cells = 0;
    std::int64_t objects = 0;
    std::string why;

    /// `12 cells and 1 object`; empty if neither is counted.
    std::string amount() const;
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
    /// What was not imported, the largest first.
    std::vector<LeftOut> leftOut;
};

Conversion convert(const ForeignMap& map, const Mapping& mapping);

} // namespace reeve
