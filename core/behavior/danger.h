#pragma once

#include "core/behavior/sim_editor.h"

namespace reeve {

/// Notes that the danger of an object or agent must be worked out again where it is now. Call it before and after the
/// thing changes. It does nothing for a harmless type.
void markDanger(SimEditor& sim, Ref source);
/// The same for every source whose sight a changed tile may cut or free.
void markDangerAround(SimEditor& sim, Pos tile);

/// Works out the marked areas, and touches the agents whose tiles changed.
void refreshDanger(SimEditor& sim);

void setAir(SimEditor& sim, const std::vector<Pos>& tiles, bool on);

} // namespace reeve
