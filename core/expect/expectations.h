#pragma once

#include "core/expect/guard_watch.h"
#include "core/run/run.h"

namespace reeve {

/// Holds a run to some expectations, a stretch at a time. The run and the expectations must outlive it.
class ExpectationCheck {
public:
    using Saved = std::vector<GuardWatch>;

    /// For a run that has not started.
    ExpectationCheck(Run& run, const std::vector<Expectation>& expectations);
    /// For a run that stands where another did when its check was saved.
    ExpectationCheck(Run& run, const Saved& saved);
    ExpectationCheck(const ExpectationCheck&) = delete;
    ExpectationCheck& operator=(const ExpectationCheck&) = delete;
    ~ExpectationCheck();

    /// With `stopAtFailure`, it stops sooner at a tick in which an expectation fails.
    void play(Tick to, Progress& progress, bool stopAtFailure = false);
    /// One for each expectation.
    const std::vector<std::unique_ptr<Watch>>& watches() const { return watches_; }
    /// Nothing if one of them is about problems, whose finding cannot be copied.
    std::optional<Saved> save() const;

private:
    void add(const GuardWatch& watch);

    Run& run_;
    std::vector<std::unique_ptr<Watch>> watches_;
    std::vector<GuardWatch*> guards_;
};

/// Plays a run that has not started, only as far as it must. One result for each expectation, or none if cancelled.
std::vector<ExpectationResult> checkExpectations(Run& run, const std::vector<Expectation>& expectations,
                                                 Progress& progress);

} // namespace reeve
