#pragma once

#include "core/source/graph.h"

#include <QSizeF>

namespace reeve::editor {

/// Gives every node a position, in rows that lead down from the start and with few edges crossing. This is Sugiyama's
/// method. `pitch` is the least distance between the centres of two nodes.
void placeInRows(Graph& graph, QSizeF pitch);

} // namespace reeve::editor
