#pragma once

#include "core/base/function_ref.h"
#include "core/import/foreign_map.h"

#include <optional>

namespace reeve {

/// Visits the tiles of `map` that an object's outline covers, counted from its top left; some perhaps twice. An area
/// covers the tiles whose centres it holds or, if it is too thin for that, those that its edge passes through.
void forEachCoveredTile(const ForeignMap& map, const ForeignMap::Object& object, FunctionRef<void(Pos)> visit);

/// The top left tile of something of this size that stands where the object is drawn. Nothing if it is off the map.
std::optional<Pos> standingPlace(const ForeignMap& map, const ForeignMap::Object& object, int width, int height);

} // namespace reeve
