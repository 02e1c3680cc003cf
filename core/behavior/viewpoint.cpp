#include "core/behavior/viewpoint.h"

#include "core/base/hash.h"
#include "core/scenario/fields.h"

namespace reeve {

Ref Viewpoint::resolve(const Subject& subject) const {
    return subject.slot ? slot(subject.slot).ref : sim_.find(subject.id);
}

std::uint32_t Viewpoint::roll(std::uint32_t purpose, std::uint32_t count) const {
    return static_cast<std::uint32_t>(chance(sim_.scenario.seed, agent_.index, now(), purpose) % count);
}

} // namespace reeve
