#pragma once

#include "core/answers/game_trials.h"
#include "core/answers/report.h"
#include "core/base/diagnostics.h"
#include "core/breakpoints/breakpoint.h"
#include "core/expect/expectations.h"
#include "core/source/event_log.h"
#include "core/source/run_info.h"
#include "core/source/timeline.h"

namespace reeve {

class AgentPast;
class Debugger;
struct Flow;
class Simulation;

/// Work that has taken all it needs from a source, and may run on any thread while the source moves on.
template <class T>
using Deferred = std::function<T(Progress&)>;

/// Why a run stopped before it got where it was going.
struct Halt {
    std::string text;
    /// The agent or object concerned.
    std::string subject;
};

enum class MapLayer {
    /// The low 15 bits tell rooms apart, with 0 for none. `airless` is added where there is no air.
    Rooms,
    /// 1 where it is dangerous.
    Danger,
    /// For the subject: 1 where it can walk to safely, 2 only through danger.
    Reach,
    /// How often agents were seen walking on each tile, up to the cursor.
    Traffic,
    /// The same for standing idle.
    IdleHeat
};
inline constexpr std::uint16_t airless = 0x8000;

/// What a source has if it takes orders. They are written as in a scenario.
class OrderTaker {
public:
    /// Gives orders without a time, at the cursor. All apply, or none.
    [[nodiscard]] virtual Result<void> give(const std::vector<Value>& orders) = 0;
    /// Each with its `tick`.
    virtual std::vector<Value> given() const = 0;
    /// Plays the run anew with these in their place. Returns why any could not be read; those are left out.
    virtual Diagnostics replaceGiven(const std::vector<Value>& orders, Progress& progress) = 0;

protected:
    ~OrderTaker() = default;
};

/// What a source has if it reads a file that a game may still be writing.
class FileFollower {
public:
    enum class Change { None, Grew, Replaced };
    /// What the file holds so far.
    struct Contents {
        Tick first = 0;
        Tick last = 0;
        bool empty = true;
        /// How many whole lines were skipped or are doubtful, and the first of them by number.
        std::int64_t badLines = 0;
        Diagnostics remarks;
        /// Why it can no longer be read, or nothing.
        Diagnostics refusal;
    };

    /// Called a few times a second if `RunInfo::growing`, to read what has been written meanwhile.
    virtual Change poll(Progress& progress) = 0;
    virtual Contents contents() const = 0;
    /// Makes another recording the baseline.
    [[nodiscard]] virtual Result<void> compareWith(const std::string& path, Progress& progress) = 0;
    /// What is wrong with one record of an `expect` list, for this recording.
    virtual Diagnostics checkExpectation(const Value& record) const = 0;

protected:
    ~FileFollower() = default;
};

/// What a source has while a running game is linked to it. `RunInfo::game` says which of these the game can do.
class LiveGame {
public:
    /// Whether the cursor is with a game that can pause, so that running on is up to the game.
    virtual bool setsThePace() const = 0;
    /// Lets the game run, and takes the cursor as far as it has got. It returns within about a frame, and leaves the
    /// game running unless a breakpoint or the game itself has stopped it.
    virtual std::optional<Halt> playOn(double speed, Progress& progress) = 0;
    /// Ends that. The last tick may still hit a breakpoint.
    virtual std::optional<Halt> pause(Progress& progress) = 0;
    /// Has the game play up to a tick, flat out, and leaves the cursor. Returns whether it got there.
    virtual bool playTo(Tick to, Progress& progress) = 0;
    /// Takes the game back to the cursor by replaying it. What it does from there is a new recording.
    [[nodiscard]] virtual Result<void> rewind(Progress& progress) = 0;
    /// Gives an order at the cursor, rewinding if need be. A game that cannot pause gets it wherever it is.
    [[nodiscard]] virtual Result<void> give(const Value& order, Progress& progress) = 0;
    /// Tries these orders as fixes for an agent at the cursor, or with none the game's own options. `found` hears of
    /// each step, on the thread that does the work. Driving the game in any other way cancels it.
    virtual Deferred<GameTrials> tryOrders(const std::string& agent, const std::vector<Value>& orders,
                                           std::function<void(const GameTrials&)> found) = 0;
    /// For after cancelled trials, which leave the game on a replay. Returns whether it is back.
    virtual Deferred<bool> bringBack() = 0;

protected:
    ~LiveGame() = default;
};

/// All that the window knows of a run of any kind, by name and as plain values. It has one cursor, and is used from one
/// thread. A kind of run adds only its `info`, its expectations, and the small interfaces that it has.
class RunSource {
public:
    virtual ~RunSource();

