#pragma once

#include "core/answers/report.h"
#include "core/run/run.h"

namespace reeve {

/// Accounts for a run's time, output and needs. Give it to a run that has not started.
class Summariser : public AgentListener {
public:
    EventKinds wanted() const override;
    void on(const Event& event, const RunView& view) override;
    Tick endTick(const RunView& view) override;
    /// Up to now. The run may go on afterwards.
    Summary summary(const RunView& view) const;

private:
    struct Agent {
        /// As it has been since `since`.
        AgentState state;
        ObjectId building;
        Tick since = 0;
        bool isAccepted = false;
        std::map<ReasonId, std::int64_t> lost;
        /// The same without time off and accepted waits, by building.
        std::map<std::pair<ObjectId, ReasonId>, std::int64_t> unexcused;
        /// As they last were, which tells how low each got before it changed.
        std::map<NeedId, NeedLevel> needs;
    };

    Tick look(AgentId id, const RunView& view) override;
    void noteNeed(AgentId id, NeedId need, const RunView& view);
    /// The index of a tick's stretch of output. Stretches are joined in pairs to keep their number down.
    std::size_t stretchOf(Tick tick, const RunView& view);

    std::optional<Tick> from_;
    std::vector<Agent> agents_;
    std::int64_t total_ = 0;
    std::map<StateId, std::int64_t> busy_;
    std::map<std::pair<Status, ReasonId>, std::int64_t> lost_;
    std::map<std::pair<ObjectId, ReasonId>, std::int64_t> byBuilding_;
    std::map<ReasonId, std::int64_t> accepted_;
    std::map<NeedId, double> lowest_;
    Tick outputEvery_ = 0;
    std::map<GoodId, std::vector<double>> output_;
    std::map<GoodId, double> delivered_;
    int accidents_ = 0;
    int deaths_ = 0;
};

/// Plays a run that has not started, up to a tick. If cancelled, the summary is of the ticks played so far.
Summary summarise(Run& run, Tick to, Progress& progress);

} // namespace reeve
