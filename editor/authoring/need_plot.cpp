#include "editor/authoring/need_plot.h"

#include "core/base/time.h"
#include "core/edit/json_edit.h"
#include "core/scenario/rules.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/words.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace reeve::editor {

struct NeedPlot::Line {
    /// Within the need, to its level.
    JsonPath path;
    double level = 0;
    QString text;
};

NeedPlot::NeedPlot() {
    setObjectName("need plot");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(260, 160);
}

void NeedPlot::setNeed(Value need) {
    need_ = std::move(need);
    update();
}

std::vector<NeedPlot::Line> NeedPlot::lines() const {
    std::vector<Line> all;
    for (const Value& threshold : need_["thresholds"].items())
        all.push_back({{"thresholds", all.size(), "at"},
                       threshold["at"].number(),
                       spokenName(threshold["priority"].text()) + ", " +
                           spokenName(threshold.has("category") ? threshold["category"].text() : "any")});
    if (const Value& low = need_["low"]; low.isObject()) {
        all.push_back({{"low", "below"},
                       low["below"].number(),
                       spokenName(low["with"].text()) + " replaces " + spokenName(low["replaces"].text())});
        all.push_back({{"low", "until"}, low["until"].number(), "no longer low"});
    }
    return all;
}

QRectF NeedPlot::area() const {
    return QRectF(rect()).adjusted(40, 22, -16, -28);
}

double NeedPlot::yOf(double level) const {
    return area().bottom() - area().height() * level / 100;
}

int NeedPlot::levelAt(double y) const {
    return std::clamp(static_cast<int>(std::lround((area().bottom() - y) / area().height() * 100)), 0, 100);
}

int NeedPlot::lineAt(double y) const {
    const std::vector<Line> all = lines();
    const auto distance = [&](const Line& line) { return std::abs(yOf(line.level) - y); };
    const auto nearest = std::ranges::min_element(all, {}, distance);
    return nearest != all.end() && distance(*nearest) <= 8 ? static_cast<int>(nearest - all.begin()) : -1;
}

void NeedPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF box = area();
    const double fall = -need_["rate"].number();
    const double hours = fall > 0 ? 105 / fall : 24;
    const auto xOf = [&](double hour) { return box.left() + box.width() * hour / hours; };
    for (int level = 0; level <= 100; level += 25) {
        painter.fillRect(QRectF(box.left(), std::round(yOf(level)), box.width(), 1), theme::faded(theme::rule(), 0.6));
        painter.setPen(theme::muted());
        painter.drawText(QRectF(0, yOf(level) - 10, box.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(level));
    }
    double step = std::pow(10, std::floor(std::log10(hours / 2)));
    step *= hours / step > 12 ? 5 : hours / step > 8 ? 2 : 1;
    for (int mark = 0; mark * step <= hours; ++mark)
        painter.drawText(QRectF(xOf(mark * step) - 40, box.bottom() + 4, 80, 20), Qt::AlignHCenter,
                         QString("%1 h").arg(mark * step));
    painter.setPen(QPen(theme::accent(), 2.5));
    painter.drawLine(QPointF(xOf(0), yOf(100)),
                     fall > 0 ? QPointF(xOf(100 / fall), yOf(0)) : QPointF(box.right(), yOf(100)));

    const std::vector<Line> all = lines();
    for (int at = 0; at < std::ssize(all); ++at) {
        const Line& line = all[at];
        const bool threshold = line.path[0].key == "thresholds";
        const QColor colour = threshold ? theme::warning() : theme::muted();
        const double y = yOf(line.level);
        painter.setPen(QPen(colour, at == current_ ? 2.5 : 1.3, threshold ? Qt::SolidLine : Qt::DashLine));
        painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y));
        painter.setBrush(at == current_ ? QBrush(colour) : palette().base());
        painter.setPen(QPen(colour, 1.5));
        const double after = fall > 0 ? (100 - line.level) / fall : 0;
        painter.drawEllipse(QPointF(xOf(after), y), 5, 5);
        QString text = QString("%1: %2").arg(line.level).arg(line.text);
        if (fall > 0 && line.path.back().key != "until")
            text += " · after " + qt(formatDuration(std::llround(after * ticksPerHour)));
        // On the side that the falling line leaves free.
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRectF(box.left() + 6, y - 20, box.width() - 12, 18),
                         Qt::AlignBottom | (line.level >= 50 ? Qt::AlignRight : Qt::AlignLeft), text);
    }
}

void NeedPlot::move(int line, int level, bool dragging) {
    const std::vector<Line> all = lines();
    if (line < 0 || line >= std::ssize(all))
        return;
    // Two thresholds cannot share a level, and a spell cannot end below where it begins.
    for (const Line& other : all) {
        if (&other == &all[line] || other.path[0] != all[line].path[0])
            continue;
        const std::string& key = other.path.back().key;
        if (key == "at" ? other.level == level : key == "until" ? level > other.level : level < other.level)
            return;
    }
    Value need = need_;
    setAt(need, all[line].path, std::clamp(level, 0, 100));
    changed(all[line].path[0].key, need[all[line].path[0].key], dragging);
}

void NeedPlot::mousePressEvent(QMouseEvent* event) {
    current_ = lineAt(event->position().y());
    dragging_ = current_ >= 0 && event->button() == Qt::LeftButton;
    if (dragging_)
        dragBegan();
    update();
}

void NeedPlot::mouseMoveEvent(QMouseEvent* event) {
    setCursor(dragging_ || lineAt(event->position().y()) >= 0 ? Qt::SizeVerCursor : Qt::ArrowCursor);
    if (dragging_)
        move(current_, levelAt(event->position().y()), true);
}

void NeedPlot::mouseReleaseEvent(QMouseEvent* /*event*/) {
    dragging_ = false;
}

void NeedPlot::mouseDoubleClickEvent(QMouseEvent* event) {
    if (lineAt(event->position().y()) >= 0)
        return;
    const int level = levelAt(event->position().y());
    const Value::Array& old = need_["thresholds"].items();
    const auto lower =
        std::ranges::find_if(old, [&](const Value& threshold) { return threshold["at"].number() < level; });
    current_ = static_cast<int>(lower - old.begin());
    Value need = need_;
    insertAt(need, {"thresholds"}, Value::object({{"at", level}, {"priority", nameOf(Priority::NeedNormal)}}),
             current_);
    changed("thresholds", need["thresholds"], false);
}

void NeedPlot::keyPressEvent(QKeyEvent* event) {
    const std::vector<Line> all = lines();
    const int up = (event->key() == Qt::Key_Up) - (event->key() == Qt::Key_Down);
    if (event->key() == Qt::Key_Escape && std::exchange(dragging_, false))
        dragCancelled();
    else if (up != 0 && current_ >= 0 && current_ < std::ssize(all))
        move(current_, static_cast<int>(all[current_].level) + up, false);
    else
        QWidget::keyPressEvent(event);
}

} // namespace reeve::editor
