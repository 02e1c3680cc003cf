#pragma once

#include "core/import/conversion.h"

// A scenario keeps a packed copy of the terrain that its last import made. Whatever differs from that copy was painted
// in Reeve, and so can outlive the next import.

namespace reeve {

enum class PaintedTiles { Keep, Discard };

/// Some rows of glyphs, and the foreign map's coordinates of their top left tile.
struct PlacedRows {
    std::vector<std::string> rows;
    int left = 0;
    int top = 0;

    /// By the foreign map's coordinates. 0 outside the rows.
    char at(int x, int y) const;
};

Value packTerrain(const PlacedRows& terrain);
/// Nothing if it is absent or damaged.
std::optional<PlacedRows> unpackTerrain(const Value& packed);

/// Paints on `imported` again what `present` has and `lastImport` had not, unless the map has changed that tile too.
/// Without `lastImport` nothing can be kept. Adds sentences on what was kept and lost, and returns whether any was
/// lost.
bool carryOverPaint(const PlacedRows& present, const std::optional<PlacedRows>& lastImport, PlacedRows& imported,
                    const std::vector<DrawnThing>& objects, PaintedTiles painted, std::vector<std::string>& notes);

} // namespace reeve
