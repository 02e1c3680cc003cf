#pragma once

#include "core/behavior/stage.h"

namespace reeve {

/// Notes that the danger of an object or agent must be worked out again where it is now. Call it before and after the
/// thing changes. It does nothing for a harmless type.
void markDanger(Stage& stage, Ref source);
/// The same for every source whose sight a changed tile may cut or free.
void markDangerAround(Stage& stage, Pos tile);

/// Works out the marked areas, and touches the agents whose tiles changed.
void refreshDanger(Stage& stage);

void setAir(Stage& stage, const std::vector<Pos>& tiles, bool on);

} // namespace reeve
