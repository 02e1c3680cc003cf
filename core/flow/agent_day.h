#pragma once

#include "core/base/function_ref.h"
#include "core/flow/census.h"

// The day of an agent that never walks and never waits, worked out from its schedule and its needs alone.

namespace reeve::flow {

/// The minutes of the day in which something is allowed, read by a run's ticks.
class Hours {
public:
    /// When any of the crew's schedules allows the category. With `orWhenLow`, also when a low need would.
    Hours(const Scenario& scenario, const Crew& crew, CategoryId category, bool orWhenLow = false);

    bool at(Tick tick) const { return minutes_[clock_.timeOfDay(tick) / ticksPerMinute]; }
    /// The first tick from this one on at which `at` is as wanted, or `never`.
    Tick next(Tick tick, bool wanted = true) const;
    /// Visits the length of each unbroken stretch between two ticks.
    void forEachStretch(Tick from, Tick to, FunctionRef<void(Tick)> visit) const;
    double ticksWithin(Tick from, Tick to) const;
    void remove(const Hours& other) { minutes_ &= ~other.minutes_; }

private:
    Clock clock_;
    std::bitset<ticksPerDay / ticksPerMinute> minutes_;
};

/// The most times that one agent can finish the step in a run of `span` ticks. Infinite if the rules set no limit.
double mostTimes(const Census& census, const Crew& crew, const Task& task, const StateSteps::NeedChange& step,
                 Tick span);

/// Visits each stretch in which an agent sees to a need, if it goes as soon as it may and always has work otherwise.
void forEachVisit(const Census& census, const Crew& crew, NeedId need, Tick span, FunctionRef<void(Tick, Tick)> visit);

/// Visits the length of each stretch in which one agent can start on the task. The last round or load of each may end
/// after it.
void forEachShift(const Census& census, const Crew& crew, const Task& task, Tick span, FunctionRef<void(Tick)> visit);

} // namespace reeve::flow
