#pragma once

#include "core/run/listener.h"

#include <memory>
#include <ostream>

namespace reeve {

/// Writes a run as a recording that stands alone; see docs/recording-format.md.
///
/// Make it a listener of a simulation. If that has started, also call `endTick` at once.
class TraceWriter : public Listener {
public:
    explicit TraceWriter(std::ostream& out);
    ~TraceWriter() override;

    EventKinds wanted() const override;
    void on(const Event& event, const RunView& view) override;

    /// Writes the positions, needs and queues that have changed.
    Tick endTick(const RunView& view) override;
    /// Marks the last tick, in which nothing may have happened, and flushes. Writing may go on afterwards.
    void finish();

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace reeve
