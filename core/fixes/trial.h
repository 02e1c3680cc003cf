#pragma once

#include "core/base/progress.h"
#include "core/fixes/tally.h"
#include "core/obstacles/obstacle.h"
#include "core/sim/simulation.h"
#include "core/wording/fact.h"

namespace reeve::explain {

/// A copy of the run, watched to see whether one agent makes progress in one state, and how the colony fares.
class Trial : Listener {
public:
    struct NewFailure {
        Obstacle obstacle;
        Tick tick = 0;
        /// The failure in words, as things stood when it happened.
        Fact clause;
    };

    /// With no state, any job will do. If `patient`, failures count only once the agent has got somewhere.
    Trial(const Simulation& run, AgentId agent, StateId state, bool patient);

    /// Gives an order now, and says whether it applied.
    bool give(const Value& written);
    /// Stops sooner once the outcome is known.
    void runTo(Tick end, const Progress* progress);
    /// Goes on to the end whatever becomes of the agent, for the tally. Read the agent's outcome first.
    void runOn(Tick end, const Progress* progress);

    const Tally& tally() const { return tally_; }
    /// The time that the agent has lost since it resumed.
    Tick lostSinceResuming() const { return tally_.lostBy(agent_, run_.now()) - lostBefore_; }
    const SimView& sim() const { return run_.sim(); }
    StateId state() const { return state_; }
    bool isJob() const { return isJob_; }
    /// When it was first busy with the state.
    std::optional<Tick> resumedAt() const { return resumedAt_; }
    /// How often it took the state up, also where that came to nothing.
    int resumptions() const { return resumptions_; }
    /// When a state that is no job ended well.
    std::optional<Tick> finishedAt() const { return finishedAt_; }
    /// A failure that the agent has not recovered from. A short wait for a seat or a delivery does not count.
    const std::optional<NewFailure>& newFailure() const { return newFailure_; }
    bool worked() const;
    /// Until when it kept going.
    Tick lastedUntil() const;

private:
    bool isOver() const;
    bool isAtIt() const;
    void noteSetback(const Obstacle& obstacle);
    EventKinds wanted() const override;
    void on(const Event& event, const RunView& view) override;

    Tally tally_;
    Simulation run_;
    AgentId agent_;
    StateId state_;
    Ref target_;
    bool patient_;
    Tick began_;
    bool isJob_ = false;
    bool isJudged_ = false;
    Tick lostBefore_ = 0;
    int resumptions_ = 0;
    std::optional<Tick> resumedAt_;
    /// Whether it has moved goods, restored a need or finished the state since.
    bool achieved_ = false;
    std::optional<Tick> finishedAt_;
    std::optional<NewFailure> newFailure_;
};

} // namespace reeve::explain
