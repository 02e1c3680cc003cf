#include "core/replay/history.h"

#include "core/replay/chronicle.h"
#include "core/replay/keyframes.h"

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
Tick longestStride(std::size_t agents) {
    return static_cast<Tick>(std::clamp<std::size_t>(2000 / (agents + 1), 1, 64));
}

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class Listening {
public:
    Listening(Simulation& simulation, Listener& listener) : simulation_(simulation), listener_(listener) {
        simulation.addListener(listener);
    }
    Listening(const Listening&) = delete;
    Listening& operator=(const Listening&) = delete;
    ~Listening() { simulation_.removeListener(listener_); }

private:
    Simulation& simulation_;
    Listener& listener_;
};

/// The earliest tick at which runs with these two lists of orders can differ.
Tick firstDifference(const std::vector<Order>& a, const std::vector<Order>& b) {
    const auto [restOfA, restOfB] = std::ranges::mismatch(
        a, b, [](const Order& x, const Order& y) { return x.tick == y.tick && x.written == y.written; });
    Tick first = never;
    const auto note = [&](const Order& order) { first = std::min(first, order.tick); };
    std::for_each(restOfA, a.end(), note);
    std::for_each(restOfB, b.end(), note);
    return first;
}

} // namespace

struct History::Parts {
    Parts(std::shared_ptr<const Scenario> scenario, HistoryOptions options)
        : options(options), cursor(std::move(scenario)), origin(cursor.state()), tally(cursor.scenario().rules) {
        cursor.addListener(tally);
        restart({});
    }

    Parts(const Parts& other)
        : options(other.options), cursor(other.cursor), origin(other.origin), tally(other.tally),
          chronicle(other.chronicle), keyframes(other.keyframes), keyframeBytes(other.keyframeBytes),
          keyframeCost(other.keyframeCost) {
        cursor.addListener(tally);
    }

    Tick now() const { return cursor.now(); }

    void restart(const std::vector<Order>& orders) {
        cursor.setGivenOrders({});
        cursor.restore(origin);
        tally.restore({});
        // An order that is rejected stays in the list, as it would in a file.
        for (const Order& order : orders)
            std::ignore = cursor.give(order);
        chronicle.resume(cursor.sim());
        const Stopwatch watch;
        keyframes.restart({cursor.state(), tally.counts()});
        keyframeCost = watch.seconds();
        keyframeBytes = cursor.state().bytesBeyond(cursor.state());
        sinceKeyframe = 0;
    }

    void restore(const Keyframe& keyframe) {
        cursor.restore(keyframe.state);
        tally.restore(keyframe.counts);
        sinceKeyframe = 0;
    }

    /// Leaves the cursor at the last keyframe before the tick.
    void forgetFrom(Tick tick) {
        keyframes.forgetFrom(tick);
        restore(keyframes.upTo(tick));
        chronicle.resume(cursor.sim());
    }

    /// `move(tick)` runs the cursor to that tick or less far, and returns whether to go on.
    void run(Tick to, Progress& progress, FunctionRef<bool(Tick)> move) {
        const Tick from = now();
        to = std::min(to, limits::ticks);
        std::optional<Listening> recording;
        for (bool going = true; going && now() < to && !progress.cancelled();) {
            if (now() == keyframes.reached() && !recording)
                recording.emplace(cursor, chronicle);
            const Tick nextKeyframe = keyframes.after(now());
            Tick ticks = std::min({stride, to - now(), nextKeyframe - now()});
            if (!recording)
                ticks = std::min(ticks, keyframes.reached() - now());
            if (options.keyframeEvery > 0)
                ticks = std::min(ticks, options.keyframeEvery - now() % options.keyframeEvery);

            const Stopwatch watch;
            going = move(now() + ticks);
            const double cost = watch.seconds();
            stride = cost > spacing() / 8 ? std::max(1, stride / 2)
                                          : std::min(longestStride(cursor.sim().agentCount()), stride * 2);
            sinceKeyframe = now() == nextKeyframe ? 0 : sinceKeyframe + cost;
            if (recording)
                keyframes.extend(now(), cost);
            if (now() != nextKeyframe && isKeyframeDue())
                addKeyframe();
            progress.report(static_cast<double>(now() - from) / (to - from));
        }
        chronicle.catchUp();
    }

    double spacing() const {
        return std::max(
            {leastSpacing, secondsPerByte * static_cast<double>(keyframeBytes), leastWorkPerKeyframe * keyframeCost});
    }

