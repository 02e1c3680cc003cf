#include "editor/canvas/graph_view.h"

#include "editor/canvas/graph_layout.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBuffer>
#include <QMouseEvent>
#include <QPainter>
#include <QSvgGenerator>
#include <QToolTip>

namespace reeve::editor {
namespace {

QFont sized(QFont font, int pixels, bool bold = false) {
    font.setPixelSize(pixels);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

/// That of the circling badge.
const QColor cycleColour(178, 70, 200);

QPointF guardPoint(const QPainterPath& path) {
    return path.pointAtPercent(path.percentAtLength(std::min(11.0, path.length() / 3)));
}

} // namespace

struct GraphView::Parts {
    GraphView& view;
    Graph graph;
    /// With a position for every node.
    Graph placed;
    bool topLevel = false;
    GraphLayout layout;
    GraphMarks marks;
    std::set<std::string> nodeBreaks;
    std::set<int> edgeBreaks;
    QString emptyText;

    bool fitting = true;
    QPointF centre;
    double zoom = 1;
    std::optional<QPointF> panFrom;

    void arrange() {
        layout = GraphLayout::of(placed, topLevel, sized(view.font(), 11));
        view.update();
    }

    QTransform transform() {
        if (fitting && !layout.bounds.isEmpty()) {
            centre = layout.bounds.center();
            zoom = std::clamp(std::min(view.width() / layout.bounds.width(), view.height() / layout.bounds.height()),
                              0.1, 1.2);
        }
        return QTransform::fromTranslate(view.width() / 2.0, view.height() / 2.0)
            .scale(zoom, zoom)
            .translate(-centre.x(), -centre.y());
    }

    void holdStill() {
        transform();
        fitting = false;
    }

    void paintBreak(QPainter& painter, QPointF at) const {
        painter.setPen(QPen(view.palette().base(), 1.5));
        painter.setBrush(theme::bad());
        painter.drawEllipse(at, 6, 6);
    }

    QColor colourOf(const GraphEdge& edge) const {
        if (edge.on == GraphEdge::On::Fail)
            return theme::bad();
        if (edge.from.empty() || edge.on == GraphEdge::On::Yield)
            return theme::muted();
        return edge.label.empty() ? theme::good() : theme::warning();
    }

    const GraphEdge& edgeOf(const GraphLayout::Arrow& arrow) const {
        static const GraphEdge wayIn;
        return arrow.edge < 0 ? wayIn : graph.edges[static_cast<std::size_t>(arrow.edge)];
    }

    bool inCycle(const std::string& node) const { return std::ranges::count(marks.cycle, node) > 0; }

    bool inCycle(const GraphEdge& edge) const {
        for (std::size_t i = 0; i < marks.cycle.size(); ++i)
            if (marks.cycle[i] == edge.from && marks.cycle[(i + 1) % marks.cycle.size()] == edge.to)
                return true;
        return false;
    }

    void paintArrow(QPainter& painter, const GraphLayout::Arrow& arrow) const {
        const GraphEdge& edge = edgeOf(arrow);
        if (inCycle(edge))
            painter.strokePath(arrow.path, QPen(theme::faded(cycleColour, 0.4), 12));
        const bool taken = marks.takenEdge == arrow.edge;
        const bool usual = edge.on == GraphEdge::On::Success && !edge.from.empty();
        const QColor colour = colourOf(edge);
        if (taken || marks.selectedEdge == arrow.edge)
            painter.strokePath(arrow.path, QPen(theme::faded(taken ? colour : theme::accent(), 0.28), 9));
        QPen pen(colour, taken ? 2.6 : usual ? 1.8 : 1.2);
        if (edge.on != GraphEdge::On::Success)
            pen.setDashPattern(edge.on == GraphEdge::On::Fail ? QList<qreal>{4, 2.5} : QList<qreal>{1, 2.5});
        painter.strokePath(arrow.path, pen);

        painter.save();
        painter.translate(arrow.path.currentPosition());
        painter.rotate(-arrow.path.angleAtPercent(0.97));
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        const double head = taken ? 1.3 : usual ? 1 : 0.85;
        painter.drawPolygon(QPolygonF{{2, 0}, QPointF(-8, 4.5) * head, QPointF(-8, -4.5) * head});
        painter.restore();

        if (!edge.guard.empty()) {
            const QPointF at = guardPoint(arrow.path);
            const bool refused = marks.edgeNotes.contains(arrow.edge);
            const double r = refused ? 7.5 : 5;
            painter.setPen(QPen(refused ? theme::warning() : colour, 1.3));
            painter.setBrush(view.palette().base());
            painter.drawPolygon(
                QPolygonF{at - QPointF(r, 0), at - QPointF(0, r), at + QPointF(r, 0), at + QPointF(0, r)});
            if (refused)
                for (const double y : {-2.2, 2.2})
                    painter.drawLine(at - QPointF(2.2, y), at + QPointF(2.2, y));
        }
        if (edgeBreaks.contains(arrow.edge))
            paintBreak(painter, arrow.path.pointAtPercent(0.7));
    }

