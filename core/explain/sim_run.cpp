#include "core/explain/sim_run.h"

namespace reeve {
namespace {

struct SimSnapshot : Snapshot {
    explicit SimSnapshot(State saved) : state(std::move(saved)) {}
    std::size_t bytesBeyond(const Snapshot* other) const override {
        return other ? state.bytesBeyond(static_cast<const SimSnapshot*>(other)->state) : state.bytesBeyond({});
    }

    State state;
};

} // namespace

SimRun::SimRun(std::shared_ptr<const Scenario> scenario, std::vector<Order> given)
    : simulation_(std::move(scenario), Simulation::NotStarted()) {
    simulation_.setGivenOrders(std::move(given));
}

std::shared_ptr<const Snapshot> SimRun::save() const {
    return std::make_shared<SimSnapshot>(simulation_.state());
}

void SimRun::restore(const Snapshot& snapshot) {
    simulation_.restore(static_cast<const SimSnapshot&>(snapshot).state);
}

void SimRun::lookBackFrom(const std::shared_ptr<const Snapshot>& earlier, const Progress& progress) {
    evidence_.replays().offer({earlier, &static_cast<const SimSnapshot&>(*earlier).state});
    evidence_.replays().cancelWith(&progress);
}

RunFactory SimRun::factory(TeamId /*team*/) const {
    return [scenario = simulation_.sharedScenario(), given = simulation_.givenOrders()] {
        return std::make_unique<SimRun>(scenario, given);
    };
}

} // namespace reeve
