#pragma once

#include "core/base/function_ref.h"
#include "core/import/foreign_map.h"

#include <optional>

namespace reeve {

/// Some tiles of a foreign map. `left` and `top` are the map's own coordinates of the tile that counts as (0, 0).
struct TileWindow {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
};

/// Visits the tiles that a figure covers, some perhaps twice. These are the tiles whose centres it holds. Where it
/// passes between two neighbouring centres, it also covers the nearer one, so that a thin fence stays closed and does
/// not grow longer. A figure that does neither covers nothing.
void forEachCoveredTile(const TileWindow& window, const ForeignMap::Figure& figure, FunctionRef<void(Pos)> visit);

/// The top left tile of something of this size that stands where the figure is drawn. Nothing if it is off the window.
std::optional<Pos> standingPlace(const TileWindow& window, const ForeignMap::Figure& figure, int width, int height);

/// The area of a figure's bounding box, in tiles.
double boundingArea(const ForeignMap::Figure& figure);

} // namespace reeve
