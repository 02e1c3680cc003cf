#include "core/import/tiled_figures.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace reeve::tiled {
namespace {

using Point = ForeignMap::Point;
using Shape = ForeignMap::Figure::Shape;

/// A rectangle whose corners are quarters of an ellipse with these radii.
std::vector<Point> roundedRectangle(Point size, Point radii) {
    constexpr int steps = 16;
    std::vector<Point> outline;
    for (int quarter = 0; quarter < 4; ++quarter) {
        const Point centre{quarter == 0 || quarter == 3 ? size.x - radii.x : radii.x,
                           quarter < 2 ? size.y - radii.y : radii.y};
        for (int step = 0; step <= steps; ++step) {
            const double angle = std::numbers::pi / 2 * (quarter + static_cast<double>(step) / steps);
            outline.push_back({centre.x + radii.x * std::cos(angle), centre.y + radii.y * std::sin(angle)});
        }
    }
    return outline;
}

} // namespace

ForeignMap::Figure figureOf(const Value& object, const Fields& fields) {
    for (const std::string_view key : {"polygon", "polyline"}) {
        ForeignMap::Figure figure{key == "polygon" ? Shape::Area : Shape::Line};
        for (const Value& point : fields.list(object, key))
            figure.outline.push_back({fields.number(point, "x"), fields.number(point, "y")});
        if (!figure.outline.empty())
            return figure;
    }
    const Point size{fields.number(object, "width"), fields.number(object, "height")};
    if (fields.flag(object, "point") || (size.x == 0 && size.y == 0))
        return {Shape::Point, {{0, 0}}};
    if (fields.flag(object, "ellipse"))
        return {Shape::Area, roundedRectangle(size, {size.x / 2, size.y / 2})};
    if (const double radius = std::min(size.x, size.y) / 2; fields.flag(object, "capsule"))
        return {Shape::Area, roundedRectangle(size, {radius, radius})};
    return {Shape::Area, {{0, 0}, {size.x, 0}, size, {0, size.y}}};
}

void placeFigure(ForeignMap::Figure& figure, const Value& object, const Fields& fields) {
    const Point origin{fields.number(object, "x"), fields.number(object, "y")};
    const double angle = fields.number(object, "rotation") * std::numbers::pi / 180;
    for (Point& point : figure.outline)
        point = {origin.x + point.x * std::cos(angle) - point.y * std::sin(angle),
                 origin.y + point.x * std::sin(angle) + point.y * std::cos(angle)};
}

} // namespace reeve::tiled
