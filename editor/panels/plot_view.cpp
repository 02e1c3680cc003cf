#include "editor/panels/plot_view.h"

#include "core/files/csv.h"
#include "editor/session/on_screen.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/time_axis.h"
#include "editor/widgets/words.h"

#include <qcustomplot.h>

#include <QGuiApplication>

#include <set>

namespace reeve::editor {
namespace {

constexpr std::array<Qt::PenStyle, 4> dashStyles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};

QString valueText(double value) {
    return QString::number(value, 'f', value == std::floor(value) ? 0 : 1);
}

/// Ticks on round times of the clock.
class ClockTicker : public QCPAxisTicker {
public:
    Clock clock;

    int getSubTickCount(double) override { return 0; }
    double getTickStep(const QCPRange& range) override {
        axis_ = TimeAxis(clock, range.size() / tickCount());
        setTickOrigin(axis_.origin());
        return axis_.step();
    }
    QString getTickLabel(double at, const QLocale&, QChar, int) override { return axis_.label(at); }

private:
    TimeAxis axis_{{}, 1};
};

class Painted : public QCPLayerable {
public:
    Painted(QCustomPlot* plot, const QString& layer, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, layer), paint_(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override { paint_(*painter); }

private:
    std::function<void(QPainter&)> paint_;
};

} // namespace

std::optional<double> PlotLine::valueAt(Tick tick) const {
    const auto after = std::ranges::upper_bound(points, tick, {}, &SeriesPoint::tick);
    if (after == points.begin())
        return {};
    const SeriesPoint& before = *std::prev(after);
    if (after == points.end())
        return before.tick == tick || stepped ? std::optional(before.value) : std::nullopt;
    return stepped ? before.value
                   : std::lerp(before.value, after->value,
                               static_cast<double>(tick - before.tick) / (after->tick - before.tick));
}

std::string PlotData::csv() const {
    const bool timed = clock.kind != Clock::Kind::Ticks;
    std::vector<std::string> fields{"tick"};
    if (timed)
        fields.emplace_back("time");
    std::set<Tick> ticks;
    std::vector<PlotLine> columns = lines;
    for (const PlotLine& line : lines)
        if (!line.baseline.empty())
            columns.push_back({.label = QObject::tr("%1 (baseline)").arg(line.label),
                               .stepped = line.stepped,
                               .points = line.baseline});
    for (const PlotLine& line : columns) {
        fields.push_back(line.label.toStdString());
        for (const SeriesPoint& point : line.points)
            ticks.insert(point.tick);
    }
    std::string text = csvLine(fields);
    for (const Tick tick : ticks) {
        fields = {std::to_string(tick)};
        if (timed)
            fields.push_back(clock.format(tick));
        for (const PlotLine& line : columns) {
            const std::optional<double> value = line.valueAt(tick);
            fields.push_back(value ? QString::number(std::round(*value * 1000) / 1000, 'g', 13).toStdString() : "");
        }
        text += csvLine(fields);
    }
    return text;
}

struct PlotView::Parts : QCustomPlot {
    PlotView& view;
    PlotData shown;
    Tick now = 0;
    /// The labels of the lines that the user has hidden.
    std::set<QString> hidden;
    std::optional<QPoint> hover;
    std::optional<QPoint> pressedAt;
    QCPRange pressedRange;
    bool dragged = false;
    QSharedPointer<ClockTicker> ticker = QSharedPointer<ClockTicker>::create();

    explicit Parts(PlotView& owner) : QCustomPlot(&owner), view(owner) {
        setMinimumHeight(70);
        setPlottingHint(QCP::phFastPolylines);
        xAxis->setTicker(ticker);
        axisRect()->setAutoMargins(QCP::msLeft | QCP::msBottom);
        axisRect()->setMinimumMargins({34, 0, 0, 0});
        yAxis->setSubTicks(false);
        const auto whole = QSharedPointer<QCPAxisTickerFixed>::create();
        whole->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        whole->setTickCount(4);
        yAxis->setTicker(whole);
        yAxis->setNumberFormat("f");
        yAxis->setNumberPrecision(0);
        new Painted(this, "grid", [this](QPainter& painter) { paintBehind(painter); });
        new Painted(this, "overlay", [this](QPainter& painter) { paintAbove(painter); });
    }

    QFont smallFont() const {
        QFont sized = view.font();
        sized.setPixelSize(11);
        return sized;
    }

    int legendWidth() const {
        int widest = 0;
        for (const PlotLine& line : shown.lines)
            widest = std::max(widest, QFontMetrics(smallFont()).horizontalAdvance(line.label));
        return std::min(widest, 130) + 70;
    }
    int legendRows() const { return std::max(1, (height() - 6) / 15); }

