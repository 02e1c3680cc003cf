#include "editor/stepping/timeline_view.h"

#include "editor/session/session.h"
#include "editor/widgets/words.h"

#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace reeve::editor {
namespace {

constexpr double fewestTicks = 12;
constexpr double snapPixels = 4;
constexpr int widestNames = 220;

} // namespace

TimelineView::TimelineView(Session& session, QWidget* parent) : QAbstractScrollArea(parent), session_(session) {
    setObjectName("timeline_view");
    setAccessibleName(tr("Timeline"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::ClickFocus);
    connect(&session, &Session::frameChanged, this, [this] {
        followCursor();
        viewport()->update();
    });
    connect(&session, &Session::opened, this, [this](Session::Moment moment) {
        if (moment != Session::Moment::Start)
            return;
        names_ = narrowestNames;
        fit();
    });
    connect(&session, &Session::halted, this, &TimelineView::fetch);
    connect(&session, &Session::selectionChanged, this, &TimelineView::revealSelection);
    session.watch(this, 100, [this] { fetch(); });
}

double TimelineView::xOf(double tick) const {
    return names_ + (tick - from_) * plotWidth() / span_;
}

int TimelineView::yOf(int lane) const {
    return rulerHeight() + (lane - verticalScrollBar()->value()) * laneHeight();
}

Tick TimelineView::tickAt(double x) const {
    return static_cast<Tick>(
        std::max(0.0, from_ + std::clamp<double>(x - names_, 0, plotWidth() - 1) * span_ / plotWidth()));
}

const Lane* TimelineView::laneAt(int y) const {
    const int at = (y - rulerHeight()) / laneHeight() + verticalScrollBar()->value() - firstLane_;
    return y >= rulerHeight() && at >= 0 && at < std::ssize(timeline_.lanes) ? &timeline_.lanes[at] : nullptr;
}

const LaneSpan* TimelineView::spanAt(QPoint at) const {
    if (const Lane* lane = laneAt(at.y()); lane && at.x() >= names_)
        for (const LaneSpan& span : lane->spans)
            if (span.from <= tickAt(at.x()) && tickAt(at.x()) < span.to)
                return &span;
    return nullptr;
}

const TimelineMark* TimelineView::markAt(QPoint at) const {
    const Lane* lane = laneAt(at.y());
    if ((!lane && at.y() >= rulerHeight()) || at.x() < names_)
        return nullptr;
    const auto distance = [&](const TimelineMark& mark) { return std::abs(xOf(mark.tick + 0.5) - at.x()); };
    const std::vector<TimelineMark>& marks = lane ? lane->marks : timeline_.marks;
    const auto nearest = std::ranges::min_element(marks, {}, distance);
    return nearest != marks.end() && distance(*nearest) <= snapPixels ? &*nearest : nullptr;
}

QString TimelineView::tipAt(QPoint at) const {
    const RunInfo& info = session_.info();
    const auto when = [&](Tick tick) {
        return clockText(info.clock, tick) +
               (info.clock.kind == Clock::Kind::Ticks ? QString() : tr(" (tick %1)").arg(tick));
    };
    const Lane* lane = laneAt(at.y());
    if (const TimelineMark* mark = markAt(at)) {
        const QString what = lane                                           ? qt(lane->agent) + ' '
                             : mark->kind == TimelineMark::Kind::Breakpoint ? tr("Breakpoint: ")
                             : mark->kind == TimelineMark::Kind::GivenOrder ? tr("Your order: ")
                                                                            : tr("Order: ");
        return what + qt(mark->text) + '\n' + when(mark->tick);
    }
    if (const LaneSpan* span = spanAt(at)) {
        const bool busy = span->status == "busy";
        const AgentView view{.status = span->status,
                             .badge = span->badge,
                             .state = busy ? span->name : "",
                             .reason = busy ? "" : span->name};
        return tr("%1\n%2\nfrom %3, for %4")
            .arg(qt(lane->agent), activityText(info, view), when(span->from),
                 qt(info.clock.duration(span->to - span->from)));
    }
    return at.x() < names_ ? qt(lane ? lane->agent : "") : when(tickAt(at.x()));
}

double TimelineView::firstTick() const {
    return session_.info().firstTick;
}

/// How many ticks there are to show: a little more than has been computed, in steps, so that the picture is mostly
/// still while the run grows.
double TimelineView::extent() const {
    const double reached = std::max(session_.frame().reached, session_.tick()) - firstTick();
    if (!session_.info().simulated && !session_.info().growing)
        return std::max(fewestTicks, reached + 1);
    // A minute of a game that counts seconds, however many ticks that is.
    const Clock& clock = session_.info().clock;
    double extent = clock.kind == Clock::Kind::Seconds ? std::max(fewestTicks, 60 * clock.tickRate) : 4 * ticksPerHour;
    while (extent < reached * 1.03)
        extent *= 1.25;
    return extent;
}

void TimelineView::setWindow(double from, double span) {
    const double most = std::max<double>(extent(), 7 * ticksPerDay);
    span = std::clamp(span, fewestTicks, most);
    from = std::clamp(from, firstTick(), firstTick() + std::max(0.0, extent() - span / 2));
    const bool hasMoved = from != from_ || span != span_;
    from_ = from;
    span_ = span;
    updateScrollBars();
    if (hasMoved) {
        redraw();
        fetch();
        fitted_ ? moved(0, never) : moved(static_cast<Tick>(from), static_cast<Tick>(from + span));
    }
}

void TimelineView::fit() {
    fitted_ = true;
    setWindow(0, extent());
}

void TimelineView::zoom(double factor) {
    const double cursor = session_.tick() + 0.5;
    zoomAround(factor, cursor >= from_ && cursor <= from_ + span_ ? cursor : from_ + span_ / 2);
}

void TimelineView::zoomAround(double factor, double tick) {
    fitted_ = false;
    const double span = std::max(fewestTicks, span_ / factor);
    setWindow(tick - (tick - from_) * span / span_, span);
}

void TimelineView::followCursor() {
    const Tick tick = session_.tick();
    const bool hasMoved = std::exchange(lastTick_, tick) != tick;
    if (dragged_)
        return;
    if (fitted_)
        setWindow(0, extent());
    else if (hasMoved && (tick < from_ || tick + 1 > from_ + span_))
        setWindow(tick - span_ * (session_.running() ? 0.1 : 0.5), span_);
    else
        updateScrollBars();
}

void TimelineView::revealSelection() {
    redraw();
    session_.ask(
        this, "lane", [agent = session_.selection()](RunSource& source, Progress&) { return source.laneOf(agent); },
        [this](int lane) {
            QScrollBar* bar = verticalScrollBar();
            if (lane >= 0 && (lane < bar->value() || lane >= bar->value() + bar->pageStep()))
                bar->setValue(lane - bar->pageStep() / 2);
        });
}

void TimelineView::updateScrollBars() {
    syncing_ = true;
    QScrollBar* across = horizontalScrollBar();
    across->setRange(session_.info().firstTick,
                     static_cast<int>(std::max({firstTick(), from_, firstTick() + extent() - span_})));
    across->setPageStep(static_cast<int>(span_));
    across->setSingleStep(std::max(1, static_cast<int>(span_ / 20)));
    across->setValue(static_cast<int>(from_));
    syncing_ = false;
    const int fitting = std::max(1, (viewport()->height() - rulerHeight()) / laneHeight());
    verticalScrollBar()->setPageStep(fitting);
    verticalScrollBar()->setRange(0, std::max(0, timeline_.laneCount - fitting));
}

void TimelineView::fetch() {
    if (!isVisible())
        return;
    const TimelineQuery query{static_cast<Tick>(from_), static_cast<Tick>(from_ + span_) + 1,
                              std::max(1, static_cast<Tick>(span_ / plotWidth())), verticalScrollBar()->value(),
                              verticalScrollBar()->pageStep() + 1};
    session_.ask(
        this, "lanes", [query](RunSource& source, Progress&) { return source.timeline(query); },
        [this, query, team = session_.team()](Timeline timeline) {
            timeline_ = std::move(timeline);
            firstLane_ = query.firstLane;
            for (const Lane& lane : timeline_.lanes)
                names_ = std::max(names_, std::min(fontMetrics().horizontalAdvance(qt(lane.agent)) + 16, widestNames));
            updateScrollBars();
            redraw();
            if (std::exchange(team_, team) != team)
                revealSelection();
        });
}

void TimelineView::redraw() {
    picture_ = {};
    viewport()->update();
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Show)
        fetch();
    if (event->type() != QEvent::ToolTip || !session_.isOpen())
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(tipAt(help->pos())), viewport(), QRect(help->pos(), QSize(1, 1)));
    return true;
}

