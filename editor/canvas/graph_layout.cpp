#include "editor/canvas/graph_layout.h"

#include "editor/canvas/graph_rows.h"
#include "editor/widgets/words.h"

#include <QFontMetricsF>
#include <QObject>

#include <array>
#include <limits>
#include <map>

namespace reeve::editor {
namespace {

constexpr QSizeF pitch{170, 110};
constexpr QSizeF terminalSize{66, 26};
/// Past this many edges, they are not steered around nodes and labels.
constexpr std::size_t carefulEdges = 150;

using Box = GraphLayout::Box;
using Arrow = GraphLayout::Arrow;

QRectF around(QPointF centre, QSizeF size) {
    return {centre - QPointF(size.width(), size.height()) / 2, size};
}

QRectF grown(const QRectF& rect, double by) {
    return rect.adjusted(-by, -by, by, by);
}

std::map<std::string_view, std::size_t> indexByName(const Graph& graph) {
    std::map<std::string_view, std::size_t> indices;
    for (std::size_t i = 0; i < graph.nodes.size(); ++i)
        indices.emplace(graph.nodes[i].name, i);
    return indices;
}

/// In a square of `count` places that runs to and fro, so that a chain of nodes stays a chain.
GraphPoint gridPoint(int nth, std::size_t count) {
    const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
    const int row = nth / columns;
    const int column = row % 2 ? columns - 1 - nth % columns : nth % columns;
    return {column * pitch.width(), row * pitch.height()};
}

/// A chain stands in one column, which a panel could only show very small. This folds it to and fro.
void foldColumn(Graph& graph) {
    std::map<double, GraphNode*> byRow;
    for (GraphNode& node : graph.nodes)
        if (!node.at || !byRow.emplace(node.at->y, &node).second)
            return;
    for (int nth = 0; const auto& [y, node] : byRow)
        node->at = gridPoint(nth++, graph.nodes.size());
}

bool crosses(const QPainterPath& path, const QRectF& rect) {
    if (!grown(path.controlPointRect(), 1).intersects(rect))
        return false;
    for (int i = 0; i <= 24; ++i)
        if (rect.contains(path.pointAtPercent(i / 24.0)))
            return true;
    return false;
}

/// Beside `neighbour`, clear of other boxes, and enlarging the drawing as little as it can.
QRectF freeSpot(const std::vector<Box>& boxes, const QRectF& neighbour, const std::vector<QPointF>& ways) {
    QRectF all;
    for (const Box& box : boxes)
        all |= box.rect;
    QRectF best = around({neighbour.center().x(), all.bottom() + 50}, terminalSize);
    double least = std::numeric_limits<double>::max();
    for (const QPointF way : ways) {
        const QRectF spot = around(neighbour.center() + QPointF(way.x() * 140, way.y() * 88), terminalSize);
        const QRectF whole = all | spot;
        const double size = std::max(whole.width(), whole.height() * 1.25);
        const auto overlaps = [&](const Box& box) { return grown(box.rect, 24).intersects(spot); };
        if (size < least - 1 && std::ranges::none_of(boxes, overlaps)) {
            least = size;
            best = spot;
        }
    }
    return best;
}

/// From the edge of one box to the edge of another, moved sideways by `shift` and bowed by `bow`.
QPainterPath curve(const QRectF& from, const QRectF& to, double shift, double bow) {
    const QLineF line(from.center(), to.center());
    const QPointF side = QPointF(-line.dy(), line.dx()) / std::max(1.0, line.length());
    const QPointF a = line.p1() + side * std::clamp(shift, -13.0, 13.0);
    const QPointF b = line.p2() + side * std::clamp(shift, -13.0, 13.0);
    const QPointF control = line.center() + side * (shift * 2 + bow);
    const auto blossom = [&](double s, double t) {
        return a * (1 - s) * (1 - t) + control * ((1 - s) * t + s * (1 - t)) + b * s * t;
    };
    const auto exit = [&](const QRectF& box, double inside) {
        double outside = 1 - inside;
        for (int i = 0; i < 12; ++i) {
            const double middle = (inside + outside) / 2;
            (box.contains(blossom(middle, middle)) ? inside : outside) = middle;
        }
        return outside;
    };
    const double begin = exit(grown(from, 1), 0);
    const double end = exit(grown(to, 2), 1);
    QPainterPath path(blossom(begin, begin));
    path.quadTo(blossom(begin, end), blossom(end, end));
    return path;
}

QPainterPath loop(const QRectF& box, int nth) {
    const double reach = 36 + 14 * nth;
    QPainterPath path(QPointF(box.center().x() + 16 + 8 * nth, box.bottom()));
    const QPointF end(box.center().x() - 16 - 8 * nth, box.bottom() + 2);
    path.cubicTo(path.currentPosition() + QPointF(14, reach), end + QPointF(-14, reach), end);
    return path;
}

void route(GraphLayout& layout) {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<Arrow*>> bundles;
    for (Arrow& arrow : layout.arrows)
        bundles[std::minmax(arrow.from, arrow.to)].push_back(&arrow);
    QRectF all;
    for (const Box& box : layout.boxes)
        all |= box.rect;
    for (const auto& [ends, bundle] : bundles)
        for (std::size_t nth = 0; nth < bundle.size(); ++nth) {
            Arrow& arrow = *bundle[nth];
            const QRectF& from = layout.boxes[arrow.from].rect;
            const QRectF& to = layout.boxes[arrow.to].rect;
            if (arrow.from == arrow.to) {
                arrow.path = loop(from, static_cast<int>(nth));
                continue;
            }
            const double place = static_cast<double>(nth) - static_cast<double>(bundle.size() - 1) / 2;
            const double shift = place * (arrow.from == ends.first ? -16 : 16);
            const auto blocked = [&](const QPainterPath& path) {
                return std::ranges::any_of(layout.boxes, [&](const Box& box) {
                    return &box.rect != &from && &box.rect != &to && crosses(path, grown(box.rect, 6));
                });
            };
            arrow.path = curve(from, to, shift, 0);
            for (int bow = 40; bow <= 240 && layout.arrows.size() <= carefulEdges && blocked(arrow.path); bow += 25) {
                // Of the two ways round, the outer one meets fewer other edges.
                std::array ways{curve(from, to, shift, bow), curve(from, to, shift, -bow)};
                const auto out = [&](const QPainterPath& way) {
                    return QLineF(way.pointAtPercent(0.5), all.center()).length();
                };
                if (out(ways[1]) > out(ways[0]))
                    std::swap(ways[0], ways[1]);
                if (const auto clear = std::ranges::find_if_not(ways, blocked); clear != ways.end())
                    arrow.path = *clear;
            }
        }
}

/// Finds the place along an arrow at which its text covers least. Returns how much that is. Leaving `room`
/// counts as `outside`.
int placeText(const GraphLayout& layout, Arrow& arrow, QSizeF size, const QRectF& room, int outside) {
    int least = std::numeric_limits<int>::max();
    for (const double part : {0.5, 0.36, 0.64, 0.24, 0.76})
        for (const QPointF side : {QPointF(0, 0), QPointF(1, 0), QPointF(-1, 0), QPointF(0, -1), QPointF(0, 1)}) {
            const QPointF offset(side.x() * (size.width() / 2 + 2), side.y() * (size.height() / 2 + 2));
            const QRectF spot = around(arrow.path.pointAtPercent(part) + offset, size);
            // On a short arrow, the text would hide it.
            const double along = std::abs(arrow.path.currentPosition().x() - arrow.path.pointAtPercent(0).x()) >
                                         arrow.path.length() * 0.7
                                     ? size.width()
                                     : size.height();
            int covered = side.isNull() && arrow.path.length() < along + 44 ? 2 : 0;
            covered += room.contains(spot) ? 0 : outside;
            for (const Box& box : layout.boxes)
                covered += grown(box.rect, 3).intersects(spot) ? 8 : 0;
            for (const Arrow& other : layout.arrows)
                if (&other != &arrow && layout.arrows.size() <= carefulEdges)
                    covered += (other.textRect.intersects(spot) ? 8 : 0) + (crosses(other.path, spot) ? 1 : 0);
            if (covered < least) {
                least = covered;
                arrow.textRect = spot;
            }
            if (least == 0)
                return 0;
        }
    return least;
}

void addTexts(GraphLayout& layout, const Graph& graph, const QFont& font) {
    const QFontMetricsF metrics(font);
    for (const bool guards : {false, true})
        for (Arrow& arrow : layout.arrows) {
            const GraphEdge* edge = arrow.edge < 0 ? nullptr : &graph.edges[static_cast<std::size_t>(arrow.edge)];
            if (!edge || guards != edge->label.empty())
                continue;
            const bool yields = edge->on == GraphEdge::On::Yield;
            arrow.text = !guards ? qt(edge->label) : yields ? QObject::tr("yields") : spokenName(edge->guard);
            if (arrow.text.isEmpty())
                continue;
            const QSizeF size = metrics.boundingRect(QRectF(0, 0, 72, 500), Qt::TextWordWrap, arrow.text).size();
            const int covered = placeText(layout, arrow, size.boundedTo({160, 4 * metrics.height()}) + QSizeF(6, 1),
                                          grown(layout.bounds, 16), guards ? 1 : 0);
            if (guards && (covered > 0 || size.height() > 2.5 * metrics.height())) {
                arrow.text.clear();
                arrow.textRect = {};
            }
        }
}

} // namespace

void placeNodes(Graph& graph) {
    const auto placed = [](const GraphNode& node) { return node.at.has_value(); };
    if (graph.nodes.size() > 2 && std::ranges::none_of(graph.nodes, placed)) {
        placeInRows(graph, {pitch.width(), 90});
        if (graph.nodes.size() > 3)
            foldColumn(graph);
    }

    std::optional<GraphPoint> corner;
    for (const GraphNode& node : graph.nodes)
        if (node.at)
            corner = GraphPoint{std::min(node.at->x, corner.value_or(*node.at).x),
                                std::max(node.at->y, corner.value_or(*node.at).y)};
    int nth = 0;
    for (GraphNode& node : graph.nodes) {
        if (node.at)
            continue;
        const GraphPoint point = gridPoint(nth++, graph.nodes.size());
        node.at = corner ? GraphPoint{corner->x + point.x, corner->y + pitch.height() + point.y} : point;
    }
}

GraphLayout GraphLayout::of(const Graph& graph, bool topLevel, const QFont& labelFont) {
    GraphLayout layout;
    if (graph.nodes.empty())
        return layout;
    for (const GraphNode& node : graph.nodes)
        layout.boxes.push_back(
            {around({node.at->x, node.at->y}, nodeSize), node.label.empty() ? titleOf(node.name) : qt(node.label)});
    const auto indices = indexByName(graph);
    const std::size_t first = indices.contains(graph.start) ? indices.at(graph.start) : 0;
    const std::size_t wayIn = layout.boxes.size();
    QRectF spot = freeSpot(layout.boxes, layout.boxes[first].rect, {{0, -1}});
    if (spot.top() > layout.boxes[first].rect.top())
        spot = freeSpot(layout.boxes, layout.boxes[first].rect, {{-1, 0}, {1, 0}, {0, 1}});
    layout.boxes.push_back({spot, topLevel ? QObject::tr("Idle") : QObject::tr("Start")});

    std::map<bool, std::size_t> ends;
    if (topLevel)
        ends[true] = wayIn;
    bool entered = false;
    for (std::size_t i = 0; i < graph.edges.size(); ++i) {
        const GraphEdge& edge = graph.edges[i];
        if ((!edge.from.empty() && !indices.contains(edge.from)) || (!edge.to.empty() && !indices.contains(edge.to)))
            continue;
        const std::size_t from = edge.from.empty() ? wayIn : indices.at(edge.from);
        if (edge.to.empty() && ends.try_emplace(edge.endsInFailure, layout.boxes.size()).second)
            layout.boxes.push_back(
                {freeSpot(layout.boxes, layout.boxes[from].rect, {{0, 1}, {1, 0}, {-1, 0}, {0, -1}, {1, -1}, {1, 1}}),
                 edge.endsInFailure ? QObject::tr("Failed") : QObject::tr("Done")});
        layout.arrows.push_back(
            {static_cast<int>(i), from, edge.to.empty() ? ends[edge.endsInFailure] : indices.at(edge.to)});
        entered = entered || (edge.from.empty() && edge.guard.empty());
    }
    if (!entered && indices.contains(graph.start))
        layout.arrows.push_back({-1, wayIn, first});

    route(layout);
    for (const Box& box : layout.boxes)
        layout.bounds |= box.rect;
    for (const Arrow& arrow : layout.arrows)
        layout.bounds |= arrow.path.boundingRect();
    addTexts(layout, graph, labelFont);
    for (const Arrow& arrow : layout.arrows)
        layout.bounds |= arrow.textRect;
    layout.bounds = grown(layout.bounds, 10);
    return layout;
}

} // namespace reeve::editor
