#pragma once

#include "core/behavior/event.h"

#include <ostream>

namespace reeve {

/// Writes a run's events as one JSON object a line.
class TraceWriter : public Listener {
public:
    explicit TraceWriter(std::ostream& out) : out_(out) {}

    EventKinds wanted() const override;
    void on(const Event& event, const Stage& stage) override;

private:
    std::ostream& out_;
};

} // namespace reeve
