#pragma once

#include "core/problems/detector.h"
#include "core/run/run.h"

namespace reeve {

/// Every kind of problem detector, as one listener.
class ProblemFinder : public Listeners {
public:
    explicit ProblemFinder(const Evidence& evidence);

    /// Up to now, each root before its effects. The run may go on afterwards.
    std::vector<Problem> problems(const RunView& view) const;
    /// The same, and adds to the report's tables what they cost agents that were busy or dead.
    void complete(Report& report, const RunView& view) const;

private:
    /// Keeps the ticks in which each agent is idle or stuck.
    class Downtime : public AgentListener {
    public:
        EventKinds wanted() const override { return queueEvents; }
        /// By agent: those that the tables count as lost, and those of time off, of an accepted wait or of absence.
        std::vector<SpanTimer> lost;
        std::vector<SpanTimer> excused;

    private:
        Tick look(AgentId agent, const RunView& view) override;
    };

    /// What the detectors have found, with each agent-tick charged to one problem only.
    std::vector<ProblemList::Item> charged(const RunView& view) const;

    std::vector<std::unique_ptr<ProblemDetector>> detectors_;
    Downtime downtime_;
};

/// Plays a run that has not started, up to a tick. If cancelled, the report is of the ticks played so far.
Report reportOn(Run& run, Tick to, Progress& progress);

} // namespace reeve