    void paintText(QPainter& painter, const GraphLayout::Arrow& arrow) const {
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::faded(view.palette().color(QPalette::Base), 0.88));
        painter.drawRoundedRect(arrow.textRect, 3, 3);
        painter.setPen(edgeOf(arrow).label.empty() ? theme::muted() : colourOf(edgeOf(arrow)));
        painter.setFont(sized(view.font(), 11));
        painter.drawText(arrow.textRect, Qt::AlignCenter | Qt::TextWordWrap, arrow.text);
    }

    static void write(QPainter& painter, const QRectF& rect, const QString& text) {
        const QFontMetricsF metrics(painter.font());
        painter.drawText(rect, Qt::AlignCenter, metrics.elidedText(text, Qt::ElideRight, rect.width()));
    }

    void paintNode(QPainter& painter, const GraphNode& node, const GraphLayout::Box& box) const {
        const auto found = marks.nodes.find(node.name);
        const GraphMarks::Node mark = found != marks.nodes.end() ? found->second : GraphMarks::Node{};
        const QPalette& palette = view.palette();
        const bool lit = marks.lit == node.name;
        const QRectF& rect = box.rect;
        const QColor outline = mark.failed ? theme::bad() : lit ? theme::accent() : theme::faded(theme::muted(), 0.7);
        if (inCycle(node.name)) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme::faded(cycleColour, 0.4));
            painter.drawRoundedRect(rect.adjusted(-6, -6, 6, 6), 12, 12);
        }
        if (lit || marks.selectedNodes.contains(node.name)) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme::faded(theme::accent(), lit ? 0.25 : 0.5));
            painter.drawRoundedRect(rect.adjusted(-4, -4, 4, 4), 10, 10);
        }
        painter.setPen(QPen(outline, mark.failed ? 1.8 : 1));
        painter.setBrush(lit ? palette.highlight() : palette.button());
        painter.drawRoundedRect(rect, 7, 7);
        const QColor ink = palette.color(lit ? QPalette::HighlightedText : QPalette::Text);
        if (node.nested) {
            painter.setPen(QPen(theme::faded(ink, 0.3), 1));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(rect.adjusted(2.5, 2.5, -2.5, -2.5), 5, 5);
        }
        if (lit && marks.progress)
            painter.fillRect(QRectF(rect.left() + 7, rect.bottom() - 5, (rect.width() - 14) * *marks.progress, 2.5),
                             ink);

        painter.setPen(ink);
        for (int pixels = 13; pixels >= 10; --pixels) {
            painter.setFont(sized(view.font(), pixels, lit));
            if (QFontMetricsF(painter.font()).horizontalAdvance(box.title) <= rect.width() - 10)
                break;
        }
        write(painter, rect.adjusted(4, 3, -4, -19), box.title);
        painter.setFont(sized(view.font(), 10));
        painter.setPen(lit ? ink : mark.failed ? theme::bad() : theme::muted());
        write(painter, rect.adjusted(4, 21, -4, -5),
              !mark.line.isEmpty()   ? mark.line
              : node.summary.empty() ? spokenName(node.does)
                                     : qt(node.summary));

        const auto corner = [&](QPointF at, const QString& text) {
            const double width = std::max(15.0, QFontMetricsF(painter.font()).horizontalAdvance(text) + 7);
            const QRectF pill(at - QPointF(width - 7, 7), QSizeF(width, 14));
            painter.setPen(QPen(theme::rule(), 1));
            painter.setBrush(palette.base());
            painter.drawRoundedRect(pill, 7, 7);
            painter.setPen(theme::muted());
            painter.drawText(pill, Qt::AlignCenter, text);
        };
        if (!mark.count.isEmpty())
            corner(rect.topRight() - QPointF(3, 1), mark.count);
        if (node.pausePoint)
            corner(rect.bottomRight() - QPointF(3, 1), "II");
        if (nodeBreaks.contains(node.name))
            paintBreak(painter, rect.topLeft() + QPointF(2, 2));
    }

    void paint(QPainter& painter) const {
        painter.setRenderHint(QPainter::Antialiasing);
        for (const GraphLayout::Arrow& arrow : layout.arrows)
            paintArrow(painter, arrow);
        for (const GraphLayout::Arrow& arrow : layout.arrows)
            if (!arrow.text.isEmpty())
                paintText(painter, arrow);
        for (std::size_t i = 0; i < layout.boxes.size(); ++i) {
            const GraphLayout::Box& box = layout.boxes[i];
            if (i < graph.nodes.size()) {
                paintNode(painter, graph.nodes[i], box);
                continue;
            }
            const bool lit = marks.idle && topLevel && i == graph.nodes.size();
            painter.setPen(lit ? QPen(QColor(255, 178, 30, 90), 8) : QPen(theme::faded(theme::muted(), 0.7), 1));
            painter.setBrush(lit ? QBrush(QColor(255, 178, 30)) : view.palette().base());
            painter.drawRoundedRect(box.rect, 13, 13);
            painter.setPen(lit ? QColor(40, 30, 20) : theme::muted());
            painter.setFont(sized(view.font(), 12, lit));
            write(painter, box.rect, box.title);
        }
    }

    QString tipAt(QPointF pixel) const {
        QStringList lines;
        if (const GraphNode* node = graph.node(view.nodeAt(pixel))) {
            lines << tr("%1: %2").arg(qt(node->name), spokenName(node->does)) << qt(node->detail);
            if (node->pausePoint)
                lines << tr("A pause point: the state may yield here.");
            if (node->nested)
                lines << tr("A state of its own. Double-click to open it.");
            if (inCycle(node->name))
                lines << tr("The agent goes round and round through here.");
            if (marks.nodes.contains(node->name))
                lines << marks.nodes.at(node->name).tip;
        } else if (const std::optional<int> index = view.edgeAt(pixel)) {
            const GraphEdge& edge = graph.edges[static_cast<std::size_t>(*index)];
            const QString when = edge.from.empty()                   ? tr("At the start")
                                 : edge.on == GraphEdge::On::Success ? tr("On success")
                                 : edge.on == GraphEdge::On::Fail    ? tr("On failure")
                                                                     : tr("On yielding");
            lines << qt(edge.label) << (edge.guard.empty() ? when : tr("%1, if %2").arg(when, qt(edge.guard)));
            if (marks.edgeNotes.contains(*index))
                lines << marks.edgeNotes.at(*index);
        }
        lines.removeAll(QString());
        return lines.join('\n');
    }
};

