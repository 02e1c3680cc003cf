#pragma once

#include "core/base/progress.h"
#include "core/behavior/event.h"
#include "core/scenario/scenario.h"

#include <map>

namespace reeve {

/// What a run came to, by name, so that runs with different rules can be set side by side.
struct Summary {
    Tick ticks = 0;
    /// Units of each good taken from resources or made by recipes. Moving goods between stores is no output.
    std::map<std::string, std::int64_t> output;
    /// Units that agents put into their jobs' buildings.
    std::map<std::string, std::int64_t> delivered;
    /// Agent-ticks busy in each state, and idle or stuck for each reason.
    std::map<std::string, std::int64_t> busy;
    std::map<std::string, std::int64_t> idle;
    std::map<std::string, std::int64_t> stuck;
    /// The lowest level of each need, and of `health`, that any agent had.
    std::map<std::string, double> lowest;
    int accidents = 0;
    int deaths = 0;
    std::uint64_t hash = 0;
};

/// Give it to a `Simulation` as that is made.
class Summariser : public Listener {
public:
    Summariser();
    ~Summariser() override;

    EventKinds wanted() const override;
    void on(const Event& event, const SimView& sim) override;
    /// Up to now, without the hash.
    Summary summary(const SimView& sim) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// Runs a scenario, with `given` after its own orders. If cancelled, it is of the ticks run so far.
Summary summarise(const std::shared_ptr<const Scenario>& scenario, const std::vector<Order>& given, Tick ticks,
                  Progress& progress);

} // namespace reeve
