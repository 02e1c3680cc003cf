#pragma once

#include "core/problems/problem_list.h"
#include "core/run/listener.h"
#include "core/wording/common.h"

namespace reeve {

/// Finds one kind of problem in a run of any kind. kinds/stuck.cpp is the shortest model.
class ProblemDetector : public AgentListener {
public:
    explicit ProblemDetector(const Evidence& evidence) : evidence(evidence) {}

    /// Adds to a copy of `found` what is still going on. The run may go on afterwards.
    virtual void finish(ProblemList& /*list*/, const RunView& /*view*/) const {}

    ProblemList found;

protected:
    Tick look(AgentId /*agent*/, const RunView& /*view*/) override { return never; }

    const Evidence& evidence;
};

struct ProblemKind {
    /// What its problems' `kind` can be, other than a reason.
    std::vector<std::string> names;
    std::unique_ptr<ProblemDetector> (*detect)(const Evidence&) = nullptr;
    /// Whether it is a way of running without getting anywhere. Of these, an agent is listed only under the first
    /// that it has at the time.
    bool stalls = false;
};

template <class T>
std::unique_ptr<ProblemDetector> makeProblemDetector(const Evidence& evidence) {
    return std::make_unique<T>(evidence);
}

const std::vector<ProblemKind>& problemDetectors();

} // namespace reeve
