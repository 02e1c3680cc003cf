#pragma once

#include "core/base/value.h"

class QPainter;

namespace reeve::editor {

class MapView;

/// Shows on the map what the orders would do, as far as it concerns what is in view.
void paintOrders(QPainter& painter, const MapView& map, const std::vector<Value>& orders);
/// Rings a tile.
void paintPin(QPainter& painter, const MapView& map, Pos tile);

} // namespace reeve::editor
