#pragma once

#include "core/wording/fact.h"
#include "tests/support/colony.h"

namespace reeve::test {

/// A whole run, kept tick by tick with all its events, to hold answers against. It shares nothing with the explainer.
class Witness : Listener {
public:
    struct Heard : Event {
        /// The entry that its agent was running.
        StateId running;
        /// For `Leave`, what each guard of the node read. For `Failed`, how many candidates its reason refused.
        /// A task that is closed fails with no such event, so then its `Queued` has the reason.
        std::vector<std::string> readings;
        int refused = 0;
    };

    Witness(const ScenarioPtr& scenario, Tick last);

    const Rules& rules() const { return run_.scenario().rules; }
    const Scenario& scenario() const { return run_.scenario(); }
    Tick last() const { return static_cast<Tick>(endOf_.size()) - 1; }
    /// At the end of a tick, or with -1 before the first.
    const State& at(Tick tick) const { return states_[tick < 0 ? 0 : endOf_[std::min(tick, last())]]; }
    /// The same, with a navigator. It lasts until the next call.
    const SimView& view(Tick tick) const;
    /// Whether something became so in this tick, by the agents' steps or by one order.
    bool became(Tick tick, FunctionRef<bool(const State&)> holds) const;
    /// The ticks from `from` to before `to` at whose end an entry of the agent had a verdict that `accept` takes.
    Tick ticksWith(AgentId agent, Tick from, Tick to, FunctionRef<bool(const QueueEntry&)> accept) const;
    /// Of the ticks `from` to `to`, both included.
    std::vector<Heard> heard(EventKind kind, Tick from, Tick to, AgentId agent = {}) const;
    /// The last thing that had come to have this id by then, or a tile.
    Ref find(const Thing& thing, Tick tick) const;

private:
    EventKinds wanted() const override { return allEvents; }
    void on(const Event& event, const RunView& view) override;

    Simulation run_;
    mutable Simulation viewer_;
    /// One before each order, and one after each tick in which anything happened.
    std::vector<State> states_;
    std::vector<std::size_t> endOf_;
    bool isStale_ = true;
    std::vector<Heard> heard_;
    /// By agent: its queue from each tick at which a verdict changed.
    std::vector<std::map<Tick, std::vector<QueueEntry>>> queues_;
};

} // namespace reeve::test
