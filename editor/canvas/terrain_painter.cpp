#include "editor/canvas/art.h"
#include "editor/canvas/scene_painter.h"
#include "editor/widgets/theme.h"

#include <QApplication>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>

#include <array>

namespace reeve::editor {
namespace {

constexpr char indoors = '_';
constexpr double detailedZoom = 9;
constexpr std::array<Pos, 4> sides{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

bool bounds(char glyph) {
    return glyph == '#' || glyph == '+';
}

/// Marks the floor of each small closed room, which is only a matter of looks.
Layer<char> withFloors(const Scene& scene) {
    Layer<char> layer = scene.terrain;
    if (layer.view.step != 1 || layer.cells.empty())
        return layer;
    const Rect area = layer.view.area;
    const bool whole = area.width() == scene.width && area.height() == scene.height;
    std::vector<bool> seen(layer.cells.size());
    std::vector<Pos> room;
    area.forEach([&](Pos start) {
        if (seen[layer.indexOf(start)] || bounds(layer.at(start)))
            return;
        seen[layer.indexOf(start)] = true;
        room.assign(1, start);
        Rect box = Rect::at(start);
        bool closed = true;
        for (std::size_t i = 0; i < room.size(); ++i)
            for (const Pos side : sides) {
                const Pos next = room[i] + side;
                closed = closed && area.contains(next);
                if (!area.contains(next) || seen[layer.indexOf(next)] || bounds(layer.at(next)))
                    continue;
                seen[layer.indexOf(next)] = true;
                room.push_back(next);
                box = {{std::min(box.min.x, next.x), box.min.y},
                       {std::max(box.max.x, next.x), std::max(box.max.y, next.y)}};
            }
        if (closed && (whole ? room.size() <= 500 : std::max(box.width(), box.height()) < sceneMargin))
            for (const Pos tile : room)
                if (layer.at(tile) == '.')
                    layer.cells[layer.indexOf(tile)] = indoors;
    });
    return layer;
}

unsigned noiseAt(Pos tile) {
    unsigned bits = static_cast<unsigned>(tile.x) * 374761393U + static_cast<unsigned>(tile.y) * 668265263U;
    bits = (bits ^ (bits >> 13)) * 1274126177U;
    return bits ^ (bits >> 16);
}

struct Tiles {
    QPainter& painter;
    const Layer<char>& layer;
    const Projection& projection;
    std::string_view look;
    std::array<QColor, 128> colours{};

    const QColor& colour(char glyph) const { return colours[static_cast<std::size_t>(glyph & 127)]; }
    QPen stroke(const QColor& ink, double tiles) const {
        return {ink, std::max(1.0, projection.zoom * tiles), Qt::SolidLine, Qt::RoundCap};
    }
    QPointF point(Pos tile, double x, double y) const {
        return projection.origin + QPointF(tile.x + x, tile.y + y) * projection.zoom;
    }

    void ground(Pos tile) const {
        const QRect rect = projection.tile(tile);
        const char glyph = layer.at(tile);
        const unsigned noise = noiseAt(tile);
        const auto inside = [&](Pos side) { return layer.at(tile + side) == indoors; };
        if (glyph == indoors || glyph == '+' || (glyph != '#' && std::ranges::any_of(sides, inside))) {
            painter.fillRect(rect, colour(indoors).darker((tile.x + tile.y) % 2 ? 103 : 100));
        } else if (glyph != '#') {
            painter.fillRect(rect, colour('.').darker(100 + static_cast<int>(noise % 3)));
            if (glyph == '.' && projection.zoom >= 14)
                decorate(tile);
        }
    }

    void decorate(Pos tile) const {
        const unsigned noise = noiseAt(tile);
        const double x = 0.25 + (noise >> 8) % 50 / 100.0;
        const double y = 0.35 + (noise >> 16) % 50 / 100.0;
        painter.setPen(stroke(colour('.').darker(116), 0.035));
        if (look == "deck") {
            painter.drawPolyline(QPolygonF{point(tile, 0, 0.98), point(tile, 0.98, 0.98), point(tile, 0.98, 0)});
        } else if (look == "space") {
            painter.setPen(stroke(theme::faded(Qt::white, 0.25 + noise % 7 / 10.0), 0.06));
            if (noise % 3 == 0)
                painter.drawPoint(point(tile, x, y));
        } else if (noise % 7 == 0 && (look.empty() || look == "grass")) {
            for (const double lean : {-0.1, 0.0, 0.1})
                painter.drawLine(point(tile, x + lean / 2, y), point(tile, x + lean, y - 0.12));
        } else if (noise % 7 == 0) {
            painter.drawLine(point(tile, x - 0.1, y), point(tile, x + 0.12, y));
        }
    }

    /// Water or rough ground, rounded at its outer corners.
    void patch(Pos tile) const {
        const char glyph = layer.at(tile);
        const QRect rect = projection.tile(tile);
        const auto joins = [&](Pos side) {
            const char other = layer.at(tile + side, glyph);
            return other == glyph || other == '#';
        };
        const bool surrounded = std::ranges::all_of(sides, joins);
        if (!surrounded) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colour(glyph));
            painter.drawRoundedRect(rect, projection.zoom * 0.4, projection.zoom * 0.4);
        }
        const int across = rect.width() / 2;
        const int down = rect.height() / 2;
        const std::array halves{rect.adjusted(0, 0, 0, -down), rect.adjusted(across, 0, 0, 0),
                                rect.adjusted(0, down, 0, 0), rect.adjusted(0, 0, -across, 0)};
        for (std::size_t side = 0; side < sides.size(); ++side)
            if (joins(sides[side]))
                painter.fillRect(halves[side], colour(glyph));

        if (glyph == ',' && look == "space")
            return decorate(tile);
        const unsigned noise = noiseAt(tile);
        const double x = 0.2 + (noise >> 8) % 30 / 100.0;
        const double y = 0.25 + (noise >> 16) % 40 / 100.0;
        if (glyph == '~' && noise % 3 == 0) {
            painter.setPen(stroke(colour(glyph).lighter(122), 0.05));
            painter.drawLine(point(tile, x, y), point(tile, x + 0.3, y));
        } else if (glyph == ',') {
            painter.setPen(stroke(colour(glyph).darker(122), 0.08));
            painter.drawLine(point(tile, x, y), point(tile, x + 0.06, y));
            painter.drawLine(point(tile, 1 - x, 1.05 - y), point(tile, 1.03 - x, 1.05 - y));
        }
    }