    bool isKeyframeDue() const {
        if (options.keyframeEvery > 0)
            return now() % options.keyframeEvery == 0;
        // In the past only a gap that thinning left is filled, so that stepping back through it is quick.
        return sinceKeyframe >= spacing() &&
               (now() == keyframes.reached() || keyframes.costAround(now()) > sinceKeyframe + spacing());
    }

    void addKeyframe() {
        const Stopwatch watch;
        keyframes.add({cursor.state(), tally.counts()}, sinceKeyframe);
        // One slow copy says more about the machine than about the state.
        const double cost = watch.seconds();
        keyframeBytes = keyframes.size() > 1 ? keyframes.bytesOfLast() : keyframeBytes;
        keyframeCost = cost < keyframeCost ? (cost + keyframeCost) / 2 : std::min(cost, keyframeCost * 1.25);
        sinceKeyframe = 0;
        fit();
    }

    void fit() {
        chronicle.fit(options.budget / 4, keyframes.reached());
        // The rest is for the next keyframe, the scout, and what the chronicle grows by meanwhile.
        const std::size_t taken = chronicle.bytes() + tally.bytes() + 2 * keyframes.bytesOfLast() + options.budget / 8;
        keyframes.thin(options.budget - std::min(options.budget, taken), now());
    }

    /// The second simulation, which looks into the past, at that tick.
    Simulation& scoutAt(Tick tick) {
        if (!scout) {
            scout.emplace(cursor);
            scoutRevision = revision;
        }
        const Keyframe& keyframe = keyframes.upTo(tick);
        const State& nearest = now() <= tick && now() > keyframe.tick() ? cursor.state() : keyframe.state;
        if (scoutRevision != revision || scout->now() > tick || scout->now() < nearest.world.now) {
            if (scoutRevision != revision)
                scout->setGivenOrders(cursor.givenOrders());
            scout->restore(nearest);
            scoutRevision = revision;
        }
        scout->runTo(tick);
        return *scout;
    }

    HistoryOptions options;
    Simulation cursor;
    /// Tick 0 before any given order.
    State origin;
    Tally tally;
    Chronicle chronicle;
    Keyframes keyframes;
    std::optional<Simulation> scout;
    int revision = 0;
    int scoutRevision = 0;
    std::size_t keyframeBytes = 0;
    /// In seconds.
    double keyframeCost = 0;
    double sinceKeyframe = 0;
    Tick stride = 1;
};

History::History(std::shared_ptr<const Scenario> scenario, HistoryOptions options)
    : parts_(std::make_unique<Parts>(std::move(scenario), options)) {}

History::History(const History& other, std::size_t budget) : parts_(std::make_unique<Parts>(*other.parts_)) {
    setBudget(budget);
}

History::~History() = default;

const Simulation& History::simulation() const {
    return parts_->cursor;
}

Tick History::reached() const {
    return parts_->keyframes.reached();
}

int History::revision() const {
    return parts_->revision;
}

void History::seek(Tick to, Progress& progress) {
    Parts& parts = *parts_;
    to = std::max(0, to);
    if (const Keyframe& keyframe = parts.keyframes.upTo(to); to < now() || keyframe.tick() > now())
        parts.restore(keyframe);
    parts.run(to, progress, [&](Tick end) {
        parts.cursor.runTo(end);
        return true;
    });
}

void History::seek(Tick to) {
    Progress progress;
    seek(to, progress);
}

void History::lookAhead(Tick to) {
    if (to <= reached())
        return;
    const Tick cursor = now();
    const Stopwatch watch;
    Progress progress;
    seek(reached());
    parts_->run(to, progress, [&](Tick end) {
        parts_->cursor.runTo(end);
        return watch.seconds() < 2 * cheapSeconds;
    });
    seek(cursor);
}

void History::forgetAfter(Tick tick) {
    const Tick cursor = now();
    tick = std::max(tick, cursor);
    if (tick >= reached())
        return;
    parts_->forgetFrom(tick + 1);
    seek(tick);
    seek(cursor);
}

Applied History::give(const std::vector<Order>& orders) {
    // Trying them on the scout first spares the future if one is refused.
    Simulation& trial = parts_->scoutAt(now());
    parts_->scoutRevision = -1;
    std::vector<Order> all = givenOrders();
    for (const Order& order : orders) {
        if (Applied applied = trial.give(order); !applied)
            return applied;
        all.push_back(order);
    }
    Progress progress;
    setGivenOrders(std::move(all), progress);
    return {};
}