GraphView::GraphView(QWidget* parent) : QWidget(parent), parts_(new Parts{*this}) {
    setMinimumSize(160, 100);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

GraphView::~GraphView() = default;

void GraphView::setGraph(Graph graph, bool topLevel) {
    Parts& parts = *parts_;
    if (graph == parts.graph && topLevel == parts.topLevel && (parts.fitting || graph == parts.placed))
        return;
    parts.fitting = parts.fitting || graph.name != parts.graph.name;
    parts.topLevel = topLevel;
    parts.placed = graph;
    parts.graph = std::move(graph);
    placeNodes(parts.placed);
    parts.arrange();
}

const Graph& GraphView::graph() const {
    return parts_->graph;
}

void GraphView::setMarks(GraphMarks marks) {
    if (marks == parts_->marks)
        return;
    parts_->marks = std::move(marks);
    update();
}

const GraphMarks& GraphView::marks() const {
    return parts_->marks;
}

void GraphView::setBreakpoints(std::set<std::string> nodes, std::set<int> edges) {
    parts_->nodeBreaks = std::move(nodes);
    parts_->edgeBreaks = std::move(edges);
    update();
}

void GraphView::setEmptyText(const QString& text) {
    if (std::exchange(parts_->emptyText, text) != text)
        update();
}

std::string GraphView::nodeAt(QPointF pixel) const {
    for (std::size_t i = graph().nodes.size(); i-- > 0;)
        if (parts_->layout.boxes[i].rect.contains(toGraph(pixel)))
            return graph().nodes[i].name;
    return {};
}

std::optional<int> GraphView::edgeAt(QPointF pixel) const {
    const QPointF point = toGraph(pixel);
    std::optional<int> found;
    double nearest = 8 / parts_->zoom;
    for (const GraphLayout::Arrow& arrow : parts_->layout.arrows) {
        if (arrow.textRect.contains(point))
            return arrow.edge;
        const int samples = std::clamp(static_cast<int>(arrow.path.length() / 4), 1, 200);
        for (int i = 0; arrow.edge >= 0 && i <= samples; ++i) {
            const double distance = QLineF(arrow.path.pointAtPercent(static_cast<double>(i) / samples), point).length();
            if (distance < nearest) {
                nearest = distance;
                found = arrow.edge;
            }
        }
    }
    return found;
}

QRectF GraphView::nodeRect(const std::string& node) const {
    const GraphNode* found = graph().node(node);
    return found ? parts_->layout.boxes[static_cast<std::size_t>(found - graph().nodes.data())].rect : QRectF();
}

void GraphView::moveNode(const std::string& node, QPointF centre) {
    parts_->holdStill();
    for (GraphNode& each : parts_->placed.nodes)
        if (each.name == node)
            each.at = GraphPoint{centre.x(), centre.y()};
    parts_->arrange();
}

QPointF GraphView::toGraph(QPointF pixel) const {
    return parts_->transform().inverted().map(pixel);
}

QPointF GraphView::toPixel(QPointF point) const {
    return parts_->transform().map(point);
}

void GraphView::fit() {
    parts_->fitting = true;
    update();
}

void GraphView::holdStill() {
    parts_->holdStill();
}

void GraphView::reveal(const QRectF& area) {
    parts_->holdStill();
    const QRectF seen(toGraph({0, 0}), toGraph(QPointF(width(), height())));
    parts_->centre += QPointF(std::max(0.0, area.right() - seen.right()) + std::min(0.0, area.left() - seen.left()),
                              std::max(0.0, area.bottom() - seen.bottom()) + std::min(0.0, area.top() - seen.top()));
    update();
}

QByteArray GraphView::toSvg() const {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(96);
    svg.setSize(parts_->layout.bounds.size().toSize());
    svg.setViewBox(parts_->layout.bounds);
    // Qt 6.4 writes the title as it is.
    svg.setTitle(qt(graph().name).remove('<').remove('&'));
    svg.setDescription("A state, drawn by Reeve");
    QPainter painter(&svg);
    painter.fillRect(parts_->layout.bounds, palette().base());
    parts_->paint(painter);
    painter.end();
    return buffer.data();
}

bool GraphView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(parts_->tipAt(help->pos())), this);
    return true;
}