    QRect legendEntry(int line) const {
        return {axisRect()->right() + 10 + line / legendRows() * legendWidth(), 3 + line % legendRows() * 15,
                legendWidth() - 8, 15};
    }
    int legendAt(QPoint at) const {
        for (int line = 0; line < std::ssize(shown.lines); ++line)
            if (legendEntry(line).contains(at))
                return line;
        return -1;
    }
    bool hides(std::size_t line) const { return hidden.contains(shown.lines[line].label); }

    /// The line that the pointer is on, in the plot or in the legend.
    int pointedAt() const { return hovering() ? nearestLine(*hover) : hover ? legendAt(*hover) : -1; }

    std::optional<std::size_t> lineWithThresholds() const {
        if (const int line = pointedAt(); line >= 0 && !hides(line))
            return line;
        std::optional<std::size_t> only;
        for (std::size_t line = 0; line < shown.lines.size(); ++line) {
            if (hides(line) || shown.lines[line].thresholds.empty())
                continue;
            if (only && shown.lines[*only].key.name != shown.lines[line].key.name)
                return std::nullopt;
            only = only.value_or(line);
        }
        return only;
    }

    /// Whether the line climbs and falls, in all, by many times the plot's height.
    bool isDense(const QCPGraph& line) const {
        constexpr double mostSwings = 30;
        double travel = 0;
        for (int i = 1; i < line.dataCount(); ++i)
            travel += std::abs(line.dataMainValue(i) - line.dataMainValue(i - 1));
        return travel > mostSwings * yAxis->range().size();
    }

    void restyle() {
        setBackground(QGuiApplication::palette().base());
        for (QCPAxis* axis : {xAxis, yAxis}) {
            axis->setVisible(!shown.lines.empty());
            axis->setBasePen(QPen(theme::rule()));
            axis->setTickPen(QPen(theme::rule()));
            axis->setTickLabelColor(theme::muted());
            axis->setTickLabelFont(smallFont());
            axis->setTickLabelPadding(3);
            axis->setPadding(3);
            axis->grid()->setVisible(false);
        }
        const int columns = std::min(2, (static_cast<int>(shown.lines.size()) + legendRows() - 1) / legendRows());
        axisRect()->setMargins({0, 14, legendWidth() * columns + 8, 0});
        ticker->setTickCount(std::max(2, (width() - legendWidth() * columns) / 85));
        for (int i = 0; i < graphCount(); ++i) {
            const PlotLine& line = shown.lines[static_cast<std::size_t>(i / 2)];
            const QColor colour = theme::series(line.colour);
            // A wide pen blots out a line that swings within a few pixels, and takes fifty times as long over it.
            const bool dense = isDense(*graph(i));
            graph(i)->setVisible(!hides(i / 2));
            graph(i)->setAntialiased(!dense);
            graph(i)->setPen(
                i % 2 ? QPen(theme::faded(colour, 0.7), dense ? 0 : 1, Qt::DashLine)
                      : QPen(colour, dense ? 0 : 1.8, dashStyles[static_cast<std::size_t>(line.dashes) % 4]));
        }
        replot(rpQueuedReplot);
    }

    Tick tickAt(double x) const { return static_cast<Tick>(std::clamp(std::round(xAxis->pixelToCoord(x)), 0.0, 1e9)); }
    bool hovering() const { return hover && axisRect()->rect().adjusted(0, -14, 0, 0).contains(*hover); }

    int nearestLine(QPoint at) const {
        int nearest = -1;
        double least = 1e9;
        for (std::size_t i = 0; i < shown.lines.size(); ++i) {
            const std::optional<double> value = shown.lines[i].valueAt(tickAt(at.x()));
            const double distance = value ? std::abs(yAxis->coordToPixel(*value) - at.y()) : 1e8;
            if (distance < least && !hides(i)) {
                least = distance;
                nearest = static_cast<int>(i);
            }
        }
        return nearest;
    }

    void paintBehind(QPainter& painter) const {
        const QRect area = axisRect()->rect();
        painter.setFont(smallFont());
        const bool legible = shown.to - shown.from <= 8 * shown.clock.dayLength();
        const double stretch = 1.0 * shown.clock.perMinute / ticksPerMinute;
        const auto first = static_cast<Tick>(shown.from - shown.clock.timeOfDay(shown.from) * stretch);
        for (Tick midnight = first; legible && midnight < shown.to; midnight += shown.clock.dayLength())
            for (const ScheduleSpan& span : shown.schedule) {
                const double left = std::max<double>(area.left(), xAxis->coordToPixel(midnight + span.from * stretch));
                const double right = std::min<double>(area.right(), xAxis->coordToPixel(midnight + span.to * stretch));
                if (right <= left || span.allow.empty())
                    continue;
                const QColor colour = theme::colourOf(span.allow.front());
                painter.fillRect(QRectF(left, 0, right - left, area.bottom()), theme::faded(colour, 0.08));
                painter.fillRect(QRectF(left, 0, right - left, 14), theme::faded(colour, 0.16));
                painter.setPen(theme::muted());
                // One that goes on past midnight has been named already.
                const bool goesOn =
                    span.from == 0 && left > area.left() + 30 && span.allow == shown.schedule.back().allow;
                if (right - left > 30 && !goesOn)
                    painter.drawText(QRectF(left + 3, 0, right - left - 6, 14), Qt::AlignVCenter,
                                     painter.fontMetrics().elidedText(allowedText(span), Qt::ElideRight,
                                                                      static_cast<int>(right - left) - 6));
            }
    }