    virtual const RunInfo& info() = 0;
    /// Each of these is null if the source lacks it.
    virtual OrderTaker* orders() { return nullptr; }
    virtual FileFollower* file() { return nullptr; }
    virtual LiveGame* game() { return nullptr; }
    /// At the cursor. A copy can be given orders and run on, to try something.
    virtual const Simulation* simulation() const { return nullptr; }

    Tick tick() const;
    /// Moves the cursor either way, past any breakpoint. Stops short at the end of a recording, or if cancelled. A
    /// linked game plays on to get there, unless `to` is past the last possible tick.
    void seek(Tick to, Progress& progress);
    /// The same, but stops at the first breakpoint on the way, and never moves a linked game.
    std::optional<Halt> runTo(Tick to, Progress& progress);
    /// Returns, for each, nothing or a sentence on why it can never be hit in this run.
    std::vector<std::string> setBreakpoints(const std::vector<Breakpoint>& breakpoints);
    /// Moves the cursor to the next or previous hit of `goal`, past any breakpoint. With none, it stays.
    bool stepTo(const Breakpoint& goal, bool forwards, Progress& progress);

    /// Narrows lists, lanes, sums, reports and comparisons to one team, or with no name widens them to all.
    void setTeam(std::string name) { team_ = std::move(name); }

    Frame frame(const FrameRequest& request);
    /// Every agent at the cursor, in the order in which they appeared.
    std::vector<AgentView> agents();
    /// The same for the living that have needs or are hurt.
    std::vector<AgentNeeds> needs();
    virtual Layer<std::uint16_t> layer(MapLayer kind, const Viewport& wanted, const std::string& subject);
    std::vector<LogEntry> events(const LogQuery& query);
    virtual Timeline timeline(const TimelineQuery& query);
    int laneOf(const std::string& agent) const;
    std::vector<SeriesPoint> series(const SeriesKey& key, Tick from, Tick to, int points);

    /// The answer at the cursor.
    Deferred<Result<Answer>> why(const Question& question);
    /// Of the run up to the cursor, or of all of a recording.
    Deferred<Report> report();
    /// Of the ticks after `from`, up to and including `to`.
    Deferred<Flow> flow(Tick from, Tick to);
    virtual Deferred<Result<std::vector<ExpectationResult>>> checkExpectations() = 0;

    /// Keeps the run as it is now, with its rules and orders, to compare with.
    [[nodiscard]] virtual Result<void> pinBaseline(Progress& progress);
    void unpinBaseline() { setBaseline(nullptr); }
    bool hasBaseline() const { return baseline_ != nullptr; }
    /// Empty without a baseline.
    std::vector<SeriesPoint> baselineSeries(const SeriesKey& key, Tick from, Tick to, int points);
    /// The baseline and then this run, each from the start to the cursor, or to the end of the shorter recording.
    Deferred<Comparison> compareWithBaseline();

    /// For a reload: if `reloaded` would run just as this does, takes on what else is new in it, such as expectations,
    /// and returns true. All that has been run is then still good.
    virtual bool takeOnIfSameRun(RunSource& /*reloaded*/) { return false; }
    /// For any other reload, before the first seek: takes on the orders, breakpoints and baseline of the run that it
    /// replaces.
    void inherit(RunSource& old);

protected:
    explicit RunSource(std::unique_ptr<History> history);

    History& history() const { return *history_; }
    TeamId team() const;
    void setBaseline(std::shared_ptr<History> baseline);
    /// After the run was replaced by another, or has grown: breakpoints find their names anew.
    void rulesChanged();
    bool hasBreakpoints() const;

private:
    const std::vector<AgentId>& agentsNear(const Viewport& view);

    std::unique_ptr<History> history_;
    std::unique_ptr<Debugger> debugger_;
    std::size_t budget_;
    std::shared_ptr<History> baseline_;
    std::string team_;
    std::map<AgentId, std::unique_ptr<AgentPast>> pasts_;
    /// The agents around the view, and the tick and revision at which they were there.
    struct {
        std::optional<std::pair<Tick, int>> moment;
        Rect area;
        std::vector<AgentId> agents;
    } nearby_;
};

/// Summarises two runs, each up to a tick, and finds where two recordings part.
Comparison compareRuns(const RunFactory& a, const RunFactory& b, Tick aTo, Tick bTo, Progress& progress);

} // namespace reeve
