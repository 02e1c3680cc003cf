#pragma once

#include "core/base/value.h"

/// Colonies of any size at one density, as scenarios.
namespace reeve::bench {

inline constexpr int forestSide = 22;
inline constexpr int villagersPerCamp = 5;

/// Lumber camps in clearings, each in a square of forest that lasts its villagers a day.
Value forest(int villagers);

/// Blocks of ten colonists, with a bed, a chair and a toilet each, food, water, and a lumber camp among trees that do
/// not run out.
Value town(int colonists);

} // namespace reeve::bench
