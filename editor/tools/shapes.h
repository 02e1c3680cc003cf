#pragma once

#include "core/base/function_ref.h"
#include "core/base/geometry.h"

namespace reeve::editor {

class TileGrid;

using VisitTile = FunctionRef<void(Pos)>;

/// From one end to the other, both included.
void traceLine(Pos from, Pos to, VisitTile visit);
/// The tiles joined to `start` by edges that have its glyph, within `limit`.
void traceRegion(const TileGrid& tiles, Pos start, Rect limit, VisitTile visit);

} // namespace reeve::editor
