#include "core/import/shapes.h"

#include <algorithm>
#include <cmath>

namespace reeve {
namespace {

using Point = ForeignMap::Point;
using Shape = ForeignMap::Object::Shape;

struct Box {
    Point min;
    Point max;

    Point centre() const { return {(min.x + max.x) / 2, (min.y + max.y) / 2}; }
};

std::vector<Point> outlineOn(const ForeignMap& map, const ForeignMap::Object& object) {
    std::vector<Point> outline = object.outline;
    for (Point& point : outline)
        point = {point.x - map.left, point.y - map.top};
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

bool fill(const ForeignMap& map, const std::vector<Point>& outline, FunctionRef<void(Pos)> visit) {
    const Box box = boxOf(outline);
    bool any = false;
    std::vector<double> crossings;
    for (int y = firstCentreFrom(box.min.y, map.height); y < firstCentreFrom(box.max.y, map.height); ++y) {
        const double row = y + 0.5;
        crossings.clear();
        Point from = outline.back();
        for (const Point to : outline) {
            if ((from.y <= row) != (to.y <= row))
                crossings.push_back(from.x + (row - from.y) / (to.y - from.y) * (to.x - from.x));
            from = to;
        }
        std::ranges::sort(crossings);
        for (std::size_t at = 0; at + 1 < crossings.size(); at += 2) {
            for (int x = firstCentreFrom(crossings[at], map.width); x < firstCentreFrom(crossings[at + 1], map.width);
                 ++x) {
                visit({x, y});
                any = true;
            }
        }
    }
    return any;
}

void trace(const ForeignMap& map, Point from, Point to, FunctionRef<void(Pos)> visit) {
    // Cut to the map first: a line may be millions of tiles long.
    double enters = 0;
    double leaves = 1;
    const auto clip = [&](double start, double change, double size) {
        if (change == 0)
            return;
        enters = std::max(enters, std::min(-start / change, (size - start) / change));
        leaves = std::min(leaves, std::max(-start / change, (size - start) / change));
    };
    const Point change{to.x - from.x, to.y - from.y};
    clip(from.x, change.x, map.width);
    clip(from.y, change.y, map.height);
    if (enters > leaves)
        return;
    const int steps =
        std::max(1, static_cast<int>(std::ceil(std::max(std::abs(change.x), std::abs(change.y)) * (leaves - enters))));
    for (int step = 0; step <= steps; ++step) {
        const double along = enters + (leaves - enters) * step / steps;
        const Point at{from.x + change.x * along + 1e-9, from.y + change.y * along + 1e-9};
        if (at.x >= 0 && at.y >= 0 && at.x < map.width && at.y < map.height)
            visit({static_cast<int>(at.x), static_cast<int>(at.y)});
    }
}

} // namespace

void forEachCoveredTile(const ForeignMap& map, const ForeignMap::Object& object, FunctionRef<void(Pos)> visit) {
    std::vector<Point> outline = outlineOn(map, object);
    if (object.shape == Shape::Area || object.shape == Shape::Tile) {
        if (fill(map, outline, visit))
            return;
        // An edge that lies on a grid line belongs to the tile inside.
        const Point centre = boxOf(outline).centre();
        constexpr double inwards = 1e-3;
        for (Point& point : outline)
            point = {point.x + std::clamp(centre.x - point.x, -inwards, inwards),
                     point.y + std::clamp(centre.y - point.y, -inwards, inwards)};
        outline.push_back(outline.front());
    }
    Point from = outline.front();
    for (const Point to : outline) {
        trace(map, from, to, visit);
        from = to;
    }
}

std::optional<Pos> standingPlace(const ForeignMap& map, const ForeignMap::Object& object, int width, int height) {
    const std::vector<Point> outline = outlineOn(map, object);
    const Box box = boxOf(outline);
    Point corner = outline.front();
    if (object.shape == Shape::Area || object.shape == Shape::Tile)
        corner = {box.centre().x - (width - 1) / 2.0, box.centre().y - (height - 1) / 2.0};
    // A tall picture stands on its foot.
    if (object.shape == Shape::Tile)
        corner.y = box.max.y - height + 0.5;
    corner = {std::floor(corner.x), std::floor(corner.y)};
    if (corner.x < 0 || corner.y < 0 || corner.x + width > map.width || corner.y + height > map.height)
        return std::nullopt;
    return Pos(static_cast<int>(corner.x), static_cast<int>(corner.y));
}

} // namespace reeve