void TimelineView::changeEvent(QEvent* event) {
    QAbstractScrollArea::changeEvent(event);
    redraw();
}

void TimelineView::resizeEvent(QResizeEvent*) {
    updateScrollBars();
    redraw();
    fetch();
}

void TimelineView::scrollContentsBy(int across, int down) {
    if (across != 0 && !syncing_) {
        fitted_ = false;
        setWindow(horizontalScrollBar()->value(), span_);
    } else if (down != 0) {
        redraw();
        fetch();
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton)
        grabbed_ = from_ + event->position().x() * span_ / plotWidth();
    if (event->button() != Qt::LeftButton || !session_.isOpen())
        return;
    if (const Lane* lane = laneAt(event->pos().y()))
        session_.select(lane->agent);
    if (event->pos().x() < names_)
        return;
    const TimelineMark* mark = markAt(event->pos());
    dragged_ = mark ? mark->tick : tickAt(event->position().x());
    session_.seek(*dragged_);
    viewport()->update();
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (grabbed_) {
        fitted_ = false;
        setWindow(*grabbed_ - event->position().x() * span_ / plotWidth(), span_);
    } else if (const Tick tick = tickAt(event->position().x()); dragged_ && tick != *dragged_) {
        dragged_ = tick;
        session_.seek(tick);
        viewport()->update();
    }
}

void TimelineView::mouseReleaseEvent(QMouseEvent*) {
    dragged_.reset();
    grabbed_.reset();
    followCursor();
    viewport()->update();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const LaneSpan* span = spanAt(event->pos()); span && event->button() == Qt::LeftButton)
        session_.seek(span->from);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    const bool onlyZooms = event->position().y() < rulerHeight() || verticalScrollBar()->maximum() == 0;
    if (std::abs(turn.x()) > std::abs(turn.y()) || event->modifiers().testFlag(Qt::ShiftModifier)) {
        fitted_ = false;
        setWindow(from_ - (turn.x() + turn.y()) / 120.0 * span_ / 10, span_);
    } else if (onlyZooms || event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomAround(std::pow(1.4, turn.y() / 120.0),
                   from_ + std::max(0.0, event->position().x() - names_) * span_ / plotWidth());
    } else {
        QAbstractScrollArea::wheelEvent(event);
    }
}

} // namespace reeve::editor
