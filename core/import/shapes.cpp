#include "core/import/shapes.h"

#include <algorithm>
#include <cmath>

namespace reeve {
namespace {

using Point = ForeignMap::Point;
using Shape = ForeignMap::Figure::Shape;

struct Box {
    Point min;
    Point max;

    Point centre() const { return {(min.x + max.x) / 2, (min.y + max.y) / 2}; }
};

std::vector<Point> outlineIn(const TileWindow& window, const ForeignMap::Figure& figure) {
    std::vector<Point> outline = figure.outline;
    for (Point& point : outline)
        point = {point.x - window.left, point.y - window.top};
    return outline;
}

Box boxOf(const std::vector<Point>& outline) {
    Box box{outline.front(), outline.front()};
    for (const Point point : outline)
        box = {{std::min(box.min.x, point.x), std::min(box.min.y, point.y)},
               {std::max(box.max.x, point.x), std::max(box.max.y, point.y)}};
    return box;
}

/// The first of `count` tiles whose centre is at or past `edge`.
int firstCentreFrom(double edge, int count) {
    return static_cast<int>(std::clamp<double>(std::ceil(edge - 0.5), 0, count));
}

/// Covers, in each row, what lies on the line through the centres of its tiles.
void scanRows(const std::vector<Point>& outline, bool closed, Pos size, FunctionRef<void(int x, int y)> visit) {
    const Box box = boxOf(outline);
    std::vector<double> crossings;
    for (int y = firstCentreFrom(box.min.y, size.y); y < size.y && y + 0.5 <= box.max.y; ++y) {
        const double row = y + 0.5;
        crossings.clear();
        Point from = closed ? outline.back() : outline.front();
        for (const Point to : outline) {
            // An area needs its crossings in pairs, and so leaves out the lower end of each edge.
            if ((from.y <= row) != (to.y <= row) || (!closed && from.y != to.y && (from.y == row || to.y == row)))
                crossings.insert(crossings.end(), closed ? 1 : 2,
                                 from.x + (row - from.y) / (to.y - from.y) * (to.x - from.x));
            from = to;
        }
        std::ranges::sort(crossings);
        for (std::size_t at = 0; at + 1 < crossings.size(); at += 2) {
            const double enters = crossings[at];
            const double leaves = crossings[at + 1];
            for (int x = firstCentreFrom(enters, size.x); x < firstCentreFrom(leaves, size.x); ++x)
                visit(x, y);
            // A fence that straddles the edge of the map, or lies right on it, belongs to the tiles inside.
            const bool inside = enters == leaves ? enters >= 0 && enters <= size.x : leaves > 0 && enters < size.x;
            if (inside && std::ceil(enters - 0.5) == std::ceil(leaves - 0.5))
                visit(static_cast<int>(std::clamp<double>((enters + leaves) / 2, 0, size.x - 1)), y);
        }
    }
}

} // namespace

void forEachCoveredTile(const TileWindow& window, const ForeignMap::Figure& figure, FunctionRef<void(Pos)> visit) {
    std::vector<Point> outline = outlineIn(window, figure);
    const bool closed = figure.shape != Shape::Line;
    scanRows(outline, closed, {window.width, window.height}, [&](int x, int y) { visit({x, y}); });
    for (Point& point : outline)
        std::swap(point.x, point.y);
    scanRows(outline, closed, {window.height, window.width}, [&](int y, int x) { visit({x, y}); });
}

double boundingArea(const ForeignMap::Figure& figure) {
    const Box box = figure.outline.empty() ? Box() : boxOf(figure.outline);
    return std::max(1.0, std::ceil(box.max.x - box.min.x)) * std::max(1.0, std::ceil(box.max.y - box.min.y));
}

std::optional<Pos> standingPlace(const TileWindow& window, const ForeignMap::Figure& figure, int width, int height) {
    const std::vector<Point> outline = outlineIn(window, figure);
    const Box box = boxOf(outline);
    Point corner = outline.front();
    if (figure.shape == Shape::Area || figure.shape == Shape::Tile)
        corner = {box.centre().x - (width - 1) / 2.0, box.centre().y - (height - 1) / 2.0};
    // A tall picture stands on its foot.
    if (figure.shape == Shape::Tile)
        corner.y = box.max.y - height + 0.5;
    corner = {std::floor(corner.x), std::floor(corner.y)};
    if (corner.x < 0 || corner.y < 0 || corner.x + width > window.width || corner.y + height > window.height)
        return std::nullopt;
    return Pos(static_cast<int>(corner.x), static_cast<int>(corner.y));
}

} // namespace reeve
