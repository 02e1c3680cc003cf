#pragma once

#include "core/source/stepper.h"

namespace reeve {

class History;

// What the timeline and the plots draw, as far as the history has reached.

/// Without the marks of breakpoints.
Timeline timelineOf(History& history, const TimelineQuery& query);
std::vector<SeriesPoint> seriesOf(History& history, const SeriesKey& key, Tick from, Tick to, int points);

} // namespace reeve
