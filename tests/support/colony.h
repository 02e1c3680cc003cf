#pragma once

#include "core/load/load.h"
#include "core/sim/simulation.h"

namespace reeve::test {

/// JSON written with single quotes, which C++ strings hold without escapes.
Value json(std::string text);

/// A scenario from a picture, with rows apart by spaces, and more top-level keys. A lower-case letter is a floor tile,
/// and `'@a'` in `keys` is its position.
Value scene(const std::string& picture, std::string keys);

/// One villager, a lumber camp and a tree, in a row.
Value woodcutter();

/// Throws the diagnostics if the scenario has mistakes.
ScenarioPtr loaded(const Value& scenario, const LoadOptions& options = {});
/// The diagnostics of a scenario, one a line.
std::string mistakesOf(const Value& scenario);

/// A run with its events kept, read by names.
class TestRun : public Listener {
public:
    explicit TestRun(const Value& scenario, Tick ticks = 0);

    TestRun& to(Tick tick);
    const SimView& sim() const { return simulation_->sim(); }
    Simulation& simulation() { return *simulation_; }
    AgentId agent(const std::string& id) const { return sim().find(id).agent(); }

    /// What an object holds or an agent carries.
    int has(const std::string& id, const std::string& good) const;
    double level(const std::string& id, const std::string& need) const;
    /// Such as `idle depleted`, or `busy`.
    std::string status(const std::string& id) const;
    /// Such as `eat:none_exist gather:running`.
    std::string verdicts(const std::string& id) const;

    // Apart by spaces.
    std::string statesStarted(const std::string& id) const;
    /// The first `count` nodes entered of the agent's outermost states.
    std::string nodesEntered(const std::string& id, std::size_t count) const;
    /// Such as `gather:yield@120`.
    std::string endings(const std::string& id) const;

    std::vector<Tick> ticksOf(EventKind kind, const std::string& id = {}) const;
    std::vector<std::string> rejections;

    EventKinds wanted() const override { return allEvents; }
    void on(const Event& event, const RunView& view) override;

private:
    std::vector<Event> eventsOf(EventKind kind, const std::string& id) const;

    std::vector<Event> events_;
    std::unique_ptr<Simulation> simulation_;
};

/// A small, crowded and unlucky colony with every kind of type, job and order in it. Its orders fall before `ticks`.
/// One with an odd seed also has kinds of work, stores, locks and the rest of docs/work.md.
Value randomColony(std::uint64_t seed, Tick ticks);

} // namespace reeve::test
