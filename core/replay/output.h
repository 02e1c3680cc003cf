#pragma once

#include "core/replay/activity.h"

namespace reeve {

/// The units of `event.good` that a `Stock` or `Ledger` event adds to a run's output: what an agent takes from a
/// resource, and what a recipe makes.
inline int outputOf(const Event& event, const Stage& stage) {
    const ObjectId object = event.subject.object();
    if (!object || (stage.actor.by != Stamp::By::Agent && stage.actor.by != Stamp::By::Recipe))
        return 0;
    const TypeDef& type = stage.typeOf(object);
    if (event.kind == EventKind::Stock)
        return event.agent && isResource(type) ? std::max(0, -event.amount) : 0;
    return type.recipe && !isResource(type) ? std::max(0, event.amount) : 0;
}

} // namespace reeve
