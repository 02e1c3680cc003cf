#pragma once

#include "core/base/progress.h"
#include "core/behavior/event.h"
#include "core/explain/findings.h"
#include "core/scenario/scenario.h"

namespace reeve {

/// Accounts for a run's time, and finds its problems. Give it to a `Simulation` as that is made.
class Reporter : public Listener {
public:
    explicit Reporter(const Rules& rules);
    ~Reporter() override;

    EventKinds wanted() const override;
    void on(const Event& event, const SimView& sim) override;
    /// Up to now. The run may go on afterwards.
    Report report(const SimView& sim) const;

private:
    class Books;
    std::unique_ptr<Books> books_;
};

/// Runs a scenario, with `given` after its own orders. If cancelled, it is of the ticks run so far.
Report reportOn(const std::shared_ptr<const Scenario>& scenario, const std::vector<Order>& given, Tick ticks,
                Progress& progress);

} // namespace reeve
