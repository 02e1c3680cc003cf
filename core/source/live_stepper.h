#pragma once

#include "core/replay/history.h"
#include "core/source/stepper.h"

namespace reeve {

class Debugger;

/// A `History` by name. The live source passes its `runTo`, `series` and `give` on to this.
class LiveStepper : public Stepper {
public:
    explicit LiveStepper(History& history);
    ~LiveStepper() override;

    std::optional<Halt> runTo(Tick to, Progress& progress);
    /// A need is a line through its points. A stock or count holds its value until the next point. The idle count is
    /// of the idle and the stuck; with the name `lost`, only of those whose badge is a problem.
    std::vector<SeriesPoint> series(const SeriesKey& key, Tick from, Tick to, int points);
    [[nodiscard]] Result<void> give(const std::vector<Value>& orders);

    Timeline timeline(const TimelineQuery& query) override;
    int laneOf(const std::string& agent) override;
    std::vector<std::string> setBreakpoints(const std::vector<Breakpoint>& breakpoints) override;
    bool stepTo(const Breakpoint& goal, bool forwards, Progress& progress) override;

    RunRecord record() override;
    std::vector<Value> givenOrders() override;
    Diagnostics setGivenOrders(const std::vector<Value>& orders, Progress& progress) override;

    void pinBaseline(bool pinned) override;
    bool hasBaseline() const override { return baseline_ != nullptr; }
    std::vector<SeriesPoint> baselineSeries(const SeriesKey& key, Tick from, Tick to, int points) override;
    Deferred<Comparison> compareWithBaseline() override;
    void inherit(Stepper& old) override;

private:
    void shareBudget();

    History& history_;
    std::size_t budget_;
    std::unique_ptr<Debugger> debugger_;
    std::shared_ptr<History> baseline_;
};

/// With this tick in place of any time that it has.
Value stampedOrder(const Value& order, Tick tick);
/// An order in a few words: "assign ada to camp".
std::string describeOrder(const Value& order);

} // namespace reeve
