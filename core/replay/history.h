#pragma once

#include "core/base/function_ref.h"
#include "core/base/progress.h"
#include "core/sim/simulation.h"

namespace reeve {

class Chronicle;

struct HistoryOptions {
    /// For all that is kept of the past. The first keyframe is kept even if it alone is larger.
    std::size_t budget = std::size_t{512} << 20;
    /// Ticks between keyframes before thinning. 0 spaces them by what running costs, which is quicker but differs
    /// from one launch to the next.
    Tick keyframeEvery = 0;
};

/// What an agent has done at a node, up to the cursor.
struct NodeTally {
    NodeId node;
    int visits = 0;
    /// Whether its last visit failed, and why. `ended` is false while that visit lasts, or if it was cut short.
    bool ended = false;
    bool failed = false;
    ReasonId reason;
};

/// A run that can be moved through in both directions. One thread at a time may use it.
class History {
public:
    explicit History(std::shared_ptr<const Scenario> scenario, HistoryOptions options = {});
    /// The same run with the same past, which then goes its own way.
    History(const History& other, std::size_t budget);
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    /// At the cursor. It is the same object for as long as the history lives; copy it to try something.
    const Simulation& simulation() const;
    Tick now() const { return simulation().now(); }
    /// The latest tick computed with the present orders.
    Tick reached() const;
    /// Rises whenever the past or the future changes.
    int revision() const;

    /// If cancelled, it stays at some tick on the way.
    void seek(Tick to, Progress& progress);
    void seek(Tick to);

    /// Computes the run up to `to`, or as far as a moment's work gets, and leaves the cursor where it is.
    void lookAhead(Tick to);
    /// Makes `reached` no later than this tick, nor earlier than the cursor.
    void forgetAfter(Tick tick);

    /// Gives orders stamped now. All apply, or none and nothing changes. Those given for later ticks stay.
    Applied give(const std::vector<Order>& orders);
    const std::vector<Order>& givenOrders() const { return simulation().givenOrders(); }
    /// Replaces all that were given, and computes the run anew up to the cursor.
    void setGivenOrders(std::vector<Order> orders, Progress& progress);

    /// Called after each tick. False stops there.
    using AfterTick = FunctionRef<bool(const SimView&)>;
    /// Moves the cursor forwards a tick at a time, with a listener.
    void advance(Tick to, Listener& listener, AfterTick afterTick, Progress& progress);

    // Looking into the past. None of these moves the cursor, and none looks beyond `reached`.

    /// Sends the listener the events of the ticks `from` to `to`, both included.
    void replay(Tick from, Tick to, Listener& listener);
    /// The same for the ticks after `after`. `begin` sees the run at `after`.
    void replay(Tick after, Tick to, Listener& listener, FunctionRef<void(const SimView&)> begin, AfterTick afterTick,
                Progress& progress);
    /// Cuts the ticks `from` to `to` into stretches that are cheap to replay, and visits the latest first. Stops when
    /// `visit` returns false, or once the stretches so far would take `seconds` to replay.
    void lookBack(Tick from, Tick to, double seconds, FunctionRef<bool(Tick from, Tick to)> visit);
    /// About how many seconds replaying these ticks takes.
    double costOf(Tick from, Tick to) const;
    /// Whether that is short enough to do for a panel.
    bool isCheap(Tick from, Tick to) const;
    /// Visits the run every `every` ticks if that is cheap, and otherwise at each keyframe. `ticks` is how long the
    /// sample stands for.
    void sample(Tick from, Tick to, Tick every, FunctionRef<void(const State&, Tick ticks)> visit);

    /// Only the nodes that it has entered.
    std::vector<NodeTally> visits(AgentId agent) const;
    enum class Heat { Walking, Idle };
    /// Calls `add` with each tile on which an agent was seen so, up to the cursor, and for how many ticks. A tile may
    /// come many times.
    void heat(Heat kind, FunctionRef<void(Pos, Tick)> add);
    const Chronicle& chronicle() const;

    std::size_t bytes() const;
    std::size_t budget() const;
    void setBudget(std::size_t budget);
    std::size_t keyframeCount() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace reeve