void GraphView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(theme::muted());
    if (graph().nodes.empty())
        painter.drawText(rect() - QMargins(20, 10, 20, 10), Qt::AlignCenter | Qt::TextWordWrap, parts_->emptyText);
    painter.setTransform(parts_->transform());
    parts_->paint(painter);
    paintOver(painter);
}

void GraphView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton || (event->button() == Qt::LeftButton && nodeAt(event->position()).empty()))
        parts_->panFrom = event->position();
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
    if (!parts_->panFrom || (parts_->fitting && QLineF(*parts_->panFrom, event->position()).length() < 5))
        return;
    parts_->holdStill();
    parts_->centre -= (event->position() - *std::exchange(parts_->panFrom, event->position())) / parts_->zoom;
    update();
}

void GraphView::mouseReleaseEvent(QMouseEvent*) {
    parts_->panFrom.reset();
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const std::string node = nodeAt(event->position()); !node.empty())
        emit nodeOpened(node);
    else
        fit();
}

void GraphView::wheelEvent(QWheelEvent* event) {
    parts_->holdStill();
    const QPointF fixed = toGraph(event->position());
    parts_->zoom = std::clamp(parts_->zoom * std::pow(1.15, event->angleDelta().y() / 120.0), 0.1, 4.0);
    parts_->centre += fixed - toGraph(event->position());
    update();
}

void GraphView::contextMenuEvent(QContextMenuEvent* event) {
    const std::string node = nodeAt(event->pos());
    emit menuRequested(event->globalPos(), node, node.empty() ? edgeAt(event->pos()).value_or(-1) : -1);
}

} // namespace reeve::editor
