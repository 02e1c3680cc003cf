#include "editor/canvas/map_view.h"

#include "editor/canvas/art.h"
#include "editor/canvas/scene_painter.h"
#include "editor/widgets/theme.h"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QPainter>

namespace reeve::editor {
namespace {

constexpr double leastZoom = 0.08;
constexpr double greatestZoom = 160;
/// A map no larger than this is always asked for whole.
constexpr int smallMap = 96;

} // namespace

MapView::MapView(QWidget* parent)
    : QWidget(parent), terrain_(std::make_unique<TerrainPainter>()), crowds_(std::make_unique<Crowds>()) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(240, 160);
    setAccessibleName(tr("Map"));
    picture_ = {std::make_shared<Scene>(), &noLooks_};
    zooming_.setDuration(110);
    zooming_.setEasingCurve(QEasingCurve::OutQuad);
    connect(&zooming_, &QVariantAnimation::valueChanged, this, [this](const QVariant& zoom) {
        if (zooming_.state() != QAbstractAnimation::Running)
            return;
        const QPointF fixed = toTile(zoomAbout_);
        zoom_ = zoom.toDouble();
        centre_ += fixed - toTile(zoomAbout_);
        moved();
    });
}

MapView::~MapView() = default;

void MapView::setFeed(MapFeed feed) {
    feed_ = std::move(feed);
    update();
}

void MapView::setTool(MapTool* tool) {
    if (tool_ && tool != tool_)
        tool_->cancel();
    tool_ = tool;
    updateCursor();
    update();
}

void MapView::addOverlay(MapDepth depth, MapOverlay paint) {
    overlays_.emplace_back(depth, std::move(paint));
}

void MapView::setEmptyText(const QString& text) {
    emptyText_ = text;
    update();
}

const Scene& MapView::scene() const {
    return *picture_.scene;
}

const Looks& MapView::looks() const {
    // The last picture's may be gone since it was drawn.
    const Looks* looks = feed_ ? feed_(viewport()).looks : nullptr;
    return looks ? *looks : noLooks_;
}

QPointF MapView::centreOf(const AgentView& agent) const {
    return crowds_->centreOf(agent, picture_.tick);
}

Projection MapView::projection() const {
    const QPointF origin = QPointF(width(), height()) / 2 - centre_ * zoom_;
    return {origin, zoom_, size(), devicePixelRatioF()};
}

Viewport MapView::viewport() const {
    const Scene& shown = scene();
    if (shown.width > 0 && shown.width <= smallMap && shown.height <= smallMap)
        return {Rect::sized({0, 0}, smallMap, smallMap)};
    int step = 1;
    while (zoom_ * step < 1.5)
        step *= 2;
    // In blocks, so that a small pan asks for nothing new and samples the same tiles.
    const int block = 4 * step;
    const Rect area = projection().visible().grown(sceneMargin);
    const auto down = [block](int at) { return std::max(0, at) / block * block; };
    return {{{down(area.min.x), down(area.min.y)}, {down(area.max.x) + block - 1, down(area.max.y) + block - 1}}, step};
}

MapHit MapView::hitAt(QPointF pixel) const {
    const QPointF point = toTile(pixel);
    const auto whole = [](double at) { return static_cast<int>(std::clamp(std::floor(at), -16000.0, 16000.0)); };
    MapHit hit;
    hit.tile = {whole(point.x()), whole(point.y())};
    hit.onMap = Rect::sized({0, 0}, scene().width, scene().height).contains(hit.tile);
    for (const ObjectView& object : scene().objects)
        if (object.area.contains(hit.tile) && (hit.object.empty() || !object.spent))
            hit.object = object.id;
    double nearest = std::max(0.55, (hit.object.empty() ? 11 : 5) / zoom_);
    for (const AgentView& agent : scene().agents) {
        if (!agent.at)
            continue;
        double distance = QLineF(centreOf(agent), point).length();
        // The badge is what catches the eye, so it can be clicked too.
        if (isProblem(agent.badge) && hit.object.empty())
            distance = std::min(distance, QLineF(centreOf(agent) - QPointF(0, 1), point).length() + 0.15);
        if (distance < nearest) {
            nearest = distance;
            hit.agent = agent.id;
        }
    }
    return hit;
}

void MapView::moved() {
    centre_ = {std::clamp<double>(centre_.x(), 0, scene().width), std::clamp<double>(centre_.y(), 0, scene().height)};
    fitting_ = false;
    update();
    emit viewChanged();
}

void MapView::setZoom(double zoom) {
    pull();
    zooming_.stop();
    zoom_ = std::clamp(zoom, leastZoom, greatestZoom);
    moved();
}

void MapView::zoomBy(double factor, QPointF aboutPixel) {
    const double from = zooming_.state() == QAbstractAnimation::Running ? zooming_.endValue().toDouble() : zoom_;
    zooming_.stop();
    zoomAbout_ = aboutPixel;
    zooming_.setStartValue(zoom_);
    zooming_.setEndValue(std::clamp(from * factor, leastZoom, greatestZoom));
    zooming_.start();
}

