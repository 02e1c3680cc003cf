#include "core/behavior/mind.h"

#include "core/base/hash.h"

namespace reeve {
namespace {

void hashSlot(Hasher& hasher, const Slot& slot) {
    hasher.add(slot.ref, slot.number, slot.foundAt.value_or(Pos(-1, -1)), slot.wanted.source, slot.wanted.listed,
               slot.offered, slot.claimed);
}

void hashFailures(Hasher& hasher, const CompactVector<Failure>& failures) {
    hasher.add(failures.size());
    for (const Failure& failure : failures) {
        hasher.add(failure.reason, failure.tick, failure.node, failure.subject, failure.search.has_value());
        // The node fixes the rest of the question.
        if (failure.search)
            hasher.add(failure.search->only, failure.search->centre, failure.search->job, failure.search->passage);
    }
}

} // namespace

std::string_view nameOf(Status status) {
    constexpr std::array<std::string_view, 4> names{"busy", "idle", "stuck", "dead"};
    return names[static_cast<std::size_t>(status)];
}

std::string_view nameOf(Ending ending) {
    constexpr std::array<std::string_view, 4> names{"success", "fail", "yield", "interrupt"};
    return names[static_cast<std::size_t>(ending)];
}

void Mind::hash(Hasher& hasher) const {
    hasher.add(status, reason, heldResult.has_value(), heldResult.value_or(false), acted, askedGuard, failuresStale,
               endangered, since, running, enteredAt, actionAt, progressAt, schedule, allowed, lowNeeds, activities,
               scaredUntil, nextSerial, jobEnding, lastJob, stack.size(), queue.size());
    for (const std::int32_t number : record)
        hasher.add(number);
    for (const StackFrame& frame : stack)
        hasher.add(frame.node, frame.yielding);
    for (const Slot& slot : variables)
        hashSlot(hasher, slot);
    hashSlot(hasher, walk.goal);
    hasher.add(walk.range, walk.planned, walk.goalAt, walk.next, walk.route.size());
    for (const Pos turn : walk.route)
        hasher.add(turn);
    for (const Entry& entry : queue) {
        const Rank asked = entry.asked.value_or(Rank{Priority::Lowest, {}});
        hasher.add(entry.state, entry.rank.priority, entry.rank.category, entry.target, entry.serial, asked.priority,
                   asked.category, entry.need, entry.trigger, entry.isJob, entry.onlySearched, entry.tries,
                   entry.retryAt, entry.failingSince);
        hashFailures(hasher, entry.failures);
    }
    hashFailures(hasher, failures);
}

std::string pathOf(const Mind& mind, const Rules& rules, std::size_t depth) {
    if (!mind.isRunning())
        return {};
    std::string path = rules.states[rules[mind.stack.front().node].owner].name;
    for (std::size_t i = 0; i < std::min(depth, mind.stack.size()); ++i)
        path += '/' + rules[mind.stack[i].node].name;
    return path;
}

} // namespace reeve
