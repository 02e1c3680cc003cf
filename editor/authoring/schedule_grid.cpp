#include "editor/authoring/schedule_grid.h"

#include "core/base/text.h"
#include "core/edit/schedule_edits.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace reeve::editor {
namespace {

constexpr int nameWidth = 96;
constexpr int headHeight = 28;
constexpr int rowHeight = 50;
constexpr int chartHeight = 90;
constexpr int quartersAnHour = 4;

QString timeOf(int column) {
    return qt(formatTimeOfDay(column * ScheduleGrid::quarter % ticksPerDay));
}

} // namespace

ScheduleGrid::ScheduleGrid() {
    setObjectName("schedule grid");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
}

void ScheduleGrid::setDay(Day day) {
    day_ = std::move(day);
    setMinimumSize(nameWidth + 4 * quarters, chartTop() + chartHeight + 8);
    update();
}

int ScheduleGrid::xOf(int column) const {
    return nameWidth + (width() - nameWidth - 14) * column / quarters;
}

int ScheduleGrid::columnAt(int x) const {
    int column = 0;
    while (column + 1 < quarters && xOf(column + 1) <= x)
        ++column;
    return column;
}

int ScheduleGrid::rowAt(int y) const {
    const int row = (y - headHeight) / rowHeight;
    return y >= headHeight && row < std::ssize(day_.rows) ? row : -1;
}

int ScheduleGrid::chartTop() const {
    return headHeight + rowHeight * static_cast<int>(day_.rows.size()) + 24;
}

QRect ScheduleGrid::cellRect(int row, int column) const {
    return {xOf(column), headHeight + row * rowHeight + 4, xOf(column + 1) - xOf(column), rowHeight - 8};
}

void ScheduleGrid::paintRow(QPainter& painter, int row) const {
    const Row& schedule = day_.rows[row];
    const QRect band(0, headHeight + row * rowHeight, width(), rowHeight);
    if (row == day_.current)
        painter.fillRect(band, theme::faded(theme::accent(), 0.14));
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::Text));
    const QRect name(8, band.top() + 6, nameWidth - 12, rowHeight - 12);
    painter.drawText(name, Qt::AlignTop, fontMetrics().elidedText(qt(schedule.name), Qt::ElideRight, name.width()));
    QFont smallFont = font();
    smallFont.setPixelSize(10);
    painter.setFont(smallFont);
    painter.setPen(theme::muted());
    if (schedule.agents >= 0)
        painter.drawText(name, Qt::AlignBottom, qt(counted(schedule.agents, "agent")));

    painter.fillRect(cellRect(row, 0) | cellRect(row, quarters - 1), theme::faded(theme::rule(), 0.35));
    for (int from = 0, to = 0; from < quarters; from = to) {
        const std::vector<std::string> allowed = allowedAt(schedule.blocks, from * quarter);
        while (to < quarters && allowedAt(schedule.blocks, to * quarter) == allowed)
            ++to;
        const QRectF block = cellRect(row, from) | cellRect(row, to - 1);
        for (std::size_t at = 0; at < allowed.size(); ++at) {
            const double height = block.height() / static_cast<double>(allowed.size());
            const QRectF stripe(block.left(), block.top() + height * static_cast<double>(at), block.width(), height);
            const QColor colour = theme::colourOf(allowed[at]);
            painter.fillRect(stripe, colour);
            painter.setPen(qGray(colour.rgb()) > 150 ? Qt::black : Qt::white);
            const QString text = painter.fontMetrics().elidedText(spokenName(allowed[at]), Qt::ElideRight,
                                                                  static_cast<int>(stripe.width()) - 2);
            if (height >= 10)
                painter.drawText(stripe, Qt::AlignCenter, text);
        }
    }
    for (int column = 0; column <= quarters; ++column) {
        const int length = column % quartersAnHour == 0 ? 7 : 3;
        painter.fillRect(xOf(column), cellRect(row, 0).bottom() + 1 - length, 1, length,
                         theme::faded(palette().color(QPalette::Base), 0.8));
    }
}

void ScheduleGrid::paintChart(QPainter& painter) const {
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(QRect(8, chartTop() + 20, nameWidth - 12, chartHeight), Qt::TextWordWrap,
                     QString("May work,\nof %1").arg(day_.agents));
    QFont smallFont = font();
    smallFont.setPixelSize(10);
    painter.setFont(smallFont);
    const int base = chartTop() + chartHeight;
    const auto heightOf = [&](int count) { return (chartHeight - 18) * count / std::max(1, day_.agents); };
    for (int column = 0; column < quarters; ++column)
        painter.fillRect(xOf(column), base - heightOf(day_.atWork[column]), xOf(column + 1) - xOf(column),
                         heightOf(day_.atWork[column]), theme::faded(theme::accent(), 0.55));
    painter.fillRect(xOf(0), base, xOf(quarters) - xOf(0), 1, theme::rule());
    int written = -1;
    for (int column = 0; column < quarters; column += quartersAnHour) {
        const int most = *std::max_element(day_.atWork.begin() + column, day_.atWork.begin() + column + quartersAnHour);
        const QRect box(xOf(column), base - heightOf(most) - 15, xOf(column + quartersAnHour) - xOf(column), 14);
        const QString text = QString::number(most);
        if (std::exchange(written, most) != most || painter.fontMetrics().horizontalAdvance(text) < box.width())
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    }
}

