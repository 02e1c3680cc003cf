#pragma once

#include "core/base/ids.h"

/// The reasons that the engine itself gives. `Rules::reasons` has their names, and those that actions and needs add.
namespace reeve::reason {

// A search's filters, in the order in which a candidate passes them. behavior/filter_table.h defines them.
inline constexpr ReasonId noneExist{0};
inline constexpr ReasonId outOfRadius{1};
inline constexpr ReasonId outOfSight{2};
inline constexpr ReasonId depleted{3};
inline constexpr ReasonId keptBack{4};
inline constexpr ReasonId orderMet{5};
inline constexpr ReasonId destinationFull{6};
inline constexpr ReasonId notAccepted{7};
inline constexpr ReasonId missingInputs{8};
inline constexpr ReasonId ruledOut{9};
inline constexpr ReasonId owned{10};
inline constexpr ReasonId unreachable{11};
inline constexpr ReasonId locked{12};
inline constexpr ReasonId unsafe{13};
inline constexpr ReasonId occupied{14};
inline constexpr ReasonId taskTaken{15};
inline constexpr ReasonId reserved{16};
inline constexpr int filterCount = 17;

// Other failures.
inline constexpr ReasonId targetLost{17};
inline constexpr ReasonId outOfRange{18};
inline constexpr ReasonId handsFull{19};
inline constexpr ReasonId nothingNeeded{20};
inline constexpr ReasonId noRoute{21};
inline constexpr ReasonId noRecipe{22};
inline constexpr ReasonId gaveUp{23};

// Not failures.
inline constexpr ReasonId scared{24};
inline constexpr ReasonId offSchedule{25};
inline constexpr ReasonId stopped{26};
inline constexpr ReasonId buildingRemoved{27};
inline constexpr ReasonId noOrders{28};
inline constexpr ReasonId jammed{29};
inline constexpr ReasonId gridlock{30};
inline constexpr ReasonId looping{31};
inline constexpr ReasonId dead{32};

constexpr bool isTraffic(ReasonId id) {
    return id == jammed || id == gridlock;
}

} // namespace reeve::reason
