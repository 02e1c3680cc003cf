#include "core/sim/state.h"

#include "core/base/hash.h"
#include "core/planning/brain.h"

namespace reeve {
namespace {

/// What the allocator adds to a block.
constexpr std::size_t blockOverhead = 16;

template <class Vector>
std::size_t heapOf(const Vector& items) {
    return items.capacity() == 0 ? 0 : items.capacity() * sizeof(items[0]) + blockOverhead;
}

template <class T, std::size_t Inline>
std::size_t heapOf(const SmallVector<T, Inline>& items) {
    return items.capacity() <= Inline ? 0 : items.capacity() * sizeof(T) + blockOverhead;
}

} // namespace

std::uint64_t State::hash() const {
    Hasher hasher;
    world.hash(hasher);
    for (const Mind& mind : minds)
        mind.hash(hasher);
    if (brain)
        brain->hash(hasher);
    return hasher.finish();
}

std::size_t State::bytesBeyond(const State& other) const {
    std::size_t bytes = sizeof(State) + heapOf(minds) + heapOf(world.bodies) + heapOf(world.ledger) +
                        world.tiles.bytesBeyond(other.world.tiles) + world.objects.bytesBeyond(other.world.objects) +
                        world.names.bytesBeyond(other.world.names) + world.routes.bytesBeyond(other.world.routes) +
                        world.journal.bytesBeyond(other.world.journal);
    world.objects.forEachUnshared(other.world.objects,
                                  [&](std::size_t at) { bytes += heapOf(world.objects[at].claims); });
    for (const Body& body : world.bodies)
        bytes += heapOf(body.needs) + heapOf(body.retained) + heapOf(body.skills);
    for (const Mind& mind : minds) {
        bytes += heapOf(mind.stack) + heapOf(mind.variables) + heapOf(mind.walk.route) + heapOf(mind.queue) +
                 heapOf(mind.failures);
        for (const Entry& entry : mind.queue)
            bytes += heapOf(entry.failures);
    }
    return bytes + (brain ? brain->bytesBeyond(other.brain.get()) : 0);
}

} // namespace reeve
