#include "editor/study/sweep_plot.h"

#include "core/study/sweep.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QVBoxLayout>
#include <qcustomplot.h>

#include <numeric>

namespace reeve::editor {
namespace {

constexpr int reach = 12;
constexpr std::size_t mostLinesNamed = 12;

} // namespace

SweepPlot::SweepPlot(std::function<void(std::size_t)> open)
    : open_(std::move(open)), plot_(new QCustomPlot), marker_(new QCPItemTracer(plot_)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    setMinimumSize(360, 240);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::StrongFocus);
    plot_->setFocusProxy(this);
    marker_->setStyle(QCPItemTracer::tsCircle);
    marker_->setSize(16);
    connect(plot_, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) {
        if (const auto dot = dotNear(event->pos()); dot && event->button() == Qt::LeftButton) {
            mark(*dot);
            open_(dots_[*dot].run);
        }
    });
    connect(plot_, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        const auto dot = dotNear(event->pos());
        plot_->setCursor(dot ? Qt::PointingHandCursor : Qt::ArrowCursor);
        const QString tip = dot ? plainTip(QString("%1\n%2: %3")
                                               .arg(qt(sweep_->describe(dots_[*dot].run)), measureLabel_,
                                                    QString::number(dots_[*dot].y, 'g', 10)))
                                : QString();
        QToolTip::showText(event->globalPosition().toPoint(), tip, plot_);
    });
    redraw();
}

void SweepPlot::display(const Sweep* sweep, const SweepTable* table, const std::string& measure,
                        const QString& measureLabel) {
    if (sweep != sweep_)
        markedRun_.reset();
    sweep_ = sweep;
    table_ = table;
    measure_ = measure;
    measureLabel_ = measureLabel;
    redraw();
}

QWidget* SweepPlot::canvas() const {
    return plot_;
}

QPoint SweepPlot::positionOf(const Dot& dot) const {
    return QPointF(plot_->xAxis->coordToPixel(dot.x), plot_->yAxis->coordToPixel(dot.y)).toPoint();
}

void SweepPlot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        redraw();
    QWidget::changeEvent(event);
}

void SweepPlot::keyPressEvent(QKeyEvent* event) {
    const auto marked = std::ranges::find(dots_, markedRun_.value_or(mostSweepRuns), &Dot::run);
    const auto index = static_cast<std::size_t>(marked - dots_.begin());
    if (!dots_.empty() && event->key() == Qt::Key_Right)
        mark(index + 1 < dots_.size() ? index + 1 : 0);
    else if (!dots_.empty() && event->key() == Qt::Key_Left)
        mark((index + dots_.size() - 1) % dots_.size());
    else if (marked != dots_.end() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        open_(marked->run);
    else
        QWidget::keyPressEvent(event);
}

void SweepPlot::applyPalette() {
    const QColor ink = palette().text().color();
    plot_->setBackground(palette().base());
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        axis->setBasePen(theme::muted());
        axis->setTickPen(theme::muted());
        axis->setSubTicks(false);
        axis->setTickLabelColor(ink);
        axis->setLabelColor(ink);
        axis->setLabelFont(font());
        axis->setTickLabelFont(font());
        axis->setNumberFormat("g");
        axis->setNumberPrecision(10);
        axis->grid()->setPen(theme::rule());
        axis->grid()->setZeroLinePen(theme::rule());
    }
    plot_->legend->setBrush(theme::faded(palette().base().color(), 0.85));
    plot_->legend->setBorderPen(theme::rule());
    plot_->legend->setTextColor(ink);
    plot_->legend->setFont(font());
    plot_->axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignLeft | Qt::AlignTop);
    marker_->setPen(QPen(ink, 2));
}

std::vector<double> SweepPlot::layOutXAxis() {
    const SweepAxis& axis = sweep_->axes().front();
    const bool numeric = std::ranges::all_of(axis.values, &Value::isNumber);
    const auto named = QSharedPointer<QCPAxisTickerText>::create();
    std::vector<double> places;
    for (const Value& value : axis.values) {
        places.push_back(numeric ? value.number() : static_cast<double>(places.size()));
        named->addTick(places.back(), qt(sweepValueText(value)));
    }
    constexpr std::size_t mostTicks = 16;
    plot_->xAxis->setTicker(numeric && places.size() > mostTicks ? QSharedPointer<QCPAxisTicker>::create() : named);
    plot_->xAxis->setTickLabelRotation(!numeric && places.size() > mostTicks / 2 ? 45 : 0);
    plot_->xAxis->setLabel(qt(axis.path));
    const auto [least, most] = std::ranges::minmax(places);
    const double margin = least == most ? 1 : (most - least) * 0.05;
    plot_->xAxis->setRange(least - margin, most + margin);
    return places;
}

