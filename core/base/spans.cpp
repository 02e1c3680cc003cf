#include "core/base/spans.h"

#include <algorithm>

namespace reeve {

void Spans::add(Tick from, Tick to) {
    if (from >= to)
        return;
    const auto first = std::ranges::lower_bound(spans_, from, {}, &Span::to);
    auto last = first;
    for (; last != spans_.end() && last->from <= to; ++last) {
        from = std::min(from, last->from);
        to = std::max(to, last->to);
    }
    spans_.insert(spans_.erase(first, last), {from, to});
}

void Spans::add(const Spans& others) {
    for (const Span& span : others)
        add(span.from, span.to);
}

Spans Spans::without(const Spans& others) const {
    Spans rest;
    for (auto [from, to] : spans_) {
        for (auto gap = std::ranges::upper_bound(others.spans_, from, {}, &Span::to);
             gap != others.end() && gap->from < to; ++gap) {
            rest.add(from, gap->from);
            from = gap->to;
        }
        rest.add(from, to);
    }
    return rest;
}

std::int64_t Spans::ticks() const {
    std::int64_t sum = 0;
    for (const Span& span : spans_)
        sum += span.to - span.from;
    return sum;
}

void SpanTimer::set(Tick now, bool runs) {
    if (runs == (since_ != never))
        return;
    ticks_ = ticks(now);
    ended_.add(since_, now);
    since_ = runs ? now : never;
}

Spans SpanTimer::spans(Tick now) const {
    Spans all = ended_;
    all.add(since_, now);
    return all;
}

} // namespace reeve
