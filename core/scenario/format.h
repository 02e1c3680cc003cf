#pragma once

#include "core/scenario/param.h"

/// The records of a scenario or rule file, with their keys in the order in which they are saved. Every record also
/// takes `note` and `meta`.
namespace reeve::format {

inline constexpr int version = 1;

const Params& scenario();
const Params& object();
const Params& agent();
const Params& scheduleBlock();
/// The keys of every order. The rest come from its `OrderKind`.
const Params& order();

/// The scenario's `rules`, and the whole of a rule file.
const Params& rules();
const Params& settings();
const Params& good();
/// The keys of every type, then those for objects only, and for agents only. `type()` is all three.
const Params& anyType();
const Params& objectType();
const Params& agentType();
const Params& type();
const Params& job();
const Params& recipe();
const Params& store();
const Params& skill();
const Params& work();
const Params& zoneArea();
const Params& danger();
const Params& trigger();
const Params& need();
const Params& threshold();
/// The keys that a type, one of its agents or objects, and the order `set` have in common.
Param skillLevels(std::string help);
Param workPriorities(std::string help);
Param storeRules(std::string help);
const Params& state();
/// The keys of every node. The rest come from its `ActionKind`, or from `nestedState()`.
const Params& node();
const Params& nestedState();
const Params& edge();

} // namespace reeve::format
