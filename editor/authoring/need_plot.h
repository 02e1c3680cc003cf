#pragma once

#include "core/base/value.h"

#include <QWidget>

#include <functional>

namespace reeve::editor {

/// A need's level over the hours if nothing restores it, with its thresholds as lines that can be dragged.
class NeedPlot : public QWidget {
public:
    NeedPlot();

    /// The need's record, with all that it inherits.
    void setNeed(Value need);
    /// Where a level is drawn.
    double yOf(double level) const;

    std::function<void()> dragBegan;
    std::function<void()> dragCancelled;
    /// With the whole new value of `thresholds` or `low`.
    std::function<void(const std::string& key, const Value& value, bool dragging)> changed;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Line;
    std::vector<Line> lines() const;
    QRectF area() const;
    int levelAt(double y) const;
    int lineAt(double y) const;
    void move(int line, int level, bool dragging);

    Value need_;
    int current_ = -1;
    bool dragging_ = false;
};

} // namespace reeve::editor
