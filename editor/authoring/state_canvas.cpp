#include "editor/authoring/state_canvas.h"

#include "core/edit/json_edit.h"
#include "editor/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace reeve::editor {
namespace {

constexpr double snap = 10;
constexpr double portRadius = 6;
constexpr QPointF nodeStep(170, 110);

QPointF snapped(QPointF point) {
    return QPointF((point / snap).toPoint()) * snap;
}

} // namespace

StateCanvas::StateCanvas() {
    setObjectName("state canvas");
    setMouseTracking(true);
    setAcceptDrops(true);
    setFocusPolicy(Qt::StrongFocus);
}

QPointF StateCanvas::portOf(const std::string& node, bool success) const {
    const QRectF box = nodeRect(node);
    return {box.center().x() + (success ? -14 : 14), box.bottom() + 2};
}

Value StateCanvas::positionOf(QPointF point) {
    return Value::array({std::round(point.x()), std::round(point.y())});
}

void StateCanvas::pinNodes(Value& state) const {
    for (const GraphNode& drawn : graph().nodes)
        if (const QPointF at = nodeRect(drawn.name).center(); drawn.at != GraphPoint{at.x(), at.y()})
            setAt(state, {"nodes", drawn.name, "position"}, positionOf(at));
}

QPointF StateCanvas::freePlace(const std::string& beside) const {
    const auto& all = graph().nodes;
    if (all.empty())
        return {};
    QRectF bounds;
    for (const GraphNode& drawn : all)
        bounds |= nodeRect(drawn.name);
    const double leftmost = bounds.left() + nodeRect(all[0].name).width() / 2;
    QPointF at = nodeRect(beside.empty() ? all.back().name : beside).center();
    const auto taken = [&](const GraphNode& drawn) {
        return nodeRect(drawn.name).adjusted(-70, -40, 70, 40).contains(at);
    };
    while (std::ranges::any_of(all, taken))
        at = at.x() < leftmost + 1.5 * nodeStep.x() ? at + QPointF(nodeStep.x(), 0)
                                                    : QPointF(leftmost, at.y() + nodeStep.y());
    return at;
}

std::optional<StateCanvas::Port> StateCanvas::portAt(QPointF pixel) const {
    for (const GraphNode& node : graph().nodes)
        for (const bool success : {true, false})
            if (QLineF(portOf(node.name, success), toGraph(pixel)).length() <= portRadius + 2)
                return Port{node.name, success};
    return std::nullopt;
}

void StateCanvas::paintOver(QPainter& painter) {
    for (const GraphNode& node : graph().nodes) {
        for (const bool success : {true, false}) {
            const QPointF at = portOf(node.name, success);
            painter.setPen(QPen(palette().base(), 1));
            painter.setBrush(success ? theme::good() : theme::bad());
            painter.drawEllipse(at, portRadius, portRadius);
            painter.setPen(QPen(palette().base(), 1.4, Qt::SolidLine, Qt::RoundCap));
            if (success)
                painter.drawPolyline(
                    QPolygonF{at + QPointF(-2.8, 0), at + QPointF(-0.8, 2.2), at + QPointF(2.8, -2.2)});
            else
                for (const double y : {-2.2, 2.2})
                    painter.drawLine(at - QPointF(2.2, y), at + QPointF(2.2, y));
        }
    }
    if (drag_ == Drag::Edge) {
        painter.setPen(QPen(port_.success ? theme::good() : theme::bad(), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawLine(portOf(port_.node, port_.success), to_);
        painter.drawRoundedRect(nodeRect(nodeAt(toPixel(to_))), 7, 7);
    } else if (drag_ == Drag::Band) {
        painter.setPen(QPen(theme::accent(), 1));
        painter.setBrush(theme::faded(theme::accent(), 0.12));
        painter.drawRect(QRectF(from_, to_));
    }
}

void StateCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return GraphView::mousePressEvent(event);
    from_ = to_ = toGraph(event->position());
    const bool adding = event->modifiers() & (Qt::ShiftModifier | Qt::ControlModifier);
    const std::string node = nodeAt(event->position());
    std::set<std::string> nodes = marks().selectedNodes;
    if (const std::optional<Port> port = portAt(event->position())) {
        drag_ = Drag::Edge;
        port_ = *port;
    } else if (!node.empty()) {
        if (!adding && !nodes.contains(node))
            nodes.clear();
        if (!nodes.insert(node).second && adding)
            nodes.erase(node);
        selected(nodes, std::nullopt);
        origins_.clear();
        for (const std::string& name : nodes)
            origins_[name] = nodeRect(name).center();
        drag_ = Drag::Nodes;
    } else if (adding) {
        drag_ = Drag::Band;
    } else {
        selected({}, edgeAt(event->position()));
        GraphView::mousePressEvent(event);
    }
}

void StateCanvas::moveSelected(QPointF by) {
    for (const auto& [name, origin] : origins_)
        moveNode(name, origin + by);
}

void StateCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF before = std::exchange(to_, toGraph(event->position()));
    if (drag_ == Drag::None) {
        setCursor(portAt(event->position()) ? Qt::CrossCursor : Qt::ArrowCursor);
        return GraphView::mouseMoveEvent(event);
    }
    if (drag_ == Drag::Nodes && snapped(to_ - from_) != snapped(before - from_))
        moveSelected(snapped(to_ - from_));
    update();
}

void StateCanvas::mouseReleaseEvent(QMouseEvent* event) {
    GraphView::mouseReleaseEvent(event);
    const Drag drag = event->button() == Qt::LeftButton ? std::exchange(drag_, Drag::None) : Drag::None;
    to_ = toGraph(event->position());
    update();
    if (drag == Drag::Nodes && !snapped(to_ - from_).isNull()) {
        moveSelected(snapped(to_ - from_));
        moved();
    } else if (drag == Drag::Edge && QLineF(from_, to_).length() > 2 * portRadius) {
        joined(port_.node, port_.success, nodeAt(event->position()), snapped(to_),
               event->modifiers() & Qt::ShiftModifier);
    } else if (drag == Drag::Band) {
        std::set<std::string> nodes = marks().selectedNodes;
        for (const GraphNode& node : graph().nodes)
            if (QRectF(from_, to_).normalized().intersects(nodeRect(node.name)))
                nodes.insert(node.name);
        selected(nodes, std::nullopt);
    }
}

void StateCanvas::cancelDrag() {
    if (std::exchange(drag_, Drag::None) == Drag::Nodes)
        moveSelected({});
    update();
}

void StateCanvas::keyPressEvent(QKeyEvent* event) {
    const QPointF by((event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left),
                     (event->key() == Qt::Key_Down) - (event->key() == Qt::Key_Up));
    if (event->key() == Qt::Key_Escape) {
        drag_ == Drag::None ? selected({}, std::nullopt) : cancelDrag();
    } else if (!by.isNull() && drag_ == Drag::None && !marks().selectedNodes.empty()) {
        for (const std::string& name : marks().selectedNodes)
            moveNode(name, nodeRect(name).center() + by * snap);
        moved();
    } else {
        GraphView::keyPressEvent(event);
    }
}

void StateCanvas::dragEnterEvent(QDragEnterEvent* event) {
    if (event->source())
        event->acceptProposedAction();
}

void StateCanvas::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    dropped(event->source(), snapped(toGraph(event->position())));
}

} // namespace reeve::editor
