#include "editor/widgets/time_axis.h"

#include "editor/widgets/words.h"

#include <QObject>

#include <cmath>

namespace reeve::editor {
namespace {

/// The first of 1, 2, 5, 10, 20… that is at least `least`.
double decimalStep(double least) {
    for (std::int64_t power = 1;; power *= 10)
        for (const int digit : {1, 2, 5})
            if (const auto step = static_cast<double>(digit * power); step >= least)
                return step;
}

/// The same among `steps`, and beyond those among multiples of `large`.
double roundStep(double least, std::initializer_list<int> steps, double large) {
    const auto* found = std::ranges::find_if(steps, [least](int step) { return step >= least; });
    return found != steps.end() ? *found : decimalStep(least / large) * large;
}

Tick firstTickFrom(double at) {
    return static_cast<Tick>(std::clamp<double>(std::ceil(at - 1e-6), 0, never / 2.0));
}

} // namespace

TimeAxis::TimeAxis(const Clock& clock, double leastStep) : clock_(clock), counts_(clock.kind) {
    const double unit = clock.hasDays() ? clock.perMinute : clock.tickRate;
    if (leastStep <= unit / 2)
        counts_ = Clock::Kind::Ticks;
    const double least = std::max(1.0, leastStep) / unit;
    step_ = countsTicks()     ? decimalStep(leastStep)
            : clock.hasDays() ? unit * roundStep(least, {1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720}, 24 * 60)
                              : unit * roundStep(least, {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800}, 3600);
}

bool TimeAxis::isMidnight(double at) const {
    return counts_ == Clock::Kind::Days && clock_.timeOfDay(firstTickFrom(at)) == 0;
}

QString TimeAxis::label(double at) const {
    const Tick tick = firstTickFrom(at);
    if (counts_ != Clock::Kind::Days)
        return countsTicks() ? QString::number(tick) : qt(clock_.format(tick));
    return isMidnight(at) ? QObject::tr("Day %1").arg(clock_.day(tick)) : qt(formatTimeOfDay(clock_.timeOfDay(tick)));
}

} // namespace reeve::editor
