#pragma once

#include "editor/canvas/map_types.h"

#include <QPen>
#include <QVariantAnimation>
#include <QWidget>

namespace reeve::editor {

class Crowds;
class TerrainPainter;
struct Projection;

/// The map: draws whatever its feed gives, zooms and pans, and hands all other input to a tool. Call `update` when the
/// feed or an overlay has something new.
class MapView : public QWidget {
    Q_OBJECT

public:
    explicit MapView(QWidget* parent = nullptr);
    ~MapView() override;

    void setFeed(MapFeed feed);
    void setTool(MapTool* tool);
    MapTool* tool() const { return tool_; }
    void addOverlay(MapDepth depth, MapOverlay paint);
    /// Shown while there is no map.
    void setEmptyText(const QString& text);

    /// As last drawn.
    const Scene& scene() const;
    const Looks& looks() const;
    /// The centre of an agent, which may be between two tiles.
    QPointF centreOf(const AgentView& agent) const;
    Viewport viewport() const;
    MapHit hitAt(QPointF pixel) const;

    /// Pixels a tile.
    double zoom() const { return zoom_; }
    void setZoom(double zoom);
    void zoomBy(double factor, QPointF aboutPixel);
    /// Shows the whole map, and keeps doing so until the user pans or zooms.
    void fit();
    void centreOn(QPointF tile);
    /// Scrolls only if the tile is not well within view.
    void reveal(QPointF tile);
    /// Asked before each repaint for a point to keep in the centre.
    void setAnchor(std::function<std::optional<QPointF>()> anchor);
    QPointF toPixel(QPointF tile) const;
    QPointF toTile(QPointF pixel) const;

    bool grid() const { return grid_; }
    void setGrid(bool shown);

    // For overlays and tools, whose painter works in tiles.
    static QRectF rectOf(Rect area) { return {QPointF(area.min.x, area.min.y), QSizeF(area.width(), area.height())}; }
    static QPointF centreOf(Pos tile) { return {tile.x + 0.5, tile.y + 0.5}; }
    /// So many pixels wide at any zoom.
    static QPen pen(const QColor& colour, double pixels = 2, Qt::PenStyle style = Qt::SolidLine);
    /// Text on a pill, with the middle of its top edge at `tile`.
    void label(QPainter& painter, QPointF tile, const QString& text, const QColor& background = {}) const;
    void drawIcon(QPainter& painter, const QRectF& tiles, std::string_view icon) const;
    /// The reach of a radius around an area.
    void drawRadius(QPainter& painter, Rect area, int radius, const QColor& colour) const;

signals:
    void viewChanged();
    /// By the user's hand.
    void panned();
    void hovered(const reeve::editor::MapHit& hit);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;

private:
    MapInput inputOf(const QMouseEvent& event) const;
    void pull();
    void panBy(QPointF pixels);
    void paintOverlays(QPainter& painter, MapDepth depth);
    void updateCursor();
    void moved();
    Projection projection() const;

    MapFeed feed_;
    MapPicture picture_;
    Looks noLooks_;
    std::unique_ptr<TerrainPainter> terrain_;
    std::unique_ptr<Crowds> crowds_;
    MapTool* tool_ = nullptr;
    std::vector<std::pair<MapDepth, MapOverlay>> overlays_;
    std::function<std::optional<QPointF>()> anchor_;
    QString emptyText_;
    QPointF centre_;
    double zoom_ = 32;
    bool fitting_ = true;
    bool grid_ = false;
    bool spaceHeld_ = false;
    std::optional<QPointF> panFrom_;
    QVariantAnimation zooming_;
    QPointF zoomAbout_;
};

} // namespace reeve::editor
