#pragma once

#include "core/behavior/event.h"
#include "core/behavior/sim_view.h"

namespace reeve {

/// What an agent is doing, as far as a lane of the timeline tells.
struct Activity {
    /// False before it is placed, and once it is removed.
    bool present = false;
    Status status = Status::Idle;
    /// The index of its state while it is busy, otherwise of its reason.
    std::uint16_t index = 0;

    static Activity of(const SimView& sim, AgentId agent);
    /// For one of `activityEvents`.
    static Activity after(const Event& event, const SimView& sim);

    std::int32_t packed() const { return present ? static_cast<int>(status) << 16 | index : -1; }
    static Activity unpacked(std::int32_t bits) {
        return bits < 0 ? Activity{}
                        : Activity{true, static_cast<Status>(bits >> 16), static_cast<std::uint16_t>(bits)};
    }

    bool isIdle() const { return present && (status == Status::Idle || status == Status::Stuck); }
    /// The state or reason.
    std::string name(const Rules& rules) const;
};

/// Besides these, a `Change` places and removes agents.
inline constexpr EventKinds activityEvents =
    eventKinds(EventKind::Start, EventKind::Busy, EventKind::Idle, EventKind::Stuck, EventKind::Death);

} // namespace reeve
