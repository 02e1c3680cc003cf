#pragma once

#include "core/base/ids.h"

/// The reasons that the engine itself gives. `Rules::reasons` has their names, and those that actions and needs add.
namespace reeve::reason {

// A search's filters, in the order in which a candidate passes them.
inline constexpr ReasonId noneExist{0};
inline constexpr ReasonId outOfRadius{1};
inline constexpr ReasonId outOfSight{2};
inline constexpr ReasonId depleted{3};
inline constexpr ReasonId destinationFull{4};
inline constexpr ReasonId missingInputs{5};
inline constexpr ReasonId unreachable{6};
inline constexpr ReasonId unsafe{7};
inline constexpr ReasonId occupied{8};
inline constexpr ReasonId reserved{9};
inline constexpr int filterCount = 10;

// Other failures.
inline constexpr ReasonId targetLost{10};
inline constexpr ReasonId outOfRange{11};
inline constexpr ReasonId handsFull{12};
inline constexpr ReasonId nothingNeeded{13};
inline constexpr ReasonId noRoute{14};
inline constexpr ReasonId noRecipe{15};
inline constexpr ReasonId gaveUp{16};

// Not failures.
inline constexpr ReasonId scared{17};
inline constexpr ReasonId offSchedule{18};
inline constexpr ReasonId stopped{19};
inline constexpr ReasonId buildingRemoved{20};
inline constexpr ReasonId noOrders{21};
inline constexpr ReasonId looping{22};
inline constexpr ReasonId dead{23};
} // namespace reeve::reason
