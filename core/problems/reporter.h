#pragma once

#include "core/problems/detector.h"
#include "core/run/run.h"

namespace reeve {

/// Every kind of problem detector, as one listener.
class ProblemFinder : public Listeners {
public:
    explicit ProblemFinder(const Evidence& evidence);

    /// Up to now, the most time lost first. The run may go on afterwards.
    std::vector<Problem> problems(const RunView& view) const;

private:
    std::vector<std::unique_ptr<ProblemDetector>> detectors_;
};

/// Plays a run that has not started, up to a tick. If cancelled, the report is of the ticks played so far.
Report reportOn(Run& run, Tick to, Progress& progress);

} // namespace reeve
