#pragma once

#include "core/files/output.h"
#include "core/recording/trace_writer.h"
#include "core/sim/simulation.h"
#include "reeve/colony.h"

namespace reeve {

/// What lies behind the public `Colony`. Unlike the editor's `History` it never replays to give an order, as a game
/// gives many, and it forgets the future when it steps back.
class HostedRun : private Listener {
public:
    explicit HostedRun(std::shared_ptr<const Scenario> scenario) : simulation_(std::move(scenario)) {}
    HostedRun(const HostedRun& other);
    HostedRun& operator=(const HostedRun&) = delete;
    ~HostedRun() override;

    const Simulation& simulation() const { return simulation_; }
    void runTo(Tick tick);
    void backTo(Tick tick);
    Expected<> give(const Value& written);

    void listen(std::function<void(const ColonyEvent&)> listener);
    Expected<> record(const std::filesystem::path& file);
    Expected<> stopRecording();

private:
    struct Recording {
        explicit Recording(const std::filesystem::path& path) : file(path) {}

        OutputFile file;
        TraceWriter writer{file.stream()};
    };

    EventKinds wanted() const override;
    void on(const Event& event, const RunView& sim) override;
    void keepKeyframeIfDue();
    void forgetKeyframesFrom(Tick tick);
    void endRecording();

    Simulation simulation_;
    /// Each is taken as its tick is left, so it holds all the orders given in it.
    std::vector<State> keyframes_;
    Tick keyframeEvery_ = 100;
    /// When each of the simulation's given orders was given.
    std::vector<Tick> givenAt_;
    std::function<void(const ColonyEvent&)> listener_;
    std::unique_ptr<Recording> recording_;
    std::string recordingError_;
};

struct Colony::Parts : HostedRun {
    using HostedRun::HostedRun;
};

} // namespace reeve
