#include "core/replay/history.h"

#include <chrono>

namespace reeve {
namespace {

/// Running between two keyframes takes so long for each byte of one, which bounds both what keyframes add to a run and
/// what a seek must replay. The time that a copy takes varies too much to go by, and is only a floor for slow machines.
constexpr double secondsPerByte = 6e-9;
constexpr double leastWorkPerKeyframe = 6;
constexpr double leastSpacing = 0.001;
constexpr double cheapSeconds = 0.05;
/// Ticks between looks at the clock. They are few in a crowd, where one change of shift can cost as much as a stretch,
/// so that a keyframe comes right after it.
Tick longestStride(const RunView& view) {
    // A recording's ticks may be milliseconds, with nothing in most of them.
    return view.sim() ? static_cast<Tick>(std::clamp<std::size_t>(2000 / (view.agentCount() + 1), 1, 64)) : 4096;
}

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace

History::History(std::unique_ptr<Run> run, HistoryOptions options) : options_(options) {
    restart(std::move(run));
}

History::History(const History& other, std::size_t budget)
    : options_(other.options_), cursor_(other.cursor_->copy()), visits_(other.visits_), tracks_(other.tracks_),
      loops_(other.loops_), keyframes_(other.keyframes_), keyframeBytes_(other.keyframeBytes_),
      keyframeCost_(other.keyframeCost_) {
    listen();
    setBudget(budget);
}

void History::listen() {
    cursor_->listeners().add(visits_);
    if (options_.findsLoops)
        cursor_->listeners().add(loops_);
}

void History::restart(std::unique_ptr<Run> run) {
    ++revision_;
    scout_.reset();
    cursor_ = std::move(run);
    visits_ = {};
    tracks_ = {};
    loops_ = {};
    listen();
    Progress progress;
    cursor_->play(now(), tracks_, progress);
    tracks_.flush(view().rules);
    const Stopwatch watch;
    keyframes_.restart({now(), cursor_->save(), visits_.counts()});
    keyframeCost_ = watch.seconds();
    const Snapshot& state = *keyframes_.upTo(now()).state;
    keyframeBytes_ = state.bytesBeyond(&state);
    sinceKeyframe_ = 0;
}

void History::changeFrom(Tick tick) {
    ++revision_;
    loops_.forgetAfter(tick - 1);
    extendFrom(tick);
}

void History::extendFrom(Tick tick) {
    scout_.reset();
    if (tick > reached())
        return;
    keyframes_.forgetFrom(tick);
    restore(keyframes_.upTo(tick));
    tracks_.resume(view());
}

void History::restore(const Keyframe& keyframe) {
    cursor_->restore(*keyframe.state);
    visits_.restore(keyframe.counts);
    sinceKeyframe_ = 0;
}

void History::runCursor(Tick to, Progress& progress, FunctionRef<bool()> goOn) {
    const Tick from = now();
    to = std::min(to, cursor_->lastTick());
    std::optional<Listening> drawing;
    while (now() < to && !progress.cancelled() && goOn()) {
        if (now() == reached() && !drawing)
            drawing.emplace(cursor_->listeners(), tracks_);
        const Tick nextKeyframe = keyframes_.after(now());
        Tick ticks = std::min({stride_, to - now(), nextKeyframe - now()});
        if (!drawing)
            ticks = std::min(ticks, reached() - now());
        if (options_.keyframeEvery > 0)
            ticks = std::min(ticks, options_.keyframeEvery - now() % options_.keyframeEvery);

        const Stopwatch watch;
        cursor_->runTo(now() + ticks);
        const double cost = watch.seconds();
        stride_ = cost > spacing() / 8 ? std::max(1, stride_ / 2) : std::min(longestStride(view()), stride_ * 2);
        sinceKeyframe_ = now() == nextKeyframe ? 0 : sinceKeyframe_ + cost;
        if (drawing)
            keyframes_.extend(now(), cost);
        if (now() != nextKeyframe && isKeyframeDue())
            addKeyframe();
        progress.report(static_cast<double>(now() - from) / (to - from));
    }
    tracks_.flush(view().rules);
}

double History::spacing() const {
    return std::max(
        {leastSpacing, secondsPerByte * static_cast<double>(keyframeBytes_), leastWorkPerKeyframe * keyframeCost_});
}

bool History::isKeyframeDue() const {
    if (options_.keyframeEvery > 0)
        return now() % options_.keyframeEvery == 0;
    // In the past only a gap that thinning left is filled, so that stepping back through it is quick.
    return sinceKeyframe_ >= spacing() &&
           (now() == reached() || keyframes_.costAround(now()) > sinceKeyframe_ + spacing());
}

void History::addKeyframe() {
    const Stopwatch watch;
    keyframes_.add({now(), cursor_->save(), visits_.counts()}, sinceKeyframe_);
    // One slow copy says more about the machine than about the state.
    const double cost = watch.seconds();
    keyframeBytes_ = keyframes_.size() > 1 ? keyframes_.bytesOfLast() : keyframeBytes_;
    keyframeCost_ = cost < keyframeCost_ ? (cost + keyframeCost_) / 2 : std::min(cost, keyframeCost_ * 1.25);
    sinceKeyframe_ = 0;
    setBudget(options_.budget);
}

void History::setBudget(std::size_t budget) {
    options_.budget = budget;
    tracks_.flush(view().rules);
    tracks_.fit(budget / 4, reached());
    // The rest is for the next keyframe, the scout, and what the tracks grow by meanwhile.
    const std::size_t taken = tracks_.bytes() + visits_.bytes() + 2 * keyframes_.bytesOfLast() + budget / 8;
    keyframes_.thin(budget - std::min(budget, taken), now());
}

Run& History::scoutAt(Tick tick) {
    if (!scout_)
        scout_ = cursor_->copy();
    const Keyframe& keyframe = keyframes_.upTo(tick);
    const bool fromCursor = now() <= tick && now() > keyframe.tick;
    if (scout_->now() > tick || scout_->now() < (fromCursor ? now() : keyframe.tick))
        scout_->restore(fromCursor ? *cursor_->save() : *keyframe.state);
    scout_->runTo(tick);
    return *scout_;
}

void History::seek(Tick to, Progress& progress) {
    if (const Keyframe& keyframe = keyframes_.upTo(to); to < now() || keyframe.tick > now())
        restore(keyframe);
    runCursor(to, progress, [] { return true; });
}

void History::seek(Tick to) {
    Progress progress;
    seek(to, progress);
}

void History::advance(Tick to, Listener& listener, Progress& progress) {
    const Listening listening(cursor_->listeners(), listener);
    runCursor(to, progress, [&] { return !listener.stops(); });
}

void History::lookAhead(Tick to) {
    if (to <= reached())
        return;
    const Tick cursor = now();
    const Stopwatch watch;
    Progress progress;
    seek(reached());
    runCursor(to, progress, [&] { return watch.seconds() < 2 * cheapSeconds; });
    seek(cursor);
}

void History::forgetAfter(Tick tick) {
    const Tick cursor = now();
    tick = std::max(tick, cursor);
    if (tick >= reached())
        return;
    extendFrom(tick + 1);
    seek(tick);
    seek(cursor);
}

void History::replay(Tick from, Tick to, Listener& listener) {
    to = std::min(to, reached());
    if (from > to)
        return;
    if (from <= first()) {
        const std::unique_ptr<Run> fresh = cursor_->factory({})();
        fresh->listeners().add(listener);
        fresh->runTo(first());
    }
    Run& scout = scoutAt(std::max(from - 1, first()));
    const Listening listening(scout.listeners(), listener);
    scout.runTo(to);
}

void History::watch(Tick after, Tick to, Listener& listener, Progress& progress) {
    if (after < to || after != now())
        return scoutAt(std::clamp(after, first(), reached())).play(std::min(to, reached()), listener, progress);
    introduce(view(), listener);
    listener.endTick(view());
}

void History::lookBack(Tick from, Tick to, double seconds, FunctionRef<bool(Tick, Tick)> visit) {
    from = std::max(first(), from);
    to = std::min(to, reached());
    for (const Tick latest = to; to >= from;) {
        const Tick keyframe = keyframes_.upTo(to - 1).tick;
        const Tick begin = keyframe == first() ? from : std::max(from, keyframe + 1);
        seconds -= costOf(begin, to);
        if ((seconds < 0 && to != latest) || !visit(begin, to))
            return;
        to = begin - 1;
    }
}

bool History::isCheap(Tick from, Tick to) const {
    // Getting to `from` is no dearer than the seek that put the cursor there.
    return costOf(from, to) - costOf(from, from) <= cheapSeconds;
}

void History::sample(Tick from, Tick to, Tick every, FunctionRef<void(const RunView&, Tick)> visit) {
    const Tick end = std::min(to, reached()) + 1;
    const bool replays = isCheap(from, to);
    for (Tick tick = std::max(first(), from); tick < end;) {
        const Stopwatch watch;
        const RunView& sampled = scoutAt(replays ? tick : keyframes_.upTo(tick).tick).view();
        // Keyframes that are slow to restore are passed over, so that all of them together stay quick.
        const auto skipped = static_cast<Tick>(std::min(1.0, watch.seconds() / (4 * cheapSeconds)) * (end - from));
        const Tick ticks = std::min(end - tick, replays ? std::max(1, every) : keyframes_.after(tick + skipped) - tick);
        visit(sampled, ticks);
        tick += ticks;
    }
}

} // namespace reeve
