#pragma once

#include "core/base/progress.h"
#include "core/files/csv.h"
#include "core/load/load.h"
#include "core/study/variation.h"

#include <functional>

namespace reeve {

/// Every combination of some values of a scenario. Runs are numbered from 0, and the last axis changes fastest.
class Sweep {
public:
    /// Tries each value once, so that a mistake shows before the first run. `until` is a tick or a time, or empty for a
    /// day.
    [[nodiscard]] static Result<Sweep> plan(std::string text, const std::filesystem::path& path,
                                            std::vector<SweepAxis> axes, const std::string& until);

    const std::vector<SweepAxis>& axes() const { return axes_; }
    std::size_t runCount() const { return runCount_; }
    /// For each axis, the index of the run's value.
    std::vector<std::size_t> choicesOf(std::size_t run) const;
    /// `camp.radius=8, seed=2`.
    std::string describe(std::size_t run) const;
    [[nodiscard]] tl::expected<Value, std::string> scenarioOf(std::size_t run) const { return applyTo(root_, run); }
    /// Gives a later version of the scenario the run's values.
    [[nodiscard]] tl::expected<Value, std::string> applyTo(Value scenario, std::size_t run) const;

    /// `run`, the axes, the measures, then `hash`, `error` and `sweep`.
    CsvRow header() const;
    const std::vector<std::string>& measures() const { return measures_; }
    const Scenario& base() const { return *base_; }
    /// The last field of every row. It differs for another scenario, other values or another length, and ends with
    /// the number of runs.
    const std::string& signature() const { return signature_; }

    /// Nothing if cancelled. A combination that does not load gives a row with only its `error`.
    std::optional<CsvRow> run(std::size_t run, Progress& progress) const;

    /// Calls `finished` for one run at a time, from any thread and in no fixed order. 0 threads is one a core.
    /// `progress` only cancels: count the calls for how far it has got.
    void runAll(const std::vector<std::size_t>& runs, unsigned threads, Progress& progress,
                const std::function<void(std::size_t, CsvRow)>& finished) const;

private:
    tl::expected<void, std::string> set(Value& scenario, const std::string& path, const Value& value) const;
    tl::expected<ScenarioPtr, std::string> load(const tl::expected<Value, std::string>& varied) const;
    void addMeasures(const Scenario& scenario);

    std::filesystem::path path_;
    /// Holds the included rules as they were when the sweep was planned.
    LoadOptions loading_;
    Value root_;
    ScenarioPtr base_;
    std::vector<SweepAxis> axes_;
    std::string until_;
    std::size_t runCount_ = 1;
    std::vector<std::string> measures_;
    std::string signature_;
};

} // namespace reeve
