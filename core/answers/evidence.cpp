#include "core/answers/evidence.h"

#include "core/behavior/sim_view.h"

namespace reeve {

Thing thing(const RunView& view, Ref ref) {
    const SimView* sim = view.sim();
    if (sim && ref.object() && sim->object(ref.object()).name == noIndex)
        return {view.nameOf(ref), sim->object(ref.object()).area.min, sim->typeOf(ref.object()).name};
    return {view.nameOf(ref)};
}

} // namespace reeve
