#pragma once

#include "core/run/alarms.h"
#include "core/run/run_view.h"

namespace reeve {

/// Hears a run's events as they happen. It can only read, so watching never changes a run.
class Listener {
public:
    virtual ~Listener() = default;
    /// Asked once, when it starts to listen. Events that nobody wants cost almost nothing.
    virtual EventKinds wanted() const = 0;
    /// Those of them that it also needs for each unit gathered from a resource. With none, a load can be one event.
    virtual EventKinds wantedOfGathering() const { return wanted(); }
    virtual void on(const Event& event, const RunView& view) = 0;
    /// Called after each tick in which anything happened, and again after an order given in it. Returns a tick at
    /// which to be called even if nothing happens.
    virtual Tick endTick(const RunView& /*view*/) { return never; }
    /// Whether the run should stop at the tick that has just ended.
    virtual bool stops() const { return false; }
};

/// Sends a `Change` for every agent and object, so that a listener can join a run at any tick.
void introduce(const RunView& view, Listener& listener);

/// A listener that looks at an agent at the end of each tick with an event of that agent, and whenever else it asks
/// to. So it sees whole ticks only, which are the same in a simulation and in its recording.
class AgentListener : public Listener {
public:
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;

protected:
    /// Returns when to look again.
    virtual Tick look(AgentId agent, const RunView& view) = 0;

private:
    Alarms due_;
};

/// The item for an agent, in a list that grows as agents appear.
template <class T>
T& itemFor(std::vector<T>& items, AgentId agent) {
    if (items.size() <= agent.index)
        items.resize(agent.index + 1);
    return items[agent.index];
}

/// Several listeners as one. Each must outlive its listening.
class Listeners : public Listener {
public:
    void add(Listener& listener);
    void remove(Listener& listener);
    bool wants(EventKind kind) const { return (wanted_ & eventKinds(kind)) != 0; }
    /// The earliest tick that one of them has asked for.
    Tick wakeAt() const { return wakeAt_; }

    EventKinds wanted() const override { return wanted_; }
    EventKinds wantedOfGathering() const override { return wantedOfGathering_; }
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;
    bool stops() const override;

private:
    struct Added {
        Listener* listener = nullptr;
        EventKinds kinds = 0;
        EventKinds ofGathering = 0;
    };

    std::vector<Added> all_;
    EventKinds wanted_ = 0;
    EventKinds wantedOfGathering_ = 0;
    Tick wakeAt_ = never;
};

/// Keeps a listener among some for as long as it lives.
class Listening {
public:
    Listening(Listeners& all, Listener& listener) : all_(all), listener_(listener) { all.add(listener); }
    Listening(const Listening&) = delete;
    Listening& operator=(const Listening&) = delete;
    ~Listening() { all_.remove(listener_); }

private:
    Listeners& all_;
    Listener& listener_;
};

} // namespace reeve
