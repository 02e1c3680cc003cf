#include "core/answers/report.h"
#include "core/files/csv.h"
#include "editor/explaining/findings.h"
#include "editor/panels/panel_parts.h"
#include "editor/session/session.h"
#include "editor/shell/workbench.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHelpEvent>
#include <QPainter>
#include <QToolButton>
#include <QToolTip>

namespace reeve::editor {
namespace {

enum class View { ByCause, ByAgent, ByBuilding, Output };

/// One line of the chart: a bar in parts, or for output a column for each stretch of time.
struct Line {
    std::string name;
    QString label;
    QString note;
    std::vector<Amount> parts;
    double sum = 0;
    bool isTimeOff = false;
    /// For an agent, a moment in its longest idle spell.
    std::optional<Tick> longestSpell;
};

QString durationText(const Clock& clock, double ticks) {
    return qt(clock.duration(static_cast<std::int64_t>(ticks)));
}

std::vector<Line> linesByCause(const Report& report) {
    std::vector<Line> lines;
    for (const bool isTimeOff : {false, true}) {
        for (const auto& [reason, ticks] : isTimeOff ? report.timeOff() : report.lost.byCause) {
            const auto sum = static_cast<double>(ticks);
            const QString remark = !isTimeOff                         ? ""
                                   : report.accepted.contains(reason) ? QObject::tr(", accepted")
                                                                      : QObject::tr(", time off");
            lines.push_back({reason,
                             titleOf(report.reasons.at(reason).label),
                             durationText(report.clock, sum) + remark,
                             {{reason, sum}},
                             sum,
                             isTimeOff});
        }
    }
    return lines;
}

std::vector<Line> linesByOwner(const Report& report, const std::map<std::string, TimeTable>& owners) {
    std::map<std::string_view, Tick> longestSpells;
    for (const IdleSpell& spell : report.spells)
        longestSpells.try_emplace(spell.agent, spell.seenAt);
    std::vector<Line> lines;
    for (const auto& [owner, table] : owners) {
        Line line{owner, qt(owner)};
        if (const auto found = longestSpells.find(owner); found != longestSpells.end())
            line.longestSpell = found->second;
        for (const auto& [reason, ticks] : table)
            line.sum += line.parts.emplace_back(Amount{reason, static_cast<double>(ticks)}).value;
        if (line.sum == 0)
            continue;
        line.note = durationText(report.clock, line.sum) + ", " +
                    qt(report.reasons.at(std::ranges::max(line.parts, {}, &Amount::value).name).label);
        lines.push_back(std::move(line));
    }
    return lines;
}

std::vector<Line> linesOfOutput(const Report& report) {
    std::vector<Line> lines;
    for (const auto& [good, amounts] : report.outputOverTime) {
        Line line{good, titleOf(good)};
        for (const std::int64_t units : amounts)
            line.sum += line.parts.emplace_back(Amount{good, static_cast<double>(units)}).value;
        line.note = QObject::tr("%1 in all").arg(line.sum, 0, 'f', 0);
        if (line.sum != 0)
            lines.push_back(std::move(line));
    }
    return lines;
}

std::vector<Line> linesOf(const Report& report, View view) {
    std::vector<Line> lines =
        view == View::ByCause ? linesByCause(report)
        : view == View::Output
            ? linesOfOutput(report)
            : linesByOwner(report, view == View::ByAgent ? report.lost.byAgent : report.lost.byBuilding);
    std::ranges::sort(lines, {}, [](const Line& line) { return std::tuple(line.isTimeOff, -line.sum, line.name); });
    return lines;
}

/// As many lines as fit, the largest first. A click goes to an agent's longest idle spell, a building, or a column's
/// time.
class Chart : public QWidget {
public:
    explicit Chart(Workbench& bench) : bench_(bench) {
        setObjectName("report_chart");
        setMinimumHeight(40);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

    void display(const Report* report, View view) {
        view_ = view;
        known_ = report != nullptr;
        every_ = report ? report->outputEvery : ticksPerHour;
        lines_ = report ? linesOf(*report, view) : std::vector<Line>();
        labelWidth_ =
            std::max(fontMetrics().horizontalAdvance("None in the radius"), widthForIds(*this, lines_, &Line::name));

        update();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setPen(theme::muted());
        if (lines_.empty())
            return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, emptyText());
        const double most = std::ranges::max(lines_, {}, &Line::sum).sum;
        for (int row = 0; row < shown(); ++row) {
            const Line& line = lines_[row];
            const QRectF bar = barOf(row);
            painter.setPen(line.isTimeOff ? theme::muted() : palette().color(QPalette::Text));
            painter.drawText(QRectF(8, bar.top() - 2, bar.left() - 14, bar.height() + 4),
                             Qt::AlignVCenter | Qt::AlignRight,
                             fontMetrics().elidedText(line.label, Qt::ElideMiddle, static_cast<int>(bar.left()) - 14));
            const double peak = std::ranges::max(line.parts, {}, &Amount::value).value;
            double x = bar.left();
            for (const Amount& part : line.parts) {
                const double width = bar.width() * (view_ == View::Output ? 1.0 / static_cast<double>(line.parts.size())
                                                                          : part.value / most);
                const double height =
                    view_ == View::Output ? std::max(1.0, bar.height() * part.value / peak) : bar.height();
                painter.fillRect(QRectF(x, bar.bottom() - height, std::max(1.0, width - 1), height),
                                 line.isTimeOff ? theme::faded(theme::muted(), 0.35) : theme::colourOf(part.name));
                x += width;
            }
            painter.drawText(QRectF(x + 6, bar.top() - 2, width() - x, bar.height() + 4), Qt::AlignVCenter, line.note);
        }
        painter.setPen(theme::muted());
        const QRectF foot(barOf(0).left(), barOf(shown() - 1).bottom() + 2, barOf(0).width(), textHeight());
        if (view_ == View::Output) {
            painter.drawText(foot, Qt::AlignLeft, clockText(clock(), 0));
            painter.drawText(foot, Qt::AlignRight,
                             clockText(clock(), every_ * static_cast<Tick>(lines_[0].parts.size())));
        }
        if (shown() < std::ssize(lines_))
            painter.drawText(QRectF(8, foot.top(), foot.left() - 14, foot.height()), Qt::AlignRight,
                             tr("%1 more").arg(std::ssize(lines_) - shown()));
    }

