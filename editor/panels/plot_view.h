#pragma once

#include "core/source/run_source.h"

#include <QWidget>

#include <functional>
#include <memory>

namespace reeve::editor {

struct PlotLine {
    SeriesKey key;
    QString label;
    /// For `theme::series`.
    int colour = 0;
    /// Tells the agents of a comparison apart. The first is solid.
    int dashes = 0;
    /// It holds each value until the next.
    bool stepped = false;
    std::vector<NeedLine::Threshold> thresholds;
    std::vector<SeriesPoint> points;
    std::vector<SeriesPoint> baseline;

    std::optional<double> valueAt(Tick tick) const;
};

struct PlotData {
    Clock clock;
    Tick from = 0;
    Tick to = ticksPerHour;
    std::vector<PlotLine> lines;
    std::vector<ScheduleSpan> schedule;
    std::vector<LogEntry> marks;
    QString emptyText;

    /// A row for each tick at which some line has a point.
    std::string csv() const;
};

/// Lines over time, with thresholds, schedule bands, marks and the cursor. The only user of QCustomPlot's header.
class PlotView : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(QWidget* parent = nullptr);
    ~PlotView() override;

    void display(PlotData data);
    const PlotData& shown() const;
    void setCursorTick(Tick tick);
    /// Where a line's entry in the legend is. A click on it hides or shows the line, and a double click shows it alone.
    QRect legendEntry(std::size_t line) const;
    bool hides(std::size_t line) const;
    /// The one line whose thresholds are drawn: that under the pointer, or else the only need that is shown.
    std::optional<std::size_t> lineWithThresholds() const;
    /// What the plot itself holds for a line.
    std::vector<SeriesPoint> plotted(std::size_t line) const;
    QByteArray toPng() const;

signals:
    void clicked(reeve::Tick tick);
    /// By dragging or the wheel.
    void rangeChosen(reeve::Tick from, reeve::Tick to);
    /// `line` is the nearest, or negative.
    void menuRequested(const QPoint& global, int line, double value);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace reeve::editor