void ScheduleGrid::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    for (int hour = 0; hour <= 24; hour += 2) {
        const int x = xOf(hour * quartersAnHour);
        painter.setPen(theme::muted());
        painter.drawText(QRect(x - 20, 0, 40, headHeight - 4), Qt::AlignHCenter | Qt::AlignBottom,
                         QString::number(hour));
        painter.fillRect(x, headHeight - 3, 1, chartTop() + chartHeight - headHeight + 3,
                         theme::faded(theme::rule(), 0.6));
    }
    for (int row = 0; row < std::ssize(day_.rows); ++row)
        paintRow(painter, row);
    paintChart(painter);
    if (cursor_ < 0)
        return;
    const int from = anchor_ < 0 ? cursor_ : std::min(anchor_, cursor_);
    const int to = std::max(anchor_, cursor_);
    painter.fillRect(xOf(from), headHeight, xOf(to + 1) - xOf(from), chartTop() - headHeight - 24,
                     theme::faded(palette().color(QPalette::Text), 0.16));
    const QString text = anchor_ < 0 ? timeOf(from) : timeOf(from) + " – " + timeOf(to + 1);
    painter.setFont(font());
    QRect pill(0, 4, fontMetrics().horizontalAdvance(text) + 12, headHeight - 7);
    pill.moveLeft(std::clamp((xOf(from) + xOf(to + 1) - pill.width()) / 2, 0, std::max(0, width() - pill.width())));
    painter.fillRect(pill, palette().highlight());
    painter.setPen(palette().color(QPalette::HighlightedText));
    painter.drawText(pill, Qt::AlignCenter, text);
}

bool ScheduleGrid::event(QEvent* event) {
    if (event->type() == QEvent::Leave && anchor_ < 0) {
        cursor_ = -1;
        update();
    }
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int row = rowAt(help->y());
    const int column = columnAt(help->x());
    const std::vector<std::string> allowed =
        row < 0 ? std::vector<std::string>() : allowedAt(day_.rows[row].blocks, column * quarter);
    const std::string text = row < 0           ? counted(day_.atWork[column], "agent") + " may work"
                             : allowed.empty() ? "only what is in the category any"
                                               : spoken(listed(allowed));
    QToolTip::showText(help->globalPos(), plainTip(timeOf(column) + ": " + qt(text)), this);
    return true;
}

void ScheduleGrid::extendStroke(int column) {
    cursor_ = column;
    if (anchor_ >= 0)
        stroked(std::min(anchor_, column), std::max(anchor_, column));
    update();
}

void ScheduleGrid::mousePressEvent(QMouseEvent* event) {
    const int row = rowAt(event->pos().y());
    const int column = columnAt(event->pos().x());
    if (row < 0 || anchor_ >= 0)
        return;
    rowChosen(row);
    if (event->pos().x() < nameWidth)
        return;
    if (event->button() == Qt::RightButton) {
        picked(allowedAt(day_.rows[row].blocks, column * quarter));
    } else if (event->button() == Qt::LeftButton) {
        anchor_ = column;
        strokeBegan();
        extendStroke(column);
    }
}

void ScheduleGrid::mouseMoveEvent(QMouseEvent* event) {
    const bool over = event->pos().x() >= nameWidth && rowAt(event->pos().y()) >= 0;
    setCursor(over ? Qt::CrossCursor : Qt::ArrowCursor);
    if (const int column = over || anchor_ >= 0 ? columnAt(event->pos().x()) : -1; column != cursor_)
        extendStroke(column);
}

void ScheduleGrid::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        anchor_ = -1;
    update();
}

void ScheduleGrid::keyPressEvent(QKeyEvent* event) {
    const int across = (event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left);
    const int down = (event->key() == Qt::Key_Down) - (event->key() == Qt::Key_Up);
    if (event->key() == Qt::Key_Escape && std::exchange(anchor_, -1) >= 0) {
        strokeCancelled();
    } else if (anchor_ >= 0 || day_.rows.empty()) {
        QWidget::keyPressEvent(event);
    } else if (event->key() == Qt::Key_Space && cursor_ >= 0) {
        strokeBegan();
        stroked(cursor_, cursor_);
        cursor_ = (cursor_ + 1) % quarters;
    } else if (across != 0) {
        cursor_ = (std::max(0, cursor_) + across * (event->modifiers() & Qt::ControlModifier ? quartersAnHour : 1) +
                   quarters) %
                  quarters;
    } else if (down != 0) {
        rowChosen(std::clamp(day_.current + down, 0, static_cast<int>(day_.rows.size()) - 1));
    }
    update();
}

} // namespace reeve::editor
