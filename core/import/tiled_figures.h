#pragma once

#include "core/import/foreign_map.h"
#include "core/import/tiled_document.h"

// Where Tiled draws an object. All of these are in pixels.

namespace reeve::tiled {

/// The shape of an object that is no tile, from its own position and before its rotation.
ForeignMap::Figure figureOf(const Value& object, const Fields& fields);

/// Turns a figure by the object's rotation, and moves it to the object's position.
void placeFigure(ForeignMap::Figure& figure, const Value& object, const Fields& fields);

} // namespace reeve::tiled
