#pragma once

#include "core/explain/sim_evidence.h"
#include "core/run/run.h"

namespace reeve {

/// A simulation as a `Run`.
class SimRun final : public Run {
public:
    /// Not started. `given` come after the scenario's own orders.
    explicit SimRun(std::shared_ptr<const Scenario> scenario, std::vector<Order> given = {});
    explicit SimRun(const Simulation& simulation) : simulation_(simulation) {}

    Simulation& simulation() { return simulation_; }
    const Simulation& simulation() const { return simulation_; }

    const RunView& view() const override { return simulation_.sim(); }
    const Evidence& evidence() const override { return evidence_; }
    Listeners& listeners() override { return simulation_.listeners(); }
    Tick lastTick() const override { return limits::ticks; }
    void runTo(Tick tick) override { simulation_.runTo(tick); }
    std::shared_ptr<const Snapshot> save() const override;
    void restore(const Snapshot& snapshot) override;
    std::unique_ptr<Run> copy() const override { return std::make_unique<SimRun>(simulation_); }
    void lookBackFrom(const std::shared_ptr<const Snapshot>& earlier, const Progress& progress) override;
    RunFactory factory(TeamId team) const override;

private:
    Simulation simulation_;
    SimEvidence evidence_{simulation_};
};

} // namespace reeve
