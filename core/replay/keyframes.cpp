#include "core/replay/keyframes.h"

namespace reeve {

void Keyframes::restart(Keyframe first) {
    *this = {};
    reached_ = first.tick;
    stretches_.push_back({reached_, 0, 0, std::make_shared<const Keyframe>(std::move(first))});
    weigh(0);
}

void Keyframes::add(Keyframe keyframe, double cost) {
    const Tick tick = keyframe.tick;
    const std::size_t before = indexOf(tick);
    const double rest = tick == reached_ ? 0 : std::max(0.0, stretches_[before].cost - cost);
    stretches_[before].cost -= rest;
    stretches_.insert(stretches_.begin() + static_cast<std::ptrdiff_t>(before) + 1,
                      {tick, rest, 0, std::make_shared<const Keyframe>(std::move(keyframe))});
    weigh(before + 1);
    weigh(before + 2);
}

void Keyframes::extend(Tick reached, double cost) {
    reached_ = reached;
    stretches_.back().cost += cost;
}

void Keyframes::forgetFrom(Tick tick) {
    for (; stretches_.back().from >= tick; stretches_.pop_back())
        bytes_ -= stretches_.back().bytes;
    stretches_.back().cost = 0;
    reached_ = stretches_.back().from;
}

void Keyframes::thin(std::size_t limit, Tick cursor) {
    constexpr std::size_t spared = 4;
    while (bytes_ > limit && stretches_.size() > 1) {
        const std::size_t atCursor = indexOf(cursor);
        const auto worth = [&](std::size_t at) {
            const std::size_t nearness = at <= atCursor && atCursor - at < spared ? spared - (atCursor - at) : 0;
            return std::pair(nearness, stretches_[at - 1].cost + stretches_[at].cost);
        };
        std::size_t least = 1;
        for (std::size_t at = 2; at < stretches_.size(); ++at)
            if (worth(at) < worth(least))
                least = at;
        stretches_[least - 1].cost += stretches_[least].cost;
        bytes_ -= stretches_[least].bytes;
        stretches_.erase(stretches_.begin() + static_cast<std::ptrdiff_t>(least));
        weigh(least);
    }
}

Tick Keyframes::after(Tick tick) const {
    const std::size_t next = indexOf(tick) + 1;
    return next < stretches_.size() ? stretches_[next].from : never;
}

double Keyframes::cost(Tick from, Tick to) const {
    double sum = 0;
    for (std::size_t at = indexOf(from); at < stretches_.size() && stretches_[at].from < to; ++at) {
        const Stretch& stretch = stretches_[at];
        const Tick end = at + 1 < stretches_.size() ? stretches_[at + 1].from : reached_;
        if (end > stretch.from)
            sum += stretch.cost * (std::min(to, end) - stretch.from) / (end - stretch.from);
    }
    return sum;
}

std::size_t Keyframes::indexOf(Tick tick) const {
    const auto next = std::ranges::upper_bound(stretches_, std::max(first(), tick), {}, &Stretch::from);
    return static_cast<std::size_t>(next - stretches_.begin()) - 1;
}

void Keyframes::weigh(std::size_t index) {
    if (index >= stretches_.size())
        return;
    Stretch& stretch = stretches_[index];

    bytes_ -= stretch.bytes;
    stretch.bytes =
        sizeof(Keyframe) + 2 * sizeof(Stretch) + stretch.keyframe->counts.capacity() * sizeof(NodeVisits::Cell) +
        stretch.keyframe->state->bytesBeyond(index == 0 ? nullptr : stretches_[index - 1].keyframe->state.get());
    bytes_ += stretch.bytes;
}

} // namespace reeve
