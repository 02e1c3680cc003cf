#include "core/behavior/mind.h"

#include "core/base/hash.h"

namespace reeve {
namespace {

void hashSlot(Hasher& hasher, const Slot& slot) {
    hasher.add(slot.ref, slot.number, slot.foundAt.value_or(Pos(-1, -1)), slot.wanted.source, slot.wanted.listed,
               slot.offered, slot.claimed);
    if (slot.wanted.recipe > 0 || slot.wasWeighed)
        hasher.add(slot.wanted.recipe, slot.wasWeighed);
}

void hashFailures(Hasher& hasher, const CompactVector<Failure>& failures) {
    hasher.add(failures.size());
    for (const Failure& failure : failures) {
        hasher.add(failure.reason, failure.tick, failure.node, failure.subject, failure.search.has_value());
        // The rest of the search follows from the node, which is hashed already.
        if (failure.search)
            hasher.add(failure.search->only, failure.search->centre, failure.search->job, failure.search->passage);
        if (failure.search && failure.search->variables)
            for (const Slot& slot : *failure.search->variables)
                hashSlot(hasher, slot);
    }
}

} // namespace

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
    if (walk.wait)
        hasher.add(walk.wait->at, walk.wait->since, walk.wait->inRing);
    for (const std::uint8_t level : priorities)
        hasher.add(level);
    for (const Entry& entry : queue) {
        const Rank asked = entry.asked.value_or(Rank{Priority::Lowest, {}});
        hasher.add(entry.state, entry.rank.priority, entry.rank.category, entry.target, entry.serial, asked.priority,
                   asked.category, entry.need, entry.trigger, entry.isJob, entry.onlySearched, entry.tries,
                   entry.retryAt, entry.failingSince);
        if (entry.work)
            hasher.add(entry.level, entry.lastRan, risenTo, risenUntil);
        hashFailures(hasher, entry.failures);
    }
    hashFailures(hasher, failures);
}

} // namespace reeve