void MapView::fit() {
    zooming_.stop();
    fitting_ = true;
    update();
}

void MapView::centreOn(QPointF tile) {
    pull();
    centre_ = tile;
    moved();
}

void MapView::reveal(QPointF tile) {
    pull();
    if (zoom_ < 4)
        setZoom(20);
    constexpr double margin = 40;
    if (fitting_ || QRectF(rect()).adjusted(margin, margin, -margin, -margin).contains(toPixel(tile)))
        return;
    // Near an edge of the map, the view stops short rather than fill up with what lies beyond.
    const auto inside = [this](double at, int tiles, int pixels) {
        const double half = std::min(tiles / 2.0, (pixels / 2.0 - margin) / zoom_);
        return std::clamp(at, half, tiles - half);
    };
    centreOn({inside(tile.x(), scene().width, width()), inside(tile.y(), scene().height, height())});
}

void MapView::setAnchor(std::function<std::optional<QPointF>()> anchor) {
    anchor_ = std::move(anchor);
    update();
}

QPointF MapView::toPixel(QPointF tile) const {
    return projection().origin + tile * zoom_;
}

QPointF MapView::toTile(QPointF pixel) const {
    return (pixel - projection().origin) / zoom_;
}

void MapView::setGrid(bool shown) {
    grid_ = shown;
    update();
}

QPen MapView::pen(const QColor& colour, double pixels, Qt::PenStyle style) {
    // A cosmetic pen is measured in the screen's own pixels.
    QPen pen(colour, pixels * qGuiApp->devicePixelRatio(), style, Qt::RoundCap, Qt::RoundJoin);
    pen.setCosmetic(true);
    return pen;
}

void MapView::label(QPainter& painter, QPointF tile, const QString& text, const QColor& background) const {
    painter.save();
    painter.resetTransform();
    QFont small = font();
    small.setPixelSize(11);
    painter.setFont(small);
    QPointF pixel = toPixel(tile);
    const double half = std::min(210, painter.fontMetrics().horizontalAdvance(text) / 2) + 6;
    if (rect().contains(pixel.toPoint()) && width() > 2 * half)
        pixel.setX(std::clamp(pixel.x(), half, width() - half));
    if (pixel.y() > -40)
        pixel.setY(std::max(0.0, pixel.y()));
    paintPill(painter, pixel, text, background);
    painter.restore();
}

void MapView::drawIcon(QPainter& painter, const QRectF& tiles, std::string_view icon) const {
    painter.save();
    painter.resetTransform();
    const int side = static_cast<int>(std::lround(std::min(tiles.width(), tiles.height()) * zoom_));
    const QRect square((toPixel(tiles.center()) - QPointF(side, side) / 2).toPoint(), QSize(side, side));
    painter.drawPixmap(square, art::pixmap(icon, static_cast<int>(side * devicePixelRatioF())));
    painter.restore();
}

