#pragma once

#include "core/base/value.h"
#include "editor/canvas/graph_view.h"

#include <functional>

namespace reeve::editor {

/// A state's graph, whose nodes can be selected, moved and joined. It changes nothing itself, but says what was asked.
class StateCanvas : public GraphView {
public:
    StateCanvas();

    /// The handle from which an edge is dragged, in the graph's points.
    QPointF portOf(const std::string& node, bool success) const;
    /// A point as a node's `position`.
    static Value positionOf(QPointF point);
    /// Writes down where every node is drawn, so that none moves when another is added or dragged.
    void pinNodes(Value& state) const;
    /// The first free place to the right of a node, or else in the rows below.
    QPointF freePlace(const std::string& beside) const;
    /// Drops a drag, and puts back what it has moved.
    void cancelDrag();

    std::function<void(std::set<std::string> nodes, std::optional<int> edge)> selected;
    /// `nodeRect` has the new places.
    std::function<void()> moved;
    /// `to` is empty for a drop on no node.
    std::function<void(const std::string& from, bool success, const std::string& to, QPointF at, bool guarded)> joined;
    /// Something has been dragged here from `source`.
    std::function<void(QObject* source, QPointF at)> dropped;

protected:
    void paintOver(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    enum class Drag { None, Nodes, Edge, Band };
    struct Port {
        std::string node;
        bool success = true;
    };

    std::optional<Port> portAt(QPointF pixel) const;
    void moveSelected(QPointF by);

    Drag drag_ = Drag::None;
    QPointF from_;
    QPointF to_;
    Port port_;
    std::map<std::string, QPointF> origins_;
};

} // namespace reeve::editor
