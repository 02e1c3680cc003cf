#include "core/run/alarms.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace reeve {

void Alarms::enter(std::size_t agent) {
    const Tick tick = std::max(at_[agent], first_);
    if (tick >= end_)
        return;
    wheel_[tick % slotCount][agent / 64] |= std::uint64_t{1} << agent % 64;
    usedSlots_ |= std::uint64_t{1} << tick % slotCount;
}

void Alarms::set(AgentId agent, Tick tick) {
    if (agent.index >= at_.size()) {
        at_.resize((agent.index / 64 + 1) * 64, never);
        for (std::vector<std::uint64_t>& slot : wheel_)
            slot.resize(at_.size() / 64);
    }
    if (tick >= at_[agent.index])
        return;
    if (visiting_ && agent > visiting_ && tick <= ringingAt_ && at_[agent.index] > ringingAt_)
        late_.insert(agent);
    at_[agent.index] = tick;
    enter(agent.index);
}

Tick Alarms::soonest() const {
    return std::min(end_, first_ + std::countr_zero(std::rotr(usedSlots_, first_ % slotCount)));
}

/// Leaves `now` as the wheel's first tick, with whoever is overdue in its slot.
void Alarms::turnTo(Tick now) {
    const bool skipsNone = now >= first_ && now <= soonest();
    first_ = now;
    if (skipsNone && now + slotCount / 4 < end_)
        return;
    const Tick entered = skipsNone ? end_ : 0;
    end_ = now + slotCount;
    for (std::size_t agent = 0; agent < at_.size(); ++agent)
        if (at_[agent] < end_ && (at_[agent] >= entered || entered <= now))
            enter(agent);
}

void Alarms::ring(Tick now, FunctionRef<Tick(AgentId, std::span<const AgentId>)> visit) {
    turnTo(now);
    due_.clear();
    if (const std::uint64_t bit = std::uint64_t{1} << now % slotCount; (usedSlots_ & bit) != 0) {
        usedSlots_ &= ~bit;
        std::vector<std::uint64_t>& slot = wheel_[now % slotCount];
        for (std::size_t word = 0; word < slot.size(); ++word)
            for (std::uint64_t bits = std::exchange(slot[word], 0); bits != 0; bits &= bits - 1)
                if (const std::size_t agent = word * 64 + std::countr_zero(bits); at_[agent] <= now)
                    due_.emplace_back(agent);
    }

    ringingAt_ = now;
    first_ = now + 1;
    for (std::size_t next = 0; next < due_.size() || !late_.empty();) {
        const bool isLate = !late_.empty() && (next == due_.size() || *late_.begin() < due_[next]);
        visiting_ = isLate ? late_.extract(late_.begin()).value() : due_[next++];
        const Tick alarm = visit(visiting_, std::span(due_).subspan(next));
        at_[visiting_.index] = alarm;
        enter(visiting_.index);
    }
    visiting_ = {};
}

} // namespace reeve
