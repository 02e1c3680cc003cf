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

/// The same among round numbers of minutes or seconds, and beyond those among multiples of `large`.
double clockStep(double least, double large) {
    for (const int step : {1, 2, 5, 10, 15, 30, 60, 120, 180, 300, 360, 600, 720, 900, 1800})
        if (step >= least && std::fmod(large, step) == 0)
            return step;
    return decimalStep(least / large) * large;
}

Tick firstTickFrom(double at) {
    return static_cast<Tick>(std::clamp<double>(std::ceil(at - 1e-6), 0, never / 2.0));
}

} // namespace

TimeAxis::TimeAxis(const Clock& clock, double leastStep) : clock_(clock), counts_(clock.kind) {
    const double unit = clock.hasDays() ? ticksPerMinute : clock.tickRate;
    if (leastStep <= unit / 2)
        counts_ = Clock::Kind::Ticks;
    step_ = countsTicks() ? decimalStep(leastStep)
                          : unit * clockStep(std::max(1.0, leastStep) / unit, clock.hasDays() ? 24 * 60 : 3600);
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
