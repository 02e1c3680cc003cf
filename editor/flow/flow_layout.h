#pragma once

#include "core/flow/flow_graph.h"

#include <QPainterPath>

namespace reeve::editor {

/// Where a flow diagram's cards and links are. Goods go from left to right, a column a step, and chains that share
/// nothing stand one under another.
struct FlowLayout {
    struct Link {
        QPainterPath path;
        double width = 0;
        /// The middle of its first stretch, for its label.
        QPointF label;
    };

    static constexpr double cardWidth = 112;

    /// One for each of the graph's nodes and links.
    std::vector<QRectF> cards;
    std::vector<Link> links;
    QRectF bounds;

    /// `gap` is the room between two columns.
    static FlowLayout of(const FlowGraph& graph, const std::vector<double>& cardHeights, double gap);
};

} // namespace reeve::editor
