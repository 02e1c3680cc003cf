#pragma once

#include "core/expect/watch.h"
#include "core/run/listener.h"
#include "core/scenario/guard.h"

namespace reeve {

/// Holds a run to an expectation's guard. In a simulation it sleeps until an event that could change the guard's value,
/// or until a need could have crossed a level, and then stops the run to be looked at. So it gives the same result as
/// asking at every tick, which is what it does with a recording, or with a word that it knows no events for.
class GuardWatch final : public Watch, public Listener {
public:
    explicit GuardWatch(const Expectation& watched);

    Tick look(const RunView& view, Progress& progress) override;

    EventKinds wanted() const override { return wakesOn_; }
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;
    bool stops() const override { return isWoken_; }

private:
    /// An agent, or the colony.
    struct Subject {
        std::optional<bool> counts;
        /// Since when it has been in breach; for `By`, `never` until it has once been true.
        Tick since = never;
        /// When its guard is next asked.
        Tick due = 0;
        double nearness = 0;
    };

    void wakeAll();
    void ask(Subject& subject, AgentId agent, const RunView& view);
    /// For how many ticks the guard that was just read keeps its value, if no event comes.
    Tick steadyFor(AgentId agent, const RunView& view) const;
    bool breaks(const Subject& subject, Tick now) const;
    Tick fail(const std::vector<AgentId>& breaking, const RunView& view);

    EventKinds wakesOn_ = 0;
    /// The parts of the guard through which it reads the stores, each with its last value. They are looked at after
    /// each tick, which costs less than to hear of every change of stock.
    std::vector<std::pair<const Guard::Part*, std::optional<TermValue>>> stores_;
    bool asksEveryTick_ = false;
    /// Whether the guard reads nothing but the agent that it is asked of.
    bool isPersonal_ = true;
    bool isWoken_ = false;
    bool seenAnyone_ = false;
    std::vector<Subject> subjects_;
    Guard::Readings readings_;
};

} // namespace reeve