void MapView::drawRadius(QPainter& painter, Rect area, int radius, const QColor& colour) const {
    const QRectF reach = QRectF(centreOf(area.min), centreOf(area.max)).adjusted(-radius, -radius, radius, radius);
    painter.save();
    painter.setClipRect(QRectF(0, 0, scene().width, scene().height), Qt::IntersectClip);
    painter.setPen(pen(colour, 1.5, radius * zoom_ < 4000 ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(theme::faded(colour, 0.1));
    painter.drawRoundedRect(reach, radius, radius);
    painter.restore();
}

void MapView::pull() {
    // The size of the map decides the view, and the view what is asked for: a new map takes two rounds.
    for (int round = 0; round < 2; ++round) {
        const Viewport asked = viewport();
        picture_ = feed_ ? feed_(asked) : MapPicture{};
        if (!picture_.scene)
            picture_.scene = std::make_shared<Scene>();
        if (!picture_.looks)
            picture_.looks = &noLooks_;
        const Scene& shown = scene();
        crowds_->arrange(shown.agents);
        const std::optional<QPointF> anchor = anchor_ ? anchor_() : std::nullopt;
        if (fitting_ && shown.width > 0 && shown.height > 0) {
            const double fitted =
                std::clamp(std::min((width() - 12.0) / shown.width, (height() - 12.0) / shown.height), leastZoom, 64.0);
            // Of the room that is left, the badges of the top row come first.
            const double spare = std::max(0.0, height() - shown.height * fitted - 4);
            const double above = std::max(spare / 2, std::min(spare, badgeTop(Badge::Idle, fitted) - fitted / 2));
            centre_ = QPointF(shown.width, shown.height - (2 * above - spare) / fitted) / 2;
            if (std::exchange(zoom_, fitted) != fitted)
                emit viewChanged();
        } else if (anchor) {
            centre_ = *anchor;
        }
        if (viewport() == asked)
            break;
    }
}

void MapView::paintOverlays(QPainter& painter, MapDepth depth) {
    const auto inTiles = [&](const MapOverlay& paint) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(projection().origin);
        painter.scale(zoom_, zoom_);
        paint(painter, *this);
        painter.restore();
    };
    for (const auto& [at, paint] : overlays_)
        if (at == depth)
            inTiles(paint);
    if (depth == MapDepth::Top && tool_)
        inTiles([this](QPainter& onMap, const MapView&) { tool_->paint(onMap, *this); });
}

void MapView::paintEvent(QPaintEvent*) {
    pull();
    QPainter painter(this);
    if (scene().width <= 0) {
        painter.fillRect(rect(), palette().base());
        painter.setPen(theme::muted());
        painter.drawText(rect() - QMargins(30, 30, 30, 30), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
        return;
    }
    const Projection view = projection();
    terrain_->paint(painter, scene(), looks().ground, view);
    paintOverlays(painter, MapDepth::Terrain);
    if (grid_ && zoom_ >= 6) {
        const Rect area = view.visible().clipped(Rect::sized({0, 0}, scene().width, scene().height));
        const QRect all = view.tile(area.min, area.width(), area.height());
        for (int x = area.min.x; x <= area.max.x; ++x)
            painter.fillRect(view.tile({x, 0}).left(), all.top(), 1, all.height(), QColor(0, 0, 0, 36));
        for (int y = area.min.y; y <= area.max.y; ++y)
            painter.fillRect(all.left(), view.tile({0, y}).top(), all.width(), 1, QColor(0, 0, 0, 36));
    }
    paintOverlays(painter, MapDepth::Ground);
    paintObjects(painter, picture_, view);
    paintOverlays(painter, MapDepth::Objects);
    paintAgents(painter, picture_, *crowds_, view);
    paintOverlays(painter, MapDepth::Top);
}

bool MapView::event(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        if (tool_)
            tool_->leave();
        emit hovered({});
        update();
    } else if (event->type() == QEvent::FocusOut) {
        spaceHeld_ = false;
        updateCursor();
    } else if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture)
            zoomBy(1 + gesture->value(), gesture->position());
    }
    return QWidget::event(event);
}

MapInput MapView::inputOf(const QMouseEvent& event) const {
    return {hitAt(event.position()), toTile(event.position()), event.globalPosition().toPoint(),
            event.button(),          event.buttons(),          event.modifiers()};
}

void MapView::panBy(QPointF pixels) {
    centre_ -= pixels / zoom_;
    moved();
    emit panned();
}

void MapView::updateCursor() {
    if (panFrom_)
        setCursor(Qt::ClosedHandCursor);
    else if (spaceHeld_)
        setCursor(Qt::OpenHandCursor);
    else
        setCursor(tool_ ? tool_->cursor() : Qt::ArrowCursor);
}

void MapView::mousePressEvent(QMouseEvent* event) {
    pull();
    if (event->button() == Qt::MiddleButton || (event->button() == Qt::LeftButton && spaceHeld_))
        panFrom_ = event->position();
    else if (tool_ && !panFrom_)
        tool_->press(inputOf(*event));
    updateCursor();
    update();
}

void MapView::mouseMoveEvent(QMouseEvent* event) {
    if (panFrom_) {
        panBy(event->position() - *std::exchange(panFrom_, event->position()));
        return;
    }
    const MapInput input = inputOf(*event);
    if (tool_)
        tool_->move(input);
    emit hovered(input);
    updateCursor();
    update();
}

void MapView::mouseReleaseEvent(QMouseEvent* event) {
    if (panFrom_ && event->button() != Qt::RightButton)
        panFrom_.reset();
    else if (tool_)
        tool_->release(inputOf(*event));
    updateCursor();
    update();
}

void MapView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (tool_ && event->button() != Qt::MiddleButton && !spaceHeld_)
        tool_->doubleClick(inputOf(*event));
    else
        mousePressEvent(event);
    update();
}

void MapView::wheelEvent(QWheelEvent* event) {
    const QPointF turn = event->angleDelta();
    const bool touchpad = !event->pixelDelta().isNull() && event->phase() != Qt::NoScrollPhase;
    if (event->modifiers() & Qt::ShiftModifier)
        panBy(QPointF(turn.x() + turn.y(), 0) / 2);
    else if (event->modifiers() & Qt::ControlModifier || (!touchpad && turn.x() == 0))
        zoomBy(std::pow(1.25, turn.y() / 120), event->position());
    else
        panBy(touchpad ? QPointF(event->pixelDelta()) : turn / 2);
}

void MapView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space) {
        spaceHeld_ = true;
    } else if (!tool_ || !tool_->key(*event)) {
        if (tool_ && event->key() == Qt::Key_Escape)
            tool_->cancel();
        else
            QWidget::keyPressEvent(event);
    }
    updateCursor();
    update();
}

void MapView::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && !event->isAutoRepeat())
        spaceHeld_ = false;
    updateCursor();
}

} // namespace reeve::editor
