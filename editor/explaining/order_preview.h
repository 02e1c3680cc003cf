#pragma once

#include "core/base/value.h"

#include <QString>

class QColor;
class QPainter;

namespace reeve::editor {

class MapView;

/// Shows on the map what the orders would do, as far as it concerns what is in view.
void paintOrders(QPainter& painter, const MapView& map, const std::vector<Value>& orders);
/// The same for one order of the scenario, more lightly, and labelled only if there is a `caption` to add.
/// Returns whether it is in view. Only an order that changes the map is shown.
bool paintTimedOrder(QPainter& painter, const MapView& map, const Value& order, const QColor& colour,
                     const std::optional<QString>& caption);
void paintOutline(QPainter& painter, Rect area);
/// Rings a tile.
void paintPin(QPainter& painter, const MapView& map, Pos tile);

} // namespace reeve::editor