    bool event(QEvent* event) override {
        if (event->type() == QEvent::ToolTip) {
            const auto* help = static_cast<QHelpEvent*>(event);
            QToolTip::showText(help->globalPos(), plainTip(tipAt(help->pos())), this);
            return true;
        }
        return QWidget::event(event);
    }

    void mousePressEvent(QMouseEvent* event) override {
        const Line* line = lineAt(event->pos());
        if (line && view_ == View::Output)
            bench_.goTo(every_ * columnAt(*line, event->pos()), {});
        else if (line && view_ != View::ByCause)
            bench_.goTo(line->longestSpell, line->name);
    }

private:
    QString emptyText() const {
        if (!known_)
            return bench_.session().isOpen() ? tr("Going through the run…") : QString();
        if (view_ != View::Output)
            return view_ == View::ByBuilding ? tr("No lost time is put down to a building so far.")
                                             : tr("No time has been lost so far.");
        return bench_.session().info().simulated
                   ? tr("Nothing has been produced so far.")
                   : tr("The recording has no output so far. This chart wants “output” events.");
    }

    const Clock& clock() const { return bench_.session().info().clock; }
    int textHeight() const { return fontMetrics().height() + 2; }
    int rowHeight() const {
        return std::clamp((height() - textHeight()) / std::max(1, static_cast<int>(lines_.size())), textHeight(),
                          (view_ == View::Output ? 6 : 3) * textHeight() / 2);
    }
    int shown() const {
        return std::min(std::max(1, (height() - textHeight()) / rowHeight()), static_cast<int>(lines_.size()));
    }

    QRectF barOf(int row) const {
        const double left = std::min(labelWidth_ + 18.0, width() * 0.3);
        const double notes =
            std::min<double>(fontMetrics().horizontalAdvance(view_ == View::Output ? "0000000 in all"
                                                                                   : "00 h 00 min, none in the radius"),
                             width() * 0.45);
        return {left, row * rowHeight() + 2.0, width() - left - notes - 10, rowHeight() - 4.0};
    }

    const Line* lineAt(QPoint at) const {
        return at.y() >= 0 && at.y() / rowHeight() < shown() ? &lines_[at.y() / rowHeight()] : nullptr;
    }

    int columnAt(const Line& line, QPoint at) const {
        const int count = static_cast<int>(line.parts.size());
        return std::clamp(static_cast<int>((at.x() - barOf(0).left()) / barOf(0).width() * count), 0, count - 1);
    }

    QString tipAt(QPoint at) const {
        const Line* line = lineAt(at);
        if (!line)
            return {};
        if (const int column = columnAt(*line, at); view_ == View::Output)
            return tr("%1 %2 in the %3 from %4")
                .arg(QString::number(line->parts[column].value, 'f', 0), spokenName(line->name),
                     durationText(clock(), every_), clockText(clock(), every_ * column));
        QStringList rows{line->label};
        for (const Amount& part : line->parts)
            rows << durationText(clock(), part.value) + ": " + reasonText(bench_.session().info(), part.name);
        return rows.join('\n');
    }

    Workbench& bench_;
    View view_ = View::ByCause;
    bool known_ = false;

    Tick every_ = ticksPerHour;
    int labelWidth_ = 0;
    std::vector<Line> lines_;
};

} // namespace

void addReportPanel(Workbench& bench) {
    auto* findings = bench.find<Findings>();
    auto* panel = new QWidget;
    auto* views = new QComboBox;
    auto* span = new TextLine;
    auto* chart = new Chart(bench);
    QToolButton* save = smallButton("export", QObject::tr("Export the report as CSV"));
    views->setObjectName("report_view");
    views->addItems({QObject::tr("Time lost by cause"), QObject::tr("Time lost by agent"),
                     QObject::tr("Time lost by building"), QObject::tr("Output over time")});
    QBoxLayout* row = beginPanel(panel);
    row->addWidget(views);
    row->addWidget(span, 1);
    row->addWidget(save);
    panel->layout()->addWidget(chart);

    const auto refresh = [=] {
        const Report* report = findings->report().get();
        chart->display(report, static_cast<View>(views->currentIndex()));
        span->setText({}, report ? QObject::tr("up to %1").arg(clockText(report->clock, report->ticks)) : "");
        save->setEnabled(report != nullptr);
    };
    QObject::connect(findings, &Findings::changed, panel, refresh);
    QObject::connect(views, &QComboBox::currentIndexChanged, panel, refresh);
    QObject::connect(save, &QToolButton::clicked, panel, [=] {
        std::string table;
        for (const CsvRow& line : toRows(*findings->report()))
            table += csvLine(line);
        exportFile(panel, "report.csv", QObject::tr("Tables (*.csv)"), QByteArray::fromStdString(table));
    });
    findings->showIn(panel);
    refresh();
    bench.addDock({"report", QObject::tr("Report"), Modes::Simulate, Slot::BottomRight, 20}, panel);
}

} // namespace reeve::editor
