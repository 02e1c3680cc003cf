#pragma once

#include "core/base/time.h"

#include <QString>

namespace reeve::editor {

/// The labels along a ruler or a plot, which stand on round times of the run's clock.
class TimeAxis {
public:
    /// The labels are at least `leastStep` ticks apart.
    TimeAxis(const Clock& clock, double leastStep);

    /// Label number n is at `origin() + n * step()`. A second need not be a whole number of ticks.
    double origin() const {
        return counts_ == Clock::Kind::Days ? -1.0 * clock_.start * clock_.perMinute / ticksPerMinute : 0;
    }
    double step() const { return step_; }
    /// Zoomed in beyond the clock's smallest unit, even a run with a clock is labelled in ticks.
    bool countsTicks() const { return counts_ == Clock::Kind::Ticks; }
    bool isMidnight(double at) const;
    /// "14:30", "Day 2", "15:49" or "900".
    QString label(double at) const;

private:
    Clock clock_;
    Clock::Kind counts_;
    double step_ = 1;
};

} // namespace reeve::editor
