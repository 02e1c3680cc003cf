#pragma once

#include "core/explain/report.h"
#include "core/study/expectations.h"

namespace reeve {

class Simulation;
struct Expectation;

/// Whether an expectation is about this agent.
bool isAbout(const Expectation& expectation, const SimView& sim, AgentId agent);

/// Holds a run to a `no_problem` expectation, by taking a report at every hour of its span.
class ProblemWatch {
public:
    ProblemWatch(const Expectation& expectation, const Rules& rules, ExpectationResult& result);

    /// To be given to the simulation as that is made. Null for a span that begins later.
    Listener* listenerFromTheStart();
    /// `never` once it is settled.
    Tick nextLook() const { return next_; }
    void look(Simulation& run, Progress& progress);

private:
    void beginListening(Simulation& run);
    /// Fails for the first that the expectation rules out.
    void judge(std::vector<Problem> problems, const SimView& sim);

    const Expectation& expectation_;
    ExpectationResult& result_;
    Reporter reporter_;
    bool listening_ = false;
    Tick next_;
};

} // namespace reeve
