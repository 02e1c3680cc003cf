#include "core/run/listener.h"

namespace reeve {

void introduce(const RunView& view, Listener& listener) {
    if ((listener.wanted() & eventKinds(EventKind::Change)) == 0)
        return;
    for (std::size_t index = 0; index < view.agentCount(); ++index)
        listener.on({.kind = EventKind::Change, .agent = AgentId(index), .tick = view.now()}, view);
    for (std::size_t index = 0; index < view.objectCount(); ++index)
        listener.on({.kind = EventKind::Change, .subject = ObjectId(index), .tick = view.now()}, view);
}

void AgentListener::on(const Event& event, const RunView& /*view*/) {
    if (event.agent)
        due_.set(event.agent, event.tick);
}

Tick AgentListener::endTick(const RunView& view) {
    due_.ring(view.now(), [&](AgentId agent, std::span<const AgentId>) { return look(agent, view); });
    return due_.soonest();
}

void Listeners::add(Listener& listener) {
    wanted_ |= all_.emplace_back(&listener, listener.wanted()).second;
    // It may be waiting for a tick from an earlier spell of listening.
    wakeAt_ = 0;
}

void Listeners::remove(Listener& listener) {
    std::erase_if(all_, [&](const auto& each) { return each.first == &listener; });
    wanted_ = 0;
    for (const auto& each : all_)
        wanted_ |= each.second;
}

void Listeners::on(const Event& event, const RunView& view) {
    for (const auto& [listener, kinds] : all_)
        if ((kinds & eventKinds(event.kind)) != 0)
            listener->on(event, view);
}

Tick Listeners::endTick(const RunView& view) {
    wakeAt_ = never;
    for (const auto& each : all_)
        wakeAt_ = std::min(wakeAt_, each.first->endTick(view));
    return wakeAt_;
}

bool Listeners::stops() const {
    return std::ranges::any_of(all_, [](const auto& each) { return each.first->stops(); });
}

} // namespace reeve
