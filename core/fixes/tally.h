#pragma once

#include "core/base/spans.h"
#include "core/run/listener.h"

#include <map>

namespace reeve::explain {

/// How a whole colony fares while this listens: its deaths, its output, and the time that each agent loses.
class Tally : public AgentListener {
public:
    EventKinds wanted() const override { return queueEvents | eventKinds(EventKind::Output); }
    void on(const Event& event, const RunView& view) override;

    /// Up to `now`. The dead lose all of their time.
    Tick lostBy(AgentId agent, Tick now) const;
    std::int64_t lostByAll(Tick now) const;
    /// For each good, how much more there is than in `other`, as a share of the larger amount; added up.
    double outputBeyond(const Tally& other) const;
    const std::map<GoodId, double>& output() const { return output_; }

    /// Without those of threats.
    int deaths = 0;

private:
    Tick look(AgentId agent, const RunView& view) override;

    std::vector<SpanTimer> lost_;
    std::map<GoodId, double> output_;
};

} // namespace reeve::explain
