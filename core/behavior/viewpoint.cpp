#include "core/behavior/viewpoint.h"

#include "core/base/hash.h"
#include "core/scenario/fields.h"

namespace reeve {

Slot Viewpoint::slot(SlotId id) const {
    if (id == slot::self)
        return {.ref = agent_};
    const Mind& own = mind();
    if (!id || !own.isRunning())
        return {};
    return id == slot::job ? Slot{.ref = own.runningEntry()->target}
                           : own.variables[own.stack.back().firstSlot + id.index];
}

Ref Viewpoint::resolve(const Subject& subject) const {
    return subject.slot ? slot(subject.slot).ref : stage_.find(subject.id);
}

ObjectId Viewpoint::job() const {
    const Entry* running = agent_ ? mind().runningEntry() : nullptr;
    return running ? running->target.object() : ObjectId();
}

Passage Viewpoint::passage() const {
    return type().fearless || (mind().isRunning() && mind().stack.back().crossesDanger) ? Passage::Any : Passage::Safe;
}

bool Viewpoint::lost(const Slot& slot) const {
    if (const ObjectId id = slot.ref.object()) {
        const Object& object = world()[id];
        return object.removed || (slot.foundAt && *slot.foundAt != object.area.min);
    }
    return !world().exists(slot.ref);
}

Search Viewpoint::stockSearch(const Slot& slot) const {
    return {.only = slot.ref, .holding = slot.wanted, .offered = slot.offered, .walks = false, .job = job()};
}

std::uint32_t Viewpoint::roll(std::uint32_t purpose, std::uint32_t count) const {
    return static_cast<std::uint32_t>(chance(stage_.scenario.seed, agent_.index, now(), purpose) % count);
}

} // namespace reeve