    void wall(Pos tile) const {
        const QRect rect = projection.tile(tile);
        const QColor& stone = colour('#');
        painter.fillRect(rect, stone);
        const auto open = [&](Pos side) { return layer.at(tile + side) != '#'; };
        if (open({0, 1}))
            painter.fillRect(rect.adjusted(0, rect.height() * 68 / 100, 0, 0), stone.darker(140));
        if (open({0, -1}))
            painter.fillRect(QRect(rect.topLeft(), QSize(rect.width(), 1 + rect.height() / 16)), stone.lighter(125));
        if (open({-1, 0}))
            painter.fillRect(QRect(rect.topLeft(), QSize(1, rect.height())), stone.darker(140));
        if (open({1, 0}))
            painter.fillRect(QRect(rect.topRight(), QSize(1, rect.height())), stone.darker(140));
    }

    void door(Pos tile) const {
        const bool across = bounds(layer.at(tile + Pos(-1, 0))) || bounds(layer.at(tile + Pos(1, 0)));
        painter.setPen(stroke(colour('+').darker(160), 0.04));
        painter.setBrush(colour('+'));
        for (const double half : {0.02, 0.5})
            painter.drawRect(across ? QRectF(point(tile, half, 0.33), point(tile, half + 0.48, 0.67))
                                    : QRectF(point(tile, 0.33, half), point(tile, 0.67, half + 0.48)));
    }

    void coarse() const {
        const Viewport& view = layer.view;
        QImage image(view.columns(), view.rows(), QImage::Format_RGB32);
        std::array<QRgb, 128> table{};
        std::ranges::transform(colours, table.begin(), &QColor::rgb);
        auto* pixel = reinterpret_cast<QRgb*>(image.bits());
        for (const char glyph : layer.cells)
            *pixel++ = table[static_cast<std::size_t>(glyph & 127)];
        painter.drawImage(projection.tile(view.area.min, view.area.width(), view.area.height()), image);
    }

    void detailed() const {
        const Rect area = projection.visible().clipped(layer.view.area);
        painter.setRenderHint(QPainter::Antialiasing);
        area.forEach([&](Pos tile) {
            ground(tile);
            const char glyph = layer.at(tile);
            if (glyph == '~' || glyph == ',')
                patch(tile);
            else if (glyph == '#')
                wall(tile);
            else if (glyph == '+')
                door(tile);
        });
    }
};

} // namespace

Rect Projection::visible() const {
    const auto tileAt = [this](double x, double y) {
        const auto along = [this](double pixels) {
            return static_cast<int>(std::clamp(std::floor(pixels / zoom), -16000.0, 16000.0));
        };
        return Pos(along(x - origin.x()), along(y - origin.y()));
    };
    return {tileAt(0, 0), tileAt(size.width(), size.height())};
}

void TerrainPainter::paint(QPainter& painter, const Scene& scene, const std::string& ground,
                           const Projection& projection) {
    const bool sameGround = std::exchange(ground_, ground) == ground && scene.terrain.view == terrain_.view &&
                            scene.terrain.cells == terrain_.cells;
    if (!sameGround) {
        terrain_ = scene.terrain;
        floored_ = terrain_.cells.size() <= 100'000 ? withFloors(scene) : terrain_;
    }
    if (!sameGround || projection != projection_ || dark_ != theme::isDark() || picture_.isNull()) {
        projection_ = projection;
        dark_ = theme::isDark();
        if (picture_.size() != projection.size * projection.deviceRatio)
            picture_ = QPixmap(projection.size * projection.deviceRatio);
        picture_.setDevicePixelRatio(projection.deviceRatio);
        picture_.fill(QApplication::palette().color(QPalette::Window).darker(dark_ ? 150 : 107));
        QPainter canvas(&picture_);
        Tiles tiles{canvas, floored_, projection, ground};
        tiles.colours.fill(art::terrainColour(indoors));
        for (const char glyph : std::string_view(".,+#~"))
            tiles.colours[static_cast<unsigned char>(glyph)] = art::terrainColour(glyph, ground);
        canvas.fillRect(projection.tile({0, 0}, scene.width, scene.height), tiles.colour('.'));
        if (projection.zoom >= detailedZoom && floored_.view.step == 1 && !floored_.cells.empty())
            tiles.detailed();
        else if (!floored_.cells.empty())
            tiles.coarse();
    }
    painter.drawPixmap(0, 0, picture_);
}

} // namespace reeve::editor
