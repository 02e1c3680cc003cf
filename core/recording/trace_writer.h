#pragma once

#include "core/behavior/event.h"

#include <memory>
#include <ostream>

namespace reeve {

/// Writes a run as a recording that stands alone; see docs/recordings.md.
///
/// Make it a listener, at tick 0 or later, and call `afterTick` at once and then after every tick and every order
/// given.
class TraceWriter : public Listener {
public:
    explicit TraceWriter(std::ostream& out);
    ~TraceWriter() override;

    EventKinds wanted() const override;
    void on(const Event& event, const SimView& sim) override;

    /// Writes the positions, needs and queues that have changed.
    void afterTick(const SimView& sim);
    /// Marks the last tick, in which nothing may have happened, and flushes. Writing may go on afterwards.
    void finish();

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace reeve
