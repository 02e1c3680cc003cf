#pragma once

#include "core/source/run_source.h"

#include <QAbstractScrollArea>

namespace reeve::editor {

class Session;

/// A ruler, and a lane for each agent. Dragging moves the cursor.
class TimelineView : public QAbstractScrollArea {
public:
    explicit TimelineView(Session& session, QWidget* parent = nullptr);

    /// Above 1 zooms in, around the cursor if that is on screen.
    void zoom(double factor);
    /// Shows the whole run, and keeps doing so until the user zooms or pans.
    void fit();

    const Timeline& shown() const { return timeline_; }
    /// In the viewport.
    double xOf(double tick) const;
    int yOf(int lane) const;
    double ticksShown() const { return span_; }

    /// Hears the ticks on screen whenever they change.
    std::function<void(Tick from, Tick to)> moved = [](Tick, Tick) {};

protected:
    bool viewportEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int across, int down) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    int laneHeight() const { return fontMetrics().height() + 3; }
    int rulerHeight() const { return fontMetrics().height() + 15; }
    int plotWidth() const { return std::max(1, viewport()->width() - names_); }
    Tick tickAt(double x) const;
    const Lane* laneAt(int y) const;
    const LaneSpan* spanAt(QPoint at) const;
    const TimelineMark* markAt(QPoint at) const;
    QString tipAt(QPoint at) const;

    double firstTick() const;
    double extent() const;
    void setWindow(double from, double span);
    void zoomAround(double factor, double tick);
    void followCursor();
    void revealSelection();
    void updateScrollBars();
    void fetch();
    void redraw();

    void paintPicture();
    void paintRuler(QPainter& painter) const;
    void paintLane(QPainter& painter, const Lane& lane, int top) const;
    void paintSpan(QPainter& painter, const LaneSpan& span, int top) const;
    void paintCursor(QPainter& painter) const;

    Session& session_;
    Timeline timeline_;
    /// The lane that `timeline_` begins with.
    int firstLane_ = 0;
    double from_ = 0;
    double span_ = ticksPerHour;
    bool fitted_ = true;
    bool syncing_ = false;
    static constexpr int narrowestNames = 60;
    /// The width of the column of names.
    int names_ = narrowestNames;
    /// The team that the lanes are of.
    std::string team_;
    Tick lastTick_ = 0;
    /// Where the cursor is being dragged to.
    std::optional<Tick> dragged_;
    std::optional<double> grabbed_;
    /// All but the cursor, which moves far more often.
    QPixmap picture_;
};

} // namespace reeve::editor
