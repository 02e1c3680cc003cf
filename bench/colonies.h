#pragma once

#include "core/base/value.h"
#include "core/load/load.h"

/// Colonies of any size at one density, as scenarios.
namespace reeve::bench {

inline constexpr int forestSide = 22;
inline constexpr int villagersPerCamp = 5;

ScenarioPtr load(const Value& scenario);

/// The bakery with two more reapers, held to its expectations for two days.
Value colonyOfTen();

/// Lumber camps in clearings, each in a square of forest that lasts its villagers a day.
Value forest(int villagers);

/// Blocks of ten colonists, with a bed, a chair and a toilet each, food, water, and a lumber camp among trees that do
/// not run out.
Value town(int colonists);

struct BaseOptions {
    /// No rough ground.
    bool smooth = false;
    /// A brain, with a third of the colonists left to it.
    bool goals = false;
    /// How long its food and water last.
    int days = 10;
};
/// A walled town of rooms on a grid of streets, among woods, quarries and fields. Beds, chairs and toilets are scarce,
/// anybody may work anywhere, and raiders come on the first morning.
Value connectedBase(int agents, BaseOptions options = {});

/// Soldiers and raiders, as many of each, mixed on open ground.
Value battle(int fighters);

/// Blocks of ten villagers on one open map, who turn wood into planks, planks into chairs, and store those. Each takes
/// from the nearest block that has any.
Value productionChain(int villagers);

} // namespace reeve::bench
