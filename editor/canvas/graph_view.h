#pragma once

#include "core/source/graph.h"

#include <QWidget>

#include <map>
#include <memory>
#include <set>

namespace reeve::editor {

/// What is shown on top of a graph. Nodes go by name, and edges by index.
struct GraphMarks {
    struct Node {
        /// In place of what the node does.
        QString line;
        /// In the corner, such as a visit count.
        QString count;
        /// Outlines the node in red. The line or the tip should say why.
        bool failed = false;
        QString tip;

        bool operator==(const Node&) const = default;
    };

    std::string lit;
    std::optional<double> progress;
    /// Whether the agent is outside the state, which lights "Idle".
    bool idle = false;
    std::optional<int> takenEdge;
    std::map<std::string, Node> nodes;
    /// The nodes that a livelock goes round, in their order.
    std::vector<std::string> cycle;
    /// Why a guard did not hold. It is crossed out, and this is in its tooltip.
    std::map<int, QString> edgeNotes;
    std::set<std::string> selectedNodes;
    std::optional<int> selectedEdge;

    bool operator==(const GraphMarks&) const = default;
};

/// Draws one state. It zooms and pans by itself; an editor derives from it, and passes on the input that it does not
/// use. Points are the graph's unless they are called pixels.
class GraphView : public QWidget {
    Q_OBJECT

public:
    explicit GraphView(QWidget* parent = nullptr);
    ~GraphView() override;

    /// Nodes without a position are laid out. The view is fitted when the name changes. A state at the top of an
    /// agent's stack starts from and fails to "Idle"; a nested one has "Start", "Done" and "Failed".
    void setGraph(Graph graph, bool topLevel = false);
    const Graph& graph() const;
    void setMarks(GraphMarks marks);
    const GraphMarks& marks() const;
    /// Drawn as red dots.
    void setBreakpoints(std::set<std::string> nodes, std::set<int> edges);
    void setEmptyText(const QString& text);

    /// Empty if there is none.
    std::string nodeAt(QPointF pixel) const;
    std::optional<int> edgeAt(QPointF pixel) const;
    QRectF nodeRect(const std::string& node) const;
    /// For a drag: only the drawing changes.
    void moveNode(const std::string& node, QPointF centre);
    QPointF toGraph(QPointF pixel) const;
    QPointF toPixel(QPointF point) const;
    /// Shows it all, and keeps doing so until the user pans, zooms or moves a node.
    void fit();
    /// Stops fitting, so that a change to the graph leaves the view where it is.
    void holdStill();
    /// Scrolls no further than it takes to show the area.
    void reveal(const QRectF& area);

    QByteArray toSvg() const;

signals:
    /// By a double click.
    void nodeOpened(const std::string& node);
    /// `node` is empty and `edge` negative where there is none.
    void menuRequested(const QPoint& global, const std::string& node, int edge);

protected:
    virtual void paintOver(QPainter&) {}

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace reeve::editor
