#pragma once

#include "core/base/time.h"

#include <vector>

namespace reeve {

/// A set of ticks, kept as stretches that do not touch, in order of time.
class Spans {
public:
    /// `to` is the first tick after it.
    struct Span {
        Tick from = 0;
        Tick to = 0;

        bool operator==(const Span&) const = default;
    };

    Spans() = default;
    Spans(Tick from, Tick to) { add(from, to); }

    /// Cheapest in order of time.
    void add(Tick from, Tick to);
    void add(const Spans& others);
    Spans without(const Spans& others) const;
    Spans before(Tick end) const { return without({end, never}); }

    std::int64_t ticks() const;
    auto begin() const { return spans_.begin(); }
    auto end() const { return spans_.end(); }
    bool operator==(const Spans&) const = default;

private:
    std::vector<Span> spans_;
};

/// Gathers the ticks in which something is so.
class SpanTimer {
public:
    void set(Tick now, bool runs);
    Tick ticks(Tick now) const { return ticks_ + (since_ == never ? 0 : now - since_); }
    Spans spans(Tick now) const;

private:
    Spans ended_;
    Tick ticks_ = 0;
    Tick since_ = never;
};

} // namespace reeve
