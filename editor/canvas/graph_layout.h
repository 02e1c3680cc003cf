#pragma once

#include "core/source/graph.h"

#include <QFont>
#include <QPainterPath>
#include <QRectF>

#include <vector>

namespace reeve::editor {

/// Where the parts of a graph are drawn.
struct GraphLayout {
    static constexpr QSizeF nodeSize{108, 42};

    struct Box {
        QRectF rect;
        QString title;
    };
    struct Arrow {
        /// Into the graph's edges, or -1 for the way in that `Graph::start` implies.
        int edge = -1;
        /// Into `boxes`.
        std::size_t from = 0;
        std::size_t to = 0;
        QPainterPath path;
        /// The edge's label, or its guard where there is room for that.
        QString text;
        QRectF textRect;
    };

    /// The graph's nodes in order, then the way in ("Idle" or "Start") and the ends.
    std::vector<Box> boxes;
    std::vector<Arrow> arrows;
    QRectF bounds;

    static GraphLayout of(const Graph& graph, bool topLevel, const QFont& labelFont);
};

/// Gives a position to each node that has none.
void placeNodes(Graph& graph);

} // namespace reeve::editor
