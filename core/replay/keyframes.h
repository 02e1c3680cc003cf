#pragma once

#include "core/replay/node_visits.h"
#include "core/run/run.h"

namespace reeve {

struct Keyframe {
    Tick tick = 0;
    std::shared_ptr<const Snapshot> state;
    NodeVisits::Counts counts;
};

/// The saved states of a run, and what it costs to get from each to the next. There is always one at the first tick.
/// Copies share the states.
class Keyframes {
public:
    void restart(Keyframe first);
    /// `cost` is the seconds of running from the keyframe before it.
    void add(Keyframe keyframe, double cost);
    /// Running beyond all that was computed so far has taken this long, and got to `reached`.
    void extend(Tick reached, double cost);
    /// Keeps the run only up to the last keyframe before `tick`, which must be after the first.
    void forgetFrom(Tick tick);
    /// Drops those whose loss makes the cheapest gaps, but spares those near the cursor for as long as it can.
    void thin(std::size_t limit, Tick cursor);

    /// The last at or before the tick.
    const Keyframe& upTo(Tick tick) const { return *stretches_[indexOf(tick)].keyframe; }
    /// The tick of the first after it, or `never`.
    Tick after(Tick tick) const;
    /// Of the whole stretch that holds the tick.
    double costAround(Tick tick) const { return stretches_[indexOf(tick)].cost; }
    /// Of running from the last keyframe at or before `from`, to `to`.
    double cost(Tick from, Tick to) const;

    Tick first() const { return stretches_.front().from; }
    Tick reached() const { return reached_; }
    std::size_t size() const { return stretches_.size(); }
    std::size_t bytes() const { return bytes_; }
    /// What one more would about take.
    std::size_t bytesOfLast() const { return stretches_.back().bytes; }

private:
    /// From a keyframe to the next, or to `reached_`.
    struct Stretch {
        Tick from = 0;
        double cost = 0;
        /// Beyond what it shares with the one before.
        std::size_t bytes = 0;
        std::shared_ptr<const Keyframe> keyframe;
    };

    std::size_t indexOf(Tick tick) const;
    void weigh(std::size_t index);

    std::vector<Stretch> stretches_;
    Tick reached_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace reeve
