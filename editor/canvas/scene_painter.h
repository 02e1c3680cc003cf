#pragma once

#include "editor/canvas/crowds.h"
#include "editor/canvas/map_types.h"

#include <QPixmap>

namespace reeve::editor {

/// Where the map is on a widget, in pixels.
struct Projection {
    QPointF origin;
    double zoom = 1;
    QSize size;
    double deviceRatio = 1;

    /// Edges are rounded, so that neighbouring tiles never leave a seam.
    QRect tile(Pos at, int across = 1, int down = 1) const {
        const QPoint corner = (origin + QPointF(at.x, at.y) * zoom).toPoint();
        return {corner, (origin + QPointF(at.x + across, at.y + down) * zoom).toPoint() - QPoint(1, 1)};
    }
    Rect visible() const;
    bool operator==(const Projection&) const = default;
};

/// Rooms up to this many tiles across get a floor, so a scene should reach that far past the screen.
inline constexpr int sceneMargin = 20;

/// Draws the ground, and keeps the picture until the ground or the view changes.
class TerrainPainter {
public:
    void paint(QPainter& painter, const Scene& scene, const std::string& ground, const Projection& projection);

private:
    Layer<char> terrain_;
    Layer<char> floored_;
    Projection projection_;
    bool dark_ = false;
    std::string ground_;
    QPixmap picture_;
};

void paintObjects(QPainter& painter, const MapPicture& picture, const Projection& projection);
void paintAgents(QPainter& painter, const MapPicture& picture, const Crowds& crowds, const Projection& projection);
/// How many pixels above its centre an agent ends, with its badge.
double badgeTop(Badge badge, double zoom);

/// Text on a pill, with the middle of its top edge at `pixel`.
void paintPill(QPainter& painter, QPointF pixel, const QString& text, const QColor& background);

} // namespace reeve::editor