void History::setGivenOrders(std::vector<Order> orders, Progress& progress) {
    Parts& parts = *parts_;
    const Tick first = firstDifference(givenOrders(), orders);
    if (first == never)
        return;
    ++parts.revision;
    const Tick cursor = now();
    if (first <= 0) {
        parts.restart(orders);
    } else {
        parts.cursor.setGivenOrders(std::move(orders));
        if (first > reached())
            return;
        parts.forgetFrom(first);
    }
    seek(cursor, progress);
}

void History::advance(Tick to, Listener& listener, AfterTick afterTick, Progress& progress) {
    Simulation& cursor = parts_->cursor;
    const Listening listening(cursor, listener);
    parts_->run(to, progress, [&](Tick end) {
        while (cursor.now() < end) {
            cursor.step();
            if (!afterTick(cursor.sim()))
                return false;
        }
        return true;
    });
}

void History::replay(Tick from, Tick to, Listener& listener) {
    to = std::min(to, reached());
    if (from > to)
        return;
    if (from <= 0) {
        Simulation fresh(simulation().sharedScenario(), {&listener});
        for (const Order& order : givenOrders())
            std::ignore = fresh.give(order);
        from = 1;
    }
    Simulation& scout = parts_->scoutAt(from - 1);
    const Listening listening(scout, listener);
    scout.runTo(to);
}

void History::replay(Tick after, Tick to, Listener& listener, FunctionRef<void(const SimView&)> begin,
                     AfterTick afterTick, Progress& progress) {
    Simulation& scout = parts_->scoutAt(std::clamp(after, 0, reached()));
    begin(scout.sim());
    const Listening listening(scout, listener);
    for (to = std::min(to, reached()); scout.now() < to && !progress.cancelled();) {
        scout.step();
        if (!afterTick(scout.sim()))
            break;
    }
}

void History::lookBack(Tick from, Tick to, double seconds, FunctionRef<bool(Tick, Tick)> visit) {
    from = std::max(0, from);
    for (to = std::min(to, reached()); to >= from && seconds > 0;) {
        const Tick keyframe = parts_->keyframes.upTo(to - 1).tick();
        const Tick first = keyframe == 0 ? from : std::max(from, keyframe + 1);
        seconds -= costOf(first, to);
        if (!visit(first, to))
            return;
        to = first - 1;
    }
}

double History::costOf(Tick from, Tick to) const {
    return parts_->keyframes.cost(from - 1, to);
}

bool History::isCheap(Tick from, Tick to) const {
    // Getting to `from` is no dearer than the seek that put the cursor there.
    return costOf(from, to) - costOf(from, from) <= cheapSeconds;
}

void History::sample(Tick from, Tick to, Tick every, FunctionRef<void(const State&, Tick)> visit) {
    const Keyframes& keyframes = parts_->keyframes;
    const Tick end = std::min(to, reached()) + 1;
    const bool replays = isCheap(from, to);
    for (Tick tick = std::max(0, from); tick < end;) {
        const Tick ticks = std::min(end - tick, replays ? std::max(1, every) : keyframes.after(tick) - tick);
        visit(replays ? parts_->scoutAt(tick).state() : keyframes.upTo(tick).state, ticks);
        tick += ticks;
    }
}

std::vector<NodeTally> History::visits(AgentId agent) const {
    return parts_->tally.of(agent);
}

void History::heat(Heat kind, FunctionRef<void(Pos, Tick)> add) {
    // A step takes some five ticks, so that is as close as samples need be.
    constexpr std::int64_t mostSightings = 400'000;
    const auto agents = static_cast<std::int64_t>(simulation().sim().agentCount());
    const auto every = static_cast<Tick>(std::max<std::int64_t>(5, now() * agents / mostSightings));
    sample(0, now(), every, [&](const State& state, Tick ticks) {
        for (std::size_t agent = 0; agent < state.minds.size(); ++agent) {
            const Body& body = state.world.bodies[agent];
            if (body.alive() &&
                (kind == Heat::Walking ? body.next != body.at : state.minds[agent].status != Status::Busy))
                add(body.at, ticks);
        }
    });
}

const Chronicle& History::chronicle() const {
    return parts_->chronicle;
}

std::size_t History::bytes() const {
    return parts_->keyframes.bytes() + parts_->chronicle.bytes() + parts_->tally.bytes();
}

std::size_t History::budget() const {
    return parts_->options.budget;
}

void History::setBudget(std::size_t budget) {
    parts_->options.budget = budget;
    parts_->fit();
}

std::size_t History::keyframeCount() const {
    return parts_->keyframes.size();
}

} // namespace reeve