    void paintThresholds(QPainter& painter, const PlotLine& line) const {
        const QRect area = axisRect()->rect();
        for (const NeedLine::Threshold& threshold : line.thresholds) {
            const int y = qRound(yAxis->coordToPixel(threshold.level));
            const QString text = tr("%1 at %2").arg(spokenName(threshold.priority), valueText(threshold.level));
            const QRect label(area.left() + 4, y - 7, painter.fontMetrics().horizontalAdvance(text) + 6, 14);
            painter.setPen(QPen(theme::series(line.colour), 1, Qt::DashLine));
            painter.drawLine(area.left(), y, area.right(), y);
            painter.fillRect(label, view.palette().base());
            painter.drawText(label, Qt::AlignCenter, text);
        }
    }

    void paintLegend(QPainter& painter, Tick tick, int strong) const {
        for (int i = 0; i < std::ssize(shown.lines); ++i) {
            const PlotLine& line = shown.lines[static_cast<std::size_t>(i)];
            const QRect row = legendEntry(i);
            painter.setOpacity(hides(i) ? 0.3 : 1);
            if (i == strong)
                painter.fillRect(row.adjusted(-3, 0, 3, 0), theme::faded(theme::series(line.colour), 0.18));
            painter.setPen(QPen(theme::series(line.colour), 2, dashStyles[static_cast<std::size_t>(line.dashes) % 4]));
            painter.drawLine(row.left(), row.center().y() + 1, row.left() + 14, row.center().y() + 1);
            painter.setPen(view.palette().color(QPalette::Text));
            painter.drawText(row.adjusted(20, 0, 0, 0), Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(line.label, Qt::ElideRight, 131));
            if (const std::optional<double> value = line.valueAt(tick))
                painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, valueText(*value));
        }
        painter.setOpacity(1);
    }

    void paintAbove(QPainter& painter) const {
        if (shown.lines.empty()) {
            painter.setFont(view.font());
            painter.setPen(theme::muted());
            painter.drawText(viewport() - QMargins(16, 0, 16, 0), Qt::AlignCenter | Qt::TextWordWrap, shown.emptyText);
            return;
        }
        const QRect area = axisRect()->rect();
        painter.setFont(smallFont());
        QString said;
        painter.setRenderHint(QPainter::Antialiasing);
        for (const LogEntry& mark : shown.marks) {
            const double x = xAxis->coordToPixel(mark.tick);
            const double y = area.bottom() + 1;
            painter.setPen(Qt::NoPen);
            painter.setBrush(mark.trouble ? theme::bad() : theme::muted());
            if (mark.trouble)
                painter.drawPolygon(QPolygonF{{x - 4, y}, {x + 4, y}, {x, y - 8}});
            else
                painter.drawRect(QRectF(x - 0.7, y - 5, 1.4, 5));
            if (hovering() && std::abs(hover->x() - x) <= 3)
                said = qt("  " + mark.agent + ' ' + mark.text);
        }
        painter.setRenderHint(QPainter::Antialiasing, false);
        if (xAxis->range().contains(now))
            painter.fillRect(QRectF(xAxis->coordToPixel(now) - 1, 0, 2, area.bottom()), theme::accent());
        const int nearest = hovering() ? nearestLine(*hover) : -1;
        if (const std::optional<std::size_t> line = lineWithThresholds())
            paintThresholds(painter, shown.lines[*line]);
        if (nearest >= 0) {
            painter.fillRect(hover->x(), 0, 1, area.bottom(), theme::muted());
            const QString text = clockText(shown.clock, tickAt(hover->x())) + said;
            const int across = painter.fontMetrics().horizontalAdvance(text) + 10;
            const QRect label(std::max(0, std::min(hover->x() - across / 2, area.right() - across)), area.bottom() + 2,
                              across, 16);
            painter.fillRect(label, view.palette().text());
            painter.setPen(view.palette().color(QPalette::Base));
            painter.drawText(label, Qt::AlignCenter, text);
        }
        paintLegend(painter, nearest >= 0 ? tickAt(hover->x()) : now, pointedAt());
    }

