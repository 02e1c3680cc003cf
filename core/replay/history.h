#pragma once

#include "core/problems/loops.h"
#include "core/replay/keyframes.h"
#include "core/replay/tracks.h"

namespace reeve {

struct HistoryOptions {
    /// For all that is kept of the past. The first keyframe is kept even if it alone is larger.
    std::size_t budget = std::size_t{512} << 20;
    /// Ticks between keyframes before thinning. 0 spaces them by what running costs, which is quicker but differs
    /// from one launch to the next.
    Tick keyframeEvery = 0;
    /// Whether to fill `History::loops`.
    bool findsLoops = false;
};

/// Moves a cursor through a run of any kind, in both directions. Going forwards it saves keyframes and draws the
/// tracks; going back restores the keyframe before the wanted tick, and runs on from there. A second copy of the run,
/// the scout, looks into the past without moving the cursor. One thread at a time may use it.
class History {
public:
    /// `run` has not started.
    explicit History(std::unique_ptr<Run> run, HistoryOptions options = {});
    /// The same run with the same past, which then goes its own way.
    History(const History& other, std::size_t budget);
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    virtual ~History() = default;

    /// At the cursor.
    const Run& run() const { return *cursor_; }
    const RunView& view() const { return cursor_->view(); }
    Tick now() const { return cursor_->now(); }
    Tick first() const { return keyframes_.first(); }
    /// The latest tick played so far.
    Tick reached() const { return keyframes_.reached(); }
    /// Rises whenever the past or the future changes.
    int revision() const { return revision_; }

    /// If cancelled, it stays at some tick on the way.
    void seek(Tick to, Progress& progress);
    void seek(Tick to);
    /// Moves the cursor forwards with a listener, which may stop it.
    void advance(Tick to, Listener& listener, Progress& progress);
    /// Plays the run up to `to`, or as far as a moment's work gets, and leaves the cursor where it is.
    void lookAhead(Tick to);
    /// Makes `reached` no later than this tick, nor earlier than the cursor.
    void forgetAfter(Tick tick);

    // After each of these the cursor is at some earlier tick.
    /// Begins anew with another run, which has not started.
    void restart(std::unique_ptr<Run> run);
    /// The run is different from this tick on, which is after the first.
    void changeFrom(Tick tick);
    /// The same where something was only added to that tick, so that what was found before still holds.
    void extendFrom(Tick tick);

    // Looking into the past. None of these moves the cursor, and none looks beyond `reached`.

    /// Sends the listener the events of the ticks `from` to `to`, both included.
    void replay(Tick from, Tick to, Listener& listener);
    /// Introduces the run as it is at `after`, and plays it on to `to`.
    void watch(Tick after, Tick to, Listener& listener, Progress& progress);
    /// Cuts the ticks `from` to `to` into stretches that are cheap to replay, and visits the latest first. Stops when
    /// `visit` returns false, or before a further stretch would take the replaying past `seconds`.
    void lookBack(Tick from, Tick to, double seconds, FunctionRef<bool(Tick from, Tick to)> visit);
    /// About how many seconds replaying these ticks takes.
    double costOf(Tick from, Tick to) const { return keyframes_.cost(from - 1, to); }
    /// Whether that is short enough to do for a panel.
    bool isCheap(Tick from, Tick to) const;
    /// Visits the run every `every` ticks if that is cheap, and otherwise at keyframes. `visit` is told how
    ///  many ticks the sample stands for.
    void sample(Tick from, Tick to, Tick every, FunctionRef<void(const RunView&, Tick ticks)> visit);

    std::vector<NodeVisit> visits(AgentId agent) { return visits_.of(agent); }
    /// The last keyframe at or before a tick.
    std::shared_ptr<const Snapshot> snapshotUpTo(Tick tick) const {
        return keyframes_.upTo(std::max(tick, first())).state;
    }
    const Tracks& tracks() const { return tracks_; }
    const LoopFinder& loops() const { return loops_; }

    std::size_t bytes() const { return keyframes_.bytes() + tracks_.bytes() + visits_.bytes(); }
    std::size_t budget() const { return options_.budget; }
    void setBudget(std::size_t budget);
    std::size_t keyframeCount() const { return keyframes_.size(); }

protected:
    Run& editRun() { return *cursor_; }

private:
    void listen();
    void restore(const Keyframe& keyframe);
    /// Runs the cursor to `to`, but only for as long as `goOn` says.
    void runCursor(Tick to, Progress& progress, FunctionRef<bool()> goOn);
    double spacing() const;
    bool isKeyframeDue() const;
    void addKeyframe();
    Run& scoutAt(Tick tick);

    HistoryOptions options_;
    std::unique_ptr<Run> cursor_;
    std::unique_ptr<Run> scout_;
    NodeVisits visits_;
    Tracks tracks_;
    LoopFinder loops_;
    Keyframes keyframes_;
    int revision_ = 0;
    std::size_t keyframeBytes_ = 0;
    /// In seconds.
    double keyframeCost_ = 0;
    double sinceKeyframe_ = 0;
    /// Ticks between looks at the clock.
    Tick stride_ = 1;
};

} // namespace reeve