void SweepPlot::addLine(const QString& name, const std::map<double, std::vector<double>>& values, int index) {
    static constexpr std::array shapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,
                                       QCPScatterStyle::ssTriangle, QCPScatterStyle::ssDiamond};
    const QColor colour = theme::series(index);
    const QCPScatterStyle dot(shapes.at(index % shapes.size()), colour, theme::faded(colour, 0.6), 7);
    QCPGraph* least = plot_->addGraph();
    QCPGraph* most = plot_->addGraph();
    QCPGraph* mean = plot_->addGraph();
    QCPGraph* runs = plot_->addGraph();
    for (const auto& [x, ys] : values) {
        least->addData(x, std::ranges::min(ys));
        most->addData(x, std::ranges::max(ys));
        mean->addData(x, std::reduce(ys.begin(), ys.end()) / static_cast<double>(ys.size()));
        for (const double y : ys)
            runs->addData(x, y);
    }
    least->setPen(Qt::NoPen);
    most->setPen(Qt::NoPen);
    most->setBrush(theme::faded(colour, 0.2));
    most->setChannelFillGraph(least);
    mean->setPen(QPen(colour, 2));
    runs->setLineStyle(QCPGraph::lsNone);
    runs->setScatterStyle(dot);
    runs->setName(name);
    if (static_cast<std::size_t>(index) < mostLinesNamed)
        runs->addToLegend();
}

void SweepPlot::redraw() {
    plot_->setAutoAddPlottableToLegend(false);
    plot_->clearGraphs();
    dots_.clear();
    applyPalette();
    marker_->setVisible(false);
    plot_->legend->setVisible(false);
    const bool shown = sweep_ != nullptr && !measure_.empty();
    plot_->xAxis->setVisible(shown);
    plot_->yAxis->setVisible(shown);
    if (shown) {
        const std::vector<double> places = layOutXAxis();
        const auto column =
            std::find(table_->header.rbegin(), table_->header.rend(), measure_).base() - table_->header.begin() - 1;
        std::map<std::vector<std::size_t>, std::pair<QString, std::map<double, std::vector<double>>>> lines;
        for (const auto& [run, row] : table_->rows) {
            if (row[column].empty())
                continue;
            std::vector<std::size_t> choices = sweep_->choicesOf(run);
            dots_.push_back({run, places[choices.front()], qt(row[column]).toDouble()});
            QStringList name;
            for (std::size_t axis = 0; axis < choices.size(); ++axis) {
                if (axis == 0 || sweep_->axes()[axis].path == "seed")
                    choices[axis] = 0;
                else
                    name << qt(sweep_->axes()[axis].path + " = " + row[axis + 1]);
            }
            auto& line = lines[choices];
            line.first = name.join(", ");
            line.second[dots_.back().x].push_back(dots_.back().y);
        }
        int index = 0;
        for (const auto& [choices, line] : lines)
            addLine(line.first, line.second, index++);
        plot_->legend->setVisible(lines.size() > 1);
        const double top = dots_.empty() ? 1 : std::max(std::ranges::max(dots_, {}, &Dot::y).y, 1.0);
        plot_->yAxis->setRange(-top * 0.04, top * 1.08);
        plot_->yAxis->setLabel(measureLabel_);
    }
    if (const auto marked = std::ranges::find(dots_, markedRun_.value_or(mostSweepRuns), &Dot::run);
        marked != dots_.end())
        mark(marked - dots_.begin());
    plot_->replot();
}

std::optional<std::size_t> SweepPlot::dotNear(QPoint at) const {
    const auto distance = [&](const Dot& dot) { return (positionOf(dot) - at).manhattanLength(); };
    const auto nearest = std::ranges::min_element(dots_, {}, distance);
    if (nearest == dots_.end() || distance(*nearest) > reach)
        return std::nullopt;
    return nearest - dots_.begin();
}

void SweepPlot::mark(std::size_t dot) {
    markedRun_ = dots_[dot].run;
    marker_->position->setCoords(dots_[dot].x, dots_[dot].y);
    marker_->setVisible(true);
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace reeve::editor