    void choose(QCPRange range) {
        const double size = std::clamp(range.size(), 20.0, 1e9);
        const double from = std::clamp(range.lower, 0.0, 1e9);
        xAxis->setRange(from, from + size);
        emit view.rangeChosen(static_cast<Tick>(from), static_cast<Tick>(from + size));
    }

    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() == Qt::RightButton)
            return;
        if (const int line = legendAt(event->pos()); line >= 0) {
            if (const QString& label = shown.lines[line].label; hidden.erase(label) == 0)
                hidden.insert(label);
            return restyle();
        }
        pressedAt = event->pos();
        pressedRange = xAxis->range();
        dragged = false;
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        hover = event->pos();
        setToolTip(legendAt(*hover) >= 0 ? tr("Click to hide or show it. Double-click to see it alone, or all again.")
                                         : QString());
        dragged = pressedAt && (dragged || std::abs(hover->x() - pressedAt->x()) > 5);
        if (dragged)
            choose(pressedRange + (pressedAt->x() - hover->x()) * pressedRange.size() / axisRect()->width());
        layer("overlay")->replot();
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        hover = event->pos();
        if (std::exchange(pressedAt, {}) && !dragged && hovering() && !shown.lines.empty())
            emit view.clicked(tickAt(event->position().x()));
    }

    void mouseDoubleClickEvent(QMouseEvent* event) override {
        const int line = legendAt(event->pos());
        if (line < 0)
            return;
        std::set<QString> others;
        for (const PlotLine& each : shown.lines)
            if (each.label != shown.lines[line].label)
                others.insert(each.label);
        hidden = std::ranges::includes(hidden, others) ? std::set<QString>() : others;
        restyle();
    }

    void wheelEvent(QWheelEvent* event) override {
        const double about = xAxis->pixelToCoord(event->position().x());
        choose((xAxis->range() - about) * std::pow(0.8, event->angleDelta().y() / 120.0) + about);
    }

    void contextMenuEvent(QContextMenuEvent* event) override {
        emit view.menuRequested(event->globalPos(), nearestLine(event->pos()), yAxis->pixelToCoord(event->y()));
    }

    bool event(QEvent* event) override {
        if (event->type() == QEvent::Leave)
            hover.reset();
        if (event->type() == QEvent::Leave || event->type() == QEvent::PaletteChange || event->type() == QEvent::Resize)
            restyle();
        return QCustomPlot::event(event);
    }
};

PlotView::PlotView(QWidget* parent) : QWidget(parent), parts_(std::make_unique<Parts>(*this)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(parts_.get());
    parts_->restyle();
}

PlotView::~PlotView() = default;

void PlotView::display(PlotData data) {
    Parts& plot = *parts_;
    plot.shown = std::move(data);
    plot.clearGraphs();
    double greatest = 4;
    for (const PlotLine& line : plot.shown.lines) {
        if (!line.stepped)
            greatest = std::max(greatest, 100.0);
        for (const std::vector<SeriesPoint>* points : {&line.points, &line.baseline}) {
            QVector<QCPGraphData> values;
            for (const SeriesPoint& point : *points) {
                values.append({static_cast<double>(point.tick), point.value});
                greatest = std::max(greatest, point.value);
            }
            QCPGraph* graph = plot.addGraph();
            graph->data()->set(values, true);
            graph->setLineStyle(line.stepped ? QCPGraph::lsStepLeft : QCPGraph::lsLine);
        }
    }
    plot.ticker->clock = plot.shown.clock;
    plot.xAxis->setRange(plot.shown.from, plot.shown.to);
    plot.yAxis->setRange(-greatest * 0.02, greatest * 1.05);
    plot.restyle();
}

const PlotData& PlotView::shown() const {
    return parts_->shown;
}

void PlotView::setCursorTick(Tick tick) {
    if (std::exchange(parts_->now, tick) != tick && isOnScreen(*this))
        parts_->layer("overlay")->replot();
}

QRect PlotView::legendEntry(std::size_t line) const {
    return parts_->legendEntry(static_cast<int>(line));
}

bool PlotView::hides(std::size_t line) const {
    return !parts_->graph(static_cast<int>(2 * line))->visible();
}

std::optional<std::size_t> PlotView::lineWithThresholds() const {
    return parts_->lineWithThresholds();
}

std::vector<SeriesPoint> PlotView::plotted(std::size_t line) const {
    std::vector<SeriesPoint> points;
    for (const QCPGraphData& point : *parts_->graph(static_cast<int>(2 * line))->data())
        points.push_back({static_cast<Tick>(point.key), point.value});
    return points;
}

QByteArray PlotView::toPng() const {
    QBuffer buffer;
    parts_->toPixmap(0, 0, 2).save(&buffer, "png");
    return buffer.data();
}

} // namespace reeve::editor
