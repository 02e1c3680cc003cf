#pragma once

#include "core/source/run_info.h"
#include "editor/flow/flow_layout.h"

#include <QWidget>

#include <functional>

namespace reeve::editor {

/// Draws a flow diagram. It fits the whole in view until the user zooms or pans.
class FlowView : public QWidget {
public:
    FlowView();

    void display(FlowGraph graph, Looks looks);
    const FlowGraph& graph() const { return graph_; }
    void setEmptyText(const QString& text);
    /// By name. It stays selected as the graph changes.
    void setSelected(const std::string& name, bool isNeed);
    /// In the widget: a card, and the dot from which a link is drawn.
    QRectF cardOf(const FlowNode& node) const;
    QPointF portOf(const FlowNode& node) const;
    /// With its title, at twice the size that it has at a zoom of 1.
    QByteArray toPng(const QString& title) const;

    /// Null for the ground.
    std::function<void(const FlowNode*)> clicked = [](const FlowNode*) {};
    /// With neither a node nor a good for the ground.
    std::function<void(QPoint global, const FlowNode*, const std::string& good)> menuAsked;
    /// If it is set, cards have a dot to drag from. `to` is null for the ground.
    std::function<void(const FlowNode& from, const FlowNode* to)> joined;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Line {
        QString text;
        bool isDeadEnd = false;
    };

    void arrange();
    QTransform transform() const;
    std::vector<Line> linesOf(const FlowNode& node) const;
    const FlowNode* nodeAt(QPointF pixel) const;
    const FlowLink* linkAt(QPointF pixel) const;
    bool hasPort(const FlowNode& node) const { return joined && node.kind != FlowNode::Kind::Need; }
    QColor colourOf(const std::string& good) const;
    QString tipAt(QPointF pixel) const;
    void paint(QPainter& painter) const;
    void paintCard(QPainter& painter, std::size_t index) const;
    void paintLabel(QPainter& painter, std::size_t index) const;

    FlowGraph graph_;
    Looks looks_;
    FlowLayout layout_;
    QString emptyText_;
    std::pair<std::string, bool> selected_;
    /// Nothing while it fits the whole.
    std::optional<QTransform> held_;
    std::optional<QPointF> pressedAt_;
    bool panned_ = false;
    /// The card that a link is being drawn from, and where the pointer is.
    std::optional<std::size_t> joining_;
    QPointF pointer_;
};

/// The good that leaves a node, or else one that it has. Empty if there is none.
std::string mainGoodOf(const FlowGraph& graph, const FlowNode& node);

} // namespace reeve::editor
