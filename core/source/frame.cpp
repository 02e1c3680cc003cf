#include "core/source/frame.h"

namespace reeve {

const AgentDetail* Frame::agent(std::string_view id) const {
    for (const AgentDetail& detail : agents)
        if (detail.agent.id == id)
            return &detail;
    return nullptr;
}

const ObjectView* Frame::object(std::string_view id) const {
    for (const ObjectView& view : objects)
        if (view.id == id)
            return &view;
    return nullptr;
}

Badge badgeFor(std::string_view status, std::string_view reason) {
    if (status == "dead")
        return Badge::Dead;
    if (status == "stuck")
        return reason == "looping" ? Badge::Circling : Badge::Stuck;
    if (status != "idle")
        return Badge::None;
    if (reason == "off_schedule")
        return Badge::TimeOff;
    if (reason == "scared")
        return Badge::Scared;
    if (reason == "no_orders" || reason == "stopped")
        return Badge::NoOrders;
    return Badge::Idle;
}

} // namespace reeve
