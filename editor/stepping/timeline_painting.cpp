#include "editor/session/session.h"
#include "editor/stepping/timeline_view.h"
#include "editor/widgets/theme.h"
#include "editor/widgets/time_axis.h"
#include "editor/widgets/words.h"

#include <QPainter>

#include <cmath>

namespace reeve::editor {
namespace {

/// Each kind has a shape of its own.
void paintMark(QPainter& painter, TimelineMark::Kind kind, QPointF at, const QColor& ground) {
    using Kind = TimelineMark::Kind;
    const auto polygon = [&](std::initializer_list<QPointF> corners) {
        painter.drawPolygon(QPolygonF(corners).translated(at));
    };
    painter.setPen(QPen(ground, 1));
    painter.setBrush(kind == Kind::Order ? theme::muted() : kind == Kind::GivenOrder ? theme::accent() : theme::bad());
    switch (kind) {
    case Kind::Order:
        return polygon({{-3.5, -3.5}, {3.5, -3.5}, {3.5, 3.5}, {-3.5, 3.5}});
    case Kind::GivenOrder:
        return polygon({{0, -6}, {6, 0}, {0, 6}, {-6, 0}});
    case Kind::Breakpoint:
        return painter.drawEllipse(at, 4.5, 4.5);
    case Kind::Failure:
        painter.setPen(Qt::NoPen);
        return polygon({{-3, -8}, {3, -8}, {0, -3.5}});
    case Kind::Accident:
        return polygon({{0, -6}, {6, 5}, {-6, 5}});
    case Kind::Death:
        for (const QPen& pen : {QPen(ground, 4.5), QPen(theme::bad(), 2.2)}) {
            painter.setPen(pen);
            painter.drawLine(at - QPointF(4, 4), at + QPointF(4, 4));
            painter.drawLine(at - QPointF(4, -4), at + QPointF(4, -4));
        }
    }
}

} // namespace

void TimelineView::paintEvent(QPaintEvent*) {
    if (picture_.isNull() || picture_.devicePixelRatio() != devicePixelRatioF())
        paintPicture();
    QPainter painter(viewport());
    painter.drawPixmap(0, 0, picture_);
    if (session_.isOpen())
        paintCursor(painter);
}

void TimelineView::paintPicture() {
    picture_ = QPixmap(viewport()->size() * devicePixelRatioF());
    picture_.setDevicePixelRatio(devicePixelRatioF());
    picture_.fill(palette().color(QPalette::Base));
    QPainter painter(&picture_);
    painter.setFont(font());
    if (timeline_.laneCount == 0) {
        painter.setPen(theme::muted());
        painter.drawText(viewport()->rect() - QMargins(0, rulerHeight(), 0, 0), Qt::AlignCenter,
                         tr("Each agent of the run gets a lane here."));
    }
    if (!session_.isOpen())
        return;
    paintRuler(painter);
    for (int at = 0; at < std::ssize(timeline_.lanes); ++at)
        if (const int top = yOf(firstLane_ + at); top >= rulerHeight())
            paintLane(painter, timeline_.lanes[at], top);
}

void TimelineView::paintRuler(QPainter& painter) const {
    const Clock& clock = session_.info().clock;
    const int bottom = rulerHeight() - 1;
    const auto axisFor = [&](const char* label) {
        return TimeAxis(clock, fontMetrics().horizontalAdvance(label) * span_ / plotWidth());
    };
    const TimeAxis dense = axisFor("0:00:00  ");
    const TimeAxis axis = clock.hasDays() || dense.countsTicks() ? axisFor("tick 000000  ") : dense;
    const auto first = static_cast<Tick>(from_);

    painter.setPen(theme::muted());
    painter.drawText(QRect(6, 0, names_ - 6, fontMetrics().height() + 2), Qt::AlignVCenter,
                     clock.hasDays() ? tr("Day %1").arg(clock.day(first)) : QString());
    painter.setPen(theme::rule());
    painter.drawLine(0, bottom, viewport()->width(), bottom);
    painter.setClipRect(names_, 0, plotWidth(), viewport()->height());
    if (plotWidth() / span_ >= 6)
        for (Tick tick = first; tick <= from_ + span_; ++tick)
            painter.drawLine(QPointF(xOf(tick), bottom - 4), QPointF(xOf(tick), bottom));
    for (auto number = static_cast<int>(std::ceil((from_ - axis.origin()) / axis.step()));; ++number) {
        const double tick = axis.origin() + number * axis.step();
        if (tick > from_ + span_)
            break;
        const int x = static_cast<int>(xOf(tick));
        painter.setPen(theme::rule());
        painter.drawLine(x, 2, x, viewport()->height());
        painter.setPen(axis.isMidnight(tick) ? palette().color(QPalette::Text) : theme::muted());
        painter.drawText(x + 4, fontMetrics().ascent() + 1,
                         axis.countsTicks() ? tr("tick %1").arg(axis.label(tick)) : axis.label(tick));
    }
    painter.setClipRect(names_ - 6, 0, plotWidth() + 6, viewport()->height());
    painter.setRenderHint(QPainter::Antialiasing);
    for (const TimelineMark& mark : timeline_.marks)
        paintMark(painter, mark.kind, {xOf(mark.tick + 0.5), bottom - 6.0}, palette().color(QPalette::Base));
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setClipping(false);
}

void TimelineView::paintLane(QPainter& painter, const Lane& lane, int top) const {
    const bool selected = lane.agent == session_.selection();
    if (selected)
        painter.fillRect(0, top, names_, laneHeight(), palette().color(QPalette::Highlight));
    painter.setPen(palette().color(selected ? QPalette::HighlightedText : QPalette::Text));
    painter.drawText(QRect(6, top, names_ - 8, laneHeight()), Qt::AlignVCenter,
                     fontMetrics().elidedText(qt(lane.agent), Qt::ElideMiddle, names_ - 10));

    painter.save();
    painter.setClipRect(names_, top, plotWidth(), laneHeight());
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    painter.setFont(small);
    for (const LaneSpan& span : lane.spans)
        paintSpan(painter, span, top);
    painter.setRenderHint(QPainter::Antialiasing);
    double lastFailure = -100;
    for (const TimelineMark& mark : lane.marks) {
        const double x = xOf(mark.tick + 0.5);
        // A game gives many orders, which must not hide the spans' names.
        if (mark.kind == TimelineMark::Kind::Order) {
            painter.fillRect(QRect(static_cast<int>(x) - 1, top + laneHeight() - 4, 3, 3), theme::muted());
            continue;
        }
        // A blocked entry fails again and again.
        if (mark.kind == TimelineMark::Kind::Failure && x - lastFailure < 9)
            continue;
        lastFailure = x;
        paintMark(painter, mark.kind, {x, top + laneHeight() / 2.0}, palette().color(QPalette::Base));
    }
    painter.restore();
}

void TimelineView::paintSpan(QPainter& painter, const LaneSpan& span, int top) const {
    const auto pixel = [&](Tick tick) {
        return static_cast<int>(std::clamp<double>(xOf(tick), names_, viewport()->width()));
    };
    const QRect box(pixel(span.from), top + 1, std::max(1, pixel(span.to) - pixel(span.from)), laneHeight() - 2);
    const bool busy = span.status == "busy";
    const Badge badge = span.badge;
    const bool lost = isProblem(badge) && badge != Badge::Dead;
    const QColor ground = palette().color(QPalette::Base);
    const std::vector<std::string>& states = session_.info().states;
    const QColor colour =
        busy ? theme::stateColour(static_cast<int>(std::ranges::find(states, span.name) - states.begin()))
        : span.status == "idle" ? theme::warning()
                                : theme::bad();

    // Work is solid, lost work is hatched, and time off is only a line.
    if (busy || lost) {
        painter.fillRect(box, ground);
        painter.fillRect(box, theme::faded(colour, busy ? 0.55 : 0.12));
    }
    if (lost)
        painter.fillRect(box, QBrush(colour, span.status == "idle" ? Qt::BDiagPattern : Qt::DiagCrossPattern));
    else if (!busy)
        painter.fillRect(box.left(), box.center().y(), box.width(), 1, theme::faded(theme::muted(), 0.6));
    if (box.width() < 24)
        return;

    const QString text = busy                   ? spokenName(span.name)
                         : badge == Badge::Dead ? tr("dead")
                                                : reasonText(session_.info(), span.name);
    const QRect label(box.left() + 5, box.top() + 2, painter.fontMetrics().horizontalAdvance(text) + 6,
                      box.height() - 4);
    if (label.right() > box.right())
        return;
    if (!busy)
        painter.fillRect(label, ground);
    painter.setPen(busy || lost ? palette().color(QPalette::Text) : theme::muted());
    painter.drawText(label.adjusted(0, -2, 0, 2), Qt::AlignCenter, text);
}

void TimelineView::paintCursor(QPainter& painter) const {
    const Tick tick = dragged_.value_or(session_.tick());
    const double x = xOf(tick + 0.5);
    const int height = viewport()->height();
    const double future = std::clamp<double>(xOf(tick + 1), names_, viewport()->width());
    painter.fillRect(QRectF(future, rulerHeight(), viewport()->width() - future, height),
                     theme::faded(palette().color(QPalette::Base), 0.35));
    if (x < names_ || x > viewport()->width())
        return;
    if (const double width = plotWidth() / span_; width >= 4)
        painter.fillRect(QRectF(xOf(tick), 0, width, height), theme::faded(theme::accent(), 0.15));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::accent(), 1.5));
    painter.setBrush(theme::accent());
    painter.drawLine(QPointF(x, 0), QPointF(x, height));
    painter.drawPolygon(QPolygonF({{x - 4, 0}, {x + 4, 0}, {x, 5}}));
}

} // namespace reeve::editor
