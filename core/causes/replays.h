#pragma once

#include "core/base/progress.h"
#include "core/causes/journal.h"
#include "core/causes/recent_past.h"
#include "core/sim/simulation.h"

namespace reeve::explain {

/// Gets at a run's past by playing it again. Nothing is played until it is asked for, and questions in order of time
/// share the work, so a whole report costs at most one more run.
class Replays {
public:
    /// `run` must outlive it. It may go on, or back.
    explicit Replays(const Simulation& run) : run_(run) {}

    const Simulation& run() const { return run_; }
    /// A state that the run has had, to which a replay skips when it is early enough.
    void offer(std::shared_ptr<const State> earlier) { earlier_ = std::move(earlier); }
    /// Once this is cancelled, replays stop short, and what they tell is to be thrown away.
    void cancelWith(const Progress* progress) { progress_ = progress; }

    /// For the run and for its replays.
    ShortJournal& journal();

    /// A copy of the run as it was at the end of a tick that has passed.
    std::unique_ptr<Simulation> copyAt(Tick tick) const;
    /// The run at the end of the tick before `now`, and the day that led up to that. Both last until the next call
    /// with another tick.
    const Simulation& runBefore(Tick now);
    const RecentPast& dayBefore(Tick now);
    /// That day as it would have been if these orders had been given at its start.
    RecentPast dayBeforeWith(Tick now, const std::vector<Value>& orders);
    /// Whether something holds at any hour up to `now` in a run without the order of this stamp, from its tick on.
    /// `question` names the test, so that asking it again later plays only the ticks since.
    bool holdsWithout(Stamp order, Tick now, const std::string& question, FunctionRef<bool(const SimView&)> test);

private:
    /// A run without one order, at the first hour at which a test held, or else the last at which it was tried.
    struct RunWithout {
        std::vector<Order> given;
        std::unique_ptr<Simulation> run;
    };

    RunWithout startWithout(Stamp order) const;
    bool isCancelled() const { return progress_ && progress_->cancelled(); }
    Tick dayLength() const { return run().scenario().clock.dayLength(); }
    /// Makes a replay that is missing, too late or of other orders anew.
    void bring(std::unique_ptr<Simulation>& replay, Tick tick) const;
    bool isUsable(const std::unique_ptr<Simulation>& replay, Tick tick) const;
    void play(Simulation& replay, Tick tick) const;

    const Simulation& run_;
    std::shared_ptr<const State> earlier_;
    const Progress* progress_ = nullptr;
    std::unique_ptr<Simulation> dayStart_;
    /// `day_` listens to `dayEnd_`.
    RecentPast day_{dayLength()};
    std::unique_ptr<Simulation> dayEnd_;
    /// By the order's index and the question.
    std::map<std::pair<std::uint32_t, std::string>, RunWithout> runsWithout_;
    ShortJournal journal_;
    /// The given orders of the run that `journal_` has read.
    std::vector<Order> journalOrders_;
};

} // namespace reeve::explain
