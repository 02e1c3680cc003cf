#pragma once

#include "core/behavior/shared_triggers.h"
#include "core/behavior/sim_editor.h"
#include "core/scenario/registry.h"
#include "core/sim/state.h"

#include <map>

namespace reeve {

/// A run of a scenario. A copy runs on exactly as the original does. One thread at a time may use it, also to read.
class Simulation {
public:
    /// At tick 0, after that tick's orders. The listeners hear everything from the first agent on.
    explicit Simulation(std::shared_ptr<const Scenario> scenario, const std::vector<Listener*>& listeners = {});
    struct NotStarted {};
    /// Before tick 0, so that listeners can be added. `runTo` starts it, and `setGivenOrders` may come first.
    Simulation(std::shared_ptr<const Scenario> scenario, NotStarted);
    /// The copy has the same orders and warm caches, and no listeners.
    Simulation(const Simulation& other);
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    const Scenario& scenario() const { return *scenario_; }
    const std::shared_ptr<const Scenario>& sharedScenario() const { return scenario_; }
    const SimView& sim() const { return sim_; }
    /// Good until the run goes on. It looks at every agent.
    const State& state() const;
    /// Null if there is none.
    const BrainState* brain() const { return state_.brain.get(); }
    Tick now() const { return state_.world.now; }
    std::uint64_t hash() const;

    void step() { runTo(now() + 1); }
    /// Does nothing for a tick that has passed. Stops sooner if a listener says so.
    void runTo(Tick tick);

    /// Goes to a state that a run of this scenario had, in either direction. No event is sent.
    void restore(const State& state);

    /// Adds an order after the scenario's and those given before, just as if the file ended with it. One stamped now
    /// applies at once, and the result says whether it could. A tick that has passed is refused.
    Applied give(Order order);
    /// Replaces the orders given, applying none. The caller restores a state from before the first difference.
    void setGivenOrders(std::vector<Order> orders);
    const std::vector<Order>& givenOrders() const { return given_; }
    /// By the index that events and stamps use: the scenario's orders, then those given.
    const Order& order(std::size_t index) const;
    std::size_t orderCount() const { return scenario_->orders.size() + given_.size(); }

    Listeners& listeners() { return sim_.listeners(); }

    // Neither of these may change a run, which tests check.
    void visitEveryAgentEveryTick(bool on) { visitsAll_ = on; }
    void dropCaches() { sim_.dropCaches(); }

private:
    Tick nextEventfulTick() const;
    void stepOnce();
    void runBrain();
    void applyDueOrders();
    Applied apply(std::size_t index);
    /// Applies an order in the name of `by`, with all that follows from it.
    Applied apply(const Order& order, Stamp by);

    std::shared_ptr<const Scenario> scenario_;
    State state_;
    SimEditor sim_;
    SharedTriggers sharedTriggers_{scenario_->rules};
    /// The indices of the scenario's orders, by tick and then as in the file.
    std::shared_ptr<const std::vector<std::uint32_t>> agenda_;
    std::vector<Order> given_;
    std::multimap<Tick, std::size_t> givenByTick_;
    /// No order is due between the present and this tick.
    Tick ordersAt_ = 0;
    bool visitsAll_ = false;
    bool started_ = false;
};

} // namespace reeve
