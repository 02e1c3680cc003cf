#pragma once

#include "core/behavior/event.h"
#include "core/explain/findings.h"

namespace reeve::explain {

/// Counts what a run gathers and makes, in stretches of time that grow with the run.
class OutputTally {
public:
    /// For `Stock` and `Ledger` events.
    void count(const Event& event);
    void writeTo(Report& report, const SimView& sim);

private:
    std::size_t stretchOf(Tick tick) const;
    void makeRoomFor(Tick tick);

    Tick every_ = ticksPerHour;
    std::map<GoodId, std::vector<std::int64_t>> output_;
};

} // namespace reeve::explain
