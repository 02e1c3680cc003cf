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
    all_.push_back({&listener, listener.wanted(), listener.wantedOfGathering()});
    wanted_ |= all_.back().kinds;
    wantedOfGathering_ |= all_.back().ofGathering;
    // It may be waiting for a tick from an earlier spell of listening.
    wakeAt_ = 0;
}

void Listeners::remove(Listener& listener) {
    std::erase_if(all_, [&](const Added& each) { return each.listener == &listener; });
    wanted_ = wantedOfGathering_ = 0;
    for (const Added& each : all_) {
        wanted_ |= each.kinds;
        wantedOfGathering_ |= each.ofGathering;
    }
}

void Listeners::on(const Event& event, const RunView& view) {
    for (const Added& each : all_)
        if ((each.kinds & eventKinds(event.kind)) != 0)
            each.listener->on(event, view);
}

Tick Listeners::endTick(const RunView& view) {
    wakeAt_ = never;
    for (const Added& each : all_)
        wakeAt_ = std::min(wakeAt_, each.listener->endTick(view));
    return wakeAt_;
}

bool Listeners::stops() const {
    return std::ranges::any_of(all_, [](const Added& each) { return each.listener->stops(); });
}

} // namespace reeve
